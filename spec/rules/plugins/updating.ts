import { replacing, withFiles } from '../../judging/counter-cases.ts';
import { docs, examples, NOVEMBER, type Rule } from '../../judging/rule.ts';
import { cached, control, installed, manifest, settings, skillAt } from '../../language/authoring.ts';
import type { Content } from '../../language/scenario.ts';
import { loading, moved } from './sections.ts';

const CLONE = '~/.claude/plugins/marketplaces/shop';
const UPDATES = moved(loading('versions-and-updates'));
const LINKS = moved(docs('plugins/host-marketplace', 'share-files-within-a-marketplace-with-symlinks', NOVEMBER));

/** Installed as 1.0.0. The marketplace's copy has this version, and one more skill. */
function plugin(name: string, version: string): Record<string, Content> {
  return {
    ...manifest(cached(name), { name, version: '1.0.0' }),
    ...skillAt(`${cached(name)}/skills/old`),
    ...manifest(`${CLONE}/${name}`, { name, version }),
    ...skillAt(`${CLONE}/${name}/skills/new`),
  };
}

export const rules: Rule[] = examples((claim) => ({
  title: 'Updates from the clone of a hosted marketplace',
  terminal: false,
  files: {
    ...installed('kit', 'same'),
    ...settings({ enabledPlugins: { 'kit@shop': true, 'same@shop': true } }),
    ...plugin('kit', '1.1.0'),
    ...plugin('same', '1.0.0'),
    ...skillAt(`${CLONE}/common/inside`),
    ...skillAt('~/outside'),
    [`${CLONE}/kit/skills/inside`]: { link: `${CLONE}/common/inside` },
    [`${CLONE}/kit/skills/outside`]: { link: '~/outside' },
  },
  steps: [
    { plugin: 'update kit@shop' },
    { plugin: 'update same@shop' },
    {
      say: 'hello',
      expect: [
        claim(
          'plugins.update',
          UPDATES,
          "After `plugin update` to a new version, a session has that version's skills, and not the old ones.",
          { listed: ['kit:new'], unlisted: ['kit:old'] },
          { effect: 'high', counter: replacing('update kit@shop', 'list') },
        ),
        claim(
          'plugins.update-needs-version',
          UPDATES,
          '`plugin update` changes no skill while the manifest gives the version that is installed.',
          { listed: ['same:old'], unlisted: ['same:new'] },
          { effect: 'neutral', counter: withFiles(plugin('same', '1.1.0')) },
        ),
        control({ listed: ['kit:new'] }, 'plugins.copy-follows-links'),
        claim(
          'plugins.copy-follows-links',
          LINKS,
          "A plugin's copy has the skills that it links to within its marketplace, and none that it links to outside.",
          { listed: ['kit:inside'], unlisted: ['kit:outside'] },
          { effect: 'high', counter: replacing('~/outside', `${CLONE}/common/outside`) },
        ),
      ],
    },
  ],
}));
