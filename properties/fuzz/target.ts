import { type Deviations, hasDeviation, rulesBrokenBy, withoutRule } from '../../model/deviations.ts';
import type { Models } from '../../model/host/models.ts';
import { PARTS } from '../../model/session/parts.ts';
import { simulate } from '../../model/simulate.ts';
import { changesOf } from '../../reports/shipped.ts';
import { INVARIANTS } from '../../spec/catalogue.ts';
import type { Property } from '../../spec/judging/rule.ts';
import { inFirstMode } from '../../spec/language/profile.ts';
import type { Scenario } from '../../spec/language/scenario.ts';
import type { Subject } from '../../spec/language/subject.ts';
import type { Trace } from '../../spec/language/trace.ts';
import { perObject, perText } from '../../support/memo.ts';
import { DOCUMENTED, deviationsOf } from '../model-subject.ts';
import { type RaceId, racesOf, withoutFirstScan } from './races.ts';
/** A subject, and what is asked and expected of it. */
export interface Target {
  subject: Subject;
  rules: readonly Property[];
  /** The rules that the subject's deviations break, and the beliefs that are false. No other may be broken. */
  excused: ReadonlySet<string>;
  /** Set if a build is compared with the model, apart from what these leave open. */
  races?: ReadonlySet<RaceId>;
  /** A generated session as the subject is to play it: in its mode, and without the race at a terminal's start. */
  prepare(session: Scenario): Scenario;
  predict(scenario: Scenario): Trace;
  /** What the subject would do if it kept this one rule. */
  predictMended(scenario: Scenario, rule: string): Trace;
}

export interface Demands {
  /** In place of the catalogue's invariants and the comparison with the model. Nothing excuses these. */
  rules?: readonly Property[];
  /** false expects the model as documented, so that a build's known faults are found again. */
  deviations?: boolean;
}

/** Those that the model as documented refutes. Any other is false only through a deviation. */
const FALSE_BELIEFS = INVARIANTS.filter(({ id }) => !hasDeviation(id)).filter(
  ({ id, source }) => source.kind === 'article' && Object.values(changesOf(id)).at(-1) === 'violated',
);

export function targetOf(subject: Subject, models: Models, { rules, deviations: isLenient = true }: Demands): Target {
  const own: Deviations = subject.version ? deviationsOf(subject.version) : DOCUMENTED;
  const expected: Deviations = isLenient ? own : DOCUMENTED;
  // Most rules have no deviation, so all of those are mended by one and the same play.
  const plays = perObject((scenario: Scenario) =>
    perObject((deviations: Deviations) => simulate(inFirstMode(scenario, subject), deviations, PARTS, models)),
  );
  const mended = perText((rule) => (rules ? DOCUMENTED : withoutRule(own, rule)));
  return {
    subject,
    rules: rules ?? INVARIANTS,
    excused: new Set(rules ? [] : [...rulesBrokenBy(expected), ...FALSE_BELIEFS.map(({ id }) => id)]),
    races: subject.kind === 'build' && !rules ? racesOf(subject.version ?? '') : undefined,
    prepare: (session) => withoutFirstScan(inFirstMode(session, subject)),
    predict: (scenario) => plays(scenario)(expected),
    predictMended: (scenario, rule) => plays(scenario)(mended(rule)),
  };
}
