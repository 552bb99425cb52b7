import { isMemoryFile } from '../../model/session/memory.ts';
import { bodyOf, type CompactEvent, type Event, type InvokeEvent } from '../../spec/language/trace.ts';
import { LateListings } from './late-listings.ts';
import type { RaceId } from './races.ts';

/** What a race in the build leaves open at each point of a session, and so cannot be compared with the model. */
export class OpenFacts {
  readonly listings = new LateListings();
  /** The skills that a resume recovers get times that may or may not tie. */
  isOrderOpen = false;
  /** A build reads its memory a moment after it starts, so it may or may not see an edit before its first request. */
  isMemoryOpen = false;
  isEffortOpen = false;
  #hasRequested = false;
  /** The compaction that the conversation begins with, as predicted. */
  latest: Pick<CompactEvent, 'attached' | 'spared'> = {};
  #recovered = new Set<string>();
  /** On some builds a resume may lose the text of a skill that was invoked among other calls. */
  readonly #parallel = new Set<string>();
  #losable = new Set<string>();

  readonly #races: ReadonlySet<RaceId>;

  constructor(races: ReadonlySet<RaceId>) {
    this.#races = races;
  }

  mayBeLost(body: string): boolean {
    return this.#losable.has(body);
  }

  /** Whether the open order made a compaction keep other recovered skills, after which nothing can be compared. */
  hasForked(prediction: Event, event: Event): boolean {
    if (!this.isOrderOpen || prediction.kind !== 'compact' || event.kind !== 'compact') return false;
    const [predicted = [], seen = []] = [prediction, event].map(({ attached }) => attached?.map(({ skill }) => skill));
    const swapped = [
      predicted.filter((skill) => !seen.includes(skill)),
      seen.filter((skill) => !predicted.includes(skill)),
    ];
    return swapped.every((skills) => skills.length > 0 && skills.every((skill) => this.#recovered.has(skill)));
  }

  follow(prediction: Event, event: Event): void {
    if (this.#races.has('late-listing')) this.listings.follow(prediction, event);
    if (prediction.kind === 'invoke') this.#invoked(prediction);
    else if (prediction.kind === 'tool') this.isEffortOpen ||= this.#races.has('effort') && prediction.name === 'Skill';
    else if (prediction.kind === 'message') this.isEffortOpen &&= prediction.midTurn;
    else if (prediction.kind === 'write')
      this.isMemoryOpen ||=
        this.#races.has('early-memory') && !this.#hasRequested && Object.keys(prediction.files).some(isMemoryFile);
    else if (prediction.kind === 'restart') this.#restarted();
    else if (prediction.kind === 'context') this.#hasRequested = true;
    else if (prediction.kind === 'compact') this.#emptied(prediction);
    else if (prediction.kind === 'clear') this.#emptied({});
  }

  #invoked(event: InvokeEvent): void {
    this.isEffortOpen ||= this.#races.has('effort') && event.by === 'claude' && event.outcome !== 'refused';
    if (event.batch && this.#races.has('parallel-text')) this.#parallel.add(bodyOf(event) ?? '');
    if (bodyOf(event) !== undefined) this.#recovered.delete(event.skill);
  }

  #restarted(): void {
    this.isOrderOpen = this.#races.has('recovered-order');
    this.#hasRequested = false;
    this.#recovered = new Set(this.latest.attached?.map(({ skill }) => skill));
    this.#losable = new Set(this.#parallel);
  }

  #emptied(compaction: OpenFacts['latest']): void {
    this.latest = compaction;
    this.#losable.clear();
  }
}
