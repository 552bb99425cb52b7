import { withFiles, without, withStep } from '../../judging/counter-cases.ts';
import { changelog, examples, observed, type Rule } from '../../judging/rule.ts';
import { control, delegating, invoking, marker, shows, skill, skillAt } from '../../language/authoring.ts';

const KIT = '<above>/kit';

export const rules: Rule[] = examples((claim) => ({
  title: "What a subagent's skills reach, under the Agent SDK",
  terminal: false,
  args: ['--plugin-dir', '<sandbox:above>/kit'],
  files: {
    ...skill('strict', { header: 'disallowed-tools: Bash' }),
    ...skill('other'),
    ...skillAt(`${KIT}/skills/early`),
  },
  steps: [
    { sdk: { skills: ['strict'] } },
    {
      say: 'delegate',
      claude: [delegating('general-purpose', 'THE-TASK'), { bash: 'echo hello' }],
      forks: { 'THE-TASK': invoking('other', 'strict') },
      expect: [
        control({ unlisted: ['other'] }, 'sdk.option-spares-subagents'),
        claim(
          'sdk.option-spares-subagents',
          observed,
          'A subagent can invoke a skill that the `skills` option leaves out.',
          { in: 'fork', ...shows([marker('other')]) },
          { effect: 'better', counter: withFiles(skill('other', { header: 'disable-model-invocation: true' })) },
        ),
        claim(
          'subagents.restriction-reaches-conversation',
          observed,
          'The `disallowed-tools` of a skill that a subagent invokes bind the conversation too, for the rest of the turn.',
          { outcomes: ['ran', 'ran', 'ran', 'refused'] },
          { effect: 'better', counter: without('disallowed-tools: Bash') },
        ),
      ],
    },
    { write: skillAt(`${KIT}/skills/late`), reload: false },
    { say: '/reload-plugins' },
    { say: '/kit:late' },
    {
      say: 'hello',
      expect: claim(
        'plugins.reload-headless',
        changelog('2.1.260'),
        '`/reload-plugins` picks up a new skill of a plugin in a headless session too.',
        shows([marker('late')]),
        {
          effect: 'medium',
          counter: withStep(4, { say: 'wait' }),
          instead: { does: 'The command is not available there.', expect: { count: { [marker('late')]: 0 } } },
        },
      ),
    },
  ],
}));
