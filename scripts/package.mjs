// npm run package: builds kubefit.vsix.
import { build, installDependencies, run } from './project.mjs';
import { VSCE_PACKAGE } from './vsix.mjs';

installDependencies();
build();
process.exitCode = run(process.execPath, [...VSCE_PACKAGE, '--out', 'kubefit.vsix']);
