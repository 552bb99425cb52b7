import { replacing, withFiles } from '../judging/counter-cases.ts';
import { changelog, docs, examples, NOVEMBER, type Rule, since } from '../judging/rule.ts';
import { control, hook, invoking, skill } from '../language/authoring.ts';

const declaring = (hooks: object): string => `hooks: ${JSON.stringify(hooks)}`;
const logging = (more = {}): string =>
  declaring({
    PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: 'echo fired >> twin.log', ...more }] }],
  });

/** One hook that shows whether they were registered, and others that never fire. */
function crowd(size: number): string {
  const idle = Array.from({ length: size - 1 }, (_, number) => ({ type: 'command', command: `: ${number}` }));
  return declaring({ ...hook('PreToolUse', 'touch crowd-ran', 'Bash'), PreCompact: [{ hooks: idle }] });
}

export const rules: Rule[] = examples((claim) => ({
  title: 'The hooks of several skills',
  files: {
    ...skill('listening', { header: declaring(hook('UserPromptSubmit', 'cat >> prompts.json')) }),
    ...skill('lasting', { header: logging() }),
    ...skill('single', { header: logging({ once: true }) }),
    ...skill('crowd', { folder: '~', header: crowd(1_025) }),
  },
  steps: [
    { say: '/listening FIRST-PROMPT', claude: [...invoking('single', 'lasting'), { bash: 'echo one' }] },
    {
      say: 'SECOND-PROMPT',
      claude: [{ bash: 'rm twin.log' }, { skill: 'crowd' }, { bash: 'echo two' }],
      expect: [
        control({ file: { 'prompts.json': { 'SECOND-PROMPT': 1 } } }, 'hooks.skill-misses-own-prompt'),
        claim(
          'hooks.skill-misses-own-prompt',
          changelog('2.1.299'),
          "A skill's UserPromptSubmit hook first runs on the message after the one that invokes it.",
          { file: { 'prompts.json': { 'FIRST-PROMPT': 0 } } },
          {
            effect: 'neutral',
            counter: replacing('SECOND-PROMPT', 'FIRST-PROMPT'),
            instead: {
              does: 'It runs on that message too.',
              expect: { file: { 'prompts.json': { 'FIRST-PROMPT': 1 } } },
            },
          },
        ),
        claim(
          'hooks.once-spares-twin',
          changelog('2.1.304'),
          "When a `once` hook has run, another skill's hook with the same command stays.",
          { file: { 'twin.log': { fired: 1 } } },
          {
            effect: 'high',
            counter: withFiles(skill('lasting', { header: logging({ once: true }) })),
            instead: { does: 'Both are removed.', expect: { absent: ['twin.log'] } },
          },
        ),
        claim(
          'hooks.skill-count-limit',
          since('2.1.304', docs('hooks', 'limits-on-skill-hooks', NOVEMBER)),
          'A skill with more than 1,024 hooks runs without them.',
          { invoked: ['crowd'], absent: ['crowd-ran'] },
          {
            effect: 'neutral',
            counter: withFiles(skill('crowd', { folder: '~', header: crowd(1_024) })),
            instead: { does: 'The hooks run, however many.', expect: { made: ['crowd-ran'] } },
          },
        ),
      ],
    },
  ],
}));
