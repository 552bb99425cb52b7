import { replacing, withFiles, withSetup } from '../../judging/counter-cases.ts';
import { changelog, docs, examples, NOVEMBER, type Rule, since } from '../../judging/rule.ts';
import { invoking, manifest, marker, shows, skill, skillAt, skillText } from '../../language/authoring.ts';
import { COMMAND_NAME, inNovember } from '../sections.ts';

const CHARACTERS = since('2.1.299', docs('skills', 'characters-a-skill-name-cant-hold', NOVEMBER));
const RESERVED = since('2.1.282', docs('skills', 'names-reserved-for-synced-skills', NOVEMBER));

const LONG_NAME = 'n'.repeat(257);
const flags = (flag: string, ...folders: string[]): string[] =>
  folders.flatMap((folder) => [flag, `<sandbox:above>/${folder}`]);

export const rules: Rule[] = [
  ...examples((claim) => ({
    title: 'Names that a build refuses or has to make up',
    args: [...flags('--plugin-dir', 'kit', 'reserved', 'single'), ...flags('--add-dir', 'a/cli', 'b/cli')],
    files: {
      ...skill('angled', { header: 'name: to<do' }),
      ...skill('wordy', { header: `name: ${LONG_NAME}` }),
      ...skill('posing', { header: 'name: anthropic-skills:pdf' }),
      ...skillAt('<above>/kit/skills/to<do'),
      ...manifest('<above>/reserved', { name: 'anthropic-skills' }),
      ...skillAt('<above>/reserved/skills/guide'),
      '<above>/single/SKILL.md': skillText('single'),
      ...skill('twin', { folder: '<above>/a/cli' }),
      ...skill('twin', { folder: '<above>/b/cli', body: 'FROM-B' }),
    },
    steps: [
      {
        say: 'hello',
        claude: invoking('angled', 'b/cli:twin'),
        expect: [
          claim(
            'names.refused-label',
            CHARACTERS,
            'A skill with `<` in its `name` loads, and is listed by the name of its folder alone.',
            { invoked: ['angled'], count: { 'angled: About': 1, 'angled (': 0 } },
            {
              effect: 'low',
              counter: replacing('name: to<do', 'name: todo'),
              instead: { does: 'The `name` is listed beside that of the folder.', expect: shows(['angled (']) },
            },
          ),
          claim(
            'names.refusal-is-logged',
            CHARACTERS,
            'The debug log names a refused name, under `[names]`.',
            { in: 'log', ...shows(['[names] to<do']) },
            {
              effect: 'low',
              counter: replacing('name: to<do', 'name: todo'),
              instead: { does: 'Nothing is logged.', expect: { in: 'log', count: { '[names]': 0 } } },
            },
          ),
          claim(
            'names.overlong-label',
            changelog('2.1.292'),
            'A `name` of more than 256 characters is left out of the listing.',
            { count: { 'wordy: About': 1, 'wordy (': 0 } },
            {
              effect: 'neutral',
              counter: replacing(LONG_NAME, LONG_NAME.slice(1)),
              instead: { does: 'It is listed whole.', expect: shows([LONG_NAME]) },
            },
          ),
          claim(
            'names.reserved-label',
            RESERVED,
            'A skill whose `name` is inside `anthropic-skills` does not load.',
            { unlisted: ['posing'] },
            {
              effect: 'neutral',
              counter: replacing('anthropic-skills:pdf', 'pdf'),
              instead: { does: 'It loads like any other.', expect: { listed: ['posing'] } },
            },
          ),
          claim(
            'names.plugin-may-be-reserved',
            RESERVED,
            'A plugin may be named `anthropic-skills`.',
            { listed: ['anthropic-skills:guide'] },
            { effect: 'low', counter: withFiles({ '<above>/reserved/.claude-plugin/plugin.json': null }) },
          ),
          claim(
            'names.plugin-mends-characters',
            CHARACTERS,
            "In a plugin, a `<` in the name of a skill's folder becomes a hyphen.",
            { listed: ['kit:to-do'] },
            { effect: 'medium', counter: replacing('skills/to<do', 'skills/todo') },
          ),
          claim(
            'names.plugin-root-from-folder',
            COMMAND_NAME,
            "A SKILL.md at a plugin's root that has no `name` is named for the plugin's folder.",
            { listed: ['single:single'] },
            { effect: 'medium', counter: replacing('About single', 'About single\nname: other') },
          ),
          claim(
            'names.added-alike',
            since('2.1.309', inNovember(COMMAND_NAME)),
            "Where two added folders have one name, the prefix of a clashing skill starts with the parent's.",
            { listed: ['twin', 'b/cli:twin'], ...shows(['FROM-B'], [marker('twin')]) },
            {
              effect: 'low',
              counter: withFiles({ '<above>/a/cli/.claude/skills/twin/SKILL.md': null, '<above>/a/cli/README': '' }),
              instead: { does: 'The second cannot be invoked.', expect: { refused: ['b/cli:twin'] } },
            },
          ),
        ],
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'A reserved name, in the terminal',
    terminal: true,
    // Models that have an effort level show that first, for ten seconds.
    args: ['--model', 'claude-haiku-4-5'],
    files: skill('anthropic-skills'),
    steps: [
      {
        type: 'hello',
        expect: claim(
          'names.refusal-is-shown',
          RESERVED,
          'A notice at the start names a skill that did not load because its name is reserved.',
          { in: 'screen', ...shows(['skills/anthropic-skills']) },
          {
            effect: 'low',
            counter: withSetup({ files: skill('other') }),
            instead: { does: 'There is no notice.', expect: { in: 'screen', count: { 'anthropic-skills': 0 } } },
          },
        ),
      },
    ],
  })),
];
