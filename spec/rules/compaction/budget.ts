import { marker, skill, skillOfLength } from '../../authoring.ts';
import { type Candidate, type Compaction, chargeOf, copiesOf, costOf, keptLength } from '../../facts/copies.ts';
import { article, docs, invariant, observed, type Rule } from '../../rule.ts';
import type { Scenario } from '../../scenario.ts';
import { SKILL_CAP, TOTAL_BUDGET, tokensOf } from '../../tokens.ts';
import type { InvokeEvent, Trace } from '../../trace.ts';
import type { Tally } from '../../verdict.ts';

const source = docs('skills', 'skill-content-lifecycle');
const since = '2.1.98';

/** From the newest, the costs run 5,000 four times, then 2,500; 2,501 misses by one, and the oldest still fits. */
const witness: Scenario = {
  title: 'Skills at the edges of the cap and the budget, through two compactions',
  files: {
    ...skill('small', { body: `${marker('small')} <$ARGUMENTS>\n` }),
    ...skillOfLength('misfit', 10_002),
    ...skillOfLength('half', 10_000),
    ...skillOfLength('at-cap', 20_001),
    ...skillOfLength('over-cap', 20_002),
    ...skillOfLength('long', 32_000),
    ...skillOfLength('chinese', 24_000, '技能在压缩之后是否还在。'),
    ...skillOfLength('exact', 10_001),
  },
  steps: [
    { say: '/small first' },
    { say: 'again, and more', claude: [{ skill: 'small', args: 'second' }, { skill: 'misfit' }, { skill: 'half' }] },
    { say: '/at-cap', claude: [{ skill: 'over-cap' }, { skill: 'long' }, { skill: 'chinese' }] },
    { compact: 'manual' },
    { say: 'now the newest five fill the budget exactly', claude: [{ skill: 'exact' }] },
    { compact: 'manual' },
    { say: 'carry on' },
  ],
};

const resumeWitness: Scenario = {
  title: 'A compaction after a resume, with one skill that has been through an earlier one',
  files: { ...skill('veteran'), ...skill('recruit') },
  steps: [
    { say: 'load one', claude: [{ skill: 'veteran' }] },
    { compact: 'manual' },
    { say: 'load the other', claude: [{ skill: 'recruit' }] },
    { restart: 'resume' },
    { say: 'back again' },
    { compact: 'manual' },
    { say: 'carry on' },
  ],
};

function compactionsOf(trace: Trace, tally: Tally): Compaction[] {
  const { compactions, hiddenCompactions } = copiesOf(trace);
  if (hiddenCompactions > 0) tally.unknown('the trace does not show what a compaction attached');
  return compactions;
}

/** The docs leave open whether a skill that was dropped once may return. */
function isOwed({ state, spared }: Candidate): boolean {
  return (state === 'whole' || state === 'cut') && !spared;
}

const isInProcess = ({ restart }: Candidate): boolean => restart?.suspected !== false;
const isOwedInProcess = (candidate: Candidate): boolean => isOwed(candidate) && isInProcess(candidate);

/** What the newer skills that returned have used. Skills stacked in one message, and unseen ones, may all be newer. */
function usedBefore(trace: Trace, { candidates, strays }: Compaction, candidate: Candidate): number {
  const stacked = candidate.batch !== undefined && (trace.events[candidate.invokedAt] as InvokeEvent).by === 'user';
  const newer = candidates.filter(
    (other) =>
      other.invokedAt > candidate.invokedAt ||
      (stacked && other.batch === candidate.batch) ||
      (!isInProcess(candidate) && !isInProcess(other)),
  );
  return [...newer, ...strays].reduce((sum, { text }) => sum + chargeOf(text), 0);
}

