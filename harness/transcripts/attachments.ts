import type { CompactEvent, ListingEvent } from '../../spec/language/trace.ts';
import * as wording from '../wording.ts';
import {
  objectsIn,
  type Placed,
  type RecordedEvent,
  recordsAttachments,
  stringsIn,
  type TranscriptRecord,
  textIn,
} from './records.ts';

type Attachment = NonNullable<TranscriptRecord['attachment']>;

/** A description may span lines that look like entries, so the names decide where they are given. */
function descriptionsIn(text: string, names: string[]): Record<string, string> {
  const entries = new Map(wording.entriesOf(text));
  return Object.fromEntries(names.length > 0 ? names.map((name) => [name, entries.get(name) ?? '']) : entries);
}

export function contentsOfListing(attachment: Attachment): {
  text: string;
  descriptions: Record<string, string>;
  shortened: string[];
} {
  const content = textIn(attachment.content);
  const text = wording.withoutShortenedNote(content);
  const descriptions = descriptionsIn(text, stringsIn(attachment.names));
  const shortened =
    text === content ? [] : Object.keys(descriptions).filter((name) => descriptions[name]?.endsWith('…'));
  return { text, descriptions, shortened };
}

export function listingOf(attachment: Attachment): ListingEvent & Required<Pick<RecordedEvent, 'about'>> {
  const { text, descriptions, shortened } = contentsOfListing(attachment);
  const unnamed = Object.keys(descriptions).filter((name) => !descriptions[name] && !text.includes(name));
  return {
    kind: 'listing',
    descriptions,
    about: { length: text.length, isInitial: attachment.isInitial === true, unnamed, shortened },
  };
}

/** Collects what a compaction attaches. One that attaches no skill writes no record of that. */
export class OpenCompaction {
  readonly #event: Placed<CompactEvent>;
  #isLegible = true;
  #isClosed = false;
  /** Whether its attachments, which are written together, have begun. */
  isWritten = false;

  constructor(event: Placed<CompactEvent>) {
    this.#event = event;
  }

  /** Gives the characters of skill text that the record adds. */
  take({ type, skills, filename }: Attachment): number {
    // A resumed session's copy of the history may have the spared replies before the attachments.
    if (this.#isClosed && (type !== 'invoked_skills' || this.#event.attached?.length)) return 0;
    this.isWritten = true;
    if (type === 'file' && typeof filename === 'string') this.#event.kept = [...(this.#event.kept ?? []), filename];
    if (!/skill/i.test(String(type)) || type === 'skill_listing' || type === 'dynamic_skill') return 0;
    const entries = objectsIn<{ name?: unknown; content?: unknown }>(skills);
    if (
      type !== 'invoked_skills' ||
      !Array.isArray(skills) ||
      entries.some(({ content }) => typeof content !== 'string')
    ) {
      this.#isLegible = false;
      return 0;
    }
    const attached = entries.map(({ name, content }) => ({
      skill: String(name),
      text: wording.attachedText(String(content)),
    }));
    // On current models a second record follows, with only the names of what was lost.
    this.#event.attached = [...(this.#event.attached ?? []), ...attached];
    return attached.reduce((sum, { text }) => sum + text.length, 0);
  }

  /** The lack of a record will prove nothing. */
  doubt(): void {
    this.#isLegible = false;
  }

  /** No record means no skill, in a file that keeps such records. */
  close(hasAttachments: boolean, isSubagent?: boolean): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    if (hasAttachments && this.#isLegible && recordsAttachments(this.#event.version, isSubagent))
      this.#event.attached ??= [];
  }
}
