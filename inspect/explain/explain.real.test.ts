import { expect, test } from 'vitest';
import { cliJson } from '../../cli/testing/run-cli.ts';
import { leaveBehind, PROBE, playRecorded } from '../../harness/testing/recording.ts';
import { scratchFolder } from '../../harness/testing/scratch.ts';
import { judgeExpectations } from '../../spec/judging/expectations.ts';
import {
  cached,
  command,
  installed,
  invoking,
  manifest,
  rawSkill,
  settings,
  shows,
  skill,
  skillOfLength,
  skillText,
  worktree,
} from '../../spec/language/authoring.ts';
import { explain } from './explain.ts';

const callIt = { say: 'use it', claude: invoking('it') };
const works = { ...callIt, expect: { count: { 'BODY-it.': { min: 1 } } } };
const reading = (read) => ({ say: 'look', claude: [{ read }] });
const hello = { say: 'hello' };
const compaction = [hello, { compact: 'manual' }, hello];
const others = ['a', 'b', 'c', 'd', 'e'];
const crowd = Object.assign(
  {},
  ...[...'abcdefgh'].map((name) => rawSkill(name, `---\ndescription: ${'word '.repeat(300)}\n---\nText`)),
);
const granting = skill('it', { header: 'allowed-tools: Bash(touch *)' });
const touching = (say, prompted) => ({ say, claude: [{ bash: 'touch file' }], expect: { prompted } });
const typed = { ...works, say: '/it', claude: [] };
const fresh = { restart: 'fresh' };
const changing = (write, ...steps) => [{ write, reload: false }, ...steps];
const reloading = (write, ...steps) => changing(write, { say: '/reload-skills' }, ...steps);
const listed = { ...hello, expect: { listed: ['it'] } };
const failing = (command) =>
  skill('it', { body: `BODY-it. Write it so:\n\`\`\`\nNotes: ${command}\`cat no-such-file\`\n\`\`\`` });
const SUPPORT = '.claude/skills/it/notes.md';
const kit = (folder, values) => ({
  ...manifest(folder, { name: 'kit', ...values }),
  [`${folder}/skills/it/SKILL.md`]: skillText('it'),
});
const KIT_ON = settings({ enabledPlugins: { 'kit@shop': true } });
const kitWorks = { ...works, claude: invoking('kit:it') };
const denying = { ...skill('it'), ...settings({ permissions: { deny: ['Skill(it)'] } }) };
const SUM = "Sum: !`echo 'a'-b`";
const USER_SETTINGS = '~/.claude/settings.json';

