import { bodyOf, type ContextEvent, type Event } from '../../spec/trace.ts';

/** What a race in the build leaves open at each point of a session, and so cannot be compared with the model. */
export class Races {
  /** The skills that a resume recovers get times that may or may not tie. */
  isOrderOpen = false;
  /** What the use of a file brings may be listed a request late, even on the far side of a compaction. */
  #late = new Set<string>();
  #lateAtCompaction = new Set<string>();
  #known: ReadonlyMap<string, string> | undefined;
  #usedFiles = false;
  /** On some builds a resume may lose the text of a skill that was invoked among other calls. */
  readonly #parallel = new Set<string>();
  #losable = new Set<string>();

  isLate(name: string): boolean {
    return this.#late.has(name) || this.#lateAtCompaction.has(name);
  }

  mayBeLost(body: string): boolean {
    return this.#losable.has(body);
  }

  follow(prediction: Event, event: Event): void {
    if (prediction.kind === 'tool') this.#usedFiles ||= prediction.name !== 'Bash';
    else if (prediction.kind === 'invoke' && prediction.batch) this.#parallel.add(bodyOf(prediction) ?? '');
    else if (prediction.kind === 'restart') [this.isOrderOpen, this.#losable] = [true, new Set(this.#parallel)];
    else if (prediction.kind === 'context' && event.kind === 'context') this.#listed(prediction, event);
    else if (prediction.kind === 'compact' || prediction.kind === 'clear') {
      [this.#lateAtCompaction, this.#known] = [prediction.kind === 'compact' ? this.#late : new Set(), undefined];
      this.#losable.clear();
    }
  }

  #listed({ descriptions }: ContextEvent, event: ContextEvent): void {
    const isLate = ([name, text]: [string, string]): boolean =>
      this.#known?.get(name) !== text && this.#known?.get(name) === event.descriptions?.get(name);
    this.#late = new Set(this.#usedFiles ? [...(descriptions ?? [])].filter(isLate).map(([name]) => name) : []);
    [this.#known, this.#usedFiles] = [descriptions, false];
  }
}
