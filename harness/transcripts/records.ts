import type { Event } from '../../spec/language/trace.ts';
import { isBefore } from '../../support/version.ts';
import { isLocalCommand } from '../wording.ts';

/** The first build that records listings, grants and what a compaction attached. 2.1.96 records only the first. */
export const RECORDS_ATTACHMENTS = '2.1.97';

/** The same for what a subagent's compaction attached. */
const RECORDS_IN_SUBAGENTS = '2.1.259';

export function recordsAttachments(version = '0', isSubagent = false): boolean {
  return !isBefore(version, isSubagent ? RECORDS_IN_SUBAGENTS : RECORDS_ATTACHMENTS);
}

/** The first build whose resume reads the skill texts that are off the line of parents. */
export const RESUMES_EVERY_BRANCH = '2.1.261';

export type RecordedEvent = Event & {
  line: number;
  uuid?: string;
  /** Of a compaction: the records that stayed in place, and the files that it attached again. */
  kept?: readonly string[];
  /** Of a rewind: the events that it took back. */
  undone?: readonly RecordedEvent[];
  /** Of an invocation: a resume would pass over its text. */
  isUnlinked?: boolean;
  /** Of a subagent's message: the skill that it preloads. */
  preload?: { skill: string; text: string };
  /** Of a refused invocation: what hides the skill from the caller. */
  hiddenBy?: 'header' | 'settings';
  /** Of a suspected restart: the record that a build writes as it exits, and at other times, is just before it. */
  isLikely?: boolean;
  /** Of a listing: its characters, the names that its text lacks, those whose descriptions it cut for room, and the model that next replied. */
  about?: { length: number; isInitial: boolean; unnamed: string[]; shortened: string[]; model?: string };
};

export type Placed<E> = E & Pick<RecordedEvent, 'line' | 'uuid' | 'version' | 'kept' | 'isUnlinked' | 'hiddenBy'>;

/** The parts of a transcript's record that matter here. A real one may have anything in any of them. */
export interface TranscriptRecord {
  type?: string;
  subtype?: string;
  uuid?: string;
  parentUuid?: string | null;
  sessionId?: string;
  version?: string;
  timestamp?: string;
  entrypoint?: string;
  content?: unknown;
  isSidechain?: boolean;
  isMeta?: boolean;
  isCompactSummary?: boolean;
  sourceToolUseID?: string;
  toolUseResult?: { allowedTools?: unknown };
  message?: { id?: string; model?: unknown; content?: unknown };
  compactMetadata?: { trigger?: string; preservedSegment?: unknown; preservedMessages?: { uuids?: unknown } };
  attachment?: {
    type?: string;
    content?: unknown;
    names?: unknown;
    isInitial?: unknown;
    skills?: unknown;
    allowedTools?: unknown;
    model?: unknown;
    filename?: unknown;
    hookName?: string;
    commandMode?: string;
  };
}

export interface ContentBlock {
  type?: string;
  id?: string;
  name?: string;
  text?: unknown;
  input?: { skill?: unknown; args?: unknown; command?: unknown; file_path?: unknown };
  tool_use_id?: string;
  is_error?: boolean;
  content?: unknown;
}

export function objectsIn<T extends object>(value: unknown): T[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === 'object' && item !== null) : [];
}

export function stringsIn(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];
}

export function textIn(content: unknown): string {
  return typeof content === 'string'
    ? content
    : stringsIn(objectsIn<ContentBlock>(content).map(({ text }) => text)).join('');
}

/** Each needle costs a pass over all bytes, and `Buffer.indexOf` is fastest on a short one with a rare first byte. */
const [KILL, MESSAGE] = [Buffer.from('kill'), Buffer.from('-messag')];
const USE = /"name":\s*"Skill"|"invoked_skills"|forked-skill-lau|This skill can o|(stdout>|"content":\s*")Skill \\"/;
const LISTING = /"type":\s*"skill_lis/;
/** A typed skill's first tag, plain or escaped. One whose command failed has it second, as a local command does. */
const TYPED = /"(?:<|\\u003c)command-message| <command-message>([^<]*)/;

/** The offsets in some lines at which a skill is invoked or attached, in order, and those at which skills are listed. */
export function skillSigns(lines: Buffer): { uses: number[]; listings: number[] } {
  const [uses, listings]: [number[], number[]] = [[], []];
  const around = (at: number, after: number): string => lines.toString('latin1', Math.max(0, at - 16), at + after);
  for (let at = lines.indexOf(KILL); at >= 0; at = lines.indexOf(KILL, at + 1)) {
    const text = around(at, 10);
    if (USE.test(text)) uses.push(at);
    else if (LISTING.test(text)) listings.push(at);
  }
  for (let at = lines.indexOf(MESSAGE); at >= 0; at = lines.indexOf(MESSAGE, at + 1)) {
    const [tag, command = ''] = TYPED.exec(around(at, 30)) ?? [];
    if (tag && !isLocalCommand(command)) uses.push(at);
  }
  return { uses: uses.sort((a, b) => a - b), listings };
}

const LOCAL_OUTPUT = Buffer.from('-stdout');

/** Headless, a typed fork leaves no more than a local command does. The search costs a pass, so it is made only there. */
export function mayHaveTypedFork(lines: Buffer): boolean {
  return lines.includes(LOCAL_OUTPUT);
}

const HEAD_LENGTH = 420;
const KIND =
  /"(?:role|type)":\s*"(assistant|tool_result|progress|file-history-\w+|api-request[\w-]*|prompt_snapshot|queue-operation)"|"(tool_use_id|model)":/;

/** What the start of a line says it is, if that is a kind that matters only where it names a skill. Most bytes are in such lines. */
export function bulkKind(lines: Buffer, start: number, end: number): 'reply' | 'other' | undefined {
  const head = lines.toString('latin1', start, Math.min(end, start + HEAD_LENGTH));
  const match = KIND.exec(head);
  if (!match) return undefined;
  if (match[2]) return head.includes('"attachment"') ? undefined : 'reply';
  return match[1] === 'assistant' || match[1] === 'tool_result' ? 'reply' : 'other';
}

export function isAboutCompaction(line: Buffer): boolean {
  return line.includes('compact_boundary') || line.includes('isCompactSummary');
}

export function timeIn(line: Buffer): number {
  const at = line.lastIndexOf('"timestamp"');
  return Date.parse(/\d{4}-[^"]+/.exec(line.toString('latin1', Math.max(0, at), at + 50))?.[0] ?? '');
}

export function modelIn(line: Buffer): string | undefined {
  return /"model":\s*"([\w.:@/-]+)"/.exec(line.toString('latin1', 0, HEAD_LENGTH))?.[1];
}
