import { InputError } from '../../host/errors';
import type { Command } from '../command';

export const command: Command = {
  usage: 'argocd forecast',
  description: 'Not built yet.',
  flags: {},
  run: () => Promise.reject(new InputError('argocd forecast is not built yet.')),
};
