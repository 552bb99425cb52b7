import { type Deviations, deviationsWhere } from '../model/deviations.ts';
import { modelsOf } from '../model/host/models.ts';
import { beyond } from '../model/host/scope.ts';
import { PARTS } from '../model/session/parts.ts';
import { simulate } from '../model/simulate.ts';
import { changesOf, nearest, variantOf } from '../reports/shipped.ts';
import { isJudged } from '../spec/judging/verdict.ts';
import { inFirstMode, type Profile, profileOf } from '../spec/language/profile.ts';
import type { Scenario } from '../spec/language/scenario.ts';
import type { Subject } from '../spec/language/subject.ts';
import type { Trace } from '../spec/language/trace.ts';
import { isBefore } from '../support/version.ts';

/** A build has a deviation if the baseline has its rule as violated. Where that is unknown, the next build to tell speaks for it. */
export function deviationsOf(version: string): Deviations {
  return deviationsWhere(({ rule, mode }) => {
    const judged = Object.entries(changesOf(rule, variantOf(mode))).filter(([, verdict]) => isJudged(verdict));
    return (nearest(judged, version) ?? judged[0])?.[1] === 'violated';
  });
}

/** The model as the newest docs describe it has the deviations that they have come to promise. */
export const DOCUMENTED: Deviations = deviationsWhere(({ isNowDocumented }) => isNowDocumented === true);

/** Before this, changes were not bisected, and the model was never compared with a build. */
const OLDEST_MODELLED = '2.1.200';

const references = new WeakSet<Subject>();

/** Whether `modelSubject` made it, so that its name and profile are enough to make it again. */
export const isReferenceModel = (subject: Subject): boolean => references.has(subject);

/** The model as the docs describe Claude Code, or with the deviations of one version. */
export function modelSubject(version?: string, profile: Profile = profileOf()): Subject {
  const deviations = version ? deviationsOf(version) : DOCUMENTED;
  const name = version ? `model@${version}` : 'model';
  const models = modelsOf(version, profile);
  if (!models.session)
    throw new Error(
      `${name} does not know the model ${profile.modelFlag ?? 'that is the default'} on ${profile.provider}`,
    );
  async function guess(scenario: Scenario): Promise<Trace> {
    const { provider } = scenario;
    const own = provider ? modelsOf(version, { ...profile, provider }) : models;
    return simulate(inFirstMode(scenario, profile), deviations, PARTS, own);
  }
  const refuse = (): Promise<Trace> => Promise.reject(beyond(`builds before ${OLDEST_MODELLED}`));
  const playing = version && isBefore(version, OLDEST_MODELLED) ? { run: refuse, guess } : { run: guess };
  const subject: Subject = { ...profile, name, kind: 'model', version, model: models.session.name, ...playing };
  references.add(subject);
  return subject;
}
