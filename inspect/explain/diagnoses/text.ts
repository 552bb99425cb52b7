import { baseDirectoryOf, isCutForCompaction } from '../../../harness/wording.ts';
import { inject, replaceCommands } from '../../../model/skills/injection.ts';
import type { Skill } from '../../../model/skills/skill.ts';
import { CAUSES } from '../../../reports/views/replay.ts';
import { whyNotRun } from '../../replay/incidents.ts';
import type { Diagnosis } from './case.ts';
import { answerOf, hasStruck } from './findings.ts';

export const hasCommands = ({ document: { body } }: Skill): boolean => replaceCommands(body, () => '') !== body;

const GAP = '\0';
/** Whatever any build may fill in. A named argument looks like a shell variable, so every one of those is a gap too. */
const PLACEHOLDER = /\\*\$(\{CLAUDE_\w+\}|\{user_config\.\w+\}|[\w-]+(\[\d+\])?)/g;

/** Whether a text could be a rendering of the file as it is now, with any arguments and any output of its commands. */
function couldRender({ document }: Skill, rendered: string): boolean {
  const plain = (text: string): string => text.replaceAll('\r', '').trim();
  const text = plain(baseDirectoryOf(rendered) === undefined ? rendered : rendered.slice(rendered.indexOf('\n\n')));
  const [first = '', ...parts] = plain(replaceCommands(document.body, () => GAP).replace(PLACEHOLDER, GAP)).split(GAP);
  const last = parts.pop();
  const fits = (whole: string): boolean => {
    if (last === undefined) return whole === first;
    let at = whole.startsWith(first.trimEnd()) ? first.trimEnd().length : -1;
    for (const part of parts.map((each) => each.trim()))
      at = at >= 0 && whole.includes(part, at) ? whole.indexOf(part, at) + part.length : -1;
    return at >= 0 && whole.slice(at).endsWith(last.trim());
  };
  const appended = [...text.matchAll(/(^|\n)ARGUMENTS: /g)].map(({ index }) => text.slice(0, index).trim());
  return [text, ...appended].some(fits);
}

export const changedText: Diagnosis = (question) => {
  const { name, skill, text, findings } = question;
  if (!skill || text === undefined || isCutForCompaction(text)) return undefined;
  if (!couldRender(skill, text))
    return {
      state: 'edited-since',
      answer:
        'Claude has another text than the file now holds. An edit does not reach a skill that is already in the context.',
      remedy: `Run /reload-skills, then type /${name} again.`,
      basis: 'session',
    };
  const struck = findings.find(
    (one) => one.kind === 'text-rewritten' && one.severity !== 'note' && hasStruck(question, one),
  );
  if (!struck) return undefined;
  const { answer, remedy } = answerOf(question, struck);
  return {
    state: 'text-rewritten',
    answer: `Claude did not get this line as it is written. ${answer}`,
    remedy,
    basis: 'session',
  };
};

const REMEDIES = {
  policy: 'Remove disableSkillShellExecution from your settings, or have the text tell Claude to run the command.',
  unreviewed:
    "Have the text tell Claude to run the command. If the skill is nested, move it to the start folder's .claude/skills.",
};

export const commandsNotRun: Diagnosis = ({ name, skill, text, history, inventory: { host } }) => {
  if (!skill || !hasCommands(skill)) return undefined;
  const state = 'command-fails';
  if (text !== undefined && history?.invocation?.reloaded) {
    const answer = `At line ${history.invocation.line} its commands were not run again: Claude got its earlier text, with their old output.`;
    return { state, answer, remedy: `Type /${name}.`, basis: 'session' };
  }
  const cause = whyNotRun(text ?? inject(host, skill, skill.document.body, () => '') ?? '');
  if (!cause) return undefined;
  const answer = `Claude gets a notice in place of the output of its commands: ${CAUSES[cause]}.`;
  return { state, answer, remedy: REMEDIES[cause], basis: text === undefined ? 'files' : 'session' };
};
