import { type Answers, type Measure, narrow, versionsBetween } from '../../properties/bisect.ts';
import { answerOn } from '../../reports/shipped.ts';
import { compareVersions, isBefore } from '../../support/version.ts';

/** Changes before this are known only to the nearest build measured. */
export const BISECTED_FROM = '2.1.200';

/** Asks a build only what it has not answered yet. */
export function remembering(measure: Measure): Measure {
  const known = new Map<string, Answers>();
  return async (version, asked) => {
    const open = asked.filter((question) => !known.get(version)?.has(question));
    const answers = new Map([...(known.get(version) ?? []), ...(open.length > 0 ? await measure(version, open) : [])]);
    known.set(version, answers);
    return new Map([...answers].filter(([question]) => asked.includes(question)));
  };
}

/** For each question, its answer from each version at which that changed. */
export async function historyOf(
  questions: string[],
  builds: readonly string[],
  published: readonly string[],
  measure: Measure,
): Promise<Map<string, Record<string, string>>> {
  const measurements = new Map<string, Answers>();

  const recording: Measure = async (version, asked) => {
    const answers = await measure(version, asked);
    measurements.set(version, new Map([...(measurements.get(version) ?? []), ...answers]));
    return answers;
  };
  let previous: [version: string, Answers] | undefined;
  for (const version of builds) {
    const answers = await recording(version, questions);
    if (previous && !isBefore(previous[0], BISECTED_FROM))
      await narrow(versionsBetween(published, previous[0], version), [previous[1], answers], recording);
    previous = [version, answers];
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

/** The changes once one more release has been measured. Those after it keep the answer that they had. */
export function withAnswer(
  changes: Record<string, string>,
  version: string,
  answer: string,
  next?: string,
): Record<string, string> {
  const had = next && answerOn(changes, next);
  const points = Object.entries({ ...changes, ...(had && { [next]: had }), [version]: answer }).sort(([a], [b]) =>
    compareVersions(a, b),
  );
  return Object.fromEntries(points.filter(([, own], index) => own !== points[index - 1]?.[1]));
}

/** Follows unexpected answers from release to release, each until one answers as expected. `learn` gives the unexpected. */
export async function follow(
  questions: string[],
  releases: readonly string[],
  learn: (version: string, questions: string[]) => Promise<string[]>,
): Promise<void> {
  let open = questions;
  for (const version of releases) if (open.length > 0) open = await learn(version, open);
}

/** The answers on a build. One that is not as expected is asked for again, and a third run settles a tie. */
export async function confirmedAnswers(
  version: string,
  questions: string[],
  measure: Measure,
  expected: (question: string) => string | undefined,
): Promise<Answers> {
  const first = await measure(version, questions);
  const surprising = [...first].flatMap(([question, answer]) => (answer === expected(question) ? [] : question));
  if (surprising.length === 0) return first;
  console.error(`${version}: not as expected: ${surprising.join(', ')}`);
  const second = await measure(version, surprising);
  const disputed = surprising.filter((question) => second.get(question) !== first.get(question));
  return disputed.length > 0 ? new Map([...first, ...(await measure(version, disputed))]) : first;
}
