import { expect, test } from 'vitest';
import { DEVIATIONS } from '../../model/deviations.ts';
import { simulate } from '../../model/simulate.ts';
import { RULES } from '../../spec/catalogue.ts';
import { judgeExpectations } from '../../spec/judging/expectations.ts';
import { deviationsOf } from '../model-subject.ts';
import { firstDifference } from '../testing/difference.ts';
import { withTellingExpectation } from './expectations.ts';

// Each deviation stands in for a fault that nobody has found yet.
const faults = Object.entries(DEVIATIONS).flatMap(([id, { rule }]) => {
  const { steps, ...witness } = RULES.find((other) => other.id === rule).scenario;
  const written = JSON.stringify({ ...witness, steps: steps.map(({ expect: _, ...step }) => step) });
  // Memory is marked as in a generated scenario.
  const scenario = JSON.parse(written.replace(/(\w+)-MEMORY/g, 'MEMORY-$1.'));
  const faulty = ['2.1.358', '2.1.240', '2.1.201', '2.1.300', '2.1.361']
    .map(deviationsOf)
    .find((deviations) => deviations.has(id));
  const right = simulate(scenario, new Set([...faulty].filter((other) => other !== id)));
  const wrong = simulate(scenario, faulty);
  return firstDifference(right, wrong) ? [{ id, scenario, right, wrong }] : [];
});

test.each(faults)('an expectation is found that tells the fault $id', ({ scenario, right, wrong }) => {
  const told = withTellingExpectation(scenario, right, wrong, firstDifference(right, wrong));
  expect([right, wrong].map((trace) => told && judgeExpectations(told, trace).verdict)).toEqual(['holds', 'violated']);
});
