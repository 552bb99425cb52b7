import type { RecordedTrace } from '../../harness/transcripts/read-session.ts';
import { RESUMES_EVERY_BRANCH, type RecordedEvent } from '../../harness/transcripts/records.ts';
import { isCutForCompaction } from '../../harness/wording.ts';
import { NOT_RUN, SHELL_DISABLED } from '../../model/skills/injection.ts';
import type { Cause, IncidentKind } from '../../reports/schema/replay.ts';
import { covers } from '../../spec/facts/permissions.ts';
import { tokensOf } from '../../spec/facts/tokens.ts';
import {
  type Attachment,
  bodyOf,
  type CompactEvent,
  type InvokeEvent,
  type ToolEvent,
} from '../../spec/language/trace.ts';
import { type Budget, compactions } from '../../spec/rules/cases/compacted-skills.ts';
import { type Repetition, repeats } from '../../spec/rules/cases/repeats.ts';
import { perObject } from '../../support/memo.ts';
import { isBefore } from '../../support/version.ts';

/** Something that a recording shows to have happened to a skill. It is a fact, even where its cause is a guess. */
export interface Incident {
  kind: IncidentKind;
  skill: string;
  index: number;
  event: RecordedEvent;
  /** Those that Claude lost, or was sent again. */
  tokens?: number;
  cause?: Cause;
  /** The recording does not show the cause. */
  likely?: boolean;
  /** The indexes of the earlier events that led to it. */
  causes?: number[];
  /** A rewind has since taken it back. */
  isUndone?: boolean;
}

type Explained = Pick<Incident, 'cause' | 'likely'>;

const FIRST_TO_SPARE_A_COPY = '2.1.202';
/** Enough of a cut text to tell whose it is, where the build attaches it under another name. */
const TELLTALE = 1_000;

function whyTwice(event: InvokeEvent & RecordedEvent, repeat: Repetition | undefined): Explained {
  if (event.by === 'user') return { cause: 'typed' };
  if (isBefore(event.version ?? FIRST_TO_SPARE_A_COPY, FIRST_TO_SPARE_A_COPY)) return { cause: 'old-build' };
  if (repeat?.isInOneReply) return { cause: 'one-reply' };
  if (repeat && !repeat.isIdentical) return { cause: 'earlier-rendering' };
  return repeat?.isResumed ? { cause: 'resume', likely: repeat.previous.restart?.suspected } : {};
}

function whyLost(skill: string, budget: Budget | undefined): Explained {
  const own = budget?.skills.find((other) => other.skill === skill);
  if (own?.isResumed && !own.restart?.afterCompaction) return { cause: 'resume', likely: own.restart?.suspected };
  return own && !own.fits ? { cause: 'budget' } : {};
}

/** A name that only the build can resolve, such as `opusplan`, tells nothing. */
export function isModelIgnored({ asked, replied }: NonNullable<InvokeEvent['model']>): boolean | undefined {
  const name = /(claude-)?(haiku|sonnet|opus|fable)\b(-\d{1,2}\b)*/.exec(asked)?.[0];
  return name && replied?.includes('claude') ? !replied.includes(name) : undefined;
}

/** A skill about Claude Code may quote a notice, as code. */
export function whyNotRun(text: string): 'policy' | 'unreviewed' | undefined {
  const has = (notice: string): boolean => text.includes(notice) && !text.includes(`\`${notice}`);
  return has(SHELL_DISABLED) ? 'policy' : has(NOT_RUN) ? 'unreviewed' : undefined;
}

function grants({ granted = [] }: InvokeEvent, { name, input }: ToolEvent): boolean {
  if (name !== 'Bash') return granted.includes(name);
  return /^[\w./-]+( [\w./=:-]+)*$/.test(input) && granted.some((rule) => covers(rule, input));
}

/** A text that a resume would pass over. */
export interface Unlinked {
  text: string;
  index: number;
  /** The pause since then that is likeliest to have been a resume. */
  pause?: RecordedEvent & { index: number };
}

/** Follows the texts that Claude has through a recording. */
class Follower {
  readonly incidents: Incident[] = [];
  /** Each skill's texts in the context, oldest first. */
  texts = new Map<string, string[]>();
  /** The texts among those that a resume would pass over, by skill. */
  unlinked = new Map<string, Unlinked[]>();
  /** Whether one of them has met a pause, so that the recording does not show whether it stayed. */
  hasDoubt = false;
  #turn: { event: InvokeEvent; index: number }[] = [];
  readonly #preloads = new Set<string>();
  #place!: Pick<Incident, 'index' | 'event' | 'isUndone'>;

  constructor(trace: RecordedTrace) {
    const repeatAt = new Map(repeats(trace).map((repeat) => [repeat.index, repeat]));
    const budgetAt = new Map(compactions(trace).map((budget) => [budget.index, budget]));
    for (const [index, event] of trace.events.entries()) {
      this.#place = { index, event };
      // It is the new process that reads the transcript.
      const isPause = this.unlinked.size > 0 && event.kind.endsWith('restart');
      if (isPause && isBefore(trace.events[index + 1]?.version ?? '0', RESUMES_EVERY_BRANCH)) this.#paused(event);
      this.#take(event, repeatAt.get(index), budgetAt.get(index));
    }
  }

