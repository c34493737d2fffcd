/** Which of the selected files each chart accounts for, and what is rendered for them. */
import { basename } from 'node:path';
import { groupBy } from '../../core/model/group-by';
import { isInside, isManifestPath, relativePosix } from '../../host/files';
import type { Found } from '../../workspace/feature';
import type { Project } from '../../workspace/project';
import { chartsAmong, isChartTemplate } from './locate';
import { CHART_FILE, isCrdsName, nameInOwnChart } from './model/chart';

/** `files` are the selected ones of this chart. Its `Chart.yaml` or a values file among them stands for all of it. */
function findInChart(project: Project, folder: string, files: readonly string[], roots: readonly string[]): Found {
  const usesHelm = project.usesSource('helm');
  const isWhole = files.some((file) => /^(Chart|values.*)\.yaml$/.test(relativePosix(folder, file)));
  const isManifest = (file: string): boolean => {
    if (isChartTemplate(file, folder))
      return !usesHelm && isManifestPath(file) && !project.files.read(file).includes('{{');
    return (
      isCrdsName(nameInOwnChart(relativePosix(folder, file))) ||
      (!isWhole && basename(file) !== CHART_FILE) ||
      (roots.includes(file) && !usesHelm)
    );
  };
  const own = files.filter((file) => !isManifest(file));
  if (!usesHelm || own.length === 0) return { claimed: new Set(own), deliveries: [] };
  const inputs = { source: 'helm', path: folder, only: isWhole ? undefined : own } as const;
  return { claimed: new Set(isWhole ? files : own), deliveries: [{ inputs, isDefault: true }] };
}

/** `charts` has the installed chart of each file. A subchart that is selected without its parent is rendered on its own. */
export function findCharts(project: Project, roots: readonly string[], charts: ReadonlyMap<string, string>): Found {
  const selected = chartsAmong([...charts.keys()]);
  const byChart = groupBy([...charts], ([file, installed]) =>
    selected.includes(installed)
      ? installed
      : (selected.findLast((chart) => isInside(installed, chart) && isInside(chart, file)) ?? installed),
  );
  const all = [...byChart].map(([folder, entries]) =>
    findInChart(
      project,
      folder,
      entries.map(([file]) => file),
      roots,
    ),
  );
  return {
    claimed: new Set(all.flatMap(({ claimed }) => [...claimed])),
    deliveries: all.flatMap(({ deliveries }) => deliveries),
  };
}
