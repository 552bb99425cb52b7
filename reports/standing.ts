import { isPromisedFor, NEWEST_DOCS, type Rule } from '../spec/judging/rule.ts';
import type { Verdict } from '../spec/judging/verdict.ts';
import type { Mode } from '../spec/language/profile.ts';
import { isBefore } from '../support/version.ts';
import type { Result } from './schema/result.ts';
import { shippedVerdict, variantOf } from './shipped.ts';
/** How the docs of a build's own time bear on its verdict. A breach that begins after their newest edition may be meant. */
export function standingOf(rule: Rule, version: string | undefined, verdict: Verdict, mode: Mode): Result['standing'] {
  if (rule.source.kind !== 'docs') return undefined;
  if (version && isBefore(version, rule.since)) return 'not-yet-promised';
  if (!isPromisedFor(rule, version)) return 'superseded';
  if (verdict !== 'violated' || !version || !isBefore(NEWEST_DOCS.version, version)) return 'promised';
  const then = shippedVerdict(rule.id, rule.since, NEWEST_DOCS.version, variantOf(mode));
  return then === 'holds' ? 'newer-than-docs' : 'promised';
}
