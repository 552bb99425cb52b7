import fc from 'fast-check';

/** Each run switches about half of these on. Bugs hide behind features that crowd each other out. */
export const FEATURES = [
  'tree',
  'clashes',
  'personal',
  'commands',
  'links',
  'addedFolder',
  'plugin',
  'gitignore',
  'strays',
  'gates',
  'overrides',
  'paths',
  'labels',
  'oddHeaders',
  'longDescriptions',
  'listingBudget',
  'placeholders',
  'oddArguments',
  'injection',
  'grants',
  'permissionRules',
  'disallowed',
  'models',
  'forks',
  'sizes',
  'scripts',
  'compaction',
  'window',
  'restarts',
  'clear',
  'edits',
  'pacing',
  'parallel',
  'interjections',
  'memory',
] as const;

export type Feature = (typeof FEATURES)[number];

/** Some rules need several features together and few others, which chance alone seldom gives. */
export const THEMES: Feature[][] = [
  ['tree', 'clashes'],
  ['tree', 'clashes', 'personal', 'commands'],
  ['tree', 'restarts'],
  ['grants', 'permissionRules'],
  ['sizes', 'compaction'],
];

/** An index into whatever choices there are when the plan is carried out. It shrinks towards the plainest. */
const choice = fc.noBias(fc.nat(1_000_000));

const skillPlan = fc.record({
  place: choice,
  name: choice,
  gate: choice,
  header: choice,
  description: choice,
  tools: choice,
  body: choice,
  size: choice,
});
const stepPlan = fc.record({
  kind: choice,
  target: choice,
  args: choice,
  calls: fc.array(fc.tuple(choice, choice, choice), { maxLength: 3 }),
});

export const MOST_STEPS = 64;

/** Plans name nothing: `realise` resolves their indexes against the files and the session so far. */
export const plans = fc.record({
  features: fc.noBias(fc.tuple(...FEATURES.map(() => fc.boolean()))),
  theme: choice,
  start: choice,
  options: choice,
  skills: fc.noBias(fc.array(skillPlan, { minLength: 1, maxLength: 14, size: 'max' })),
  steps: fc.noBias(fc.array(stepPlan, { minLength: 1, maxLength: MOST_STEPS, size: 'max' })),
});

export type Plan = typeof plans extends fc.Arbitrary<infer Value> ? Value : never;
export type SkillPlan = Plan['skills'][number];
export type StepPlan = Plan['steps'][number];
export type Has = (feature: Feature) => boolean;

export function pick<T>(index: number, choices: readonly T[]): T {
  return choices[index % choices.length] as T;
}

/** A further index, independent of the first for any small number of choices. */
export function next(index: number): number {
  return Math.floor(index / 97);
}

/** The choices, if a feature is on. */
export function when<T>(on: boolean, ...choices: T[]): T[] {
  return on ? choices : [];
}
