import type { Result } from '../reports/schema/result.ts';
import { answerOn, changesOf, variantOf } from '../reports/shipped.ts';
import type { Mode } from '../spec/language/profile.ts';
import type { Subject } from '../spec/language/subject.ts';
import { isBefore } from '../support/version.ts';

/** From here on the model agrees with builds on every rule, so a difference is a fault to report. */
const OLDEST_IN_AGREEMENT = '2.1.240';

/** The model of an older build keeps a verdict only if that build, or the nearest earlier one, was measured to give it. */
export function unlessUnconfirmed(result: Result, { kind, version }: Subject, mode: Mode): Result {
  if (kind !== 'model' || !version || !isBefore(version, OLDEST_IN_AGREEMENT) || result.verdict === 'unknown')
    return result;
  if (answerOn(changesOf(result.rule, variantOf(mode)), version) === result.verdict) return result;
  const reason = 'the model is not known to be right about this rule on this version';
  return {
    ...result,
    verdict: 'unknown',
    reason,
    expected: true,
    proofs: undefined,
    evidence: undefined,
    amounts: undefined,
    instead: undefined,
  };
}
