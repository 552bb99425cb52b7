import { BUNDLED_AT_MOST } from '../../spec/language/model-facts.ts';
import type { Attachment, Descriptions, RequestView } from '../../spec/language/trace.ts';
import type { Host } from '../host/settings.ts';
import { hasBundledSkills } from '../host/settings.ts';
import { type ListingEntry, lineOf, listingBudget } from '../skills/listing.ts';
import type { Parts } from './parts.ts';
import { SUMMARY } from './phrases.ts';

interface Item {
  text: string;
  is?: 'body' | 'listing';
  /** What a listing announces, and the names and descriptions that it has room for. */
  news?: readonly ListingEntry[];
  entries?: [string, string][];
  /** A resume does not find it again. */
  unlinked?: boolean;
}

/** A description that spans lines may seem to hold further entries. */
function asClaudeReads({ name, description }: ListingEntry): [string, string][] {
  const [own = '', ...others] = description.split('\n- ');
  return [
    [name, own],
    ...others.map((line): [string, string] => [line.split(': ', 1)[0] ?? '', line.slice(line.indexOf(': ') + 2)]),
  ];
}

/** What Claude has been sent since the last compaction or /clear. It outlives a process. */
export class Conversation {
  /** How often Claude has replied, compactions or not. */
  replies = 0;
  #items: Item[] = [];
  #descriptions: ReadonlyMap<string, string> = new Map();
  /** The same as a request shows them, until they change. */
  #listed: { of: ReadonlyMap<string, string>; names: string[]; descriptions: Descriptions } | undefined;
  /** Bundled skills may have pushed descriptions out. */
  #isListingSure = true;
  /** The items from here on follow Claude's latest reply, and a compaction leaves them in place. */
  #tail = 0;
  #announced = new Set<string>();

  add(text: string, is?: Item['is']): void {
    this.#items.push({ text, is });
  }

  /** Marks the latest text of a skill. */
  unlinkLastBody(): void {
    Object.assign(this.#items.findLast(({ is }) => is === 'body') ?? {}, { unlinked: true });
  }

  replied(): void {
    this.#tail = this.#items.length;
  }

  get length(): number {
    return this.#items.length;
  }

  truncate(length: number): void {
    this.#items.length = length;
    this.replied();
    this.#descriptions = new Map(this.#items.flatMap(({ entries = [] }) => entries));
  }

  resume(): void {
    this.#items = this.#items.filter(({ unlinked }) => !unlinked);
    this.replied();
  }

  /** Forgets what was announced, apart from the chosen skills in the listings that the conversation still has. */
  takeForAnnounced(isChosen: (name: string) => boolean): void {
    const listed = this.#items.flatMap(({ news = [] }) => news);
    this.#announced = new Set(listed.filter(({ name }) => isChosen(name)).map(({ key }) => key));
  }

  /** Lists the entries that were never announced as they are now. */
  announce(host: Host, parts: Parts, entries: readonly ListingEntry[], uses: ReadonlyMap<string, number>): void {
    const news = entries.filter(({ key }) => !this.#announced.has(key));
    if (news.length === 0) return;
    for (const { key } of news) this.#announced.add(key);
    const fitted = parts.fitListing(news, listingBudget(host), uses, host.deviations);
    const squeezed = hasBundledSkills(host)
      ? parts.fitListing(news, listingBudget(host) - BUNDLED_AT_MOST, uses, host.deviations)
      : fitted;
    this.#isListingSure &&= fitted.every(({ description }, index) => squeezed[index]?.description === description);
    const listing = {
      text: fitted.map(lineOf).join('\n'),
      is: 'listing',
      news,
      entries: fitted.flatMap(asClaudeReads),
    } as const;
    this.#descriptions = new Map([...this.#descriptions, ...listing.entries]);
    this.#items.push(listing);
  }

  #texts(is: Item['is'], from = 0): string[] {
    return this.#items
      .slice(from)
      .filter((item) => item.is === is)
      .map(({ text }) => text);
  }

  /** The texts that the API has not counted yet. */
  unsent(isAfterCompaction: boolean): string[] {
    return this.#items.slice(isAfterCompaction ? 0 : this.#tail).map(({ text }) => text);
  }

  get bodies(): string[] {
    return this.#texts('body');
  }

  /** The bodies that a compaction now would leave in place. */
  get spared(): string[] {
    return this.#texts('body', this.#tail);
  }

  summarise(attached: readonly Attachment[]): void {
    const tail = this.#items.slice(this.#tail);
    this.#items = [{ text: SUMMARY }, ...tail, ...attached.map(({ text }): Item => ({ text, is: 'body' }))];
    this.#tail = this.#items.length;
    this.#descriptions = new Map(tail.flatMap(({ entries = [] }) => entries));
    this.#isListingSure ||= this.#descriptions.size === 0;
  }

  view(host: Host, standing: readonly string[]): RequestView {
    const of = this.#descriptions;
    if (this.#listed?.of !== of) this.#listed = { of, names: [...of.keys()], descriptions: Object.fromEntries(of) };
    return {
      texts: [...standing, ...this.#items.map(({ text }) => text)],
      listings: hasBundledSkills(host) ? undefined : this.#texts('listing'),
      listed: this.#listed.names,
      descriptions: this.#isListingSure ? this.#listed.descriptions : undefined,
      bodies: this.bodies,
    };
  }
}
