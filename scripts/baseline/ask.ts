import { readFileSync, writeFileSync } from 'node:fs';
import { buildSubject } from '../../harness/build-subject.ts';
import { checkRules } from '../../properties/check.ts';
import { measureModel } from '../../properties/model-facts.ts';
import { selectRules } from '../../spec/catalogue.ts';
import type { Provider } from '../../spec/language/providers.ts';
import { isBefore } from '../../support/version.ts';
import { COLUMNS, type Found } from './questions.ts';

// Puts the questions in a file to one build, and writes the answers in their place. It runs with no network.

const ATTEMPTS = 2;

const [version = '', file = ''] = process.argv.slice(2);
const questions = (JSON.parse(readFileSync(file, 'utf8')) as string[]).map((question) => question.split(' '));
const found: Found = { answers: {}, brokenBy: {}, races: [] };

async function judgeRules(column: keyof typeof COLUMNS): Promise<void> {
  let open = questions.flatMap(([asked, id = '']) => (asked === column ? id : []));
  if (open.length === 0) return;
  const subject = await buildSubject(version, COLUMNS[column]);
  for (let attempt = 0; attempt < ATTEMPTS && open.length > 0; attempt++) {
    const rules = selectRules(open);
    for (const { rule, verdict, reason, race, witness, since = '' } of (await checkRules(subject, rules)).results) {
      const owners = rules.filter(({ scenario }) => scenario.title === witness).map(({ id }) => id);
      if (!owners.includes(rule)) found.brokenBy[`${column} ${rule}`] = `${column} ${owners[0]}`;
      if (race && !isBefore(version, since)) found.races.push({ rule, ...race });
      if (verdict === 'error') console.error(`${rule} on ${version}, ${column}: ${reason}`);
      else found.answers[`${column} ${rule}`] = race ? 'unknown' : verdict;
    }
    open = open.filter((id) => !found.answers[`${column} ${id}`]);
  }
  if (open.length > 0) process.exitCode = 1;
}

async function describeModel(provider: string, model: string): Promise<void> {
  const facts = await buildSubject(version, { model, provider: provider as Provider })
    .then(measureModel)
    .catch(() => null);
  found.answers[`models ${provider} ${model}`] = JSON.stringify(facts);
}

await Promise.all([
  ...(Object.keys(COLUMNS) as (keyof typeof COLUMNS)[]).map(judgeRules),
  ...questions.map(([column, provider = '', model = '']) => column === 'models' && describeModel(provider, model)),
]);
writeFileSync(file, JSON.stringify(found));
