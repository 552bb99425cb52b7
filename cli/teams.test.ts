import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../harness/testing/scratch.ts';
import { selectRules } from '../spec/catalogue.ts';
import { day } from './option-values.ts';
import { cli, cliJson } from './testing/run-cli.ts';

const BASELINE = 'skill-conformance.baseline.json';

test('--rule leaves rules out, of all or of those chosen', () => {
  const ids = (...patterns) => selectRules(patterns).map(({ id }) => id);
  expect(ids('!dedup')).toEqual(ids().filter((id) => !id.startsWith('dedup.')));
  expect(ids('!*.only-*', 'dedup.*identical', 'dedup.identical-repeat')).toEqual(['dedup.identical-repeat']);
  expect(() => ids('!dedupe')).toThrow('no rule matches dedupe');
  expect(() => ids('dedup', '!dedup')).toThrow('leaves no rule');
});

test('an expiry is a real day, or a time from now', () => {
  expect([day('2027-02-28'), day('90d') > day('2w')]).toEqual(['2027-02-28', true]);
  for (const value of ['2027-02-30', '90', 'soon', '1/2/2027']) expect(() => day(value)).toThrow('Give a date');
});

describe('accept', () => {
  test('writes a small baseline from a diff, which counts until it expires', async () => {
    const cwd = scratchFolder();
    const rules = ['--rule', 'inject.after-compaction', '--rule', 'grants.hold-in-turn'];
    const diff = (...more) =>
      cli(['diff', '2.1.240', '2.1.358', '--offline', ...rules, '--fail-on', 'regression', ...more], { cwd });
    expect((await diff('--out', 'changes.json')).exitCode).toBe(1);
    await cli(['accept', 'changes.json', '--regressions', '--reason', 'Unused.', '--expires', '2999-01-01'], { cwd });
    const text = readFileSync(join(cwd, BASELINE), 'utf8');
    expect(JSON.parse(text).runs[0].results).toEqual([
      {
        rule: 'inject.after-compaction',
        verdict: 'violated',
        modes: { headless: 'violated', terminal: 'violated' },
        accepted: { reason: 'Unused.', expires: '2999-01-01' },
      },
    ]);
    expect(await diff('--baseline', BASELINE)).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(
        /0 regressions, 1 fix, 0 other changes, 1 accepted.*2.1.295.*2.1.347.*Unused. \(until 2999-01-01\)/s,
      ),
    });
    writeFileSync(join(cwd, BASELINE), text.replace('2999', '2020'));
    expect(await diff('--baseline', BASELINE)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('expired on 2020-01-01'),
    });
  });

  test("adds a check's surprises, and keeps the reasons of an earlier version", async () => {
    const subject = {
      name: 'model@2.1.300',
      kind: 'model',
      version: '2.1.300',
      provider: 'anthropic',
      modes: ['headless'],
    };
    const entry = (rule, more) => ({ rule, verdict: 'violated', ...more });
    const results = [
      entry('dedup.after-resume', { accepted: { reason: 'Earlier.' } }),
      entry('dedup.identical-repeat'),
    ];
    const cwd = scratchFolder({ [BASELINE]: JSON.stringify({ schema: 1, runs: [{ subject, results }] }) });
    const rules = results.flatMap(({ rule }) => ['--rule', rule]);
    const check = (...more) =>
      cli(['check', '--on', 'model@2.1.358', ...rules, '--baseline', BASELINE, ...more], { cwd });
    expect((await check('--out', 'check.json')).exitCode).toBe(1);
    const accept = (reason) => cliJson(['accept', 'check.json', '--reason', reason], { cwd });
    expect([(await accept('Mended.')).accepted.length, (await accept('Again.')).accepted.length]).toEqual([1, 0]);
    expect(await check()).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(/accepted: Earlier.*2 differences accepted by your baseline/s),
    });
  });
});

test('rules tells a verdict on a release with no download, and says when it is inferred', async () => {
  const env = { SKILL_CONFORMANCE_CACHE: scratchFolder() };
  const [measured, inferred] = await Promise.all(
    ['2.1.358', '2.1.160'].map((version) =>
      cliJson(['rules', '25,000', 'tokens', 'together', '--on', version], { env }),
    ),
  );
  expect([measured.rules[0], inferred.rules[0]]).toMatchObject([
    { id: 'compaction.total-budget', verdict: 'holds', inferred: false },
    { verdict: 'holds', inferred: true },
  ]);
});
