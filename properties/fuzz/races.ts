import { isMemoryFile } from '../../model/memory.ts';
import { type Attachment, bodyOf, type ContextEvent, type Event, type InvokeEvent } from '../../spec/trace.ts';

/** What a race in the build leaves open at each point of a session, and so cannot be compared with the model. */
export class Races {
  /** The skills that a resume recovers get times that may or may not tie. */
  isOrderOpen = false;
  /** A build reads its memory a moment after it starts, so it may or may not see an edit before its first request. */
  isMemoryOpen = false;
  #hasRequested = false;
  #attached: readonly Attachment[] = [];
  #recovered = new Set<string>();
  /** What the use of a file brings may be listed a request late. */
  #late = new Set<string>();
  /** What was late at a compaction may be listed on its far side, and what was late at a restart not at all. */
  #overdue = new Set<string>();
  /** The request for a name that cannot be typed announces nothing. */
  #isBare = false;
  #known: ReadonlyMap<string, string> | undefined;
  #usedFiles = false;
  /** On some builds a resume may lose the text of a skill that was invoked among other calls. */
  readonly #parallel = new Set<string>();
  #losable = new Set<string>();

  isLate(name: string): boolean {
    return this.#late.has(name) || this.#overdue.has(name);
  }

  mayBeLost(body: string): boolean {
    return this.#losable.has(body);
  }

  /** Whether the open order made a compaction keep other recovered skills, after which nothing can be compared. */
  hasForked(prediction: Event, event: Event): boolean {
    if (prediction.kind !== 'compact' || event.kind !== 'compact') return false;
    const [predicted = [], seen = []] = [prediction, event].map(({ attached }) => attached?.map(({ skill }) => skill));
    const swapped = [
      predicted.filter((skill) => !seen.includes(skill)),
      seen.filter((skill) => !predicted.includes(skill)),
    ];
    return swapped.every((skills) => skills.length > 0 && skills.every((skill) => this.#recovered.has(skill)));
  }

  follow(prediction: Event, event: Event): void {
    if (prediction.kind === 'tool') this.#usedFiles ||= prediction.name !== 'Bash';
    else if (prediction.kind === 'message') this.#isBare = false;
    else if (prediction.kind === 'invoke') this.#invoked(prediction);
    else if (prediction.kind === 'write')
      this.isMemoryOpen ||= !this.#hasRequested && [...prediction.files.keys()].some(isMemoryFile);
    else if (prediction.kind === 'restart') this.#restarted();
    else if (prediction.kind === 'context' && event.kind === 'context') this.#listed(prediction, event);
    else if (prediction.kind === 'compact') this.#emptied(prediction.attached ?? [], this.#late);
    else if (prediction.kind === 'clear') this.#emptied([], new Set());
  }

  #invoked(event: InvokeEvent): void {
    this.#isBare = event.by === 'user' && event.outcome === 'refused';
    if (event.batch) this.#parallel.add(bodyOf(event) ?? '');
    if (bodyOf(event) !== undefined) this.#recovered.delete(event.skill);
  }

  #restarted(): void {
    this.isOrderOpen = true;
    for (const name of this.#late) this.#overdue.add(name);
    this.#hasRequested = false;
    this.#recovered = new Set(this.#attached.map(({ skill }) => skill));
    this.#losable = new Set(this.#parallel);
  }

  #emptied(attached: readonly Attachment[], late: Set<string>): void {
    [this.#attached, this.#overdue, this.#known] = [attached, late, undefined];
    this.#losable.clear();
  }

  #listed({ descriptions }: ContextEvent, event: ContextEvent): void {
    if (this.#isBare && [...this.#late].some((name) => descriptions?.get(name) !== event.descriptions?.get(name)))
      return;
    const isLate = ([name, text]: [string, string]): boolean =>
      this.#known?.get(name) !== text && this.#known?.get(name) === event.descriptions?.get(name);
    this.#late = new Set(this.#usedFiles ? [...(descriptions ?? [])].filter(isLate).map(([name]) => name) : []);
    [this.#known, this.#usedFiles] = [descriptions, false];
    this.#hasRequested = true;
  }
}
