import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cachedBuilds, fetchBuild, pruneBuilds, publishedVersions } from '../harness/builds/cache.ts';
import { readReport } from '../harness/files/report-file.ts';
import { writeText } from '../harness/files/text-file.ts';
import { versionsBetween } from '../properties/bisect.ts';
import { SHIPPED } from '../reports/baseline.ts';
import { RULES, selectRules } from '../spec/catalogue.ts';
import type { Verdict } from '../spec/verdict.ts';
import { compareVersions, isBefore } from '../spec/version.ts';
import { runIsolated } from './isolation.ts';

// Measures the catalogue on real builds, and finds the exact version of each change. With globs, only those rules.

const MEASURED = [
  '2.1.0',
  '2.1.50',
  '2.1.100',
  '2.1.150',
  '2.1.200',
  '2.1.220',
  '2.1.240',
  '2.1.260',
  '2.1.280',
  '2.1.300',
  '2.1.330',
];
const BISECTED_FROM = '2.1.200';
const ATTEMPTS = 2;

type Verdicts = Map<string, Verdict>;

const globs = process.argv.slice(2);
const ids = selectRules(globs).map(({ id }) => id);
const races = Object.fromEntries(Object.entries(SHIPPED.races).filter(([id]) => !ids.includes(id)));
const published = await publishedVersions();
const builds = globs.length > 0 ? SHIPPED.builds : [...MEASURED, ...published.slice(-1)];
const wasCached = new Set(cachedBuilds().map(({ version }) => version));
const scratch = mkdtempSync(join(tmpdir(), 'baseline-'));
const measurements = new Map<string, Verdicts>();

async function measure(version: string, rules: string[]): Promise<Verdicts> {
  await fetchBuild(version);
  const [verdicts, file] = [new Map<string, Verdict>(), join(scratch, `${version}.json`)];
  let open = rules;
  for (let attempt = 0; attempt < ATTEMPTS && open.length > 0; attempt++) {
    await runIsolated('node', [
      'bin/skill-conformance.js',
      'check',
      '--on',
      version,
      ...open.flatMap((id) => ['--rule', id]),
      '--out',
      file,
    ]);
    for (const { rule, verdict, reason, race, since = '' } of readReport(file).runs[0]?.results ?? []) {
      if (race && !isBefore(version, since))
        races[rule] = { runs: race.runs + (races[rule]?.runs ?? 0), broken: race.broken + (races[rule]?.broken ?? 0) };
      if (verdict === 'error') console.error(`${rule} on ${version}: ${reason}`);
      else verdicts.set(rule, verdict);
    }
    open = open.filter((id) => !verdicts.has(id));
  }
  if (open.length > 0) process.exitCode = 1;
  if (!builds.includes(version)) await pruneBuilds(0, (cached) => cached === version && !wasCached.has(cached));
  measurements.set(version, verdicts);
  return verdicts;
}

/** One bisection serves all the rules that differ between two builds, so each build is fetched once. */
async function narrow(versions: string[], first: Verdicts, last: Verdicts): Promise<void> {
  const changed = [...last.keys()].filter((id) => first.has(id) && first.get(id) !== last.get(id));
  if (changed.length === 0 || versions.length <= 2) return;
  const middle = Math.floor(versions.length / 2);
  const verdicts = await measure(versions[middle] ?? '', changed);
  await Promise.all([
    narrow(versions.slice(0, middle + 1), first, verdicts),
    narrow(versions.slice(middle), verdicts, last),
  ]);
}

for (const version of builds) await measure(version, ids);
for (const [index, version] of builds.entries()) {
  const previous = builds[index - 1];
  if (!previous || isBefore(previous, BISECTED_FROM)) continue;
  await narrow(
    versionsBetween(published, previous, version),
    measurements.get(previous) ?? new Map(),
    measurements.get(version) ?? new Map(),
  );
}

function changesOfRule(id: string): Record<string, Verdict> {
  const known = [...measurements]
    .sort(([a], [b]) => compareVersions(a, b))
    .flatMap(([version, verdicts]) => (verdicts.has(id) ? [[version, verdicts.get(id)] as const] : []));
  return Object.fromEntries(known.filter(([, verdict], index) => verdict !== known[index - 1]?.[1])) as Record<
    string,
    Verdict
  >;
}

const lines = RULES.filter(({ race }) => !race).map(
  ({ id }) => `    "${id}": ${JSON.stringify(ids.includes(id) ? changesOfRule(id) : (SHIPPED.rules[id] ?? {}))}`,
);
writeText(
  'reports/baseline.json',
  `{\n  "builds": ${JSON.stringify(builds)},\n  "races": ${JSON.stringify(races)},\n  "rules": {\n${lines.join(',\n')}\n  }\n}\n`,
);
await rm(scratch, { recursive: true });
