import { expect, test, vi } from 'vitest';
import { RULES } from '../spec/catalogue.ts';
import { historyOf } from './history.ts';
import { compareMeasured, measuredResult } from './measured.ts';
import { coverageText, measurementOf, rangesOf, releaseNamed } from './releases.ts';
import { searcherOf } from './search.ts';

vi.mock('./baseline.json', () => ({
  default: {
    builds: ['2.1.100', '2.1.150', '2.1.200', '2.1.205'],
    terminalOnlyBuilds: ['2.1.200', '2.1.202'],
    terminalBuilds: ['2.1.200'],
    releases: ['2.1.200', '2.1.201', '2.1.202', '2.1.204', '2.1.205'],
    rules: {
      'x.breaks': { '2.1.100': 'holds', '2.1.204': 'violated' },
      'x.passing': { '2.1.100': 'holds', '2.1.201': 'violated', '2.1.202': 'holds' },
      'x.early': { '2.1.100': 'violated', '2.1.150': 'holds' },
      'x.terminal': { '2.1.100': 'holds' },
    },
    variants: { terminal: { 'x.terminal': { '2.1.100': 'holds', '2.1.202': 'violated' } }, 'claude-sonnet-4-6': {} },
    races: {},
  },
}));

const ruleOf = (id) => ({
  id,
  claim: id,
  source: { kind: 'observed' },
  since: '2.1.0',
  effect: 'high',
  scenario: { title: 't' },
});
const rules = ['x.breaks', 'x.passing', 'x.early', 'x.terminal', 'x.unmeasured'].map(ruleOf);
const compared = (from, to) => compareMeasured(rules, [from, to]);

test.each([
  ['x.breaks', '2.1.200', undefined, 'holds', false],
  ['x.breaks', '2.1.201', undefined, 'holds', true],
  ['x.breaks', '2.1.204', undefined, 'violated', false],
  ['x.breaks', '2.1.205', 'terminal', 'violated', true],
  ['x.breaks', '2.1.120', undefined, 'holds', true],
  ['x.early', '2.1.120', undefined, 'unknown', false],
  ['x.unmeasured', '2.1.200', undefined, 'unknown', false],
])('%s on %s (%s) is %s; inferred: %s', (rule, version, variant, verdict, inferred) => {
  expect(measurementOf(ruleOf(rule), version, variant)).toEqual({ verdict, inferred });
});

test('a violation that is only inferred in its mode is marked so, even on a measured build', () => {
  expect(measuredResult(ruleOf('x.terminal'), '2.1.205')).toMatchObject({
    verdict: 'violated',
    modes: { headless: 'holds', terminal: 'violated' },
    inferred: true,
  });
});

test('a rule about the terminal is measured only where its own scenario was played', () => {
  const rule = { ...ruleOf('x.early'), mode: 'terminal' };
  expect(['2.1.202', '2.1.205'].map((version) => measuredResult(rule, version).inferred)).toEqual([false, true]);
  expect(rangesOf(rule).at(-1)).toMatchObject({ from: '2.1.150', measured: 3 });
});

test('the note on coverage counts the releases that were measured in each mode', () => {
  expect(coverageText()).toMatch(/^Of the 5 releases .* 2 were measured headless and 1 in the terminal/);
});

test('a range ends at the last release that is known to be in it', () => {
  expect([rangesOf(ruleOf('x.breaks')), rangesOf(ruleOf('x.early'))[0]]).toEqual([
    [
      { from: '2.1.100', to: '2.1.202', verdict: 'holds', measured: 3 },
      { from: '2.1.204', to: '2.1.205', verdict: 'violated', measured: 2 },
    ],
    { from: '2.1.100', to: '2.1.100', verdict: 'violated', measured: 1 },
  ]);
});

test.each([
  ['2.1.206', 'check --on 2.1.206'],
  ['2.1.99', 'go from 2.1.100'],
  ['2.1.203', 'never published'],
  ['stable', 'no version'],
])('nothing is said of %s', (name, message) => expect(() => releaseNamed(name)).toThrow(message));

test('a comparison names the release of each change, and what came and went', () => {
  expect(compared('2.1.100', '2.1.205')).toMatchObject({
    changes: [
      { rule: 'x.breaks', kind: 'regression', release: '2.1.204', lastBefore: undefined },
      { rule: 'x.terminal', kind: 'regression', release: '2.1.202', mode: 'terminal' },
      { rule: 'x.early', kind: 'fix', release: '2.1.150', lastBefore: '2.1.100' },
    ],
    between: [{ rule: 'x.passing', verdict: 'violated', from: '2.1.201' }],
    uncompared: ['x.unmeasured'],
  });
  expect(compared('2.1.205', '2.1.202')).toMatchObject({
    compared: 4,
    unchanged: 3,
    changes: [{ rule: 'x.breaks', kind: 'fix', release: '2.1.204' }],
  });
});

test('the history has what changed in each release, newest first', () => {
  expect(
    historyOf(rules).map(({ version, changes }) => `${version} ${changes.map(({ rule, kind }) => `${rule} ${kind}`)}`),
  ).toEqual([
    '2.1.204 x.breaks regression',
    '2.1.202 x.terminal regression,x.passing fix',
    '2.1.201 x.passing regression',
  ]);
});

test.each([
  ['25000', 'compaction.total-budget'],
  ['25k', 'compaction.total-budget'],
  ['allowed-tools', 'grants.hold-in-turn'],
  ['skills survive compaction after resuming', 'compaction.after-resume'],
  ['IDENTICAL', 'dedup.identical-repeat'],
])('a search for %j finds %s', (query, id) => {
  expect(searcherOf(RULES)(query).map((place) => RULES[place].id)).toContain(id);
});

test('a search for a name with hyphens finds only that name, and nonsense finds nothing', () => {
  const search = searcherOf(RULES);
  expect(
    search('allowed-tools').filter((place) => !/\ballowed-tools/.test(RULES[place].id + RULES[place].claim)),
  ).toEqual([]);
  expect(['zzzqqq', 'the', '*(['].map(search)).toEqual([[], [], []]);
});
