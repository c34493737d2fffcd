/** The changes of a fix that was chosen in an editor. It goes by the files alone, and so can run on any thread. */
import { Declined } from '../../fixes/outcome';
import { surroundingsOf } from '../surroundings';
import type { Task } from '../../host/task';
import { NOTHING } from '../../rules/analysis';
import { analysePaths, prepare } from '../analyse';
import type { Project, ProjectCache } from '../project';
import { select } from '../select';
import { projectFixesOf } from './flags';
import type { FixChoice, FixPlan, Reading } from './offer';
import { planObjectFix, planRecordedFixes } from './plan-object';
import type { Proposal, Site } from './project-fix';
import { isOnDisk, siteOfCursor } from './sites';

const SEARCHED_FOLDERS: ProjectCache<Set<string>> = { lifetime: 'disk', create: () => new Set() };

async function learnDeliveries(project: Project, file: string, task: Task): Promise<void> {
  const folder = surroundingsOf(project, file);
  const searched = project.cached(SEARCHED_FOLDERS);
  if (folder !== undefined && !searched.has(folder)) {
    await prepare(project, await select(project, [folder], task), task, []);
    searched.add(folder);
  }
  await prepare(project, { roots: [], files: [...project.files.open.keys()] }, task, []);
}

function readingsOf(
  { report }: Site,
  { before = report?.meter, saving, limitAfter, fits }: Proposal,
): Partial<FixPlan> {
  if (!before) return {};
  const { limit, level, certainty } = before;
  const left = limitAfter ?? (saving && { ...limit, used: limit.used - saving.bytes });
  const after: Reading | undefined = left && {
    limit: left,
    certainty,
    level: left.used > left.bytes ? 'error' : fits || level === 'ok' ? 'ok' : 'warning',
  };
  return { before: { limit, level, certainty }, after };
}

async function planProjectFix(
  project: Project,
  { file, range, name, variant }: FixChoice,
  task: Task,
): Promise<FixPlan> {
  for (const fix of projectFixesOf(project.features).filter((each) => each.name === name)) {
    if (fix.filesAmong?.([file], project).length === 0) continue;
    const analysis = fix.filesAmong ? NOTHING : await analysePaths(project, [file], task);
    const site = { ...siteOfCursor(project, analysis, file, range), asked: variant === undefined ? [] : [variant] };
    const proposal = (await fix.propose(site)).find((each) => each.variant === variant);
    if (!proposal) continue;
    if (proposal.disabled !== undefined) throw new Declined(proposal.disabled);
    const { changes, shared, summary, consequence, saving = proposal.saving } = await proposal.plan(task);
    return {
      changes: shared
        ? [...changes, { file: shared.file, edits: shared.editsFor(shared.change(shared.read())) }]
        : changes,
      summary,
      consequence,
      loss: proposal.cost,
      saving,
      fits: proposal.fits,
      ...readingsOf(site, { ...proposal, saving }),
    };
  }
  throw new Declined('The files have changed since this fix was offered.');
}

const PLANNERS = { object: planObjectFix, recorded: planObjectFix, file: planRecordedFixes, project: planProjectFix };

/** Throws `Declined`, or a `RewriteError`, with the reason. */
export async function planFix(project: Project, choice: FixChoice, task: Task): Promise<FixPlan> {
  project.refresh();
  await learnDeliveries(project, choice.file, task);
  const plan = await PLANNERS[choice.of](project, choice, task);
  const changes = plan.changes.filter(({ edits, remove }) => remove ?? edits.length > 0);
  if (!isOnDisk(project, choice.file) && changes.some(({ file }) => file !== choice.file))
    throw new Declined('This fix changes other files. Save the document first.');
  return { ...plan, changes };
}
