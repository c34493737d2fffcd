import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { readConfig } from '../server/src/settings/read';
import { projectPath } from './support/tools';

const filesIn = (folder: string, ending: string) =>
  readdirSync(projectPath(folder), { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => projectPath(folder, name));
const read = (file: string) => readFileSync(file, 'utf8');
const pages = [projectPath('README.md'), ...filesIn('docs', '.md')];
const source = filesIn('server/src', '.ts').map(read).join('\n');

it('there is one page for each diagnostic code, and the index lists it', () => {
  const documented = readdirSync(projectPath('docs/rules')).map((name) => name.replace('.md', ''));
  const raised = [
    ...source.matchAll(/\bcode: '([a-z-]+)'/g),
    .../type Failure = (.*)/.exec(source)[1].matchAll(/'([a-z-]+)'/g),
  ].map(([, code]) => code);
  expect(raised.filter((code) => !documented.includes(code))).toEqual([]);
  expect(documented.filter((code) => !source.includes(`'${code}'`))).toEqual([]);
  expect(documented.filter((code) => !read(projectPath('docs/diagnostics.md')).includes(`(rules/${code}.md)`))).toEqual(
    [],
  );
});

it('every link leads to a file, and to a heading in it', () => {
  const anchorsOf = (file: string) =>
    [...read(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const links = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([link, path, anchor]) => ({
      page,
      link,
      anchor,
      target: path ? join(dirname(page), path) : page,
    })),
  );
  expect(links.length).toBeGreaterThan(50);
  expect(
    links
      .filter(({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor)))
      .map(({ page, link }) => `${page} ${link}`),
  ).toEqual([]);
});

it('every example of settings is valid', () => {
  const examples = pages.flatMap((page) =>
    [
      ...read(page).matchAll(
        /```yaml\n((?:# \.kubefit.*\n)?(?:version|objects|paths|go|helm|kustomize|argocd):[^]*?)```/g,
      ),
    ].map(([, text]) => ({ page, text })),
  );
  expect(examples.length).toBeGreaterThan(1);
  for (const { page, text } of examples) expect(() => readConfig(page, text), page).not.toThrow();
});
