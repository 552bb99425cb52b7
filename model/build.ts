import type { Event, RequestView } from '../spec/trace.ts';
import type { Conversation } from './conversation.ts';
import { Library } from './library.ts';
import { memoryFor } from './memory.ts';
import type { Named } from './names.ts';
import type { Parts } from './parts.ts';
import { emptySaved, resumed, type Saved } from './saved.ts';
import { assertHostCovered } from './scope.ts';
import type { Host } from './settings.ts';
import { isListed } from './visibility.ts';

/** After a compaction, builds read this many of the latest files again. */
const FILES_READ_AGAIN = 5;

type Emit = (event: Event) => void;

/** One running process: what it knows, and what it does to the conversation between replies. */
export class Build {
  readonly host: Host;
  readonly parts: Parts;
  readonly library: Library;
  readonly emit: Emit;
  /** How often each skill has been used, over all sessions. */
  readonly uses: Map<string, number>;
  saved: Saved;
  #standing: string[];
  #announcedFor: readonly Named[] | undefined;
  /** The files that Claude has read, oldest first. */
  readonly #read = new Set<string>();
  readonly #usedHere = new Set<string>();

  constructor(host: Host, parts: Parts, emit: Emit, earlier?: { build: Build; resume: boolean }) {
    assertHostCovered(host);
    this.host = host;
    this.parts = parts;
    this.emit = emit;
    this.uses = earlier?.build.uses ?? new Map();
    this.library = new Library(host, parts, earlier?.resume ? earlier.build.library : undefined);
    this.saved = earlier?.resume ? resumed(earlier.build.saved, host.deviations) : emptySaved();
    const kept = earlier?.resume && !host.deviations.has('resume-replaces-memory') ? earlier.build.#standing : [];
    this.#standing = [...new Set([...kept, ...this.#readMemory()])];
  }

  get conversation(): Conversation {
    return this.saved.conversation;
  }

  #readMemory(): string[] {
    return this.parts.standingMemory(this.host).map(({ text }) => text);
  }

  /** A process counts a skill once, however often it is used. */
  countUse(name: string): void {
    if (!this.#usedHere.has(name)) this.uses.set(name, (this.uses.get(name) ?? 0) + 1);
    this.#usedHere.add(name);
  }

  noteRead(file: string): void {
    this.#read.delete(file);
    this.#read.add(file);
    this.loadMemoryFor(file);
  }

  loadMemoryFor(file: string): void {
    for (const { path, text } of memoryFor(this.host, file)) {
      if (!this.conversation.memory.has(path)) this.conversation.add(text);
      this.conversation.memory.add(path);
    }
  }

  announce(): void {
    const { host, parts, library } = this;
    if (this.#announcedFor === library.skills) return;
    this.#announcedFor = library.skills;
    const entries = parts
      .visibleToClaude(host, library.skills)
      .filter((entry) => isListed(host, entry))
      .map((entry) => ({ name: entry.name, description: parts.describe(host, entry) }));
    this.conversation.announce(host, parts, entries, this.uses);
  }

  compact(trigger: 'manual' | 'auto'): void {
    const { saved, conversation } = this;
    const { spared } = conversation;
    const attached = this.parts.compact([...saved.invoked].reverse());
    saved.invoked = new Map([...saved.invoked].filter(([name]) => attached.some(({ skill }) => skill === name)));
    saved.attached = attached;
    saved.tokens = 0;
    conversation.summarise(attached);
    if (this.host.deviations.has('listing-returns-after-compaction')) {
      conversation.announced.clear();
      this.#announcedFor = undefined;
    }
    this.#standing = this.#readMemory();
    const recent = [...this.#read].slice(-FILES_READ_AGAIN);
    this.#read.clear();
    for (const file of recent) this.noteRead(file);
    this.emit({ kind: 'compact', trigger, attached, spared });
  }

  clear(): void {
    this.saved = emptySaved();
    this.library.clear();
    this.#read.clear();
    this.#standing = this.#readMemory();
    this.emit({ kind: 'clear' });
  }

  view(): RequestView {
    return this.conversation.view(this.host, this.#standing);
  }
}
