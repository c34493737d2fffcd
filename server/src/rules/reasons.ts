import type { UnmeasuredReason } from '../core/model/source';

export interface Reason {
  /** A heading for the inputs that have it. */
  readonly title: string;
  /** For inputs that name no command of their own. */
  readonly advice: string;
  /** What would supply any such input, with capitals for what the user fills in. */
  readonly command?: string;
  /** No checkout can give it, so `unmeasured: warn` lets it through. */
  readonly isBeyondCheckout: boolean;
}

const PIPE = 'COMMAND_THAT_RENDERS_IT | kubefit check -';

export const REASONS: Readonly<Record<UnmeasuredReason, Reason>> = {
  'needs-fetch': {
    title: 'Needs a download',
    advice: 'Download what each one names, or check it as it is rendered',
    command: PIPE,
    isBeyondCheckout: true,
  },
  template: {
    title: 'A template',
    advice: 'Check what it renders to',
    command: PIPE,
    isBeyondCheckout: true,
  },
  'needs-values': {
    title: 'Needs values',
    advice: 'Give the chart its values, here or under helm.charts in .kubefit.yaml',
    command: 'kubefit check CHART --values FILE',
    isBeyondCheckout: true,
  },
  'needs-build': {
    title: 'Needs a file that git ignores',
    advice: 'Run the step of your build that makes it, and check again',
    isBeyondCheckout: true,
  },
  'needs-cluster': {
    title: 'Needs what only a cluster has',
    advice: 'Check it as it is rendered',
    command: PIPE,
    isBeyondCheckout: true,
  },
  'other-repository': {
    title: 'In another repository',
    advice: 'Check a clone of that repository',
    command: 'kubefit check CLONE',
    isBeyondCheckout: true,
  },
  plugin: {
    title: 'Needs a plugin, which kubefit does not run',
    advice: 'Check what the plugin gives',
    command: PIPE,
    isBeyondCheckout: true,
  },
  'needs-program': {
    title: 'Needs a program that is not on the PATH',
    advice: 'Install it, or leave that kind of input out with --sources',
    isBeyondCheckout: false,
  },
  untrusted: {
    title: 'Not rendered in a workspace that is not trusted',
    advice: 'Trust the workspace',
    isBeyondCheckout: false,
  },
};