  #take(event: RecordedEvent, repeat?: Repetition, budget?: Budget): void {
    if (event.kind === 'invoke') this.#invoked(event, repeat);
    else if (event.kind === 'compact') this.#compacted(event, budget);
    else if (event.preload) this.#preloaded(event.preload);
    else if (event.kind === 'message') this.#turn = [];
    else if (event.kind === 'tool' && event.outcome === 'refused') this.#refused(event);
    else if (event.kind === 'gap' && event.undone) this.#rewound(event.undone);
    else if (event.kind === 'gap')
      for (const skill of event.skills ?? [...this.texts.keys()])
        for (const known of [this.texts, this.unlinked]) known.delete(skill);
  }

  #note(kind: IncidentKind, skill: string, more?: Partial<Incident>): void {
    this.incidents.push({ kind, skill, ...this.#place, ...more });
  }

  #preloaded({ skill, text }: Attachment): void {
    this.#note('invoked', skill);
    this.texts.set(skill, [text]);
    this.#preloads.add(text);
  }

  #paused(event: RecordedEvent): void {
    const pause = { ...event, index: this.#place.index };
    for (const [skill, own] of this.unlinked) {
      this.unlinked.set(
        skill,
        own.map((each) => (each.pause?.isLikely && event.kind !== 'restart' ? each : { ...each, pause })),
      );
      if (event.kind === 'restart') this.#passedOver(skill);
      else this.hasDoubt = true;
    }
  }

  /** Takes out the texts of a skill that have met a pause, now known to have been a resume. */
  #passedOver(skill: string): void {
    const texts = [...(this.texts.get(skill) ?? [])];
    const gone = this.unlinked.get(skill)?.filter(({ pause }) => pause) ?? [];
    for (const { text } of gone) texts.splice(texts.indexOf(text), 1);
    this.texts.set(skill, texts);
    this.unlinked.delete(skill);
    const last = gone.at(-1);
    if (!last?.pause || texts.length > 0) return;
    this.texts.delete(skill);
    const [causes, likely] = [[last.index, last.pause.index], last.pause.kind !== 'restart'];
    this.#note('lost', skill, { tokens: tokensOf(last.text), cause: 'passed-over', likely, causes });
  }

  #invoked(event: InvokeEvent & RecordedEvent, repeat: Repetition | undefined): void {
    const [{ skill, model, outcome, refusal }, body, { index }] = [event, bodyOf(event), this.#place];
    this.#note(outcome === 'refused' ? 'refused' : 'invoked', skill, { cause: refusal });
    this.#turn.push({ event, index });
    if (model && isModelIgnored(model)) this.#note('modelIgnored', skill);
    if (body === undefined) return;
    const cause = whyNotRun(body);
    if (cause) this.#note('commandsNotRun', skill, { cause });
    const mayBeGone = (): boolean => !!this.unlinked.get(skill)?.some(({ text, pause }) => pause && text === body);
    if (mayBeGone() && whyTwice(event, repeat).cause === 'resume') this.#passedOver(skill);
    const texts = this.texts.get(skill) ?? [];
    const sure = texts.filter((text) => text === body).length - Number(mayBeGone());
    if (sure > 0) this.#note('sentTwice', skill, { tokens: tokensOf(body), ...whyTwice(event, repeat) });
    this.texts.set(skill, [...texts, body]);
    if (event.isUnlinked) this.unlinked.set(skill, [...(this.unlinked.get(skill) ?? []), { text: body, index }]);
  }

  #compacted({ attached, spared = [] }: CompactEvent, budget: Budget | undefined): void {
    const before = new Map(this.texts);
    this.texts.clear();
    this.unlinked.clear();
    if (!attached) return;
    const strays = new Set(attached);
    for (const [skill, texts] of before) {
      const latest = texts.at(-1) ?? '';
      const own =
        attached.find((other) => other.skill === skill) ??
        [...strays].find((other) => !before.has(other.skill) && other.text.startsWith(latest.slice(0, TELLTALE)));
      const stayed = spared.filter((text) => texts.includes(text));
      if (own) strays.delete(own);
      if (own || stayed.length > 0) this.texts.set(skill, own ? [own.text, ...stayed] : stayed);
      if (!own && stayed.length === 0)
        this.#note('lost', skill, {
          tokens: tokensOf(latest),
          ...(this.#preloads.has(latest) ? { cause: 'preloaded' } : whyLost(skill, budget)),
        });
      else if (own && isCutForCompaction(own.text) && own.text !== latest && !stayed.includes(latest))
        this.#note('cut', skill, { tokens: Math.max(0, tokensOf(latest) - tokensOf(own.text)), cause: 'cap' });
    }
    // The recording may lack the invocation itself.
    for (const { skill, text } of strays) {
      this.texts.set(skill, [text]);
      if (isCutForCompaction(text)) this.#note('cut', skill, { cause: 'cap' });
    }
  }

  #refused(call: ToolEvent): void {
    const granter = this.#turn.findLast(({ event }) => grants(event, call));
    if (granter) this.#note('deniedUnderGrant', granter.event.skill, { causes: [granter.index] });
  }

  /** What was sent before a rewind was paid for, and is no longer in the context. */
  #rewound(undone: readonly RecordedEvent[]): void {
    const [texts, unlinked] = [new Map(this.texts), new Map(this.unlinked)];
    for (const event of undone) {
      this.#place = { index: this.#place.index, event, isUndone: true };
      this.#take(event);
    }
    [this.texts, this.unlinked] = [texts, unlinked];
  }
}

export const followed = perObject(
  (trace: RecordedTrace): Pick<Follower, 'incidents' | 'texts' | 'unlinked' | 'hasDoubt'> => new Follower(trace),
);
