import { invariant, observed, type Rule, statedAt } from '../../judging/rule.ts';
import { skill } from '../../language/authoring.ts';
import type { Scenario } from '../../language/scenario.ts';
import type { Trace } from '../../language/trace.ts';
import {
  attachmentsAreShown,
  type CompactedSkill,
  compactedSkills,
  compactions,
  missingSkill,
} from '../cases/compacted-skills.ts';
import { LIFECYCLE } from '../sections.ts';
import { BUDGET_EDGES } from '../witnesses.ts';

const since = '2.1.98';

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

const returnsIfItFits = {
  cases: compactedSkills,
  holds: ({ returned, fits }: CompactedSkill): boolean => returned || !fits,
  isTelling: ({ returned }: CompactedSkill): boolean => returned,
  ...missingSkill,
  and: [attachmentsAreShown],
};

function behindFirstMisfit(trace: Trace): (CompactedSkill & { misfit: CompactedSkill })[] {
  return compactions(trace).flatMap(({ owed }) => {
    const misfit = owed.find(({ returned }) => !returned);
    return misfit ? owed.slice(owed.indexOf(misfit) + 1).map((older) => ({ ...older, misfit })) : [];
  });
}

export const rules: Rule[] = [
  invariant({
    id: 'compaction.after-resume',
    claim: 'In a resumed session too, the skills invoked before the restart return after a compaction.',
    source: LIFECYCLE,
    since,
    effect: 'high',
    instead: {
      does: 'A skill that was invoked before the restart is left out, though there is room.',
      expect: { dropped: ['recruit'] },
    },
    witness: {
      title: 'A compaction after a resume',
      files: skill('recruit'),
      steps: [
        { say: 'load it', claude: [{ skill: 'recruit' }] },
        { restart: 'resume' },
        { say: 'back again' },
        { compact: 'manual' },
        { say: 'carry on' },
      ],
    },
    ...returnsIfItFits,
    where: (skill) => skill.isOwed && skill.isResumed && !skill.restart?.afterCompaction,
  }),
  invariant({
    id: 'resume.compacted-skill-returns',
    claim: 'A skill that came through a compaction before a resume also comes through one after it.',
    source: LIFECYCLE,
    since,
    effect: 'high',
    witness: resumeWitness,
    ...returnsIfItFits,
    where: (skill) => skill.isOwed && skill.isResumed && skill.restart?.afterCompaction === true,
  }),
  invariant({
    id: 'compaction.stops-at-first-misfit',
    claim: 'A compaction drops the oldest skills first, so none returns while a newer one is left out.',
    source: statedAt('https://code.claude.com/docs/en/context-window#what-survives-compaction'),
    since,
    effect: 'better',
    instead: {
      does: 'A skill that does not fit is skipped, and an older one that fits returns.',
      step: 5,
      expect: { dropped: ['misfit'], whole: ['small'] },
    },
    witness: BUDGET_EDGES,
    cases: behindFirstMisfit,
    holds: (skill) => !skill.returned,
    proof: ({ skill, invokedAt, misfit }) => ({
      causes: [invokedAt, misfit.invokedAt],
      expected: `${skill} is left out, being older than ${misfit.skill}`,
      seen: 'it returned',
    }),
    and: [attachmentsAreShown],
  }),
  invariant({
    id: 'compaction.dropped-stays-gone',
    claim: 'A skill that one compaction dropped does not come back with the next.',
    source: observed,
    since,
    effect: 'neutral',
    witness: BUDGET_EDGES,
    cases: compactedSkills,
    where: (skill) => skill.state === 'dropped',
    holds: (skill) => !skill.returned,
    proof: ({ skill, compactedAt }) => ({ causes: [compactedAt], expected: `${skill} stays out`, seen: 'it returned' }),
    and: [attachmentsAreShown],
  }),
];
