/** One finding for all copies of an object: at its source, judged by the largest, and listing the rest. */
import { dirname } from 'node:path';
import { shareOf } from '../../core/measure/limits';
import type { SourceObject } from '../../core/model/source';
import type { Analysis } from '../../rules/analysis';
import { ANNOTATION_DOUBLING } from '../../rules/annotation-doubling';
import type { Code } from '../../rules/code';
import type { Finding, Related } from '../../rules/finding';
import { type Report } from '../../rules/judge';
import { silencedFor, unsilenced } from '../../rules/silence';
import { LIMIT_NAMES, MODE_NAMES, usage } from '../../rules/wording';
import { formatPercent } from '../../core/text/format';
import { startOfFile, type Location } from '../../core/text/location';
import { shortPath } from '../path-settings';
import type { Project } from '../project';
import { sourceFirstGroups } from './group';

const isLimit = (code: Code): boolean => code.type === 'limit';
const isBudget = (code: Code): boolean => code.type === 'budget';

export interface Copy {
  readonly report: Report;
  readonly location: Location;
  /** Such as `dist/install.yaml` or `the build of config/default`. */
  readonly label: string;
}

export function placeOf(project: Project, { source, builtFrom, origin }: SourceObject): Omit<Copy, 'report'> {
  if (source === 'kustomize' && builtFrom !== undefined)
    return { location: startOfFile(builtFrom), label: `the build of ${shortPath(project, dirname(builtFrom))}` };
  return { location: origin.headline, label: shortPath(project, origin.extent.file) };
}

function weightOf({ report }: Copy): number[] {
  const own = report.findings.filter(({ code }) => isLimit(code));
  return [
    Number(own.some(({ severity }) => severity === 'error')),
    Number(own.some(({ severity }) => severity === 'warning')),
    Number(own.length > 0),
    shareOf(report.meter.limit),
  ];
}

function worstFirst(copies: readonly Copy[]): Copy[] {
  return copies.toSorted(
    (a, b) =>
      weightOf(b)
        .map((weight, index) => weight - (weightOf(a)[index] ?? 0))
        .find((difference) => difference !== 0) ?? 0,
  );
}

function listed({ report, location, label }: Copy): Related {
  const { limit, mode } = report.meter;
  return {
    location,
    message: `Copy in ${label}: ${formatPercent(limit.used, limit.bytes)} of the ${LIMIT_NAMES[limit.name]} under ${MODE_NAMES[mode]} (${usage(report, limit)})`,
  };
}

/** The findings of `source`, once it speaks for its copies too. */
export function foldedFindings(source: Copy, others: readonly Copy[]): Finding[] {
  const copies = worstFirst([source, ...others]);
  const own = source.report.findings;
  const speakingForAll = (finding: Finding, copy: Copy): Finding => {
    const here = own.find(({ code }) => code === finding.code) ?? own.find(({ code }) => isLimit(code));
    const which =
      copy === source
        ? `This is the largest of ${copies.length} copies.`
        : `That is of ${copy.label}, the largest of ${copies.length} copies.`;
    const related = [...copies.filter((other) => other !== source).map(listed), ...((here ?? finding).related ?? [])];
    return { ...finding, message: `${finding.message} ${which}`, location: here?.location ?? source.location, related };
  };
  const worstOf = (isWanted: (code: Code) => boolean): Finding[] => {
    const wanted = ({ report }: Copy): Finding[] =>
      unsilenced(report.findings, silencedFor(source.report)).filter(({ code }) => isWanted(code));
    const copy = copies.find((candidate) => wanted(candidate).length > 0);
    return copy ? wanted(copy).map((finding) => speakingForAll(finding, copy)) : [];
  };
  const sizes = [...worstOf(isLimit), ...worstOf(isBudget)];
  const isSuperseded = ({ code }: Finding): boolean =>
    isLimit(code) ||
    isBudget(code) ||
    (code === ANNOTATION_DOUBLING && sizes.some(({ severity }) => severity === 'error'));
  return [...sizes, ...own.filter((finding) => !isSuperseded(finding))];
}

/** What the source's findings do not say already, and may not be lost. */
function remainder(copy: Report, said: Set<Code>): Finding[] {
  const kept = copy.findings.filter(
    ({ code, severity, unmeasured }) =>
      unmeasured || (severity === 'error' && !isLimit(code) && !isBudget(code) && !said.has(code)),
  );
  for (const { code } of kept) said.add(code);
  return kept;
}

/** Every copy stays among the objects. */
export function foldCopies(project: Project, analysis: Analysis): Analysis {
  const folded = new Map<Report, Finding[]>();
  for (const group of sourceFirstGroups(analysis.reports)) {
    if (group.every(({ findings }) => findings.length === 0)) continue;
    const [source, ...others] = group.map((report): Copy => ({ report, ...placeOf(project, report.object) }));
    if (!source) continue;
    const findings = foldedFindings({ ...source, location: source.report.object.origin.headline }, others);
    const said = new Set(findings.map(({ code }) => code));
    folded.set(source.report, findings);
    for (const { report } of others) folded.set(report, remainder(report, said));
  }
  return {
    ...analysis,
    reports: analysis.reports.map((report) => {
      const findings = folded.get(report);
      return findings ? { ...report, findings } : report;
    }),
  };
}
