import { allOf, replacing, withFiles, without, withStep } from '../judging/counter-cases.ts';
import { docs, examples, type Rule } from '../judging/rule.ts';
import { agent, invoking, marker, shows, skill } from '../language/authoring.ts';
import type { Content } from '../language/scenario.ts';
import { FORK_RESULT } from '../language/scenario.ts';
import { FRONTMATTER, SUBAGENT } from './sections.ts';

const TASKS = '.claude/scheduled_tasks.json';

/** A yearly task that is overdue, and so fires at the start. Its date of creation keeps it from expiring. */
function scheduled(prompt: string): Record<string, Content> {
  const dates = { createdAt: Date.UTC(2100, 0), lastFiredAt: Date.UTC(2024, 5) };
  const task = { id: '0000abcd', cron: '0 0 1 1 *', prompt, recurring: true, ...dates };
  return { [TASKS]: JSON.stringify({ tasks: [task] }) };
}

export const rules: Rule[] = [
  ...examples((claim) => ({
    title: "A skill in an agent's first prompt",
    terminal: true,
    args: ['--agent', 'helper'],
    env: { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' },
    files: {
      ...skill('guide'),
      ...skill('job', { header: 'context: fork' }),
      ...agent('helper', 'initialPrompt: /guide'),
    },
    steps: [
      {
        say: '/guide',
        unprompted: true,
        claude: invoking('job'),
        expect: [
          claim(
            'subagents.initial-prompt-runs-skill',
            docs('sub-agents', 'supported-frontmatter-fields'),
            "A skill in the `initialPrompt` of the session's agent runs as the first turn.",
            shows([marker('guide')]),
            { effect: 'medium', counter: replacing('/guide', 'no guide') },
          ),
          claim(
            'subagents.background-off-by-variable',
            SUBAGENT,
            "With `CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1`, the call of a forked skill waits for the fork's result.",
            { in: 'results', ...shows([FORK_RESULT]) },
            { effect: 'medium', counter: replacing('CLAUDE_CODE_DISABLE_BACKGROUND_TASKS', 'OTHER') },
          ),
        ],
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'A skill as the prompt of a scheduled task',
    terminal: true,
    files: { ...skill('deploy', { header: 'disable-model-invocation: true' }), ...scheduled('/deploy') },
    steps: [
      {
        say: '/deploy',
        unprompted: true,
        expect: claim(
          'visibility.not-by-schedule',
          FRONTMATTER,
          'A scheduled task does not run a skill that has `disable-model-invocation`.',
          { count: { [marker('deploy')]: 0 } },
          { effect: 'high', counter: without('disable-model-invocation: true') },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'A forked skill as the prompt of a scheduled task',
    terminal: true,
    files: { ...skill('job', { header: 'context: fork' }), ...scheduled('/job') },
    steps: [
      {
        say: '/job',
        unprompted: true,
        expect: claim(
          'subagents.schedule-waits',
          SUBAGENT,
          'A scheduled task runs a forked skill in the foreground, with all its tools.',
          { in: 'fork', offered: ['CronCreate'] },
          { effect: 'low', counter: allOf(withFiles({ [TASKS]: null }), withStep(1, { say: '/job' })) },
        ),
      },
    ],
  })),
];
