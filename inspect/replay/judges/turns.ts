import type { RecordedTrace } from '../../../harness/transcripts/read-session.ts';
import { bodyOf, type InvokeEvent } from '../../../spec/language/trace.ts';
import { followed, isModelIgnored } from '../incidents.ts';
import { eventsOf, isKnown, type RecordingJudge, type Sighting } from './judge.ts';

/** Older builds record neither the grants nor the model that a skill asked for. */
const unrecorded = (trace: RecordedTrace): Sighting[] =>
  eventsOf(trace, 'invoke').some(({ event }) => bodyOf(event) !== undefined && !event.granted) ? ['unseen'] : [];

/** Settings may rule a model out, and a recording does not show them. So only a build known to ignore it is blamed. */
export function modelIsUsed(by: InvokeEvent['by']): RecordingJudge {
  return (trace, { id }) => {
    const cases = eventsOf(trace, 'invoke').flatMap(({ event, index }): Sighting | [] => {
      if (event.by !== by || !event.model) return [];
      const isIgnored = isModelIgnored(event.model);
      if (!isIgnored || !isKnown(id, event, trace)) return isIgnored === false ? 'holds' : 'unseen';
      return { events: [index], expected: `a reply by ${event.model.asked}`, seen: `one by ${event.model.replied}` };
    });
    return cases.length > 0 ? cases : unrecorded(trace);
  };
}

/** The same goes for an ask rule. A call that was approved at a prompt looks like one that was granted, so it never holds. */
export const grantHolds: RecordingJudge = (trace, { id }) => {
  const prompts = followed(trace).incidents.flatMap(({ skill, index, event, causes = [], isUndone }): Sighting | [] => {
    const granter = trace.events[causes[0] ?? -1];
    const isByClaude = granter?.kind === 'invoke' && granter.by === 'claude';
    return isByClaude && !isUndone && event.kind === 'tool' && event.asked && isKnown(id, event, trace)
      ? {
          events: [...causes, index],
          expected: `no prompt, since ${skill} allows the call`,
          seen: 'it needed approval',
        }
      : [];
  });
  const isGranted = eventsOf(trace, 'invoke').some(({ event }) => event.granted?.length);
  return isGranted ? [...prompts, 'unseen'] : unrecorded(trace);
};

/** A skill whose command failed, or was not allowed, gives Claude no text. */
export function commandAborts(refusal: InvokeEvent['refusal']): RecordingJudge {
  return (trace) =>
    eventsOf(trace, 'invoke').flatMap(({ event, index }): Sighting | [] => {
      if (event.refusal !== refusal) return [];
      if (event.outcome === 'refused') return 'holds';
      return {
        events: [index],
        expected: `none of ${event.skill}, since a command in it did not succeed`,
        seen: 'its text',
      };
    });
}
