import type { Host } from '../../model/host/settings.ts';
import type { Named } from '../../model/skills/names.ts';
import { FINDING_KINDS, type Finding, SEVERITIES } from '../../reports/schema/audit.ts';
import type { Case, Spot } from './case.ts';
import { ignoredFields } from './fields.ts';
import { ignoredHeader } from './header.ts';
import { changedDescription, notListed } from './listing.ts';
import { predictor, type Sight } from './sight.ts';
import { straysOf } from './strays.ts';
import type { Survey } from './survey.ts';
import { commandsInText, cutText, rewrittenText, shiftedArguments } from './text.ts';
import { readWritten } from './written.ts';

const KINDS = Object.keys(FINDING_KINDS);

export function caseOf(host: Host, entry: Named, predicted: Sight, sight = predicted): Case {
  return { ...entry, host, written: readWritten(host.disk.read(entry.skill.path) ?? ''), predicted, sight };
}

export function isAbsent({ sight, predicted }: Case): boolean {
  return (
    !!(predicted.forClaude || predicted.forUser) &&
    [sight.listed, sight.forClaude, sight.forUser].every((seen) => seen === false)
  );
}

function absence({ skill }: Case): Spot {
  return {
    kind: 'not-loaded',
    severity: 'error',
    line: 1,
    rule: 'visibility.default',
    message: 'This build neither lists it nor answers to its name.',
    gets: 'nothing',
    remedy:
      skill.level === 'plugin'
        ? 'One fault in the manifest keeps a whole plugin out. Mend what `claude plugin validate` reports.'
        : 'Give it a name of plain letters and hyphens, or try another build.',
  };
}

function spotsIn(one: Case): (Spot | undefined)[] {
  if (isAbsent(one)) return [absence(one)];
  const header = ignoredHeader(one);
  // What follows from a lost header is part of that finding.
  const fromHeader = header ? [header] : [notListed(one), ...ignoredFields(one), changedDescription(one)];
  const rewritten = rewrittenText(one);
  const shifted = shiftedArguments(one);
  const isNews = !rewritten.some(({ line }) => line === shifted?.line);
  return [...fromHeader, ...commandsInText(one), ...rewritten, isNews ? shifted : undefined, cutText(one)];
}

export function findingsIn(one: Case): Finding[] {
  return spotsIn(one).flatMap((spot) => (spot ? { skill: one.name, file: one.skill.path, ...spot } : []));
}

/** `shown` gives a path as its owner would write it. */
export function shadowedIn({ shadowed }: Survey, shown: (path: string) => string): Finding[] {
  return shadowed.map(({ skill, by: { name, skill: winner } }) => ({
    kind: 'shadowed',
    severity: 'error',
    skill: name,
    file: skill.path,
    line: 1,
    rule:
      skill.kind !== winner.kind
        ? 'names.skill-over-command'
        : ({
            managed: 'names.enterprise-over-all',
            personal: 'names.personal-over-project',
            plugin: 'names.plugin-name-field',
          }[winner.level as string] ?? 'names.nearest-wins'),
    message: `/${name} runs ${shown(winner.path)}, which has the same name and comes first.`,
    gets: `the text of ${shown(winner.path)}`,
    remedy: 'Rename one of them, or remove one.',
  }));
}

export function gravestFirst(a: Finding, b: Finding): number {
  return (
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind)
  );
}

export interface ModelQuestion {
  /** Only the findings on the skills of this name. */
  name?: string;
  /** How often each skill was used, which decides whose description stays in a full listing. */
  uses?: ReadonlyMap<string, number>;
  shown?(path: string): string;
}

/** What the model finds on a host's skills, the gravest first. Each `file` is a path on the host's disk. */
export function findingsOnModel(survey: Survey, { name, uses, shown = (path) => path }: ModelQuestion = {}): Finding[] {
  const { host } = survey;
  const predict = predictor(survey, uses);
  const isAsked = (own: string): boolean => name === undefined || own === name;
  return [
    ...[...straysOf(survey), ...shadowedIn(survey, shown)].filter(({ skill }) => isAsked(skill)),
    ...survey.named
      .filter((entry) => isAsked(entry.name))
      .flatMap((entry) => findingsIn(caseOf(host, entry, predict(entry)))),
  ].sort(gravestFirst);
}
