import type { Host } from '../../model/host/settings.ts';
import { descriptionOf } from '../../model/skills/listing.ts';
import { isShortened } from '../../model/skills/listing-budget.ts';
import type { Named } from '../../model/skills/names.ts';
import type { Finding } from '../../reports/schema/audit.ts';
import type { Sight } from './sight.ts';
import type { Written } from './written.ts';

/** One skill: what its author wrote, and what Claude gets. */
export interface Case extends Named {
  host: Host;
  written: Written;
  sight: Sight;
  /** The model's, which tells why. It is `sight` itself unless a build was played. */
  predicted: Sight;
}

/** A finding within a file. */
export type Spot = Omit<Finding, 'skill' | 'file'>;

export function isCutByBudget(one: Case): boolean {
  const { description = '' } = one.sight;
  // Few end so, and the whole need not be worked out for the others.
  return description.endsWith('…') && isShortened(description, descriptionOf(one.host, one));
}

const OPENING = /^Base directory for this skill: .*\n\n/;

/** The lines of a skill's text, and the line of the file that the first of them is. */
export function linesOf({ written }: Case, text: string, bare = text): { lines: string[]; first: number } {
  const split = (whole: string): string[] => whole.replace(OPENING, '').trimEnd().split(/\r?\n/);
  const last = written.lines.findLastIndex((line) => line.trim() !== '') + 1;
  const { length } = split(bare);
  return { lines: split(text).slice(0, length), first: last - length + 1 };
}
