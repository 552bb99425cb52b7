import type { Attachment } from '../spec/trace.ts';
import { Conversation } from './conversation.ts';
import type { Deviations } from './deviations.ts';

export interface KnownFile {
  /** The file's date when Claude had it. */
  date: number;
  /** Only a tool call leaves a record from which a resume knows the file. */
  by: 'call' | 'memory' | 'other';
}

/** What lasts from one process to the next. */
export interface Saved {
  conversation: Conversation;
  /** Each skill's latest rendering, for telling a repeat. */
  latest: Map<string, string>;
  /** What a compaction is to bring back, oldest first. */
  invoked: Map<string, string>;
  /** What the latest compaction attached. */
  attached: readonly Attachment[];
  /** The files that Claude has had since the latest compaction. */
  files: Map<string, KnownFile>;
  /** The size of the conversation, as the API last reported it. */
  tokens: number;
}

export function emptySaved(): Saved {
  return {
    conversation: new Conversation(),
    latest: new Map(),
    invoked: new Map(),
    attached: [],
    files: new Map(),
    tokens: 0,
  };
}

/** Builds recover only what the latest compaction attached, and not the invocations since. */
export function resumed(saved: Saved, deviations: Deviations): Saved {
  const recovered = saved.attached.toReversed().map(({ skill, text }) => [skill, text] as const);
  return {
    ...saved,
    files: new Map([...saved.files].filter(([, { by }]) => by === 'call')),
    latest: deviations.has('resume-forgets-copies') ? new Map(recovered) : saved.latest,
    invoked: deviations.has('resume-forgets-invoked') ? new Map(recovered) : saved.invoked,
  };
}
