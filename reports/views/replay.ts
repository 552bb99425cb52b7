import { firstOfEach } from '../../support/lists.ts';
import { type Block, proofLines } from '../blocks.ts';
import type { Suite, TestCase } from '../junit.ts';
import type { Cause, Divergence, IncidentKind, ReplayResult, SkillTotals } from '../schema/replay.ts';
import { count, labelOf } from '../summary.ts';

const SHOWN = { skills: 30, places: 5, warnings: 10 };

const KINDS: Record<IncidentKind, string> = {
  invoked: 'invoked',
  refused: 'refused',
  cut: 'cut',
  lost: 'lost',
  sentTwice: 'sent twice',
  modelIgnored: 'its `model` was not used',
  deniedUnderGrant: 'a call that it allows was denied',
  commandsNotRun: 'its commands were not run',
};

export const CAUSES: Record<Cause, string> = {
  'unknown-name': 'the build knew no such skill',
  hidden: 'it is hidden from the one who invoked it',
  denied: 'a permission rule or a hook denied it',
  declined: 'its permission prompt was not approved',
  'command-failed': 'a command in its text failed',
  'command-not-allowed': 'a command in its text was not allowed',
  other: 'the call ended in an error',
  resume: 'the session was resumed, and the new process forgot its skills',
  'passed-over': 'it was invoked among other calls in one reply, and before 2.1.261 a resume passes over such a text',
  preloaded: "a subagent's compaction does not attach the skills that were preloaded",
  budget: 'newer skills took the 25,000 tokens that a compaction keeps',
  cap: 'a compaction keeps the first 5,000 tokens',
  typed: 'typing a skill always adds its text',
  'old-build': 'builds before 2.1.202 always add the text',
  'one-reply': 'both calls were in one reply',
  'earlier-rendering': 'only the latest copy is compared',
  policy: 'disableSkillShellExecution is set',
  unreviewed: "the session's safety check does not review a skill's commands",
  build: 'a known fault of this version, unless settings that a recording does not show rule it out',
};

const COLUMNS = [
  ['invoked', 'invoked'],
  ['refused', 'refused'],
  ['cut', 'cut'],
  ['lost', 'lost'],
  ['sentTwice', 'sent twice'],
  ['undescribed', 'name only'],
  ['shortened', 'shortened'],
  ['tokensWasted', 'tokens wasted'],
  ['tokensLost', 'tokens lost'],
] as const;

function because({ cause, likely }: Pick<Divergence, 'cause' | 'likely'>): string {
  return cause ? `${likely ? 'likely cause' : 'cause'}: ${CAUSES[cause]}` : 'cause unknown';
}

function firstOf(lines: string[], most: number): string[] {
  return lines.length > most
    ? [...lines.slice(0, most), `and ${lines.length - most} more, which --format json lists`]
    : lines;
}

function skillBlocks(skills: SkillTotals[], hiddenCompactions: number): Block[] {
  if (skills.length === 0) return [];
  const shown = skills.slice(0, SHOWN.skills);
  const isAnyShortened = shown.some(({ shortened }) => shortened > 0);
  const columns = COLUMNS.filter(([key]) => key !== 'shortened' || isAnyShortened);
  const rows = shown.map((skill) => [skill.name, ...columns.map(([key]) => String(skill[key] || '-'))]);
  const notes = [
    skills.length > shown.length && `And ${skills.length - shown.length} more, which --format json lists.`,
    'Name only: sessions in which Claude got no description of it. Tokens are wasted in second copies, and lost in compactions.',
    isAnyShortened && 'Shortened: sessions in which a full listing gave only the start of its description.',
    hiddenCompactions > 0 && `What became of the skills in ${count(hiddenCompactions, 'compaction')} cannot be seen.`,
  ];
  return [
    { heading: 'What happened to your skills' },
    { head: ['skill', ...columns.map(([, title]) => title)], rows },
    ...notes.flatMap((text): Block | [] => (text ? { text, tone: 'faint' } : [])),
    ...shown.flatMap(({ name, causes }): Block | [] => {
      const lines = causes.map((each) => `${KINDS[each.kind]} (${each.count}); ${because(each)}`);
      return lines.length > 0 ? { item: name, tone: 'warning', lines } : [];
    }),
  ];
}

