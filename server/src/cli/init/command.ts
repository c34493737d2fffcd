import { InputError } from '../../host/errors';
import type { Command } from '../command';

export const command: Command = {
  usage: 'init',
  description: 'Not built yet.',
  flags: {},
  run: () => Promise.reject(new InputError('init is not built yet.')),
};
