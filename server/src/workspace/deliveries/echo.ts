/** The declaration's end of an object that does not fit as it is deployed. */
import { identityOf } from '../../core/model/identity';
import type { SourceObject } from '../../core/model/source';
import type { Location } from '../../core/text/location';
import type { Finding } from '../../rules/finding';
import { judge } from '../../rules/judge';
import { overLimit } from '../../rules/over-limit';
import { asDeployed, type Applier } from '../delivery';
import type { Project } from '../project';

/** No escaping or last-applied copy makes an object this many times larger. */
const MOST_GROWTH = 4;

/** Gathers them, each object once however many of a declaration's deliveries hold it. */
export class Echoes {
  private readonly byCause = new Map<string, Finding>();

  constructor(
    private readonly project: Project,
    private readonly location: Location,
  ) {}

  get findings(): Finding[] {
    return [...this.byCause.values()];
  }

  /** `lead` goes in front of each message: `Application web cannot sync`. */
  addObjects(objects: readonly SourceObject[], applier: Applier, lead: string): void {
    const { project } = this;
    const threshold =
      Math.min(...Object.values(project.configs.configFor(this.location.file).settings.limits)) / MOST_GROWTH;
    for (const written of objects.filter(({ value }) => value.bytes > threshold)) {
      const object = project.beforeApplying(written);
      const deployment = applier.deploy(object);
      if (deployment.isLeftOut) continue;
      const { findings } = judge(asDeployed(object, deployment), project.policyFor(object, { deployment }), [
        overLimit,
      ]);
      for (const finding of findings) this.add(finding, lead, identityOf(object.value).name);
    }
  }

  add({ code, severity, message, location }: Finding, lead: string, name = ''): void {
    const key = `${code.name} ${location.file} ${location.range.start.line} ${name}`;
    const related = [{ location, message: 'What it deploys' }];
    if (!this.byCause.has(key))
      this.byCause.set(key, {
        code,
        severity,
        message: `${lead}: ${message}`,
        location: this.location,
        related,
        isEcho: true,
      });
  }
}
