import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { buildSubject } from '../harness/build-subject.ts';
import { DEVIATIONS } from '../model/deviations.ts';
import { modelsOf } from '../model/host/models.ts';
import { PARTS } from '../model/session/parts.ts';
import { simulate } from '../model/simulate.ts';
import { withExpectations } from '../reports/baseline.ts';
import { shippedVerdict } from '../reports/shipped.ts';
import { RULES } from '../spec/catalogue.ts';
import { judge } from '../spec/judging/judge.ts';
import { modesOf } from '../spec/judging/rule.ts';
import { inMode, profileOf, SONNET_4_6 } from '../spec/language/profile.ts';
import { checkRules } from './check.ts';
import { buildThatKeeps, flawOfCounterCase } from './counter-cases.ts';
import { withoutWatcher } from './fuzz/races.ts';
import { measureModel } from './model-facts.ts';
import { deviationsOf, modelSubject } from './model-subject.ts';
import { corruptions, uncontrolled } from './testing/corrupt.ts';
import { firstDifference } from './testing/difference.ts';

const CORE = {
  'discovery.upward-only': 'holds',
  'discovery.nested-on-access': 'holds',
  'dedup.identical-repeat': 'holds',
  'dedup.only-identical': 'holds',
  'grants.hold-in-turn': 'holds',
  'grants.cleared-on-next-message': 'holds',
  'compaction.latest-invocation': 'holds',
  'compaction.per-skill-cap': 'holds',
  'compaction.total-budget': 'holds',
  'compaction.most-recent-first': 'holds',
  'dedup.after-resume': 'violated',
  'compaction.after-resume': 'violated',
  'dedup.typed-repeat': 'violated',
};

const differsOn = (version, { id, since }) =>
  shippedVerdict(id, since, version) !== shippedVerdict(id, since, '2.1.358');
const SAMPLED = new Set([...new Set(RULES.map(({ scenario }) => scenario))].filter((_, index) => index % 4 === 0));
const isHeadless = (rule) => modesOf(rule, profileOf())[0] === 'headless';

/** The baseline's script plays everything everywhere. Here one build plays every rule, and the rest is a sample. */
const PLAYS = {
  '2.1.358': ['2.1.358', 'headless', RULES],
  '2.1.358 in the terminal': [
    '2.1.358',
    'terminal',
    RULES.filter(
      (rule) =>
        /^(rewind|lifecycle)\./.test(rule.id) ||
        (isHeadless(rule) &&
          rule.scenario.terminal === undefined &&
          !rule.mode &&
          (rule.id in CORE || SAMPLED.has(rule.scenario))),
    ),
  ],
  '2.1.361': [
    '2.1.361',
    'headless',
    RULES.filter((rule) => differsOn('2.1.361', rule) || /^listing.budget|default-agent/.test(rule.id)),
  ],
  '2.1.240': [
    '2.1.240',
    'headless',
    RULES.filter((rule) => isHeadless(rule) && (rule.id in CORE || differsOn('2.1.240', rule))),
  ],
};
const PINNED = ['2.1.358', '2.1.240', '2.1.361'];

const runs = new Map();
/** For each pinned build, the trace of each scenario, by its title and whether it was played in the terminal. */
const traces = new Map(PINNED.map((version) => [version, new Map()]));
const ruleOf = (id) => RULES.find((rule) => rule.id === id);
const keyOf = ({ title, terminal }) => `${title} ${terminal}`;
const traceOf = (version, rule, mode = modesOf(rule, profileOf())[0]) =>
  traces.get(version)?.get(keyOf(inMode(rule.scenario, mode)));

beforeAll(async () => {
  for (const [name, [version, mode, rules]] of Object.entries(PLAYS)) {
    const subject = await buildSubject(version, { mode });
    const run = async (scenario) => {
      const trace = await subject.run(scenario);
      traces.get(version).set(keyOf(scenario), trace);
      return trace;
    };
    runs.set(name, withExpectations(await checkRules({ ...subject, run }, rules)));
  }
}, 500_000);

describe.each(Object.entries(PLAYS))('the catalogue on %s', (name, [version, mode, rules]) => {
  test('gives the verdicts of the baseline, with no error and few unknown', () => {
    const { results } = runs.get(name);
    expect(results.filter(({ expected }) => !expected)).toEqual([]);
    expect(
      results.filter(({ verdict, instead }) => verdict === 'violated' && !instead).map(({ rule }) => rule),
    ).toEqual([]);
    expect(results.filter(({ verdict }) => verdict === 'unknown').length).toBeLessThan(RULES.length * 0.03);
  });

  test('gives the verdicts of the model with its deviations, wherever the model has one', async () => {
    const predicted = (await checkRules(modelSubject(version, profileOf({ mode })), rules)).results;
    const actual = runs.get(name).results;
    const disagreeing = predicted.filter(
      ({ modes }, index) =>
        !actual[index].race &&
        Object.entries(modes).some(
          ([mode, verdict]) => verdict !== 'unknown' && verdict !== (actual[index].modes[mode] ?? verdict),
        ),
    );
    expect(disagreeing.map(({ rule }) => rule)).toEqual([]);
  });
});

test('2.1.358 gives the verdicts of the core rules', () => {
  expect(Object.fromEntries(runs.get('2.1.358').results.map(({ rule, verdict }) => [rule, verdict]))).toMatchObject(
    CORE,
  );
});

