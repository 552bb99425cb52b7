import { parseArgs } from 'node:util';
import { publishedVersions } from '../harness/builds/cache.ts';
import { answerOn, type Changes } from '../reports/shipped.ts';
import { selectRules } from '../spec/catalogue.ts';
import { SONNET_4_6 } from '../spec/language/profile.ts';
import { historyOf, remembering } from './baseline/history.ts';
import { measure, questionsOf, races } from './baseline/measure.ts';
import { COLUMNS } from './baseline/questions.ts';
import { changesIn, saveBaseline, saveModels, shippedCoverage } from './baseline/store.ts';

// Measures the catalogue and the Claude models on the baseline's builds, and finds the exact version of each change.
// With globs, only those rules. With --column, only headless, terminal, claude-sonnet-4-6 or models.
// --on names fewer builds, for a first look: it prints what it finds, and stores nothing.

const { values, positionals: globs } = parseArgs({
  options: { column: { type: 'string', multiple: true }, on: { type: 'string', multiple: true } },
  allowPositionals: true,
});
const columns = values.column ?? [...Object.keys(COLUMNS), ...(globs.length > 0 ? [] : ['models'])];
const published = await publishedVersions();
const coverage = shippedCoverage(published);
const history = new Map<string, Record<string, string>>();

/** Not every rule has been measured on these, so the coverage leaves them out. `check` expects what they gave. */
const EARLY_BUILDS = ['2.1.0', '2.1.50', '2.1.100'];

const measureOnce = remembering(measure);

async function bisected(questions: string[], builds: readonly string[]): Promise<void> {
  if (questions.length === 0) return;
  for (const entry of await historyOf(questions, builds, published, measureOnce)) history.set(...entry);
}

/** A rule that fares as it does headless on each of the column's builds has no history of its own. */
async function measureVariant(questions: string[], builds: readonly string[]): Promise<void> {
  const usual = (question: string): Changes => changesIn(history, question.split(' ')[1] ?? '');
  const differing = new Set<string>();
  for (const version of questions.length > 0 ? builds : [])
    for (const [question, answer] of await measureOnce(version, questions))
      if (answer !== answerOn(usual(question), version)) differing.add(question);
  for (const question of questions) history.set(question, usual(question));
  await bisected([...differing], builds);
}

const questionsIn = (column: string): string[] =>
  columns.includes(column) ? questionsOf(column, selectRules(globs)) : [];

await bisected(
  [...questionsIn('headless'), ...questionsIn('models')],
  values.on ?? [...EARLY_BUILDS, ...coverage.builds],
);
await measureVariant(questionsIn('terminal'), values.on ?? coverage.terminalBuilds);
await measureVariant(questionsIn(SONNET_4_6), values.on ?? coverage.sonnetBuilds);
if (values.on) for (const [question, changes] of history) console.log(question, JSON.stringify(changes));
else {
  saveBaseline(history, coverage, races);
  if (columns.includes('models')) saveModels(history);
}
