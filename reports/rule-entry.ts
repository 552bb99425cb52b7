import { type Effect, modesOf, type Rule, urlOf } from '../spec/judging/rule.ts';
import { SONNET_4_6 } from '../spec/language/profile.ts';
import { effectOf } from './compare.ts';
import { BOTH_MODES, insteadsOf, measuredResult } from './measured.ts';
import { type Range, rangesOf } from './releases.ts';
import type { Result } from './schema/result.ts';
import { SHIPPED, type Variant } from './shipped.ts';

/** All that is known of a rule without running it. The verdict is set if a release was asked about. */
export interface RuleEntry
  extends Pick<Result, 'rule' | 'claim' | 'source' | 'url' | 'since' | 'until' | 'form' | 'witness' | 'race'>,
    Partial<Pick<Result, 'verdict' | 'modes' | 'inferred' | 'standing'>> {
  id: string;
  /** The day of the docs' edition. */
  read?: string;
  effect: Effect;
  instead: string[];
  /** The mode that `ranges` is about, on the default model. */
  mode: string;
  ranges: Range[];
  /** The other ways of running, in which its history is another. */
  variants: Partial<Record<Variant, Range[]>>;
}

export function entryOf(rule: Rule, version?: string): RuleEntry {
  const { id, claim, source, since, until, form, scenario } = rule;
  const variants = (['terminal', SONNET_4_6] as const).filter((variant) => id in SHIPPED.variants[variant]);
  const { verdict, modes, inferred, standing } = version ? measuredResult(rule, version) : ({} as Partial<Result>);
  return {
    id,
    rule: id,
    claim,
    source: source.kind,
    url: urlOf(source),
    read: source.kind === 'docs' ? source.edition.date : undefined,
    since,
    until,
    form,
    witness: scenario.title,
    effect: effectOf({ rule: id, source: source.kind }),
    instead: insteadsOf(rule),
    mode: modesOf(rule, BOTH_MODES)[0] ?? 'headless',
    ranges: rangesOf(rule),
    variants: Object.fromEntries(variants.map((variant) => [variant, rangesOf(rule, variant)])),
    race: SHIPPED.races[id],
    verdict,
    modes,
    inferred,
    standing,
  };
}
