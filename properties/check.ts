import type { Result, Run } from '../reports/schema/result.ts';
import { isAlwaysLost } from '../reports/shipped.ts';
import { standingOf } from '../reports/standing.ts';
import { insteadIn, judge } from '../spec/judging/judge.ts';
import { proofOf, screenOf } from '../spec/judging/proof.ts';
import { familyOf, isPromisedFor, modesOf, type Rule, urlOf } from '../spec/judging/rule.ts';
import type { Judgement } from '../spec/judging/verdict.ts';
import { isJudged, undecided } from '../spec/judging/verdict.ts';
import { abbreviate } from '../spec/language/paths.ts';
import { flagsOf, inMode, MODES, type Mode } from '../spec/language/profile.ts';
import type { Scenario } from '../spec/language/scenario.ts';
import { infoOf, OffScript, type Subject, Unobservable } from '../spec/language/subject.ts';
import type { Trace } from '../spec/language/trace.ts';
import { messageOf } from '../support/errors.ts';
import { perObject } from '../support/memo.ts';
import { isBefore } from '../support/version.ts';
import { commandLine } from './command-line.ts';
import { unlessUnconfirmed } from './confirmed.ts';
import { budgetsOf, evidenceFor } from './evidence.ts';
import { overModes } from './modes.ts';

export interface CheckOptions {
  /** Adds an estimate of real tokens to each budget. */
  estimates?: boolean;
  onProgress?: (done: number, total: number) => void;
}

export type Played = { trace: Trace } | { error: unknown };

const PROOFS_KEPT = 3;
const RACED = 'a race in the build decides it';

export function played(subject: Subject, scenario: Scenario): Promise<Played> {
  return subject.run(scenario).then(
    (trace) => ({ trace }),
    (error: unknown) => ({ error }),
  );
}

/** The part of a result that comes from the run. */
export function findingOf(
  outcome: Played,
  judgeTrace: (trace: Trace) => Judgement,
): Pick<Result, 'verdict' | 'reason' | 'proofs' | 'amounts' | 'skipped' | 'screen'> {
  if ('error' in outcome) {
    const reason = abbreviate(messageOf(outcome.error));
    return outcome.error instanceof Unobservable
      ? { verdict: 'unknown', reason, skipped: true }
      : { verdict: 'error', reason, screen: screenOf(outcome.error) };
  }
  const { verdict, reason, violations, amounts } = judgeTrace(outcome.trace);
  const proofs = violations.slice(0, PROOFS_KEPT).map((violation) => proofOf(outcome.trace, violation));
  return { verdict, reason, ...(proofs.length > 0 && { proofs }), ...(Object.keys(amounts).length > 0 && { amounts }) };
}

export const isPromisedOn = ({ version }: Subject, rule: Rule): boolean => isPromisedFor(rule, version);

function isPastRace(rule: Rule, { kind, version }: Subject, mode: Mode): boolean {
  const race = rule.form === 'example' && kind === 'build' ? rule.pastRace : undefined;
  return race?.mode === mode && version !== undefined && isBefore(version, race.until);
}

async function resultOf(
  rule: Rule,
  subject: Subject,
  mode: Mode,
  outcomes: Played[],
  options: CheckOptions,
): Promise<Result> {
  const isPromised = subject.version === undefined || !isBefore(subject.version, rule.since);
  const judgeTrace = perObject((trace: Trace) =>
    isPastRace(rule, subject, mode) ? undecided('unknown', RACED) : judge(rule, trace),
  );
  const findings = outcomes
    .slice(0, rule.race?.runs ?? 1)
    .map((outcome) => ({ outcome, finding: findingOf(outcome, judgeTrace) }));
  const undecidedRun = findings.find(({ finding }) => finding.verdict === 'error' || finding.verdict === 'unknown');
  const brokenRuns = findings.filter(({ finding }) => finding.verdict === 'violated');
  const { outcome, finding } = (undecidedRun ?? brokenRuns[0] ?? findings[0]) as (typeof findings)[number];
  const trace = 'trace' in outcome ? outcome.trace : undefined;
  const standing = standingOf(rule, subject.version, finding.verdict, mode);
  const result: Result = {
    rule: rule.id,
    claim: rule.claim,
    source: rule.source.kind,
    url: urlOf(rule.source),
    since: rule.since,
    until: rule.until,
    standing,
    effect: rule.effect,
    instead: finding.verdict === 'violated' && trace ? insteadIn(rule, trace) : undefined,
    form: rule.form,
    ...finding,
    scored: standing === 'promised' && !rule.race,
    expected: finding.verdict !== 'error',
    witness: rule.scenario.title,
    evidence:
      trace && finding.verdict === 'holds' ? evidenceFor(trace, (tally) => judge(rule, trace, tally)) : undefined,
    ...(trace && familyOf(rule.id) === 'compaction' && (await budgetsOf(trace, judgeTrace(trace), options.estimates))),
    repeat: commandLine('check', '--on', subject.name, '--rule', rule.id, ...flagsOf(subject, 'both')),
  };
  if (rule.race && subject.kind === 'build' && !undecidedRun) {
    const race = { runs: findings.length, broken: brokenRuns.length };
    // A verdict must not change from run to run, so it is given only for a race that has never been won.
    if (race.broken === race.runs && isAlwaysLost(rule.id)) return { ...result, race, amounts: undefined };
    return { ...result, verdict: 'unknown', race, reason: RACED, amounts: undefined };
  }
  // An older build may lack what the scenario takes for granted. That is no fault of the harness.
  const isOutOfItsTime =
    !isPromised && finding.verdict === 'error' && ('trace' in outcome || outcome.error instanceof OffScript);
  return isOutOfItsTime
    ? { ...result, verdict: 'unknown', expected: true, reason: `before ${rule.since}: ${finding.reason}` }
    : result;
}

