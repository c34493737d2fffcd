import { memoize } from '../../core/model/memoize';
import { kustomizedFiles } from '../../sources/kustomize/reach';
import type { Applier, Ordered } from '../../workspace/delivery';
import { applyModeOf, destinationNamespace, ownSyncOptions, syncOptionsOf, withTracking } from './sync';
import type { Installation } from './installation';
import { NotForecast, deploysSomething, directoryFilter, sourcesOf } from './source';
import { identityOf } from '../../core/model/identity';
import type { Mapping } from '../../core/model/value';
import { relativePosix } from '../../host/files';
import { kustomizationIn } from '../../sources/kustomize/locate';
import type { Project } from '../../workspace/project';
import type { Located } from './locate';
import { viewFrom, type View } from './view';

export function applierOf(application: Mapping, installation: Installation): Applier {
  const name = `the Argo CD Application ${identityOf(application).name}`;
  const options = syncOptionsOf(application);
  return {
    name,
    variant: `argocd ${applyModeOf(options)}`,
    deploy(object) {
      const mode = applyModeOf(options, ownSyncOptions(object));
      return {
        apply: [mode],
        source: mode === applyModeOf(options) ? name : `its own sync option, under ${name}`,
        namespace: destinationNamespace(application),
        value: withTracking(object, application, installation),
      };
    },
  };
}

function deliveryOf(project: Project, { source, type, folder }: Located, applier: Applier): Ordered {
  if (type === 'Kustomize')
    return {
      applier,
      inputs: { source: 'kustomize', path: kustomizationIn(folder) ?? folder },
      reach: { paths: kustomizedFiles(project, { path: kustomizationIn(folder) ?? folder }), covers: () => true },
    };
  const inputs = { source: type === 'Helm' ? 'helm' : 'manifest', path: folder } as const;
  // What a plugin reads is not known, but it is handed this folder.
  if (type !== 'Directory') return { applier, inputs, reach: { paths: [folder], covers: (_, kind) => kind !== 'go' } };
  const isRead = directoryFilter(source);
  return {
    applier,
    inputs,
    reach: { paths: [folder], covers: (file, kind) => kind === 'manifest' && isRead(relativePosix(folder, file)) },
  };
}

const deliveriesIn = memoize((project: Project) =>
  memoize((view: View) =>
    memoize((owner: Mapping): Ordered[] =>
      view.applicationsOf(owner).applications.flatMap((application) => {
        const applier = applierOf(application, view.installation);
        return sourcesOf(application)
          .filter(deploysSomething)
          .flatMap((source) => {
            const located = view.locate(source);
            return located instanceof NotForecast ? [] : [deliveryOf(project, located, applier)];
          });
      }),
    ),
  ),
);

export function deliveriesOf(project: Project, owner: Mapping, file: string): Ordered[] {
  return deliveriesIn(project)(viewFrom(project, file))(owner);
}
