import { marker, skill, skillOfLength } from '../../authoring.ts';
import { copiesOf, type Repeat } from '../../facts/copies.ts';
import { differenceBetween } from '../../facts/ingredients.ts';
import { invocationsOf } from '../../facts/moments.ts';
import { endingOf, openingOf } from '../../facts/skill-file.ts';
import { article, docs, invariant, observed, type Rule } from '../../rule.ts';
import type { Scenario } from '../../scenario.ts';
import { bodyOf, type InvokeEvent, type Trace } from '../../trace.ts';
import type { Tally } from '../../verdict.ts';

const source = docs('skills', 'skill-content-lifecycle');

const fix = (args: string) => ({ skill: 'fix', args });

const witness: Scenario = {
  title: 'Skills invoked again, with the same text and with another',
  files: {
    ...skill('fix', { body: `${marker('fix')} <$ARGUMENTS>\nThe end of fix.\n` }),
    ...skill('status', { body: `${marker('status')} !\`cat state.txt\`\nThe end of status.\n` }),
    ...skill('plain'),
    ...skillOfLength('long', 30_000),
    'state.txt': 'v1',
  },
  steps: [
    { say: 'twice in a turn', claude: [fix('a'), fix('a')] },
    { say: 'in a later turn, then with one letter changed, then as before', claude: [fix('a'), fix('b'), fix('a')] },
    { say: '/status', claude: [{ skill: 'status' }] },
    { write: { 'state.txt': 'v2' }, reload: false },
    { say: 'with new output', claude: [{ skill: 'status' }, { skill: 'long' }] },
    { say: '/plain' },
    { say: '/plain' },
    { compact: 'manual' },
    { say: 'after the compaction', claude: [{ skill: 'plain' }, { skill: 'long' }] },
  ],
};

const resumeWitness: Scenario = {
  title: 'A skill invoked again after a resume',
  files: skill('alpha'),
  steps: [
    { say: 'load it', claude: [{ skill: 'alpha' }] },
    { restart: 'resume' },
    { say: 'load it again', claude: [{ skill: 'alpha' }] },
  ],
};

/** Calls of one reply are left out: neither copy was in the context when the other was asked for. */
function repeatsBy(trace: Trace, by: InvokeEvent['by']): Repeat[] {
  return copiesOf(trace).repeats.filter(
    ({ event, previous }) => event.by === by && (!event.batch || event.batch !== previous.batch),
  );
}

function judgeIdentical(repeats: Repeat[], tally: Tally): void {
  for (const { event, index, previous } of repeats) {
    if (previous.state !== 'whole' || (event.outcome !== 'note' && bodyOf(event) !== previous.body)) continue;
    if (previous.restart?.suspected && event.outcome !== 'note') {
      tally.unknown('a second copy follows what may have been a restart');
      continue;
    }
    tally.check(event.outcome === 'note', () => ({
      events: [previous.loadedAt, previous.restart?.at ?? previous.compactedAt ?? index, index],
      expected: `a note that ${event.skill} is already loaded`,
      seen: 'a second, identical copy',
    }));
  }
}

const isResumed = ({ previous }: Repeat): boolean => previous.restart?.suspected === false;

/** In a recording the files are not known, but a body that ends with its arguments shows that they matter. */
function recordedDifference(trace: Trace, { event, previous }: Repeat): string | undefined {
  const before = (trace.events[previous.loadedAt] as InvokeEvent).args?.trim();
  if (event.outcome !== 'note') return bodyOf(event) === previous.body ? undefined : 'the text changed';
  const changed = before && event.args !== undefined && event.args.trim() !== before;
  return changed && previous.body.trimEnd().endsWith(`\nARGUMENTS: ${before}`) ? 'the arguments changed' : undefined;
}

export const rules: Rule[] = [
  invariant({
    id: 'dedup.identical-repeat',
    claim: 'When Claude invokes a skill whose latest copy is identical and still whole, no second copy is added.',
    source,
    since: '2.1.202',
    witness,
    judge: (trace, tally) =>
      judgeIdentical(
        repeatsBy(trace, 'claude').filter((repeat) => !isResumed(repeat)),
        tally,
      ),
  }),
  invariant({
    id: 'dedup.only-identical',
    claim: 'A rendering that differs in any way is added whole.',
    source,
    since: '2.1.202',
    witness,
    judge(trace, tally) {
      const known = new Map(invocationsOf(trace).map((invocation) => [invocation.index, invocation]));
      for (const repeat of copiesOf(trace).repeats) {
        const { event, index, previous } = repeat;
        const [before, now] = [known.get(previous.loadedAt), known.get(index)];
        const difference = trace.setup
          ? before && now && differenceBetween(before, now)
          : recordedDifference(trace, repeat);
        if (!difference) continue;
        const body = bodyOf(event);
        const whole =
          body !== undefined && (!now || (body.includes(openingOf(now.file)) && body.includes(endingOf(now.file))));
        tally.check(whole, () => ({
          events: [previous.loadedAt, index],
          expected: `the whole new text of ${event.skill}, since ${difference}`,
          seen: body === undefined ? 'only a note that it is already loaded' : 'only part of it',
        }));
      }
    },
  }),
  invariant({
    id: 'dedup.after-resume',
    claim: 'In a resumed session too, an identical repeat by Claude adds no second copy.',
    source,
    since: '2.1.202',
    witness: resumeWitness,
    judge: (trace, tally) => judgeIdentical(repeatsBy(trace, 'claude').filter(isResumed), tally),
  }),
  invariant({
    id: 'dedup.typed-repeat',
    claim: 'Typing a skill twice adds one copy.',
    source: article,
    since: '2.1.202',
    witness,
    judge: (trace, tally) =>
      judgeIdentical(
        repeatsBy(trace, 'user').filter((repeat) => !repeat.previous.restart),
        tally,
      ),
  }),
  invariant({
    id: 'dedup.restores-after-compaction',
    claim: 'Invoking a skill that a compaction cut or dropped brings its whole text back.',
    source,
    since: '2.1.202',
    witness,
    judge(trace, tally) {
      for (const { event, index, previous } of copiesOf(trace).repeats) {
        if (previous.state !== 'cut' && previous.state !== 'dropped') continue;
        const isWhole = event.reloaded
          ? [previous.body, ...previous.earlier].includes(bodyOf(event) ?? '')
          : event.outcome !== 'note';
        tally.check(isWhole, () => ({
          events: [previous.loadedAt, previous.compactedAt ?? index, index],
          expected: `the whole text of ${event.skill}, which was ${previous.state}`,
          seen: event.reloaded ? 'a reload of another text' : 'only a note that it is already loaded',
        }));
      }
    },
  }),
  invariant({
    id: 'dedup.latest-copy-only',
    claim: 'Only the latest copy is compared, so going back to an earlier rendering adds that text a second time.',
    source: observed,
    since: '2.1.202',
    witness,
    judge(trace, tally) {
      const known = new Map(invocationsOf(trace).map((invocation) => [invocation.index, invocation]));
      for (const { event, index, previous } of repeatsBy(trace, 'claude')) {
        const body = bodyOf(event);
        const [before, now] = [known.get(previous.loadedAt), known.get(index)];
        const returned =
          body === undefined
            ? before && now && previous.earlier.length > 0 && differenceBetween(before, now)
            : body !== previous.body && previous.earlier.includes(body);
        if (!returned) continue;
        tally.check(body !== undefined, () => ({
          events: [previous.loadedAt, index],
          expected: `a new copy of ${event.skill}`,
          seen: 'a note that it is already loaded',
        }));
      }
    },
  }),
];
