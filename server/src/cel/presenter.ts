import type { Presenter } from '../workspace/feature';
import { costTable, costliestRules, growthDetails, growthTable } from './tables';

export const presenter: Presenter = {
  checkTables: (reports, changed, listsAll) => [
    costTable(reports, listsAll),
    growthTable(changed.filter(([{ costMeter }]) => costMeter)),
  ],
  explainTables: costliestRules,
  growthOf: ([report, base]) => (report.costMeter ? { cel: growthDetails(report, base) } : {}),
};
