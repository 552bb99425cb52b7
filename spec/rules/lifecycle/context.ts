import { skill } from '../../authoring.ts';
import { firstMention } from '../../facts/access.ts';
import { copiesOf } from '../../facts/copies.ts';
import { each, firstContext, type Moment } from '../../facts/moments.ts';
import { openingOf, type SkillFile } from '../../facts/skill-file.ts';
import { soleSkill } from '../../facts/world.ts';
import { invariant, observed, type Rule } from '../../rule.ts';
import type { Scenario } from '../../scenario.ts';
import { bodyOf, type ContextEvent, type InvokeEvent, type Trace } from '../../trace.ts';
import { LIFECYCLE, WHO_INVOKES } from '../sections.ts';

const witness: Scenario = {
  title: 'A skill before its invocation, after an edit, and after /clear',
  files: { ...skill('used'), ...skill('unused') },
  steps: [
    { say: 'hello' },
    { say: '/used' },
    { write: skill('used', { body: 'SECOND-used.' }), reload: false },
    { say: 'a turn later' },
    { clear: true },
    { say: 'a new conversation' },
  ],
};

/** Calls `visit` for each request, with the invocations that added a text since the last compaction or /clear, and before. */
function eachRequest(
  trace: Trace,
  visit: (context: Moment<ContextEvent>, current: Moment<InvokeEvent>[], cleared: Moment<InvokeEvent>[]) => void,
): void {
  const loads = each(trace, 'invoke').filter(({ event }) => bodyOf(event) !== undefined);
  for (const context of each(trace, 'context')) {
    const { index, lastCompaction, lastClear, event } = context;
    if (!event.bodies) continue;
    const current = loads.filter((load) => load.index < index && load.index > Math.max(lastCompaction, lastClear));
    visit(context, current, lastClear < 0 ? [] : loads.filter((load) => load.index < lastClear));
  }
}

export const rules: Rule[] = [
  invariant({
    id: 'lifecycle.body-deferred',
    claim: "A skill's body stays out of the context until the skill is invoked.",
    source: WHO_INVOKES,
    witness,
    judge(trace, tally) {
      const first = firstContext(trace);
      if (!first?.event.texts || firstMention(trace) < first.index)
        return tally.unknown('the trace does not show both the files and the first request');
      const { world, event, index } = first;
      const used = (file: SkillFile): boolean =>
        each(trace, 'invoke').some((call) => call.index < index && call.event.skill.endsWith(file.name)) ||
        each(trace, 'tool').some((call) => call.index < index && call.event.input.includes('.claude'));
      for (const file of world.skills) {
        const opening = openingOf(file);
        const isTelltale =
          opening.length > 5 && world.skills.every((other) => other === file || !other.body.startsWith(opening));
        if (
          !isTelltale ||
          !soleSkill(world, file.name) ||
          !file.header?.description ||
          file.header.name ||
          !event.listed?.includes(file.name) ||
          used(file)
        )
          continue;
        tally.check(![...(event.texts ?? []), ...(event.system ?? [])].some((text) => text.includes(opening)), () => ({
          events: [index],
          expected: `only the description of ${file.name}`,
          seen: 'its body too',
        }));
      }
    },
  }),
  invariant({
    id: 'lifecycle.body-stays',
    claim: 'A text that was added stays in every later request, unchanged by edits to its file, until a compaction.',
    source: LIFECYCLE,
    witness,
    judge: (trace, tally) =>
      eachRequest(trace, ({ event, index, turn, lastRestart }, current) => {
        for (const load of current) {
          if (load.index > turn) break;
          // Left to resume.parallel-body-stays.
          if (load.event.batch && load.index < lastRestart) continue;
          tally.check(event.bodies?.includes(bodyOf(load.event) ?? '') === true, () => ({
            events: [load.index, index],
            expected: `the text of ${load.event.skill} is still there`,
            seen: 'it is gone or changed',
          }));
        }
      }),
  }),
  invariant({
    id: 'lifecycle.clear-forgets',
    claim: '`/clear` removes every skill from the context, and the next invocation adds its text afresh.',
    source: observed,
    witness,
    judge(trace, tally) {
      eachRequest(trace, ({ event, index, lastClear, lastCompaction }, current, cleared) => {
        if (cleared.length === 0 || lastCompaction > lastClear) return;
        tally.check(event.bodies?.length === current.length, () => ({
          events: [lastClear, index],
          expected: `${current.length} skill texts`,
          seen: String(event.bodies?.length),
        }));
      });
      const repeats = new Set(copiesOf(trace).repeats.map(({ index }) => index));
      for (const { event, index, lastClear } of trace.setup ? each(trace, 'invoke') : []) {
        if (event.outcome !== 'note' || lastClear < 0 || event.calledAs) continue;
        tally.require(repeats.has(index), () => ({
          events: [lastClear, index],
          expected: `the text of ${event.skill}`,
          seen: 'a note that it is already loaded',
        }));
      }
    },
  }),
];
