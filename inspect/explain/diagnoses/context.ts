import { baseDirectoryOf } from '../../../harness/wording.ts';
import { nameOf } from '../../../model/host/disk.ts';
import type { Host } from '../../../model/host/settings.ts';
import { KEPT_CHARACTERS } from '../../../model/session/compaction.ts';
import type { Skill } from '../../../model/skills/skill.ts';
import type { Diagnosis } from './case.ts';

/** The line of the file in which the kept part of a rendering ends. */
function cutLine(host: Host, skill: Skill | undefined, body: string): number {
  const opening = baseDirectoryOf(body) === undefined ? 0 : 2;
  const file = skill ? (host.disk.read(skill.path) ?? '') : '';
  const header = file.slice(0, file.length - (skill?.document.body.length ?? 0));
  return header.split('\n').length - 1 + body.slice(0, KEPT_CHARACTERS).split('\n').length - opening;
}

const PASSED_OVER =
  'it was invoked among other calls in one reply, and this version resumes a session without such a text';

export const passedOver: Diagnosis = ({ name, history }) => {
  const lost = { state: 'lost-after-resume', remedy: `Invoke it again: type /${name}.` } as const;
  if (history?.harm?.cause === 'passed-over')
    return {
      ...lost,
      answer: `It was lost at the resume before line ${history.harm.event.line}: ${PASSED_OVER}.`,
      basis: 'session',
    };
  const answer = `It is lost if the session was resumed before line ${history?.pause?.line}: ${PASSED_OVER}.`;
  return history?.pause?.isLikely && { ...lost, answer, basis: 'guess' };
};

export const afterCompaction: Diagnosis = ({ name, skill, history, text = '', inventory }) => {
  if (!history?.harm || history.harm.cause === 'passed-over') return undefined;
  const { kind, cause, likely, event } = history.harm;
  const basis = history.compaction?.isGuessed ? 'guess' : 'session';
  const remedy = `Invoke it again: type /${name}.`;
  if (kind === 'cut') {
    const line = cutLine(inventory.host, skill, text);
    return {
      state: 'cut',
      answer: `A compaction kept only its first 5,000 tokens: Claude no longer has ${skill ? nameOf(skill.path) : 'its text'} from line ${line} on.`,
      remedy: `${remedy} To prevent it, keep what matters above line ${line} and move the rest to supporting files.`,
      basis,
    };
  }
  if (cause === 'resume') {
    const when = likely ? 'a compaction, likely the first' : 'the first compaction';
    const answer = `It was lost in ${when} after a resume: a resumed session forgets which skills were invoked before.`;
    return { state: 'lost-after-resume', answer, remedy, basis };
  }
  const others = event.kind === 'compact' ? event.attached?.map((other) => other.skill).join(', ') : '';
  const why = cause
    ? `since newer skills took the budget of 25,000 tokens: ${others}`
    : 'for no cause that the session shows';
  return { state: 'dropped', answer: `A compaction dropped it, ${why}.`, remedy, basis };
};

/** The files in its folder that Claude read, and that a compaction did not give back. */
export const supportingFileGone: Diagnosis = ({ text = '', events }) => {
  const folder = baseDirectoryOf(text)?.replaceAll('\\', '/');
  /** By path: the record that holds the file, or false if none does. */
  const held = new Map<string, string | undefined | false>();
  let isGuessed = false;
  for (const event of folder ? events : []) {
    if (event.kind === 'tool' && event.name === 'Read') held.set(event.input, event.uuid);
    if (event.kind !== 'compact') continue;
    isGuessed = 'isGuessed' in event;
    for (const [path, record] of held)
      if (!record || !event.kept?.includes(record)) held.set(path, event.kept?.includes(path) ? undefined : false);
  }
  const gone = [...held]
    .map(([path, record]) => (record === false ? path.replaceAll('\\', '/') : ''))
    .flatMap((path) => (path.startsWith(`${folder}/`) ? path.slice(`${folder}/`.length) : []))
    .filter((path) => path !== 'SKILL.md');
  return (
    gone.length > 0 && {
      state: 'supporting-file-gone',
      answer: `Its own text is in the context, but a compaction took what Claude had read of ${gone.join(', ')}.`,
      remedy: 'Have Claude read that again, or say in the skill that it must be read before each use.',
      basis: isGuessed ? 'guess' : 'session',
    }
  );
};

export const oldArguments: Diagnosis = ({ name, history, text }) => {
  const { compaction, undone } = history ?? {};
  const invocation = undone && undone.line < (compaction?.line ?? 0) ? undone : history?.invocation;
  const args = invocation?.args?.trim();
  if (!args || !compaction || !text?.includes(args) || compaction.spared?.includes(text)) return undefined;
  return (
    (invocation?.line ?? 0) < compaction.line && {
      state: 'old-arguments',
      answer: `A compaction brought its text back with the arguments of line ${invocation?.line}, which Claude may take for the task at hand.`,
      remedy: `Type /${name} with the arguments that you mean now, or with none.`,
      basis: compaction.isGuessed ? 'guess' : 'session',
    }
  );
};

export const ignoredModel: Diagnosis = ({ history }) =>
  history?.incidents.some(({ kind }) => kind === 'modelIgnored') && {
    state: 'model-ignored',
    answer: `It asked for ${history.invocation?.model?.asked}, and ${history.invocation?.model?.replied} replied.`,
    remedy:
      'Add `context: fork`, so that it runs on its own model, and check that availableModels in your settings allows that.',
    basis: 'session',
  };

export const expiredGrant: Diagnosis = ({ name, history, text, events }) => {
  const { granted = [], line = 0 } = history?.invocation ?? {};
  const denial = history?.incidents.find(({ kind }) => kind === 'deniedUnderGrant');
  const remedy = `Type /${name} with each message that needs the grant, or add its rules to permissions.allow in your settings.`;
  if (denial) {
    const answer = `A call that its \`allowed-tools\` grants was refused in the same turn, at line ${denial.event.line}. A deny rule, an ask rule and a hook all come before a grant, and some builds lose it.`;
    return { state: 'grant-expired', answer, remedy, basis: 'session' };
  }
  const isOver = events.some((event) => event.kind === 'message' && !event.midTurn && event.line > line);
  const answer = 'Its text is in the context, but what its `allowed-tools` granted ended with your next message.';
  return (
    text !== undefined && granted.length > 0 && isOver && { state: 'grant-expired', answer, remedy, basis: 'session' }
  );
};
