import { replacing, without } from '../../judging/counter-cases.ts';
import { docs, examples, only, type Rule, since } from '../../judging/rule.ts';
import { control, invoking, shows, skill } from '../../language/authoring.ts';
import type { Expectation } from '../../language/scenario.ts';
import { FORK_RESULT } from '../../language/scenario.ts';
import { SUBAGENT } from '../sections.ts';

const HOOKS = docs('hooks', 'hooks-in-skills-and-agents');
const guard = (name: string): string =>
  `hooks:\n  PreToolUse:\n    - matcher: ${name}\n      hooks: [{ type: command, command: "echo GUARD-${name} >&2; exit 2" }]`;
const WAITED: Expectation = { in: 'results', ...shows([FORK_RESULT]) };

export const rules: Rule[] = [
  ...examples((claim) => ({
    title: 'A forked skill with a hook',
    files: {
      ...skill('forked', { header: `context: fork\nbackground: false\n${guard('Bash')}` }),
      ...skill('inline', { header: guard('Read') }),
      'notes.txt': 'text',
    },
    steps: [
      { say: '/inline', claude: [{ read: 'notes.txt' }], expect: control(shows(['GUARD-Read'])) },
      {
        say: 'delegate',
        claude: [{ skill: 'forked' }, { bash: 'echo OUTSIDE' }],
        fork: [{ bash: 'echo INSIDE' }],
        expect: [
          claim(
            'subagents.fork-runs-its-hooks',
            HOOKS,
            'The hooks of a skill with `context: fork` run, in its fork and afterwards.',
            { in: 'results', count: { 'GUARD-Bash': { min: 1 }, INSIDE: 0, OUTSIDE: 0 } },
            {
              effect: 'high',
              counter: without(guard('Bash')),
              instead: {
                does: 'They never run, so a call that they would block goes through.',
                expect: { in: 'results', ...shows(['INSIDE', 'OUTSIDE'], ['GUARD-Bash']) },
              },
            },
          ),
        ],
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'Forked skills that are waited for, and that are not',
    files: {
      ...skill('job', { header: 'context: fork' }),
      ...skill('waited', { header: 'context: fork\nbackground: false' }),
    },
    steps: [
      {
        say: 'delegate',
        claude: invoking('job'),
        expect: [
          claim(
            'subagents.fork-in-background',
            only('terminal', since('2.1.218', SUBAGENT)),
            'In the terminal a forked skill runs in the background, and its result arrives later.',
            { in: 'results', count: { [FORK_RESULT]: 0 } },
            {
              effect: 'low',
              counter: replacing('context: fork', 'context: fork\nbackground: false'),
              instead: { does: 'The call waits for the result.', expect: WAITED },
            },
          ),
          { rule: 'subagents.fork-in-background', ...shows([FORK_RESULT]) },
          claim(
            'subagents.headless-waits-for-fork',
            only('headless', SUBAGENT),
            "Headless, the call of a forked skill waits for the fork's result.",
            WAITED,
            { effect: 'high', counter: without('context: fork') },
          ),
        ],
      },
      {
        say: 'and wait',
        claude: invoking('waited'),
        expect: claim(
          'subagents.background-false',
          only('terminal', since('2.1.218', SUBAGENT)),
          "With `background: false`, the call of a forked skill waits for the fork's result.",
          WAITED,
          { effect: 'medium', counter: without('\nbackground: false') },
        ),
      },
    ],
  })),
];
