import { isBefore } from '../../support/version.ts';
import { RESUMES_EVERY_BRANCH, type RecordedEvent, type TranscriptRecord } from './records.ts';

/**
 * Finds the skill texts that are off the line of parents. A result hangs from its own call, and what follows hangs from
 * that result. So a text is passed over if a call from before it is answered after it.
 */
export class BranchWatch {
  /** The texts of the latest reply's calls, each with its own record and those that have followed. */
  #texts: { event: Pick<RecordedEvent, 'isUnlinked'>; since: Set<unknown> }[] = [];
  #replyId: string | undefined;

  get isWaiting(): boolean {
    return this.#texts.length > 0;
  }

  watch(event: Pick<RecordedEvent, 'isUnlinked' | 'version'>, { uuid }: TranscriptRecord): void {
    if (isBefore(event.version ?? RESUMES_EVERY_BRANCH, RESUMES_EVERY_BRANCH))
      this.#texts.push({ event, since: new Set([uuid]) });
  }

  take({ type, uuid, message }: TranscriptRecord): void {
    if (type === 'assistant' && message?.id !== this.#replyId) [this.#texts, this.#replyId] = [[], message?.id];
    for (const { since } of this.#texts) since.add(uuid);
  }

  answered({ parentUuid }: TranscriptRecord): void {
    for (const { event, since } of this.#texts) if (parentUuid && !since.has(parentUuid)) event.isUnlinked = true;
  }
}
