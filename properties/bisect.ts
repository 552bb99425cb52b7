import { OLDEST_BUILD } from '../harness/builds/registry.ts';
import { isJudged, type Verdict } from '../spec/verdict.ts';

export interface Probe {
  version: string;
  /** The model that it ran on. A change of the default model may be the cause. */
  model?: string;
  verdict: Verdict;
  reason?: string;
}

export interface Bisection {
  /** The last build with the first verdict and the first with the other; null if both ends agree. */
  before: string | null;
  after: string | null;
  /** Builds between those two that could not be judged. */
  skipped: string[];
  probes: Probe[];
}

export function versionsBetween(published: readonly string[], from: string, to: string): string[] {
  for (const end of [from, to])
    if (!published.includes(end)) throw new Error(`${end} is not a published build from ${OLDEST_BUILD} on`);
  const [first = 0, last = 0] = [from, to].map((end) => published.indexOf(end)).sort((a, b) => a - b);
  return published.slice(first, last + 1);
}

/** `versions` is oldest first. If the verdict changes more than once, this finds one of the changes. */
export async function bisect(
  versions: readonly string[],
  judgeBuild: (version: string) => Promise<Probe>,
): Promise<Bisection> {
  const probes = await Promise.all(
    [...new Set([versions[0], versions.at(-1)])].map((version) => judgeBuild(version ?? '')),
  );
  const unjudged = probes.find((probe) => !isJudged(probe.verdict));
  if (unjudged) throw new Error(`${unjudged.version} cannot be judged, so it cannot be an end: ${unjudged.reason}`);
  const first = probes[0]?.verdict;
  if (probes.at(-1)?.verdict === first) return { before: null, after: null, skipped: [], probes };
  let open = [...versions];
  while (open.length > 2) {
    const middle = Math.floor(open.length / 2);
    const probe = await judgeBuild(open[middle] ?? '');
    probes.push(probe);
    if (!isJudged(probe.verdict)) open = open.toSpliced(middle, 1);
    else open = probe.verdict === first ? open.slice(middle) : open.slice(0, middle + 1);
  }
  const [before = '', after = ''] = open;
  return { before, after, skipped: versions.slice(versions.indexOf(before) + 1, versions.indexOf(after)), probes };
}
