// Usage: node test/deployers/flux/upstream/build.mjs FOLDER
import { fileURLToPath } from 'node:url';
import { buildOracle } from '../../../support/go-oracle.mjs';

const VERSION = 'v1.35.6';

const sources = fileURLToPath(new URL('.', import.meta.url));
console.log(`KUBEFIT_FLUX_ORACLE=${buildOracle(sources, 'github.com/fluxcd/pkg/kustomize', VERSION, process.argv[2])}`);
