import { isTerminalOnly, type Rule } from '../spec/judging/rule.ts';
import type { Verdict } from '../spec/judging/verdict.ts';
import { compareVersions, isBefore, isVersion } from '../support/version.ts';
import { changesOf, nearest, SHIPPED, type Variant } from './shipped.ts';

/** After this release, each change was pinned to the release in which it came. */
export const FIRST_BISECTED = '2.1.200';

const named = (): string[] =>
  [SHIPPED.rules, ...Object.values(SHIPPED.variants)].flatMap(Object.values).flatMap(Object.keys);

/** The releases that the measurements speak of, oldest first. */
export const RELEASES = [...new Set([...SHIPPED.builds, ...(SHIPPED.releases ?? named())])].sort(compareVersions);

export const NEWEST_MEASURED = SHIPPED.builds.toSorted(compareVersions).at(-1) as string;

const { builds, terminalOnlyBuilds = builds, terminalBuilds = builds, sonnetBuilds = builds } = SHIPPED;

/** A rule that is played only in the terminal has its main history there. */
const columnOf = (rule: Rule, variant?: Variant): Variant | undefined =>
  variant === 'terminal' && isTerminalOnly(rule) ? undefined : variant;

function buildsOf(rule: Rule, column?: Variant): string[] {
  if (column) return column === 'terminal' ? terminalBuilds : sonnetBuilds;
  return isTerminalOnly(rule) ? terminalOnlyBuilds : builds;
}

/** The release that a user names. Nothing is said of one that the measurements do not surround. */
export function releaseNamed(name: string): string {
  if (name === 'latest') return NEWEST_MEASURED;
  if (!isVersion(name))
    throw new Error(`${name} is no version: the measurements are of releases, such as ${NEWEST_MEASURED}`);
  if (isBefore(NEWEST_MEASURED, name) || isBefore(name, RELEASES[0] ?? name))
    throw new Error(
      `the measurements go from ${RELEASES[0]} to ${NEWEST_MEASURED}; \`check --on ${name}\` measures that release`,
    );
  if (SHIPPED.releases && !isBefore(name, FIRST_BISECTED) && !RELEASES.includes(name))
    throw new Error(`${name} was never published`);
  return name;
}

/** The release before a change, if those between the two were not measured. */
export function lastBefore(change: string): string | undefined {
  return isBefore(FIRST_BISECTED, change) ? undefined : SHIPPED.builds.findLast((build) => isBefore(build, change));
}

export interface Measurement {
  verdict: Verdict;
  /** It is that of the releases on both sides. */
  inferred: boolean;
}

export function measurementOf(rule: Rule, version: string, variant?: Variant): Measurement {
  const column = columnOf(rule, variant);
  const changes = Object.entries(changesOf(rule.id, column));
  const [from, verdict] = nearest(changes, version) ?? [];
  if (!verdict) return { verdict: 'unknown', inferred: false };
  const isOwnChange = from === version && (!column || rule.id in SHIPPED.variants[column]);
  if (isOwnChange || buildsOf(rule, column).includes(version)) return { verdict, inferred: false };
  const isInGap = changes.some(
    ([change]) => isBefore(version, change) && isBefore(lastBefore(change) ?? version, version),
  );
  return isInGap ? { verdict: 'unknown', inferred: false } : { verdict, inferred: true };
}

export interface Range {
  from: string;
  to: string;
  verdict: Verdict;
  /** How many of its releases were measured. The others are inferred. */
  measured: number;
}

/** A rule's history, oldest first. */
export function rangesOf(rule: Rule, variant?: Variant): Range[] {
  const changes = Object.entries(changesOf(rule.id, variant)).sort(([a], [b]) => compareVersions(a, b));
  return changes.map(([from, verdict], index) => {
    const [next] = changes[index + 1] ?? [];
    const last = next ? (lastBefore(next) ?? RELEASES[RELEASES.indexOf(next) - 1]) : NEWEST_MEASURED;
    const to = last && isBefore(from, last) ? last : from;
    const later = buildsOf(rule, variant).filter((build) => isBefore(from, build) && !isBefore(to, build));
    return { from, to, verdict, measured: 1 + later.length };
  });
}

export function coverageText(): string {
  const recent = RELEASES.filter((release) => !isBefore(release, FIRST_BISECTED));
  const share = (measured: string[]): string => {
    const { length } = recent.filter((release) => measured.includes(release));
    return length === recent.length ? 'all' : String(length);
  };
  return `Of the ${recent.length} releases from ${FIRST_BISECTED} to ${NEWEST_MEASURED}, ${share(builds)} were measured headless and ${share(terminalBuilds)} in the terminal, on their default model. Each change was traced to its release. A verdict that was not measured is marked as inferred.`;
}
