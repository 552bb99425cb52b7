import { judgeExpectations, occurrences } from '../../spec/judging/expectations.ts';
import { SANDBOX } from '../../spec/language/paths.ts';
import type { Expectation, Scenario } from '../../spec/language/scenario.ts';
import {
  type Event,
  type InvokeEvent,
  outcomeOf,
  type RequestView,
  type ToolEvent,
  type Trace,
} from '../../spec/language/trace.ts';
import { withoutCutNote } from './facts.ts';

const SNIPPET = 40;

/** A short text from around the place where two texts part, which the first holds. */
function snippets(right: string, wrong = ''): string[] {
  let common = 0;
  while (common < right.length && right[common] === wrong[common]) common++;
  const start = Math.max(right.indexOf('\n\n') + 2, common - SNIPPET / 2);
  return [right.slice(start, start + SNIPPET), wrong.slice(start, start + SNIPPET)].filter(
    (text) => text.trim() && !text.includes('/sandbox'),
  );
}

interface Step {
  calls: (InvokeEvent | ToolEvent)[];
  events: Event[];
  request: RequestView;
  /** The last fork's request. */
  fork: RequestView;
}

const MARKERS = /\b(BODY|END)-[\w-]+\./g;

const markersIn = (steps: Step[], pattern: RegExp): string[] =>
  steps.flatMap(({ request }) => request.texts?.join('\n').match(pattern) ?? []);

function counts(wanted: readonly string[], texts: readonly string[] = []): Expectation[] {
  return [...new Set(wanted)]
    .filter(Boolean)
    .map((text) => ({ count: { [text.replaceAll(SANDBOX, '<sandbox:above>')]: occurrences(texts, text) } }));
}

const outcomes = ({ calls }: Step): Expectation[] => [
  { outcomes: calls.map((call) => (call.kind === 'invoke' ? outcomeOf(call) : (call.outcome ?? 'ran'))) },
];

function bodies(right: Step, wrong: Step): Expectation[] {
  const own = right.request.bodies?.map(withoutCutNote) ?? [];
  const sent = wrong.request.bodies?.map(withoutCutNote) ?? [];
  const others = sent.filter((body) => !own.includes(body));
  const missing = own.filter((body) => !sent.includes(body));
  const differing = missing.flatMap((body, index) => snippets(body, others[index]));
  const openings = [...own, ...others].map((body) => body.split('\n', 1)[0] ?? '');
  return counts([...markersIn([right, wrong], MARKERS), ...differing, ...openings], right.request.texts);
}

type Candidates = (right: Step, wrong: Step) => Expectation[];

const inFork =
  (candidates: Candidates): Candidates =>
  (right, wrong) =>
    candidates({ ...right, request: right.fork }, { ...wrong, request: wrong.fork }).map((one) => ({
      ...one,
      in: 'fork',
    }));

/** The harness knows a skill's text in a fork only among the fork's other texts. */
const forkBodies = inFork((right, wrong) => {
  const openings = right.request.bodies?.map((body) => body.split('\n', 1)[0] ?? '') ?? [];
  const sent = wrong.request.texts?.filter((text) => openings.some((opening) => text.startsWith(opening)));
  return bodies(right, { ...wrong, request: { ...wrong.request, bodies: sent } });
});

const listed: Candidates = (right, wrong) => [
  ...(right.request.listed ?? []).map((name) => ({ listed: [name] })),
  ...(wrong.request.listed ?? []).map((name) => ({ unlisted: [name] })),
];
const model: Candidates = ({ request }) => (request.model ? [{ model: request.model }] : []);
const effort: Candidates = ({ request }) => (request.effort ? [{ effort: request.effort }] : []);
const memory: Candidates = (right, wrong) =>
  counts(markersIn([right, wrong], /\bMEMORY-[\w-]+\./g), right.request.texts);

/** For each aspect of the comparison, what could be expected of a step, going by the trace that is right. */
const CANDIDATES: Record<string, Candidates> = {
  events: (right) => [
    { compacted: right.events.some(({ kind }) => kind === 'compact') },
    { requested: right.events.some(({ kind }) => kind === 'context') },
    ...outcomes(right),
  ],
  'invoke outcome': outcomes,
  'tool outcome': outcomes,
  'tool asked': ({ calls }) => [
    { prompted: calls.flatMap((call) => (call.kind === 'tool' && call.asked ? call.name : [])) },
  ],
  'invoke asked': ({ calls }) => [
    { promptedSkills: calls.flatMap((call) => (call.kind === 'invoke' && call.asked ? call.skill : [])) },
  ],
  'invoke name': ({ calls }) => calls.flatMap((call) => (call.kind === 'invoke' ? { invoked: [call.skill] } : [])),
  'invoke reloaded': (right, wrong) => [...bodies(right, wrong), ...counts(['(Reload of /'], right.request.texts)],
  'invoke body': bodies,
  'fork number': outcomes,
  'fork text': forkBodies,
  'fork attached': forkBodies,
  'fork copies': forkBodies,
  'fork listed': inFork(listed),
  'fork model': inFork(model),
  'fork effort': inFork(effort),
  'fork memory': inFork(memory),
  'compact attached': bodies,
  'compact texts': bodies,
  'context bodies': bodies,
  'context order of bodies': (right) => [{ order: [...new Set(markersIn([right], MARKERS))] }],
  'context listed': listed,
  'context announced': (right, wrong) =>
    counts(
      [right, wrong].flatMap(({ request }) => request.listings?.flatMap((listing) => listing.split('\n')) ?? []),
      right.request.texts,
    ),
  'context descriptions': ({ request }) =>
    Object.entries(request.descriptions ?? {}).map(([name, text]) => ({ description: { [name]: text } })),
  'context model': model,
  'context effort': effort,
  'context memory': memory,
};

function stepIn(trace: Trace, index: number): Step {
  const events = trace.events.filter(({ step }) => step === index);
  return {
    events,
    calls: events.filter((event) => event.kind === 'invoke' || event.kind === 'tool'),
    request: events.findLast((event) => event.kind === 'context') ?? {},
    fork: events.findLast((event) => event.kind === 'fork') ?? {},
  };
}

/** The scenario with an expectation that `right` meets and `wrong` does not, from a step on and about its aspect if it has one. */
export function withTellingExpectation(
  scenario: Scenario,
  right: Trace,
  wrong: Trace,
  { step: from, aspect }: { step: number; aspect?: string },
): Scenario | undefined {
  const makers = Object.entries(CANDIDATES).filter(([name]) => (aspect ?? name) === name);
  for (const [index, step] of [...scenario.steps.entries()].slice(from)) {
    for (const expect of makers.flatMap(([, make]) => make(stepIn(right, index), stepIn(wrong, index)))) {
      const told = { ...scenario, steps: scenario.steps.with(index, { ...step, expect }) };
      if (judgeExpectations(told, wrong).verdict === 'violated' && judgeExpectations(told, right).verdict === 'holds')
        return told;
    }
  }
  return undefined;
}
