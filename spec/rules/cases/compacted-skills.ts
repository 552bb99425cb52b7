import { perObject } from '../../../support/memo.ts';
import { type Candidate, type Compaction, cappedTokensOf, chargeOf, copiesOf, keptLength } from '../../facts/copies.ts';
import { momentsOf } from '../../facts/moments.ts';
import { TOTAL_BUDGET } from '../../facts/tokens.ts';
import { type Case, type Clause, type Judge, proviso } from '../../judging/clause.ts';
import type { InvokeEvent, Trace } from '../../language/trace.ts';
/** An invoked skill at a compaction. Sizes are in tokens. */
export interface CompactedSkill extends Candidate, Case {
  /** What it would take of the budget, and what the newer skills that returned took. */
  cost: number;
  usedByNewer: number;
  fits: boolean;
  returned: boolean;
  /** The docs leave open whether a skill that was dropped once may return. */
  isOwed: boolean;
  /** A loss breaks a rule whether or not a suspected restart was one, and is put down to it if that explains it. */
  isResumed: boolean;
}

export interface Budget extends Compaction {
  /** Newest first. */
  skills: CompactedSkill[];
  /** Those that are owed by the process that invoked them. */
  owed: CompactedSkill[];
  wanted: number;
  used: number;
}

export interface ReturnedSkill extends CompactedSkill {
  text: string;
  /** How many characters from the start of its latest rendering the text has; absent if it is no start of that. */
  kept?: number;
}

const isResumed = ({ restart }: Candidate): boolean => restart?.suspected === false;
const total = (texts: readonly { text?: string }[]): number => texts.reduce((sum, { text }) => sum + chargeOf(text), 0);

/** Skills stacked in one message, and unseen ones, may all be newer. */
function usedByNewer(trace: Trace, { candidates, strays }: Compaction, own: Candidate): number {
  const isStacked = own.batch !== undefined && (trace.events[own.invokedAt] as InvokeEvent).by === 'user';
  const isNewer = (other: Candidate): boolean =>
    other.invokedAt > own.invokedAt || (isStacked && other.batch === own.batch) || (isResumed(own) && isResumed(other));
  return total(candidates.filter(isNewer)) + total(strays);
}

export const compactions = perObject((trace: Trace): Budget[] =>
  copiesOf(trace).compactions.map((compaction) => {
    const skills = compaction.candidates.map((candidate) => {
      const { body, text, state, spared, restart } = candidate;
      const [cost, used] = [cappedTokensOf(body), usedByNewer(trace, compaction, candidate)];
      const fits = used + cost <= TOTAL_BUDGET;
      return {
        ...candidate,
        index: compaction.index,
        cost,
        usedByNewer: used,
        fits,
        returned: text !== undefined,
        isOwed: (state === 'whole' || state === 'cut') && !spared,
        isResumed: isResumed(candidate) || (restart?.afterCompaction === false && fits && text === undefined),
      };
    });
    const owed = skills.filter((skill) => skill.isOwed && !skill.isResumed);
    return {
      ...compaction,
      skills,
      owed,
      wanted: owed.reduce((sum, { cost }) => sum + cost, 0),
      used: total(compaction.attached),
    };
  }),
);

export const compactedSkills = (trace: Trace): CompactedSkill[] => compactions(trace).flatMap(({ skills }) => skills);
export const owedSkills = (trace: Trace): CompactedSkill[] => compactions(trace).flatMap(({ owed }) => owed);

/** Those whose attachment can be compared with a text that the trace saw. */
export const returnedSkills = perObject((trace: Trace): ReturnedSkill[] =>
  compactedSkills(trace).flatMap(({ text, ...skill }) =>
    text === undefined || skill.isResumed || skill.isUncertain
      ? []
      : { ...skill, text, kept: text === skill.body ? text.length : keptLength(text, skill.body) },
  ),
);

export const missingSkill: Pick<Clause<CompactedSkill>, 'proof'> = {
  proof: ({ skill, invokedAt, restart, cost, usedByNewer }) => ({
    causes: [invokedAt, restart?.at],
    expected: `${skill} returns: it costs ${cost} tokens, and newer skills took ${usedByNewer} of ${TOTAL_BUDGET}`,
    seen: 'it was left out',
  }),
};

export const attachmentsAreShown = proviso({
  cases: (trace) => copiesOf(trace).hiddenCompactions,
  holds: () => true,
  doubt: () => 'the trace does not show what a compaction attached',
});

// No budget rule may hold because too little came back.
const returnsIfItFits = (cases: typeof owedSkills): Judge =>
  proviso({ cases, holds: ({ returned, fits }) => returned || !fits, ...missingSkill });
export const allThatFitReturn = returnsIfItFits(owedSkills);
export const theNewestReturns = returnsIfItFits((trace) => compactions(trace).flatMap(({ owed }) => owed.slice(0, 1)));

export const nothingElseReturns = proviso({
  cases: (trace) =>
    compactions(trace).flatMap(({ index, strays, candidates }) =>
      strays.map(({ skill }) => ({
        index,
        skill,
        isSecond: candidates.some((other) => other.skill === skill),
        mayBeUnseen: !trace.setup || momentsOf(trace)[index]?.lastGap !== -1,
      })),
    ),
  // A recording may lack the invocation itself. One that was rewound is left to rewind.compaction-restores-undone.
  holds: ({ isSecond, mayBeUnseen }) => mayBeUnseen && !isSecond,
  proof: ({ skill, isSecond }) => ({
    expected: `${isSecond ? 'one copy' : 'no copy'} of ${skill}`,
    seen: isSecond ? 'more' : 'one, though it was not invoked',
  }),
});
