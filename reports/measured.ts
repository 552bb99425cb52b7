import { modesOf, type Rule, urlOf } from '../spec/judging/rule.ts';
import { gravestOf, isJudged, type Verdict } from '../spec/judging/verdict.ts';
import { flagsOf, type Mode, type Profile, profileOf, SONNET_4_6 } from '../spec/language/profile.ts';
import { compareVersions, isBefore } from '../support/version.ts';
import { type Change, type Comparison, compareRuns } from './compare.ts';
import { lastBefore, measurementOf } from './releases.ts';
import type { Report, Result, Run } from './schema/result.ts';
import { changesOf, isAlwaysLost, SHIPPED, type Variant, variantOf } from './shipped.ts';
import { standingOf } from './standing.ts';

export const BOTH_MODES = profileOf({ mode: 'both' });

/** What builds that break a rule have been seen to do. */
export function insteadsOf({ instead = [] }: Rule): string[] {
  return [instead].flat().map(({ does }) => does);
}

function variantIn({ modelFlag }: Profile, mode: Mode): Variant | undefined {
  return modelFlag ? SONNET_4_6 : variantOf(mode);
}

/** The rate of a race is over all the builds from its promise on, so it is measured on no single one. */
function outcomeOf(
  rule: Rule,
  version: string,
  profile: Profile,
): Pick<Result, 'verdict' | 'modes' | 'race' | 'inferred'> {
  const race = isBefore(version, rule.since) ? undefined : SHIPPED.races[rule.id];
  if (race) return { verdict: isAlwaysLost(rule.id) ? 'violated' : 'unknown', race, inferred: true };
  const modes: Result['modes'] = {};
  const measured = new Set<Verdict>();
  for (const mode of modesOf(rule, profile)) {
    const { verdict, inferred } = measurementOf(rule, version, variantIn(profile, mode));
    modes[mode] = verdict;
    if (!inferred) measured.add(verdict);
  }
  const verdict = gravestOf(Object.values(modes)) as Verdict;
  return { verdict, modes, inferred: !measured.has(verdict) };
}

/** A rule's result on a release, from the shipped measurements alone. */
export function measuredResult(rule: Rule, version: string, profile = BOTH_MODES): Result {
  const { id, claim, source, since, until, effect, form, scenario } = rule;
  const { verdict, modes, race, inferred } = outcomeOf(rule, version, profile);
  const standing = standingOf(rule, version, verdict, modes?.headless === verdict ? 'headless' : 'terminal');
  const [instead, ...others] = insteadsOf(rule);
  return {
    rule: id,
    claim,
    source: source.kind,
    url: urlOf(source),
    since,
    until,
    standing,
    effect,
    form,
    verdict,
    modes,
    race,
    inferred,
    instead: verdict === 'violated' && others.length === 0 ? instead : undefined,
    reason: isJudged(verdict) || race ? undefined : 'the measurements have no verdict for it there',
    scored: standing === 'promised' && !rule.race,
    expected: true,
    witness: scenario.title,
    repeat: ['skill-conformance check --on', version, '--rule', id, ...flagsOf(profile, 'both')].join(' '),
  };
}

export function measuredRun(rules: readonly Rule[], version: string, profile = BOTH_MODES): Run {
  return {
    subject: { name: version, kind: 'build', version, ...profile },
    results: rules.map((rule) => measuredResult(rule, version, profile)),
  };
}

/** The releases in which a rule's verdict changed, oldest first. */
export function changePoints(rule: Rule, profile: Profile): string[] {
  const changes = modesOf(rule, profile).map((mode) => changesOf(rule.id, variantIn(profile, mode)));
  return [...new Set(changes.flatMap(Object.keys))].sort(compareVersions);
}

export interface MeasuredComparison extends Comparison {
  /** Rules that fare alike on both sides, and otherwise on a release between them. */
  between: { rule: string; verdict: Verdict; from: string }[];
}

/** Of several changes of a rule, the one nearest to the second release is named. */
export function compareMeasured(
  every: readonly Rule[],
  [from, to]: [string, string],
  profile = BOTH_MODES,
  baseline?: Report,
): MeasuredComparison {
  const isBetween = (release: string): boolean => isBefore(from, release) !== isBefore(to, release);
  const points = new Map(every.map((rule) => [rule.id, changePoints(rule, profile).filter(isBetween)]));
  // Most rules have one verdict throughout, and only need counting.
  const isSteady = (rule: Rule): boolean =>
    !rule.race &&
    points.get(rule.id)?.length === 0 &&
    [from, to].every((version) => isJudged(outcomeOf(rule, version, profile).verdict));
  const rules = every.filter((rule) => !isSteady(rule));
  const steady = every.length - rules.length;
  const after = measuredRun(rules, to, profile);
  const comparison = compareRuns(measuredRun(rules, from, profile), after, baseline);
  const dated = (change: Change): Change => {
    const own = changesOf(change.rule, variantIn(after.subject, change.mode ?? after.subject.modes[0] ?? 'headless'));
    const all = points.get(change.rule) ?? [];
    const inMode = all.filter((release) => release in own);
    const release = (inMode.length > 0 ? inMode : all).at(isBefore(from, to) ? -1 : 0);
    return { ...change, release, lastBefore: release && lastBefore(release) };
  };
  const changed = new Set(comparison.changes.map(({ rule }) => rule));
  const between = rules.flatMap((rule, index) => {
    const [other] = (changed.has(rule.id) ? [] : (points.get(rule.id) ?? []))
      .map((release) => ({ rule: rule.id, verdict: outcomeOf(rule, release, after.subject).verdict, from: release }))
      .filter(({ verdict }) => isJudged(verdict) && verdict !== after.results[index]?.verdict);
    return other ?? [];
  });
  return {
    ...comparison,
    compared: comparison.compared + steady,
    unchanged: comparison.unchanged + steady,
    changes: comparison.changes.map(dated),
    between,
  };
}
