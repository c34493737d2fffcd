import type { Command } from '../command';
import { COMMON_FLAGS, SOURCE_FLAGS, analyse, inputsOf } from '../inputs';
import { exitStatusOf } from '../status';
import { print, printJson } from '../terminal';
import { analysisJson } from './json';
import { analysisText } from './text';

export const command: Command = {
  usage: 'check [PATH…] [flags]',
  description: 'Measures files, folders (the working folder, if none is named) or standard input (-).',
  flags: { ...COMMON_FLAGS, all: { help: 'list every object, not only the fullest' }, ...SOURCE_FLAGS },
  async run(call) {
    const format = call.choice('format', ['text', 'json']);
    const analysis = await analyse(call, await inputsOf(call));
    if (format === 'json') printJson(analysisJson(analysis));
    else print(analysisText(analysis, call.has('all')));
    return exitStatusOf(analysis);
  },
};
