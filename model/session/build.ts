import type { ModelFacts } from '../../spec/language/model-facts.ts';
import { isWithin } from '../../spec/language/paths.ts';
import type { Attachment, Event, RequestView } from '../../spec/language/trace.ts';
import type { MemoryDisk } from '../host/disk.ts';
import { byNameAlone, isCurrent } from '../host/models.ts';
import { pluginsOf, pluginsRoot } from '../host/plugins.ts';
import { beyond } from '../host/scope.ts';
import { flagValues, type Host } from '../host/settings.ts';
import { runScript, type SimpleCommand } from '../host/shell.ts';
import { entriesToList } from '../skills/listing.ts';
import { type Named, resolveName } from '../skills/names.ts';
import { type Agent, GENERAL, mainAgentOf } from './agents.ts';
import { isCut } from './compaction.ts';
import { Conversation } from './conversation.ts';
import { Hooks } from './hooks.ts';
import { KnownFiles } from './known-files.ts';
import { Library } from './library.ts';
import { isMemoryFile, memoryFor } from './memory.ts';
import type { Parts } from './parts.ts';
import { emptySaved, resumed, type Saved } from './saved.ts';
import { isChosen, type SdkOptions } from './sdk.ts';
import { TurnEffects } from './turn-effects.ts';

type Emit = (event: Event) => void;

/** How it starts: after an earlier process, or as a subagent of a running one. */
export type Origin =
  | { as: 'resumed' | 'fresh'; build: Build; sdkSkills?: SdkOptions['skills'] }
  | { as: 'subagent'; build: Build; agent: Agent; isTyped: boolean };

/** A user's message, and the state before it. */
interface Checkpoint {
  text: string;
  items: number;
  tokens: number;
  fileUses: number;
}

/** One running process: what it knows, and what it does to the conversation between replies. */
export class Build {
  readonly host: Host;
  readonly disk: MemoryDisk;
  readonly parts: Parts;
  readonly library: Library;
  readonly emit: Emit;
  /** How often each skill has been used over all sessions, the latest used last. */
  readonly uses: Map<string, number>;
  readonly tools: readonly string[];
  saved: Saved = emptySaved();
  hooks = new Hooks();
  conversation = new Conversation();
  files: KnownFiles;
  /** The size of the conversation, as the API last reported it. */
  tokens = 0;
  #effects: TurnEffects | undefined;
  #repliedLast: ModelFacts | undefined;
  #standing: string[];
  #lastRead: string[] = [];
  /** In the terminal, the memory files of the start are followed until they first change, or the conversation is emptied. */
  readonly #followed: Map<string, string>;
  #announcedFor: readonly Named[] | undefined;
  /** After a compaction, some builds show the memory anew only in the next turn, and read it when it is first needed. */
  #nextMemory: 'unread' | string[] | undefined;
  readonly #usedHere: Set<string>;

  readonly #parent: Build | undefined;
  readonly #agentType: string | undefined;
  readonly #agent: Agent | undefined;
  readonly #sdkSkills: SdkOptions['skills'];
  readonly #listedSkills: SdkOptions['skills'];
  #checkpoints: Checkpoint[] = [];
  #fileUses = 0;

  constructor(host: Host, disk: MemoryDisk, parts: Parts, emit: Emit, origin?: Origin) {
    this.host = host;
    this.disk = disk;
    this.parts = parts;
    this.emit = emit;
    this.uses = origin?.build.uses ?? new Map();
    this.files = new KnownFiles(disk);
    const earlier = origin?.as === 'resumed' ? origin.build : undefined;
    if (origin?.as === 'subagent') {
      this.#parent = origin.build;
      this.#agent = origin.agent;
      // A fork that the user typed is told only of the SDK's skills, though it may invoke any.
      this.#listedSkills = origin.isTyped ? origin.build.#sdkSkills : undefined;
      this.library = origin.build.library;
    } else {
      this.#sdkSkills = origin?.sdkSkills;
      this.library = new Library(host, parts, earlier?.library);
      // A resumed session keeps its agent.
      this.#agentType = flagValues(host, '--agent').at(-1) ?? (earlier ? earlier.#agentType : undefined);
      this.#agent = this.#agentType === undefined ? undefined : mainAgentOf(this.library.agents, this.#agentType);
    }
    this.#usedHere = this.#parent ? this.#parent.#usedHere : new Set();
    this.tools = (this.#agent ?? GENERAL).tools.filter((tool) => this.#parent?.tools.includes(tool) ?? true);
    this.#standing = this.#readMemory();
    const isFollowed = host.mode === 'terminal' && !this.#parent;
    this.#followed = new Map(isFollowed ? parts.standingMemory(host).map(({ path, text }) => [path, text]) : []);
    if (earlier) this.#resume(earlier);
  }

  #resume(earlier: Build): void {
    const { deviations } = this.host;
    this.saved = resumed(earlier.saved, deviations);
    [this.conversation, this.files, this.tokens] = [earlier.conversation, earlier.files, earlier.tokens];
    this.files.resume();
    this.conversation.resume();
    this.conversation.takeForAnnounced(
      (listed) => !deviations.has('resume-announces-again') || this.library.skills.some(({ name }) => name === listed),
    );
    if (!deviations.has('resume-replaces-memory'))
      this.#standing = [...new Set([...earlier.#standing, ...this.#standing])];
  }

