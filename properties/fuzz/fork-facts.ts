import { occurrences } from '../../spec/judging/expectations.ts';
import type { Event, ForkEvent, Trace } from '../../spec/language/trace.ts';
import { type Facts, type Scope, withoutCutNote } from './facts.ts';
import { usesFile } from './late-listings.ts';

const isFork = (event: Event): event is Event & ForkEvent => event.kind === 'fork';

/** Each predicted text is sought in every fork of the step. After a compaction, the texts have a frame around them. */
function textFacts(predicted: readonly ForkEvent[], seen: readonly ForkEvent[]): Facts[] {
  const due = predicted.flatMap(({ attached, bodies = [] }) => (attached ? [] : bodies)).map((text) => text.trimEnd());
  const sent = seen.flatMap(({ texts = [] }) => texts).map((text) => text.trimEnd());
  const nearest = (text: string): string => sent.find((other) => other.startsWith(text.split('\n', 1)[0] ?? '')) ?? '';
  return [{ text: due }, { text: due.map((text) => (sent.includes(text) ? text : nearest(text))) }];
}

function ownFacts(fork: ForkEvent, prediction: ForkEvent, { memories, open, isOwn }: Scope, mayBeLate: boolean): Facts {
  const { texts = [], attached } = fork;
  const isModelKnown = prediction.model?.includes('claude-');
  return {
    attached: attached?.map(({ skill, text }) => [skill, withoutCutNote(text)]) ?? 'none',
    copies: prediction.bodies?.map((body) => occurrences(texts, withoutCutNote(body).trimEnd())),
    listed: mayBeLate ? undefined : fork.listed?.filter((name) => isOwn(name) && !open.listings.isOpen(name)).sort(),
    model: isModelKnown ? fork.model : undefined,
    effort: isModelKnown && !open.isEffortOpen ? (fork.effort ?? 'none') : undefined,
    memory: open.isMemoryOpen ? undefined : memories.filter((memory) => texts.some((text) => text.includes(memory))),
  };
}

/** Pairs of what is predicted and what was seen of a step's forks. Those of one reply run at once, and so in any order. */
export function forkFacts(model: Trace, build: Trace, step: number, scope: Scope): Facts[][] {
  const [own = [], others = []] = [model, build].map(({ events }) => events.filter((event) => event.step === step));
  const [predicted, seen] = [own.filter(isFork), others.filter(isFork)];
  const isAtOnce = own.some((event) => 'batch' in event && event.batch !== undefined);
  const pairs = (isAtOnce ? [] : predicted).map((prediction, index) =>
    [prediction, seen[index]].map((fork) => (fork ? ownFacts(fork, prediction, scope, own.some(usesFile)) : {})),
  );
  return [[{ number: predicted.length }, { number: seen.length }], textFacts(predicted, seen), ...pairs];
}
