import type { Location } from '../core/text/location';
import type { Meter } from '../rules/subject';

export interface TableRow {
  /** All but the last column, which shows `location`. They hold the user's text, and are yet to be escaped. */
  readonly cells: readonly string[];
  readonly location: Location;
  /** Colours the first cell. */
  readonly level?: Meter['level'];
  /** Lines below it. */
  readonly notes?: readonly string[];
}

/** What a report for people shows besides sizes. Without rows it is left out. */
export interface Table {
  readonly title: string;
  readonly headings: readonly string[];
  /** How many of the first columns are figures. */
  readonly figures: number;
  readonly rows: readonly TableRow[];
}
