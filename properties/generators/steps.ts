import { posix } from 'node:path';
import fc from 'fast-check';
import type { Step } from '../../spec/language/scenario.ts';
import { anyOf, oneIn, oneOf } from './choices.ts';
import type { Has } from './features.ts';
import { argumentTexts, moveLists, targets } from './moves.ts';
import type { Project } from './project.ts';
import { type Action, Session } from './session.ts';
import { STATE_FILE } from './skills.ts';
import { pluginCommands, sdkStarts } from './starts.ts';
import { subagentActions } from './subagents.ts';

/** Around the thresholds of the windows of 150,000, 200,000 and a million. */
const USAGES = [90_000, 112_000, 140_000, 150_000, 200_000, 360_000, 400_000];

/** Just below a threshold, the model cannot tell whether a long text crosses it, and the run would be passed over. */
const FAR_USAGES = [90_000, 100_000, 140_000, 150_000, 200_000, 340_000, 400_000];

function actions(project: Project, has: Has): fc.Arbitrary<Action> {
  const [claude, target] = [moveLists(project, has), targets(project, has)];
  const here = (name: string): string => posix.join(project.start, name);
  const messages = fc
    .record({
      claude,
      mentioned: oneOf([7, fc.constant(undefined)], [has('gates'), target]),
      usage: anyOf([17, undefined], [has('window'), ...(has('sizes') ? FAR_USAGES : USAGES)]),
      denied: anyOf([45, undefined], [has('grants'), 'Skill', 'Bash', 'Write']),
    })
    .map(
      ({ mentioned, denied, ...step }): Action =>
        (session) => {
          const say = mentioned ? `about /${mentioned.name} now` : session.message;
          session.turn({ say, ...step, ...(denied && { deny: [denied] }) });
        },
    );
  const typings = fc.tuple(target, argumentTexts(has), claude).map(
    ([{ skill, name }, args, moves]): Action =>
      (session) =>
        session.turn(
          { say: `/${name} ${args}`.trim(), claude: moves },
          skill.isSure && name === skill.name && !session.deleted.has(skill),
        ),
  );
  const compactions = anyOf([3, 'manual'], [1, 'auto']).map(
    (compact): Action =>
      (session) =>
        session.after(2, { compact }),
  );
  const skillEdits = fc.tuple(target, oneIn(4)).map(
    ([{ skill }, wouldDelete]): Action =>
      (session) => {
        const deletes = wouldDelete && !session.deleted.has(skill);
        session.deleted[deletes ? 'add' : 'delete'](skill);
        session.after(0, { write: { [skill.path]: deletes ? null : skill.text(session.steps.length + 1) } });
      },
  );
  // A build reads its memory a moment after it starts.
  const edit =
    (name: string, text: (revision: number) => string | null): Action =>
    (session) =>
      session.after(1, { write: { [here(name)]: text(session.steps.length + 1) }, reload: false });
  const stateEdits = fc
    .constantFrom(null, 'state 0\n', 'state 1\n', 'state 2\n')
    .map((text) => edit(STATE_FILE, () => text));
  const restarts = anyOf([3, 'resume'], [1, 'fork']).map(
    (restart): Action =>
      (session) =>
        session.after(1, { restart }),
  );
  return oneOf<Action>(
    [14, messages],
    [7, typings],
    [(has('compaction') || has('sizes')) && 3, compactions],
    [has('restarts'), restarts],
    ...(has('subagents') ? subagentActions(project, has) : []),
    [has('pluginCommands') && 2, pluginCommands(has)],
    [has('sdk'), sdkStarts(project)],
    [has('clear'), fc.constant((session) => session.after(0, { clear: true }))],
    [has('edits') && 2, skillEdits],
    [has('injection') && 2, stateEdits],
    [has('memory'), fc.constant(edit('CLAUDE.md', (revision) => `MEMORY-${revision}.`))],
  );
}

export function sessions(project: Project, has: Has, most = 64): fc.Arbitrary<Step[]> {
  const lists = fc.array(actions(project, has), { minLength: 1, maxLength: most, size: 'max' });
  return fc.tuple(lists, oneIn(5)).map(([all, approves]) => {
    const session = new Session();
    session.refusesCommands = !approves;
    if (has('pluginCommands')) session.steps.push({ plugin: 'marketplace add <sandbox:above>/market' });
    for (const act of all) act(session);
    return [...session.steps, { say: 'the end' }];
  });
}