test.each([
  ['2.1.358', SONNET_4_6, { model: SONNET_4_6 }],
  ['2.1.240', 'terminal', { mode: 'terminal' }],
  ['2.1.361', 'terminal', { mode: 'terminal' }],
])('%s gives the verdicts that the baseline has for %s alone', async (version, variant, profile) => {
  const differs = ({ id, since }) => shippedVerdict(id, since, version) !== shippedVerdict(id, since, version, variant);
  const { results } = withExpectations(await checkRules(await buildSubject(version, profile), RULES.filter(differs)));
  expect([results.length > 1, results.filter(({ expected }) => !expected)]).toEqual([true, []]);
});

test.each(PINNED)('what the model knows of the default model is so on %s', async (version) => {
  expect(await measureModel(await buildSubject(version))).toEqual(modelsOf(version).session);
});

test('no invariant misfires on a scenario that is played only in the terminal', () => {
  const inTerminal = [...traces.get('2.1.358').values()].filter(({ setup }) => setup.terminal);
  const kept = RULES.filter(
    ({ id, form, since }) => form === 'invariant' && shippedVerdict(id, since, '2.1.358', 'terminal') === 'holds',
  );
  const broken = kept.filter((rule) => inTerminal.some((trace) => judge(rule, trace).verdict === 'violated'));
  expect([inTerminal.length > 20, broken.map(({ id }) => id)]).toEqual([true, []]);
});

test('what the build sends by itself is marked so', () => {
  const events = [...traces.get('2.1.358').values()].flatMap((trace) => trace.events);
  const marked = events.filter(({ unprompted }) => unprompted).map(({ text, skill }) => text ?? skill);
  expect(marked.sort()).toEqual(['/deploy', '/guide', '/job', 'guide', 'job']);
});

test('2.1.201 repeats an identical skill, before that was promised', async () => {
  const { results } = await checkRules(await buildSubject('2.1.201'), [ruleOf('dedup.identical-repeat')]);
  expect(results[0]).toMatchObject({ verdict: 'violated', scored: false });
});

test('2.1.240 loses a grant only on a paced reply', async () => {
  const rule = ruleOf('grants.hold-in-turn');
  expect(judge(rule, traceOf('2.1.240', rule)).verdict).toBe('violated');
  expect(judge(rule, await (await buildSubject('2.1.240')).run({ ...rule.scenario, pace: 0 })).verdict).toBe('holds');
});

test('2.1.0, which runs under node, is a subject too', async () => {
  const { results } = await checkRules(
    await buildSubject('2.1.0'),
    ['visibility.default', 'rendering.arguments-appended'].map(ruleOf),
  );
  expect(results.map(({ verdict }) => verdict)).toEqual(['holds', 'holds']);
});

test('every example can fail: on a build, or on a corrupted trace', () => {
  const unfailing = RULES.filter((rule) => {
    const trace = traceOf('2.1.358', rule);
    if (rule.form !== 'example' || !trace || judge(rule, trace).verdict === 'violated') return false;
    return ![...corruptions(rule, trace)].some(
      (corrupted) => judge(uncontrolled(rule), corrupted).verdict === 'violated',
    );
  });
  expect(unfailing.map(({ id }) => id)).toEqual([]);
});

test.each(Object.entries(DEVIATIONS))(
  'the deviation %s is needed to predict the scenario of its rule',
  async (id, { rule, mode }) => {
    const version = [...PINNED, '2.1.201'].find((pinned) => deviationsOf(pinned).has(id)) ?? '2.1.300';
    expect(deviationsOf(version).has(id), 'no pinned build has it').toBe(true);
    const scenario = inMode(ruleOf(rule).scenario, mode ?? 'headless');
    const recorded = scenario.steps.some((step) => step.write) ? undefined : traceOf(version, ruleOf(rule), mode);
    const predict = (deviations) => simulate(scenario, deviations, PARTS, modelsOf(version));
    const trace = recorded ?? (await (await buildSubject(version)).run(withoutWatcher(scenario)));
    const isPredictedBy = (deviations) => {
      const prediction = predict(deviations);
      return (
        !firstDifference(prediction, trace) &&
        judge(ruleOf(rule), prediction).verdict === judge(ruleOf(rule), trace).verdict
      );
    };
    expect(firstDifference(predict(deviationsOf(version)), trace)).toBeUndefined();
    expect(isPredictedBy(deviationsOf(version))).toBe(true);
    expect(isPredictedBy(new Set([...deviationsOf(version)].filter((other) => other !== id)))).toBe(false);
  },
);

test('a sample of the counter-cases fail as they must', async () => {
  const examples = RULES.filter(
    (rule) =>
      typeof rule.counter === 'function' &&
      buildThatKeeps(rule) === '2.1.358' &&
      !/watch/.test(JSON.stringify(rule.scenario.steps)),
  );
  const [sample] = fc.sample(fc.shuffledSubarray(examples, { minLength: 12, maxLength: 12 }), {
    seed: 2027,
    numRuns: 1,
  });
  const subject = await buildSubject('2.1.358');
  const flaws = await Promise.all(sample.map(async (rule) => [rule.id, await flawOfCounterCase(rule, subject)]));
  expect(flaws.filter(([, flaw]) => flaw)).toEqual([]);
});
