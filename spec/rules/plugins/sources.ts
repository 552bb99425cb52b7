import { replacing, withFiles, without } from '../../judging/counter-cases.ts';
import { changelog, docs, examples, type Rule } from '../../judging/rule.ts';
import { cached, control, installed, manifest, settings, skillAt } from '../../language/authoring.ts';
import type { Content } from '../../language/scenario.ts';
import { TOUCH, touch } from '../grants/probes.ts';
import { loading, moved, reference } from './sections.ts';

const TOKEN_OPTION = { type: 'string', title: 'Token', description: 'A token', sensitive: true };
const TRUSTED = { hasTrustDialogAccepted: true };
const MANAGED = '<managed>/managed-settings.json';

/** A plugin with one skill. */
function plugin(folder: string, name: string, skill: string): Record<string, Content> {
  return { ...manifest(folder, { name }), ...skillAt(`${folder}/skills/${skill}`) };
}

export const rules: Rule[] = [
  ...examples((claim) => ({
    title: 'Plugins from several sources',
    trusted: true,
    args: [
      ...['--add-dir', '<sandbox:above>/extra'],
      ...['muted', 'all'].flatMap((name) => ['--plugin-dir', `<sandbox:above>/${name}`]),
    ],
    files: {
      ...settings({ projects: { '<sandbox:repo>': TRUSTED, '<sandbox:above>/extra': TRUSTED } }, '~/.claude.json'),
      ...installed('kit', 'lent'),
      ...settings({ enabledPlugins: { 'kit@shop': true, 'muted@inline': false } }),
      ...settings({ enabledPlugins: { 'lent@shop': true } }, '<above>/extra/.claude/settings.json'),
      ...plugin(cached('kit'), 'kit', 'released'),
      ...plugin(cached('lent'), 'lent', 'guide'),
      ...plugin('~/.claude/skills/kit', 'kit', 'kept'),
      ...plugin('~/.claude/skills/twin', 'twin', 'personal'),
      ...plugin('.claude/skills/twin', 'twin', 'shared'),
      ...plugin('<above>/muted', 'muted', 'guide'),
      ...plugin('<above>/all/child', 'child', 'guide'),
    },
    steps: [
      {
        say: 'hello',
        expect: [
          control({ listed: ['twin:personal'] }, 'plugins.session-only-off'),
          claim(
            'plugins.source-order',
            loading('name-conflicts'),
            "Of plugins with one name, an installed one beats one in the personal skills folder, which beats the project's.",
            { listed: ['kit:released', 'twin:personal'], unlisted: ['kit:kept', 'twin:shared'] },
            { effect: 'medium', counter: without('"kit@shop":true,') },
          ),
          claim(
            'plugins.enabled-by-added-folder',
            docs('permissions', 'additional-directories-grant-file-access-not-configuration'),
            'The `enabledPlugins` of an added folder that is trusted brings the skills of a plugin.',
            { listed: ['lent:guide'] },
            { effect: 'low', counter: withFiles({ '<above>/extra/.claude/settings.json': '{}' }) },
          ),
          claim(
            'plugins.session-only-off',
            loading('keep-a-session-only-plugin-from-loading'),
            '`NAME@inline: false` in `enabledPlugins` turns off a plugin given by `--plugin-dir`.',
            { unlisted: ['muted:guide'] },
            {
              effect: 'low',
              counter: without(',"muted@inline":false'),
              instead: { does: 'The plugin loads.', expect: { listed: ['muted:guide'] } },
            },
          ),
          claim(
            'plugins.folder-of-plugins',
            changelog('2.1.265'),
            '`--plugin-dir` on a folder of plugins loads each.',
            { listed: ['child:guide'] },
            {
              effect: 'medium',
              counter: withFiles({ '<above>/all/child/.claude-plugin/plugin.json': null }),
              instead: { does: 'None of them loads.', expect: { unlisted: ['child:guide'] } },
            },
          ),
        ],
      },
    ],
  })),
  ...examples((claim) => ({
    title: "Plugins under an administrator's settings",
    files: {
      ...installed('kit'),
      ...settings({
        enabledPlugins: { 'kit@shop': true },
        pluginConfigs: { 'kit@shop': { options: { token: 'THE-SECRET' } } },
      }),
      ...skillAt(`${cached('kit')}/skills/ship`, TOUCH, 'Use ${user_config.token}.'),
      ...manifest(cached('kit'), { name: 'kit', userConfig: { token: TOKEN_OPTION } }),
      ...plugin('~/.claude/skills/mine', 'mine', 'inner'),
      ...settings({ blockedMarketplaces: [{ source: 'skills-dir' }], allowManagedPermissionRulesOnly: true }, MANAGED),
    },
    steps: [
      {
        say: '/kit:ship',
        claude: [touch('made')],
        expect: [
          control({ invoked: ['kit:ship'] }),
          claim(
            'plugins.sensitive-option-stays-out',
            moved(reference('reference-a-saved-value')),
            "The value of a `sensitive` option is not filled into a plugin's skill.",
            { count: { 'THE-SECRET': 0 } },
            { effect: 'high', counter: replacing('"sensitive":true', '"sensitive":false') },
          ),
          claim(
            'plugins.skills-folder-blocked',
            loading('skills-directory-plugins-blocked-by-managed-settings'),
            'With `skills-dir` among the `blockedMarketplaces`, a plugin in a skills folder brings no skills.',
            { unlisted: ['mine:inner'] },
            { effect: 'high', counter: without('{"source":"skills-dir"}') },
          ),
          claim(
            'plugins.managed-rules-only',
            changelog('2.1.284'),
            'With `allowManagedPermissionRulesOnly`, the `allowed-tools` of a plugin that the user installed is ignored.',
            { prompted: ['Bash'] },
            {
              effect: 'high',
              counter: replacing('Only":true', 'Only":false'),
              instead: { does: 'The grant spares the prompt as ever.', expect: { prompted: [] } },
            },
          ),
        ],
      },
    ],
  })),
];
