import { allOf, replacing, withFiles, without, withSetup, withStep } from '../../judging/counter-cases.ts';
import { docs, examples, NOVEMBER, observed, only, type Rule, since, statedAt } from '../../judging/rule.ts';
import { command, invoking, settings, shows, skill, skillText } from '../../language/authoring.ts';
import type { Content } from '../../language/scenario.ts';
import { COMMAND_NAME, corrected, inNovember, LOCATIONS, OVERRIDES, SAME_NAME, SUBSTITUTIONS } from '../sections.ts';

const plugin = (folder: string, name: string): Record<string, Content> => ({
  [`${folder}/.claude-plugin/plugin.json`]: JSON.stringify({ name }),
});

export const rules: Rule[] = [
  ...examples((claim) => ({
    title: 'Where a name comes from',
    files: {
      ...skill('folder-name', { header: 'name: label' }),
      ...command('file-name', { header: 'name: other\npaths: "*.none"' }),
      ...command('group/inner'),
      ...skill('技能'),
      ...skill('навык'),
      ...skill('Upper'),
      ...skill('a.b'),
      ...skill('.hidden'),
      ...skill('two words'),
      ...skill('cafe\u0301'),
      ...skill('slashed'),
      ...skill('rival', { header: 'name: slashed' }),
    },
    steps: [
      {
        say: '/no-such-skill',
        expect: claim(
          'names.unknown-goes-to-claude',
          only('headless', since('2.1.274', docs('agent-sdk/skills', 'dispatch-commands-by-name', NOVEMBER))),
          'Headless, a name that nothing answers to is sent to Claude as an ordinary message.',
          { refused: ['no-such-skill'], requested: true },
          {
            effect: 'neutral',
            counter: withFiles(skill('no-such-skill')),
            instead: {
              does: 'The build refuses the name itself, and sends no request.',
              expect: { refused: ['no-such-skill'], requested: false },
            },
          },
        ),
      },
      {
        say: '/folder-name',
        expect: claim(
          'names.from-folder',
          COMMAND_NAME,
          "A skill's command is the name of its folder.",
          {
            invoked: ['folder-name'],
          },
          { effect: 'high', counter: replacing('skills/folder-name', 'skills/elsewhere') },
        ),
      },
      {
        say: 'what is listed?',
        expect: claim(
          'listing.label-shown',
          observed,
          "The listing gives a skill's `name` in brackets after its command.",
          shows(['folder-name (label)']),
          {
            effect: 'neutral',
            counter: without('name: label'),
            instead: { does: "The listing gives the folder's name alone.", expect: shows(['- folder-name: ']) },
          },
        ),
      },
      {
        say: '/label',
        expect: [
          claim(
            'names.name-is-only-a-label',
            corrected('2.1.281', COMMAND_NAME),
            'Outside plugins, `name` is a label and makes no command.',
            { refused: ['label'] },
            {
              effect: 'neutral',
              counter: without('name: label'),
              instead: { does: 'Typing the `name` runs the skill.', expect: { invoked: ['label'] } },
            },
          ),
          claim(
            'names.name-is-a-command',
            inNovember(COMMAND_NAME),
            "A skill's `name` is a command, beside the name of its folder.",
            { invoked: ['label'] },
            { effect: 'medium', counter: without('name: label') },
          ),
        ],
      },
      {
        say: '/file-name',
        claude: invoking('other', 'group:inner', 'inner'),
        expect: [
          claim(
            'names.command-file',
            LOCATIONS,
            'A command file goes by its file name, and its `name` and `paths` are ignored.',
            { listed: ['file-name'], invoked: ['file-name'], refused: ['other'] },
            { effect: 'medium', counter: replacing('commands/file-name.md', 'skills/file-name/SKILL.md') },
          ),
          claim(
            'names.command-subfolder',
            inNovember(COMMAND_NAME),
            'A command in a subfolder is named `folder:name`.',
            {
              invoked: ['group:inner'],
              refused: ['inner'],
            },
            { effect: 'medium', counter: replacing('commands/group/inner', 'commands/inner') },
          ),
        ],
      },
      {
        say: '/技能',
        claude: invoking('навык', 'Upper', 'a.b', '.hidden', 'two words'),
        expect: claim(
          'names.any-characters',
          observed,
          'A name may have capitals, dots, spaces and any script.',
          {
            invoked: ['技能', 'навык', 'Upper', 'a.b', '.hidden', 'two words'],
          },
          { effect: 'medium', counter: replacing('two words', 'two  words') },
        ),
      },
      {
        say: 'near misses',
        claude: invoking('upper', 'caf\u00e9', '/slashed'),
        expect: [
          claim(
            'names.exact-match',
            observed,
            'Case and Unicode form must match, though Claude may add a leading slash.',
            { outcomes: ['refused', 'refused', 'loaded'] },
            {
              effect: 'neutral',
              counter: allOf(replacing('skills/Upper', 'skills/upper'), replacing('cafe\u0301', 'caf\u00e9')),
            },
          ),
          claim(
            'names.name-yields',
            inNovember(COMMAND_NAME),
            "A `name` that is already another skill's command does not take it over.",
            shows(['BODY-slashed.'], ['BODY-rival.']),
            {
              effect: 'medium',
              counter: withFiles({ '.claude/skills/slashed/SKILL.md': null }),
              instead: { does: 'The skill with that `name` runs.', expect: shows(['BODY-rival.']) },
            },
          ),
        ],
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'Skills from plugins',
    files: {
      ...plugin('<above>/kit', 'kit'),
      '<above>/kit/skills/deploy/SKILL.md': skillText(
        'deploy',
        '',
        'PLUGIN-deploy. <${CLAUDE_PLUGIN_ROOT}> <${CLAUDE_SKILL_DIR}> <${CLAUDE_PLUGIN_DATA}>',
      ),
      '<above>/kit/skills/old/SKILL.md': skillText('old', 'name: fancy'),
      '<above>/kit/skills/навык/SKILL.md': skillText('cyrillic'),
      '<above>/kit/skills/long/SKILL.md': skillText('long', 'name: kit:short'),
      '<above>/kit/skills/aid/SKILL.md': skillText('aid', 'name: help'),
      ...plugin('<above>/solo', 'solo'),
      '<above>/solo/SKILL.md': skillText('root', 'name: whole'),
      ...skill('deploy', { body: 'PROJECT-deploy. <${CLAUDE_PLUGIN_ROOT}>' }),
      ...skill('hidden'),
      ...settings({ skillOverrides: { 'kit:deploy': 'off', hidden: 'off' } }),
    },
    args: ['--plugin-dir', '<sandbox:above>/kit', '--plugin-dir', '<sandbox:above>/solo'],
    steps: [
      {
        say: '/kit:deploy',
        claude: invoking('deploy', 'solo:whole'),
        expect: [
          claim(
            'names.plugin-namespace',
            SAME_NAME,
            "A plugin's skill runs as `plugin:name`, beside a project skill of the same name.",
            shows(['PLUGIN-deploy.', 'PROJECT-deploy.']),
            { effect: 'high', counter: withSetup({ args: [] }) },
          ),
          claim(
            'names.plugin-other-scripts',
            observed,
            "In a plugin, each letter of a skill's name that is not ASCII becomes a hyphen.",
            { listed: ['kit:-----'] },
            { effect: 'better', counter: replacing('навык', 'navyk') },
          ),
          claim(
            'names.plugin-root-skill',
            since('2.1.142', COMMAND_NAME),
            "A SKILL.md at a plugin's root is a skill, named by its `name`.",
            shows(['BODY-root.']),
            { effect: 'medium', counter: without('name: whole') },
          ),
          claim(
            'rendering.plugin-variables',
            SUBSTITUTIONS,
            "The plugin's root and data folders are filled in for plugin skills only.",
            shows([
              '<<sandbox:above>/kit> <<sandbox:above>/kit/skills/deploy> <<sandbox:home>/',
              'PROJECT-deploy. <${CLAUDE_PLUGIN_ROOT}>',
            ]),
            {
              effect: 'high',
              counter: withFiles({
                '<above>/kit/skills/deploy/SKILL.md': null,
                ...command('kit/deploy', {
                  body: '<${CLAUDE_PLUGIN_ROOT}> <${CLAUDE_SKILL_DIR}> <${CLAUDE_PLUGIN_DATA}>',
                }),
                ...settings({}),
              }),
            },
          ),
          claim(
            'visibility.overrides-spare-plugins',
            OVERRIDES,
            '`skillOverrides` does not reach plugin skills.',
            {
              listed: ['kit:deploy'],
              unlisted: ['hidden'],
            },
            {
              effect: 'neutral',
              counter: allOf(
                withFiles({ '<above>/kit/skills/deploy/SKILL.md': null, ...command('kit/deploy') }),
                withStep(1, { say: 'hello' }),
              ),
            },
          ),
        ],
      },
      { say: '/kit:fancy' },
      { say: '/fancy' },
      {
        say: 'count',
        expect: claim(
          'names.plugin-name-field',
          since('2.1.216', COMMAND_NAME),
          "A plugin skill's `name` is its command, with or without the plugin's prefix.",
          { count: { 'BODY-old.': 2 } },
          {
            effect: 'medium',
            counter: without('name: fancy'),
            instead: { does: 'Only one of the two names runs it.', expect: { count: { 'BODY-old.': 1 } } },
          },
        ),
      },
      {
        // The docs say that `name` replaces the folder's name, and not that the latter stops working.
        say: '/kit:old',
        expect: claim(
          'names.plugin-name-replaces-folder',
          since('2.1.216', statedAt('https://github.com/Leonxlnx/taste-skill/pull/62')),
          "In a plugin, `name` replaces the folder's name, which is then no command.",
          { refused: ['kit:old'] },
          {
            effect: 'neutral',
            counter: without('name: fancy'),
            instead: { does: "The folder's name runs the skill too.", expect: { invoked: ['kit:old'] } },
          },
        ),
      },
      {
        say: '/kit:short',
        expect: claim(
          'names.plugin-prefix-once',
          since('2.1.246', inNovember(COMMAND_NAME)),
          "A `name` that starts with its plugin's prefix does not get the prefix again.",
          { invoked: ['kit:short'] },
          {
            effect: 'low',
            counter: replacing('name: kit:short', 'name: other:short'),
            instead: { does: 'The prefix is doubled.', expect: { invoked: ['kit:kit:short'] }, step: 7 },
          },
        ),
      },
      {
        say: 'doubled',
        claude: invoking('kit:kit:short'),
        expect: { rule: 'names.plugin-prefix-once', refused: ['kit:kit:short'] },
      },
      { say: '/help' },
      {
        say: 'count',
        expect: claim(
          'names.plugin-may-be-help',
          only('headless', since('2.1.221', COMMAND_NAME)),
          'Headless, a plugin skill named `help` keeps its bare command.',
          shows(['BODY-aid.']),
          {
            effect: 'low',
            counter: allOf(replacing('name: help', 'name: login'), replacing('/help', '/login')),
            instead: { does: "`/help` does not run the plugin's skill.", expect: shows([], ['BODY-aid.']) },
          },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'A skill folder with a manifest',
    files: {
      ...skill('bundle', { folder: '~' }),
      ...plugin('~/.claude/skills/bundle', 'bundle'),
      '~/.claude/skills/bundle/agents/helper.md': '---\nname: helper\ndescription: AGENT-from-bundle\n---\nHelp.',
    },
    steps: [
      {
        say: 'hello',
        expect: claim(
          'layout.folder-as-plugin',
          LOCATIONS,
          'A skill folder with .claude-plugin/plugin.json loads as a plugin, with its agents.',
          shows(['AGENT-from-bundle']),
          { effect: 'medium', counter: withFiles({ '~/.claude/skills/bundle/.claude-plugin/plugin.json': null }) },
        ),
      },
    ],
  })),
];
