import type { Changes, Setup } from './setup.ts';

// A trace is plain data. Throughout, an absent field was not observable, and an empty one was seen to be empty.

/** By name. Read one with `descriptionIn`, since a skill may be called `constructor`. */
export type Descriptions = Readonly<Record<string, string>>;

/** What one request to the API held. */
export interface RequestView {
  /** Every text in the messages, in order. */
  texts?: readonly string[];
  /** The system prompt and the tools' descriptions. */
  system?: readonly string[];
  /** The entries of each skill listing, one text a listing. */
  listings?: readonly string[];
  /** The names in all listings, each once. */
  listed?: readonly string[];
  /** Each listed name's latest description; empty for a bare name. */
  descriptions?: Descriptions;
  /** Every copy of a skill's text, attached ones included, in order. */
  bodies?: readonly string[];
  model?: string;
  effort?: string;
  thinking?: boolean;
  /** Those given in full, and those deferred. */
  tools?: readonly string[];
}

export interface MessageEvent {
  kind: 'message';
  midTurn: boolean;
  text?: string;
  /** The build sent it by itself. */
  unprompted?: boolean;
}

/** `denied` by a rule or a hook, `declined` at a prompt; a `command` is one of the skill's own. */
export type Refusal =
  'unknown-name' | 'hidden' | 'denied' | 'declined' | 'command-failed' | 'command-not-allowed' | 'other';

export interface InvokeEvent {
  kind: 'invoke';
  /** The name that the subject reports for the skill, or the one asked for if it was refused. */
  skill: string;
  /** The name asked for, where that is another. */
  calledAs?: string;
  by: 'user' | 'claude';
  /** A command in a message that the build sent. It arrives as the user's do, but nobody typed it. */
  unprompted?: boolean;
  args?: string;
  outcome: { body: string } | 'note' | 'refused' | 'forked';
  /** The build ran nothing, and gave the text of an earlier invocation again. */
  reloaded?: boolean;
  /** Shared by the calls of one reply, or by the skills stacked in one message. */
  batch?: number;
  asked?: boolean;
  /** The tool result. */
  result?: string;
  /** The permission rules that a recorded session says were granted. */
  granted?: readonly string[];
  /** Why it was refused, as a recorded session words it. */
  refusal?: Refusal;
  /** The model that a recorded session says it asked for, and the one that then replied. */
  model?: { asked: string; replied?: string };
}

export interface ToolEvent {
  kind: 'tool';
  name: string;
  /** The command for Bash, the absolute path for a file tool, else the input as JSON. */
  input: string;
  batch?: number;
  inFork?: boolean;
  /** The id of the fork that made the call. */
  fork?: string;
  asked?: boolean;
  /** `refused` by a rule, a hook or the user; `failed` for any other error. */
  outcome?: 'ran' | 'failed' | 'refused';
  result?: string;
}

/** The last request of a turn. A turn that sent none has none. */
export interface ContextEvent extends RequestView {
  kind: 'context';
  /** The input tokens that the API reported in reply. */
  usage?: number;
}

/** The last request of a fork or subagent. */
export interface ForkEvent extends RequestView {
  kind: 'fork';
  /** Its key in the step's `forks`, or else its number in the session. */
  id?: string;
  /** What its own latest compaction attached. Absent if it had none. */
  attached?: readonly Attachment[];
}

export interface Attachment {
  skill: string;
  text: string;
}

export interface CompactEvent {
  kind: 'compact';
  trigger?: 'manual' | 'auto';
  attached?: readonly Attachment[];
  /** Bodies that stayed in place, among the last messages that the summary did not replace. */
  spared?: readonly string[];
  /** The request for the summary. */
  request?: RequestView;
}

export interface WriteEvent {
  kind: 'write';
  files: Changes;
  /** Whether the subject is known to have rescanned its skills since. */
  reloaded: boolean;
}

/** What a step showed outside the requests. It is the step's last event. */
export interface ShownEvent {
  kind: 'shown';
  /** What the build printed for the user. */
  output?: string;
  /** The debug log of the whole scenario. */
  log?: string;
  screen?: string;
  /** The commands offered to the user. */
  commands?: readonly string[];
  announced?: boolean;
  /** The context window that the build reports for its model. */
  window?: number;
  /** The files that the step's expectations name, by absolute path; null if missing. */
  files?: Readonly<Record<string, string | null>>;
}

/** A new session in a new process is a `restart` followed by a `clear`. */
export interface BreakEvent {
  kind: 'restart' | 'suspected-restart' | 'clear';
}

/** A recording loses track of these skills, or of all: the user went back in the conversation, or a line is damaged. */
export interface GapEvent {
  kind: 'gap';
  skills?: readonly string[];
}

/** Skills are announced to Claude. A recording shows this, where it does not show whole requests. */
export interface ListingEvent {
  kind: 'listing';
  descriptions: Descriptions;
}

export interface Origin {
  /** The index of the scenario's step. */
  step?: number;
  /** The line in a recorded session. */
  line?: number;
  /** The version that recorded it. */
  version?: string;
}

export type Event = Origin &
  (
    | MessageEvent
    | InvokeEvent
    | ToolEvent
    | ContextEvent
    | ForkEvent
    | CompactEvent
    | WriteEvent
    | ShownEvent
    | BreakEvent
    | GapEvent
    | ListingEvent
  );

export interface Trace {
  /** Absent for a recorded session, whose files are not known. */
  setup?: Setup;
  /** The session's model, as the requests name it. Absent if the scenario chooses its own. */
  model?: string;
  /** Set by a subject that has only some of a build's own words: those that it has. */
  ownWords?: readonly string[];
  events: readonly Event[];
}

export function bodyOf(event: InvokeEvent): string | undefined {
  return typeof event.outcome === 'object' ? event.outcome.body : undefined;
}

export function outcomeOf(event: InvokeEvent): 'loaded' | 'noted' | 'refused' | 'forked' {
  if (typeof event.outcome === 'object') return 'loaded';
  return event.outcome === 'note' ? 'noted' : event.outcome;
}

export function descriptionIn(
  { descriptions = {} }: Pick<RequestView, 'descriptions'> = {},
  name: string,
): string | undefined {
  return Object.hasOwn(descriptions, name) ? descriptions[name] : undefined;
}
