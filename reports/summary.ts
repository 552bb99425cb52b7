import type { Result, Run } from '../spec/result.ts';
import { familyOf } from '../spec/rule.ts';

export interface Score {
  /** Scored rules that hold, of those that hold or are violated. */
  held: number;
  of: number;
}

export function labelOf({ name, kind, version }: Run['subject']): string {
  if (!name || !version) return name ?? version ?? kind;
  return kind === 'model' || name === version ? name : `${name} (${version})`;
}

export function scoreOf(results: readonly Result[]): Score {
  const judged = results.filter(({ scored, verdict }) => scored && (verdict === 'holds' || verdict === 'violated'));
  return { held: judged.filter(({ verdict }) => verdict === 'holds').length, of: judged.length };
}

export function groupOf({ rule, source }: Result): string {
  return source === 'user' ? 'scenarios' : familyOf(rule);
}

export interface Row {
  /** The first result that has the rule. */
  result: Result;
  /** One for each run. */
  cells: (Result | undefined)[];
}

/** Rules by runs, grouped by family. */
export function matrixOf(runs: readonly Run[]): Map<string, Row[]> {
  const rows = new Map<string, Row>();
  for (const [column, { results }] of runs.entries()) {
    for (const result of results) {
      const row = rows.get(result.rule) ?? { result, cells: runs.map(() => undefined) };
      row.cells[column] = result;
      rows.set(result.rule, row);
    }
  }
  const groups = new Map<string, Row[]>();
  for (const row of rows.values()) {
    const group = groups.get(groupOf(row.result)) ?? [];
    group.push(row);
    groups.set(groupOf(row.result), group);
  }
  return groups;
}

/** `toLocaleString` would take 15 ms to load its data. */
export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${String(number).replace(/\B(?=(\d{3})+$)/g, ',')} ${number === 1 ? noun : plural}`;
}

/** A verdict in words, with what else a reader needs in order to weigh it. */
export function verdictText(result: Result): string {
  const { verdict, race, expected, baseline, source, scored } = result;
  if (race) return `race (broken in ${race.broken} of ${race.runs})`;
  if (verdict === 'error') return verdict;
  if (source === 'user' && verdict !== 'unknown') {
    if (baseline !== 'violated') return verdict === 'holds' ? 'pass' : 'fail';
    return verdict === 'holds' ? 'pass (listed as bad)' : 'fail (known)';
  }
  if (!expected && source !== 'user') return `${verdict} (expected: ${baseline})`;
  if (verdict !== 'violated') return verdict;
  if (source === 'docs' && !scored) return 'violated (not yet promised)';
  return baseline === 'violated' ? 'violated (known)' : verdict;
}
