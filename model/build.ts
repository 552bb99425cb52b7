import type { Event, RequestView } from '../spec/trace.ts';
import type { Conversation } from './conversation.ts';
import type { MemoryDisk } from './disk.ts';
import { Library } from './library.ts';
import { headingOf } from './listing.ts';
import { memoryFor } from './memory.ts';
import type { Named } from './names.ts';
import type { Parts } from './parts.ts';
import { emptySaved, type KnownFile, resumed, type Saved } from './saved.ts';
import { assertHostCovered } from './scope.ts';
import type { Host } from './settings.ts';
import { runScript, type SimpleCommand } from './shell.ts';
import { isListed } from './visibility.ts';

const FILES_RESTORED = 5;

type Emit = (event: Event) => void;

/** One running process: what it knows, and what it does to the conversation between replies. */
export class Build {
  readonly host: Host;
  readonly disk: MemoryDisk;
  readonly parts: Parts;
  readonly library: Library;
  readonly emit: Emit;
  /** How often each skill has been used, over all sessions. */
  readonly uses: Map<string, number>;
  saved: Saved;
  #standing: string[];
  #announcedFor: readonly Named[] | undefined;
  #isMemoryStale = false;
  readonly #usedHere = new Set<string>();

  constructor(host: Host, disk: MemoryDisk, parts: Parts, emit: Emit, earlier?: { build: Build; resume: boolean }) {
    assertHostCovered(host);
    this.host = host;
    this.disk = disk;
    this.parts = parts;
    this.emit = emit;
    this.uses = earlier?.build.uses ?? new Map();
    this.library = new Library(host, parts, earlier?.resume ? earlier.build.library : undefined);
    this.saved = earlier?.resume ? resumed(earlier.build.saved, host.deviations) : emptySaved();
    this.conversation.resume(this.library.skills.map(({ name }) => name));
    const kept = earlier?.resume && !host.deviations.has('resume-replaces-memory') ? earlier.build.#standing : [];
    this.#standing = [...new Set([...kept, ...this.#readMemory()])];
  }

  get conversation(): Conversation {
    return this.saved.conversation;
  }

  #readMemory(): string[] {
    return this.parts.standingMemory(this.host).map(({ text }) => text);
  }

  /** A process counts a skill once, however often it is used. Of equal counts, the later weighs a little more. */
  countUse(name: string): void {
    if (this.#usedHere.has(name)) return;
    this.#usedHere.add(name);
    const total = [...this.uses.values()].reduce((sum, weight) => sum + Math.floor(weight), 1);
    this.uses.set(name, Math.floor(this.uses.get(name) ?? 0) + 2 - 1 / (total + 1));
  }

  #know(file: string, by: KnownFile['by']): void {
    this.saved.files.set(file, { date: this.disk.dateOf(file), by });
  }

  /** Claude has read a file, or written one. */
  used(file: string, how: 'read' | 'written'): void {
    this.library.use(file);
    this.#know(file, 'call');
    if (how === 'read' || !this.host.deviations.has('write-loads-no-memory')) this.loadMemoryFor(file);
  }

  loadMemoryFor(file: string): void {
    for (const { path, text } of memoryFor(this.host, file)) {
      if (this.saved.files.has(path)) continue;
      this.conversation.add(text);
      this.#know(path, 'memory');
    }
  }

  /** What a script prints, or undefined if it fails. Claude has had the files that it shows. */
  runScript(commands: readonly SimpleCommand[]): string | undefined {
    const output = runScript(this.disk, commands);
    const shown =
      output === undefined ? [] : commands.flatMap(({ program, files }) => (program === 'cat' ? files : []));
    for (const file of shown) if (!this.saved.files.has(file)) this.#know(file, 'other');
    return output;
  }

  /** Of the files that Claude had, memory included, those changed last come through a compaction. */
  #restoreFiles(): void {
    const newest = [...this.saved.files].sort(([, a], [, b]) => a.date - b.date).slice(-FILES_RESTORED);
    const readsAgain = this.host.deviations.has('compaction-reads-files-again');
    this.saved.files = new Map();
    for (const [file, { by }] of newest) {
      const text = this.disk.read(file);
      if (text === undefined) continue;
      this.#know(file, by === 'memory' ? by : 'other');
      if (readsAgain || by === 'memory') this.conversation.add(text);
      if (readsAgain) this.library.use(file);
    }
  }

  #announceAllBut(listed: readonly string[]): void {
    this.conversation.announced = new Set(listed);
    this.#announcedFor = undefined;
  }

  rescan(): void {
    this.library.rescan();
    if (this.host.deviations.has('reload-lists-everything')) this.#announceAllBut([]);
  }

  beginTurn(): void {
    if (this.#isMemoryStale) this.#standing = this.#readMemory();
    this.#isMemoryStale = false;
  }

  announce(): void {
    const { host, parts, library } = this;
    if (this.#announcedFor === library.skills) return;
    this.#announcedFor = library.skills;
    const entries = parts
      .visibleToClaude(host, library.skills)
      .filter((entry) => isListed(host, entry))
      .map((entry) => ({
        name: entry.name,
        heading: headingOf(host, entry),
        description: parts.descriptionOf(host, entry),
      }));
    this.conversation.announce(host, parts, entries, this.uses);
  }

  /** Gives the files that it restores. */
  compact(trigger: 'manual' | 'auto'): string[] {
    const { saved, conversation } = this;
    const { spared } = conversation;
    const attached = this.parts.compact([...saved.invoked].reverse());
    saved.invoked = new Map([...saved.invoked].filter(([name]) => attached.some(({ skill }) => skill === name)));
    saved.attached = attached;
    saved.tokens = 0;
    conversation.summarise(attached);
    if (this.host.deviations.has('listing-returns-after-compaction')) {
      this.#announceAllBut(conversation.listed);
      this.announce();
    }
    this.#isMemoryStale = this.host.deviations.has('memory-waits-for-next-turn');
    if (!this.#isMemoryStale) this.#standing = this.#readMemory();
    this.#restoreFiles();
    this.emit({ kind: 'compact', trigger, attached, spared });
    return [...saved.files.keys()];
  }

  clear(): void {
    this.saved = emptySaved();
    this.library.clear();
    this.#standing = this.#readMemory();
    this.emit({ kind: 'clear' });
  }

  view(): RequestView {
    return this.conversation.view(this.host, this.#standing);
  }
}
