// npm run tools
import { installTools } from './tools.mjs';

const missing = installTools();
for (const line of missing) console.error(`Missing ${line}.`);
if (missing.length === 0) console.log('Every program that the tests need is installed.');
process.exitCode = missing.length === 0 ? 0 : 1;
