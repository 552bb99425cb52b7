import type { Mode } from '../../spec/language/profile.ts';
import type { Descriptions, Trace } from '../../spec/language/trace.ts';
import { contentsOfListing } from './attachments.ts';
import { eachLine, isTooIntricate, readLines } from './lines.ts';
import {
  bulkKind,
  isAboutCompaction,
  mayHaveTypedFork,
  modelIn,
  type RecordedEvent,
  skillSigns,
  type TranscriptRecord,
  timeIn,
} from './records.ts';
import { withoutDisprovedRestarts } from './restarts.ts';
import { TraceBuilder } from './trace-builder.ts';

export interface SessionFile {
  /** Whether it has any record of a conversation. */
  isSession: boolean;
  usedSkills: boolean;
  /** Lines that are not one whole JSON object, or are over the limit. */
  damagedLines: number;
  /** Skills that were launched with no record of their text. */
  textsMissing: number;
  /** The last one seen. */
  version?: string;
  isSubagent?: boolean;
  /** Whether its listings would be in it. */
  hasAttachments?: boolean;
  /** The model of the last reply, if `always` is set. */
  model?: string;
  /** The skills that any of its listings gave by name alone. */
  undescribed: string[];
  /** Those whose descriptions one of them cut short for room. */
  shortened: string[];
}

export interface RecordedTrace extends Trace {
  events: RecordedEvent[];
  mode?: Mode;
  isSubagent?: boolean;
}

/** A session whose events would take more memory than this is given in parts, each knowing nothing of the last. */
const HEAVIEST_PART = 24_000_000;
const CONVERSATION = /"(type|role)":\s*"(user|assistant)"/;

/** What a session's listings had no room for. */
class Omissions {
  readonly #undescribed = new Set<string>();
  readonly #shortened = new Set<string>();

  add({ descriptions, shortened = [] }: { descriptions: Descriptions; shortened?: string[] }): void {
    for (const [name, description] of Object.entries(descriptions)) if (!description) this.#undescribed.add(name);
    for (const name of shortened) this.#shortened.add(name);
  }

  get names(): Pick<SessionFile, 'undescribed' | 'shortened'> {
    return { undescribed: [...this.#undescribed], shortened: [...this.#shortened] };
  }
}

/** Most sessions use no skill. This pass finds that out, and parses nothing but their listings. */
function survey(file: string): SessionFile {
  const found = { isSession: false, usedSkills: false, isSubagent: false, damagedLines: 0, textsMissing: 0 };
  const omissions = new Omissions();
  let isHeadless = false;
  readLines(file, (lines) => {
    if (!lines) {
      found.damagedLines++;
      return true;
    }
    const { uses, listings } = skillSigns(lines);
    found.usedSkills = uses.length > 0;
    if (found.usedSkills) return false;
    eachLine(lines, (start, end, whole) => {
      if (start < end && !whole) found.damagedLines++;
      if (whole && !found.isSession) {
        const line = lines.toString('latin1', start, end);
        found.isSession = CONVERSATION.test(line);
        found.isSubagent = found.isSession && /"isSidechain":\s*true/.test(line);
        isHeadless = /"entrypoint":\s*"(?!cli")/.test(line);
      }
      if (listings.length === 0 || (listings[0] ?? 0) > end) return;
      while ((listings[0] ?? Infinity) <= end) listings.shift();
      const attachment = parsed(lines.subarray(start, end))?.attachment;
      if (attachment?.type === 'skill_listing') omissions.add(contentsOfListing(attachment));
    });
    found.usedSkills = isHeadless && mayHaveTypedFork(lines);
    return !found.usedSkills;
  });
  return { ...found, ...omissions.names };
}

function parsed(line: Buffer): TranscriptRecord | undefined {
  try {
    return isTooIntricate(line) ? undefined : JSON.parse(line.toString());
  } catch {
    return undefined;
  }
}

/**
 * Reads a transcript and gives its trace to `onTrace`. One that used no skill is skipped, unless `always` is set, which
 * also has its model and the files that Claude used read.
 */
export function readSession(file: string, onTrace: (trace: RecordedTrace) => void, always = false): SessionFile {
  const surveyed = always ? undefined : survey(file);
  if (surveyed && !surveyed.usedSkills) return surveyed;
  const builder = new TraceBuilder();
  const found = { isSession: false, usedSkills: false, damagedLines: 0 };
  const omissions = new Omissions();
  let model: string | undefined;
  let number = 0;

  function finishPart(): void {
    const events = withoutDisprovedRestarts(builder.takeEvents());
    found.usedSkills ||= events.some(
      (event) =>
        event.kind === 'invoke' ||
        event.preload ||
        (event.kind === 'gap' && event.skills?.length !== 0) ||
        (event.kind === 'compact' && event.attached?.length),
    );
    for (const event of events)
      if (event.kind === 'listing')
        omissions.add({ descriptions: event.descriptions, shortened: event.about?.shortened });
    onTrace({ events, mode: builder.mode, isSubagent: builder.isSidechain });
  }

  function readRun(lines: Buffer): void {
    const { uses, listings } = skillSigns(lines);
    const signs = [...uses, ...listings].sort((a, b) => a - b);
    let sign = 0;
    let [replyStart, replyEnd] = [0, 0];
    const noteActivity = (): void => {
      if (replyEnd > 0) builder.timeline.lastActivity = timeIn(lines.subarray(replyStart, replyEnd));
      replyEnd = 0;
    };
    eachLine(lines, (start, end, whole) => {
      number++;
      if (start === end) return;
      const namesSkill = sign < signs.length && (signs[sign] ?? 0) < end;
      while (sign < signs.length && (signs[sign] ?? 0) < end) sign++;
      const kind = whole ? bulkKind(lines, start, end) : undefined;
      if (kind === 'reply') {
        replyStart = start;
        replyEnd = end;
        found.isSession = true;
      }
      const reply = always && kind === 'reply' ? lines.subarray(start, end) : undefined;
      if (reply) model = modelIn(reply) ?? model;
      if (kind === 'reply' && !namesSkill && !builder.isWaiting && !reply?.includes('"file_path"'))
        return builder.replied();
      if (kind === 'other' && !namesSkill) return;
      noteActivity();
      const line = lines.subarray(start, end);
      const record = whole ? parsed(line) : undefined;
      if (record) {
        found.isSession ||= record.type === 'user' || record.type === 'assistant';
        if (builder.timeline.weight > HEAVIEST_PART) finishPart();
        return builder.take(record, number);
      }
      found.damagedLines++;
      if (namesSkill || isAboutCompaction(line)) builder.lostLine(number);
      else builder.skippedLine();
    });
    noteActivity();
  }

  readLines(file, (lines) => {
    if (lines) readRun(lines);
    else {
      [number, found.damagedLines] = [number + 1, found.damagedLines + 1];
      builder.skippedLine();
    }
    return true;
  });
  finishPart();
  const { textsMissing, hasAttachments, isSidechain: isSubagent } = builder;
  const { version } = builder.timeline;
  return { ...found, textsMissing, version, hasAttachments, isSubagent, model, ...omissions.names };
}
