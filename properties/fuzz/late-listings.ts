import { entriesOf } from '../../harness/wording.ts';
import type { ContextEvent, Event } from '../../spec/language/trace.ts';
import { descriptionIn } from '../../spec/language/trace.ts';
import { perObject } from '../../support/memo.ts';

const namesIn = perObject(({ listings = [] }: ContextEvent) => listings.flatMap(entriesOf).map(([name]) => name));

export function timesListed(event: ContextEvent | undefined, name: string): number {
  return event ? namesIn(event).filter((listed) => listed === name).length : 0;
}

export const usesFile = (event: Event): boolean =>
  event.kind === 'tool' && ['Read', 'Write', 'Edit'].includes(event.name);

/** What the use of a file brings may be listed a request late. This follows the names that it leaves open. */
export class LateListings {
  #late = new Set<string>();
  /** These stay open until the conversation is next emptied, since something happened while they were late. */
  #overtaken = new Set<string>();
  /** The latest prediction. */
  #known: ContextEvent | undefined;
  #usedFiles = false;
  /** The skills that were invoked while a listing may have been on its way. */
  readonly #invoked = new Set<string>();
  /** The request for a name that cannot be typed announces nothing. */
  #isBare = false;

  isOpen(name: string): boolean {
    return this.#late.has(name) || this.#overtaken.has(name);
  }

  follow(prediction: Event, event: Event): void {
    if (prediction.kind === 'tool') this.#usedFiles ||= usesFile(prediction);
    else if (prediction.kind === 'message') this.#isBare = false;
    else if (prediction.kind === 'context' && event.kind === 'context') this.#listed(prediction, event);
    else if (prediction.kind === 'invoke') {
      this.#isBare = prediction.by === 'user' && prediction.outcome === 'refused';
      if (this.#usedFiles || this.#late.size > 0) this.#invoked.add(prediction.skill);
    } else if (prediction.kind === 'restart' || (prediction.kind === 'write' && prediction.reloaded)) {
      for (const name of this.#late) this.#overtaken.add(name);
    } else if (prediction.kind === 'compact' || prediction.kind === 'clear') {
      // What was late may be listed on the far side of a compaction.
      this.#overtaken = new Set(prediction.kind === 'compact' ? this.#late : []);
      this.#known = undefined;
    }
  }

  #listed(prediction: ContextEvent, event: ContextEvent): void {
    const isAlike = (name: string, predicted: ContextEvent | undefined, other: ContextEvent): boolean =>
      descriptionIn(predicted, name) === descriptionIn(other, name) &&
      (!prediction.listings || timesListed(predicted, name) === timesListed(other, name));
    if (this.#isBare && [...this.#late].some((name) => !isAlike(name, prediction, event))) return;
    const names = this.#usedFiles ? Object.keys(prediction.descriptions ?? {}) : [];
    const news = names.filter((name) => !isAlike(name, this.#known, prediction));
    this.#overtake([...this.#late, ...news], prediction, event);
    this.#late = new Set(news.filter((name) => this.#overtaken.has(name) || isAlike(name, this.#known, event)));
    [this.#known, this.#usedFiles] = [prediction, false];
    this.#invoked.clear();
  }

  /** What Claude does before a late listing comes may change that listing. */
  #overtake(names: readonly string[], prediction: ContextEvent, event: ContextEvent): void {
    const mayBeMerged = (prediction.listings?.length ?? 0) > (event.listings?.length ?? 0);
    // A skill that was used has the first claim on the room for descriptions, and two listings in one share theirs.
    const isRoomOpen = mayBeMerged || names.some((name) => this.#invoked.has(name));
    for (const name of names) {
      const [predicted, seen] = [prediction, event].map((view) => descriptionIn(view, name));
      const isRenamed = mayBeMerged && predicted !== seen && names.some((other) => other.endsWith(`:${name}`));
      if (isRenamed || (isRoomOpen && seen !== undefined && !predicted !== !seen)) this.#overtaken.add(name);
    }
  }
}
