import { readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import oniguruma from 'vscode-oniguruma';
import textmate from 'vscode-textmate';
import { beforeAll, expect, it } from 'vitest';
import { describeWith, program, projectPath } from '../../support/tools';

const [contribution] = JSON.parse(readFileSync(projectPath('package.json'), 'utf8')).contributes.grammars;

describeWith(['code-server'], "the marker grammar, injected into VS Code's grammar for Go", () => {
  let grammar: textmate.IGrammar;

  beforeAll(async () => {
    await oniguruma.loadWASM(
      readFileSync(createRequire(import.meta.url).resolve('vscode-oniguruma/release/onig.wasm')),
    );
    const prefix = realpathSync(join(program('code-server'), '../..'));
    const files = {
      'source.go': join(prefix, 'share/code-server/lib/vscode/extensions/go/syntaxes/go.tmLanguage.json'),
      [contribution.scopeName]: projectPath(contribution.path),
    };
    const registry = new textmate.Registry({
      onigLib: Promise.resolve({
        createOnigScanner: (patterns) => new oniguruma.OnigScanner(patterns),
        createOnigString: (text) => new oniguruma.OnigString(text),
      }),
      loadGrammar: async (scope) => textmate.parseRawGrammar(readFileSync(files[scope], 'utf8'), files[scope]),
      getInjections: (scope) => (contribution.injectTo.includes(scope) ? [contribution.scopeName] : []),
    });
    grammar = (await registry.loadGrammar('source.go'))!;
  });

  /** Each highlighted piece as `scope text`, without the punctuation. */
  function highlights(source: string) {
    let state = textmate.INITIAL;
    return source.split('\n').flatMap((line) => {
      const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
      state = ruleStack;
      return tokens.flatMap(({ scopes, startIndex, endIndex }) => {
        const scope = /^((?:entity|variable|string|constant)\..*)\.marker\.kubefit$/.exec(scopes.at(-1)!)?.[1];
        return scope
          ? [`${scope.split('.').at(scope.startsWith('string') ? 0 : -1)} ${line.slice(startIndex, endIndex)}`]
          : [];
      });
    });
  }

  it.each([
    ['// +optional', ['function optional']],
    ['//+kubebuilder:validation:Minimum=-1.5', ['function kubebuilder:validation:Minimum', 'numeric -1.5']],
    [
      '// +kubebuilder:default:={on: true, size: 1Gi}',
      ['function kubebuilder:default', 'string on', 'language true', 'string size', 'string 1Gi'],
    ],
    [
      '// +kubebuilder:validation:Enum=a;"b;c"',
      ['function kubebuilder:validation:Enum', 'string a', 'string "', 'string b;c', 'string "'],
    ],
    [
      '// +kubebuilder:printcolumn:name=Age,JSONPath=`.a,b=c`,priority=1',
      [
        'function kubebuilder:printcolumn',
        'parameter name',
        'string Age',
        'parameter JSONPath',
        'string `.a,b=c`',
        'parameter priority',
        'numeric 1',
      ],
    ],
  ])('highlights %s above a type and inside a struct', (marker, expected) => {
    expect(highlights(`${marker}\ntype A int`)).toEqual(expected);
    expect(highlights(`type A struct {\n\tFirst int \`json:"first"\`\n\t${marker}\n\tB []int \`json:"b"\`\n}`)).toEqual(
      expected,
    );
  });

  it('leaves prose, strings, block comments and build tags alone', () => {
    expect(
      highlights(
        '// a +optional b\n// + item\n// +1\n// +build linux\nvar s = `\n// +optional\n`\n/*\n// +optional\n*/',
      ),
    ).toEqual([]);
  });

  it('ends an unclosed string with its line', () => {
    expect(highlights('// +kubebuilder:validation:Pattern=`a\ntype A int\n// +optional').at(-1)).toBe(
      'function optional',
    );
  });
});
