import type { RecordedEvent } from '../../harness/transcripts/records.ts';
import { isCutForCompaction } from '../../harness/wording.ts';
import { compact } from '../../model/session/compaction.ts';
import type { SkillExplanation } from '../../reports/schema/explanation.ts';
import { CAUSES } from '../../reports/views/replay.ts';
import { copiesOf } from '../../spec/facts/copies.ts';
import { type Attachment, bodyOf, type CompactEvent, type InvokeEvent, outcomeOf } from '../../spec/language/trace.ts';
import { followed, type Incident } from '../replay/incidents.ts';

/** What a recorded session did with one skill. */
export interface History {
  timeline: SkillExplanation['timeline'];
  /** Its latest description in a listing, which is empty for a bare name; and whether Claude still has that listing. */
  listed?: { description: string; line: number; uuid?: string; isInContext: boolean };
  /** Its latest invocation that ran, and a later one that did not. */
  invocation?: InvokeEvent & RecordedEvent;
  refusal?: InvokeEvent & RecordedEvent;
  /** A later one that a rewind took back. A compaction still attaches its text. */
  undone?: InvokeEvent & RecordedEvent;
  /** Its texts in the context, oldest first. */
  texts: readonly string[];
  /** A pause that, if it was a resume, has taken its latest text. */
  pause?: RecordedEvent;
  /** What a compaction or a resume took of it since it was last invoked. */
  harm?: Incident;
  /** The latest compaction since it was last invoked. `isGuessed` if the recording does not show what came back. */
  compaction?: CompactEvent & RecordedEvent & { isGuessed?: boolean };
  /** What went wrong in the turn of its latest invocation. */
  incidents: Incident[];
}

export interface SessionHistory {
  events: readonly RecordedEvent[];
  skills: Map<string, History>;
  /** What the next compaction would attach. */
  next: Attachment[];
}

const ENDINGS = { loaded: '', noted: ', already loaded', forked: ', as a fork', refused: '' };

/** What the model would attach. A new process forgets the skills that no compaction has recorded. */
function dueAfter(events: readonly RecordedEvent[]): Attachment[] {
  const known = copiesOf({ events }).latest.filter(
    ({ state, restart }) => state !== 'dropped' && !(restart && !restart.suspected && !restart.afterCompaction),
  );
  return compact(known.toReversed().map(({ skill, body }) => [skill, body]));
}

/** The model stands in wherever the recording does not say what a compaction did. */
function withAttachments(recorded: readonly RecordedEvent[]): RecordedEvent[] {
  const events: RecordedEvent[] = [];
  for (const event of recorded) {
    const guess = event.kind === 'compact' && !event.attached && { attached: dueAfter([...events]), isGuessed: true };
    events.push({ ...event, ...guess });
  }
  return events;
}

function noteInvocation(history: History, event: InvokeEvent & RecordedEvent): void {
  const why = event.refusal ? `: ${CAUSES[event.refusal]}` : '';
  const detail = (event.by === 'user' ? 'typed' : 'by Claude') + ENDINGS[outcomeOf(event)] + why;
  history.timeline.push({ what: event.outcome === 'refused' ? 'refused' : 'invoked', line: event.line, detail });
  if (event.outcome === 'refused') history.refusal = event;
  else Object.assign(history, { invocation: event, refusal: undefined, incidents: [] });
  if (typeof event.outcome === 'object')
    Object.assign(history, { harm: undefined, compaction: undefined, undone: undefined });
}

function noteCompaction(
  history: History,
  name: string,
  event: NonNullable<History['compaction']>,
  harm?: Incident,
): void {
  const { line, trigger, kept = [], attached = [], isGuessed } = event;
  if (history.listed) history.listed.isInContext &&= kept.includes(history.listed.uuid ?? '');
  const text = attached.find(({ skill }) => skill === name)?.text;
  const hadText = history.invocation?.outcome !== 'forked' && history.invocation && history.harm?.kind !== 'lost';
  if (!hadText && text === undefined) return;
  if (harm?.cause === 'resume' && harm.likely)
    history.timeline.push({ what: 'resumed', line, detail: 'likely, before this line: that would explain the loss' });
  [history.compaction, history.harm] = [event, harm ?? (text && isCutForCompaction(text) ? history.harm : undefined)];
  const fate =
    { lost: 'it did not return', cut: 'its start returned' }[history.harm?.kind as string] ?? 'it returned whole';
  const detail = `${trigger} compaction: ${fate}${isGuessed ? ' (a guess; the recording does not show it)' : ''}`;
  history.timeline.push({ what: harm?.kind === 'lost' ? 'lost' : 'compacted', line, detail });
}

const isLoadOf = (skill: string, event: RecordedEvent): boolean =>
  event.kind === 'invoke' && event.skill === skill && bodyOf(event) !== undefined;

export function historyOf(recorded: readonly RecordedEvent[]): SessionHistory {
  const events = withAttachments(recorded);
  const { incidents, texts, unlinked } = followed({ events });
  const skills = new Map<string, History>();
  const of = (skill: string): History => {
    if (!skills.has(skill)) skills.set(skill, { timeline: [], texts: texts.get(skill) ?? [], incidents: [] });
    return skills.get(skill) as History;
  };
  let next = 0;
  for (const [index, event] of events.entries()) {
    const { line, uuid } = event;
    const own: Incident[] = [];
    while (incidents[next]?.index === index) own.push(incidents[next++] as Incident);
    const standing = own.filter(({ isUndone }) => !isUndone);
    if (event.kind === 'invoke') noteInvocation(of(event.skill), event);
    else if (event.kind === 'compact') {
      for (const { skill } of event.attached ?? []) if (texts.has(skill)) of(skill);
      for (const [name, history] of skills)
        noteCompaction(
          history,
          name,
          event,
          standing.find(({ skill }) => skill === name),
        );
    } else if (event.kind === 'listing') {
      for (const [skill, description] of Object.entries(event.descriptions)) {
        const history = of(skill);
        if (!history.listed)
          history.timeline.push({
            what: 'found',
            line,
            detail: `listed to Claude${description ? '' : ' by name alone'}`,
          });
        history.listed = { description, line, uuid, isInContext: true };
        if (history.refusal?.refusal === 'unknown-name') history.refusal = undefined;
      }
    } else if (event.kind === 'restart')
      for (const { timeline } of skills.values())
        timeline.push({ what: 'resumed', line, detail: 'the session goes on in a new process' });
    for (const undone of event.undone ?? []) {
      if (undone.kind !== 'invoke') continue;
      const history = of(undone.skill);
      history.timeline.push({ what: 'rewound', line, detail: `its invocation at line ${undone.line} was taken back` });
      if (bodyOf(undone) !== undefined) history.undone = undone;
    }
    for (const incident of standing) {
      const { kind, cause, skill } = incident;
      if (kind === 'modelIgnored' || kind === 'deniedUnderGrant') of(skill).incidents.push(incident);
      if (cause !== 'passed-over' || event.kind !== 'restart') continue;
      of(skill).harm = incident;
      of(skill).timeline.push({ what: 'lost', line, detail: 'the resume passed over its text' });
    }
  }
  for (const [skill, own] of unlinked) {
    const [history, last] = [of(skill), own.at(-1)];
    if (events.findLastIndex((event) => isLoadOf(skill, event)) === last?.index) history.pause = last?.pause;
  }
  return { events, skills, next: dueAfter(events) };
}
