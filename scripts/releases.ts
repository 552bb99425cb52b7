import { publishedVersions } from '../harness/builds/cache.ts';
import type { Answers } from '../properties/bisect.ts';
import { answerOn, type Changes, variantOf } from '../reports/shipped.ts';
import { RULES } from '../spec/catalogue.ts';
import { isTerminalOnly } from '../spec/judging/rule.ts';
import type { Mode } from '../spec/language/profile.ts';
import { compareVersions } from '../support/version.ts';
import { BISECTED_FROM, confirmedAnswers, follow, withAnswer } from './baseline/history.ts';
import { isInBothModes, onBuild, questionsOf } from './baseline/measure.ts';
import { changesIn, saveBaseline, shippedCoverage } from './baseline/store.ts';

// Measures each release that the baseline lacks, or those named: headless, and every tenth and the newest in the terminal too.
// It saves after each, so it can be stopped and started again.

const EVERY = 10;

const coverage = shippedCoverage(await publishedVersions());
const history = new Map<string, Record<string, string>>();
const steady = RULES.filter(({ race }) => !race);
const headless = steady.filter((rule) => !isTerminalOnly(rule));
const inOneMode = new Set(steady.filter((rule) => !isInBothModes(rule)).map(({ id }) => id));
const wanted = process.argv.length > 2 ? process.argv.slice(2) : coverage.releases;

/** A rule that is played in one mode has one history. */
function historyKey(question: string): string {
  const id = question.split(' ')[1] ?? '';
  return inOneMode.has(id) ? `headless ${id}` : question;
}

function changesFor(question: string): Changes {
  const [mode, id = ''] = historyKey(question).split(' ');
  return changesIn(history, id, variantOf(mode as Mode));
}

const ask = (version: string, questions: string[]): Promise<Answers> =>
  onBuild(version, (measure) =>
    confirmedAnswers(version, questions, measure, (question) => answerOn(changesFor(question), version)),
  );

/** Gives the questions whose answer is news. Headless comes first, so that the terminal gets a history only where it differs. */
function record(version: string, questions: string[], answers: Answers): string[] {
  const next = coverage.releases[coverage.releases.indexOf(version) + 1];
  const news: string[] = [];
  for (const question of questions) {
    const [changes, answer] = [changesFor(question), answers.get(question)];
    if (!answer || answer === answerOn(changes, version)) continue;
    history.set(historyKey(question), withAnswer(changes, version, answer, next));
    news.push(question);
  }
  return news;
}

async function measureRelease(version: string): Promise<void> {
  const { releases } = coverage;
  const place = releases.indexOf(version);
  const isInTerminal =
    (place % EVERY === 0 || version === releases.at(-1)) && !coverage.terminalBuilds.includes(version);
  const questions = [
    ...(coverage.builds.includes(version) ? [] : questionsOf('headless', headless)),
    ...(isInTerminal ? questionsOf('terminal', steady) : []),
  ];
  if (questions.length === 0) return;
  const answers = await ask(version, questions);
  // A release with an error counts as missing, so the next start tries it again.
  if (answers.size < questions.length) return;
  // The releases beside it get no turn in the terminal, so news from there is traced now.
  const news = record(version, questions, answers).filter((question) => question.startsWith('terminal '));
  for (const side of [releases.slice(0, place).reverse(), releases.slice(place + 1)])
    await follow(news, side, async (other, open) => record(other, open, await ask(other, open)));
  for (const list of isInTerminal ? (['builds', 'terminalBuilds', 'terminalOnlyBuilds'] as const) : ['builds' as const])
    coverage[list] = [...new Set([...coverage[list], version])].sort(compareVersions);
  saveBaseline(history, coverage);
  console.error(`${version}: saved`);
}

const stranger = wanted.find((version) => !coverage.releases.includes(version));
if (stranger) throw new Error(`${stranger} is no release from ${BISECTED_FROM} on`);
for (const version of wanted.toReversed()) await measureRelease(version);
