import { definesApplications, isArgocdConfig } from '../kinds';
import { isCrd } from '../../../core/model/identity';
import { reportsIn, type EditorHooks } from '../../../workspace/editor/hooks';

export const argocdHooks: EditorHooks = {
  async hovers(snapshot, position) {
    const [report] = reportsIn(snapshot, { start: position, end: position });
    const isOnName = report?.object.origin.headline.range.start.line === position.line;
    return isOnName && report.forecast ? (await import('./hover')).forecastHovers(report) : [];
  },

  async actions(snapshot, range) {
    const [report] = reportsIn(snapshot, range);
    if (!report || report.object.stale) return [];
    const { value } = report.object;
    if (definesApplications(value)) return (await import('./application-actions')).applicationActions(snapshot, report);
    if (isArgocdConfig(value)) return (await import('./churn-actions')).configActions(snapshot, report);
    return isCrd(value) ? (await import('./churn-actions')).timestampActions(snapshot, report) : [];
  },
};
