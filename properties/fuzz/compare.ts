import { isDeepStrictEqual } from 'node:util';
import { tell } from '../../spec/judging/proof.ts';
import { abbreviate } from '../../spec/language/paths.ts';
import {
  bodyOf,
  type ContextEvent,
  descriptionIn,
  type Event,
  outcomeOf,
  type Trace,
} from '../../spec/language/trace.ts';
import { type Facts, type Scope, withoutCutNote } from './facts.ts';
import { forkFacts } from './fork-facts.ts';
import { timesListed } from './late-listings.ts';
import { OpenFacts } from './open-facts.ts';
import type { RaceId } from './races.ts';
/** The first place where a build's trace departs from the model's. */
export interface Difference {
  /** The kind of event and the fact about it, which stay the same while a scenario is shrunk. */
  aspect: string;
  step: number;
  /** The event in the build's trace. */
  index: number;
  predicted: string;
  seen: string;
}

/** How many of the predicted events were compared in full, and how many apart from what a race left open. */
export interface Coverage {
  events: number;
  whole: number;
  inPart: number;
}

export interface Comparison {
  difference?: Difference;
  coverage: Coverage;
  /** The step at which a difference or a race ended the comparison. */
  endedAt?: number;
}

function contextFacts(event: ContextEvent, { memories, open, isOwn }: Scope): Facts {
  const settled = event.listed?.filter((name) => isOwn(name) && !open.listings.isOpen(name)).sort();
  const bodies = event.bodies?.filter((body) => !open.mayBeLost(body)).map(withoutCutNote);
  // An alias that was never measured stands for whichever model the build maps it to.
  const isModelKnown = event.model?.includes('claude-');
  return {
    listed: settled,
    announced: event.listings && settled?.map((name) => `${name} ×${timesListed(event, name)}`),
    descriptions: event.descriptions && settled?.map((name) => descriptionIn(event, name)),
    bodies: bodies?.sort(),
    model: isModelKnown ? event.model : undefined,
    effort: isModelKnown && !open.isEffortOpen ? (event.effort ?? 'none') : undefined,
    memory: open.isMemoryOpen
      ? undefined
      : memories.filter((memory) => event.texts?.some((text) => text.includes(memory))),
  };
}

function isLeftOpen(event: Event, { open }: Scope): boolean {
  if (event.kind === 'compact') return open.isOrderOpen && (event.attached?.length ?? 0) > 1;
  if (event.kind !== 'context') return false;
  const isAnyOpen =
    event.listed?.some((name) => open.listings.isOpen(name)) || event.bodies?.some((body) => open.mayBeLost(body));
  return isAnyOpen || open.isEffortOpen || open.isMemoryOpen;
}

/** Where attachments stand among the other texts depends on the Claude model, so each kind is in order by itself. */
function orderFacts(
  { bodies = [] }: ContextEvent,
  { bodies: sent = [] }: ContextEvent,
  { open }: Scope,
): [Facts, Facts] {
  const due = bodies
    .toSpliced(open.latest.spared?.length ?? 0, open.latest.attached?.length ?? 0)
    .filter((body) => !open.mayBeLost(body));
  const found = sent.reduce((count, body) => count + Number(body === due[count]), 0);
  return [{ 'order of bodies': due }, { 'order of bodies': found === due.length ? due : sent }];
}

function allFacts(prediction: Event, event: Event, scope: Scope): Facts[][] {
  const own = [factsOf(prediction, scope), factsOf(event, scope)];
  return prediction.kind === 'context' && event.kind === 'context'
    ? [own, orderFacts(prediction, event, scope)]
    : [own];
}

function factsOf(event: Event, scope: Scope): Facts {
  if (event.kind === 'context') return contextFacts(event, scope);
  if (event.kind === 'invoke') {
    return {
      outcome: outcomeOf(event),
      name: event.outcome === 'forked' ? undefined : event.skill,
      asked: event.asked,
      reloaded: event.reloaded === true,
      body: bodyOf(event),
    };
  }
  if (event.kind === 'tool') return { asked: event.asked, outcome: event.outcome };
  if (event.kind !== 'compact') return {};
  const attached = scope.open.isOrderOpen
    ? event.attached?.toSorted((a, b) => a.skill.localeCompare(b.skill))
    : event.attached;
  return { attached: attached?.map(({ skill }) => skill), texts: attached?.map(({ text }) => withoutCutNote(text)) };
}

