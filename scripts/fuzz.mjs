// The long run of every fuzz test: `npm run fuzz -- [SCALE] [SEED]`. A failure repeats with the seed that is printed.
import { installDependencies, run } from './project.mjs';

const [scale = '20', seed = String(Date.now() % 1_000_000)] = process.argv.slice(2);
console.error(`Fuzzing at ${scale} times the usual length, with seed ${seed}.`);
installDependencies();
const env = { ...process.env, KUBEFIT_FUZZ_SCALE: scale, KUBEFIT_FUZZ_SEED: seed };
process.exitCode = run(process.execPath, ['scripts/test.mjs', '--testTimeout=3600000', 'fuzz'], { env });
