import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { scratchFolder } from '../../harness/testing/scratch.ts';
import { modelSubject } from '../../properties/model-subject.ts';
import { compareRuns } from '../../reports/compare.ts';
import { auditOn } from './audit.ts';
import { resultsOfAudits } from './compare.ts';
import { withMine } from './mine.ts';
import { recognise } from './recognise.ts';
import { audited, NEWEST } from './testing/audited.ts';
import { placesOf } from './testing/planted.ts';

const text = (header = '', body = 'Text') => `---\ndescription: Ships it\n${header && `${header}\n`}---\n${body}\n`;
const namesIn = ({ skills }) => skills.map(({ name }) => name);

describe('what it is given', () => {
  const folder = () =>
    scratchFolder({
      '.claude/skills/a/SKILL.md': text(),
      '.claude/commands/b.md': text(),
      'web/.claude/skills/a/SKILL.md': text(),
      'kit/.claude-plugin/plugin.json': '{"name":"kit"}',
      'kit/skills/c/SKILL.md': text(),
    });

  test.each([
    ['.', ['a', 'b', 'web:a', 'kit:c']],
    ['.claude', ['a', 'b']],
    ['.claude/skills', ['a']],
    ['.claude/skills/a', ['a']],
    ['.claude/skills/a/SKILL.md', ['a']],
    ['.claude/commands', ['b']],
    ['.claude/commands/b.md', ['b']],
    ['kit', ['kit:c']],
  ])('%s', async (path, names) => {
    const run = await audited(join(folder(), path));
    expect([namesIn(run), run.findings, run.untested]).toEqual([names, [], []]);
  });

  test('a marketplace lists what is elsewhere, or in no plugin, as untested', async () => {
    const plugins = [
      { name: 'one', source: './', skills: ['./skills/a'] },
      { name: 'far', source: { source: 'github', repo: 'o/r' } },
      { name: 'out', source: './../..' },
    ];
    const run = await audited({
      '.claude-plugin/marketplace.json': JSON.stringify({ plugins }),
      'skills/a/SKILL.md': text(),
      'skills/b/SKILL.md': text(),
    });
    expect(namesIn(run)).toEqual(['one:a']);
    expect(run.untested.map(({ what }) => what)).toEqual(['the plugin far', 'the plugin out', 'a SKILL.md']);
  });

  test('skills that a session here would not load are tried, with a note', async () => {
    for (const files of [
      { '.claude/settings.json': '{}', 'skills/a/SKILL.md': text() },
      { 'b/SKILL.md': text(), 'shelf/a/SKILL.md': text() },
    ]) {
      const run = await audited(files);
      expect([namesIn(run).at(-1), run.findings]).toMatchObject(['a', [{ kind: 'not-loaded', severity: 'note' }]]);
    }
  });

  test('a plugin whose manifest is refused', async () => {
    const run = await audited({ '.claude-plugin/plugin.json': '{"name":"my kit"}', 'skills/a/SKILL.md': text() });
    expect(placesOf(run)).toEqual(['.claude-plugin/plugin.json:1 not-loaded']);
  });

  test('a dangling link, a nested command, and commands that skill.md hides', async () => {
    const folder = scratchFolder({
      '.claude/skills/a/SKILL.md': text(),
      '.claude/commands/skill.md': text(),
      '.claude/commands/b.md': text(),
      'web/.claude/commands/c.md': text(),
    });
    symlinkSync('nowhere', join(folder, '.claude/skills/gone'));
    expect(placesOf(await audited(folder))).toEqual([
      '.claude/commands/b.md:1 not-loaded',
      '.claude/skills/gone:1 not-loaded',
      'web/.claude/commands/c.md:1 not-loaded',
    ]);
  });
});

test('lines that end in a carriage return alone lose their header', async () => {
  const run = await audited({ '.claude/skills/a/SKILL.md': text().replaceAll('\n', '\r') });
  expect(placesOf(run)).toEqual(['.claude/skills/a/SKILL.md:1 header-ignored']);
});

test('a line with very many placeholders is read in time', async () => {
  const run = await audited({ '.claude/skills/a/SKILL.md': text('', '$1x '.repeat(20_000)) });
  expect(placesOf(run)).toEqual(['.claude/skills/a/SKILL.md:4 cut']);
});

test('placeholders that are meant are no finding', async () => {
  const body = 'Review $0 for $1, and save it in `out/$1/notes.md`.\n```bash\ngh pr view $0\n```';
  expect((await audited({ '.claude/commands/a.md': text('argument-hint: "[pr] [name]"', body) })).findings).toEqual([]);
});

