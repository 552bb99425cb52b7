import type { Proof } from '../../spec/judging/proof.ts';
import type { SubjectInfo } from '../../spec/language/subject.ts';
import type { Refusal } from '../../spec/language/trace.ts';

export type IncidentKind =
  'invoked' | 'refused' | 'cut' | 'lost' | 'sentTwice' | 'modelIgnored' | 'deniedUnderGrant' | 'commandsNotRun';

export type Cause =
  | Refusal
  | 'resume'
  | 'passed-over'
  | 'preloaded'
  | 'budget'
  | 'cap'
  | 'typed'
  | 'old-build'
  | 'one-reply'
  | 'earlier-rendering'
  | 'build'
  | 'policy'
  | 'unreviewed';

/** What happened to one skill, over all the sessions. */
export interface SkillTotals extends Record<IncidentKind, number> {
  name: string;
  /** The sessions in which Claude was given its name without its description. */
  undescribed: number;
  /** Those in which a full listing gave only the start of it. */
  shortened: number;
  /** In second copies; and in what compactions cut or left out. Both as Claude Code counts them. */
  tokensWasted: number;
  tokensLost: number;
  /** No `cause` is an unknown one. A `likely` one is not shown by the recording. */
  causes: { kind: IncidentKind; cause?: Cause; likely: boolean; count: number }[];
}

export interface Divergence {
  rule: string;
  claim: string;
  version?: string;
  file: string;
  line: number;
  /** Whether the shipped baseline has the rule as violated on that version. */
  known: boolean;
  cause?: Cause;
  /** The recording does not show the cause. The rule is broken whatever it was. */
  likely?: boolean;
  proof: Proof;
}

/** A place where a subject did not do what the recording shows. */
export interface ReplayDifference {
  file: string;
  line: number;
  recorded: string;
  now: string;
}

export interface ReplayResult {
  sessions: number;
  sessionsWithSkills: number;
  /** How many of the sessions are those of subagents and forks. */
  subagents: number;
  rewinds: number;
  /** Compactions after a skill that do not show what came back. */
  hiddenCompactions: number;
  damagedLines: number;
  skills: SkillTotals[];
  /**
   * For each rule that a recording can exercise, how many sessions with skills gave each verdict. Of the `unknown`, the
   * `unseen` cannot show it, the `unpromised` broke it on a version from before the promise, and in the others it did not
   * occur.
   */
  rules: Record<string, Record<'holds' | 'violated' | 'unknown' | 'unseen' | 'unpromised', number>>;
  divergences: Divergence[];
  warnings: string[];
  errors: string[];
  /** With --on. */
  played?: { subject: SubjectInfo; sessions: number; differences: ReplayDifference[]; notes: string[] };
  /** With --save. */
  saved?: string[];
}
