/** The parts of a transcript's record that matter here. A real one may have anything in any of them. */
export interface TranscriptRecord {
  type?: string;
  subtype?: string;
  uuid?: string;
  parentUuid?: string | null;
  sessionId?: string;
  version?: string;
  timestamp?: string;
  isSidechain?: boolean;
  isMeta?: boolean;
  isCompactSummary?: boolean;
  sourceToolUseID?: string;
  toolUseResult?: { allowedTools?: unknown };
  message?: { id?: string; content?: unknown };
  compactMetadata?: { trigger?: string; preservedMessages?: { uuids?: unknown } };
  attachment?: {
    type?: string;
    content?: unknown;
    names?: unknown;
    skills?: unknown;
    allowedTools?: unknown;
    hookName?: string;
    commandMode?: string;
  };
}

export interface ContentBlock {
  type?: string;
  id?: string;
  name?: string;
  text?: unknown;
  input?: { skill?: unknown; args?: unknown };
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

/**
 * A session that used a skill has the Skill tool's name, an attachment, or a typed command's first tag, plain or escaped.
 * Each needle costs a pass over all bytes, and `Buffer.indexOf` is fastest on a short one with a rare first byte.
 */
const SKILL_SIGNS = [
  { needle: 'kill', around: /"name":\s*"Skill"|"invoked_skills"/ },
  { needle: '-messag', around: /"(<|\\u003c)command-message/ },
].map(({ needle, around }) => ({ needle: Buffer.from(needle), around }));

/** The offsets in some lines at which a skill is invoked or attached, in order. */
export function skillSigns(lines: Buffer): number[] {
  const offsets: number[] = [];
  for (const { needle, around } of SKILL_SIGNS) {
    for (let at = lines.indexOf(needle); at >= 0; at = lines.indexOf(needle, at + 1)) {
      if (around.test(lines.toString('latin1', Math.max(0, at - 16), at + 8))) offsets.push(at);
    }
  }
  return offsets.sort((a, b) => a - b);
}

const HEAD_LENGTH = 420;
const KIND =
  /"(?:role|type)":\s*"(assistant|tool_result|progress|file-history-\w+|api-request[\w-]*|prompt_snapshot|queue-operation)"|"(tool_use_id|model)":/;

/** What the start of a line says it is, if that is a kind that matters only where it names a skill. Most bytes are in such lines. */
export function bulkKind(lines: Buffer, start: number, end: number): 'reply' | 'other' | undefined {
  const [, kind, key] = KIND.exec(lines.toString('latin1', start, Math.min(end, start + HEAD_LENGTH))) ?? [];
  if (key || kind === 'assistant' || kind === 'tool_result') return 'reply';
  return kind ? 'other' : undefined;
}

export function isAboutCompaction(line: Buffer): boolean {
  return line.includes('compact_boundary') || line.includes('isCompactSummary');
}

export function timeIn(line: Buffer): number {
  const at = line.lastIndexOf('"timestamp"');
  return Date.parse(/\d{4}-[^"]+/.exec(line.toString('latin1', Math.max(0, at), at + 50))?.[0] ?? '');
}
