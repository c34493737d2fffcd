// esbuild's options for every bundle.
import { embeddedForEsbuild } from './embedded.mjs';
import { root } from './project.mjs';

// In a CommonJS bundle, a module that is only reached by `await import()` is evaluated on first use.
export const COMMON = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  // As `require`, so that loading the server does not go through the slower ES module loader.
  supported: { 'dynamic-import': false },
  mainFields: ['module', 'main'],
  // Less text to scan at start-up. Names stay, for stack traces and profiles.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  plugins: [embeddedForEsbuild],
  logLevel: 'warning',
};
