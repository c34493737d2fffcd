// Usage: node test/deployers/argocd/upstream/build.mjs FOLDER
import { fileURLToPath } from 'node:url';
import { buildOracle } from '../../../support/go-oracle.mjs';

// From 3.3 on, go.mod replaces gitops-engine with a folder that the module does not hold.
const VERSION = 'v3.2.12';

const sources = fileURLToPath(new URL('.', import.meta.url));
console.log(
  `KUBEFIT_ARGOCD_ORACLE=${buildOracle(sources, 'github.com/argoproj/argo-cd/v3', VERSION, process.argv[2])}`,
);
