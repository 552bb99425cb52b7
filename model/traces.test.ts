import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { scenarioAt } from '../properties/generators/scenarios.ts';
import { RULES } from '../spec/catalogue.ts';
import { perText } from '../spec/memo.ts';
import { deviationsOf } from './deviations.ts';
import { simulate } from './simulate.ts';
import { CASES, scenarioOfCase } from './testing/cases.ts';

const hash = (text) => createHash('sha256').update(text).digest('hex').slice(0, 6);
const rememberedHash = perText(hash);

function compact(_, value) {
  if (value instanceof Map) return [...value];
  return typeof value === 'string' && value.length > 200 ? rememberedHash(value) : value;
}

function digest(scenario, version) {
  try {
    return hash(JSON.stringify(simulate(scenario, version && deviationsOf(version)).events, compact));
  } catch (error) {
    return hash(`${error.constructor.name}: ${error.message}`);
  }
}

const digests = (scenario) =>
  [undefined, '2.1.201', '2.1.240', '2.1.358'].map((version) => digest(scenario, version)).join(' ');

// The tests on real builds show that these traces are right. These hold them still without a build, in seconds.
test.each(Object.keys(CASES))('case: %s', (title) => {
  expect(digests(scenarioOfCase(title))).toMatchSnapshot();
});

test.each([...new Map(RULES.map(({ scenario }) => [scenario, [scenario.title, scenario]])).values()])(
  'witness: %s',
  (_, scenario) => {
    expect(digests(scenario)).toMatchSnapshot();
  },
);

test.each([...Array(40).keys()])('generated session %i', (run) => {
  expect(digests(scenarioAt(1, run))).toMatchSnapshot();
});
