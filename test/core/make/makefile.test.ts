import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { liveCommandsOf } from '../../../server/src/core/make/makefile';
import { UNKNOWN } from '../../../server/src/core/make/traced';
import type { Tree } from '../../support/cli';
import { dryRun, makefileWith } from '../../support/make';
import { FUZZ_SCALE, FUZZ_SEED, Random } from '../../support/random';
import { describeWith } from '../../support/tools';

function expectAsMake(text: string, files: Tree = {}) {
  const { folder, makefile } = makefileWith(text, files);
  const lines = makefile.rules
    .filter(({ targets }) => targets.includes('x'))
    .flatMap(({ recipe }) => recipe.filter(({ isLive }) => isLive).flatMap((line) => line.text.split('\n')));
  expect(lines, text).toEqual(dryRun(folder, 'x'));
}

const SHOW = '\nx:\n\trun [$(A)] [${B}] [$C]\n';

describeWith(['make'], 'a Makefile is read as make reads it', () => {
  it.each([
    'A = 1\nA ?= 2\nB ?= 3\nB ?= 4\nC =\nC ?= 5',
    'A = 1\nA += $(B)\nB = 2\nC := 3\nC += $(D)\nD = 4',
    'A += 1\nB :=\nB += 2\nC = 3\nC +=',
    'A := $(B)\nB = $(C)\nC ::= 1\nC := $(C)$(C)',
    'A = 1 # --server-side\nB = 2\\#3#4\nC = $(subst #,+,a#b)',
    'A = 1\n# a comment goes on \\\nA = 2\n  B   =   3  \n\tC = 4',
    'A = 1   \\\n    \\\n  2\\\n3',
    'export A = 1\noverride B = 2\nB = 3\nC = 4\nundefine C\nexport B',
    'N = A\n$(N) = 1\nB = $($(N))$$(A)',
    'define A\none \\\n  two # three\nendef\ndefine B :=\n$(A)\nendef',
    'A = 1\nifeq ($(A),1)\nB = 2\nelse\nB = 3\nendif\nifneq "$(A)" \'1\'\nC = 4\nelse ifdef B # why\nC = 5\nelse\nC = 6\nendif',
    'E =\nifdef E\nA = 1\nifndef F\nB = 1\nelse\nB = 2\nendif\nendif\nifeq (a , a)\nC = 1\nendif\nifeq ( a,a)\nC = 2\nendif',
    'ifdef NO\ndefine A\nendif\nendef\nx:\n\tnever\nendif',
    'A = 1\nx: A += 2\nx: B = a;b\ny: C = 3',
    'F = $(2)-$(1)$(3)\nG = $(call F,$(1),g)\nA = $(call G,a,b,c)\nB = $(foreach v,a b,<$(v)>)\nC = $(if $(N),a,b,c)$(or $(N), d)$(and a,e)',
    'L = b/a.c  d.h b/a.c\nA = $(L:.c=.o) $(L:b/%=%) $(patsubst %.h,<%>,$(L)) $(sort $(L)) $(strip $(L))',
    'L = b/a.c d.h\nA = $(dir $(L)) $(notdir $(L)) $(suffix $(L)) $(basename $(L)) $(addprefix -f ,$(L)) $(addsuffix /,$(L))',
    'L = a b c\nA = $(word 2,$(L)) $(words $(L)) $(wordlist 2,3,$(L)) $(lastword $(L)) $(filter a c%,$(L)) $(filter-out a,$(L))',
    'A = $(abspath $(dir $(lastword $(MAKEFILE_LIST))))\nB := $(shell cd .. && pwd)\nC = $(CURDIR) $(origin A) $(origin Z) $(value A)',
    'define T\n$(1) := $$(words $(2))\nendef\n$(foreach v,A B,$(eval $(call T,$(v),a b)))',
    '\ufeffA = 1\r\nB = 2 \\\r\n 3\r\n',
  ])('%j', (text) => expectAsMake(text + SHOW));

  it.each([
    'x: ; one # two\n\t@three\n\n# gap\n\t-+ four \\\n\t\tfive\nifdef NO\n\tsix\nelse\n\tseven\nendif',
    'define TWO\n@one\n-two $(1)\nendef\nT = x\ny $(T): # a = b\n\t$(call TWO,a)',
    'x:: \n\tone $@\nx::\n\ttwo',
    'x:\nifdef NO\ny:\n\tone\nendif\n\ttwo',
    '.RECIPEPREFIX = >\nx:\n> one',
  ])('%j', (text) => expectAsMake(text));

  it('follows includes, from the folder in which make runs', () =>
    expectAsMake(`A = 0\ninclude mk/*.mk\n-include absent.mk\nC = $(wildcard mk/a.mk mk/no.mk */b.*)${SHOW}`, {
      'mk/a.mk': 'A += 1\ninclude top.mk\n',
      'mk/b.mk': 'A += 3\n',
      'top.mk': 'A += 2\nB ?= $(notdir $(MAKEFILE_LIST))\n',
    }));

  it('on random assignments and conditionals', () => {
    const random = new Random(FUZZ_SEED);
    const names = ['A', 'B', 'C', 'D'];
    const value = (from: number) =>
      random
        .some(0, 2, () => random.pick(['p', 'q', 'r \\\n s', ...names.slice(from).map((name) => `$(${name})`)]))
        .join(' ');
    const block = (depth: number): string => random.some(1, 4, () => statement(depth)).join('\n');
    const test = () =>
      random.pick([
        `ifdef ${random.pick(names)}`,
        `ifndef ${random.pick(names)}`,
        `ifeq ($(${random.pick(names)}),${random.pick(['', 'p'])})`,
      ]);
    const statement = (depth: number) => {
      if (depth > 0 && random.chance(0.3))
        return `${test()}\n${block(depth - 1)}\n${random.pick(['else', `else ${test()}`])}\n${block(depth - 1)}\nendif`;
      const index = random.below(names.length);
      return `${names[index]} ${random.pick(['=', ':=', '?=', '+='])} ${value(index + 1)}${random.pick(['', '', ' # no'])}`;
    };
    for (let round = 0; round < 150 * FUZZ_SCALE; round++) expectAsMake(block(2) + SHOW);
  });
});

