import { isBefore } from '../../support/version.ts';
import { type Mode, modesFor, type Profile } from '../language/profile.ts';
import type { Expectation, Scenario } from '../language/scenario.ts';
import { type Case, type Clause, clause, type Judge } from './clause.ts';

/** The days on which the docs were read as they stood, and the versions that they described. */
export const AUGUST: Edition = { date: '2026-08-22', version: '2.1.240' };
export const NOVEMBER: Edition = { date: '2026-11-24', version: '2.1.332' };
export const NEWEST_DOCS = NOVEMBER;

export interface Edition {
  date: string;
  version: string;
}

/** `edition` is the first that is known to promise it. An article has an address if a public page states the belief. */
export type Source =
  | { kind: 'docs'; page: string; section: string; edition: Edition }
  | { kind: 'article'; url?: string }
  | { kind: 'observed' };

/** What it means for a user if the claim is false: harm of three degrees, none, or a gain. This is the project's judgement. */
export const EFFECTS = ['high', 'medium', 'low', 'neutral', 'better'] as const;
export type Effect = (typeof EFFECTS)[number];

/** What builds that break a rule do. It is told only where `expect` is met, on the rule's own trace. */
export interface Instead {
  does: string;
  /** It can look at a file, the log or the commands only where the step's own expectations do. */
  expect: Expectation;
  /** Counted from 1. By default, the step of the claim, or a witness's last. */
  step?: number;
}

/** The scenario without the cause that the claim names, on which the claim must fail; or why there can be none. */
export type CounterCase = ((scenario: Scenario) => Scenario) | { none: string };

export interface Claim {
  /** `family.name` */
  id: string;
  /** One sentence. */
  claim: string;
  source: Source;
  /** The version from which it is promised or was seen; by default, that of its edition of the docs, or else of August's. */
  since?: string;
  /** The first version for which it is no longer promised. */
  until?: string;
  effect: Effect;
  /** Builds may break it in several ways. The first that fits is told. */
  instead?: Instead | Instead[];
  /** Set where the build decides by a race: the scenario runs this many times, and only the rate is reported. */
  race?: { runs: number };
  /** Set if it is about one mode, and its scenario also serves rules that are not. */
  mode?: Mode;
}

interface RuleBase extends Claim {
  since: string;
  /** An invariant's witness, or the example itself. Rules that share one object share one run. */
  scenario: Scenario;
}

/** What is true of every trace. */
export interface Property extends Pick<Claim, 'id' | 'claim'> {
  form: 'invariant';
  clauses: readonly Judge[];
}

export type Invariant = RuleBase & Property;

/** Judged by the expectations in its scenario that carry its id, and by the controls that carry its id or none. */
export interface Example extends RuleBase {
  form: 'example';
  counter?: CounterCase;
  /** Set if only older builds decide it by a race, in one mode. One run shows nothing there. */
  pastRace?: { mode: Mode; until: string };
}

export type Rule = Invariant | Example;

export const article: Source = { kind: 'article' };
export const statedAt = (url: string): Source => ({ kind: 'article', url });
export const observed: Source = { kind: 'observed' };

/** `page` is the path under code.claude.com/docs/en/, and `section` the anchor on it. */
export function docs(page: string, section: string, edition = AUGUST): Source {
  return { kind: 'docs', page, section, edition };
}

/** A source, with what else may be said of a claim. */
export type Basis = Source & Pick<Claim, 'since' | 'until' | 'race' | 'mode'>;

export function since(version: string, basis: Basis): Basis {
  return { ...basis, since: version };
}

export function until(version: string, basis: Basis): Basis {
  return { ...basis, until: version };
}

export function racy(runs: number, basis: Basis): Basis {
  return { ...basis, race: { runs } };
}

export function only(mode: Mode, basis: Basis): Basis {
  return { ...basis, mode };
}

/** A rule is judged in each mode of a profile, unless it is about one. */
export function modesOf({ mode, scenario }: Rule, profile: Profile): Mode[] {
  return mode ? [mode] : modesFor(scenario, profile);
}

export const isTerminalOnly = ({ mode, scenario }: Rule): boolean =>
  mode ? mode === 'terminal' : scenario.terminal === true;

export function changelog(version: string): Basis {
  return since(
    version,
    docs('changelog', version.replaceAll('.', '-'), isBefore(AUGUST.version, version) ? NOVEMBER : AUGUST),
  );
}

export function urlOf(source: Source): string | undefined {
  if (source.kind === 'docs') return `https://code.claude.com/docs/en/${source.page}#${encodeURI(source.section)}`;
  return source.kind === 'article' ? source.url : undefined;
}

export function familyOf(id: string): string {
  return id.slice(0, id.indexOf('.'));
}

export type Statement<C extends Case> = Pick<Claim, 'id' | 'claim'> & Clause<C> & { and?: Judge[] };

export function property<C extends Case>({ id, claim, and = [], ...main }: Statement<C>): Property {
  return { id, claim, form: 'invariant', clauses: [clause(main), ...and] };
}

const sinceOf = (source: Source): string => (source.kind === 'docs' ? source.edition : AUGUST).version;

/** A property of the catalogue. Its witness is a scenario that is sure to put it to the test. */
export function invariant<C extends Case>(rule: Claim & Statement<C> & { witness: Scenario }): Invariant {
  const { source, since = sinceOf(source), until, effect, instead, witness } = rule;
  return { ...property(rule), source, since, until, effect, instead, scenario: witness };
}

/** States a claim beside the expectation that shows it. A later step adds to it with `rule: id`. */
export type StateClaim = (
  id: string,
  basis: Basis,
  claim: string,
  expectation: Expectation,
  more: Pick<Example, 'effect' | 'instead' | 'counter' | 'pastRace'>,
) => Expectation;

/** The rules that one scenario carries. */
export function examples(write: (claim: StateClaim) => Scenario): Example[] {
  const claims: Omit<Example, 'scenario'>[] = [];
  const scenario = write((id, { since, until, race, mode, ...source }, claim, expectation, more) => {
    claims.push({ id, claim, source, since: since ?? sinceOf(source), until, race, mode, ...more, form: 'example' });
    return { ...expectation, rule: id };
  });
  return claims.map((claim) => ({ ...claim, scenario }));
}

export function isPromisedFor({ since, until }: Pick<Rule, 'since' | 'until'>, version: string | undefined): boolean {
  if (version === undefined) return until === undefined;
  return !isBefore(version, since) && (until === undefined || isBefore(version, until));
}
