import pLimit from 'p-limit';
import { publishedVersions } from '../harness/builds/cache.ts';
import { answerOn, type Changes, variantOf } from '../reports/shipped.ts';
import { RULES } from '../spec/catalogue.ts';
import type { Mode } from '../spec/language/profile.ts';
import { compareVersions } from '../support/version.ts';
import { BISECTED_FROM, confirmedAnswers, withAnswer } from './baseline/history.ts';
import { onBuild, questionsOf } from './baseline/measure.ts';
import { changesIn, saveBaseline, shippedCoverage } from './baseline/store.ts';

// Measures every rule on each release that the baseline lacks, or on those named, and every tenth in the terminal too.
// It saves after each, so it can be stopped and started again.

const EVERY = 10;
/** One fills the cores while the other is fetched, or waits for its last scenarios. */
const AT_ONCE = 2;

const coverage = shippedCoverage(await publishedVersions());
const history = new Map<string, Record<string, string>>();
const steady = RULES.filter(({ race }) => !race);
const wanted = process.argv.length > 2 ? process.argv.slice(2) : coverage.releases;

function changesFor(question: string): Changes {
  const [mode, id = ''] = question.split(' ');
  return changesIn(history, id, variantOf(mode as Mode));
}

async function measureRelease(version: string): Promise<void> {
  const place = coverage.releases.indexOf(version);
  const isInTerminal = place % EVERY === 0 && !coverage.terminalBuilds.includes(version);
  const modes = [...(coverage.builds.includes(version) ? [] : ['headless']), ...(isInTerminal ? ['terminal'] : [])];
  const questions = modes.flatMap((mode) => questionsOf(mode, steady));
  if (questions.length === 0) return;
  const answers = await onBuild(version, (measure) =>
    confirmedAnswers(version, questions, measure, (question) => answerOn(changesFor(question), version)),
  );
  // A release with an error counts as missing, so the next start tries it again.
  if (answers.size < questions.length) return;
  // Headless comes first, so that the terminal gets a history of its own only where it differs.
  for (const question of questions) {
    const [changes, answer = ''] = [changesFor(question), answers.get(question)];
    if (answer !== answerOn(changes, version))
      history.set(question, withAnswer(changes, version, answer, coverage.releases[place + 1]));
  }
  const added = (builds: readonly string[]): string[] => [...new Set([...builds, version])].sort(compareVersions);
  coverage.builds = added(coverage.builds);
  if (isInTerminal) coverage.terminalBuilds = added(coverage.terminalBuilds);
  saveBaseline(history, coverage);
  console.error(`${version}: saved`);
}

const stranger = wanted.find((version) => !coverage.releases.includes(version));
if (stranger) throw new Error(`${stranger} is no release from ${BISECTED_FROM} on`);
const inTurn = pLimit(AT_ONCE);
await Promise.all(wanted.toReversed().map((version) => inTurn(measureRelease, version)));
