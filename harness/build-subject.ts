import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { Scenario } from '../spec/scenario.ts';
import type { Subject } from '../spec/subject.ts';
import type { Trace } from '../spec/trace.ts';
import { findExecutable } from './builds/executable.ts';
import { BuildHung } from './drivers/driver.ts';
import { assertSafe } from './files/scenario-guard.ts';
import { type PlayOptions, play } from './play/session.ts';
import { sweepSandboxes } from './sandbox/sweep.ts';

export interface BuildOptions extends Partial<Pick<PlayOptions, 'timeout' | 'inspect'>> {
  /** How many builds run at once. */
  jobs?: number;
  log?: (line: string) => void;
}

const DEFAULT_TIMEOUT_MS = 30_000;
/** A build that hangs this often in a row is not given the remaining scenarios to hang on. */
const HANGS_TO_GIVE_UP = 3;

/** One more than the cores, since a build also waits. */
export function defaultJobs(): number {
  return availableParallelism() + 1;
}

const slots = pLimit(defaultJobs());

/** Lends the caller's slot to another scenario for the length of a wait. */
async function whileIdle<T>(wait: () => Promise<T>): Promise<T> {
  slots.concurrency++;
  try {
    return await wait();
  } finally {
    slots.concurrency--;
  }
}

/** A real build as a subject. `name` is a version, `latest` or a path. */
export async function buildSubject(name: string, options: BuildOptions = {}): Promise<Subject> {
  const { timeout = DEFAULT_TIMEOUT_MS, log = () => {}, inspect, jobs } = options;
  if (jobs) slots.concurrency = jobs;
  await sweepSandboxes();
  const executable = await findExecutable(name, timeout, log);
  let hangs: BuildHung[] = [];

  async function run(scenario: Scenario): Promise<Trace> {
    assertSafe(scenario);
    if (hangs.length >= HANGS_TO_GIVE_UP)
      throw new Error(`not run, since the build hung on ${hangs.length} scenarios in a row`);
    try {
      const trace = await play(executable, scenario, { timeout, inspect, whileIdle });
      hangs = [];
      return trace;
    } catch (error) {
      if (error instanceof BuildHung) hangs.push(error);
      throw error;
    }
  }

  return {
    name: name === 'latest' ? executable.version : name,
    kind: 'build',
    version: executable.version,
    run: (scenario) => slots(run, scenario),
  };
}
