import { expect, test } from 'vitest';
import { parseScenario, scenarioText } from '../harness/files/scenario-file.ts';
import { simulate } from '../model/simulate.ts';
import { buildThatKeeps } from '../properties/counter-cases.ts';
import { judgeScenario } from '../properties/run-scenarios.ts';
import { answerOn, changesOf, SHIPPED } from '../reports/shipped.ts';
import { isVersion } from '../support/version.ts';
import { FAMILIES, RULES, selectRules } from './catalogue.ts';
import { judge } from './judging/judge.ts';
import { familyOf } from './judging/rule.ts';
import { standaloneScenario } from './judging/standalone.ts';
import { expectationsOf } from './language/scenario.ts';

test('rules have distinct ids in a known family, and a claim of one sentence', () => {
  expect(new Set(RULES.map(({ id }) => id)).size).toBe(RULES.length);
  for (const { id, claim, since } of RULES) {
    expect(id).toMatch(/^[a-z]+\.[a-z]+(-[a-z]+)*$/);
    expect(FAMILIES).toContain(familyOf(id));
    expect(claim, id).toMatch(/^[^\n]+\.$/);
    expect(isVersion(since), id).toBe(true);
  }
});

test('every scenario is one that a user could write, and its expectations name its own rules', () => {
  for (const scenario of new Set(RULES.map((rule) => rule.scenario))) {
    expect(parseScenario(scenarioText(scenario))).toEqual(scenario);
    const own = RULES.filter((rule) => rule.scenario === scenario).map(({ id }) => id);
    for (const expectation of scenario.steps.flatMap(expectationsOf)) {
      expect(expectation.rule ?? expectation.control, scenario.title).toBeDefined();
      expect(own).toEqual(expect.arrayContaining([expectation.rule ?? []].flat()));
    }
  }
});

test('a rule stands alone as a scenario with the same verdict', () => {
  for (const rule of selectRules(['dedup.*', 'rendering.escape'])) {
    const scenario = parseScenario(scenarioText(standaloneScenario(rule)));
    expect(judgeScenario(scenario, simulate(scenario)).verdict, rule.id).toBe(
      judge(rule, simulate(rule.scenario)).verdict,
    );
  }
});

test('patterns select by id or family, and one that matches nothing is refused', () => {
  expect(selectRules(['grants.hold-in-tur?']).map(({ id }) => id)).toEqual(['grants.hold-in-turn']);
  expect(selectRules(['dedup'])).toEqual(selectRules(['dedup.*']));
  expect(() => selectRules(['dedup.*', 'dedup(.'])).toThrow('no rule matches dedup(.');
});

test('every example has a counter-case that differs from it, or a reason why it can have none', () => {
  const lacking = RULES.filter((rule) => rule.form === 'example' && buildThatKeeps(rule) && !rule.counter);
  expect(lacking.map(({ id }) => id)).toEqual([]);
  for (const { id, counter, scenario } of RULES) {
    if (typeof counter === 'function') expect(counter(scenario), id).not.toEqual(scenario);
    else if (counter) expect(counter.none, id).toMatch(/\w+ \w+/);
  }
});

test('every rule that a build from 2.1.200 on breaks says what happens instead', () => {
  const isBroken = ({ id }) => SHIPPED.releases.some((version) => answerOn(changesOf(id), version) === 'violated');
  expect(RULES.filter((rule) => !rule.instead && isBroken(rule)).map(({ id }) => id)).toEqual([]);
});
