import type { Figures } from '../forecast/figures';
import { fullestOf, sizeSentence, valuesSentences } from '../forecast/outlook';
import { gzipProposal, remediesFor } from '../forecast/remedies';
import type { Report } from '../../../rules/judge';
import { escapeMarkdown } from '../../../core/text/escape';
import { formatCount, formatPercent, formatSize } from '../../../core/text/format';
import { outlooksByOrigin } from '../review';
import type { Hover } from '../../../workspace/editor/hooks';

function row(description: string, { storedBytes, limit, maxResources }: Figures): string {
  return `| ${escapeMarkdown(description)} | ${formatSize(storedBytes)} | ${formatPercent(limit.used, limit.bytes)} | ${maxResources === undefined ? '' : formatCount(maxResources)} |`;
}

export function forecastHovers({ object: { origin } }: Report): Hover[] {
  const outlook = fullestOf(outlooksByOrigin.get(origin)?.outlooks ?? []);
  if (!outlook) return [];
  const { grown, terms, figures } = outlook;
  const remedies = [...remediesFor(grown, terms), gzipProposal(grown, terms)].map((remedy) =>
    row(`With ${remedy.description}`, remedy.figures),
  );
  const table = [
    '| | Stored | Of the limit | Resources that fit |',
    '|---|--:|--:|--:|',
    row('As it is', figures),
    ...remedies,
  ];
  return [
    {
      markdown: [escapeMarkdown([sizeSentence(outlook), ...valuesSentences(outlook)].join(' ')), '', ...table].join(
        '\n',
      ),
      range: origin.headline.range,
    },
  ];
}
