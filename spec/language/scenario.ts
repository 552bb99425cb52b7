import type { z } from 'zod';
import type * as schema from './scenario-schema.ts';

// Types only, so that importing the vocabulary never loads the validator.
export type Scenario = z.infer<typeof schema.scenario>;
export type Step = z.infer<typeof schema.step>;
export type StepKind = keyof typeof schema.steps;
export type StepOf<Kind extends StepKind> = z.infer<(typeof schema.steps)[Kind]>;
export type TaggedStep = { [Kind in StepKind]: StepOf<Kind> & { kind: Kind } }[StepKind];
export type SayStep = StepOf<'say'>;
export type Move = z.infer<typeof schema.move>;
export type Call = z.infer<typeof schema.call>;
export type Content = z.infer<typeof schema.content>;
export type Expectation = z.infer<typeof schema.expectation>;
export type Amount = z.infer<typeof schema.amount>;

/** What a `write` call writes when the scenario does not say. */
export const DEFAULT_CONTENT = 'written by the scenario\n';

/** What Claude answers at the end of a fork. */
export const FORK_RESULT = 'Scripted result of a fork.';

/** The input tokens that the API reports when the scenario does not say. */
export const USUAL_TOKENS = 10;

export type Usage = NonNullable<SayStep['usage']>;

/** More than any window holds. The API then also refuses the conversation as too long, until it is compacted. */
export const FULL_TOKENS = 10_000_000;

export function tokensReported(usage: Usage = USUAL_TOKENS): number {
  return usage === 'full' ? FULL_TOKENS : usage;
}

/** The two turns that `compact: auto` stands for: one that reports a full window, and one that finds it so. */
export const AUTO_COMPACT_TURNS: readonly SayStep[] = [{ say: 'fill the window', usage: 'full' }, { say: 'go on' }];

const KINDS: Record<StepKind, 0> = {
  say: 0,
  write: 0,
  compact: 0,
  restart: 0,
  clear: 0,
  request: 0,
  plugin: 0,
  sdk: 0,
  rewind: 0,
  press: 0,
  type: 0,
};

/** Files have no tag. With one, a `switch` that misses a kind does not compile. */
export function tagged(step: Step): TaggedStep {
  return { ...step, kind: Object.keys(KINDS).find((kind) => kind in step) } as TaggedStep;
}

export function unhandled(step: never): never {
  throw new Error(`no step is like ${JSON.stringify(step)}`);
}

export function expectationsOf(step: Step): Expectation[] {
  return step.expect === undefined ? [] : [step.expect].flat();
}

/** The files whose state a step's expectations ask about. */
export function watchedFiles(step: Step): string[] {
  return expectationsOf(step).flatMap(({ made = [], absent = [], file = {} }) => [
    ...made,
    ...absent,
    ...Object.keys(file),
  ]);
}

/** Splits a typed `/name args`. */
export function typedCommand(message: string): { name: string; args: string } | undefined {
  const match = /^\/(\S+)\s*([\s\S]*)$/.exec(message.trim());
  return match ? { name: match[1] ?? '', args: match[2] ?? '' } : undefined;
}

/** The first step that needs a running build. The `plugin` steps before it come before the session. */
export function firstOfSession({ steps }: Scenario): number {
  return steps.findIndex((step) => !('plugin' in step));
}

export function wordsOf({ plugin }: StepOf<'plugin'>): string[] {
  return plugin.trim().split(/\s+/);
}
