/** kubefit's language server and its peer, with one document open. */
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CAPABILITIES, LspClient, uriOf } from '../test/support/lsp-client';
import { KUBEFIT, elapsed } from './measuring';

const PEER_VERSION = '1.25.0';
const PEER_SETTINGS = {
  validate: true,
  schemaStore: { enable: false },
  kubernetesCRDStore: { enable: false },
  schemas: {},
};
const DIAGNOSTICS = 'textDocument/publishDiagnostics';
/** The peer asks for its settings after it has started. Both get this long. */
const SETTLING_MS = 1000;

export const OWN = { args: [KUBEFIT, 'lsp', '--stdio'], awaited: [DIAGNOSTICS, 'kubefit/sizes'] };

export function peerServer() {
  const prefix = resolve(process.env.KUBEFIT_TOOLS || '.tools', `yaml-language-server-${PEER_VERSION}`);
  const entry = join(prefix, 'node_modules/yaml-language-server/bin/yaml-language-server');
  const install = ['install', '--prefix', prefix, '--no-audit', '--no-fund', `yaml-language-server@${PEER_VERSION}`];
  if (!existsSync(entry)) spawnSync('npm', install, { stdio: 'inherit' });
  return { args: [entry, '--stdio'], awaited: [DIAGNOSTICS] };
}

/** A server that fails answers sooner than one that works. */
function refuseFailure({ diagnostics = [] }) {
  const failure = diagnostics.find(({ code }) => code === 'internal-error');
  if (failure) throw new Error(`The server has failed, so its times mean nothing: ${failure.message}`);
}

export async function opened(
  { args, awaited },
  file: string,
  text: string,
  { settling = SETTLING_MS, folders = [] } = {},
) {
  const capabilities = { ...CAPABILITIES, workspace: { ...CAPABILITIES.workspace, configuration: true } };
  const configuration = (section: string) => (section === 'yaml' ? PEER_SETTINGS : {});
  const client = await new LspClient(args, { capabilities, configuration, folders }).start();
  await sleep(settling);
  const uri = uriOf(file);
  let version = 0;
  const send = (method: string, params: object) => {
    for (const answer of awaited) client.forget(answer, uri);
    const isCurrent = (answer) => (answer.version ?? version) === version;
    const answered = (answer: string) => client.until(answer, uri, isCurrent).then(refuseFailure);
    return elapsed(() => Promise.all([client.notify(method, params), ...awaited.map(answered)]));
  };
  const languageId = file.endsWith('.json') ? 'json' : 'yaml';
  const opening = await send('textDocument/didOpen', { textDocument: { uri, languageId, version, text } });
  const type = async (edits: object[]) => {
    const times: number[] = [];
    for (const edit of edits)
      times.push(
        await send('textDocument/didChange', { textDocument: { uri, version: ++version }, contentChanges: [edit] }),
      );
    return times;
  };
  return { client, uri, opening, type };
}