describe('what only running a Makefile would tell', () => {
  const valueOf = (text: string) => makefileWith(text).makefile.variable('A');

  it.each([
    ['A = a$(shell cat n)', `a${UNKNOWN}`],
    ['ifeq ($(shell uname),Linux)\nA = 1\nelse\nA = 2\nendif', UNKNOWN],
    ['ifeq ($(shell uname),Linux)\nA = 1\nendif', UNKNOWN],
    ['ifeq ($(shell uname),Linux)\nA = 1\nelse\nA ?= 1\nendif', '1'],
    ['include absent.mk\nA = $(B)', UNKNOWN],
    ['A = $(A)', UNKNOWN],
  ])('stays unknown in %j', (text, expected) => expect(valueOf(text)).toBe(expected));

  it('is not worked out without end', () => {
    const doubling = Array.from({ length: 60 }, (_, index) => `V${index} = $(V${index + 1})$(V${index + 1})`);
    expect(valueOf(`${doubling.join('\n')}\nV60 = text\nA = $(V0)`)).toContain(UNKNOWN);
    expect(valueOf('A = $(call A)$(call A)')).toContain(UNKNOWN);
  });
});

describe('a word of a recipe', () => {
  it('knows where it is written, and the variables that it came through', () => {
    const { makefile } = makefileWith('include a.mk\nx:\n\t$(RUN) \\\n\t\t"last"', {
      'a.mk': 'VERB = go\r\nRUN = $(TOOL) $(VERB)\r\n',
    });
    const [{ words }] = liveCommandsOf(makefile.rules[0], /TOOL/);
    expect(words.map(({ text, traced }) => [text, traced.variables])).toEqual([
      ['', ['RUN', 'TOOL']],
      ['go', ['RUN', 'VERB']],
      ['last', []],
    ]);
    for (const { text, traced } of words.slice(1)) {
      const { file, offset } = traced.placeAt(0);
      expect(readFileSync(file, 'utf8').slice(offset, offset + text.length)).toBe(text);
    }
  });
});
