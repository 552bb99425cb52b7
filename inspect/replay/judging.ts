import type { RecordedTrace } from '../../harness/transcripts/read-session.ts';
import type { RecordedEvent } from '../../harness/transcripts/records.ts';
import type { Divergence } from '../../reports/schema/replay.ts';
import { proofOf } from '../../spec/judging/proof.ts';
import { familyOf, isPromisedFor, type Rule } from '../../spec/judging/rule.ts';
import type { Violation } from '../../spec/judging/verdict.ts';
import { rules as budgetRules } from '../../spec/rules/compaction/budget.ts';
import { rules as budget } from '../../spec/rules/compaction-keeps-a-budget.ts';
import { rules as repeatRules } from '../../spec/rules/dedup/repeats.ts';
import { rules as grantRules } from '../../spec/rules/grants-last-one-turn.ts';
import { rules as identicalRepeats } from '../../spec/rules/identical-repeats-add-nothing.ts';
import { rules as commandRules } from '../../spec/rules/inject/commands.ts';
import { rules as listingBudgetRules } from '../../spec/rules/listing/budget.ts';
import { rules as entryRules } from '../../spec/rules/listing/entries.ts';
import { rules as overrideRules } from '../../spec/rules/overrides.ts';
import { rules as resumeRules } from '../../spec/rules/resume.ts';
import { rules as survivalRules } from '../../spec/rules/survival.ts';
import { rules as visibilityRules } from '../../spec/rules/visibility.ts';
import { firstOfEach } from '../../support/lists.ts';
import { byInvariant, parallelTextStays } from './judges/copies.ts';
import { isKnown, type RecordingJudge } from './judges/judge.ts';
import * as listing from './judges/listing.ts';
import { commandAborts, grantHolds, modelIsUsed } from './judges/turns.ts';
import * as visibility from './judges/visibility.ts';

/**
 * Gravest first. `unpromised` is broken by a version from before the promise; `unseen` may have happened and is not in
 * the recording; `absent` did not occur.
 */
export const FINDINGS = ['violated', 'unpromised', 'unseen', 'holds', 'absent'] as const;
export type Finding = (typeof FINDINGS)[number];

/** `uuid` tells the same one in a resumed session's copy of the history. */
export type RecordedDivergence = Omit<Divergence, 'file'> & { uuid?: string };

/** Finding out that a belief is false is no divergence, so only what the docs promise is asked of a recording. */
const INVARIANTS = [...identicalRepeats, ...repeatRules, ...budget, ...budgetRules].filter(
  ({ form, source }) => form === 'invariant' && source.kind === 'docs',
);

/** The rules whose own form needs the files or the requests, each with what a recording shows of it. */
export const JUDGES: Record<string, RecordingJudge> = {
  'visibility.default': visibility.isOpenByDefault,
  'visibility.model-disabled': visibility.isHiddenFromClaude,
  'visibility.user-disabled': visibility.isHiddenFromUser,
  'visibility.overrides': visibility.followsOverride,
  'listing.description-cap': listing.descriptionsAreCapped,
  'listing.every-name': listing.namesEverySkill,
  'listing.budget-size': listing.fitsBudgetOf(200_000),
  'listing.budget-of-million': listing.fitsBudgetOf(1_000_000),
  'inject.failure-aborts': commandAborts('command-failed'),
  'inject.never-prompts': commandAborts('command-not-allowed'),
  'grants.hold-in-turn': grantHolds,
  'overrides.model': modelIsUsed('user'),
  'overrides.model-by-claude': modelIsUsed('claude'),
  'survival.listing-sent-again': listing.isSentAfterCompaction,
  'resume.listing-not-repeated': listing.isNotRepeatedAtResume,
  'resume.parallel-body-stays': parallelTextStays,
};

const RULES = [
  ...INVARIANTS,
  ...[
    visibilityRules,
    entryRules,
    listingBudgetRules,
    commandRules,
    grantRules,
    overrideRules,
    survivalRules,
    resumeRules,
  ]
    .flat()
    .filter(({ id }) => id in JUDGES),
];

function causeOf({ id }: Rule, cited: RecordedEvent[]): Pick<Divergence, 'cause' | 'likely'> {
  const likely = !cited.some(({ kind }) => kind === 'restart');
  if (id.endsWith('.after-resume')) return { cause: 'resume', likely };
  if (id === 'resume.parallel-body-stays') return { cause: 'passed-over', likely };
  return ['overrides', 'grants'].includes(familyOf(id)) ? { cause: 'build', likely: true } : {};
}

function divergenceOf(rule: Rule, violation: Violation, trace: RecordedTrace): RecordedDivergence | [] {
  const cited = violation.events.toSorted((a, b) => a - b).flatMap((index) => trace.events[index] ?? []);
  const event = cited.at(-1);
  if (!event?.version || !isPromisedFor(rule, event.version)) return [];
  const { version, line, uuid } = event;
  const [known, proof] = [isKnown(rule.id, event, trace), proofOf(trace, violation)];
  return { rule: rule.id, claim: rule.claim, version, line, uuid, known, ...causeOf(rule, cited), proof };
}

export function judgeRecording(trace: RecordedTrace): {
  findings: [string, Finding][];
  divergences: RecordedDivergence[];
} {
  const all: RecordedDivergence[] = [];
  const findings = RULES.map((rule): [string, Finding] => {
    const seen = new Set<Finding>();
    for (const sighting of (JUDGES[rule.id] ?? byInvariant)(trace, rule)) {
      const own = typeof sighting === 'string' ? [] : [divergenceOf(rule, sighting, trace)].flat();
      seen.add(typeof sighting === 'string' ? sighting : own.length > 0 ? 'violated' : 'unpromised');
      all.push(...own);
    }
    return [rule.id, FINDINGS.find((finding) => seen.has(finding)) ?? 'absent'];
  });
  // One loss breaks every rule about the budget. The last of them is the one about losses.
  const divergences = firstOfEach(all.reverse(), ({ line, proof }) => `${line} ${proof.expected}`).reverse();
  return { findings, divergences };
}
