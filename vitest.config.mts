import { defineConfig } from 'vitest/config';
import { embeddedForVite } from './scripts/embedded.mjs';
import { leftOutReporter } from './test/support/tools-reporter.mjs';

export default defineConfig({
  plugins: [embeddedForVite],
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/tools-build.ts',
    reporters: ['default', leftOutReporter],
    // A worker may run a control plane or a browser, so more workers would only starve each other.
    maxWorkers: 2,
    // These catch hangs. Speed is the benchmark's business.
    testTimeout: 120_000,
    hookTimeout: 240_000,
  },
});
