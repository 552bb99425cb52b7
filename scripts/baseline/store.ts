import { isDeepStrictEqual } from 'node:util';
import { writeText } from '../../harness/files/text-file.ts';
import type { Changes } from '../../reports/shipped.ts';
import { type Baseline, changesOf, nearest, SHIPPED, type Variant } from '../../reports/shipped.ts';
import { RULES } from '../../spec/catalogue.ts';
import type { Rule } from '../../spec/judging/rule.ts';
import { SONNET_4_6 } from '../../spec/language/profile.ts';
import { isBefore } from '../../support/version.ts';
import { BISECTED_FROM } from './history.ts';
import { isInBothModes } from './measure.ts';
import { type Found, MODEL_KEYS } from './questions.ts';

/** For each question, its answer from each version at which that changed. */
export type History = ReadonlyMap<string, Record<string, string>>;

export type Coverage = Record<
  'builds' | 'terminalOnlyBuilds' | 'terminalBuilds' | 'sonnetBuilds' | 'releases',
  readonly string[]
>;

const VARIANTS = ['terminal', SONNET_4_6] as const;

/** JSON with one line for each entry, so that a change reads well in a diff. */
function inLines(entries: [string, unknown][], indent: string): string {
  return `{\n${entries.map(([key, value]) => `${indent}  "${key}": ${JSON.stringify(value)}`).join(',\n')}\n${indent}}`;
}

/** What was not asked keeps its shipped answer. */
export function changesIn(history: History, id: string, variant?: Variant): Changes {
  const own = history.get(`${variant ?? 'headless'} ${id}`) as Changes | undefined;
  return own ?? (variant && (SHIPPED.variants[variant][id] ?? changesIn(history, id))) ?? changesOf(id);
}

function differs(history: History, rule: Rule, variant: Variant): boolean {
  if (variant === 'terminal' && !isInBothModes(rule)) return false;
  const [usual = [], own = []] = [undefined, variant].map((column) =>
    Object.entries(changesIn(history, rule.id, column)),
  );
  const versions = [...usual, ...own].map(([version]) => version).filter((version) => nearest(own, version));
  return versions.some((version) => !isDeepStrictEqual(nearest(usual, version)?.[1], nearest(own, version)?.[1]));
}

function rateOf(id: string, races: Found['races']): Baseline['races'][string] | undefined {
  const own = races.filter(({ rule }) => rule === id);
  const total = (key: 'runs' | 'broken'): number => own.reduce((sum, race) => sum + race[key], 0);
  return own.length > 0 ? { runs: total('runs'), broken: total('broken') } : SHIPPED.races[id];
}

export function saveBaseline(history: History, coverage: Coverage, races: Found['races'] = []): void {
  const steady = RULES.filter(({ race }) => !race);
  const linesOf = (rules: Rule[], indent: string, variant?: Variant): string =>
    inLines(
      rules
        .map(({ id }): [string, Changes] => [id, changesIn(history, id, variant)])
        .filter(([, changes]) => Object.keys(changes).length > 0),
      indent,
    );
  const variants = VARIANTS.map(
    (variant) =>
      `    "${variant}": ${linesOf(
        steady.filter((rule) => differs(history, rule, variant)),
        '    ',
        variant,
      )}`,
  );
  const rates = Object.fromEntries(RULES.filter(({ race }) => race).map(({ id }) => [id, rateOf(id, races)]));
  const parts = [
    ...Object.entries({ ...coverage, races: rates }).map(([key, value]) => `"${key}": ${JSON.stringify(value)}`),
    `"rules": ${linesOf(steady, '  ')}`,
    `"variants": {\n${variants.join(',\n')}\n  }`,
  ];
  writeText('reports/baseline.json', `{\n  ${parts.join(',\n  ')}\n}\n`);
}

export function saveModels(history: History): void {
  const factsOf = (key: string): object =>
    Object.fromEntries(
      Object.entries(history.get(`models ${key}`) ?? {}).map(([version, json]) => [version, JSON.parse(json)]),
    );
  writeText(
    'model/host/models.json',
    `${inLines(
      MODEL_KEYS.map((key) => [key, factsOf(key)]),
      '',
    )}\n`,
  );
}

export function shippedCoverage(published: readonly string[]): Coverage {
  const { builds, terminalOnlyBuilds = builds, terminalBuilds = builds, sonnetBuilds = builds } = SHIPPED;
  return {
    builds,
    terminalOnlyBuilds,
    terminalBuilds,
    sonnetBuilds,
    releases: published.filter((version) => !isBefore(version, BISECTED_FROM)),
  };
}
