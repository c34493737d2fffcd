import { InputError } from '../../host/errors';
import type { Command } from '../command';

export const command: Command = {
  usage: 'argocd churn',
  description: 'Not built yet.',
  flags: {},
  run: () => Promise.reject(new InputError('argocd churn is not built yet.')),
};
