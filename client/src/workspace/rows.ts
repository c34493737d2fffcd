import { ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState, Uri, workspace } from 'vscode';
import { formatPercent } from '../../../server/src/core/text/format';
import type { LimitUse, Meter, Place, ReleaseSizes, WorkspaceResult } from '../../../server/src/protocol';
import { Commands } from '../commands';
import { CERTAINTY_SIGNS, LEVEL_ICONS, kindLabel, limitName, nearestLimit, objectLabel } from '../labels';
import { objectTooltip, releaseTooltip } from '../meter/tooltip';
import { share, type FileObject } from '../sizes';

export type Row =
  | { type: 'object'; object: FileObject }
  | { type: 'release'; release: ReleaseSizes & { uri: string } }
  | { type: 'problem'; place: Place; message: string }
  | { type: 'problems'; children: Row[] };

const LEVEL_COLOURS: Record<Meter['level'], string> = {
  ok: 'testing.iconPassed',
  warning: 'problemsWarningIcon.foreground',
  error: 'problemsErrorIcon.foreground',
};

/** What could not be measured comes first, since it may be the worst; then the rest, fullest first. */
export function rowsOf({ objects, releases, problems }: WorkspaceResult): Row[] {
  const measured: [LimitUse, Row][] = [
    ...objects.map((object): [LimitUse, Row] => [nearestLimit(object).limit, { type: 'object', object }]),
    ...releases.map((release): [LimitUse, Row] => [release.limit, { type: 'release', release }]),
  ];
  const rows = measured.sort(([a], [b]) => share(b) - share(a)).map(([, row]) => row);
  const children = problems.map((problem): Row => ({ type: 'problem', ...problem }));
  return children.length > 0 ? [{ type: 'problems', children }, ...rows] : rows;
}

export function treeItemOf(row: Row): TreeItem {
  const command = { command: Commands.openRow, title: 'Open', arguments: [row] };
  switch (row.type) {
    case 'object': {
      const { object } = row;
      const nearest = nearestLimit(object);
      const item = measuredItem(object.name || object.kind, kindLabel(object.kind), object.uri, nearest);
      const label = `${objectLabel(object)}, ${nearest.label}`;
      return { ...item, command, contextValue: 'object', accessibilityInformation: { label } };
    }
    case 'release': {
      const { release } = row;
      return {
        ...measuredItem(release.chart, 'Helm release', release.uri, { ...release, certainty: 'estimate' }),
        command,
      };
    }
    case 'problem': {
      const label = `${relativePath(row.place.uri)}:${row.place.range.start.line + 1}`;
      return { label, description: row.message, tooltip: row.message, command };
    }
    case 'problems': {
      const item = new TreeItem(`Not measured (${row.children.length})`, TreeItemCollapsibleState.Collapsed);
      return { ...item, id: 'problems', iconPath: new ThemeIcon('question', new ThemeColor(LEVEL_COLOURS.warning)) };
    }
  }
}

/** Made on hover only: a workspace may have thousands of rows. */
export function tooltipOf(row: Row): TreeItem['tooltip'] {
  if (row.type === 'object') return objectTooltip(row.object);
  return row.type === 'release' ? releaseTooltip(row.release) : undefined;
}

function measuredItem(
  name: string,
  kind: string,
  uri: string,
  { level, limit, certainty }: Omit<Meter, 'mode'>,
): TreeItem {
  const used = share(limit) > 100 ? '>9999%' : CERTAINTY_SIGNS[certainty] + formatPercent(limit.used, limit.bytes);
  return {
    label: `${used} ${name}`,
    description: [kind, relativePath(uri), limitName(limit)].join(' · '),
    iconPath: new ThemeIcon(LEVEL_ICONS[level], new ThemeColor(LEVEL_COLOURS[level])),
  };
}

/** With several root folders, this starts with the folder's name. */
function relativePath(uri: string): string {
  return workspace.asRelativePath(Uri.parse(uri));
}
