import { randomInt } from 'node:crypto';
import { setFlagsFromString } from 'node:v8';
import { assertOpen } from '../../harness/lifetime.ts';
import { type FuzzOptions, fuzz as runFuzzer } from '../../properties/fuzz/fuzz.ts';
import { REPORT_SCHEMA } from '../../reports/schema/result.ts';
import { count, labelOf } from '../../reports/summary.ts';
import { chosenBy, INVARIANTS, selectRules } from '../../spec/catalogue.ts';
import { profileOfOneMode } from '../profiles.ts';
import { log, progress } from '../progress.ts';
import { open, outputReport, reportOf, type SubjectOptions } from '../runs.ts';
import { assertCanSaveIn, saveScenario } from '../scenario-files.ts';

interface Options extends SubjectOptions, Partial<FuzzOptions> {
  on?: string;
  rule?: string[];
  save?: string;
}

function invariantsMatching(pattern: string): string[] {
  const ids = selectRules([pattern]).flatMap(({ id, form }) => (form === 'invariant' ? id : []));
  if (ids.length === 0)
    throw new Error(
      `${pattern} matches no invariant, and an example cannot be fuzzed; \`rules\` gives each rule's form`,
    );
  return ids;
}

function aimOf(patterns: string[]): string[] {
  const aim = chosenBy(
    patterns,
    INVARIANTS.map(({ id }) => id),
    invariantsMatching,
  );
  if (aim.length === 0) throw new Error(`${patterns.join(' ')} leaves no invariant`);
  return aim;
}

export default async function fuzz(options: Options): Promise<number> {
  // A search has no hot spot, so inlining costs the compiler more than it saves, on cores that the search could use.
  setFlagsFromString('--no-turbo-inlining');
  const { seed = randomInt(1e9), save } = options;
  const aim = options.rule && aimOf(options.rule);
  if (save) assertCanSaveIn(save);
  const subject = await open(options.on, profileOfOneMode(options), options);
  log(`Fuzzing ${labelOf(subject)} with seed ${seed}`);
  const onProgress = (done: number, failures: number): void =>
    progress(`${count(done, 'run')}, ${count(failures, 'failure')}`);
  const result = await runFuzzer(subject, { ...options, seed, aim, log, onProgress });
  assertOpen();
  for (const failure of result.failures) failure.file = save && saveScenario(save, failure.signature, failure.scenario);
  await outputReport({ ...reportOf([]), fuzz: [result] }, options, { schema: REPORT_SCHEMA, ...result });
  if (result.errors.length + result.starved.length > 0 || result.runs === 0) return 2;
  return result.failures.length > 0 ? 1 : 0;
}
