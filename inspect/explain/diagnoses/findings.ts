import { DEVIATIONS } from '../../../model/deviations.ts';
import type { Finding, FindingKind } from '../../../reports/schema/audit.ts';
import type { Answer, SkillState } from '../../../reports/schema/explanation.ts';
import { firstOfEach } from '../../../support/lists.ts';
import { UNAPPLIED } from '../../findings/fields.ts';
import { shown } from '../shown.ts';
import { type Case, type Diagnosis, isUnused } from './case.ts';

const STATES: Record<FindingKind, SkillState> = {
  'not-loaded': 'not-loaded',
  shadowed: 'shadowed',
  'header-ignored': 'frontmatter-ignored',
  'not-listed': 'not-listed',
  'field-ignored': 'frontmatter-ignored',
  'description-dropped': 'description-dropped',
  'description-altered': 'description-altered',
  'command-in-text': 'command-fails',
  'text-rewritten': 'text-rewritten',
  cut: 'cut',
};

const ONLY_AT_TIMES = UNAPPLIED.map(({ deviation }): string => DEVIATIONS[deviation].rule);

export function answerOf({ inventory: { host } }: Case, { kind, rule, file, line, message, remedy }: Finding): Answer {
  const isWhole = kind === 'not-loaded' || kind === 'shadowed';
  const place = isWhole ? `${shown(host, file)} never loaded.` : `${shown(host, file)}:${line}:`;
  return {
    state: kind === 'not-loaded' && rule === 'layout.entry-only' ? 'misplaced' : STATES[kind],
    answer: `${place} ${message}`,
    remedy: kind === 'not-loaded' ? `${remedy} Then run /reload-skills.` : remedy,
    basis: 'files',
  };
}

/** Whether the session's text lacks the line that a finding is about. */
export function hasStruck({ text, inventory: { host } }: Case, { file, line }: Finding): boolean {
  const written = host.disk.read(file)?.split(/\r?\n/)[line - 1] ?? '';
  return text !== undefined && !text.includes(written.trim());
}

/** `now` if it stands in the skill's way, `later` if it may yet, and nothing if another diagnosis tells of it. */
function bearingOf(question: Case, finding: Finding): 'now' | 'later' | undefined {
  const { kind, severity, rule } = finding;
  const { skill, history, showsListing } = question;
  if (rule === 'listing.within-budget' || rule === 'visibility.overrides') return undefined;
  if (kind === 'not-loaded') return skill || history?.listed || history?.invocation ? 'later' : undefined;
  if (kind === 'not-listed' && showsListing && history?.listed) return undefined;
  if (kind === 'cut') return history?.harm ? undefined : 'later';
  if (severity === 'note') return 'later';
  if (kind === 'text-rewritten' && hasStruck(question, finding)) return undefined;
  const isAboutHeader = kind === 'header-ignored' || (kind === 'field-ignored' && !ONLY_AT_TIMES.includes(rule));
  return kind === 'shadowed' || isAboutHeader || isUnused(question) ? 'now' : 'later';
}

/** The first finding of each rule that has this bearing. */
export function found(bearing: 'now' | 'later', ...kinds: FindingKind[]): Diagnosis {
  return (question) =>
    firstOfEach(
      question.findings.filter(
        (one) => (kinds.length === 0 || kinds.includes(one.kind)) && bearingOf(question, one) === bearing,
      ),
      ({ kind, rule }) => `${kind} ${rule}`,
    ).map((finding) => answerOf(question, finding));
}
