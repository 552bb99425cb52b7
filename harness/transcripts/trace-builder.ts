import type { Mode } from '../../spec/language/profile.ts';
import type { InvokeEvent } from '../../spec/language/trace.ts';
import { SkillNames } from '../skill-name.ts';
import * as wording from '../wording.ts';
import { listingOf, OpenCompaction } from './attachments.ts';
import { BranchWatch } from './branches.ts';
import {
  type ContentBlock,
  objectsIn,
  type Placed,
  type RecordedEvent,
  stringsIn,
  type TranscriptRecord,
  textIn,
} from './records.ts';
import { Timeline } from './timeline.ts';
import { TurnWatch } from './turn-watch.ts';
import { refusalOf, UnsentSkills } from './unsent.ts';

/** Turns the records of one session into events. */
export class TraceBuilder {
  readonly timeline = new Timeline();
  /** Launches that no text followed. */
  textsMissing = 0;
  isSidechain: boolean | undefined;
  mode: Mode = 'headless';
  /** Whether the file keeps attachments. Some tools strip them from a copy. */
  hasAttachments = false;
  readonly #names = new SkillNames();
  readonly #seen = new Set<string>();
  /** Claude's calls that have no text yet, by id. */
  readonly #calls = new Map<string, { event: Placed<InvokeEvent>; launched: boolean }>();
  /** Those that were refused in this turn. No text is to follow them. */
  readonly #refused = new Map<string, InvokeEvent>();
  /** The latest listing, until a reply tells its model. */
  #listed: RecordedEvent['about'];
  #typed: Placed<{ skill: string; args: string }> | undefined;
  #latestInvocation: InvokeEvent | undefined;
  #latestReply: { id?: string; event: InvokeEvent } | undefined;
  #compaction: OpenCompaction | undefined;
  readonly #turn = new TurnWatch();
  readonly #branches = new BranchWatch();
  readonly #unsent = new UnsentSkills();
  readonly #bodies = new Map<string, string>();

  /** While a call is open, its result may be on any line. */
  get isWaiting(): boolean {
    return this.#calls.size > 0 || this.#turn.isWaiting || this.#branches.isWaiting || this.#listed !== undefined;
  }

