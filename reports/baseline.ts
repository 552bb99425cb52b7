import type { Report, Result, Run } from '../spec/result.ts';
import type { Verdict } from '../spec/verdict.ts';
import { compareVersions, isBefore } from '../spec/version.ts';
import shipped from './baseline.json' with { type: 'json' };

export interface Baseline {
  /** The builds on which every rule was measured. */
  builds: string[];
  /** For each rule, its verdict from each version at which that was first measured. */
  rules: Record<string, Record<string, Verdict>>;
  /** For each rule that a race decides, how it fared over all the builds from its promise on. */
  races: Record<string, { runs: number; broken: number }>;
}

export const SHIPPED = shipped as Baseline;

/** The entry for a version, or else the nearest earlier one. */
function nearest<T>(entries: readonly (readonly [string, T])[], version: string): readonly [string, T] | undefined {
  return entries
    .filter(([from]) => !isBefore(version, from))
    .sort(([a], [b]) => compareVersions(a, b))
    .at(-1);
}

/** Undefined where nothing is expected: before the promise, on a build that was not measured. */
export function shippedVerdict(rule: string, since: string | undefined, version: string): Verdict | undefined {
  const [from, verdict] = nearest(Object.entries(SHIPPED.rules[rule] ?? {}), version) ?? [];
  const measuredAt = nearest(
    [...SHIPPED.builds, ...(from ? [from] : [])].map((build) => [build, build] as const),
    version,
  )?.[0];
  if (measuredAt === version && verdict) return verdict;
  if (since && isBefore(version, since)) return undefined;
  if (verdict && measuredAt && !(since && isBefore(measuredAt, since))) return verdict;
  // What was measured before the promise says nothing of later builds, unless it still was so after it.
  const next = SHIPPED.builds.find((build) => isBefore(version, build));
  return verdict && next && shippedVerdict(rule, since, next) === verdict ? verdict : 'holds';
}

/** The verdicts that a team's own report has for a subject: those of its version, else the nearest earlier, else the oldest. */
export function acceptedResults(baseline: Report, { kind, version = '' }: Run['subject']): Map<string, Result> {
  const runs = baseline.runs
    .filter(({ subject }) => subject.kind === kind)
    .map((run) => [run.subject.version ?? '', run] as const);
  const run = (nearest(runs, version) ?? runs.sort(([a], [b]) => compareVersions(a, b))[0])?.[1];
  const usable = run?.results.filter(({ verdict, skipped }) => verdict !== 'error' && !skipped) ?? [];
  return new Map(usable.map((result) => [result.rule, result]));
}

function baselineFor(result: Result, { kind, version }: Run['subject']): Verdict | undefined {
  if (result.race || (kind === 'model' && result.verdict === 'unknown')) return undefined;
  if (version === undefined) return result.source === 'docs' ? 'holds' : undefined;
  const verdict = shippedVerdict(result.rule, result.since, version);
  return kind === 'model' && verdict === 'unknown' ? undefined : verdict;
}

/** Marks each result as expected or not. A team's baseline comes before the shipped one, rule by rule. */
export function withExpectations(run: Run, own?: Report): Run {
  const accepted = own && acceptedResults(own, run.subject);
  const results = run.results.map((result) => {
    const baseline = result.skipped
      ? undefined
      : (accepted?.get(result.rule)?.verdict ?? baselineFor(result, run.subject));
    return {
      ...result,
      baseline,
      expected: result.verdict !== 'error' && (baseline ?? result.verdict) === result.verdict,
    };
  });
  return { ...run, results };
}
