import { allOf, replacing, withFiles, without, withSetup, withStep } from '../../judging/counter-cases.ts';
import { changelog, examples, observed, only, type Rule } from '../../judging/rule.ts';
import {
  agent,
  control,
  delegating,
  invoking,
  manifest,
  marker,
  settings,
  shows,
  skillAt,
  skillText,
} from '../../language/authoring.ts';
import { SUBSTITUTIONS } from '../sections.ts';
import { loading, moved, reference } from './sections.ts';

const FOLDERS = ['paths', 'solo', 'mapped', 'stray', 'loose'];
const PATHS = { name: 'paths', skills: ['./extra', './single', './../outside'], commands: ['./tasks'] };
const KIT = '<above>/kit';
const GUARD =
  'hooks:\n  PreToolUse:\n    - matcher: Bash\n      hooks: [{ type: command, command: "echo GUARD-RAN >&2; exit 2" }]';
const OPTION = { type: 'string', title: 'Team', description: 'The team' };
const ROOT_RULE = 'allowed-tools: Bash(${CLAUDE_PLUGIN_ROOT}/run.sh)';

export const rules: Rule[] = [
  ...examples((claim) => ({
    title: "The paths in a plugin's manifest",
    args: FOLDERS.flatMap((name) => ['--plugin-dir', `<sandbox:above>/${name}`]),
    files: {
      ...manifest('<above>/paths', PATHS),
      ...skillAt('<above>/paths/skills/usual'),
      ...skillAt('<above>/paths/extra/added'),
      ...skillAt('<above>/paths/single'),
      ...skillAt('<above>/outside/escaped'),
      '<above>/paths/commands/usual-command.md': skillText('usual-command'),
      '<above>/paths/tasks/task.md': skillText('task'),
      ...manifest('<above>/solo', { name: 'solo' }),
      '<above>/solo/commands/plain.md': skillText('plain'),
      ...manifest('<above>/mapped', {
        name: 'mapped',
        commands: { about: { content: 'INLINE-TEXT', description: 'Inline' } },
      }),
      ...manifest('<above>/stray', { name: 'stray', skills: ['extra'] }),
      ...skillAt('<above>/stray/skills/usual'),
      ...manifest('<above>/loose', { name: 'loose', author: 'Us', repository: { type: 'git' } }),
      ...skillAt('<above>/loose/skills/usual'),
      ...manifest('.claude/skills/local', { name: 'local' }),
      ...skillAt('.claude/skills/local/skills/inner'),
    },
    steps: [
      {
        say: 'hello',
        claude: invoking('solo:plain', 'mapped:about'),
        expect: [
          control({ listed: ['paths:usual'] }, [
            'plugins.path-stays-inside',
            'plugins.bad-path-voids-plugin',
            'plugins.project-needs-trust',
          ]),
          claim(
            'plugins.skills-field-adds',
            moved(reference('how-each-key-combines-with-its-default-location')),
            "The folders in a manifest's `skills` load beside `skills/`.",
            { listed: ['paths:usual', 'paths:added', 'paths:single'] },
            { effect: 'high', counter: withFiles(manifest('<above>/paths', { name: 'paths' })) },
          ),
          claim(
            'plugins.commands-field-replaces',
            moved(reference('how-each-key-combines-with-its-default-location')),
            "A plugin's commands are those in `commands/`, unless its manifest's `commands` names others in their place.",
            { listed: ['solo:plain', 'paths:task'], unlisted: ['paths:usual-command'] },
            { effect: 'medium', counter: withFiles(manifest('<above>/paths', { name: 'paths' })) },
          ),
          claim(
            'plugins.inline-command',
            reference('commands'),
            'A manifest may hold the text of a command itself.',
            shows(['INLINE-TEXT']),
            { effect: 'medium', counter: withFiles(manifest('<above>/mapped', { name: 'mapped' })) },
          ),
          claim(
            'plugins.path-stays-inside',
            loading('paths-that-escape-the-plugin-directory'),
            'A path that leaves the plugin is left out, and the rest of the plugin loads.',
            { unlisted: ['paths:escaped'] },
            {
              effect: 'high',
              counter: allOf(
                replacing('./../outside', './outside'),
                replacing('<above>/outside', '<above>/paths/outside'),
              ),
            },
          ),
          claim(
            'plugins.bad-path-voids-plugin',
            observed,
            'One path in a manifest that does not start with `./` keeps all skills of the plugin from loading.',
            { unlisted: ['stray:usual'] },
            { effect: 'better', counter: withFiles(manifest('<above>/stray', { name: 'stray', skills: ['./extra'] })) },
          ),
          claim(
            'plugins.bad-metadata-is-ignored',
            changelog('2.1.326'),
            'A plugin loads even if its manifest gives `author` or `repository` in the form of a package.json.',
            { listed: ['loose:usual'] },
            {
              effect: 'high',
              counter: replacing('"author"', '"version":1,"author"'),
              instead: { does: 'The plugin is refused, with all its skills.', expect: { unlisted: ['loose:usual'] } },
            },
          ),
          claim(
            'plugins.project-needs-trust',
            only('headless', moved(loading('plugins-shared-through-a-repository'))),
            "A plugin in a project's skills folder does not load until the folder is trusted, even with `-p`.",
            { unlisted: ['local:inner'] },
            { effect: 'high', counter: withSetup({ trusted: true }) },
          ),
        ],
      },
    ],
  })),
  ...examples((claim) => ({
    title: "A plugin's options, scripts, agents and hooks",
    args: ['--plugin-dir', '<sandbox:above>/kit'],
    files: {
      ...manifest(KIT, { name: 'kit', userConfig: { team: OPTION } }),
      ...settings({ pluginConfigs: { 'kit@inline': { options: { team: 'RED' } } } }),
      ...skillAt(`${KIT}/skills/greet`, ROOT_RULE, 'TEAM <${user_config.team}>'),
      [`${KIT}/run.sh`]: '#!/bin/sh\necho ran\n',
      ...skillAt(`${KIT}/skills/guide`),
      ...skillAt(`${KIT}/skills/guarded`, GUARD),
      ...agent('helper', 'skills: [guide]', KIT),
    },
    steps: [
      {
        say: '/kit:greet',
        claude: [{ bash: '<sandbox:above>/kit/run.sh' }, delegating('kit:helper', 'Help')],
        expect: [
          claim(
            'plugins.option-in-skill',
            moved(reference('reference-a-saved-value')),
            "`${user_config.KEY}` in a plugin's skill is replaced by the user's value.",
            shows(['TEAM <RED>']),
            { effect: 'high', counter: withFiles({ '~/.claude/settings.json': null }) },
          ),
          claim(
            'plugins.root-in-grant',
            SUBSTITUTIONS,
            "With `${CLAUDE_PLUGIN_ROOT}` in `allowed-tools`, a plugin's skill runs its script with no prompt.",
            { prompted: [] },
            { effect: 'medium', counter: without(ROOT_RULE) },
          ),
          claim(
            'plugins.agent-preloads-bare-name',
            changelog('2.1.47'),
            "A plugin's agent may name a skill of its plugin without the prefix.",
            { in: 'fork', ...shows([marker('guide')]) },
            { effect: 'high', counter: without('skills: [guide]') },
          ),
        ],
      },
      {
        say: '/kit:guarded',
        claude: [{ bash: 'echo one' }],
        expect: claim(
          'plugins.skill-hooks',
          changelog('2.1.94'),
          "The hooks in the header of a plugin's skill run.",
          shows(['GUARD-RAN']),
          { effect: 'high', counter: without(GUARD) },
        ),
      },
      { write: skillAt(`${KIT}/skills/late`), reload: false },
      { say: '/reload-plugins' },
      {
        say: 'again',
        claude: invoking('kit:late'),
        expect: claim(
          'plugins.reload',
          only('terminal', changelog('2.1.98')),
          '`/reload-plugins` picks up a new skill of a plugin.',
          { invoked: ['kit:late'] },
          { effect: 'medium', counter: withStep(4, { say: 'wait' }) },
        ),
      },
    ],
  })),
];
