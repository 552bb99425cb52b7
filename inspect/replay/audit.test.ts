import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratchFile } from '../../harness/testing/scratch.ts';
import { Transcript } from '../../harness/testing/transcripts.ts';
import { LONGEST_LINE } from '../../harness/transcripts/lines.ts';
import { auditFile } from './audit.ts';
import { summarise } from './replay.ts';

const BODY = 'Base directory for this skill: C:\\work\\.claude\\skills\\ship\n\nPRIVATE body\r\n';
const audited = (text) => auditFile(scratchFile('session.jsonl', text));
const brokenRules = (transcript) => audited(transcript.text).divergences.map(({ rule }) => rule);
const invoked = () => new Transcript().say().reply().say().invoke('ship', BODY).reply();
const repeated = () => invoked().say().invoke('ship', BODY).reply();

test('a divergence names its rule, version and line, and quotes nothing', () => {
  const audit = audited(repeated().text);
  expect(audit.divergences).toMatchObject([{ rule: 'dedup.identical-repeat', version: '2.1.358', line: 9 }]);
  expect(JSON.stringify(audit)).not.toContain('PRIVATE');
});

test('a second copy after a pause is put down to a likely restart; a new version is a restart for certain', () => {
  expect(audited(invoked().pause().say().invoke('ship', BODY).text).divergences).toMatchObject([
    { rule: 'dedup.after-resume', cause: 'resume', likely: true, known: true },
  ]);
  const upgraded = invoked();
  upgraded.fields.version = '2.1.359';
  expect(brokenRules(upgraded.say().invoke('ship', BODY))).toEqual(['dedup.after-resume']);
});

test('an older skill that returned shows that no restart explains a newer one that did not', () => {
  const session = () => invoked().pause().say().invoke('newer', 'text').reply().pause().say();
  expect(brokenRules(session().compact({ ship: BODY }).reply())).toEqual(['compaction.most-recent-first']);
  expect(brokenRules(session().compact({ newer: 'text' }).reply())).toEqual(['compaction.after-resume']);
});

test.each([
  ['a build from before the promise', () => ({ text: repeated().text.replaceAll('2.1.358', '2.1.201') })],
  ['a rewind past the first copy', () => invoked().rewind(3).say().invoke('ship', BODY)],
  [
    'calls in one message',
    () => new Transcript().say().invoke('ship', BODY, '', 'one').invoke('ship', BODY, '', 'one'),
  ],
  ['history that was written twice', () => ({ text: invoked().text.repeat(2) })],
  [
    'a side chain within the file',
    () => Object.assign(invoked(), { fields: { isSidechain: true, version: '2.1.358' } }).invoke('ship', BODY),
  ],
  ['a file that begins at a compaction', () => new Transcript().compact({ ship: BODY }).reply()],
  [
    'a compaction on a damaged line',
    () => ({
      text: invoked()
        .compact()
        .invoke('ship', BODY)
        .text.replace(/("compact_boundary").*/, '$1'),
    }),
  ],
])('%s is no divergence', (_, make) => {
  expect(audited(make().text)).toMatchObject({ isSession: true, usedSkills: true, divergences: [] });
});

