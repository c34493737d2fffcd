/** All that the requests and results of `check` and `explain` are made of. */
export type { Certainty } from '../../core/model/source';
export type { Location } from '../../core/text/location';
export type { ObjectDetails } from '../../report/details';
export type { Explanation } from '../../report/explanation';
export type { FieldTree } from '../../report/field-tree';
export type { Cause, Growth } from '../../report/growth';
export type { Table } from '../../report/table';
export type { Code, Severity } from '../../rules/code';
export type { Finding } from '../../rules/finding';
export type { Meter } from '../../rules/subject';
export type { CheckDetails, CheckSummary, Checked } from './check';
export type { ExplainDetails, ExplainSummary } from './explain';
export type { GrowthRow, Row } from './rows';
export type { Step } from './steps';
export type { CheckFinding } from './verdict';
