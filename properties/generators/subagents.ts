import fc from 'fast-check';
import { delegating } from '../../spec/language/authoring.ts';
import type { Call } from '../../spec/language/scenario.ts';
import { anyOf, oneIn, type Weighted } from './choices.ts';
import type { Has } from './features.ts';
import { callLists } from './moves.ts';
import type { Project } from './project.ts';
import type { Action } from './session.ts';

/** What a subagent does, with a compaction now and then. It starts no fork of its own. */
function scripts(project: Project, has: Has): fc.Arbitrary<Call[]> {
  const forking = new Set(project.skills.flatMap(({ forks, names }) => (forks ? names : [])));
  const calls = callLists(project, has).map((all) =>
    all.filter((call) => !('skill' in call && forking.has(call.skill))),
  );
  return fc.tuple(calls, calls, oneIn(2, has('compaction') || has('sizes'))).map(([first, second, fills]) => {
    // Some builds decline to compact before two exchanges.
    const filling: Call[] = fills && first.length > 0 ? [{ bash: 'echo full', usage: 'full' }] : [];
    return [...first, ...filling, ...second];
  });
}

/** Claude has not read what a subagent wrote, and so may not write over it. */
const firstAgain = (calls: Call[]): Call[] => calls.filter((call) => !('write' in call || call.usage)).slice(0, 1);

/** Claude hands work to a subagent or a forked skill, and then makes the first of its calls too. */
export function subagentActions(project: Project, has: Has): Weighted<fc.Arbitrary<Action>>[] {
  const script = scripts(project, has);
  const delegations = fc.tuple(anyOf([6, 'helper'], [1, 'barred', 'general-purpose', 'Explore']), script).map(
    ([type, calls]): Action =>
      (session) =>
        session.turn({
          say: session.message,
          claude: [delegating(session.hasAgents ? type : 'general-purpose', 'A task.'), ...firstAgain(calls)],
          forks: { 'A task.': calls },
        }),
  );
  const forked = project.skills.filter(({ isSureFork }) => isSureFork);
  if (forked.length === 0) return [[2, delegations]];
  const forks = fc.tuple(fc.constantFrom(...forked), oneIn(2), script).map(
    ([skill, isTyped, fork]): Action =>
      (session) => {
        if (session.deleted.has(skill)) return;
        if (isTyped) session.turn({ say: `/${skill.name}`, fork }, false);
        else session.turn({ say: session.message, claude: [{ skill: skill.name }, ...firstAgain(fork)], fork });
      },
  );
  return [
    [2, delegations],
    [2, forks],
  ];
}
