import { replacing, without } from '../../judging/counter-cases.ts';
import { docs, examples, type Rule, since } from '../../judging/rule.ts';
import { control, invoking, settings, shows, skill } from '../../language/authoring.ts';
import { FORK_RESULT } from '../../language/scenario.ts';
import { inNovember, SUBAGENT } from '../sections.ts';

const BACKGROUND = since('2.1.218', SUBAGENT);
const files = {
  ...skill('job', { header: 'context: fork', body: 'JOB $ARGUMENTS' }),
  ...skill('waited', { header: 'context: fork\nbackground: false', body: 'WAITED' }),
};
const WORKFLOW = "export const meta = { name: 'work', description: 'Work' }\nreturn await agent('THE-TASK')";
const IN_FOREGROUND = replacing('context: fork\n---', 'context: fork\nbackground: false\n---');

export const rules: Rule[] = [
  ...examples((claim) => ({
    title: 'What sets a fork in the background apart',
    terminal: true,
    files,
    steps: [
      {
        say: 'twice',
        claude: [{ write: 'own.txt' }, { parallel: ['ONE', 'TWO'].map((args) => ({ skill: 'job', args })) }],
        fork: [{ bash: 'sleep 1' }],
        expect: claim(
          'subagents.second-run-waits',
          BACKGROUND,
          'The call of a forked skill waits for its result while an earlier run of that skill goes on.',
          { in: 'results', count: { [FORK_RESULT]: 1 } },
          {
            effect: 'low',
            counter: IN_FOREGROUND,
            instead: { does: 'Both calls wait.', expect: { in: 'results', count: { [FORK_RESULT]: 2 } } },
          },
        ),
      },
      {
        say: 'edit',
        claude: invoking('waited', 'job'),
        forks: { WAITED: [{ write: 'near.txt' }], JOB: [{ write: 'far.txt' }] },
        expect: [
          control({ made: ['near.txt', 'far.txt'] }, 'subagents.background-edits-stay'),
          claim(
            'subagents.background-has-fewer-tools',
            BACKGROUND,
            'A fork in the background has only the tools of background subagents, which leave out CronCreate.',
            { in: 'fork', offered: ['Write'], unoffered: ['CronCreate'] },
            {
              effect: 'neutral',
              counter: IN_FOREGROUND,
              instead: { does: 'It has them all.', expect: { in: 'fork', offered: ['CronCreate'] } },
            },
          ),
        ],
      },
      { type: '/rewind ' },
      {
        press: ['enter'],
        expect: [
          control({ in: 'screen', ...shows(['own.txt +']) }, 'subagents.background-edits-stay'),
          claim(
            'subagents.background-edits-stay',
            since('2.1.218', docs('checkpointing', 'subagent-edits-not-restored')),
            'A rewind offers to undo the edits of a fork that was waited for, and not those of one in the background.',
            { in: 'screen', ...shows(['near.txt +'], ['far.txt +']) },
            {
              effect: 'neutral',
              counter: IN_FOREGROUND,
              instead: {
                does: 'It offers to undo neither.',
                expect: { in: 'screen', count: { 'No code changes': 1 } },
              },
            },
          ),
        ],
      },
    ],
  })),
  ...examples((claim) => ({
    title: "A forked skill that a workflow's agent invokes",
    terminal: true,
    files: { ...files, ...settings({ permissions: { allow: ['Workflow'] } }) },
    steps: [
      {
        say: 'run a workflow',
        claude: [{ tool: 'Workflow', input: { script: WORKFLOW } }],
        forks: { 'THE-TASK': invoking('job') },
        expect: claim(
          'subagents.workflow-agent-waits',
          since('2.1.295', inNovember(SUBAGENT)),
          'An agent in a workflow waits for a forked skill that it invokes, and gets the result.',
          { in: 'results', ...shows([FORK_RESULT]) },
          {
            effect: 'medium',
            counter: without('context: fork'),
            instead: {
              does: 'The fork runs in the background, and the agent goes on without its result.',
              expect: { in: 'results', ...shows(['running in the background']) },
            },
          },
        ),
      },
    ],
  })),
];
