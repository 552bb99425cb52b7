import type { RecordedTrace } from '../../../harness/transcripts/read-session.ts';
import type { RecordedEvent } from '../../../harness/transcripts/records.ts';
import { MEASURED_MODELS } from '../../../model/host/models.ts';
import { descriptionIn } from '../../../spec/language/trace.ts';
import { DESCRIPTION_CAP } from '../../../spec/rules/cases/listing-entries.ts';
import { eventsOf, type RecordingJudge, type Sighting } from './judge.ts';

type Listing = RecordedEvent & { kind: 'listing' };

const SHARE_OF_WINDOW = 0.01;
/** A listing that lost descriptions and is shorter than its budget by more than this may have had another budget. */
const SLACK = 1_000;

/** Judges the listings of a recording. One that has none may be of a build that records none. */
function onListings(judge: (listings: Listing[], trace: RecordedTrace) => Sighting[]): RecordingJudge {
  return (trace) => {
    const listings = eventsOf(trace, 'listing').map(({ event }) => event);
    return listings.length > 0 ? judge(listings, trace) : ['unseen'];
  };
}

const isTight = ({ descriptions, about }: Listing): boolean =>
  Object.values(descriptions).includes('') || !!about?.shortened.length;

/** A setting moves the cap, so a longer description proves nothing. */
export const descriptionsAreCapped = onListings((listings) =>
  listings
    .flatMap(({ descriptions }) => Object.values(descriptions).filter(({ length }) => length >= DESCRIPTION_CAP))
    .map(({ length }) => (length === DESCRIPTION_CAP ? 'holds' : 'unseen')),
);

/** Settings move the budget too, and a recording does not tell whether its model had the larger window. */
export function fitsBudgetOf(window: number): RecordingJudge {
  return onListings((listings) =>
    listings.flatMap((listing): Sighting | [] => {
      const { about: { length = 0, model = '', isInitial = false } = {} } = listing;
      const known = Object.values(MEASURED_MODELS).flatMap((versions) =>
        Object.values(versions).filter((facts) => facts?.name === model),
      );
      const facts = known.find((own) => own?.window === window);
      if (!isInitial || (known.length > 0 && !facts)) return [];
      const room = window * (facts?.charactersPerToken ?? 3) * SHARE_OF_WINDOW - length;
      if (room >= 0 && !isTight(listing)) return [];
      return facts && room >= 0 && room <= SLACK ? 'holds' : 'unseen';
    }),
  );
}

/** A skill that the record leaves out altogether cannot be missed, so this never holds. */
export const namesEverySkill = onListings((listings, { events }) =>
  listings.flatMap((listing): Sighting | [] => {
    const [name] = listing.about?.unnamed ?? [];
    if (name) return { events: [events.indexOf(listing)], expected: `${name} is listed`, seen: 'it is not' };
    return isTight(listing) ? 'unseen' : [];
  }),
);

/** For each event of a kind: the first listing that Claude then has, and the events up to the next of that kind. */
function stretchesAfter(kind: 'compact' | 'restart', { events }: RecordedTrace) {
  const stretches: { start: RecordedEvent; index: number; before?: Listing; after: RecordedEvent[] }[] = [];
  let before: Listing | undefined;
  let after: RecordedEvent[] = [];
  for (const [index, event] of events.entries()) {
    if (event.kind === kind || event.kind === 'compact' || event.kind === 'gap') after = [];
    if (event.kind === kind) stretches.push({ start: event, index, before, after });
    else after.push(event);
    if (event.kind === 'listing') before ??= event;
    else if (event.kind === 'gap' || (event.kind === 'compact' && !event.kept?.includes(before?.uuid ?? '')))
      before = undefined;
  }
  return stretches;
}

/** The events before the second message, by which time a request has been sent. Undefined if there is none. */
function firstTurnOf(events: RecordedEvent[]): RecordedEvent[] | undefined {
  const [, second] = events.filter((event) => event.kind === 'message' && !event.midTurn);
  return second && events.slice(0, events.indexOf(second));
}

const isListing = (event: RecordedEvent): event is Listing => event.kind === 'listing';

export const isSentAfterCompaction: RecordingJudge = (trace) =>
  stretchesAfter('compact', trace).flatMap(({ start, index, before, after }): Sighting | [] => {
    const turn = firstTurnOf(after);
    if (!before) return 'unseen';
    if (start.kept?.includes(before.uuid ?? '')) return [];
    if ((turn ?? after).some(isListing)) return 'holds';
    return turn && !after.some(isListing)
      ? { events: [index], expected: 'the listing is sent again', seen: 'Claude is told of no skill' }
      : 'unseen';
  });

/** A reload of skills or plugins may list everything again too, and a recording need not show one. */
export const isNotRepeatedAtResume: RecordingJudge = (trace) => {
  const resumes = stretchesAfter('restart', trace).map(({ before, after }): Sighting => {
    const turn = firstTurnOf(after);
    const entries = Object.entries(before?.descriptions ?? {});
    const isRepeat = (listing: Listing): boolean =>
      entries.some(([name, text]) => descriptionIn(listing, name) === text);
    return before && turn && !turn.filter(isListing).some(isRepeat) ? 'holds' : 'unseen';
  });
  return resumes.length === 0 && eventsOf(trace, 'suspected-restart').length > 0 ? ['unseen'] : resumes;
};
