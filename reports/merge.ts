import { REPORT_SCHEMA, type Report, type Run } from '../spec/result.ts';
import { compareVersions } from '../spec/version.ts';
import { labelOf } from './summary.ts';

/** One report with a run for each subject, oldest build first. Where two judged the same rule, the later report counts. */
export function mergeReports(reports: readonly Report[]): Report {
  const runs = new Map<string, Run>();
  for (const run of reports.flatMap((report) => report.runs)) {
    const label = labelOf(run.subject);
    const results = new Map(
      [...(runs.get(label)?.results ?? []), ...run.results].map((result) => [result.rule, result]),
    );
    runs.set(label, { ...run, results: [...results.values()] });
  }
  const fuzz = reports.flatMap((report) => report.fuzz ?? []);
  return {
    schema: REPORT_SCHEMA,
    created: reports
      .flatMap(({ created }) => created ?? [])
      .sort()
      .at(-1),
    runs: [...runs.values()].sort((a, b) => compareVersions(a.subject.version ?? '0', b.subject.version ?? '0')),
    ...(fuzz.length > 0 && { fuzz }),
  };
}
