import type { Scenario } from './scenario.ts';
import type { Trace } from './trace.ts';

export type SubjectInfo = {
  /** How to name it after `--on`. */
  name: string;
  kind: 'model' | 'build';
  /** Absent for the model with no deviations. */
  version?: string;
};

export interface Subject extends SubjectInfo {
  /** Rejects with `Unobservable` if the subject cannot play the scenario, and with any other error if it broke. */
  run(scenario: Scenario): Promise<Trace>;
}

/** The scenario is beyond this subject or this machine, so its rules are `unknown`. */
export class Unobservable extends Error {}

/** The subject ran, but the session took a course that the scenario has no script for. */
export class OffScript extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function infoOf({ name, kind, version }: SubjectInfo): SubjectInfo {
  return { name, kind, version };
}
