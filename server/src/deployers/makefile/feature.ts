import { formatList } from '../../core/text/format';
import { modesOf } from '../../settings/settings';
import type { Feature } from '../../workspace/feature';

export const makefile: Feature = {
  title: 'Makefiles',
  deployer: {
    infer(project, { origin }) {
      const commands = project.configs.installCommandsFor(origin.extent.file);
      if (commands.length === 0) return undefined;
      const targets = formatList([...new Set(commands.map(({ target }) => target))]);
      return { apply: modesOf(commands.map(({ mode }) => mode)), source: `kubectl in the Makefile (${targets})` };
    },
  },
};
