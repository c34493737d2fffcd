import { allFindings, type Analysis } from '../rules/analysis';
import { EXIT, type ExitStatus } from './command';

export function exitStatusOf(analysis: Analysis): ExitStatus {
  const findings = allFindings(analysis);
  if (findings.some(({ unmeasured }) => unmeasured)) return EXIT.unmeasured;
  return findings.some(({ severity }) => severity === 'error') ? EXIT.tooLarge : EXIT.fits;
}
