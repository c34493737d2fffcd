import { InputError } from '../../host/errors';
import type { Command } from '../command';

export const command: Command = {
  usage: 'argocd shards',
  description: 'Not built yet.',
  flags: {},
  run: () => Promise.reject(new InputError('argocd shards is not built yet.')),
};
