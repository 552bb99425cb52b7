import { chargeOf, copiesOf } from './facts/copies.ts';
import type { BudgetEntry } from './result.ts';
import { tokensOf } from './tokens.ts';
import type { Trace } from './trace.ts';

/** What the compaction at an event did with each invoked skill, newest first. */
export function budgetAt(trace: Trace, index: number): (BudgetEntry & { body: string })[] | undefined {
  const compaction = copiesOf(trace).compactions.find((candidate) => candidate.index === index);
  return compaction?.candidates.map(({ skill, body, text }) => ({
    skill,
    body,
    tokens: tokensOf(body),
    kept: chargeOf(text),
    fate: text === undefined ? 'dropped' : text === body ? 'whole' : 'cut',
  }));
}
