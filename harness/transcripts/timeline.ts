import type { Event } from '../../spec/language/trace.ts';
import { isVersion } from '../../support/version.ts';
import type { Placed, RecordedEvent, TranscriptRecord } from './records.ts';

/** No process ends and another starts in less. Any longer pause before a prompt may hide a restart. */
const QUICKEST_RESTART_MS = 100;
/** Roughly what an event takes in memory, beside its texts. */
const EVENT_WEIGHT = 400;

/** The events of one session, with the breaks in it: restarts, pauses and rewinds. */
export class Timeline {
  events: RecordedEvent[] = [];
  /** An estimate of the memory that the events take. */
  weight = 0;
  version: string | undefined;
  /** When Claude last replied or a tool last answered; NaN if that is not known. */
  lastActivity = Number.NaN;
  hasExited = false;
  /** Whether a record that a build writes as it exits has come since Claude last replied. */
  mayHaveExited = false;
  /** Where the reading has come to. */
  record: TranscriptRecord = {};
  line = 0;
  #sessionId: string | undefined;
  /** Where in the events each prompt began, by its parent. A second prompt under one parent is a rewind. */
  readonly #prompts = new Map<string, number>();

  add<E extends Event>(event: E): Placed<E> {
    const placed = Object.assign({ line: this.line, uuid: this.record.uuid, version: this.version }, event);
    this.events.push(placed);
    this.weight += EVENT_WEIGHT;
    return placed;
  }

  /** Hands over the events so far and starts afresh. */
  take(): RecordedEvent[] {
    const { events } = this;
    [this.events, this.weight] = [[], 0];
    this.#prompts.clear();
    return events;
  }

  /** Moves on to a record, and tells whether another process wrote it. */
  moveTo(record: TranscriptRecord, line: number): boolean {
    const { version, sessionId, attachment } = record;
    this.record = record;
    this.line = line;
    this.weight += EVENT_WEIGHT / 4;
    const own = version !== this.version && typeof version === 'string' && isVersion(version) ? version : this.version;
    const isRestart =
      this.hasExited ||
      attachment?.hookName === 'SessionStart:resume' ||
      Boolean(this.version && own !== this.version) ||
      Boolean(this.#sessionId && sessionId && sessionId !== this.#sessionId);
    if (isRestart && this.events.at(-1)?.kind !== 'restart') this.add({ kind: 'restart' });
    this.version = own;
    this.#sessionId = sessionId ?? this.#sessionId;
    this.hasExited = false;
    return isRestart;
  }

  suspectRestart(): void {
    const isCertain = this.events.at(-1)?.kind === 'restart';
    const isAtOnce = Date.parse(this.record.timestamp ?? '') - this.lastActivity < QUICKEST_RESTART_MS;
    if (this.events.length > 0 && !isCertain && !isAtOnce)
      this.add({ kind: 'suspected-restart', isLikely: this.mayHaveExited });
    this.mayHaveExited = false;
  }

  /** The record is a prompt that starts a turn. */
  startTurn(): void {
    const { parentUuid } = this.record;
    if (parentUuid !== undefined) {
      this.#rewindTo(this.#prompts.get(parentUuid ?? '') ?? this.events.length);
      this.#prompts.set(parentUuid ?? '', this.events.length);
    }
    this.suspectRestart();
    this.add({ kind: 'message', midTurn: false });
  }

  #rewindTo(from: number): void {
    const undone = this.events.splice(from);
    if (undone.length === 0) return;
    const has = (wanted: Event['kind']): boolean => undone.some(({ kind }) => kind === wanted);
    const skills = undone.flatMap((event) =>
      event.kind === 'invoke' ? event.skill : event.kind === 'gap' ? (event.skills ?? []) : [],
    );
    this.add({ kind: 'gap', skills: has('compact') ? undefined : [...new Set(skills)], undone });
    this.add({ kind: has('restart') ? 'restart' : 'suspected-restart' });
    for (const [parent, at] of this.#prompts) if (at > from) this.#prompts.delete(parent);
  }
}