test("the user's own skills show a clash and a full listing, and are not audited", async () => {
  const wordy = `---\ndescription: ${'word '.repeat(200)}\n---\nCosts $5 per seat`;
  const mine = Array.from({ length: 40 }, (_, index) => [`.claude/skills/m${index}/SKILL.md`, wordy]);
  vi.stubEnv(
    'CLAUDE_CONFIG_DIR',
    join(scratchFolder({ ...Object.fromEntries(mine), '.claude/skills/a/SKILL.md': text() }), '.claude'),
  );
  const target = recognise(
    scratchFolder({ '.claude/skills/a/SKILL.md': text(), '.claude/skills/z/SKILL.md': wordy.replace('$', '') }),
  );
  const [alone, beside] = await Promise.all([target, withMine(target)].map((one) => auditOn(NEWEST, 'headless', one)));
  vi.unstubAllEnvs();
  expect([placesOf(alone.run), placesOf(beside.run)]).toEqual([
    [],
    ['.claude/skills/a/SKILL.md:1 shadowed', '.claude/skills/z/SKILL.md:2 description-dropped'],
  ]);
});

test('a description that a full listing cuts is blamed on the budget', async () => {
  const wordy = `---\ndescription: ${'word '.repeat(200)}\n---\nText`;
  const crowd = Array.from({ length: 40 }, (_, index) => [`.claude/skills/m${index}/SKILL.md`, wordy]);
  const { findings } = await audited(Object.fromEntries(crowd), modelSubject('2.1.361'));
  expect(findings.map(({ kind, rule }) => `${kind} ${rule}`)).toEqual(
    Array(40).fill('description-altered listing.within-budget'),
  );
});

test('a build that breaks leaves its skills untested, and none of them fine', async () => {
  const broken = { ...NEWEST, kind: 'build', run: () => Promise.reject(new Error('it crashed')) };
  const { skills, untested } = await audited(
    { '.claude/skills/a/SKILL.md': text(), '.claude/skills/b/SKILL.md': text() },
    broken,
  );
  expect(skills.map(({ loaded }) => loaded)).toEqual([undefined, undefined]);
  expect(untested).toMatchObject([{ failed: true, reason: 'it crashed' }, { failed: true }]);
});

describe('two audits', () => {
  async function compared(files, ...versions) {
    const target = recognise(scratchFolder(files));
    const subjects = versions.map((version) => modelSubject(version));
    const audits = await Promise.all(
      subjects.map(async (subject) => new Map([['headless', await auditOn(subject, 'headless', target)]])),
    );
    const runs = resultsOfAudits(audits, '').map((results, side) => ({ subject: subjects[side], results }));
    return { ...compareRuns(...runs), results: runs[1].results };
  }
  const kindsIn = ({ changes }) => changes.map(({ rule, kind }) => `${rule}: ${kind}`);
  const windows = {
    '.claude/skills/a/SKILL.md':
      '---\r\ndescription: Use when: due\r\ndisable-model-invocation: true\r\nwhen-to-use: now\r\n---\r\nText\r\n',
  };

  test('a lost header is a regression, and what it hides is no fix', async () => {
    const worse = await compared(windows, '2.1.358', '2.1.240');
    expect(kindsIn(worse)).toEqual([
      'a: header-ignored: regression',
      'a: what Claude gets: other',
      'a: field-ignored at line 4: other',
    ]);
    expect(worse.changes[1].proof.steps).toContain('+ invocable by: Claude and the user');
    expect(kindsIn(await compared(windows, '2.1.240', '2.1.358'))[0]).toBe('a: header-ignored: fix');
  });

  test('nested skills and those with paths are tried', async () => {
    const price = 'It is $1.50.';
    const files = {
      'web/.claude/skills/a/SKILL.md': text('', price),
      '.claude/skills/b/SKILL.md': text('paths: "src/**/*.ts"', price),
    };
    const { changes } = await compared(files, '2.1.240', '2.1.358');
    expect(changes.filter(({ kind }) => kind === 'fix').map(({ rule }) => rule)).toEqual([
      'a: text-rewritten at line 4',
      'b: text-rewritten at line 5',
    ]);
  });

  test('a skill that a compaction cuts does not hold', async () => {
    const { results } = await compared(
      { '.claude/skills/a/SKILL.md': text('', 'word\n'.repeat(20_000)) },
      '2.1.240',
      '2.1.358',
    );
    expect(results).toContainEqual(expect.objectContaining({ rule: 'a: cut', verdict: 'violated' }));
  });

  test.each(['', '// mine\n{"model":"opus"}'])(
    'settings of %j, a skill named compact, and the model as a side',
    async (settings) => {
      const files = { '.claude/settings.json': settings, '.claude/skills/compact/SKILL.md': text() };
      expect(await compared(files, undefined, '2.1.358')).toMatchObject({ compared: 1, errors: [] });
    },
  );
});