/** One proof stands for all that have its rule and cause. */
function divergenceBlocks(divergences: Divergence[]): Block[] {
  const keyOf = ({ rule, cause, likely, known }: Divergence): string => `${rule} ${cause} ${likely} ${known}`;
  const groups = firstOfEach(divergences, keyOf).map((first): Block => {
    const [, ...others] = divergences.filter((other) => keyOf(other) === keyOf(first));
    const places = others.map(({ file, line, version }) => `also ${file}:${line} on ${version}`);
    return {
      item: titleOf(first),
      tone: first.known ? 'warning' : 'bad',
      lines: [first.claim, ...proofLines(first.proof), because(first), ...firstOf(places, SHOWN.places)],
    };
  });
  return groups.length > 0 ? [{ heading: 'Divergences from the docs, by cause' }, ...groups] : [];
}

function titleOf({ rule, version, file, line, known }: Divergence): string {
  return `${file}:${line}: ${rule} on ${version} (${known ? 'a known divergence' : 'not a known one'})`;
}

function playedBlocks({ played }: ReplayResult): Block[] {
  if (!played) return [];
  const { subject, sessions, differences, notes } = played;
  return [
    {
      heading: `Played again on ${labelOf(subject)}: ${count(sessions, 'session')}, ${count(differences.length, 'difference')}`,
    },
    ...differences.map(
      ({ file, line, recorded, now }): Block => ({
        item: `${file}:${line}`,
        tone: 'bad',
        lines: [`recorded: ${recorded}`, `now:      ${now}`],
      }),
    ),
    ...notes.map((text): Block => ({ text, tone: 'faint' })),
  ];
}

function ruleBlocks(rules: ReplayResult['rules']): Block[] {
  const rows = Object.entries(rules).map(([rule, { holds, violated, unknown, unseen, unpromised = 0 }]) => [
    rule,
    ...[holds, violated, unpromised, unknown - unseen - unpromised, unseen].map(String),
  ]);
  const table: Block[] = [
    { heading: 'Sessions with skills, by verdict' },
    { head: ['rule', 'holds', 'violated', 'before the promise', 'did not occur', 'cannot be seen'], rows },
    {
      text: 'A recording does not show files, settings or most approvals, so the other rules are not judged, and a rule holds only of what it does show.',
      tone: 'faint',
    },
  ];
  return rows.length > 0 ? table : [];
}

export function replayView(result: ReplayResult): Block[] {
  const {
    sessions,
    sessionsWithSkills,
    subagents,
    rewinds,
    damagedLines,
    skills = [],
    divergences,
    saved = [],
  } = result;
  const mishaps = (['refused', 'cut', 'lost', 'sentTwice'] as const).map((kind) => {
    const times = skills.reduce((sum, skill) => sum + skill[kind], 0);
    return times > 0 && `${times} ${KINDS[kind]}`;
  });
  const read = [
    count(sessions, 'session') + (subagents > 0 ? ` (${subagents} of subagents)` : ''),
    `${sessionsWithSkills} with skills`,
    rewinds > 0 && count(rewinds, 'rewind'),
    damagedLines > 0 && `${count(damagedLines, 'damaged line')} skipped`,
  ];
  const found = [...mishaps, divergences.length === 0 ? 'no divergence' : count(divergences.length, 'divergence')];
  return [
    ...skillBlocks(skills, result.hiddenCompactions),
    ...divergenceBlocks(divergences),
    ...ruleBlocks(result.rules),
    ...playedBlocks(result),
    ...firstOf(result.warnings, SHOWN.warnings).map(
      (warning): Block => ({ text: `warning: ${warning}`, tone: 'warning' }),
    ),
    ...result.errors.map((error): Block => ({ text: `error: ${error}`, tone: 'bad' })),
    ...saved.map((file): Block => ({ text: `saved: ${file}` })),
    { heading: `${read.filter(Boolean).join(', ')}: ${found.filter(Boolean).join(', ')}` },
  ];
}

export function replaySuite({ divergences, played, errors }: ReplayResult): Suite {
  const whole: TestCase = {
    group: 'replay',
    name: 'reading',
    problem: errors[0] ? { kind: 'error', message: errors[0], details: errors } : undefined,
  };
  const failure = (group: string, name: string, message: string, details: string[]): TestCase => ({
    group,
    name,
    problem: { kind: 'failure', message, details },
  });
  return {
    name: 'Recorded sessions',
    cases: [
      whole,
      ...divergences.map((divergence) =>
        failure(
          divergence.rule,
          `${divergence.file}:${divergence.line}`,
          titleOf(divergence),
          proofLines(divergence.proof),
        ),
      ),
      ...(played?.differences ?? []).map(({ file, line, recorded, now }) =>
        failure('played again', `${file}:${line}`, `recorded: ${recorded}; now: ${now}`, []),
      ),
    ],
  };
}
