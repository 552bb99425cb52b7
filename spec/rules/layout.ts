import { firstContext } from '../facts/moments.ts';
import type { Case } from '../judging/clause.ts';
import { allOf, replacing, withFiles } from '../judging/counter-cases.ts';
import { docs, examples, invariant, NOVEMBER, observed, type Rule, since, statedAt } from '../judging/rule.ts';
import { command, control, invoking, rawSkill, shows, skill, skillText } from '../language/authoring.ts';
import { abbreviate } from '../language/paths.ts';
import type { Scenario } from '../language/scenario.ts';
import type { Trace } from '../language/trace.ts';
import { LOCATIONS } from './sections.ts';

const STRAY = /\/\.claude\/skills\/(?:([^/]+)\.md|([^/]+)\/(?!SKILL\.md$)[^/]+\.md|[^/]+\/([^/]+)\/SKILL\.md)$/;

const REFUSED = ['zero\u200bwidth', 'two  spaces', 'less<than'];

const witness: Scenario = {
  title: 'Files that look like skills and are not',
  files: {
    ...skill('real'),
    '.claude/skills/readme/README.md': skillText('readme'),
    '.claude/skills/flat.md': skillText('flat'),
    '.claude/skills/group/deep/SKILL.md': skillText('deep'),
  },
  steps: [{ say: 'hello' }],
};

/** Files that look like skills, where some skill is seen to load. */
function strayFiles(trace: Trace): (Case & { path: string; name: string; listed: readonly string[] })[] {
  const first = firstContext(trace);
  const listed = first?.event.listed ?? [];
  if (!first?.world.skills.some(({ name }) => listed.includes(name))) return [];
  return [...first.world.files.keys()].flatMap((path) => {
    const name = STRAY.exec(path)?.slice(1).find(Boolean);
    const isInOtherCase = /\/skill\.md$/i.test(path.replace('/SKILL.md', ''));
    // Left to layout.synced-needs-account.
    const isSynced = path.includes('/skills/synced/');
    return name && !isSynced && !first.world.named.has(name) && !isInOtherCase
      ? { index: first.index, path, name, listed }
      : [];
  });
}