// Each case: the state, words of the answer, a session, and the steps that carry out the remedy and show that it works.
// Before them, the last of those steps' expectations must fail.
const CASES = [
  [
    'below-start',
    'in pkg/',
    { files: { ...skill('it', { folder: 'pkg' }), 'pkg/file': 'x' }, steps: [callIt] },
    [reading('pkg/file'), works],
  ],
  [
    'outside-start',
    'neither in nor above',
    { files: skill('it', { folder: 'lib' }), start: 'app', steps: [callIt] },
    [{ restart: 'fresh', args: ['--add-dir', '<sandbox:repo>/lib'] }, works],
  ],
  [
    'misplaced',
    'it/skill.md',
    { files: { '.claude/skills/it/skill.md': skillText('it') }, steps: [callIt] },
    [{ write: skill('it'), reload: false }, { say: '/reload-skills' }, works],
  ],
  [
    'misplaced',
    'group/it/SKILL.md',
    { files: { '.claude/skills/group/it/SKILL.md': skillText('it') }, steps: [callIt] },
    [{ write: skill('it') }, works],
  ],
  [
    'waiting-on-paths',
    '`paths`',
    { files: { ...skill('it', { header: 'paths: "*.go"' }), 'main.go': 'x' }, steps: [callIt] },
    [reading('main.go'), works],
  ],
  [
    'shadowed',
    'runs ~/.claude/skills/it/SKILL.md',
    { files: { ...skill('it'), ...skill('it', { folder: '~', body: 'other' }) }, steps: [callIt] },
    [{ write: { '~/.claude/skills/it': null } }, works],
  ],
  [
    'shadowed',
    'runs .claude/commands/it.md',
    {
      files: { ...skill('it', { header: 'paths: "*.go"' }), '.claude/commands/it.md': 'other', 'main.go': 'x' },
      steps: [reading('main.go'), callIt],
    },
    [{ write: { '.claude/commands/it.md': null } }, reading('main.go'), works],
  ],
  [
    'hidden',
    'disable-model-invocation',
    { files: skill('it', { header: 'disable-model-invocation: true' }), steps: [callIt] },
    [{ write: skill('it') }, works],
  ],
  [
    'hidden',
    USER_SETTINGS,
    { files: { ...skill('it'), ...settings({ skillOverrides: { it: 'off' } }) }, steps: [callIt] },
    [{ write: settings({}), reload: false }, { restart: 'resume' }, works],
  ],
  [
    'frontmatter-ignored',
    'not valid YAML',
    { files: rawSkill('it', '---\ndescription: "About it\n---\nText'), steps: [hello] },
    [{ write: skill('it') }, { ...hello, expect: { description: { it: 'About it' } } }],
  ],
  [
    'description-dropped',
    'Claude sees its name alone',
    {
      files: { ...crowd, ...rawSkill('it', `---\ndescription: ${'word '.repeat(300)}\n---\nText`) },
      args: ['--model', 'claude-sonnet-4-6'],
      steps: [hello],
    },
    [
      { write: settings({ skillListingBudgetFraction: 0.05 }), reload: false },
      { restart: 'fresh' },
      { ...hello, expect: { described: ['it'] } },
    ],
  ],
  [
    'description-altered',
    'Claude sees only the start of its description',
    {
      files: { ...crowd, ...rawSkill('it', `---\ndescription: ${'word '.repeat(299)}END-it\n---\nText`) },
      args: ['--model', 'claude-sonnet-4-6'],
      steps: [hello],
      version: '2.1.361',
    },
    [
      { write: settings({ skillListingBudgetFraction: 0.05 }), reload: false },
      { restart: 'fresh' },
      { ...hello, expect: shows(['END-it']) },
    ],
  ],
  [
    'cut',
    'from line 201 on',
    {
      files: skill('it', { body: [{ fill: 30_000, with: `${'x'.repeat(99)}\n` }, 'BODY-it.'] }),
      steps: [callIt, ...compaction],
    },
    [typed],
  ],
  [
    'dropped',
    'e, d, c, b, a',
    {
      files: Object.assign({}, ...['it', ...others].map((name) => skillOfLength(name, 20_000))),
      steps: [{ say: 'all', claude: invoking('it', ...others) }, ...compaction],
    },
    [typed],
  ],
  [
    'lost-after-resume',
    'first compaction after a resume',
    { files: skill('it'), steps: [callIt, { restart: 'resume' }, ...compaction] },
    [typed],
  ],
  [
    'grant-expired',
    'ended with your next message',
    { files: granting, steps: [{ say: '/it' }, touching('next', ['Bash'])] },
    [touching('/it', [])],
  ],
  [
    'command-fails',
    'a command in its text failed',
    { files: failing('!'), steps: [callIt] },
    [{ write: failing('! ') }, works],
  ],
  [
    'command-fails',
    'was not allowed',
    { files: skill('it', { body: 'BODY-it. !`touch file`' }), steps: [{ say: '/it' }] },
    [{ write: skill('it', { header: 'allowed-tools: Bash(touch *)', body: 'BODY-it. !`touch file`' }) }, typed],
  ],
  ['refused', 'was not approved', { files: granting, steps: [{ ...callIt, deny: ['Skill'] }] }, [typed]],
  [
    'not-listed',
    'begins with a slash',
    { files: skill('it'), steps: [{ say: '/var/out.log looks wrong' }] },
    [listed],
    { say: `/var/${PROBE}` },
  ],
  [
    'not-listed',
    'setting sources',
    { files: skill('it'), args: ['--setting-sources', ''], steps: [hello] },
    [{ ...fresh, args: ['--setting-sources', 'project,user'] }, listed],
  ],
  [
    'forked',
    'only the result',
    { files: skill('it', { header: 'context: fork' }), steps: [{ say: '/it' }] },
    [{ write: skill('it') }, typed],
  ],
  [
    'text-rewritten',
    'did not get this line',
    { files: skill('it', { body: 'It costs $1 a month.' }), steps: [{ say: '/it one two' }] },
    [{ write: skill('it', { body: 'It costs \\$1 a month.' }) }, { say: '/it one two', expect: shows(['costs $1 a']) }],
  ],
  [
    'edited-since',
    'another text',
    { files: skill('it', { body: 'Old words' }), steps: [callIt, { write: skill('it'), reload: false }] },
    reloading({}, typed),
  ],
  [
    'supporting-file-gone',
    'notes.md',
    { files: { ...skill('it'), [SUPPORT]: 'THE-NOTES' }, steps: [callIt, reading(SUPPORT), ...compaction] },
    [{ ...reading(SUPPORT), expect: shows(['THE-NOTES']) }],
    { claude: [] },
  ],
  [
    'old-arguments',
    'with the arguments of line',
    { files: skill('it'), steps: [{ say: '/it OLD-QUESTION' }, ...compaction] },
    [{ say: '/it' }, { compact: 'manual' }, { ...hello, expect: shows(['BODY-it.'], ['ARGUMENTS: OLD-QUESTION']) }],
  ],
  [
    'model-ignored',
    'It asked for claude-haiku',
    { files: skill('it', { header: 'model: haiku' }), steps: [callIt] },
    [
      { write: skill('it', { header: 'model: haiku\ncontext: fork' }) },
      { ...callIt, expect: { in: 'fork', model: 'haiku' } },
    ],
    { expect: { model: 'haiku' } },
  ],
  [
    'plugin-off',
    'is disabled in',
    {
      files: {
        ...installed('kit'),
        ...manifest(cached('kit'), { name: 'kit' }),
        [`${cached('kit')}/skills/it/SKILL.md`]: skillText('it'),
        ...settings({ enabledPlugins: { 'kit@shop': false } }),
      },
      steps: [hello],
    },
    changing(settings({ enabledPlugins: { 'kit@shop': true } }), fresh, { ...works, claude: invoking('kit:it') }),
  ],
  [
    'misplaced',
    'does not read .agents',
    { files: { '.agents/skills/it/SKILL.md': skillText('it') }, steps: [hello] },
    changing({ '.claude/skills/it': { link: '.agents/skills/it' } }, fresh, works),
  ],
  [
    'outside-start',
    'in the main checkout',
    {
      files: { ...worktree('side'), ...skill('it'), ...skill('own', { folder: 'side' }) },
      start: 'side',
      steps: [hello],
    },
    changing(skill('it', { folder: 'side' }), fresh, works),
  ],
  [
    'not-loaded',
    'leads nowhere',
    { files: { '.claude/skills/it': { link: 'gone' }, 'here/SKILL.md': skillText('it') }, steps: [hello] },
    reloading({ '.claude/skills/it': { link: 'here' } }, works),
  ],
  [
    'not-loaded',
    'hides the commands',
    { files: { ...command('it'), ...command('skill') }, steps: [hello] },
    reloading({ '.claude/commands/skill.md': null }, works),
  ],
  [
    'plugin-off',
    'its version must be a text',
    { files: { ...installed('kit'), ...kit(cached('kit'), { version: 1 }), ...KIT_ON }, steps: [hello] },
    changing(kit(cached('kit')), fresh, kitWorks),
  ],
  [
    'plugin-off',
    'is not installed',
    {
      files: {
        ...installed('kit'),
        ...kit('~/.claude/plugins/marketplaces/shop/kit'),
        '~/.claude/plugins/installed_plugins.json': '{"version":2,"plugins":{}}',
        ...settings({ enabledPlugins: { 'kit@shop': true } }, '.claude/settings.json'),
      },
      steps: [hello],
      skill: 'kit:it',
    },
    [{ plugin: 'install kit@shop' }, fresh, kitWorks],
  ],
  [
    'plugin-off',
    'loses to another plugin',
    {
      files: {
        ...installed('kit'),
        ...manifest(cached('kit'), { name: 'kit' }),
        ...KIT_ON,
        ...kit('~/.claude/skills/kit'),
      },
      steps: [hello],
    },
    changing(manifest('~/.claude/skills/kit', { name: 'own' }), fresh, { ...works, claude: invoking('own:it') }),
    { claude: invoking('kit:it') },
  ],
  [
    'not-loaded',
    'cannot be read',
    { files: { '.claude/skills/it/SKILL.md/': '' }, steps: [hello] },
    [{ write: { '.claude/skills/it/SKILL.md': null }, reload: false }, ...reloading(skill('it'), works)],
  ],
  [
    'command-fails',
    'safety check',
    {
      files: { ...skill('it', { folder: 'pkg', body: SUM }), 'pkg/file': 'x' },
      steps: [reading('pkg/file'), { say: '/it' }],
    },
    reloading({ 'pkg/.claude': null, ...skill('it', { body: SUM }) }, { say: '/it', expect: shows(['Sum: a-b']) }),
  ],
  [
    'command-fails',
    'disableSkillShellExecution',
    { files: { ...skill('it', { body: SUM }), ...settings({ disableSkillShellExecution: true }) }, steps: [hello] },
    changing(settings({}), fresh, { ...callIt, expect: shows(['Sum: a-b']) }),
  ],
  [
    'command-fails',
    'not run again',
    {
      files: { ...skill('it', { body: [{ fill: 30_000 }, '\n!`cat state`'] }), state: 'OLD' },
      steps: [callIt, ...compaction, { write: { state: 'STATE-NEW' }, reload: false }, callIt],
    },
    [{ say: '/it', expect: shows(['STATE-NEW']) }],
  ],
  ['hidden', 'A deny rule', { files: denying, steps: [hello] }, [typed], { claude: invoking('it') }],
  ['hidden', 'A deny rule', { files: denying, steps: [hello] }, changing(settings({}), fresh, works)],
  [
    'not-listed',
    'a compaction took that',
    { files: skill('it'), steps: [hello, ...compaction], version: '2.1.240' },
    [{ ...typed, expect: shows(['BODY-it.']) }, fresh, listed],
  ],
  [
    'not-listed',
    'a rewind took that',
    { files: skill('it'), terminal: true, steps: [{ say: 'FIRST' }, { rewind: 'FIRST' }, hello], version: '2.1.240' },
    [{ ...typed, expect: shows(['BODY-it.']) }, fresh, listed],
  ],
  [
    'lost-after-resume',
    'among other calls',
    {
      files: { ...skill('it'), file: 'x' },
      steps: [
        { say: 'at once', claude: [{ parallel: [{ read: 'file' }, { skill: 'it' }, { read: 'file' }] }] },
        { restart: 'resume' },
        hello,
      ],
      version: '2.1.240',
    },
    [typed],
  ],
];

