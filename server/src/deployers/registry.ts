import type { ChartParameters, RemoteChart } from '../sources/parameters';
import { ALLOW_FETCH } from '../sources/rendering';
import type { Inputs } from '../workspace/delivery';
import { Gap } from './gap';

export function mustBeFetched(message: string): Gap {
  return new Gap(message, ALLOW_FETCH.reason, ALLOW_FETCH.command);
}

/** An OCI reference ends with the name of its chart. */
export function chartAt(reference: string, version: string | undefined): RemoteChart {
  const slash = reference.lastIndexOf('/');
  return { repository: reference.slice(0, slash), name: reference.slice(slash + 1), version };
}

/** `file` holds the declaration, and stands for the chart in what is reported. */
export function remoteInputs(file: string, remote: RemoteChart, chart: ChartParameters): Inputs {
  return { source: 'helm', path: file, parameters: { remote, chart } };
}
