import { versionsBetween } from '../../properties/bisect.ts';
import { compareVersions, isBefore } from '../../spec/version.ts';

/** What was found on one build, by what was asked. */
export type Answers = Map<string, string>;
export type Measure = (version: string, questions: string[]) => Promise<Answers>;

/** Changes before this are known only to the nearest build measured. */
const BISECTED_FROM = '2.1.200';

/** For each question, its answer from each version at which that changed. */
export async function historyOf(
  questions: string[],
  builds: readonly string[],
  published: readonly string[],
  measure: Measure,
): Promise<Map<string, Record<string, string>>> {
  const measurements = new Map<string, Answers>();

  /** One bisection serves all that differs between two builds, so each build is fetched once. */
  async function narrow(versions: string[]): Promise<void> {
    const [first, last] = [versions[0], versions.at(-1)].map((version) => measurements.get(version ?? ''));
    const changed = [...(last ?? [])].flatMap(([question, answer]) =>
      (first?.get(question) ?? answer) === answer ? [] : question,
    );
    if (changed.length === 0 || versions.length <= 2) return;
    const middle = Math.floor(versions.length / 2);
    measurements.set(versions[middle] ?? '', await measure(versions[middle] ?? '', changed));
    await Promise.all([narrow(versions.slice(0, middle + 1)), narrow(versions.slice(middle))]);
  }

  for (const version of builds) measurements.set(version, await measure(version, questions));
  for (const [index, version] of builds.entries()) {
    const previous = builds[index - 1];
    if (previous && !isBefore(previous, BISECTED_FROM)) await narrow(versionsBetween(published, previous, version));
  }
  const oldestFirst = [...measurements].sort(([a], [b]) => compareVersions(a, b));
  return new Map(
    questions.map((question) => {
      const known = oldestFirst.flatMap(([version, answers]) =>
        answers.has(question) ? [[version, answers.get(question)]] : [],
      );
      return [question, Object.fromEntries(known.filter(([, answer], index) => answer !== known[index - 1]?.[1]))];
    }),
  );
}