test.each([
  ['a byte order mark and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`, 0],
  ['spaces in the JSON', (text) => text.replaceAll('":', '": ').replaceAll(',"', ', "'), 0],
  ['unknown records and blank lines', (text) => `${text}\n\n{"type":"new-kind","message":7}\n`, 0],
  ['a half-written last line', (text) => `${text}{"type":"user","mess`, 1],
  ['a line over the limit', (text) => `${text}{"a":"${'x'.repeat(LONGEST_LINE + 2e6)}"}\n{"b":1}\n`, 1],
])('a file with %s gives the same result', (_, change, damagedLines) => {
  expect(audited(change(repeated().text))).toMatchObject({
    damagedLines,
    divergences: [{ rule: 'dedup.identical-repeat', line: 9 }],
  });
});

test('records that vanish are reported, and give no verdict', () => {
  const audits = [new Transcript().say().invoke('ship').reply().say(), invoked().compact().reply().say()].map(
    ({ text }) => audited(text),
  );
  const { warnings, divergences } = summarise(audits);
  expect(warnings).toEqual([
    expect.stringContaining('no record of the text of 1'),
    expect.stringContaining('no record of what a compaction attached'),
  ]);
  expect(divergences).toEqual([]);
});

test("a resumed session's copy of the history is counted once", () => {
  const audits = [repeated().text, repeated().text.replaceAll('"session"', '"other"')].map(audited);
  expect(summarise(audits)).toMatchObject({ sessions: 2, divergences: [{ known: false }] });
});

const listed = () => new Transcript().say().list({ ship: 'About ship', bare: '' }).reply().say();
const granted = (more) =>
  listed()
    .invoke('ship', BODY)
    .attach({ type: 'command_permissions', allowedTools: ['Bash(touch *)'], ...more });
const summaryOf = (...transcripts) => summarise(transcripts.map(({ text }) => audited(text)));

test.each([
  ['a marked resume', (session) => session.exit(), false],
  ['a pause', (session) => session.pause(), true],
])('a compaction that attaches nothing after %s is one loss', (_, wait, likely) => {
  expect(summaryOf(wait(granted().reply()).say().compact().reply())).toMatchObject({
    skills: [
      { name: 'ship', invoked: 1, lost: 1, tokensLost: 19 },
      { name: 'bare', undescribed: 1 },
    ],
    divergences: [{ rule: 'compaction.after-resume', cause: 'resume', likely, known: true }],
  });
});

test.each([
  ['a record of an unknown kind', (session) => session.attach({ type: 'restored_skills' })],
  ['a damaged line', (session) => session.lines.push('{"type":"attachm') && session],
  [
    'attachments that follow the spared replies',
    (session) => session.reply().attach({ type: 'invoked_skills', skills: [{ name: 'ship', content: BODY }] }),
  ],
])('%s after a compaction is no loss', (_, next) => {
  expect(summaryOf(next(granted().reply().compact()).reply())).toMatchObject({
    skills: [{ lost: 0 }, {}],
    divergences: [],
  });
});

test('what cannot be seen is told from what did not occur', () => {
  const old = { text: invoked().compact().reply().text.replaceAll('2.1.358', '2.1.96') };
  const { rules, hiddenCompactions } = summaryOf(old, granted().reply());
  expect([rules['compaction.per-skill-cap'], hiddenCompactions]).toEqual([
    { holds: 0, violated: 0, unknown: 2, unseen: 1, unpromised: 0 },
    1,
  ]);
});

test('a description counts as shortened only where the listing says that it cut some', () => {
  const listing = (note) =>
    new Transcript().say().attach({ type: 'skill_listing', content: `- a: Whole\n- b: To be…${note}` });
  const sessions = ['', '\n\nThis list is shortened to save room: and so on.'].map(listing);
  expect(summaryOf(...sessions).skills).toMatchObject([{ name: 'b', shortened: 1, undescribed: 0 }]);
});

test('a bare name counts in a session that used no skill', () => {
  expect(summaryOf(listed(), listed())).toMatchObject({
    sessionsWithSkills: 0,
    skills: [{ name: 'bare', undescribed: 2 }],
  });
});

test('refusals, an ignored model and a denial under a grant are told, and not quoted', () => {
  const summary = summaryOf(
    granted({ model: 'claude-haiku-5-5' })
      .call('Bash', { command: 'touch PRIVATE' }, 'Permission to use Bash has been denied.', true)
      .call('Bash', { command: 'rm PRIVATE' }, 'Permission to use Bash has been denied.', true)
      .call('Skill', { skill: 'ship' }, 'Shell command failed for pattern PRIVATE', true),
  );
  expect(summary.skills[0]).toMatchObject({ refused: 1, modelIgnored: 1, deniedUnderGrant: 1 });
  expect(summary.divergences).toMatchObject([{ rule: 'overrides.model-by-claude', likely: true }]);
  expect(JSON.stringify(summary)).not.toContain('PRIVATE');
});

test('cut and corrupted files never crash the reader', () => {
  const whole = repeated()
    .compact({ ship: BODY })
    .say('<command-message>a</command-message>\n<command-name>/a</command-name>')
    .add({ type: 'attachment', attachment: { type: 'skill_listing', content: '- a: b', names: ['a'] } })
    .reply().text;
  const file = scratchFile('session.jsonl', '');
  const values = [...whole.matchAll(/(?<=":)("[^"]*"|\w+)/g)];
  const withValue = (place, value) => {
    const { index, 0: old } = values[place % values.length];
    return whole.slice(0, index) + value + whole.slice(index + old.length);
  };
  const damaged = fc.oneof(
    fc
      .tuple(fc.nat(whole.length), fc.nat(200), fc.string({ unit: 'binary' }))
      .map(([at, length, junk]) => whole.slice(0, at) + junk + whole.slice(at + length)),
    fc.nat(whole.length).map((at) => whole.slice(0, at)),
    fc.tuple(fc.nat(), fc.json({ maxDepth: 2 })).map(([place, value]) => withValue(place, value)),
  );
  fc.assert(
    fc.property(damaged, (text) => {
      writeFileSync(file, text);
      expect(auditFile(file).error).toBeUndefined();
    }),
    { seed: 1, numRuns: 1_500 },
  );
});
