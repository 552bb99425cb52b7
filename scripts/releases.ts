import { publishedVersions } from '../harness/builds/cache.ts';
import type { Measure } from '../properties/bisect.ts';
import { answerOn, type Changes } from '../reports/shipped.ts';
import { RULES, ruleWithId } from '../spec/catalogue.ts';
import { compareVersions } from '../support/version.ts';
import { BISECTED_FROM, confirmedAnswers, withAnswer } from './baseline/history.ts';
import { measure, questionsOf } from './baseline/measure.ts';
import { changesIn, saveBaseline, shippedCoverage } from './baseline/store.ts';

// Measures every rule on each release that the baseline lacks, or on those named, and every tenth in the terminal too.
// It saves after each, so it can be stopped and started again.

const EVERY = 10;

const coverage = shippedCoverage(await publishedVersions());
const history = new Map<string, Record<string, string>>();
const steady = RULES.filter(({ race }) => !race);
const wanted = process.argv.length > 2 ? process.argv.slice(2) : coverage.releases;

/** An invariant may have been broken by another rule's scenario, so it is asked again with all the others. */
function amongOthers(all: string[]): Measure {
  return async (version, asked) => {
    const isInvariant = (question: string): boolean => ruleWithId(question.split(' ')[1] ?? '')?.form === 'invariant';
    const answers = await measure(version, asked.some(isInvariant) ? all : asked);
    return new Map([...answers].filter(([question]) => asked.includes(question)));
  };
}

function changesFor(question: string): Changes {
  const [column, id = ''] = question.split(' ');
  return changesIn(history, id, column === 'terminal' ? column : undefined);
}

for (const version of wanted.toReversed()) {
  const place = coverage.releases.indexOf(version);
  if (place < 0) throw new Error(`${version} is no release from ${BISECTED_FROM} on`);
  const isInTerminal = place % EVERY === 0 && !coverage.terminalBuilds.includes(version);
  if (coverage.builds.includes(version) && !isInTerminal) continue;
  const questions = (isInTerminal ? ['headless', 'terminal'] : ['headless']).flatMap((column) =>
    questionsOf(column, steady),
  );
  const answers = await confirmedAnswers(version, questions, amongOthers(questions), (question) =>
    answerOn(changesFor(question), version),
  );
  // A release with an error counts as missing, so the next start tries it again.
  if (answers.size < questions.length) continue;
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
}
