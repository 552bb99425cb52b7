import type { Proof, Report, Result, Run } from '../spec/result.ts';
import type { Verdict } from '../spec/verdict.ts';
import { acceptedResults } from './baseline.ts';
import { labelOf } from './summary.ts';

export type ChangeKind = 'regression' | 'fix' | 'other';

export interface Change {
  rule: string;
  claim: string;
  source: Result['source'];
  kind: ChangeKind;
  before: Verdict;
  after: Verdict;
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
  compared: number;
  changes: Change[];
  /** Results that only one side has, or that one side could not play. */
  uncompared: string[];
  errors: string[];
}

/** A belief that turns true or false is neither better nor worse, and nor is an unpromised habit that appears. */
export function kindOf(source: Result['source'], before: Verdict, after: Verdict): ChangeKind {
  if (source === 'article' || before === after) return 'other';
  if (before === 'holds' || (after === 'violated' && source !== 'observed')) return 'regression';
  return after === 'holds' && source !== 'observed' ? 'fix' : 'other';
}

function changedAmounts(before: Result, after: Result): Change['amounts'] {
  return Object.entries(after.amounts ?? {}).flatMap(([name, value]) => {
    const earlier = before.amounts?.[name];
    return earlier === undefined || earlier === value ? [] : { name, before: earlier, after: value };
  });
}

function differs(before: Result, after: Result): boolean {
  const textChanged = before.fingerprint !== undefined && before.fingerprint !== after.fingerprint;
  return before.verdict !== after.verdict || textChanged || changedAmounts(before, after).length > 0;
}

function changeOf(before: Result, after: Result, accepted: Result | undefined): Change {
  const { rule, claim, source, repeat } = after;
  return {
    rule,
    claim,
    source,
    kind: kindOf(source, before.verdict, after.verdict),
    before: before.verdict,
    after: after.verdict,
    amounts: changedAmounts(before, after),
    ...(before.fingerprint !== after.fingerprint && { textChanged: true }),
    accepted: accepted !== undefined && !differs(accepted, after),
    proof: after.proofs?.[0],
    repeat,
  };
}

export function errorsOf({ subject, error, results }: Run): string[] {
  const failed = results.filter(({ verdict }) => verdict === 'error');
  return error ? [error] : failed.map(({ rule, reason }) => `${rule} on ${labelOf(subject)}: ${reason}`);
}

export function compareRuns(before: Run, after: Run, baseline?: Report): Comparison {
  const accepted = baseline && acceptedResults(baseline, after.subject);
  const isComparable = ({ verdict, skipped }: Result): boolean => verdict !== 'error' && !skipped;
  const earlier = new Map(before.results.filter(isComparable).map((result) => [result.rule, result]));
  const pairs = after.results.filter(isComparable).flatMap((result) => {
    const other = earlier.get(result.rule);
    const isBeyondModel = [
      [before, other],
      [after, result],
    ].some(([run, one]) => (run as Run).subject.kind === 'model' && (one as Result | undefined)?.verdict === 'unknown');
    return other && !isBeyondModel && !other.race && !result.race ? [[other, result] as const] : [];
  });
  const compared = new Set(pairs.map(([{ rule }]) => rule));
  const order: ChangeKind[] = ['regression', 'fix', 'other'];
  const changes = pairs
    .filter((pair) => differs(...pair))
    .map((pair) => changeOf(...pair, accepted?.get(pair[1].rule)));
  return {
    before: before.subject,
    after: after.subject,
    compared: compared.size,
    changes: changes.sort((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind)),
    uncompared: [...new Set([...before.results, ...after.results].map(({ rule }) => rule))].filter(
      (rule) => !compared.has(rule),
    ),
    errors: [before, after].flatMap(errorsOf),
  };
}
