import type { Rule } from '../../spec/judging/rule.ts';
import { isJudged } from '../../spec/judging/verdict.ts';
import { EFFECT_WORDS } from '../assessment.ts';
import { type Block, type Cell, code } from '../blocks.ts';
import { measuredResult } from '../measured.ts';
import { coverageText, NEWEST_MEASURED, type Range, rangesOf } from '../releases.ts';
import { entryOf, type RuleEntry } from '../rule-entry.ts';
import type { Result } from '../schema/result.ts';
import { SHIPPED } from '../shipped.ts';
import { count, verdictText } from '../summary.ts';

const TONES = { holds: 'good', violated: 'bad', unknown: 'faint', error: 'faint' } as const;

export function sourceText({ source, since, until }: Pick<Result, 'source' | 'since' | 'until'>): string {
  return {
    docs: `The docs promise it${since ? ` from ${since}` : ''}${until ? `, and no longer from ${until}` : ''}.`,
    article: 'A common belief, which the docs do not promise. If it is false, that is no fault of Claude Code.',
    observed: 'Observed: nobody promises it, and it is pinned so that a change shows.',
    user: 'A scenario or skill of your own.',
  }[source];
}

export const spanOf = ({ from, to }: Range): string => (from === to ? from : `${from} to ${to}`);

export const raceText = ({ broken, runs }: NonNullable<Result['race']>): string =>
  `a race, broken in ${broken} of ${runs} runs`;

/** The last change of a rule, in a few words. */
export function historyText(rule: Rule): string {
  const { id } = rule;
  const race = SHIPPED.races[id];
  if (race) return raceText(race);
  const last = rangesOf(rule).at(-1);
  if (!last || !isJudged(last.verdict)) return 'not measured';
  return `${last.verdict} since ${last.from}${id in SHIPPED.variants.terminal ? ', headless' : ''}`;
}

/** A row for each range of each way of running. */
export function rangeRows({ mode, ranges, variants }: RuleEntry): Cell[][] {
  return [[mode, ranges] as const, ...Object.entries(variants)].flatMap(([way, own]) =>
    own.map((range): Cell[] => [
      way,
      spanOf(range),
      { text: range.verdict, tone: TONES[range.verdict] },
      count(range.measured, 'release'),
    ]),
  );
}

export const RANGE_HEAD = ['run', 'releases', 'verdict', 'measured on'];

function verdictCell(rule: Rule, version: string): Cell {
  const result = measuredResult(rule, version);
  return { text: verdictText(result), tone: TONES[result.verdict] };
}

function ruleView(rule: Rule, version: string | undefined): Block[] {
  const entry = entryOf(rule);
  const { id, claim, url, effect, instead, race } = entry;
  const rows = rangeRows(entry);
  const facts: Cell[][] = [
    ...(version ? [[`on ${version}`, verdictCell(rule, version)]] : []),
    ['source', sourceText(entry)],
    ...(url ? [['address', code(url)]] : []),
    ['effect', `${EFFECT_WORDS[effect]} if it is false, in this project's judgement`],
    ...instead.map((does) => ['instead', does]),
    ...(race ? [['verdict', raceText(race)]] : []),
  ];
  return [
    { heading: `${id}: ${claim}` },
    { rows: facts },
    ...(rows.length > 0 ? [{ heading: 'Where it holds' }, { head: RANGE_HEAD, rows }] : []),
    { heading: 'To see it for yourself' },
    { code: measuredResult(rule, version ?? NEWEST_MEASURED).repeat },
  ];
}

/** One rule in full, or several in a table. */
export function rulesView(rules: readonly Rule[], version?: string): Block[] {
  const note: Block[] = [{ text: '' }, { text: coverageText(), tone: 'faint' }];
  if (rules.length === 1) return [...ruleView(rules[0] as Rule, version), ...note];
  const rows = rules.map((rule): Cell[] => [
    code(rule.id),
    rule.source.kind,
    rule.form,
    version ? verdictCell(rule, version) : historyText(rule),
    rule.claim,
  ]);
  return [
    { head: ['rule', 'source', 'form', version ? `on ${version}` : `up to ${NEWEST_MEASURED}`, 'claim'], rows },
    ...note,
    { text: "Give one rule's id for its source, its effect and its history.", tone: 'faint' },
  ];
}
