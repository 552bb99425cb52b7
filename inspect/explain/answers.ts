import type { Answer } from '../../reports/schema/explanation.ts';
import { neverLoaded } from './diagnoses/absence.ts';
import type { Case, Diagnosis } from './diagnoses/case.ts';
import {
  afterCompaction,
  expiredGrant,
  ignoredModel,
  oldArguments,
  passedOver,
  supportingFileGone,
} from './diagnoses/context.ts';
import { found } from './diagnoses/findings.ts';
import { forked, notYetLoaded, refused, waitsForFile } from './diagnoses/loading.ts';
import { changedText, commandsNotRun, hasCommands } from './diagnoses/text.ts';
import { droppedDescription, hiding, notListed } from './diagnoses/visibility.ts';

/** The gravest first. */
const DIAGNOSES: Diagnosis[] = [
  passedOver,
  afterCompaction,
  neverLoaded,
  found('now', 'shadowed'),
  hiding,
  found('now', 'not-listed'),
  notYetLoaded,
  refused,
  found('now', 'header-ignored', 'command-in-text'),
  notListed,
  droppedDescription,
  forked,
  changedText,
  commandsNotRun,
  supportingFileGone,
  oldArguments,
  ignoredModel,
  found('now', 'field-ignored', 'description-altered', 'text-rewritten'),
  expiredGrant,
];

/** What is left when nothing known speaks against the skill. It says what was not looked at. */
function allIsWell({ name, skill, history, text, events, showsListing }: Case): Answer {
  if (text !== undefined)
    return {
      state: 'in-context',
      answer: history?.pause
        ? `Its text is whole in the context, unless the session was resumed before line ${history.pause.line}.`
        : 'Its text is whole in the context and nothing known speaks against it, so the cause is elsewhere, if there is one.',
      remedy: 'If Claude does not follow it, word it as standing instructions, or enforce it with a hook.',
      basis: history?.compaction?.isGuessed || history?.pause ? 'guess' : 'session',
    };
  const mayBeForgotten =
    skill &&
    waitsForFile(skill) &&
    events.some(({ kind, line }) => kind === 'suspected-restart' && line > (history?.listed?.line ?? 0));
  const told = [
    showsListing
      ? 'Claude has it in its listing, and its text is not in the context.'
      : 'By the files, it loads and is listed to Claude.',
    mayBeForgotten && 'If the session was resumed since, it must first be loaded again by the use of a file.',
    skill?.document.body.trim() === '' && 'Its file has no text for Claude to follow.',
    skill?.forks && 'It runs as a fork.',
    skill && hasCommands(skill) && 'The commands in its text were not tried: if one fails, Claude gets none of it.',
  ];
  return {
    state: 'available',
    answer: told.filter(Boolean).join(' '),
    remedy: `Type /${name}, or put the words that you would use into its description.`,
    // An invocation whose outcome the recording lost.
    basis: mayBeForgotten || history?.invocation ? 'guess' : showsListing ? 'session' : 'files',
  };
}

export function answersTo(question: Case): [Answer, ...Answer[]] {
  const [first = allIsWell(question), ...others] = DIAGNOSES.flatMap((diagnose) => diagnose(question) || []);
  return [first, ...others, ...[found('later')(question) || []].flat()];
}
