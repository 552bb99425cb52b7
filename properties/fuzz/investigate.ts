import { availableParallelism } from 'node:os';
import { scenarioText } from '../../harness/files/scenario-file.ts';
import type { FuzzFailure } from '../../reports/schema/result.ts';
import { withProfile } from '../../spec/language/profile.ts';
import type { Scenario } from '../../spec/language/scenario.ts';
import { type Anomaly, examine } from './examine.ts';
import { withTellingExpectation } from './expectations.ts';
import type { Sighting } from './search.ts';
import { type Specimen, shrink } from './shrink.ts';
import type { Target } from './target.ts';

const CONFIRMATIONS = 3;
const RUNS_FOR_A_RATE = 10;

async function withExpectation(target: Target, { scenario, anomaly }: Specimen): Promise<Scenario | undefined> {
  const { trace } = await examine(target, scenario, true);
  const right = anomaly.rule ? target.predictMended(scenario, anomaly.rule) : target.predict(scenario);
  return trace && withTellingExpectation(scenario, right, trace, anomaly);
}

/** The scenario with what makes it fail under `run` for the reason in its title, and pass once that alone is mended. */
async function savedForm(target: Target, { scenario: untitled, anomaly }: Specimen): Promise<Scenario> {
  const { rule, aspect, isTelling, signature, step: failing } = anomaly;
  const scenario = {
    ...target.prepare(untitled),
    terminal: untitled.terminal,
    title: target.rules.find(({ id }) => id === rule)?.claim ?? `A session that ${signature}`,
  };
  const told =
    rule && isTelling ? undefined : await withExpectation(target, { scenario, anomaly }).catch(() => undefined);
  if (told) return told;
  if (rule) return { ...scenario, invariants: [rule] };
  if (aspect) return { ...scenario, title: `${scenario.title}, in a way that no expectation can state` };
  const steps = scenario.steps.map((step, index) =>
    index === failing && 'say' in step ? { ...step, expect: { requested: true } } : step,
  );
  return { ...scenario, steps };
}

/** Shrinks a failure until the deadline, then sees how often it repeats. */
export async function investigate(
  target: Target,
  { run, hits, ...first }: Sighting,
  deadline: number,
): Promise<FuzzFailure> {
  const { signature, rule, isTelling } = first.anomaly;
  const isAlike = (other: Anomaly): boolean =>
    other.signature === signature && (other.isTelling === true || !isTelling);
  const reproduce = (scenario: Scenario, exact = false): Promise<Anomaly | undefined> =>
    examine(target, scenario, exact).then(
      ({ anomalies }) => anomalies.find(isAlike),
      () => undefined,
    );
  const shrunk = await shrink(first, reproduce, deadline, target.subject.kind === 'build' ? availableParallelism() : 1);
  const failuresIn = async (runs: number): Promise<number> =>
    (await Promise.all(Array.from({ length: runs }, () => reproduce(shrunk.scenario, true)))).filter(Boolean).length;
  const repeated = { runs: CONFIRMATIONS, failed: await failuresIn(CONFIRMATIONS) };
  const flaky = repeated.failed < repeated.runs;
  if (flaky) {
    repeated.failed += await failuresIn(RUNS_FOR_A_RATE - CONFIRMATIONS);
    repeated.runs = RUNS_FOR_A_RATE;
  }
  const scenario = scenarioText(withProfile(await savedForm(target, shrunk), target.subject));
  return {
    signature,
    rule,
    run,
    hits,
    repeated,
    flaky,
    shrunk: shrunk.isSmallest,
    proof: shrunk.anomaly.proof,
    scenario,
  };
}
