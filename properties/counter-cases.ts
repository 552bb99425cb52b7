import { shippedVerdict } from '../reports/shipped.ts';
import { counterScenario } from '../spec/judging/counter-cases.ts';
import { judgeExpectations } from '../spec/judging/expectations.ts';
import { type Example, modesOf } from '../spec/judging/rule.ts';
import { inMode } from '../spec/language/profile.ts';
import type { Subject } from '../spec/language/subject.ts';
import { findingOf, played } from './check.ts';

/** The first that keeps a rule is used. An example that holds on none of these is seen to fail as it stands. */
const BUILDS = ['2.1.358', '2.1.240', '2.1.201', '2.1.361'];

/** The build on which an example's counter-case shows something: one that keeps the rule. */
export function buildThatKeeps({ id, since, race }: Example): string | undefined {
  return race ? undefined : BUILDS.find((version) => shippedVerdict(id, since, version) === 'holds');
}

/** What is wrong with an example's counter-case on a subject that keeps the rule, if anything is. */
export async function flawOfCounterCase(rule: Example, subject: Subject): Promise<string | undefined> {
  if (!rule.counter) return 'it has no counter-case';
  const scenario = counterScenario(rule);
  if (!scenario) return undefined;
  const outcome = await played(subject, inMode(scenario, modesOf(rule, subject)[0] ?? 'headless'));
  const { verdict, reason } = findingOf(outcome, (trace) => judgeExpectations(scenario, trace, rule.id));
  if (verdict === 'violated') return undefined;
  return verdict === 'holds' ? 'it holds without its cause' : `${verdict}: ${reason}`;
}
