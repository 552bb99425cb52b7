import { posix } from 'node:path';
import { baseDirectoryOf } from '../../harness/wording.ts';
import { KEPT_CHARACTERS } from '../../model/compaction.ts';
import { nameOf } from '../../model/disk.ts';
import { NO_GRANTS, permit } from '../../model/permissions.ts';
import type { Host } from '../../model/settings.ts';
import type { Skill } from '../../model/skill.ts';
import { overrideOf } from '../../model/visibility.ts';
import type { Answer } from '../../spec/explanation.ts';
import { isWithin } from '../../spec/paths.ts';
import type { History } from './history.ts';
import type { Candidate, Inventory } from './inventory.ts';
export interface Case extends Candidate {
  inventory: Inventory;
  history?: History;
}

type Diagnosis = (question: Case) => Answer | undefined | false;

/** A path as the user would write it. */
export function shown({ start, home }: Host, path: string): string {
  if (isWithin(path, start)) return posix.relative(start, path) || '.';
  return isWithin(path, `${home}/.claude`) ? `~${path.slice(home.length)}` : path;
}

/** The line of the file in which the kept part of a rendering ends. */
function cutLine(host: Host, skill: Skill | undefined, body: string): number {
  const opening = baseDirectoryOf(body) === undefined ? 0 : 2;
  const file = skill ? (host.disk.read(skill.path) ?? '') : '';
  const header = file.slice(0, file.length - (skill?.document.body.length ?? 0));
  return header.split('\n').length - 1 + body.slice(0, KEPT_CHARACTERS).split('\n').length - opening;
}

const afterCompaction: Diagnosis = ({ name, skill, history, inventory }) => {
  const remedy = `Invoke it again: type /${name}.`;
  if (history?.fate === 'cut') {
    const line = cutLine(inventory.host, skill, history.body ?? '');
    return {
      state: 'cut',
      answer: `A compaction kept only its first 5,000 tokens: Claude no longer has ${skill ? nameOf(skill.path) : 'its text'} from line ${line} on.`,
      remedy: `${remedy} To prevent it, keep what matters above line ${line} and move the rest to supporting files.`,
    };
  }
  if (history?.fate === 'dropped') {
    return {
      state: 'dropped',
      answer: `A compaction dropped it, since newer skills took the budget of 25,000 tokens: ${history.displacedBy?.join(', ')}.`,
      remedy,
    };
  }
  const answer =
    'It was lost in the first compaction after a resume: a resumed session forgets which skills were invoked before.';
  return history?.fate === 'lost' && { state: 'lost-after-resume', answer, remedy };
};

const neverLoaded: Diagnosis = ({ name, skill, outside, misplaced, history, inventory: { host } }) => {
  if (skill) return undefined;
  if (misplaced) {
    const due = `${misplaced.slice(0, misplaced.lastIndexOf('/skills/'))}/skills/${name.toLowerCase() === 'synced' ? 'ANOTHER-NAME' : name}/SKILL.md`;
    return {
      state: 'misplaced',
      answer: `It never loaded: ${shown(host, misplaced)} has the wrong name or depth for a skill.`,
      remedy: `Move it to ${shown(host, due)}, then run /reload-skills.`,
    };
  }
  if (outside) {
    const folder = outside.slice(0, outside.lastIndexOf('/.claude/'));
    const why = isWithin(folder, host.start) ? 'git ignores its folder' : 'it is neither in nor above the start folder';
    return {
      state: 'outside-start',
      answer: `It never loaded: it is ${shown(host, outside)}, and ${why}.`,
      remedy: `Start Claude Code there, or with --add-dir ${shown(host, folder)}.`,
    };
  }
  const answer = 'No skill or command of that name is in this project, in your own skills or in the session.';
  return (
    !history?.timeline.some(({ what }) => what !== 'refused') && {
      state: 'not-found',
      answer,
      remedy: `Check the name, or create .claude/skills/${name}/SKILL.md.`,
    }
  );
};

const notYetLoaded: Diagnosis = ({ skill, history, inventory: { host } }) => {
  const isForgotten = history?.listedOnlyBeforeRestart && !history.fate && host.deviations.has('resume-forgets-nested');
  if (!skill || history?.fate || (history?.listedAs !== undefined && !isForgotten)) return undefined;
  const folder = `${shown(host, skill.folder)}/`;
  const remedy =
    skill.level === 'nested'
      ? `Have Claude read a file in ${folder}, or start Claude Code there.`
      : `Have Claude read a file that matches ${skill.paths.join(', ')}, or remove \`paths\`.`;
  if (skill.level !== 'nested' && skill.paths.length === 0) return undefined;
  if (isForgotten)
    return {
      state: 'lost-after-resume',
      answer: 'It loaded before a resume. Claude still sees its name, but the new process does not know it.',
      remedy,
    };
  if (skill.level === 'nested')
    return {
      state: 'below-start',
      answer: `It has not loaded: it is below the start folder, in ${folder}, where no file has been read or edited.`,
      remedy,
    };
  return {
    state: 'waiting-on-paths',
    answer:
      'It has not loaded: no file that matches its `paths` has been read or edited, and until then it cannot even be typed.',
    remedy,
  };
};

const shadowing: Diagnosis = ({ name, skill, shadowed, inventory: { host } }) =>
  skill &&
  shadowed.length > 0 && {
    state: 'shadowed',
    answer: `${shadowed.map(({ path }) => shown(host, path)).join(' and ')} never loaded: /${name} runs ${shown(host, skill.path)}, which has the same name and comes first.`,
    remedy: 'Rename one of them, or remove the one that wins.',
  };

