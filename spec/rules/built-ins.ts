import { replacing } from '../judging/counter-cases.ts';
import { changelog, docs, examples, NOVEMBER, type Rule, since } from '../judging/rule.ts';
import { marker, settings, shows, skill } from '../language/authoring.ts';
import { TOUCH } from './grants/probes.ts';
import { inNovember, SAME_NAME, STACKING } from './sections.ts';

export const rules: Rule[] = examples((claim) => ({
  title: "Skills beside the terminal's own commands",
  terminal: true,
  files: {
    ...skill('ship', { header: TOUCH, body: 'Ship [$ARGUMENTS]' }),
    ...skill('usage'),
    ...skill('spaced'),
    ...settings({ allowManagedPermissionRulesOnly: true }, '<managed>/managed-settings.json'),
  },
  steps: [
    {
      say: '/ship /loop 5m',
      expect: claim(
        'terminal.loop-ends-stack',
        STACKING,
        '`/loop` ends a stack of skills, and becomes part of their arguments.',
        shows(['Ship [/loop 5m]']),
        { effect: 'low', counter: replacing('/loop', '/usage') },
      ),
    },
    {
      say: '/status',
      expect: claim(
        'terminal.status-names-ignored-grant',
        since('2.1.282', docs('skills', 'when-only-managed-permission-rules-apply', NOVEMBER)),
        '`/status` names each skill whose `allowed-tools` was ignored.',
        { in: 'output', ...shows(['ignored this session: /ship']) },
        {
          effect: 'low',
          counter: replacing('Only":true', 'Only":false'),
          instead: { does: 'It names none.', expect: { in: 'output', count: { 'ignored this session': 0 } } },
        },
      ),
    },
    { say: '/cost' },
    {
      say: ' /spaced',
      expect: [
        claim(
          'names.after-blank',
          changelog('2.1.319'),
          'A skill runs even if white space is typed before its slash.',
          shows([marker('spaced')]),
          {
            effect: 'low',
            counter: replacing(' /spaced', 'a /spaced'),
            instead: {
              does: 'The message goes to Claude as plain text.',
              expect: { count: { [marker('spaced')]: 0 } },
            },
          },
        ),
        claim(
          'names.not-over-built-in-alias',
          inNovember(SAME_NAME),
          'The alias of a built-in command does not run the project skill that replaced it.',
          { count: { [marker('usage')]: 0 } },
          { effect: 'low', counter: replacing('/cost', '/usage') },
        ),
      ],
    },
  ],
}));
