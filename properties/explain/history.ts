import type { RecordedEvent } from '../../harness/transcripts/trace-builder.ts';
import { isCutForCompaction } from '../../harness/wording.ts';
import { compact } from '../../model/compaction.ts';
import type { Deviations } from '../../model/deviations.ts';
import { emptySaved, resumed } from '../../model/saved.ts';
import { type Attachment, bodyOf, type CompactEvent, type InvokeEvent, outcomeOf } from '../../spec/trace.ts';
import { isBefore } from '../../spec/version.ts';
import { RECORDS_ATTACHMENTS } from '../replay/audit.ts';

export interface Milestone {
  what: 'found' | 'invoked' | 'refused' | 'resumed' | 'compacted' | 'lost';
  line: number;
  detail: string;
}

/** What a recorded session did with one skill. */
export interface History {
  timeline: Milestone[];
  /** Its latest description in a listing; empty for a bare name. */
  listedAs?: string;
  /** Listed before a restart, and not since. */
  listedOnlyBeforeRestart?: boolean;
  body?: string;
  copies: number;
  fate?: 'whole' | 'cut' | 'dropped' | 'lost';
  /** The newer skills that took the budget. */
  displacedBy?: string[];
  /** Rules that it granted in a turn that is over. */
  expiredGrant?: readonly string[];
  granted?: readonly string[];
}

export interface SessionHistory {
  skills: Map<string, History>;
  /** What the next compaction would attach. */
  next: Attachment[];
}

/** Follows a recording with the model, which stands in wherever the recording does not say what a compaction did. */
class Historian {
  readonly skills = new Map<string, History>();
  readonly #deviations: Deviations;
  #saved = emptySaved();
  /** The latest pause that may have been a restart, and what the build would have kept through it. */
  #pause: { line: number; invoked: Map<string, string> } | undefined;

  constructor(deviations: Deviations) {
    this.#deviations = deviations;
  }

  get next(): Attachment[] {
    return compact([...this.#saved.invoked].reverse());
  }

  #of(skill: string): History {
    const history = this.skills.get(skill) ?? { timeline: [], copies: 0 };
    this.skills.set(skill, history);
    return history;
  }

  take(event: RecordedEvent): void {
    const { line } = event;
    if (event.kind === 'listing')
      for (const [skill, description] of event.descriptions) this.#listed(skill, description, line);
    else if (event.kind === 'invoke') this.#invoked(event, line);
    else if (event.kind === 'compact') this.#compacted(event, line);
    else if (event.kind === 'restart') this.#restarted(line);
    else if (event.kind === 'suspected-restart')
      this.#pause = { line, invoked: resumed(this.#saved, this.#deviations).invoked };
    else if (event.kind === 'message' && !event.midTurn) {
      for (const history of this.skills.values()) if (history.granted?.length) history.expiredGrant = history.granted;
    }
  }

  #listed(skill: string, description: string, line: number): void {
    const history = this.#of(skill);
    if (history.listedAs === undefined)
      history.timeline.push({
        what: 'found',
        line,
        detail: description ? 'listed to Claude' : 'listed to Claude by name alone',
      });
    Object.assign(history, { listedAs: description, listedOnlyBeforeRestart: false });
  }

  #invoked(event: InvokeEvent, line: number): void {
    const history = this.#of(event.skill);
    const who = event.by === 'user' ? 'typed' : 'by Claude';
    const ending = { loaded: '', noted: ', already loaded', forked: ', as a fork', refused: '' }[outcomeOf(event)];
    history.timeline.push({ what: event.outcome === 'refused' ? 'refused' : 'invoked', line, detail: who + ending });
    const body = bodyOf(event) ?? (event.outcome === 'note' ? history.body : undefined);
    if (body === undefined) return;
    const copies = history.copies + Number(event.outcome !== 'note');
    Object.assign(history, {
      body,
      copies,
      fate: 'whole',
      granted: event.granted ?? history.granted,
      expiredGrant: undefined,
      listedOnlyBeforeRestart: false,
    });
    for (const invoked of [this.#saved.invoked, this.#pause?.invoked]) {
      invoked?.delete(event.skill);
      invoked?.set(event.skill, body);
    }
  }

  #restarted(line: number): void {
    this.#saved = resumed(this.#saved, this.#deviations);
    this.#pause = undefined;
    for (const history of this.skills.values()) {
      history.timeline.push({ what: 'resumed', line, detail: 'the session goes on in a new process' });
      history.listedOnlyBeforeRestart = history.listedAs !== undefined;
    }
  }

  #compacted(event: CompactEvent & RecordedEvent, line: number): void {
    const due = this.next;
    const wouldRecord = !isBefore(event.version ?? '0', RECORDS_ATTACHMENTS);
    const attached = event.attached ?? (wouldRecord && this.#pause?.invoked.size === 0 ? [] : due);
    for (const { skill, text } of attached)
      Object.assign(this.#of(skill), { body: this.#of(skill).body ?? text, fate: 'whole' });
    for (const [skill, history] of this.skills) {
      if (history.fate !== 'whole' && history.fate !== 'cut') continue;
      const text = attached.find((attachment) => attachment.skill === skill)?.text;
      const isSpared = event.spared?.includes(history.body ?? '') === true;
      const wasDue = due.some((attachment) => attachment.skill === skill);
      const missing = wasDue || !this.#saved.invoked.has(skill) ? 'lost' : 'dropped';
      history.fate =
        isSpared || (text !== undefined && !isCutForCompaction(text)) ? 'whole' : text === undefined ? missing : 'cut';
      history.copies = Number(text !== undefined) + Number(isSpared);
      const newestFirst = [...this.#saved.invoked.keys()].reverse();
      history.displacedBy = newestFirst
        .slice(0, newestFirst.indexOf(skill))
        .filter((newer) => attached.some((attachment) => attachment.skill === newer));
      if (history.fate === 'lost' && wasDue)
        history.timeline.push({
          what: 'resumed',
          line: this.#pause?.line ?? line,
          detail: 'by this line at the latest; inferred from the loss below',
        });
      const detail = {
        whole: 'it returned whole',
        cut: 'its start returned',
        dropped: 'it did not fit the budget',
        lost: 'it did not return',
      }[history.fate];
      history.timeline.push({
        what: text === undefined && !isSpared ? 'lost' : 'compacted',
        line,
        detail: `${event.trigger} compaction: ${detail}`,
      });
    }
    const kept = attached.toReversed().map(({ skill, text }) => [skill, this.#of(skill).body ?? text] as const);
    this.#saved = { ...this.#saved, attached, invoked: new Map(kept) };
    this.#pause = undefined;
  }
}

export function historyOf(events: readonly RecordedEvent[], deviations: Deviations): SessionHistory {
  const historian = new Historian(deviations);
  for (const event of events) historian.take(event);
  return { skills: historian.skills, next: historian.next };
}
