import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { inThreads, sharedCounter, yieldNowAndThen } from '../../properties/threads.ts';
import type { ReplayResult, SkillTotals } from '../../reports/schema/replay.ts';
import { firstOfEach } from '../../support/lists.ts';
import type { Audit } from './audit.ts';

/** Less is read before another thread has started. */
const BYTES_A_THREAD = 150_000_000;
/** Each thread has a heap of its own, and memory is to stay small. */
const MOST_THREADS = 3;

function threadsFor(files: readonly string[]): number {
  const most = Math.min(availableParallelism(), MOST_THREADS, files.length);
  let bytes = 0;
  for (const file of files) {
    bytes += statSync(file, { throwIfNoEntry: false })?.size ?? 0;
    if (bytes > (most - 1) * BYTES_A_THREAD) return most;
  }
  return Math.ceil(bytes / BYTES_A_THREAD);
}

export async function auditFiles(files: readonly string[], onProgress: (done: number) => void): Promise<Audit[]> {
  const threads = threadsFor(files);
  const counter = sharedCounter();
  const elsewhere = inThreads<Audit[]>('#replay-worker', Math.max(0, threads - 1), { files, counter });
  // The other threads start while this one loads the rules.
  const { auditShare } = await import('./audit.ts');
  const audits: Audit[] = [];
  for (const audit of auditShare(files, counter)) {
    audits.push(audit);
    await yieldNowAndThen(() => onProgress(Atomics.load(counter, 0)));
  }
  return audits.concat(...(await elsewhere)).sort((a, b) => (a.file < b.file ? -1 : 1));
}

function warningsOf({ file, version = 'an unknown version', textsMissing, attachmentsMissing }: Audit): string[] {
  const lacks = [
    textsMissing > 0 && `the text of ${textsMissing} of its skill invocations`,
    attachmentsMissing > 0 && 'what a compaction attached',
  ];
  return lacks.flatMap((what) =>
    what ? `${file} (${version}) has no record of ${what}, so that is not judged; the format may have changed` : [],
  );
}

function totalsOf(audits: readonly Audit[]): SkillTotals[] {
  const totals = new Map<string, SkillTotals>();
  const of = (name: string): SkillTotals => {
    const counts = {
      invoked: 0,
      refused: 0,
      cut: 0,
      lost: 0,
      sentTwice: 0,
      undescribed: 0,
      shortened: 0,
      modelIgnored: 0,
      deniedUnderGrant: 0,
      commandsNotRun: 0,
    };
    if (!totals.has(name)) totals.set(name, { name, ...counts, tokensWasted: 0, tokensLost: 0, causes: [] });
    return totals.get(name) as SkillTotals;
  };
  const firstFile = new Map<string, string>();
  for (const { file, incidents, undescribed, shortened, isSubagent } of audits) {
    if (!isSubagent) for (const name of undescribed) of(name).undescribed++;
    if (!isSubagent) for (const name of shortened) of(name).shortened++;
    for (const { id, kind, skill, tokens = 0, cause, likely = false } of incidents) {
      if (!firstFile.has(id)) firstFile.set(id, file);
      if (firstFile.get(id) !== file) continue;
      const own = of(skill);
      own[kind]++;
      own[kind === 'sentTwice' ? 'tokensWasted' : 'tokensLost'] += tokens;
      if (kind === 'invoked') continue;
      const same = own.causes.find((other) => other.kind === kind && other.cause === cause && other.likely === likely);
      if (same) same.count++;
      else own.causes.push({ kind, cause, likely, count: 1 });
    }
  }
  const harm = ({ causes }: SkillTotals): number => causes.reduce((sum, { count }) => sum + count, 0);
  return [...totals.values()].sort((a, b) => harm(b) - harm(a) || b.invoked - a.invoked || (a.name < b.name ? -1 : 1));
}

export function summarise(audits: readonly Audit[]): ReplayResult {
  const withSkills = audits.filter(({ usedSkills }) => usedSkills);
  const rules: ReplayResult['rules'] = {};
  for (const [rule, finding] of withSkills.flatMap(({ findings }) => Object.entries(findings))) {
    const counts = rules[rule] ?? { holds: 0, violated: 0, unknown: 0, unseen: 0, unpromised: 0 };
    counts[finding === 'holds' || finding === 'violated' ? finding : 'unknown']++;
    if (finding === 'unseen' || finding === 'unpromised') counts[finding]++;
    rules[rule] = counts;
  }
  const divergences = firstOfEach(
    audits.flatMap(({ file, divergences }) => divergences.map((divergence) => ({ ...divergence, file }))),
    ({ rule, uuid, file, line, proof }) => `${rule} ${uuid ?? `${file}:${line}`} ${proof.expected}`,
  ).map(({ uuid: _uuid, ...divergence }) => divergence);
  const total = (amountOf: (audit: Audit) => number | boolean | undefined): number =>
    audits.reduce((sum, audit) => sum + (audit.isSession ? Number(amountOf(audit) ?? 0) : 0), 0);
  const strangers = audits.filter(({ isSession, error, damagedLines }) => !isSession && !error && damagedLines > 0);
  return {
    sessions: total(() => 1),
    sessionsWithSkills: withSkills.length,
    subagents: total(({ isSubagent }) => isSubagent),
    rewinds: new Set(audits.flatMap(({ rewinds }) => rewinds)).size,
    hiddenCompactions: new Set(audits.flatMap(({ hiddenCompactions }) => hiddenCompactions)).size,
    damagedLines: total(({ damagedLines }) => damagedLines),
    skills: totalsOf(audits),
    rules,
    divergences,
    warnings: [
      ...audits.flatMap(warningsOf),
      ...strangers.map(({ file }) => `${file} is not a transcript: one JSON object a line, in UTF-8`),
    ],
    errors: audits.flatMap(({ error }) => error ?? []),
  };
}
