import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { leaveBehind } from '../../harness/testing/recording.ts';
import { scratchFolder } from '../../harness/testing/scratch.ts';
import { Transcript } from '../../harness/testing/transcripts.ts';
import {
  cached,
  command,
  installed,
  manifest,
  rawSkill,
  settings,
  skill,
  skillText,
  worktree,
} from '../../spec/language/authoring.ts';
import { explain } from './explain.ts';

function explained(files, { start, transcript, ...question } = {}) {
  const left = leaveBehind(scratchFolder(), { files, start, steps: [] }, transcript ? [transcript.text] : []);
  return explain({ ...left, session: left.sessions[0], skill: 'it', usualVersion: '2.1.358', ...question });
}

const described = (name, length) => rawSkill(name, `---\ndescription: ${'x'.repeat(length)}\n---\nText`);
const crowd = Object.assign({}, ...[...'abcdefgh', 'it'].map((name) => described(name, 1_500)));
const SMALL = { model: 'claude-sonnet-4-6' };
const OFF = { skillOverrides: { it: 'off' } };
const plugin = (folder) => ({
  ...manifest(folder, { name: 'kit' }),
  [`${folder}/skills/it/SKILL.md`]: skillText('it'),
});
const utf16 = (values) => ({ base64: Buffer.from(`\ufeff${JSON.stringify(values)}`, 'utf16le').toString('base64') });

test.each([
  ['the default model has room for', crowd, {}, { state: 'available', basis: 'files' }],
  [
    "the settings' model has no room for",
    { ...crowd, ...settings(SMALL) },
    {},
    { state: 'description-dropped', basis: 'files' },
  ],
  [
    'a build that cuts descriptions has no room for',
    { ...crowd, ...settings(SMALL) },
    { version: '2.1.361' },
    { state: 'description-altered', basis: 'files', answer: expect.stringContaining('over its budget') },
  ],
  [
    'the 1M window has room for',
    { ...crowd, ...settings({ model: `${SMALL.model}[1m]` }) },
    {},
    { state: 'available' },
  ],
  [
    "the settings' env makes room for",
    { ...crowd, ...settings({ ...SMALL, env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: 30_000 } }) },
    {},
    { state: 'available' },
  ],
  [
    'only the bundled skills decide on',
    { ...described('a', 1_500), ...described('it', 1_500), ...settings(SMALL) },
    {},
    { state: 'description-dropped', basis: 'guess' },
  ],
  [
    'a measured build has room for',
    { ...described('a', 1_500), ...described('it', 1_500), ...settings(SMALL) },
    { bundled: 4_300 },
    { state: 'available' },
  ],
  [
    "the root's local settings hide",
    { ...skill('it'), ...settings(OFF, '.claude/settings.local.json') },
    { start: 'sub' },
    { state: 'hidden' },
  ],
  [
    "the root's local settings do not reach on 2.1.210",
    { ...skill('it'), ...settings(OFF, '.claude/settings.local.json') },
    { start: 'sub', version: '2.1.210' },
    { state: 'available' },
  ],
  [
    'a managed drop-in hides',
    { ...skill('it'), ...settings({ ...OFF, model: 5 }, '<managed>/managed-settings.d/1.json') },
    {},
    { state: 'hidden' },
  ],
  ['settings in UTF-16 hide', { ...skill('it'), '~/.claude/settings.json': utf16(OFF) }, {}, { state: 'hidden' }],
  ...[
    { includeCoAuthoredBy: 'false' },
    { permissions: { defaultMode: 'yolo' } },
    { sandbox: { network: { allowedDomains: 'a' } } },
  ].map((invalid) => [
    `settings with ${JSON.stringify(invalid)} do not hide`,
    { ...skill('it'), ...settings({ ...OFF, ...invalid }) },
    {},
    { state: 'available' },
  ]),
  [
    'settings with a bad hook still hide',
    { ...skill('it'), ...settings({ ...OFF, hooks: 'x' }) },
    {},
    { state: 'hidden' },
  ],
  ['void settings do not hide', { ...skill('it'), ...settings({ ...OFF, model: 5 }) }, {}, { state: 'available' }],
  [
    'an installed plugin has',
    { ...installed('kit'), ...plugin(cached('kit')), ...settings({ enabledPlugins: { 'kit@shop': true } }) },
    {},
    { name: 'kit:it', state: 'available' },
  ],
  [
    'a plugin in the skills folder has',
    plugin('~/.claude/skills/kit'),
    { skill: 'kit' },
    { name: 'kit:it', state: 'available' },
  ],
  [
    'a worktree has committed',
    { ...worktree('side'), ...command('it'), ...command('it', { folder: 'side' }) },
    { start: 'side' },
    { state: 'available' },
  ],
  [
    'cannot be read',
    { '.claude/skills/it/SKILL.md/': '' },
    {},
    { state: 'not-loaded', answer: expect.stringContaining('cannot be read') },
  ],
  ['is one letter away', skill('deploy'), { skill: 'deplo' }, { state: 'not-found', remedy: 'Type /deploy.' }],
  ['has a sample that would run', skill('it', { body: '```\nSo: !`false`\n```' }), {}, { state: 'command-fails' }],
  [
    'takes arguments',
    skill('it', { header: 'argument-hint: a b', body: 'Do $1' }),
    { args: 'a b' },
    { description: 'About it', text: expect.stringContaining('Do b') },
  ],
])('with no session: a skill that %s', async (_, files, question, expected) => {
  expect((await explained(files, question)).skills).toMatchObject([expected]);
});

