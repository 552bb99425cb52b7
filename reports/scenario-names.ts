import { groupBy } from '../support/lists.ts';
import type { Result, Run } from './schema/result.ts';

const partsOf = (path: string): string[] =>
  path
    .split(/[\\/]/)
    .filter((part) => !['', '.', '..'].includes(part))
    .reverse();

/** How many last parts two paths share, if they may name one file: one ends with the other, or the titles agree too. */
function likeness(one: Result, other: Result): number {
  const [first, second] = [partsOf(one.rule), partsOf(other.rule)];
  const shortest = Math.min(first.length, second.length);
  const parting = first.slice(0, shortest).findIndex((part, index) => part !== second[index]);
  if (parting < 0) return shortest;
  return parting > 1 && one.claim === other.claim ? parting : 0;
}

const isScenario = ({ source, rule }: Result): boolean => source === 'user' && /\.ya?ml$/i.test(rule);

/** A scenario is named by its path as it was typed. This gives a run's scenarios the names that they have in `others`. */
export function namedAsIn(others: readonly Result[], run: Run): Run {
  const [theirs, own] = [others, run.results].map((results) => new Set(results.map(({ rule }) => rule)));
  const candidates = groupBy(
    others.filter((result) => isScenario(result) && !own?.has(result.rule)),
    ({ rule }) => partsOf(rule)[0] ?? '',
  );
  const taken = new Set<Result>();

  function renamed(result: Result): Result {
    if (!isScenario(result) || theirs?.has(result.rule)) return result;
    const score = (other: Result): number =>
      likeness(result, other) && likeness(result, other) + Number(other.claim === result.claim) / 2;
    const namesakes = candidates.get(partsOf(result.rule)[0] ?? '') ?? [];
    const [best, next] = namesakes
      .filter((other) => !taken.has(other) && score(other) > 0)
      .sort((a, b) => score(b) - score(a));
    if (!best || (next && score(next) === score(best))) return result;
    taken.add(best);
    return { ...result, rule: best.rule };
  }

  return { ...run, results: run.results.map(renamed) };
}
