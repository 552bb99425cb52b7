import { groupBy } from '../../support/lists.ts';
import { perObject } from '../../support/memo.ts';
import type { Event, InvokeEvent, Trace } from '../language/trace.ts';
import { reloadsOf } from './copies.ts';
import { injects, type SkillFile } from './skill-file.ts';
import { changedWorld, deniesSkills, firstWorld, soleSkill, type World } from './world.ts';

/** An event, with what was so when it happened. Positions are indexes of events; -1 is never. */
export interface Moment<E extends Event = Event> {
  event: E;
  index: number;
  /** Absent if the trace does not tell what the files were. */
  world?: World;
  /** The message that started this turn. */
  turn: number;
  lastCompaction: number;
  lastRestart: number;
  lastClear: number;
  /** A rewind, or a stretch that a recording lacks. */
  lastGap: number;
}

type OfKind<K extends Event['kind']> = Extract<Event, { kind: K }>;

/** Any other command may have changed any file. */
const HARMLESS_COMMAND = /^(echo|cat|touch) [\w ./-]*$/;

const UNKNOWN_CONTENT = { base64: '' };

function worldAfter(world: World, event: Event, index: number): World | undefined {
  if (event.kind === 'write') return changedWorld(world, event.files, { index, reloaded: event.reloaded });
  if (event.kind !== 'tool' || event.outcome === 'refused') return world;
  if (event.name === 'Bash') return HARMLESS_COMMAND.test(event.input) ? world : undefined;
  if (event.name !== 'Write' && event.name !== 'Edit') return world;
  if (event.input.includes('/.claude/')) return undefined;
  return changedWorld(world, { [event.input]: UNKNOWN_CONTENT }, { index, reloaded: false });
}

export const momentsOf = perObject((trace: Trace): Moment[] => {
  let world = trace.setup && firstWorld(trace.setup);
  let [turn, lastCompaction, lastRestart, lastClear, lastGap] = [-1, -1, -1, -1, -1];
  return trace.events.map((event, index) => {
    if (event.kind === 'message' && !event.midTurn) turn = index;
    const moment = { event, index, world, turn, lastCompaction, lastRestart, lastClear, lastGap };
    if (event.kind === 'compact') lastCompaction = index;
    else if (event.kind === 'restart') lastRestart = index;
    else if (event.kind === 'clear') lastClear = index;
    else if (event.kind === 'gap') lastGap = index;
    world &&= worldAfter(world, event, index);
    return moment;
  });
});

const momentsByKind = perObject((trace: Trace) => groupBy(momentsOf(trace), ({ event }) => event.kind));

export function each<K extends Event['kind']>(trace: Trace, kind: K): readonly Moment<OfKind<K>>[] {
  return (momentsByKind(trace).get(kind) ?? []) as Moment<OfKind<K>>[];
}

/** The first request, if the files are known and nothing has changed them or replaced the listing by then. */
export function firstContext(trace: Trace): (Moment<OfKind<'context'>> & { world: World }) | undefined {
  const [first] = each(trace, 'context');
  if (!first?.world || !first.event.listed || first.lastCompaction >= 0 || first.lastClear >= 0) return undefined;
  // A message that only looks like a command gets no listing, which listing.missing-after-slash is about.
  if (
    each(trace, 'invoke').some(
      ({ event, turn }) => turn === first.turn && event.by === 'user' && event.outcome === 'refused',
    )
  )
    return undefined;
  return (each(trace, 'write')[0]?.index ?? Infinity) > first.index ? { ...first, world: first.world } : undefined;
}

export interface Invocation extends Moment<InvokeEvent> {
  world: World;
  file: SkillFile;
}

/** The invocations whose name leaves no doubt about the file, apart from reloads. */
export const invocationsOf = perObject((trace: Trace): Invocation[] =>
  each(trace, 'invoke').flatMap((moment) => {
    const file = soleSkill(moment.world, moment.event.skill);
    return file && moment.world && !reloadsOf(trace).has(moment.index)
      ? [{ ...moment, world: moment.world, file }]
      : [];
  }),
);

/** Whether a prompt, a permission rule or an injected command could account for a refusal. */
export function mayBeRefused({ event, world, file }: Invocation): boolean {
  return event.asked === true || injects(file) || deniesSkills(world);
}
