import { expect, test } from 'vitest';
import { DEVIATIONS } from '../model/deviations.ts';
import { RULES } from '../spec/catalogue.ts';
import { isBefore } from '../spec/version.ts';
import { SHIPPED, withExpectations } from './baseline.ts';
import { mergeReports } from './merge.ts';

const resultOf = (verdict, more = {}) => ({
  rule: 'dedup.identical-repeat',
  source: 'docs',
  since: '2.1.202',
  verdict,
  ...more,
});
const isExpected = (version, result, own) =>
  withExpectations({ subject: { kind: 'build', version }, results: [result] }, own).results[0].expected;
const savedRun = (version, verdict) => ({ subject: { kind: 'build', version }, results: [resultOf(verdict)] });

test('the shipped baseline covers every rule on a dozen builds, and has no error', () => {
  expect(SHIPPED.builds.length).toBeGreaterThanOrEqual(12);
  expect(Object.keys(SHIPPED.rules).sort()).toEqual(
    RULES.filter(({ race }) => !race)
      .map(({ id }) => id)
      .sort(),
  );
  expect(Object.values(SHIPPED.rules).flatMap(Object.values)).not.toContain('error');
});

test('a build that the baseline lacks is compared with the nearest earlier one', () => {
  expect(['holds', 'violated'].map((verdict) => isExpected('2.9.0', resultOf(verdict)))).toEqual([true, false]);
  expect(
    ['holds', 'violated'].map((verdict) => isExpected('2.9.0', resultOf(verdict, { rule: 'dedup.after-resume' }))),
  ).toEqual([false, true]);
});

test('with no entry, a rule is expected to hold from its promise on, and may do anything before', () => {
  const result = resultOf('violated', { rule: 'new.rule', since: '2.1.300' });
  expect([isExpected('2.1.299', result), isExpected('2.1.300', result)]).toEqual([true, false]);
});

test('an error is never expected, and what the machine cannot play is no surprise', () => {
  expect(isExpected('2.1.358', resultOf('error'), { runs: [savedRun('2.1.358', 'error')] })).toBe(false);
  expect([
    isExpected('2.1.358', resultOf('unknown')),
    isExpected('2.1.358', resultOf('unknown', { skipped: true })),
  ]).toEqual([false, true]);
});

test("a team's baseline comes first, by its nearest earlier run", () => {
  const own = { runs: [savedRun('2.1.300', 'violated'), savedRun('2.1.350', 'holds')] };
  expect(['2.1.349', '2.1.350'].map((version) => isExpected(version, resultOf('violated'), own))).toEqual([
    true,
    false,
  ]);
});

test('the deviations begin and end where the baseline says that their rules change', () => {
  const mismatches = Object.entries(DEVIATIONS).filter(([, { rule, from, before }]) => {
    const changes = Object.entries(SHIPPED.rules[rule])
      .filter(
        ([version, verdict], index, all) =>
          isBefore('2.1.200', version) && [verdict, all[index - 1][1]].includes('violated'),
      )
      .map(([version]) => version);
    return (
      [from, before].some((bound) => bound && isBefore('2.1.202', bound) && !changes.includes(bound)) ||
      changes.some((version) => version !== from && version !== before)
    );
  });
  expect(mismatches).toEqual([]);
});

test('merging keeps one run for each subject, oldest first, and the later result of a rule', () => {
  const { runs } = mergeReports([
    { runs: [savedRun('2.1.300', 'holds'), savedRun('2.1.99', 'holds')] },
    { runs: [savedRun('2.1.300', 'violated')] },
  ]);
  expect(runs).toEqual([savedRun('2.1.99', 'holds'), savedRun('2.1.300', 'violated')]);
});