  /** Hands over the events so far and starts afresh, knowing nothing of them. */
  takeEvents(): RecordedEvent[] {
    this.#abandonCalls();
    if (this.#compaction?.isWritten) this.#closeCompaction();
    this.#compaction = undefined;
    for (const known of [this.#seen, this.#bodies]) known.clear();
    return this.timeline.take();
  }

  lostLine(line: number): void {
    [this.timeline.line, this.timeline.record, this.#compaction] = [line, {}, undefined];
    this.timeline.add({ kind: 'gap' });
  }

  /** A line that names no skill is damaged or too long. It may still have been an attachment. */
  skippedLine(): void {
    this.#compaction?.doubt();
  }

  #closeCompaction(): void {
    this.#compaction?.close(this.hasAttachments, this.isSidechain);
  }

  /** Claude has replied, so a compaction has attached all that it will, and a typed skill has given its text. */
  replied(): void {
    this.timeline.mayHaveExited = false;
    this.#closeCompaction();
    if (!this.#typed) return;
    this.textsMissing++;
    this.timeline.add({ kind: 'gap', skills: [this.#typed.skill] });
    this.#typed = undefined;
  }

  take(record: TranscriptRecord, line: number): void {
    const { type, uuid } = record;
    // Newer builds save their costs as they exit.
    if (type === 'cost-state') this.timeline.hasExited = true;
    if (type === 'last-prompt') this.timeline.mayHaveExited = true;
    if (type !== 'user' && type !== 'assistant' && type !== 'attachment' && type !== 'system') return;
    this.isSidechain ??= record.isSidechain === true;
    if ((record.isSidechain === true) !== this.isSidechain) return;
    if (typeof uuid === 'string' && this.#seen.size === this.#seen.add(uuid).size) return;
    if (this.timeline.moveTo(record, line)) this.#closeCompaction();
    if (record.entrypoint) this.mode = record.entrypoint === 'cli' ? 'terminal' : 'headless';
    this.#branches.take(record);
    if (type === 'user') this.#user(record);
    else if (type === 'assistant') this.#assistant(record);
    else if (type === 'attachment') this.#attachment(record.attachment ?? {});
    else if (record.subtype === 'compact_boundary') this.#boundary(record);
    else if (record.subtype === 'local_command' || record.subtype === 'informational')
      this.#tookUnsent(textIn(record.content), true);
  }

  #tookUnsent(text: string, isOutput = false): boolean {
    const event = this.#unsent.take(text, isOutput);
    if (event) this.timeline.add(event);
    return event !== undefined;
  }

  #assistant({ message }: TranscriptRecord): void {
    this.replied();
    this.#turn.replied(message ?? {});
    if (this.#listed) this.#listed.model = String(message?.model).slice(0, 200);
    this.#listed = undefined;
    for (const { type, name, id = '', input } of objectsIn<ContentBlock>(message?.content)) {
      if (typeof input?.file_path === 'string')
        this.timeline.add({ kind: 'tool', name: String(name), input: input.file_path.slice(0, 1_000) });
      if (type !== 'tool_use' || name !== wording.SKILL_TOOL) continue;
      const args = typeof input?.args === 'string' ? input.args : '';
      const event = this.timeline.add<InvokeEvent>({
        kind: 'invoke',
        skill: String(input?.skill).slice(0, 200),
        by: 'claude',
        args,
        outcome: 'refused',
      });
      const sibling = this.#latestReply?.id === message?.id && message?.id ? this.#latestReply?.event : undefined;
      if (sibling) event.batch = sibling.batch ??= this.timeline.events.length;
      this.#latestReply = { id: message?.id, event };
      this.#calls.set(id, { event, launched: false });
      this.timeline.weight += 2 * args.length;
    }
  }

  #user({ message, isMeta, isCompactSummary, sourceToolUseID, parentUuid }: TranscriptRecord): void {
    const results = objectsIn<ContentBlock>(message?.content).filter(({ type }) => type === 'tool_result');
    for (const result of results) this.#result(result);
    if (results.length > 0 || isCompactSummary) return;
    const text = textIn(message?.content);
    const call = this.#calls.get(sourceToolUseID ?? '');
    const refused = this.#refused.get(sourceToolUseID ?? '');
    if (refused && !wording.isFraming(text)) this.#settle(refused, text);
    else if (call && !wording.isFraming(text) && !this.#names.isStrangeNote(call.event.skill, text)) {
      this.#settle(call.event, text);
      this.#calls.delete(sourceToolUseID ?? '');
      if (call.event.outcome !== 'note') this.#branches.watch(call.event, this.timeline.record);
    } else if (isMeta && this.#typed && parentUuid === this.#typed.uuid && !wording.isFraming(text)) {
      const previous = this.timeline.events.at(-1);
      const event = this.timeline.add<InvokeEvent>({ kind: 'invoke', by: 'user', outcome: 'refused', ...this.#typed });
      if (previous?.kind === 'invoke' && previous.by === 'user')
        event.batch = previous.batch ??= this.timeline.events.length;
      this.#settle(event, text);
      this.#typed = undefined;
    } else if (!isMeta && !sourceToolUseID) this.#prompt(text);
    else if (this.isSidechain && !sourceToolUseID) this.#preload(objectsIn(message?.content));
  }

  /** A preloaded skill has the tags of a typed one and its text in one message. */
  #preload([tags, ...rest]: ContentBlock[]): void {
    const [skill, text] = [wording.typedSkillIn(String(tags?.text))?.skill, textIn(rest)];
    if (!skill || !text) return;
    this.timeline.add({ kind: 'message', midTurn: true, preload: { skill, text } });
    this.timeline.weight += 2 * text.length;
  }

  #result(result: ContentBlock): void {
    const { tool_use_id: id = '', is_error, content } = result;
    this.#branches.answered(this.timeline.record);
    const refused = this.#turn.refusedIn(result);
    if (refused) this.timeline.add(refused);
    const call = this.#calls.get(id);
    if (!call) return;
    const launch = is_error ? undefined : wording.skillResult(textIn(content));
    if (is_error) {
      const { refusal = 'other', hiddenBy } = refusalOf(textIn(content));
      this.#refused.set(id, Object.assign(call.event, { refusal, hiddenBy }));
    }
    if (launch?.forked) call.event.outcome = 'forked';
    if (is_error || launch?.forked) this.#calls.delete(id);
    call.launched = true;
    call.event.skill = launch?.skill ?? call.event.skill;
  }

  #settle(event: InvokeEvent, recorded: string): void {
    const text = wording.reloadedText(recorded) ?? recorded;
    if (text !== recorded) event.reloaded = true;
    event.skill = this.#names.of(event.skill, text);
    event.outcome = wording.isAlreadyLoadedNote(text) ? 'note' : { body: text };
    this.#latestInvocation = event;
    const { uuid } = this.timeline.record;
    if (uuid && event.outcome !== 'note') this.#bodies.set(uuid, text);
    this.timeline.weight += 2 * text.length;
  }

  /** What became of these calls is not in the file, so nothing may be concluded about their skills. */
  #abandonCalls(): void {
    for (const { event, launched } of this.#calls.values()) {
      if (launched) this.textsMissing++;
      Object.assign(event, { kind: 'gap', skills: [event.skill] });
    }
    this.#calls.clear();
    this.#refused.clear();
  }

  #prompt(text: string): void {
    if (this.#tookUnsent(text) || wording.isLocalOutput(text) || wording.isInterruption(text)) return;
    const { record, line, version } = this.timeline;
    const { uuid, parentUuid } = record;
    const typed = wording.typedSkillIn(text);
    const isStacked = typed && this.timeline.events.at(-1)?.kind === 'invoke' && this.#bodies.has(parentUuid ?? '');
    this.#typed = typed && { ...typed, line, uuid, version };
    if (isStacked || wording.localCommandIn(text) !== undefined) return;
    this.#abandonCalls();
    this.#turn.end();
    this.timeline.startTurn();
  }

  #boundary({ compactMetadata }: TranscriptRecord): void {
    this.#closeCompaction();
    const trigger = compactMetadata?.trigger === 'auto' ? 'auto' : 'manual';
    const kept = stringsIn(compactMetadata?.preservedMessages?.uuids);
    const spared = kept.flatMap((uuid) => this.#bodies.get(uuid) ?? []);
    // The command that asked for it is written later.
    if (trigger === 'manual') this.timeline.suspectRestart();
    this.#compaction = new OpenCompaction(this.timeline.add({ kind: 'compact', trigger, spared, kept } as const));
    // Some builds do not say which messages they spared, and a skill's text may be among them.
    if (compactMetadata?.preservedSegment && kept.length === 0) this.#compaction.doubt();
  }

  #attachment(attachment: NonNullable<TranscriptRecord['attachment']>): void {
    const { type, commandMode } = attachment;
    this.timeline.weight += 2 * (this.#compaction?.take(attachment) ?? 0);
    this.hasAttachments ||= type === 'command_permissions' || type === 'skill_listing' || type === 'invoked_skills';
    if (type === 'queued_command' && commandMode === 'prompt') {
      this.#turn.end();
      this.timeline.add({ kind: 'message', midTurn: true });
    } else if (type === 'command_permissions' && this.#latestInvocation)
      this.#turn.took(this.#latestInvocation, attachment);
    else if (type === 'skill_listing') {
      const { descriptions, about } = this.timeline.add(listingOf(attachment));
      this.#names.addListed(Object.keys(descriptions));
      this.#listed = about;
      this.timeline.weight += 3 * about.length;
    }
  }
}
