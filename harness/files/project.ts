import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { inert } from './inert.ts';
import { realDisk } from './real-disk.ts';
import { readJson } from './text-file.ts';

export interface InertSkill {
  name: string;
  /** Within the project. */
  path: string;
  text: string;
}

/** A copy of a project's skills with nothing in it that could run. */
export interface InertProject {
  skills: InertSkill[];
  settings: object;
}

/** Of the project's settings, only these are copied. None can hold a command. */
const LISTING_SETTINGS = [
  'skillOverrides',
  'disableBundledSkills',
  'skillListingBudgetFraction',
  'skillListingMaxDescChars',
];

/** Hooks are switched off too, but not every build has that switch. What cannot be cut out as a block is renamed. */
function withoutHooks(text: string): string {
  return text.replace(/^hooks:.*\r?\n(?:[ \t].*\r?\n)*/m, '').replace(/hooks(?=["']?\s*:)/g, 'hookz');
}

function settingsIn(folder: string): object {
  const file = join(folder, '.claude/settings.json');
  const values = existsSync(file) ? readJson(file) : {};
  const copied = Object.entries(values ?? {}).filter(([key]) => LISTING_SETTINGS.includes(key));
  return { ...Object.fromEntries(copied), disableSkillShellExecution: true, disableAllHooks: true };
}

export function readInertProject(folder: string): InertProject {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${folder}: no such folder`);
  const paths = globSync(['.claude/skills/*/SKILL.md', '.claude/commands/**/*.md'], { cwd: folder, dot: true })
    .sort()
    .reverse();
  const byName = new Map<string, InertSkill>();
  for (const path of paths) {
    const name = path.replace(/^\.claude\/\w+\/|(\/SKILL)?\.md$/g, '').replaceAll('/', ':');
    const text = realDisk.read(join(folder, path));
    if (text !== undefined && !byName.has(name)) byName.set(name, { name, path, text: withoutHooks(inert(text)) });
  }
  if (byName.size === 0) throw new Error(`${folder} has no skills in .claude/skills or .claude/commands`);
  return { skills: [...byName.values()].reverse(), settings: settingsIn(folder) };
}
