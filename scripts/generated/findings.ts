import { DEVIATIONS } from '../../model/deviations.ts';
import { RACES, type Race } from '../../properties/fuzz/races.ts';
import { insteadsOf } from '../../reports/measured.ts';
import { coverageText } from '../../reports/releases.ts';
import type { Result } from '../../reports/schema/result.ts';
import { changesOf, SHIPPED } from '../../reports/shipped.ts';
import { standingOf } from '../../reports/standing.ts';
import { RULES } from '../../spec/catalogue.ts';
import { AUGUST, EFFECTS, isPromisedFor, NEWEST_DOCS, type Rule, urlOf } from '../../spec/judging/rule.ts';
import { code, page, table } from './markdown.ts';
import { exceptionsOn, NEWEST, sourceOf, stretchesOf, verdictOn, violatedOn } from './verdicts.ts';

function findingRows(rules: Rule[], version = NEWEST): string[][] {
  return rules
    .toSorted((a, b) => EFFECTS.indexOf(a.effect) - EFFECTS.indexOf(b.effect))
    .map((rule) => [
      rule.claim + (urlOf(rule.source) ? ` (${sourceOf(rule)})` : ''),
      insteadsOf(rule).join(' Or: '),
      rule.effect,
      violatedOn(rule, version),
      code(rule.id),
    ]);
}

function measuredAnswer(id: string): string[] {
  const rule = RULES.find((candidate) => candidate.id === id) as Rule;
  const race = SHIPPED.races[id];
  const verdicts = [AUGUST.version, NEWEST].map((version) => `${verdictOn(rule, version)} on ${version}`).join(', ');
  return [rule.claim, race ? `a race: untrue in ${race.broken} of ${race.runs} runs` : verdicts, code(id)];
}

function raceRow({ what, on, allowed = '', avoided = '' }: Race): string[] {
  const builds =
    'versions' in on ? on.versions.replace('*', 'every build') : stretchesOf(changesOf(DEVIATIONS[on.deviation].rule));
  return [what, builds, allowed, avoided];
}

export function findingsPage(): string {
  const broken = RULES.filter((rule) => verdictOn(rule, NEWEST) === 'violated');
  const standing = (rule: Rule, wanted: Result['standing']): boolean =>
    standingOf(rule, NEWEST, 'violated', exceptionsOn(rule, NEWEST).includes('terminal') ? 'terminal' : 'headless') ===
    wanted;
  const mended = RULES.filter(
    (rule) =>
      rule.source.kind === 'docs' &&
      isPromisedFor(rule, AUGUST.version) &&
      verdictOn(rule, NEWEST) === 'holds' &&
      verdictOn(rule, AUGUST.version) === 'violated',
  );
  const habits = RULES.filter(
    (rule) =>
      rule.source.kind === 'observed' &&
      verdictOn(rule, NEWEST) === 'holds' &&
      verdictOn(rule, AUGUST.version) === 'violated',
  );
  const questions = {
    'Where does the cut fall?': 'compaction.cut-ignores-paragraphs',
    'Which stacked skill is newest?': 'terminal.last-stacked-is-newest',
    'Does a dropped skill stay listed?': 'compaction.dropped-stays-listed',
  };
  const section = (title: string, first: string, rules: Rule[], version?: string): string[] => [
    `## ${title}`,
    table([first, 'Instead', 'Effect', 'Untrue', 'Rule'], findingRows(rules, version)),
  ];
  return page(
    'Findings',
    `${coverageText()} All were run on Linux x64. ` +
      `The newest docs are those of ${NEWEST_DOCS.date}, which describe ${NEWEST_DOCS.version}. Effects are this project's judgement. ` +
      '`skill-conformance check --rule RULE --on VERSION` repeats a row.',
    ...section(
      `Where ${NEWEST} breaks its docs`,
      'The docs promise',
      broken.filter((rule) => standing(rule, 'promised')),
    ),
    ...section(
      'Changes that are newer than the docs, and may be meant',
      'The docs promise',
      broken.filter((rule) => standing(rule, 'newer-than-docs')),
    ),
    ...section(
      'Popular beliefs that are false',
      'People say',
      broken.filter(({ source }) => source.kind === 'article'),
    ),
    ...section(`Breaches in ${AUGUST.version} that are mended`, 'The docs promise', mended, AUGUST.version),
    ...section('Unpromised behaviour that has changed', 'Now', habits, AUGUST.version),
    '## Three questions about compaction',
    table(
      ['Question', 'Answer', 'Measured', 'Rule'],
      Object.entries(questions).map(([question, id]) => [question, ...measuredAnswer(id)]),
    ),
    '## Races',
    table(['Claim', 'Measured', 'Rule'], Object.keys(SHIPPED.races).map(measuredAnswer)),
    'The fuzzer allows for these races, or avoids them. "Every build" means that none is known to be free of it.',
    table(['Race', 'On', 'Not compared', 'Avoided'], Object.values(RACES).map(raceRow)),
  );
}
