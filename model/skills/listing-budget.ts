import stringWidth from 'string-width';
import { perText } from '../../support/memo.ts';
import type { Deviations } from '../deviations.ts';
import type { ListingEntry } from './listing.ts';

/** The colon and the space before a description. */
const SEPARATOR = 2;
const SHORTEST_CUT = 4;
const NARROW = /^[ -~]*$/;

/** As on a terminal: a Chinese character takes two. */
const widthOf = perText((text) => (NARROW.test(text) ? text.length : stringWidth(text)));

/** The half of a character that the cap may leave has no width. */
const costOf = ({ description }: ListingEntry): number =>
  description ? widthOf(description) - Number(description.endsWith('\ufffd…')) + SEPARATOR : 0;

function startOf(text: string, width: number): string {
  if (NARROW.test(text)) return text.slice(0, width);
  let left = width;
  for (const { segment, index } of new Intl.Segmenter().segment(text)) {
    left -= widthOf(segment);
    if (left < 0) return text.slice(0, index);
  }
  return text;
}

/** The ellipsis takes the place of the last code point that fits. It ends at a word, unless that would lose half of it. */
function shortened(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  const start = startOf(text, width).replace(/.$/su, '');
  const words = start.slice(0, Math.max(0, start.search(/\s\S*$/)));
  return `${widthOf(words) > width / 2 ? words.trimEnd() : start}…`;
}

/** Whether what a listing gave is the start of what it would give with room enough. */
export function isShortened(seen: string, whole: string): boolean {
  return seen.endsWith('…') && seen !== whole && whole.startsWith(seen.slice(0, -1));
}

/** The greatest width that all can be cut to. What a short description leaves over goes to the others. */
function evenShare(entries: readonly ListingEntry[], room: number): number {
  const costs = entries.map(costOf).sort((a, b) => a - b);
  let left = room;
  for (const [index, cost] of costs.entries()) {
    const share = Math.floor(left / (costs.length - index));
    if (cost > share) return share - SEPARATOR;
    left -= cost;
  }
  return Infinity;
}

/**
 * Every name stays. The skills used most, then latest, keep their descriptions first. The others stay whole or go whole,
 * or else share the room that is left.
 */
export function fitListing(
  entries: readonly ListingEntry[],
  budget: number,
  uses: ReadonlyMap<string, number>,
  deviations: Deviations,
): ListingEntry[] {
  let room = entries.reduce((left, { heading }) => left - widthOf(`- ${heading}`) - 1, budget + 1);
  const recency = new Map([...uses.keys()].map((name, place) => [name, place]));
  const by = (ranks: typeof uses, a: ListingEntry, b: ListingEntry): number =>
    (ranks.get(b.name) ?? 0) - (ranks.get(a.name) ?? 0);
  const waiting = new Set(entries.toSorted((a, b) => by(uses, a, b) || by(recency, a, b)));
  const keepWhole = (chosen: readonly ListingEntry[]): void => {
    for (const entry of chosen) {
      if (costOf(entry) > room) continue;
      room -= costOf(entry);
      waiting.delete(entry);
    }
  };
  keepWhole([...waiting].filter(({ name }) => uses.get(name)));
  const width = deviations.has('descriptions-are-shortened') ? evenShare([...waiting], room) : 0;
  const isShared = width >= SHORTEST_CUT;
  if (!isShared) keepWhole([...waiting]);
  return entries.map((entry) =>
    waiting.has(entry) ? { ...entry, description: isShared ? shortened(entry.description, width) : '' } : entry,
  );
}
