import type { RecordedTrace } from '../../../harness/transcripts/read-session.ts';
import { copiesOf } from '../../../spec/facts/copies.ts';
import { judge } from '../../../spec/judging/judge.ts';
import { familyOf } from '../../../spec/judging/rule.ts';
import { bodyOf } from '../../../spec/language/trace.ts';
import { followed } from '../incidents.ts';
import { eventsOf, type RecordingJudge, type Sighting } from './judge.ts';

function isHidden(family: string, trace: RecordedTrace): boolean {
  const { hiddenCompactions, repeats } = copiesOf(trace);
  if (eventsOf(trace, 'gap').some(({ event }) => !event.undone)) return true;
  if (family === 'dedup') return repeats.some(({ previous }) => previous.state === 'unknown');
  const first = eventsOf(trace, 'invoke').find(({ event }) => bodyOf(event) !== undefined)?.index ?? Infinity;
  return hiddenCompactions.some(({ index }) => index > first);
}

/** The invariants about copies and the budget read a recording as they read any trace. */
export const byInvariant: RecordingJudge = (trace, rule) => {
  const { verdict, violations } = judge(rule, trace);
  // What follows a text that the resume passed over is no second copy.
  const real = violations.filter(
    ({ events }) => rule.id !== 'dedup.after-resume' || !events.some((index) => trace.events[index]?.isUnlinked),
  );
  if (real.length > 0) return real;
  return verdict === 'holds' ? [verdict] : isHidden(familyOf(rule.id), trace) ? ['unseen'] : [];
};

/** A recording does not show what a resumed process read of it, so this never holds. */
export const parallelTextStays: RecordingJudge = (trace) => {
  const { incidents, hasDoubt } = followed(trace);
  const losses = incidents.flatMap(({ cause, skill, index, causes = [] }): Sighting | [] =>
    cause === 'passed-over'
      ? {
          events: [...new Set([...causes, index])],
          expected: `${skill} is still in the conversation`,
          seen: 'the resume passed over its text',
        }
      : [],
  );
  const first = eventsOf(trace, 'invoke').find(({ event }) => event.isUnlinked || event.batch)?.index ?? Infinity;
  const isResumed = eventsOf(trace, 'restart').some(({ index }) => index > first);
  return isResumed || hasDoubt ? [...losses, 'unseen'] : losses;
};
