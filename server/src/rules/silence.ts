import type { Finding } from './finding';
import type { Subject } from './subject';

/** The codes that the settings and the object's own comments name. */
export function silencedFor({ object, policy }: Pick<Subject, 'object' | 'policy'>): string[] {
  return [...policy.silence, ...object.silenced];
}

/** The one place where silencing is decided. That something was not measured is always said. */
export function unsilenced(findings: readonly Finding[], silenced: readonly string[]): Finding[] {
  return findings.flatMap((each) =>
    each.code.canBeSilenced && !each.unmeasured && silenced.includes(each.code.name)
      ? unsilenced(each.behind ?? [], silenced)
      : each,
  );
}
