import type { RecordedTrace } from '../../../harness/transcripts/read-session.ts';
import type { RecordedEvent } from '../../../harness/transcripts/records.ts';
import type { InvokeEvent } from '../../../spec/language/trace.ts';
import { perObject } from '../../../support/memo.ts';
import type { RecordingJudge, Sighting } from './judge.ts';

// A file or a setting may change in mid-session, and a listing only grows. So where a call and the listing disagree,
// the recording does not show which of them is wrong.

type Call = Pick<InvokeEvent & RecordedEvent, 'by' | 'refusal' | 'hiddenBy'> & { isListed: boolean; hasRun: boolean };

const callsOf = perObject(({ events }: RecordedTrace): Call[] => {
  const listed = new Set<string>();
  const calls: Call[] = [];
  for (const event of events) {
    if (event.kind === 'listing') for (const name of Object.keys(event.descriptions)) listed.add(name);
    if (event.kind !== 'invoke') continue;
    const { by, refusal, hiddenBy, skill, outcome } = event;
    calls.push({ by, refusal, hiddenBy, isListed: listed.has(skill), hasRun: outcome !== 'refused' });
  }
  return calls;
});

function onCalls(judge: (call: Call) => Sighting | false): RecordingJudge {
  return (trace) => callsOf(trace).flatMap((call) => judge(call) || []);
}

export const isOpenByDefault = onCalls(({ by, isListed, hasRun, refusal }) => {
  if (hasRun) return isListed ? 'holds' : by === 'claude' && 'unseen';
  return isListed && refusal === 'unknown-name' && 'unseen';
});

/** A skill that ran for Claude and was never listed may have had the field. */
export const isHiddenFromClaude = onCalls(({ by, hiddenBy, isListed, hasRun }) => {
  if (by !== 'claude') return false;
  return hiddenBy === 'header' ? (isListed ? 'unseen' : 'holds') : hasRun && !isListed && 'unseen';
});

/** A recording has no sign of the field where a typed skill ran. */
export const isHiddenFromUser = onCalls(
  ({ by, hiddenBy, hasRun }) => by === 'user' && (hiddenBy === 'header' ? 'holds' : hasRun && 'unseen'),
);

export const followsOverride = onCalls(
  ({ hiddenBy, isListed }) => hiddenBy === 'settings' && (isListed ? 'unseen' : 'holds'),
);
