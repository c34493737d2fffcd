/** Edits to a Makefile, so that fixes outlast the next run of the generator. */
import type { TextEdit } from '../../core/text/edit';
import { lineBreakOf } from '../../core/yaml/write/layout';

export const FIX_STEP = 'kubefit fix --write';

/** A line with its continuations. */
interface Line {
  readonly text: string;
  readonly start: number;
  /** The rule whose recipe it is in. */
  readonly target?: string;
}

const GENERATING_TARGET = /^(?:manifests|(?:gen(?:erate)?[-_])?crds?(?:[-_](?:gen|generate|install))?)$/;

function linesOf(makefile: string): Line[] {
  let target: string | undefined;
  const lines: Line[] = [];
  for (const { 0: text, index: start } of makefile.matchAll(/(?:[^\r\n\\]+|\\\r?\n|\\)+/g)) {
    if (/^\s*@?#/.test(text)) continue;
    if (!text.startsWith('\t'))
      target =
        /^([\w$][\w./$(){}-]*)[^:=]*:(?!:?=)/.exec(text)?.[1] ??
        (/^\s*(?:if|else|endif|$)/.test(text) ? target : undefined);
    lines.push({ text, start, target: text.startsWith('\t') ? target : undefined });
  }
  return lines;
}

function generatesCrds({ text }: Line): boolean {
  return /controller[-_]?gen/i.test(text) && /[\s"']\+?crd\b|CRD_OPT/.test(text);
}

export function hasFixStep(makefile: string): boolean {
  return linesOf(makefile).some(
    ({ text, target }) => target !== undefined && /kubefit\S*\s+fix\b.*--write/is.test(text),
  );
}

/**
 * The edit that runs `kubefit fix --write` right after the CRDs are generated, so that later steps copy the fixed ones.
 * Undefined where there is such a step, or no rule is seen to generate CRDs.
 */
export function addFixStep(makefile: string): { readonly edit: TextEdit; readonly target: string } | undefined {
  if (hasFixStep(makefile)) return undefined;
  const recipes = linesOf(makefile).filter(({ target }) => target !== undefined);
  const generators = recipes.filter(generatesCrds);
  const target = (generators.find((line) => line.target === 'manifests') ?? generators[0])?.target;
  const last =
    generators.findLast((line) => line.target === target) ??
    recipes.findLast((line) => line.target === 'manifests') ??
    recipes.findLast((line) => GENERATING_TARGET.test(line.target!));
  const end = last && last.start + last.text.length;
  return (
    last && { edit: { start: end!, end: end!, text: `${lineBreakOf(makefile)}\t${FIX_STEP}` }, target: last.target! }
  );
}

/** The edits that take `maxDescLen` out of controller-gen's options. */
export function restoreDescriptions(makefile: string): TextEdit[] {
  return linesOf(makefile).flatMap(({ text, start }) => {
    const options = text.matchAll(
      /(?<=\bcrd:)maxDescLen=\d+,|(?:(?<=\bcrd):|,)maxDescLen=\d+(?![\d,])|,maxDescLen=\d+(?=,)/g,
    );
    return [...options].map(({ 0: option, index }) => ({
      start: start + index,
      end: start + index + option.length,
      text: '',
    }));
  });
}