const hiding: Diagnosis = ({ name, entry, history, inventory: { host } }) => {
  if (!entry || history?.fate) return undefined;
  const state = overrideOf(host, entry);
  if (state === 'off' || state === 'user-invocable-only') {
    const file = shown(
      host,
      (host.settings.overrides.get(name) ?? host.settings.overrides.get(entry.skill.name))?.file ?? '',
    );
    return {
      state: 'hidden',
      answer: `It is hidden from ${state === 'off' ? 'everyone' : 'Claude'}: skillOverrides in ${file} has it as "${state}".`,
      remedy: `Remove that entry from ${file}.`,
    };
  }
  if (!entry.skill.forClaude) {
    const typing = entry.skill.forUser ? `Type /${name}, or remove` : 'Remove';
    return {
      state: 'hidden',
      answer: 'It is hidden from Claude by `disable-model-invocation`.',
      remedy: `${typing} that field.`,
    };
  }
  if (permit(host, NO_GRANTS, { tool: 'Skill', name, skill: entry.skill }) === 'deny') {
    return {
      state: 'hidden',
      answer: 'A deny rule for `Skill` in your settings keeps Claude from invoking it.',
      remedy: `Type /${name}, or remove the rule.`,
    };
  }
  return (
    !entry.skill.forUser && {
      state: 'hidden',
      answer: 'It is hidden from you by `user-invocable`: only Claude can invoke it.',
      remedy: 'Ask Claude to use it, or remove that field.',
    }
  );
};

const FLAWS = {
  malformed: ['it is not valid YAML', 'Mend the YAML; quoting each value usually does.'],
  'not-first': [
    'something comes before the opening ---',
    'Make --- the very first line, with no blank line or byte order mark before it.',
  ],
  unclosed: ['it has no closing ---', 'End it with a line of ---.'],
  'cut-short': ['a --- inside a value ends it early', 'Take the --- out of that value.'],
} as const;

const FIELDS =
  'name description when_to_use argument-hint arguments disable-model-invocation user-invocable allowed-tools disallowed-tools model effort context agent hooks paths';
const squashed = (key: string): string => key.toLowerCase().replace(/[-_]/g, '');
const FIELD_BY_LETTERS = new Map(FIELDS.split(' ').map((field) => [squashed(field), field]));

const ignoredHeader: Diagnosis = ({ skill }) => {
  const { flaw, fields = {}, body = '' } = skill?.document ?? {};
  if (body.startsWith('\ufffd\ufffd'))
    return {
      state: 'frontmatter-ignored',
      answer: 'The file is saved as UTF-16, which Claude Code reads as gibberish.',
      remedy: 'Save it as UTF-8.',
    };
  if (flaw)
    return {
      state: 'frontmatter-ignored',
      answer: `Its frontmatter is silently ignored, wholly or in part: ${FLAWS[flaw][0]}.`,
      remedy: FLAWS[flaw][1],
    };
  const misspelt = Object.keys(fields).find((key) => (FIELD_BY_LETTERS.get(squashed(key)) ?? key) !== key);
  if (misspelt === undefined) return undefined;
  return {
    state: 'frontmatter-ignored',
    answer: `Its field \`${misspelt}\` is silently ignored.`,
    remedy: `Spell it \`${FIELD_BY_LETTERS.get(squashed(misspelt))}\`.`,
  };
};

const droppedDescription: Diagnosis = ({ name, entry, history, inventory: { host, listing } }) => {
  if ((history?.listedAs ?? listing.get(name)) !== '' || history?.fate) return undefined;
  if (entry && overrideOf(host, entry) === 'name-only') {
    return {
      state: 'description-dropped',
      answer: 'Claude sees its name alone: skillOverrides has it as "name-only".',
      remedy: 'Remove that entry from your settings.',
    };
  }
  const certainty =
    history?.listedAs === '' ? 'Claude sees' : 'With a window of 200,000 tokens, Claude is likely to see';
  return {
    state: 'description-dropped',
    answer: `${certainty} its name alone: the listing is over its budget, and the least used skills lose their descriptions.`,
    remedy:
      'Raise skillListingBudgetFraction in your settings (the default is 0.01), or turn off skills that you do not use.',
  };
};

const expiredGrant: Diagnosis = ({ name, history }) =>
  history?.fate === 'whole' &&
  history.expiredGrant && {
    state: 'grant-expired',
    answer:
      'Its text is still whole in the context, but what its `allowed-tools` granted ended with your next message.',
    remedy: `Type /${name} with each message that needs the grant, or add its rules to permissions.allow in your settings.`,
  };

/** The most decisive first. */
const DIAGNOSES = [
  afterCompaction,
  neverLoaded,
  shadowing,
  hiding,
  notYetLoaded,
  ignoredHeader,
  droppedDescription,
  expiredGrant,
];

function allIsWell({ name, history }: Case): Answer {
  if (history?.fate !== 'whole') {
    return {
      state: 'available',
      answer: 'It is available, and its text is not in the context.',
      remedy: `Type /${name}, or put the words that you would use into its description.`,
    };
  }
  return {
    state: 'in-context',
    answer:
      'It is still whole in the context, so the cause is elsewhere: Claude has the instructions and is not following them.',
    remedy: 'Word them as standing instructions, or enforce them with a hook.',
  };
}

export function answersTo(question: Case): [Answer, ...Answer[]] {
  const [first = allIsWell(question), ...others] = DIAGNOSES.flatMap((diagnose) => diagnose(question) || []);
  return [first, ...others];
}