test.concurrent.for(CASES)(
  '%s (%s): the answer is right, and the remedy works',
  async ([state, words, { version = '2.1.358', skill = 'it', ...session }, remedy, untreated], {
    expect,
    onTestFinished,
  }) => {
    const { claude, expect: cure } = remedy.at(-1);
    const probe = { say: PROBE, claude, expect: cure, ...untreated };
    const scenario = { title: state, ...session, steps: [...session.steps, probe, ...remedy] };
    const { trace, transcripts } = await playRecorded(scenario, version);
    const { project, places, sessions } = leaveBehind(scratchFolder({}, onTestFinished), scenario, transcripts);
    expect(await explain({ project, places, session: sessions[0], skill })).toMatchObject({
      version,
      skills: [{ state, answer: expect.stringContaining(words) }],
    });
    const { violations } = judgeExpectations(scenario, trace);
    const failed = violations.map(({ events }) => trace.events[events.at(-1)].step);
    expect([...new Set(failed)]).toEqual([session.steps.length]);
  },
);

test('a resume that left no mark is inferred from the loss, and --on asks a build', async () => {
  const [, , scenario] = CASES.find(([state]) => state === 'lost-after-resume');
  const { transcripts } = await playRecorded(scenario, '2.1.240');
  const { project, places } = leaveBehind(scratchFolder(), scenario, transcripts);
  const options = { cwd: project, env: { HOME: places.home } };
  const { skills, version } = await cliJson(['explain', 'it', '--args', 'a b', '--on', '2.1.358'], options);
  expect([version, skills[0].state, skills[0].timeline.map(({ what }) => what)]).toEqual([
    '2.1.358',
    'lost-after-resume',
    ['found', 'invoked', 'resumed', 'lost'],
  ]);
  expect(skills[0]).toMatchObject({
    answer: expect.stringContaining('likely'),
    text: expect.stringContaining('ARGUMENTS: a b'),
  });
});
