import { MODES, type Mode } from '../spec/profile.ts';
import { hasError, type Proof, type Report, type Result, type Run } from '../spec/result.ts';
import type { Verdict } from '../spec/verdict.ts';
import { acceptedResults, withModes } from './baseline.ts';
import { labelOf } from './summary.ts';

export type ChangeKind = 'regression' | 'fix' | 'other';

export interface Change {
  rule: string;
  claim: string;
  source: Result['source'];
  kind: ChangeKind;
  before: Verdict;
  after: Verdict;
  /** Set if the verdict changed in this mode only. */
  mode?: Mode;
  amounts: { name: string; before: number; after: number }[];
  /** A text that is not stored has changed. */
  textChanged?: boolean;
  /** The team's baseline has the new result. */
  accepted: boolean;
  proof?: Proof;
  repeat: string;
}

export interface Comparison {
  before: Run['subject'];
  after: Run['subject'];
  /** Set if neither side names a model, and the builds choose different ones. */
  defaultModel?: { before: string; after: string };
  compared: number;
  changes: Change[];
  /** Results that only one side has, or that one side could not play. */
  uncompared: string[];
  errors: string[];
}

type Outcome = Pick<Result, 'verdict' | 'modes'>;

const KINDS: ChangeKind[] = ['regression', 'fix', 'other'];

/** The verdicts before and after in each mode that both have; with none in common, the verdicts as a whole. */
function verdictPairs(before: Outcome, after: Outcome): [Verdict, Verdict][] {
  const pairs = MODES.flatMap((mode): [Verdict, Verdict][] => {
    const [earlier, later] = [before.modes?.[mode], after.modes?.[mode]];
    return earlier && later ? [[earlier, later]] : [];
  });
  return pairs.length > 0 ? pairs.filter((pair) => !pair.includes('error')) : [[before.verdict, after.verdict]];
}

/** A belief that turns true or false is neither better nor worse, and nor is an unpromised habit that appears. */
function kindInMode(source: Result['source'], before: Verdict, after: Verdict): ChangeKind {
  if (source === 'article' || before === after) return 'other';
  if (before === 'holds' || (after === 'violated' && source !== 'observed')) return 'regression';
  return after === 'holds' && source !== 'observed' ? 'fix' : 'other';
}

export function kindOf(source: Result['source'], before: Outcome, after: Outcome): ChangeKind {
  const kinds = verdictPairs(before, after).map((pair) => kindInMode(source, ...pair));
  return KINDS.find((kind) => kinds.includes(kind)) ?? 'other';
}

/** Amounts and texts come from one mode, and may be others in the other. */
function isMeasuredAlike(before: Result, after: Result): boolean {
  const [first, second] = [before, after].map(({ verdict, modes }) => MODES.find((mode) => modes?.[mode] === verdict));
  return !first || !second || first === second || before.verdict !== after.verdict;
}

function changedAmounts(before: Result, after: Result): Change['amounts'] {
  if (!isMeasuredAlike(before, after)) return [];
  return Object.entries(after.amounts ?? {}).flatMap(([name, value]) => {
    const earlier = before.amounts?.[name];
    return earlier === undefined || earlier === value ? [] : { name, before: earlier, after: value };
  });
}

function differs(before: Result, after: Result): boolean {
  const textChanged = before.fingerprint !== undefined && before.fingerprint !== after.fingerprint;
  return (
    verdictPairs(before, after).some(([earlier, later]) => earlier !== later) ||
    textChanged ||
    changedAmounts(before, after).length > 0
  );
}

function changeOf(before: Result, after: Result, accepted: Result | undefined): Change {
  const { rule, claim, source, repeat } = after;
  const shared = MODES.filter((mode) => before.modes?.[mode] && after.modes?.[mode]);
  const moved = shared.filter((mode) => before.modes?.[mode] !== after.modes?.[mode]);
  const pairs = verdictPairs(before, after);
  const [earlier, later] = pairs.find(([one, other]) => one !== other) ?? pairs[0] ?? [before.verdict, after.verdict];
  return {
    rule,
    claim,
    source,
    kind: kindOf(source, before, after),
    before: earlier,
    after: later,
    ...(moved.length === 1 && shared.length > 1 && { mode: moved[0] }),
    amounts: changedAmounts(before, after),
    ...(before.fingerprint !== after.fingerprint && { textChanged: true }),
    accepted: accepted !== undefined && moved.every((mode) => accepted.modes?.[mode]) && !differs(accepted, after),
    proof: after.proofs?.[0],
    repeat,
  };
}

export function errorsOf({ subject, error, results }: Run): string[] {
  const failed = results.filter(hasError);
  return error ? [error] : failed.map(({ rule, reason }) => `${rule} on ${labelOf(subject)}: ${reason}`);
}

function defaultModelChange(before: Run['subject'], after: Run['subject']): Comparison['defaultModel'] {
  if (before.modelFlag || after.modelFlag || before.provider !== after.provider) return undefined;
  return before.model && after.model && before.model !== after.model
    ? { before: before.model, after: after.model }
    : undefined;
}

export function compareRuns(before: Run, after: Run, baseline?: Report): Comparison {
  const accepted = baseline && acceptedResults(baseline, after.subject);
  const isComparable = ({ verdict, skipped }: Result): boolean => verdict !== 'error' && !skipped;
  const earlier = new Map(
    withModes(before)
      .filter(isComparable)
      .map((result) => [result.rule, result]),
  );
  const pairs = withModes(after)
    .filter(isComparable)
    .flatMap((result) => {
      const other = earlier.get(result.rule);
      const isBeyondModel = [
        [before, other],
        [after, result],
      ].some(
        ([run, one]) => (run as Run).subject.kind === 'model' && (one as Result | undefined)?.verdict === 'unknown',
      );
      return other && !isBeyondModel && !other.race && !result.race ? [[other, result] as const] : [];
    });
  const compared = new Set(pairs.map(([{ rule }]) => rule));
  const changes = pairs
    .filter((pair) => differs(...pair))
    .map((pair) => changeOf(...pair, accepted?.get(pair[1].rule)));
  return {
    before: before.subject,
    after: after.subject,
    defaultModel: defaultModelChange(before.subject, after.subject),
    compared: compared.size,
    changes: changes.sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind)),
    uncompared: [...new Set([...before.results, ...after.results].map(({ rule }) => rule))].filter(
      (rule) => !compared.has(rule),
    ),
    errors: [before, after].flatMap(errorsOf),
  };
}
