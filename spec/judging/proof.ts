import { chargeOf } from '../facts/copies.ts';
import { tokensOf } from '../facts/tokens.ts';
import { abbreviate } from '../language/paths.ts';
import { bodyOf, type Event, type InvokeEvent, type RequestView, type Trace } from '../language/trace.ts';
import { eventsBearingOn } from './relevance.ts';
import type { Violation } from './verdict.ts';

export interface Proof {
  steps: string[];
  expected: string;
  seen: string;
}

/** Longer texts are filler, and are told by their ends and their length. */
const LONGEST_QUOTE = 1_000;
const NAMES_SHOWN = 40;
const NAMES_IN_A_PROOF = 6;

export function quoted(text: string): string {
  const whole = abbreviate(text);
  if (whole.length <= LONGEST_QUOTE) return JSON.stringify(whole);
  return `${whole.length} characters, from ${JSON.stringify(whole.slice(0, 60))} to ${JSON.stringify(whole.slice(-60))}`;
}

function opening(text: string, longest: number): string {
  const whole = abbreviate(text);
  return JSON.stringify(whole.length > longest ? `${whole.slice(0, longest)}…` : whole);
}

function nameList(names: readonly string[]): string {
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : '';
  return names.length === 0 ? 'nothing' : names.slice(0, NAMES_SHOWN).join(', ') + more;
}

function tellInvocation(event: InvokeEvent, quoting: boolean): string {
  const body = bodyOf(event);
  const typing = event.unprompted ? 'the build sends' : 'the user types';
  const action = event.by === 'user' ? `${typing} /${event.skill}` : `Claude invokes ${event.skill}`;
  const args = quoting && event.args ? ` with ${quoted(event.args)}` : '';
  const endings = {
    note: 'a note says that it is already loaded',
    refused: 'it does not run',
    forked: 'it runs as a fork',
  };
  const added = event.reloaded ? 'nothing runs, and its earlier text is added' : 'its text is added';
  const ending =
    typeof event.outcome === 'string' ? endings[event.outcome] : `${added} (${tokensOf(body ?? '')} tokens)`;
  return `${action}${args}: ${ending}`;
}

/** Of a long listing, a proof tells only the names that it speaks of. */
function listingText(listed: readonly string[], topic: string | undefined): string {
  if (topic === undefined || listed.length <= NAMES_IN_A_PROOF) return nameList(listed);
  const words = new Set(topic.split(/[\s,;"[\]]+/));
  const named = listed.filter((name) => words.has(name));
  return `${listed.length} skills${named.length > 0 ? `, among them ${nameList(named)}` : ''}`;
}

function tellRequest(whose: string, { listed, bodies }: RequestView, topic?: string): string {
  const facts = [
    listed && `lists ${listingText(listed, topic)}`,
    bodies && `holds ${bodies.length} skill ${bodies.length === 1 ? 'text' : 'texts'}`,
  ];
  return `${whose} ${facts.filter(Boolean).join('; it ') || 'is sent'}`;
}

/** One event in words. Without `quoting` it holds nothing that the user or a skill wrote, apart from names. */
export function tell(event: Event, quoting: boolean, topic?: string): string | undefined {
  switch (event.kind) {
    case 'message':
      return `the ${event.unprompted ? 'build' : 'user'} ${quoting && event.text ? `says ${quoted(event.text)}` : 'sends a message'}${event.midTurn ? ' in mid-turn' : ''}`;
    case 'invoke':
      return tellInvocation(event, quoting);
    case 'tool': {
      const prompt = event.asked === undefined ? undefined : event.asked ? 'the user is asked' : 'no prompt';
      const ending = [prompt, event.outcome && `it ${event.outcome === 'refused' ? 'is refused' : event.outcome}`]
        .filter(Boolean)
        .join(', ');
      return `${event.inFork ? 'the fork' : 'Claude'} calls ${event.name}${quoting ? ` ${quoted(event.input)}` : ''}${ending && `: ${ending}`}`;
    }
    case 'context':
      return tellRequest('the request', event, topic);
    case 'fork':
      return tellRequest("the fork's request", event, topic);
    case 'compact': {
      const attached = event.attached?.map(({ skill, text }) => `${skill} (${chargeOf(text)} tokens)`);
      return `the conversation is compacted${attached ? `: ${nameList(attached)} attached` : ''}`;
    }
    case 'write':
      return `files change: ${nameList(Object.keys(event.files).map(abbreviate))}`;
    case 'restart':
      return 'the process ends and a new one starts';
    case 'suspected-restart':
      return 'the process may have been restarted';
    case 'clear':
      return 'the conversation is cleared';
    case 'listing':
      return `Claude is told of ${nameList(Object.keys(event.descriptions))}`;
    case 'gap':
      return 'part of the conversation is undone or missing';
    case 'shown':
      return undefined;
  }
}

function placeOf({ step, line }: Event): string {
  if (line !== undefined) return `line ${line}: `;
  return step === undefined ? '' : `step ${step + 1}: `;
}

/** A recorded session is never quoted: it holds a person's prompts and files. */
export function proofOf(trace: Trace, violation: Violation): Proof {
  const { expected, seen } = violation;
  const steps = eventsBearingOn(trace, violation).flatMap((event) => {
    const told = tell(event, trace.setup !== undefined, `${expected} ${seen}`);
    return told ? placeOf(event) + told : [];
  });
  return { steps, expected, seen };
}

function linesOf(screen: string): string[] {
  return screen
    .split('\n')
    .flatMap((line) => (line.trim() ? `│ ${abbreviate(line).replace(/([─▔╌]{40})[─▔╌]+/, '$1')}` : []));
}

function detailsOf(event: Event): string[] {
  const body = event.kind === 'invoke' && bodyOf(event);
  if (body) return [`text ${opening(body, 400)}`];
  if ((event.kind === 'invoke' || event.kind === 'tool') && event.result)
    return [`result ${opening(event.result, 200)}`];
  if (event.kind !== 'shown') return [];
  const output = event.output?.replace(/Scripted answer \d+\./g, '').trim();
  return [...(output && !event.screen ? [`output ${opening(output, 400)}`] : []), ...linesOf(event.screen ?? '')];
}

/** The evidence of every step of a scenario. */
export function evidenceOf(trace: Trace): string[] {
  return trace.events.flatMap((event) => {
    const told = tell(event, true);
    return [...(told ? [placeOf(event) + told] : []), ...detailsOf(event).map((line) => `    ${line}`)];
  });
}

const SCREEN_LINES = 30;

/** The last lines that a terminal showed when an error came. */
export function screenOf(error: unknown): string[] | undefined {
  const { screen } = Object(error) as { screen?: string };
  return screen === undefined ? undefined : linesOf(screen).slice(-SCREEN_LINES);
}
