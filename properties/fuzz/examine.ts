import { TOOLS } from '../../model/session/agents.ts';
import { judge } from '../../spec/judging/judge.ts';
import { type Proof, proofOf } from '../../spec/judging/proof.ts';
import type { Property } from '../../spec/judging/rule.ts';
import type { Violation } from '../../spec/judging/verdict.ts';
import type { Move, Scenario, Step } from '../../spec/language/scenario.ts';
import { OffScript, Unobservable } from '../../spec/language/subject.ts';
import type { Trace } from '../../spec/language/trace.ts';
import { type Coverage, compare } from './compare.ts';
import { withTellingExpectation } from './expectations.ts';
import { type RaceId, withoutWatcher } from './races.ts';
import type { Target } from './target.ts';
/** Something wrong in one run. The signature stays the same while the scenario is shrunk. */
export interface Anomaly {
  signature: string;
  /** The invariant that was broken, or else the aspect that differed. */
  rule?: string;
  aspect?: string;
  /** The scenario can be made to fail for this reason, and to pass once that is mended. */
  isTelling?: boolean;
  step: number;
  proof: Proof;
}

export interface Examination {
  anomalies: Anomaly[];
  /** For each of the target's rules, how often it was exercised. */
  exercised: number[];
  /** The invariants that were violated only as expected. */
  known: string[];
  coverage?: Coverage;
  trace?: Trace;
}

const stepOf = (trace: Trace, { events }: Violation): number => trace.events[Math.max(...events)]?.step ?? 0;

/** The first violation that the model's own trace lacks. From `endedAt` on, the two traces are no longer of one session. */
function unpredicted(
  rule: Property,
  violations: Violation[],
  trace: Trace,
  prediction: Trace,
  endedAt = Infinity,
): Violation | undefined {
  // A race may move tokens from one skill to another.
  const keyIn = (whose: Trace, violation: Violation): string =>
    `${stepOf(whose, violation)} ${violation.expected.replace(/\d+/g, '')}`;
  const predicted = judge(rule, prediction).violations.map((violation) => keyIn(prediction, violation));
  return violations.find((violation) => {
    const place = predicted.indexOf(keyIn(trace, violation));
    if (place >= 0) predicted.splice(place, 1);
    return place < 0 && stepOf(trace, violation) < endedAt;
  });
}

function holdsOnceMended(target: Target, scenario: Scenario, rule: Property): boolean {
  try {
    return judge(rule, target.predictMended(scenario, rule.id)).verdict === 'holds';
  } catch (error) {
    // The model may be unable to play what the subject could, or its session may go another way than the script.
    if (error instanceof Unobservable || error instanceof OffScript) return false;
    throw error;
  }
}

/** `surpriseAmong` picks from the violations of a rule that is excused. */
function judged(
  target: Target,
  scenario: Scenario,
  trace: Trace,
  surpriseAmong?: (violations: Violation[], rule: Property) => Violation | undefined,
): Examination {
  const examination: Examination = { anomalies: [], exercised: [], known: [], trace };
  for (const rule of target.rules) {
    const { exercised, violations } = judge(rule, trace);
    examination.exercised.push(exercised);
    if (violations.length === 0) continue;
    const surprise = target.excused.has(rule.id) ? surpriseAmong?.(violations, rule) : violations[0];
    if (!surprise) examination.known.push(rule.id);
    else {
      const isTelling = holdsOnceMended(target, scenario, rule);
      examination.anomalies.push({
        signature: rule.id,
        rule: rule.id,
        isTelling,
        step: stepOf(trace, surprise),
        proof: proofOf(trace, surprise),
      });
    }
  }
  return examination;
}

function compared(
  target: Target,
  scenario: Scenario,
  trace: Trace,
  prediction: Trace,
  races: ReadonlySet<RaceId>,
): Examination {
  const { difference, coverage, endedAt } = compare(prediction, trace, races);
  const lastStep = difference ? difference.step + 1 : endedAt;
  const examination = judged(target, scenario, trace, (violations, rule) =>
    unpredicted(rule, violations, trace, prediction, lastStep),
  );
  if (difference && !examination.anomalies.some(({ step }) => step <= difference.step)) {
    const { aspect, step, index, predicted, seen } = difference;
    const events = trace.events.flatMap((event, place) => (place <= index && event.step === step ? place : []));
    const proof = proofOf(trace, { events, expected: `${predicted}, as the model predicts`, seen });
    const isTelling = withTellingExpectation(scenario, prediction, trace, difference) !== undefined;
    examination.anomalies.push({ signature: `differs from the model: ${aspect}`, aspect, isTelling, step, proof });
  }
  return { ...examination, coverage };
}

function offScript({ message }: OffScript): Examination {
  const [, step = '1', cause = ''] = /^step (\d+): (.*)/.exec(message) ?? [];
  const proof = { steps: [], expected: `step ${step} runs as scripted`, seen: cause };
  return {
    anomalies: [{ signature: `left the script: ${cause.replace(/\d+ /, '')}`, step: Number(step) - 1, proof }],
    exercised: [],
    known: [],
  };
}

function delegates(step: Step): boolean {
  const moves = 'say' in step ? (step.claude ?? []) : [];
  const calls = moves.flatMap((move): Move[] => ('parallel' in move ? move.parallel : [move]));
  return calls.some((call) => 'tool' in call && call.tool === 'Agent');
}

/** The same session with less for a build to do: nothing that the model covers depends on what is left out. */
function lean(scenario: Scenario): Scenario {
  const switches = ['GIT_INSTRUCTIONS', 'AUTO_MEMORY', 'FILE_CHECKPOINTING', 'BACKGROUND_TASKS'].map((name) => [
    `CLAUDE_CODE_DISABLE_${name}`,
    '1',
  ]);
  const env = { ...scenario.env, ...Object.fromEntries(switches) };
  const saving =
    scenario.terminal || scenario.steps.some((step) => 'restart' in step) ? [] : ['--no-session-persistence'];
  const tools = [...TOOLS, ...(scenario.steps.some(delegates) ? ['Agent'] : [])].join(',');
  return { ...scenario, env, args: [...(scenario.args ?? []), ...saving, '--tools', tools] };
}

/** Rejects if the scenario cannot be played, or the subject broke. */
export async function examine(target: Target, session: Scenario, exact = false): Promise<Examination> {
  const { subject, races } = target;
  const scenario = target.prepare(session);
  const prediction = races && target.predict(scenario);
  try {
    if (!prediction) return judged(target, scenario, await subject.run(scenario));
    const trace = await subject.run(exact ? scenario : withoutWatcher(lean(scenario)));
    return compared(target, scenario, { ...trace, setup: prediction.setup }, prediction, races);
  } catch (error) {
    if (error instanceof OffScript) return offScript(error);
    throw error;
  }
}