/** `test` is how much a skill that is left out for good reason, or that returns, shows about the rule. */
function judgeReturn(
  trace: Trace,
  compaction: Compaction,
  candidate: Candidate,
  tally: Tally,
  test: 'check' | 'require',
): void {
  const { skill: name, text, body, invokedAt, restart } = candidate;
  const used = text === undefined ? usedBefore(trace, compaction, candidate) : 0;
  const isRight = text !== undefined || used + costOf(body) > TOTAL_BUDGET;
  if (!isRight && restart?.suspected) {
    tally.unknown('a skill is missing after what may have been a restart');
    return;
  }
  tally[test](isRight, () => ({
    events: [invokedAt, restart?.at ?? invokedAt, compaction.index],
    expected: `${name} returns: it costs ${costOf(body)} tokens, and newer skills took ${used} of ${TOTAL_BUDGET}`,
    seen: 'it was left out',
  }));
}

/** No budget rule may hold because too little came back. */
function requireReturns(trace: Trace, compaction: Compaction, tally: Tally, count = Infinity): void {
  for (const candidate of compaction.candidates.filter(isOwedInProcess).slice(0, count)) {
    judgeReturn(trace, compaction, candidate, tally, 'require');
  }
}

function judgeResumed(trace: Trace, tally: Tally, afterCompaction: boolean): void {
  for (const compaction of compactionsOf(trace, tally)) {
    for (const candidate of compaction.candidates.filter(isOwed)) {
      if (isInProcess(candidate) || candidate.restart?.afterCompaction !== afterCompaction) continue;
      judgeReturn(trace, compaction, candidate, tally, candidate.text === undefined ? 'require' : 'check');
    }
  }
}

/** The candidates whose attachment can be compared with a text that the trace saw. */
function returned({ candidates }: Compaction): (Candidate & { text: string })[] {
  return candidates.filter(
    (candidate): candidate is Candidate & { text: string } => candidate.text !== undefined && isInProcess(candidate),
  );
}