function scopeOf({ setup, events }: Trace, races: ReadonlySet<RaceId>): Scope {
  const files = [
    ...Object.entries(setup?.files ?? {}),
    ...events.flatMap((event) => (event.kind === 'write' ? Object.entries(event.files) : [])),
  ];
  const contexts = events.filter((event) => event.kind === 'context');
  const isMentioned = (name: string): boolean =>
    files.some(([path]) => ['/', '.md'].some((end) => path.includes(`/${name.split(':').at(-1)}${end}`))) ||
    contexts.some(({ listed }) => listed?.includes(name));
  return {
    memories: files.flatMap(([path, text]) =>
      path.endsWith('/CLAUDE.md') && typeof text === 'string' ? text.trim() : [],
    ),
    open: new OpenFacts(races),
    isOwn: contexts.every(({ listings }) => listings) ? () => true : isMentioned,
  };
}

/** The two values around the place where they part. */
function excerpts(predicted: unknown, seen: unknown): Pick<Difference, 'predicted' | 'seen'> {
  const [first = '', second = ''] = [predicted, seen].map((value) => abbreviate(JSON.stringify(value) ?? 'nothing'));
  let common = 0;
  while (common < first.length && first[common] === second[common]) common++;
  const from = Math.max(first.length, second.length) > 160 ? Math.max(0, common - 60) : 0;
  const excerpt = (text: string): string =>
    `${from > 0 ? '…' : ''}${text.slice(from, from + 160)}${text.length > from + 160 ? '…' : ''}`;
  return { predicted: excerpt(first), seen: excerpt(second) };
}

const isCompared = ({ kind }: Event): boolean => kind !== 'shown' && kind !== 'fork';

function differenceIn(
  kind: string,
  [predictions, facts]: readonly Facts[],
): Omit<Difference, 'step' | 'index'> | undefined {
  for (const [fact, predicted] of Object.entries(predictions ?? {})) {
    const seen = facts?.[fact];
    if (predicted !== undefined && seen !== undefined && !isDeepStrictEqual(predicted, seen))
      return { aspect: `${kind} ${fact}`, ...excerpts(predicted, seen) };
  }
  return undefined;
}

/** Compares event by event, wherever both can see and none of the build's `races` decides. */
export function compare(model: Trace, build: Trace, races: ReadonlySet<RaceId>): Comparison {
  const predictions = model.events.filter(isCompared);
  const events = build.events.filter(isCompared);
  const scope = scopeOf(model, races);
  // The forks of a step are compared once the calls of the last have been.
  const beforeForks = new Map(
    model.events.flatMap((event, index) =>
      isCompared(event) && model.events[index + 1]?.kind === 'fork' ? [[event.step, event] as const] : [],
    ),
  );
  const coverage = { events: predictions.length, whole: 0, inPart: 0 };
  for (let place = 0; place < Math.max(predictions.length, events.length); place++) {
    const [prediction, event] = [predictions[place], events[place]];
    const step = Math.min(prediction?.step ?? Infinity, event?.step ?? Infinity);
    const ending = (difference: Omit<Difference, 'step' | 'index'>): Comparison => ({
      difference: { ...difference, step, index: event ? build.events.indexOf(event) : build.events.length - 1 },
      coverage,
      endedAt: step,
    });
    if (!prediction || !event || prediction.kind !== event.kind || prediction.step !== event.step) {
      const [predicted = '', seen = ''] = [prediction, event].map(
        (either) => (either?.step === step && tell(either, true)) || 'nothing more in this step',
      );
      return ending({ aspect: 'events', predicted, seen });
    }
    if (scope.open.hasForked(prediction, event)) return { coverage, endedAt: step };
    scope.open.follow(prediction, event);
    coverage[isLeftOpen(prediction, scope) ? 'inPart' : 'whole']++;
    const ofForks = beforeForks.get(step) === prediction ? forkFacts(model, build, step, scope) : [];
    const difference = [
      ...allFacts(prediction, event, scope).map((facts) => differenceIn(event.kind, facts)),
      ...ofForks.map((facts) => differenceIn('fork', facts)),
    ].find(Boolean);
    if (difference) return ending(difference);
  }
  return { coverage };
}
