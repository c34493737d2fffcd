import { InputError } from '../../host/errors';
import type { Command } from '../command';

export const command: Command = {
  usage: 'fix',
  description: 'Not built yet.',
  flags: {},
  run: () => Promise.reject(new InputError('fix is not built yet.')),
};