/** Those that wait for a file watcher start first, so that the others run meanwhile; then the longest. */
function weightOf({ steps, terminal }: Scenario): number {
  const watches = steps.filter((step) => 'write' in step && step.reload === 'watch').length;
  return 1_000 * watches + 10 * steps.filter((step) => 'restart' in step).length + (terminal ? 10 : 0) + steps.length;
}

/** What an invariant made of the scenario of other rules. */
interface Elsewhere {
  /** One of those rules, by which the scenario is asked for. */
  owner: Rule;
  finding: ReturnType<typeof findingOf>;
}

/** An invariant that holds on its witness is violated if another scenario breaks it. */
function withOthers(result: Result, others: readonly Elsewhere[], subject: Subject): Result {
  if (!isJudged(result.verdict)) return result;
  const scenarios = 1 + others.filter(({ finding }) => isJudged(finding.verdict)).length;
  const [breach] = others
    .filter(({ finding }) => finding.verdict === 'violated')
    .sort((a, b) => a.owner.id.localeCompare(b.owner.id));
  if (!breach || result.verdict === 'violated') return { ...result, scenarios };
  const {
    owner,
    finding: { verdict, proofs },
  } = breach;
  const repeat = commandLine(
    'check',
    '--on',
    subject.name,
    '--rule',
    result.rule,
    '--rule',
    owner.id,
    ...flagsOf(subject, 'both'),
  );
  return {
    ...result,
    verdict,
    proofs,
    scenarios,
    witness: owner.scenario.title,
    evidence: undefined,
    budget: undefined,
    budgets: undefined,
    repeat,
  };
}

/** Plays each rule's scenario in each mode, once for all that share it. Every invariant judges every trace. */
export async function checkRules(subject: Subject, rules: readonly Rule[], options: CheckOptions = {}): Promise<Run> {
  const plays = [...new Set(rules.map(({ scenario }) => scenario))].flatMap((scenario) =>
    MODES.flatMap((mode) => {
      const own = rules.filter((rule) => rule.scenario === scenario && modesOf(rule, subject).includes(mode));
      return own.length > 0 ? { mode, own, scenario: inMode(scenario, mode) } : [];
    }),
  );
  const invariants = rules.filter((rule) => rule.form === 'invariant' && isPromisedOn(subject, rule));
  const results = new Map(rules.map((rule) => [rule, new Map<Mode, Result>()]));
  const elsewhere = new Map(
    invariants.map((rule) => [rule, { headless: [] as Elsewhere[], terminal: [] as Elsewhere[] }]),
  );
  let done = 0;
  await Promise.all(
    plays
      .toSorted((a, b) => weightOf(b.scenario) - weightOf(a.scenario))
      .map(async ({ mode, own, scenario }) => {
        const runs = Math.max(...own.map(({ race }) => race?.runs ?? 1));
        const outcomes = await Promise.all(
          Array.from({ length: runs }, () => played({ ...subject, run: subject.guess ?? subject.run }, scenario)),
        );
        for (const rule of own)
          results
            .get(rule)
            ?.set(mode, unlessUnconfirmed(await resultOf(rule, subject, mode, outcomes, options), subject, mode));
        for (const rule of invariants.filter((invariant) => !own.includes(invariant))) {
          const finding = findingOf(outcomes[0] as Played, (trace) => judge(rule, trace));
          elsewhere.get(rule)?.[mode].push({ owner: own[0] as Rule, finding });
        }
        options.onProgress?.(++done, plays.length);
      }),
  );
  for (const [rule, inModes] of results)
    for (const [mode, result] of elsewhere.has(rule) ? inModes : [])
      inModes.set(mode, withOthers(result, elsewhere.get(rule)?.[mode] ?? [], subject));
  return { subject: infoOf(subject), results: [...results.values()].map(overModes) };
}
