import { replacing } from '../judging/counter-cases.ts';
import { docs, examples, NOVEMBER, type Rule, since } from '../judging/rule.ts';
import { settings, skill } from '../language/authoring.ts';

export const rules: Rule[] = examples((claim) => ({
  title: 'Local settings above the start folder',
  start: 'app',
  files: {
    ...skill('tidy'),
    ...skill('muted'),
    ...settings({ skillOverrides: { muted: 'off' } }, '.claude/settings.local.json'),
  },
  steps: [
    {
      say: 'hello',
      expect: claim(
        'visibility.local-settings-from-root',
        since('2.1.211', docs('permissions', 'where-output-styles-hooks-and-local-settings-load-from', NOVEMBER)),
        "An override in `.claude/settings.local.json` at the repository's root applies in a session that starts in a subfolder.",
        { listed: ['tidy'], unlisted: ['muted'] },
        {
          effect: 'medium',
          counter: replacing('settings.local.json', 'settings.json'),
          instead: { does: 'Only the file in the start folder counts.', expect: { listed: ['muted'] } },
        },
      ),
    },
  ],
}));
