import { replacing, without } from '../../judging/counter-cases.ts';
import { changelog, docs, examples, NOVEMBER, type Rule, since } from '../../judging/rule.ts';
import { control, hook, invoking, marker, settings, shows, skill } from '../../language/authoring.ts';
import type { Content } from '../../language/scenario.ts';
import { TOUCH } from '../grants/probes.ts';

const section = (anchor: string) => since('2.1.332', docs('hooks', anchor, NOVEMBER));

const touching = (name: string): Record<string, Content> =>
  skill(name, { header: TOUCH, body: `${marker(name)}\n!\`touch ${name}-ran\`` });

const GUARD = `input=$(cat); echo "$input" >> seen.json
case "$input" in
  *barred-ran*) echo NOT-HERE >&2; exit 2;;
  *halted-ran*) echo '{"continue":false,"stopReason":"HALT"}';;
esac`;

export const rules: Rule[] = examples((claim) => ({
  title: "Hooks and a skill's commands",
  // In the terminal, a build that does not know an event opens a dialog about the settings.
  terminal: false,
  files: {
    ...touching('free'),
    ...touching('barred'),
    ...touching('halted'),
    ...touching('typed'),
    'guard.sh': GUARD,
    ...settings({ hooks: hook('PreSkillShellCommand', 'sh guard.sh', 'Bash') }, '.claude/settings.local.json'),
    ...settings({
      hooks: {
        ...hook('PreToolUse', 'cat >> calls.json', 'Bash'),
        ...hook('UserPromptSubmit', 'if grep -q /typed; then exit 2; fi'),
      },
    }),
  },
  steps: [
    {
      say: 'hello',
      claude: [...invoking('free', 'barred', 'halted'), { bash: 'echo own-call' }],
      expect: [
        control({ made: ['free-ran'] }),
        control({ file: { 'calls.json': { 'own-call': 1 } } }, 'inject.no-pre-tool-use'),
        claim(
          'inject.no-pre-tool-use',
          since('2.1.240', docs('hooks', 'preskillshellcommand', NOVEMBER)),
          "A PreToolUse hook on Bash does not see a skill's commands.",
          { file: { 'calls.json': { 'free-ran': 0 } } },
          { effect: 'better', counter: replacing('echo own-call', 'touch free-ran') },
        ),
        claim(
          'inject.hook-input',
          section('preskillshellcommand-input'),
          "PreSkillShellCommand gets each of a skill's commands, with the skill's name and who invoked it.",
          {
            file: {
              'seen.json': { 'touch free-ran': 1, '"command_name":"free"': 1, '"invoked_by":"claude"': 3 },
            },
          },
          {
            effect: 'medium',
            counter: replacing('PreSkillShellCommand', 'PostToolUse'),
            instead: { does: 'The event never fires.', expect: { file: { 'seen.json': { 'free-ran': 0 } } } },
          },
        ),
        claim(
          'inject.hook-blocks',
          section('preskillshellcommand-decision-control'),
          'Exit code 2 from PreSkillShellCommand keeps a command from running, and the skill loads with the reason in its place.',
          { absent: ['barred-ran'], ...shows([marker('barred'), '[not run: blocked by hook:', 'NOT-HERE']) },
          {
            effect: 'high',
            counter: without('; exit 2'),
            instead: { does: 'The command runs.', expect: { made: ['barred-ran'] } },
          },
        ),
        claim(
          'inject.hook-stops',
          section('preskillshellcommand-decision-control'),
          '`continue: false` from PreSkillShellCommand aborts the invocation.',
          { absent: ['halted-ran'], refused: ['halted'] },
          {
            effect: 'high',
            counter: replacing('"continue":false', '"continue":true'),
            instead: { does: 'The command runs.', expect: { made: ['halted-ran'] } },
          },
        ),
      ],
    },
    {
      say: '/typed',
      expect: [
        control({ requested: false }, 'inject.blocked-prompt-runs-none'),
        claim(
          'inject.blocked-prompt-runs-none',
          changelog('2.1.299'),
          'If a UserPromptSubmit hook blocks a typed skill, its commands do not run.',
          { absent: ['typed-ran'] },
          {
            effect: 'high',
            counter: replacing('grep -q /typed', 'false'),
            instead: { does: 'They run before the hook is asked.', expect: { made: ['typed-ran'] } },
          },
        ),
      ],
    },
  ],
}));
