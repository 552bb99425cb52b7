import type { RecordedTrace } from '../../../harness/transcripts/read-session.ts';
import type { RecordedEvent } from '../../../harness/transcripts/records.ts';
import { shippedVerdict, variantOf } from '../../../reports/shipped.ts';
import type { Rule } from '../../../spec/judging/rule.ts';
import type { Violation } from '../../../spec/judging/verdict.ts';
import type { Event } from '../../../spec/language/trace.ts';
import { groupBy } from '../../../support/lists.ts';
import { perObject } from '../../../support/memo.ts';

/** One case of a rule in a recording. `unseen` may have been one, or has an outcome that the recording does not show. */
export type Sighting = Violation | 'holds' | 'unseen';

/** No sighting at all means that the rule's case did not occur. */
export type RecordingJudge = (trace: RecordedTrace, rule: Rule) => Sighting[];

export type Indexed<K extends Event['kind']> = { event: RecordedEvent & { kind: K }; index: number };

const byKind = perObject(({ events }: RecordedTrace) =>
  groupBy(
    events.map((event, index) => ({ event, index })),
    ({ event }) => event.kind,
  ),
);

export function eventsOf<K extends Event['kind']>(trace: RecordedTrace, kind: K): Indexed<K>[] {
  return (byKind(trace).get(kind) ?? []) as Indexed<K>[];
}

/** Whether the version that recorded an event is known to break a rule. */
export function isKnown(rule: string, { version = '' }: RecordedEvent, { mode }: RecordedTrace): boolean {
  return shippedVerdict(rule, undefined, version, variantOf(mode)) === 'violated';
}
