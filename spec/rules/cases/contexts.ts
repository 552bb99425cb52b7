import { perObject } from '../../../support/memo.ts';
import { firstMention } from '../../facts/access.ts';
import { each, firstContext, type Moment } from '../../facts/moments.ts';
import type { SkillFile } from '../../facts/skill-file.ts';
import { openingOf } from '../../facts/skill-file.ts';
import { soleSkill } from '../../facts/world.ts';
import type { Case } from '../../judging/clause.ts';
import { bodyOf, type ContextEvent, type InvokeEvent, type Trace } from '../../language/trace.ts';
/** A request, with the invocations that added a text since the last compaction, /clear or rewind. */
export interface Context extends Moment<ContextEvent> {
  bodies: readonly string[];
  loads: Moment<InvokeEvent>[];
  followsClearOfSkills: boolean;
}

export const contexts = perObject((trace: Trace): Context[] => {
  const all = each(trace, 'invoke').filter(({ event }) => bodyOf(event) !== undefined);
  return each(trace, 'context').flatMap((context) => {
    const { index, lastCompaction, lastClear, lastGap, event } = context;
    if (!event.bodies) return [];
    const loads = all.filter((load) => load.index < index && load.index > Math.max(lastCompaction, lastClear, lastGap));
    const followsClearOfSkills =
      (all[0]?.index ?? Infinity) < lastClear && Math.max(lastCompaction, lastGap) < lastClear;
    return { ...context, bodies: event.bodies, loads, followsClearOfSkills };
  });
});

/** Some builds add a line break to a text that another follows in its message. */
const isSameText = (a: string, b: string): boolean => a === b || a.trimEnd() === b.trimEnd();

/** Each text of an earlier turn, at each request. One among other calls before a resume is left to resume.parallel-body-stays. */
export function earlierTexts(trace: Trace): (Case & { load: Moment<InvokeEvent>; isThere: boolean })[] {
  return contexts(trace).flatMap(({ index, turn, lastRestart, loads, bodies }) =>
    loads
      .filter((load) => load.index <= turn && !(load.event.batch && load.index < lastRestart))
      .map((load) => ({ index, load, isThere: bodies.some((body) => isSameText(body, bodyOf(load.event) ?? '')) })),
  );
}

export function notesAfterClear(trace: Trace): (Moment<InvokeEvent> & { isRepeat: boolean })[] {
  return (trace.setup ? each(trace, 'invoke') : [])
    .filter(({ event, lastClear }) => event.outcome === 'note' && lastClear >= 0 && !event.calledAs)
    .map((note) => ({
      ...note,
      isRepeat: each(trace, 'invoke').some(
        ({ event, index }) =>
          event.skill === note.event.skill && bodyOf(event) && index > note.lastClear && index < note.index,
      ),
    }));
}

/** A few plain words may also be the build's own. A long line or a marker in capitals is not. */
const DISTINCTIVE = /.{40}|\b[A-Z]{3,}-\w/;

/** The skills in the first listing that nobody has asked for, and whose body can be told from every other text. */
export function unusedSkills(trace: Trace): (Case & { name: string; isBodySent: boolean })[] {
  const first = firstContext(trace);
  if (!first?.event.texts || firstMention(trace) < first.index) return [];
  const { world, event, index } = first;
  if (each(trace, 'tool').some((call) => call.index < index && call.event.input.includes('.claude'))) return [];
  const texts = [...(event.texts ?? []), ...(event.system ?? [])];
  const headers = JSON.stringify(world.skills.map(({ header }) => header));
  const isTelltale = (file: SkillFile, opening: string): boolean =>
    DISTINCTIVE.test(opening) &&
    !headers.includes(opening) &&
    world.skills.every((other) => other === file || !other.body.startsWith(opening));
  return world.skills.flatMap((file) => {
    const [{ name, header }, opening] = [file, openingOf(file)];
    const isPlain =
      soleSkill(world, name) &&
      typeof header?.description === 'string' &&
      header.description &&
      !header.name &&
      event.listed?.includes(name);
    const isUsed = each(trace, 'invoke').some((call) => call.index < index && call.event.skill.endsWith(name));
    return isPlain && !isUsed && isTelltale(file, opening)
      ? { index, name, isBodySent: texts.some((text) => text.includes(opening)) }
      : [];
  });
}
