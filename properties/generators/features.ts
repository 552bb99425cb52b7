import fc from 'fast-check';
import { oneIn, oneOf } from './choices.ts';

/** Most invariants say nothing of a session with one of these, which only the comparison with the model then judges. */
const RARE = ['mainAgent', 'pluginCommands', 'sdk'] as const;
const RARELY = 12;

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
  'markdown',
  'awkwardNames',
  'installed',
  'subagents',
  ...RARE,
] as const;

export type Feature = (typeof FEATURES)[number];

/** Some rules need several features together and few others, which chance alone seldom gives. */
const THEMES: Feature[][] = [
  ['tree', 'clashes'],
  ['tree', 'clashes', 'personal', 'commands'],
  ['tree', 'restarts'],
  ['grants', 'permissionRules'],
  ['sizes', 'compaction'],
];

export type Has = (feature: Feature) => boolean;

const aboutOneIn = (chances: number): fc.Arbitrary<Feature[]> =>
  fc
    .tuple(...FEATURES.map((feature) => oneIn(RARE.some((rare) => rare === feature) ? RARELY : chances)))
    .map((switches) => FEATURES.filter((_, index) => switches[index]));

export const featureSets: fc.Arbitrary<Feature[]> = oneOf(
  [2, aboutOneIn(2)],
  [1, fc.tuple(fc.constantFrom(...THEMES), aboutOneIn(8)).map((sets) => sets.flat())],
);
