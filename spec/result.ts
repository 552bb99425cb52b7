import type { Source } from './rule.ts';
import type { SubjectInfo } from './subject.ts';
import type { Verdict } from './verdict.ts';

/** A violation with its events told in words, so that it stands without the trace. */
export interface Proof {
  steps: string[];
  expected: string;
  seen: string;
}

/** What a compaction did with one skill. Tokens are as Claude Code counts them. */
export interface BudgetEntry {
  skill: string;
  tokens: number;
  kept: number;
  fate: 'whole' | 'cut' | 'dropped';
  /** Real tokens in the whole text, estimated with js-tiktoken. */
  estimate?: number;
}

/** The verdict on one rule, or on one of the user's scenarios, with all that a report says of it. */
export interface Result {
  /** A rule's id, or a scenario's file. */
  rule: string;
  claim: string;
  source: Source['kind'] | 'user';
  url?: string;
  since?: string;
  form: 'invariant' | 'example';
  verdict: Verdict;
  /** Whether it counts in the score: a `docs` rule, on a version for which it is promised. */
  scored: boolean;
  /** Whether the verdict is the one that the baseline, or the scenario's `knownBad`, leads one to expect. */
  expected: boolean;
  /** The verdict that was expected, if any was. */
  baseline?: Verdict;
  reason?: string;
  /** The title of the scenario that was run. */
  witness: string;
  proofs?: Proof[];
  amounts?: Record<string, number>;
  race?: { runs: number; broken: number };
  /** Newest first. */
  budget?: BudgetEntry[];
  /** The evidence of each step, from `run --trace`. */
  trace?: string[];
  /** The command that repeats it. */
  repeat: string;
}

export interface Run {
  subject: SubjectInfo;
  results: Result[];
}