const listed = (version = '2.1.358') => {
  const transcript = new Transcript();
  transcript.fields.version = version;
  return transcript.say().list({ it: 'About it' }).reply();
};
const amongReads = (version = '2.1.260') => listed(version).say().invokeAmongCalls('it', 'BODY-it.\n').reply();
const used = (version) => listed(version).say().invoke('it', 'BODY-it.\n', '').reply();

test.each([
  [
    'lost on 2.1.217',
    used('2.1.217').pause().say().compact().reply(),
    { state: 'lost-after-resume', basis: 'session' },
  ],
  [
    'compacted before attachments were recorded',
    used('2.1.50').say().compact().reply(),
    { state: 'in-context', basis: 'guess' },
  ],
  [
    'attached, with a second, empty record',
    used().compact({ it: 'BODY-it.\n' }).attach({ type: 'invoked_skills', skills: [] }).reply(),
    { state: 'in-context' },
  ],
  [
    'listed before a rewind to the first message',
    listed('2.1.240').rewind(1).say().reply(),
    { state: 'not-listed', answer: expect.stringContaining('rewind') },
  ],
  ['invoked before a rewind', used().rewind(4).say().reply(), { state: 'available', copies: 0 }],
  [
    'passed over by a resume',
    amongReads().exit().say().reply(),
    { state: 'lost-after-resume', basis: 'session', copies: 0 },
  ],
  ['among other calls before a pause', amongReads().pause().say().reply(), { state: 'in-context', basis: 'guess' }],
  ['among other calls, in one process', amongReads().say().reply(), { state: 'in-context', basis: 'session' }],
  [
    'among other calls on a build that resumes them',
    amongReads('2.1.261').exit().say().reply(),
    { state: 'in-context' },
  ],
  [
    'brought back with the arguments of a rewound call',
    used()
      .say()
      .invoke('it', 'BODY-it.\n\nARGUMENTS: old', 'old')
      .rewind(9)
      .say()
      .compact({ it: 'BODY-it.\n\nARGUMENTS: old' })
      .reply(),
    { state: 'old-arguments' },
  ],
  ['listed before a compaction', listed('2.1.240').compact().reply(), { state: 'not-listed' }],
  [
    'listed by name alone',
    new Transcript().say().list({ it: '' }).reply(),
    { state: 'description-dropped', basis: 'session' },
  ],
])('a skill that was %s', async (_, transcript, expected) => {
  expect((await explained(skill('it'), { transcript })).skills).toMatchObject([expected]);
});

test('a nested skill is lost at a resume until its folder is read again', async () => {
  const transcript = listed().exit().say().reply();
  expect((await explained(skill('it', { folder: 'pkg' }), { transcript })).skills).toMatchObject([
    { state: 'lost-after-resume', remedy: expect.stringContaining('read a file in pkg/') },
  ]);
});

test.each([
  ['Run $ARGUMENTS in ${CLAUDE_SKILL_DIR}: !`date` now', 'Run a b in /x: Monday now', 'in-context'],
  ['One\r\nTwo\r\n', 'One\r\nTwo\r\n\n\nARGUMENTS: a\nARGUMENTS: b', 'in-context'],
  ['Run $ARGUMENTS now', 'Run a b now, with care', 'edited-since'],
  ['One', 'One\nTwo', 'edited-since'],
])('the file %j beside the text %j', async (body, text, state) => {
  const transcript = listed().say().invoke('it', text, '').reply();
  expect((await explained(skill('it', { body }), { transcript })).skills).toMatchObject([{ state }]);
});

test('with no skill named, it tells of each what the next compaction would keep', async () => {
  vi.stubEnv('SKILL_CONFORMANCE_CACHE', scratchFolder());
  const [long, short] = ['技能'.repeat(15_000), 'BODY-short.\n'];
  const files = { ...skill('long', { body: long }), ...skill('short'), ...skill('it') };
  const transcript = listed().type('long', long).reply().type('short', short).reply().type('short', short).reply();
  const { skills } = await explained(files, { transcript, skill: undefined });
  expect(skills).toMatchObject([
    { name: 'it', state: 'available', copies: 0 },
    { name: 'long', state: 'in-context', tokens: 7_500, copies: 1, nextCompaction: 5_000, also: [{ state: 'cut' }] },
    { name: 'short', copies: 2, nextCompaction: 3 },
  ]);
  expect(skills[1].estimate).toBeGreaterThan(10_000);
});

test('it runs nothing, says so, and names a settings file that is broken', async () => {
  const proof = join(scratchFolder(), 'ran');
  const files = { ...skill('it', { body: `!\`touch ${proof}\`` }), '.claude/settings.json': '{"a": 1,}' };
  expect(await explained(files, { args: '' })).toMatchObject({
    skills: [{ state: 'available', answer: expect.stringContaining('were not tried') }],
    warnings: [expect.stringContaining('settings.json: it is not a JSON object')],
  });
  expect(existsSync(proof)).toBe(false);
});
