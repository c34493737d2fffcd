// npm runs this before it packs, and when it installs from a git URL. For a global install it has fetched no dependencies.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build, installDependencies, root } from './project.mjs';

/**
 * `npm install --global git+…` links its temporary clone into the global folder, unpacks the package through that link,
 * and deletes the clone: it reports success and has installed nothing. With a folder in place of the link, it works.
 */
function replaceLinkToTemporaryClone() {
  const { npm_config_global: isGlobal, npm_config_global_prefix: prefix } = process.env;
  if (isGlobal !== 'true' || !prefix || !basename(root).startsWith('git-clone')) return;
  const link = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'kubefit');
  if (!existsSync(link) || !lstatSync(link).isSymbolicLink() || realpathSync(link) !== realpathSync(root)) return;
  unlinkSync(link);
  mkdirSync(link);
}

installDependencies();
build();
replaceLinkToTemporaryClone();