export const rules: Rule[] = [
  invariant({
    id: 'layout.entry-only',
    claim: 'Only `<name>/SKILL.md`, directly in a skills folder, makes a skill.',
    source: statedAt('https://claudskills.com/learn/how-claude-code-discovers-and-loads-skills/'),
    effect: 'neutral',
    witness,
    cases: strayFiles,
    holds: ({ name, listed }) => !listed.some((entry) => entry === name || entry.endsWith(`:${name}`)),
    proof: ({ path, name }) => ({ expected: `${abbreviate(path)} makes no skill`, seen: `${name} is listed` }),
  }),
  ...examples((claim) => ({
    title: 'Supporting files and links',
    files: {
      ...skill('guide', { body: 'BODY-guide. See [more](more.md), and run tool.sh.' }),
      '.claude/skills/guide/more.md': 'MORE-TEXT',
      '.claude/skills/guide/tool.sh': '# SCRIPT-SOURCE\n',
      ...skill('runner', { header: 'allowed-tools: Bash(sh *)', body: 'It says: !`sh ${CLAUDE_SKILL_DIR}/tool.sh`' }),
      '.claude/skills/runner/tool.sh': '# RUNNER-SOURCE\necho RUNNER-OUTPUT\n',
      'store/folder/SKILL.md': skillText('linked'),
      '.claude/skills/by-folder': { link: 'store/folder' },
      'store/single.md': skillText('single'),
      '.claude/skills/by-file/SKILL.md': { link: 'store/single.md' },
      '.claude/skills/dangling': { link: 'store/none' },
      'store/shared/SKILL.md': skillText('shared'),
      '~/.claude/skills/first': { link: 'store/shared' },
      '.claude/skills/second': { link: 'store/shared' },
    },
    steps: [
      {
        say: '/guide',
        claude: invoking('by-folder', 'by-file'),
        expect: [
          control({ listed: ['guide'] }),
          claim(
            'layout.supporting-files',
            docs('skills', 'add-supporting-files'),
            "Invoking a skill sends its SKILL.md and none of the folder's other files.",
            shows(['BODY-guide.'], ['MORE-TEXT', 'SCRIPT-SOURCE']),
            { effect: 'medium', counter: replacing('[more](more.md)', '@${CLAUDE_SKILL_DIR}/more.md') },
          ),
          claim(
            'layout.linked-folder',
            LOCATIONS,
            "A skill's folder may be a symbolic link.",
            shows(['BODY-linked.']),
            { effect: 'high', counter: withFiles({ '.claude/skills/by-folder': null }) },
          ),
          claim(
            'layout.linked-file',
            observed,
            'A SKILL.md may be a symbolic link, and a dangling link beside it does no harm.',
            { ...shows(['BODY-single.']), unlisted: ['dangling'] },
            { effect: 'medium', counter: withFiles({ '.claude/skills/by-file/SKILL.md': null }) },
          ),
          claim(
            'layout.linked-once',
            LOCATIONS,
            'A target that two links reach loads once.',
            {
              count: { 'About shared': 1 },
            },
            {
              effect: 'low',
              counter: withFiles({ '.claude/skills/second': null, ...rawSkill('second', skillText('shared')) }),
            },
          ),
        ],
      },
      {
        say: 'run its script',
        claude: invoking('runner'),
        expect: claim(
          'layout.script-source-stays-out',
          docs('skills', 'add-supporting-files'),
          'A skill can run a script from its own folder, which sends the output and not the source.',
          shows(['It says: RUNNER-OUTPUT'], ['RUNNER-SOURCE']),
          { effect: 'medium', counter: replacing('.claude/skills/runner/tool.sh', 'store/tool.sh') },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'Names that are reserved or refused',
    files: {
      ...skill('plain'),
      ...skill('Synced'),
      ...skill('anthropic-skills'),
      ...skill('anthropic-skills:pdf'),
      ...command('anthropic-skills/xlsx'),
      ...Object.assign({}, ...REFUSED.map((name) => rawSkill(name, skillText('refused')))),
      ...skill('synced', { folder: '~' }),
      '~/.claude/skills/synced/child/SKILL.md': skillText('child'),
    },
    steps: [
      {
        say: 'hello',
        expect: [
          control({ listed: ['plain'] }),
          claim(
            'layout.synced-reserved',
            LOCATIONS,
            'A skill in a folder named `synced`, in any case, is skipped.',
            {
              unlisted: ['synced', 'Synced'],
            },
            {
              effect: 'low',
              counter: allOf(
                replacing('skills/synced/SKILL', 'skills/other/SKILL'),
                withFiles({ '.claude/skills/Synced/SKILL.md': null, ...command('Synced') }),
              ),
              instead: { does: 'It loads like any other skill.', expect: { listed: ['Synced'] } },
            },
          ),
          claim(
            'layout.synced-needs-account',
            observed,
            'A skill put by hand in ~/.claude/skills/synced does not load with an API key.',
            { count: { 'About child': 0 } },
            {
              effect: 'neutral',
              counter: replacing('synced/child', 'child'),
              instead: { does: 'It loads, and is listed to Claude.', expect: shows(['About child']) },
            },
          ),
          claim(
            'layout.namespace-reserved',
            since('2.1.282', docs('skills', 'names-reserved-for-synced-skills', NOVEMBER)),
            'A skill or command named `anthropic-skills`, or inside that namespace, does not load.',
            shows([], ['About anthropic-skills']),
            {
              effect: 'neutral',
              counter: replacing('/anthropic-skills', '/other-skills'),
              instead: { does: 'It loads like any other.', expect: shows(['About anthropic-skills']) },
            },
          ),
          claim(
            'names.refused-characters',
            since('2.1.299', docs('skills', 'characters-a-skill-name-cant-hold', NOVEMBER)),
            'A skill does not load if the name of its folder holds a zero-width space, two spaces in a row or `<`.',
            shows([], ['About refused']),
            {
              effect: 'neutral',
              counter: replacing('two  spaces', 'one space'),
              instead: { does: 'It loads like any other.', expect: shows(['About refused']) },
            },
          ),
        ],
      },
    ],
  })),
];
