import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { cachedBuilds, fetchBuild, pruneBuilds } from '../../harness/builds/cache.ts';
import { FIRST_IN_TERMINAL } from '../../harness/play/abilities.ts';
import type { Answers, Measure } from '../../properties/bisect.ts';
import { modesOf, type Rule } from '../../spec/judging/rule.ts';
import { type Mode, profileOf } from '../../spec/language/profile.ts';
import { isBefore } from '../../support/version.ts';
import { runIsolated } from '../isolation.ts';
import { type Found, MODEL_KEYS } from './questions.ts';

/** Bundled once, since it is started for each build. */
const ASK = '.cache/baseline-ask.js';
buildSync({
  entryPoints: ['scripts/baseline/ask.ts'],
  outfile: ASK,
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
});

const wasCached = new Set(cachedBuilds().map(({ version }) => version));

/** What each race came to, on every build measured so far. */
export const races: Found['races'] = [];

const modesIn = (rule: Rule): Mode[] => modesOf(rule, profileOf({ mode: 'both' }));

export const isInBothModes = (rule: Rule): boolean => modesIn(rule).length > 1;

/** The terminal is also asked about the rules that are its alone, so that the invariants judge their scenarios. */
export function questionsOf(column: string, rules: readonly Rule[]): string[] {
  const asked = rules.filter(
    (rule) => (column === 'headless' || !rule.race) && (column !== 'terminal' || modesIn(rule).includes(column)),
  );
  return (column === 'models' ? MODEL_KEYS : asked.map(({ id }) => id)).map((question) => `${column} ${question}`);
}

async function ask(version: string, questions: string[]): Promise<Partial<Found>> {
  const scratch = mkdtempSync(join(tmpdir(), 'baseline-'));
  const file = join(scratch, version);
  const isAskable = (question: string): boolean =>
    !question.startsWith('terminal ') || !isBefore(version, FIRST_IN_TERMINAL);
  writeFileSync(file, JSON.stringify(questions.filter(isAskable)));
  console.error(`${version}: ${questions.length} to measure`);
  if (await runIsolated('node', [ASK, version, file])) process.exitCode = 1;
  const found: Partial<Found> = JSON.parse(readFileSync(file, 'utf8'));
  rmSync(scratch, { recursive: true });
  races.push(...(found.races ?? []));
  return found;
}

/**
 * Lets `work` measure one build as often as it needs. An invariant is asked again with the scenario that broke it.
 * A build that was fetched for this leaves the cache again.
 */
export async function onBuild<T>(version: string, work: (measure: Measure) => Promise<T>): Promise<T> {
  await fetchBuild(version);
  const brokenBy: Found['brokenBy'] = {};
  const outcome = await work(async (_, questions) => {
    const found = await ask(version, [...new Set(questions.flatMap((own) => [own, brokenBy[own] ?? own]))]);
    Object.assign(brokenBy, found.brokenBy);
    return new Map(Object.entries(found.answers ?? {}).filter(([question]) => questions.includes(question)));
  });
  await pruneBuilds(0, (cached) => cached === version && !wasCached.has(cached));
  return outcome;
}

export const measure = (version: string, questions: string[]): Promise<Answers> =>
  onBuild(version, (own) => own(version, questions));
