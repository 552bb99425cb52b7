import { checkRules } from '../../properties/check.ts';
import { withExpectations } from '../../reports/baseline.ts';
import { kindOf } from '../../reports/compare.ts';
import { selectRules } from '../../spec/catalogue.ts';
import { hasError, type Result } from '../../spec/result.ts';
import { formatOf } from '../output.ts';
import { profilesOf } from '../profiles.ts';
import { outputReport, reportOf, runOnEach, type SubjectOptions } from '../runs.ts';

interface Options extends SubjectOptions {
  on?: string[];
  rule?: string[];
  baseline?: string;
  failOn: 'change' | 'regression';
}

export default async function check(options: Options): Promise<number> {
  const rules = selectRules(options.rule);
  const baseline = options.baseline
    ? (await import('../../harness/files/report-file.ts')).readReport(options.baseline)
    : undefined;
  const estimates = formatOf(options) !== 'terminal';
  const runs = await runOnEach(options.on, profilesOf(options, 'both'), options, async (subject, onProgress) =>
    withExpectations(await checkRules(subject, rules, { estimates, onProgress }), baseline),
  );
  await outputReport(reportOf(runs), options);
  const results = runs.flatMap((run) => run.results);
  if (results.some(hasError)) return 2;
  const fails = ({ source, baseline = 'holds', baselineModes, verdict, modes }: Result): boolean =>
    options.failOn === 'change' ||
    kindOf(
      source,
      { verdict: baseline, modes: baselineModes ?? { headless: baseline, terminal: baseline } },
      { verdict, modes },
    ) === 'regression';
  return results.some((result) => !result.expected && fails(result)) ? 1 : 0;
}
