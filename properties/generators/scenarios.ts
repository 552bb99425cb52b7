import fc from 'fast-check';
import type { Scenario } from '../../spec/scenario.ts';
import { FEATURES, type Feature, type Has, next, type Plan, plans, THEMES } from './plan.ts';
import { planProject } from './project.ts';
import { StepWriter } from './steps.ts';

/** What a session keeps through these is the likeliest to break, so the first runs of a search all have them. */
const UPHEAVALS: Feature[] = ['restarts', 'compaction'];
const OPENING_RUNS = 30;

export function realise(plan: Plan, added: readonly Feature[] = []): Scenario {
  const theme = THEMES[plan.theme % (3 * THEMES.length)];
  const on = new Set([
    ...added,
    ...(theme ?? []),
    ...FEATURES.filter((_, index) => plan.features[index] && (!theme || (index + next(plan.theme)) % 4 === 0)),
  ]);
  const has: Has = (feature) => on.has(feature);
  const project = planProject(plan, has);
  const writer = new StepWriter(project, has);
  for (const step of plan.steps) writer.write(step);
  return { title: 'A generated session', ...project.scenario, steps: [...writer.steps, { say: 'the end' }] };
}

/** Directory trees and sessions over everything that the model covers. */
export const scenarios: fc.Arbitrary<Scenario> = plans.map((plan) => realise(plan));

/** The scenario of one run. It depends on the seed and the run's number alone, so runs can be shared out freely. */
export function scenarioAt(seed: number, run: number): Scenario {
  const [plan] = fc.sample(plans, {
    seed: Math.imul(seed, 0x9e3779b1) ^ Math.imul(run + 1, 0x85ebca6b),
    numRuns: 1,
  });
  return realise(plan as Plan, run < OPENING_RUNS ? UPHEAVALS : []);
}
