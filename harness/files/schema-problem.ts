import type { z } from 'zod';

type Issue = z.core.$ZodIssue;

export interface SchemaProblem {
  place: (string | number)[];
  message: string;
}

/** How badly a value misses one choice of a union. A mistake deep inside means that the choice itself was right. */
function distance(issues: Issue[]): number {
  const cost = (issue: Issue): number => {
    if (issue.path.length > 0) return issue.input === undefined ? 10 : 1;
    return issue.code === 'unrecognized_keys' ? 3 * issue.keys.length : 100;
  };
  return issues.reduce((sum, issue) => sum + cost(issue), 0);
}

/** The one problem most worth telling. The issues must come from a parse with `reportInput`. */
export function mainProblem(issues: Issue[], above: SchemaProblem['place'] = []): SchemaProblem {
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  if (!issue) return { place: above, message: 'invalid' };
  const place = [...above, ...(issue.path as SchemaProblem['place'])];
  if (issue.code === 'unrecognized_keys') {
    return { place: [...place, issue.keys[0] ?? ''], message: `unknown key ${JSON.stringify(issue.keys[0])}` };
  }
  if (issue.code === 'invalid_union' && issue.errors.length > 0) {
    return mainProblem(issue.errors.toSorted((a, b) => distance(a) - distance(b))[0] ?? [], place);
  }
  const name = place.findLast((key) => typeof key === 'string') ?? 'the document';
  if (issue.input === undefined) return { place, message: `${JSON.stringify(name)} is missing` };
  return { place, message: `${name}: ${issue.message.replace(/^Invalid input: /, '')}` };
}