  /** A subagent has the memory as the process last read it. */
  #readMemory(): string[] {
    const parent = this.#parent;
    if (parent) return this.#agent?.hasMemory ? (parent.#needMemory() ?? parent.#lastRead) : [];
    this.#lastRead = this.parts.standingMemory(this.host).map(({ text }) => text);
    return this.#lastRead;
  }

  /** A process counts a skill once, however often it is used. */
  countUse(name: string): void {
    if (this.#usedHere.has(name)) return;
    this.#usedHere.add(name);
    const earlier = this.uses.get(name) ?? 0;
    this.uses.delete(name);
    this.uses.set(name, earlier + 1);
  }

  /** Makes a skill the newest for a compaction. */
  markInvoked(name: string, body: string | undefined): void {
    this.saved.invoked.delete(name);
    if (body !== undefined) this.saved.invoked.set(name, body);
  }

  /** Claude has read a file, or written one. */
  used(file: string, how: 'read' | 'written'): void {
    this.library.use(file);
    this.files.called(file, how);
    if (how === 'read' || !this.host.deviations.has('write-loads-no-memory')) this.loadMemoryFor(file);
  }

  loadMemoryFor(file: string): void {
    this.#fileUses++;
    for (const { path, text } of memoryFor(this.host, file)) {
      if (this.files.has(path)) continue;
      this.conversation.add(text);
      this.files.follow(path);
    }
  }

  /** What a script prints, or undefined if it fails. Claude has had the files that it shows. */
  runScript(commands: readonly SimpleCommand[]): string | undefined {
    const output = runScript(this.disk, commands);
    const shown =
      output === undefined ? [] : commands.flatMap(({ program, files }) => (program === 'cat' ? files : []));
    const { files } = this;
    const isKnown = (file: string): boolean =>
      this.host.deviations.has('compaction-only-names-files') ? files.isAsRestored(file) : files.has(file);
    this.#fileUses += shown.length;
    for (const file of shown) if (!isKnown(file)) files.follow(file);
    return output;
  }

  #restore(file: string): void {
    const text = this.disk.read(file) ?? '';
    const readsAgain = !this.host.deviations.has('compaction-only-names-files');
    if (readsAgain || isMemoryFile(file)) this.conversation.add(text);
    if (readsAgain) this.library.use(file);
  }

  /** Claude has replied, so a compaction now would summarise all that came before. */
  replied(usage: number): void {
    this.conversation.replied();
    this.conversation.replies++;
    this.files.replied();
    this.tokens = usage;
    this.#repliedLast = this.#effects?.model;
  }

  /** The model that the next process takes from this one's transcript. */
  get modelToRestore(): ModelFacts | undefined {
    const { models, deviations, model: own } = this.host;
    const model = (deviations.has('resume-keeps-skill-model') && this.#repliedLast) || own;
    return deviations.has('resume-forgets-window') ? byNameAlone(models, model) : model;
  }

  noticeChanges(): void {
    this.files.noticeChanges();
    for (const [path, known] of this.#followed) {
      const text = this.disk.read(path) ?? known;
      if (text === known) continue;
      this.conversation.add(text);
      this.#followed.delete(path);
    }
  }

  rescan(): void {
    this.library.rescan();
    if (this.host.deviations.has('reload-lists-everything')) this.conversation.takeForAnnounced(() => false);
  }

  reloadPlugins(): void {
    if (this.host.deviations.has('no-plugin-reload-headless')) return;
    // With such a marketplace out of reach, a reload has been seen to drop its plugins.
    if (pluginsOf(this.host).some(({ folder }) => isWithin(folder, pluginsRoot(this.host))))
      throw beyond("a reload of a hosted marketplace's plugins");
    this.library.readPlugins();
    this.rescan();
  }

  #needMemory(): string[] | undefined {
    if (this.#nextMemory === 'unread') this.#nextMemory = this.#readMemory();
    return this.#nextMemory;
  }

  beginTurn(effects = new TurnEffects(this.host, this.#effects)): TurnEffects {
    this.#standing = this.#needMemory() ?? this.#standing;
    this.#nextMemory = undefined;
    this.#effects = effects;
    return effects;
  }

  markMessage(text: string): void {
    this.#checkpoints.push({ text, items: this.conversation.length, tokens: this.tokens, fileUses: this.#fileUses });
  }

  /** What the process knows of invocations stays, so a compaction brings back what was undone. */
  rewind(start: string): void {
    const place = this.#checkpoints.findLastIndex(({ text }) => text.startsWith(start));
    const [checkpoint] = place < 0 ? [] : this.#checkpoints.splice(place);
    if (!checkpoint || start.startsWith('/')) throw beyond('a rewind to a command, or past a compaction or restart');
    if (checkpoint.fileUses !== this.#fileUses) throw beyond('a rewind past the use of a file');
    this.conversation.truncate(checkpoint.items);
    this.tokens = checkpoint.tokens;
    if (!this.host.deviations.has('rewind-loses-listing')) this.conversation.takeForAnnounced(() => true);
    this.#announcedFor = undefined;
    this.emit({ kind: 'gap' });
  }

  /** Whether Claude may have a skill here, if nothing hides it. */
  offers(entry: Named): boolean {
    return this.tools.includes('Skill') && isChosen(this.#sdkSkills, entry);
  }

  announce(): void {
    const { host, parts, library } = this;
    if (this.#announcedFor === library.skills) return;
    this.#announcedFor = library.skills;
    this.conversation.announce(
      host,
      parts,
      entriesToList(
        host,
        parts,
        library.skills.filter((entry) => this.offers(entry) && isChosen(this.#listedSkills, entry)),
      ),
      this.uses,
    );
  }

  /** Only a skill that is listed to Claude now is offered for a reload. */
  #noteLosses(attached: readonly Attachment[], spared: readonly string[], model: ModelFacts): void {
    const { saved, host, parts, library } = this;
    for (const [name, text] of saved.invoked) {
      const body = saved.uncut.get(text) ?? text;
      const kept = attached.find(({ skill }) => skill === name)?.text;
      // What a compaction cut on an older model is never offered, unless it also left the text in place.
      if (kept !== undefined && !isCurrent(model) && !spared.includes(body)) saved.invoked.set(name, kept);
      else if (kept !== undefined && kept !== body) saved.uncut.set(kept, body);
      if (kept !== body && !spared.includes(body) && !isCut(body)) saved.lost.set(name, body);
      else saved.lost.delete(name);
    }
    if (!isCurrent(model)) saved.lost.clear();
    for (const name of saved.lost.keys()) {
      const entry = resolveName(parts.visibleToClaude(host, library.skills), name);
      const source = saved.sources.get(name);
      const isSameFile = !source || (source.folder === entry?.skill.folder && source.kind === entry.skill.kind);
      if (!entry || !isSameFile || !this.offers(entry) || entriesToList(host, parts, [entry]).length === 0)
        saved.lost.delete(name);
    }
  }

  /** Gives the files that it restores. */
  compact(trigger: 'manual' | 'auto'): string[] {
    const { saved, conversation } = this;
    const { spared } = conversation;
    const attached = this.parts.compact([...saved.invoked].reverse());
    this.#noteLosses(attached, spared, this.#effects?.model ?? this.host.model);
    saved.invoked = new Map([...saved.invoked].filter(([name]) => attached.some(({ skill }) => skill === name)));
    saved.attached = attached;
    saved.lostThen = new Map(saved.lost);
    this.tokens = 0;
    this.#checkpoints = [];
    this.#followed.clear();
    conversation.summarise(attached);
    if (this.host.deviations.has('listing-returns-after-compaction')) {
      conversation.takeForAnnounced(() => true);
      this.#announcedFor = undefined;
      this.announce();
    }
    if (this.host.deviations.has('memory-waits-for-next-turn')) this.#nextMemory = 'unread';
    else this.#standing = this.#readMemory();
    const restored = this.files.summarise();
    for (const file of restored) this.#restore(file);
    this.emit({ kind: 'compact', trigger, attached, spared });
    return restored;
  }

  clear(): void {
    [this.saved, this.conversation, this.files, this.tokens] = [
      emptySaved(),
      new Conversation(),
      new KnownFiles(this.disk),
      0,
    ];
    [this.#effects, this.#nextMemory, this.hooks, this.#checkpoints] = [undefined, undefined, new Hooks(), []];
    this.#followed.clear();
    this.library.clear();
    this.#standing = this.#readMemory();
    this.emit({ kind: 'clear' });
  }

  view(): RequestView {
    const view = this.conversation.view(this.host, this.#standing);
    if (this.#agent) view.system = [this.#agent.prompt];
    return view;
  }
}
