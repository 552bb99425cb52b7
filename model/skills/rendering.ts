import { MANAGED, SESSION_ID } from '../../spec/language/paths.ts';
import { perText } from '../../support/memo.ts';
import type { Deviations } from '../deviations.ts';
import { parentOf } from '../host/disk.ts';
import { withOptions } from '../host/plugin-options.ts';
import { pluginsRoot } from '../host/plugins.ts';
import type { Host } from '../host/settings.ts';
import { defused, splitArguments } from './arguments.ts';
import type { Skill } from './skill.ts';

export const USUAL_EFFORT = 'high';

export interface Invocation {
  args: string;
  effort: string;
}

const placeholderPattern = perText(
  (names) => new RegExp(String.raw`(\\*)\$(${names}ARGUMENTS\[\d+\]|ARGUMENTS|\d+)`, 'g'),
);

function patternFor({ argumentNames }: Skill): RegExp {
  const longestFirst = argumentNames.toSorted((a, b) => b.length - a.length);
  return placeholderPattern(longestFirst.map((name) => String.raw`${name.replace(/\W/g, '\\$&')}(?![\w[])|`).join(''));
}

/** An awk program that only prints fields, around one of them. */
const AWK_PRINT = { before: /awk( -F\S+)? '\{ *print (\$\d+, *)*$/, after: /^(, *\$\d+)* *\}'/, reach: 80 };

/** Whether `$` and these digits, between these two texts, are a placeholder. */
function isIndex(digits: string, before: string, after: string, deviations: Deviations): boolean {
  if (deviations.has('awk-fields-stay') && AWK_PRINT.before.test(before) && AWK_PRINT.after.test(after)) return false;
  if (digits.length > 1 && deviations.has('one-digit-index')) return false;
  // The build that spares prices is also the first to spare a spreadsheet's cells, such as `$B$6`.
  if (deviations.has('prices-stay') && (/^(\.\d|,\d{3})/.test(after) || /\b[A-Z]{1,2}$/.test(before))) return false;
  return !/^\w/.test(after);
}

/** Fills in the placeholders in one pass, so that no argument is read as one. */
function withArguments(text: string, skill: Skill, args: string, deviations: Deviations): string {
  const words = splitArguments(args, deviations);
  let shown = false;
  const filled = text.replace(
    patternFor(skill),
    (written: string, slashes: string, placeholder: string, offset: number) => {
      if (slashes.length === 1) return written.slice(1);
      if (slashes.length % 2 === 1 && deviations.has('odd-backslashes-escape')) return written;
      const named = skill.argumentNames.indexOf(placeholder);
      const after = text.slice(offset + written.length, offset + written.length + AWK_PRINT.reach);
      if (
        named < 0 &&
        /^\d/.test(placeholder) &&
        !isIndex(placeholder, text.slice(Math.max(0, offset - AWK_PRINT.reach), offset) + slashes, after, deviations)
      )
        return written;
      const missing = named >= 0 || deviations.has('missing-index-is-erased') ? '' : undefined;
      const value =
        placeholder === 'ARGUMENTS'
          ? args
          : (words[named >= 0 ? named : Number(placeholder.replace(/\D/g, ''))] ?? missing);
      if (value === undefined) return written;
      shown ||= placeholder.startsWith('ARGUMENTS') || deviations.has('any-placeholder-stops-appending');
      return slashes + defused(value, deviations);
    },
  );
  return args && !shown ? `${filled}\n\nARGUMENTS: ${defused(args, deviations)}` : filled;
}

const hasFolder = (skill: Skill): boolean => skill.kind === 'skill' || skill.hasFolder === true;

/** The folder as the build knows it. */
export function folderOf(skill: Skill): string {
  return parentOf(skill.path).replace(MANAGED, '/etc/claude-code');
}

/** Fills in the variables for folders, which are all that `allowed-tools` may use, and any others that are given. */
export function withVariables(text: string, host: Host, skill: Skill, others?: Record<string, string>): string {
  const values: Record<string, string | undefined> = {
    SKILL_DIR: hasFolder(skill) ? folderOf(skill) : undefined,
    PROJECT_DIR: host.start,
    PLUGIN_ROOT: skill.plugin && skill.folder,
    PLUGIN_DATA: skill.plugin && `${pluginsRoot(host)}/data/${skill.plugin.replace(/[^\w-]/g, '-')}`,
    ...others,
  };
  return text.replace(/\$\{CLAUDE_([A-Z_]+)\}/g, (written, name: string) => values[name] ?? written);
}

/** The text that Claude gets, before any injected command has run. */
export function render(host: Host, skill: Skill, { args, effort }: Invocation): string {
  const { body } = skill.document;
  const text = hasFolder(skill) ? `Base directory for this skill: ${folderOf(skill)}\n\n${body}` : body;
  if (!args && !body.includes('$')) return text;
  const filled = withVariables(withArguments(text, skill, args, host.deviations), host, skill, {
    SESSION_ID,
    EFFORT: skill.effort ?? effort,
  });
  return skill.plugin ? withOptions(filled, host, skill.plugin) : filled;
}
