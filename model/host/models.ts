import type { ModelFacts } from '../../spec/language/model-facts.ts';
import { type Profile, profileOf } from '../../spec/language/profile.ts';
import { isBefore } from '../../support/version.ts';
import measured from './models.json' with { type: 'json' };

/** For each provider and `--model`, the facts from each version at which they were first measured. */
export const MEASURED_MODELS = measured as Record<string, Record<string, ModelFacts | null>>;

/** The Claude models of one build and provider. */
export interface Models {
  /** The one that the profile chooses. Undefined if it was not measured. */
  session: ModelFacts | undefined;
  named(model: string): ModelFacts | undefined;
  /** Whether a resumed session takes its model from the transcript, where the scenario gives no `--model`. */
  areRestored: boolean;
}

export function keyOf({ provider, modelFlag = 'default' }: Omit<Profile, 'modes'>): string {
  return `${provider} ${modelFlag}`;
}

/** With no version, those of the newest build. */
export function modelsOf(version?: string, profile: Profile = profileOf()): Models {
  const named = (modelFlag?: string): ModelFacts | undefined =>
    Object.entries(MEASURED_MODELS[keyOf({ ...profile, modelFlag })] ?? {}).findLast(
      ([from]) => !version || !isBefore(version, from),
    )?.[1] ?? undefined;
  return {
    session: named(profile.modelFlag),
    named,
    areRestored: profile.provider === 'anthropic' && !profile.modelFlag,
  };
}

/** From Opus 4.8 on, builds give a model its reminders as system messages, and some habits come with that. */
export function isCurrent({ name }: ModelFacts): boolean {
  return !/claude-3|-4-[0-7]|-4-20/.test(name);
}

/** A model as it is when only its name is known, without `[1m]`. */
export function byNameAlone({ named }: Models, { name }: ModelFacts): ModelFacts | undefined {
  return [name, 'opus', 'sonnet', 'haiku'].map(named).find((facts) => facts?.name === name);
}

/** A model that was never measured is taken to be like another, but the small and old ones have no effort levels. */
export function unmeasured(name: string, like: ModelFacts): ModelFacts {
  return { ...like, name, effort: /haiku-4|claude-3/.test(name) ? undefined : like.effort };
}
