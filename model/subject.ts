import type { Subject } from '../spec/subject.ts';
import { deviationsOf } from './deviations.ts';
import { simulate } from './simulate.ts';

/** The model as the docs describe Claude Code, or with the deviations of one version. */
export function modelSubject(version?: string): Subject {
  const deviations = version ? deviationsOf(version) : undefined;
  return {
    name: version ? `model@${version}` : 'model',
    kind: 'model',
    version,
    run: async (scenario) => simulate(scenario, deviations),
  };
}
