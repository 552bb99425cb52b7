import type { Verdict } from '../spec/judging/verdict.ts';
import { type Mode, type Profile, SONNET_4_6 } from '../spec/language/profile.ts';
import { compareVersions, isBefore } from '../support/version.ts';
import shipped from './baseline.json' with { type: 'json' };

/** A verdict from each version at which it was first measured. */
export type Changes = Record<string, Verdict>;

/** The profiles that are measured beside the default model, headless. Each differs from that in one way. */
export type Variant = 'terminal' | typeof SONNET_4_6;

export interface Baseline {
  /** The builds on which every rule that can be played headless was measured. */
  builds: string[];
  /** The same for the rules that can be played only in the terminal. */
  terminalOnlyBuilds?: string[];
  /** The same for each variant, where they are not those. */
  terminalBuilds?: string[];
  sonnetBuilds?: string[];
  /** Every published version from which changes were bisected to their release. */
  releases?: string[];
  /** On the default model, headless or in the one mode that a rule is about. */
  rules: Record<string, Changes>;
  /** Only the rules that fare otherwise there. */
  variants: Record<Variant, Record<string, Changes>>;
  /** For each rule that a race decides, how it fared over all the builds from its promise on. */
  races: Record<string, { runs: number; broken: number }>;
}

export const SHIPPED = shipped as Baseline;

/** The entry for a version, or else the nearest earlier one. */
export function nearest<T>(
  entries: readonly (readonly [string, T])[],
  version: string,
): readonly [string, T] | undefined {
  return entries
    .filter(([from]) => !isBefore(version, from))
    .sort(([a], [b]) => compareVersions(a, b))
    .at(-1);
}

export function changesOf(rule: string, variant?: Variant): Changes {
  return (variant && SHIPPED.variants[variant][rule]) ?? SHIPPED.rules[rule] ?? {};
}

export const variantOf = (mode: Mode | undefined): Variant | undefined => (mode === 'terminal' ? mode : undefined);

/** The answer on a version: that of the last change up to it. */
export function answerOn<T>(changes: Record<string, T>, version: string): T | undefined {
  return nearest(Object.entries(changes), version)?.[1];
}

/** Undefined where nothing is expected: before the promise, on a build that was not measured. */
export function shippedVerdict(
  rule: string,
  since: string | undefined,
  version: string,
  variant?: Variant,
): Verdict | undefined {
  const [from, verdict] = nearest(Object.entries(changesOf(rule, variant)), version) ?? [];
  const measuredAt = nearest(
    [...SHIPPED.builds, ...(from ? [from] : [])].map((build) => [build, build] as const),
    version,
  )?.[0];
  if (measuredAt === version && verdict) return verdict;
  if (since && isBefore(version, since)) return undefined;
  if (verdict && measuredAt && !(since && isBefore(measuredAt, since))) return verdict;
  // What was measured before the promise says nothing of later builds, unless it still was so after it.
  const next = SHIPPED.builds.find((build) => isBefore(version, build));
  return verdict && next && shippedVerdict(rule, since, next, variant) === verdict ? verdict : 'holds';
}

export function isMeasured({ modelFlag, provider }: Omit<Profile, 'modes'>): boolean {
  return provider === 'anthropic' && (modelFlag ?? SONNET_4_6) === SONNET_4_6;
}

/** The same for any profile. Where a verdict depends on the model, nothing is expected of a model that was not measured. */
export function expectedVerdict(
  { rule, since }: { rule: string; since?: string },
  version: string,
  { modelFlag, provider }: Omit<Profile, 'modes'>,
  mode: Mode,
): Verdict | undefined {
  const [usual, terminal, sonnet] = ([undefined, 'terminal', SONNET_4_6] as const).map((variant) =>
    shippedVerdict(rule, since, version, variant),
  );
  const inMode = mode === 'terminal' ? terminal : usual;
  if (sonnet === usual || (!modelFlag && provider === 'anthropic')) return inMode;
  return modelFlag === SONNET_4_6 && inMode === usual ? sonnet : undefined;
}

/** Whether a rule that a race decides was broken in every run that was measured. */
export function isAlwaysLost(rule: string): boolean {
  const race = SHIPPED.races[rule];
  return race !== undefined && race.broken === race.runs;
}
