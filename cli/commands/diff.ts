import { readFileSync, statSync } from 'node:fs';
import { readInertProject } from '../../harness/files/project.ts';
import { readReport } from '../../harness/files/report-file.ts';
import { type CheckOptions, checkRules } from '../../properties/check.ts';
import { commandLine } from '../../properties/command-line.ts';
import { checkProject } from '../../properties/project.ts';
import { runScenarios } from '../../properties/run-scenarios.ts';
import { withExpectations } from '../../reports/baseline.ts';
import { type Change, compareRuns } from '../../reports/compare.ts';
import { count } from '../../reports/summary.ts';
import { comparisonSuite, comparisonView } from '../../reports/views/comparison.ts';
import { selectRules } from '../../spec/catalogue.ts';
import type { Profile } from '../../spec/profile.ts';
import type { Run } from '../../spec/result.ts';
import { infoOf, type Subject } from '../../spec/subject.ts';
import { assertWritable, output } from '../output.ts';
import { profileOfSide } from '../profiles.ts';
import { reportOf, runOn, type SubjectOptions } from '../runs.ts';
import { readScenarios } from '../scenario-files.ts';

interface Options extends SubjectOptions {
  rule?: string[];
  project?: string;
  baseline?: string;
  failOn: 'change' | 'regression';
}

/** A wrapper script is a file too, so a report is known by its extension or its opening brace. */
function isSavedReport(name: string): boolean {
  if (name.endsWith('.json')) return true;
  const stats = statSync(name, { throwIfNoEntry: false });
  return (
    stats?.isFile() === true &&
    (stats.mode & 0o111) === 0 &&
    stats.size < 50e6 &&
    /^\ufeff?\s*\{/.test(readFileSync(name, 'utf8'))
  );
}

function savedRun(file: string): Run {
  const [run, ...others] = readReport(file).runs;
  if (!run || others.length > 0)
    throw new Error(`${file} has ${count(others.length + (run ? 1 : 0), 'run')}; diff needs a report of one subject`);
  return run;
}

export default async function diff(first: string, second: string, files: string[], options: Options): Promise<number> {
  assertWritable(options);
  const scenarios = readScenarios(files);
  const project = options.project === undefined ? undefined : readInertProject(options.project);
  const isOfOwn = files.length > 0 || project !== undefined;
  const rules = isOfOwn && !options.rule ? [] : selectRules(options.rule);
  const baseline = options.baseline ? readReport(options.baseline) : undefined;
  const saved = [first, second].map((name) => (isSavedReport(name) ? savedRun(name) : undefined));
  const profiles = [0, 1].map((side) => profileOfSide(options, side, saved[1 - side]?.subject));
  const flags = (['model', 'mode', 'provider'] as const).flatMap((name) =>
    (options[name] ?? []).flatMap((value) => [`--${name}`, value]),
  );

  async function measure(subject: Subject, onProgress: CheckOptions['onProgress']): Promise<Run> {
    const runs = await Promise.all([
      checkRules(subject, rules, { onProgress }).then(withExpectations),
      runScenarios(subject, scenarios),
      project &&
        checkProject(
          subject,
          project,
          commandLine('diff', first, second, '--project', options.project ?? '', ...flags),
        ),
    ]);
    return { subject: infoOf(subject), results: runs.flatMap((run) => run?.results ?? []) };
  }

  const chosen = new Set(rules.map(({ id }) => id));
  const narrowed = (run: Run): Run =>
    options.rule
      ? { ...run, results: run.results.filter(({ rule, source }) => source === 'user' || chosen.has(rule)) }
      : run;
  const [before, after] = (await Promise.all(
    [first, second].map(async (name, side) =>
      narrowed(saved[side] ?? (await runOn(name, profiles[side] as Profile, options, measure))),
    ),
  )) as [Run, Run];
  const comparison = compareRuns(before, after, baseline);
  if (comparison.compared === 0 && comparison.errors.length === 0)
    throw new Error('the two sides have nothing in common to compare');
  const fails = ({ kind, accepted }: Change): boolean =>
    !accepted && (options.failOn === 'change' || kind === 'regression');
  const report = reportOf([before, after]);
  await output(
    {
      json: { ...report, ...comparison },
      blocks: () => comparisonView(comparison),
      suites: () => [comparisonSuite(comparison, fails)],
      page: { report, differs: true },
    },
    options,
  );
  if (comparison.errors.length > 0) return 2;
  return comparison.changes.some(fails) ? 1 : 0;
}
