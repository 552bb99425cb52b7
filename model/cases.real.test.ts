import { beforeAll, describe, test } from 'vitest';
import { buildSubject } from '../harness/build-subject.ts';
import { withoutWatcher } from '../properties/fuzz/races.ts';
import { deviationsOf } from '../properties/model-subject.ts';
import { firstDifference } from '../properties/testing/difference.ts';
import { judgeExpectations } from '../spec/judging/expectations.ts';
import { modelsOf } from './host/models.ts';
import { PARTS } from './session/parts.ts';
import { simulate } from './simulate.ts';
import { LATE_BUILDS } from './testing/cases/late-builds.ts';
import { CASES, scenarioOfCase } from './testing/cases.ts';

// The oldest build, which is slower, plays every other case.
describe.each([
  ['2.1.240', Object.keys(CASES).filter((_, index) => index % 2 === 0)],
  ['2.1.358', Object.keys(CASES)],
  ['2.1.361', Object.keys(LATE_BUILDS)],
])('%s', (version, titles) => {
  let subject;
  beforeAll(async () => {
    subject = await buildSubject(version);
  });

  test.concurrent.for(titles)('does what the model does with: %s', async (title, { expect }) => {
    const scenario = scenarioOfCase(title);
    const trace = await subject.run(withoutWatcher(scenario));
    expect(judgeExpectations(scenario, trace)).toMatchObject({ verdict: 'holds', violations: [] });
    expect(
      firstDifference(simulate(scenario, deviationsOf(version), PARTS, modelsOf(version)), trace, version),
    ).toBeUndefined();
  });
});