export const rules: Rule[] = [
  invariant({
    id: 'compaction.latest-invocation',
    claim: "Only each skill's most recent rendering is attached again.",
    source,
    since,
    witness,
    judge(trace, tally) {
      for (const compaction of compactionsOf(trace, tally)) {
        requireReturns(trace, compaction, tally, 1);
        for (const { skill: name } of compaction.strays) {
          const twice = compaction.candidates.some((candidate) => candidate.skill === name);
          // A recording may lack the invocation itself.
          tally.require(!twice && !trace.setup, () => ({
            events: [compaction.index],
            expected: `${twice ? 'one copy' : 'no copy'} of ${name}`,
            seen: twice ? 'more' : 'one, though it was not invoked',
          }));
        }
        for (const { skill: name, body, text, earlier, loadedAt } of returned(compaction)) {
          const kept = text === body ? text.length : (keptLength(text, body) ?? 0);
          const isLatest = text === body || (!earlier.includes(text) && kept < body.length && kept > text.length / 2);
          tally[earlier.length > 0 ? 'check' : 'require'](isLatest, () => ({
            events: [loadedAt, compaction.index],
            expected: `the latest rendering of ${name}`,
            seen: earlier.some((old) => (keptLength(text, old) ?? 0) > kept) ? 'an earlier one' : 'another text',
          }));
        }
      }
    },
  }),
  invariant({
    id: 'compaction.per-skill-cap',
    claim: 'Each attached skill keeps its start, and is cut at 5,000 tokens and no earlier.',
    source,
    since,
    witness,
    judge(trace, tally) {
      for (const compaction of compactionsOf(trace, tally)) {
        requireReturns(trace, compaction, tally, 1);
        for (const { skill: name, body, text, loadedAt } of returned(compaction)) {
          const events = [loadedAt, compaction.index];
          const seen = `${tokensOf(text)} tokens`;
          if (tokensOf(body) <= SKILL_CAP) {
            tally.require(text.length >= body.length && tokensOf(text) <= SKILL_CAP, () => ({
              events,
              expected: `the ${tokensOf(body)} tokens of ${name}`,
              seen,
            }));
            continue;
          }
          // The note about the cut may count towards the cap or not.
          const kept = keptLength(text, body);
          tally.check(
            kept !== undefined && tokensOf(body.slice(0, kept)) <= SKILL_CAP && tokensOf(text) >= SKILL_CAP,
            () => ({
              events,
              expected: `the first ${SKILL_CAP} of the ${tokensOf(body)} tokens of ${name}`,
              seen: kept === undefined ? `${seen} that are not its start` : seen,
            }),
          );
          tally.measure('characters kept of a cut skill', kept ?? 0);
        }
      }
    },
  }),
  invariant({
    id: 'compaction.total-budget',
    claim: 'Together the attached skills stay within 25,000 tokens.',
    source,
    since,
    witness,
    judge(trace, tally) {
      for (const compaction of compactionsOf(trace, tally)) {
        requireReturns(trace, compaction, tally);
        const total = compaction.attached.reduce((sum, { text }) => sum + chargeOf(text), 0);
        const wanted = compaction.candidates.filter(isOwedInProcess).reduce((sum, { body }) => sum + costOf(body), 0);
        tally[wanted > TOTAL_BUDGET ? 'check' : 'require'](total <= TOTAL_BUDGET, () => ({
          events: [compaction.index],
          expected: `at most ${TOTAL_BUDGET} tokens`,
          seen: String(total),
        }));
        tally.measure('tokens attached', total);
        tally.measure('skills attached', compaction.attached.length);
      }
    },
  }),
  invariant({
    id: 'compaction.most-recent-first',
    claim: 'A skill is left out, whole, only if it does not fit beside the newer ones that returned.',
    source,
    since,
    witness,
    judge(trace, tally) {
      for (const compaction of compactionsOf(trace, tally)) {
        for (const candidate of compaction.candidates.filter(isOwedInProcess)) {
          const { skill: name, text, body, invokedAt } = candidate;
          if (text === undefined) judgeReturn(trace, compaction, candidate, tally, 'check');
          else {
            const squeezed =
              tokensOf(text) < costOf(body) && usedBefore(trace, compaction, candidate) + costOf(body) > TOTAL_BUDGET;
            tally.require(!squeezed, () => ({
              events: [invokedAt, compaction.index],
              expected: `${name} does not fit, so it is left out whole`,
              seen: `${tokensOf(text)} of its tokens were attached`,
            }));
          }
        }
      }
    },
  }),
  invariant({
    id: 'compaction.after-resume',
    claim: 'In a resumed session too, the skills invoked before the restart return after a compaction.',
    source,
    since,
    witness: resumeWitness,
    judge: (trace, tally) => judgeResumed(trace, tally, false),
  }),
  invariant({
    id: 'resume.compacted-skill-returns',
    claim: 'A skill that came through a compaction before a resume also comes through one after it.',
    source,
    since,
    witness: resumeWitness,
    judge: (trace, tally) => judgeResumed(trace, tally, true),
  }),
  invariant({
    id: 'compaction.stops-at-first-misfit',
    claim: 'After a compaction, filling stops at the first skill that does not fit, so everything older is lost too.',
    source: article,
    since,
    witness,
    judge(trace, tally) {
      for (const { candidates, index } of compactionsOf(trace, tally)) {
        const owed = candidates.filter(isOwedInProcess);
        const misfit = owed.find(({ text }) => text === undefined);
        for (const older of owed.filter(({ invokedAt }) => invokedAt < (misfit?.invokedAt ?? 0))) {
          tally.check(older.text === undefined, () => ({
            events: [older.invokedAt, misfit?.invokedAt ?? index, index],
            expected: `${older.skill} is left out, being older than ${misfit?.skill}`,
            seen: 'it returned',
          }));
        }
      }
    },
  }),
  invariant({
    id: 'compaction.dropped-stays-gone',
    claim: 'A skill that one compaction dropped does not come back with the next.',
    source: observed,
    since,
    witness,
    judge(trace, tally) {
      for (const { candidates, index } of compactionsOf(trace, tally)) {
        for (const { skill: name, state, text, compactedAt = index } of candidates) {
          if (state !== 'dropped') continue;
          tally.check(text === undefined, () => ({
            events: [compactedAt, index],
            expected: `${name} stays out`,
            seen: 'it returned',
          }));
        }
      }
    },
  }),
];
