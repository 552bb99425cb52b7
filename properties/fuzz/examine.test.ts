import { expect, test } from 'vitest';
import { parseScenario } from '../../harness/files/scenario-file.ts';
import { modelsOf } from '../../model/host/models.ts';
import { simulate } from '../../model/simulate.ts';
import { scenarios } from '../generators/scenarios.ts';
import { deviationsOf, modelSubject } from '../model-subject.ts';
import { judgeScenario } from '../run-scenarios.ts';
import { fuzz } from './fuzz.ts';

const DEVIATIONS = deviationsOf('2.1.358');

/** The model takes none of the switches that spare a build work. */
function play({ args, env, ...scenario }, deviations = DEVIATIONS, models = modelsOf()) {
  const end = args?.findIndex((arg) => arg === '--tools' || arg === '--no-session-persistence') ?? -1;
  const kept = Object.entries(env ?? {}).filter(([name]) => !/CHOKIDAR|GIT_|AUTO_MEMORY|CHECKPOINTING/.test(name));
  return simulate(
    { ...scenario, args: end < 0 ? args : args.slice(0, end), env: Object.fromEntries(kept) },
    deviations,
    undefined,
    models,
  );
}

/** Stands in for a build whose events of one kind are changed. */
function buildWith(kind, change, version = '2.1.358') {
  const run = async (scenario) => {
    const trace = play(scenario, deviationsOf(version), modelsOf(version));
    return {
      ...trace,
      events: trace.events.map((event) => (event.kind === kind ? { ...event, ...change(event, trace) } : event)),
    };
  };
  return { ...modelSubject(version), kind: 'build', run };
}

const earlierEffort = (event, { events }) =>
  events.slice(0, events.indexOf(event)).find(({ effort }) => effort === 'low')?.effort ?? event.effort;
const inOrder = (bodies, texts) => texts.filter((text) => !bodies.includes(text)).concat(bodies);

test.each([
  [
    'lifecycle.body-deferred',
    [],
    buildWith('context', (_, { setup }) => ({ system: Object.values(setup.files).map(String) })),
  ],
  [
    'differs from the model: fork text',
    ['forks'],
    buildWith('fork', ({ bodies }) => ({
      bodies: [bodies[0].replace('END', 'LOST')],
      texts: [bodies[0].replace('END', 'LOST')],
    })),
  ],
  [
    'differs from the model: context effort',
    ['models'],
    buildWith('context', (event, trace) => ({ effort: earlierEffort(event, trace) })),
  ],
  [
    'differs from the model: context order of bodies',
    [],
    buildWith('context', ({ bodies, texts }) => ({
      bodies: bodies.toReversed(),
      texts: inOrder(bodies.toReversed(), texts),
    })),
  ],
])('a build is not excused for: %s', async (signature, only, build) => {
  const { failures } = await fuzz(build, { seed: 1, runs: 20, scenarios: scenarios({ only, maxSteps: 10 }) });
  expect(failures.map((failure) => failure.signature)).toEqual([signature]);
  const scenario = parseScenario(failures[0].scenario);
  expect(
    [await build.run(scenario), await buildWith('fork', ({ bodies }) => ({ texts: bodies })).run(scenario)].map(
      (trace) => judgeScenario(scenario, trace).verdict,
    ),
  ).toEqual(['violated', 'holds']);
});

test('a rule that a build is known to break is excused only where the model breaks it too', async () => {
  const rule = 'grants.hold-in-turn';
  const options = {
    seed: 1,
    runs: 20,
    aim: [rule],
    shrinkTime: 0,
    scenarios: scenarios({ only: ['grants', 'pacing'], maxSteps: 12 }),
  };
  const honest = await fuzz(
    buildWith('tool', () => ({}), '2.1.240'),
    options,
  );
  expect([honest.failures, honest.known[rule] > 0]).toEqual([[], true]);
  const worse = await fuzz(
    buildWith('tool', () => ({ asked: true }), '2.1.240'),
    options,
  );
  expect(worse.failures.map((failure) => failure.rule)).toContain(rule);
});

test('without deviations, each saved failure passes once its own fault is mended, though the others stay', async () => {
  const mendings = {
    'compaction.after-resume': 'resume-forgets-invoked',
    'dedup.after-resume': 'resume-forgets-copies',
  };
  const { failures } = await fuzz(
    buildWith('invoke', () => ({})),
    { seed: 4, runs: 10, aim: Object.keys(mendings), deviations: false, shrinkTime: 1_000 },
  );
  for (const [rule, deviation] of Object.entries(mendings)) {
    const scenario = parseScenario(failures.find((failure) => failure.rule === rule).scenario);
    const mended = new Set([...DEVIATIONS].filter((id) => id !== deviation));
    expect([DEVIATIONS, mended].map((own) => judgeScenario(scenario, play(scenario, own)).verdict)).toEqual([
      'violated',
      'holds',
    ]);
  }
});
