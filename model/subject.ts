import { inFirstMode, type Profile, profileOf } from '../spec/profile.ts';
import type { Subject } from '../spec/subject.ts';
import { deviationsOf } from './deviations.ts';
import { modelsOf } from './models.ts';
import { PARTS } from './parts.ts';
import { simulate } from './simulate.ts';

/** The model as the docs describe Claude Code, or with the deviations of one version. */
export function modelSubject(version?: string, profile: Profile = profileOf()): Subject {
  const deviations = version ? deviationsOf(version) : undefined;
  const name = version ? `model@${version}` : 'model';
  const models = modelsOf(version, profile);
  if (!models.session)
    throw new Error(
      `${name} does not know the model ${profile.modelFlag ?? 'that is the default'} on ${profile.provider}`,
    );
  return {
    ...profile,
    name,
    kind: 'model',
    version,
    model: models.session.name,
    async run(scenario) {
      const { provider } = scenario;
      const own = provider ? modelsOf(version, { ...profile, provider }) : models;
      return simulate(inFirstMode(scenario, profile), deviations, PARTS, own);
    },
  };
}
