import { posix } from 'node:path';
import { NO_BUNDLED, settings, skillText } from '../../spec/authoring.ts';
import { locate } from '../../spec/paths.ts';
import type { Content, Scenario } from '../../spec/scenario.ts';
import { type Has, next, type Plan, pick, when } from './plan.ts';
import { ADDED_FOLDER, FOLDERS, PLUGIN_FOLDER, type PlannedSkill, planSkill, STATE_FILE } from './skills.ts';

export interface Project {
  scenario: Omit<Scenario, 'title' | 'steps'>;
  start: string;
  skills: PlannedSkill[];
  /** Ordinary files, some of them missing, for Claude to read. */
  workFiles: string[];
}

const STATES = ['on', 'name-only', 'user-invocable-only', 'off'];

/** With a shorter pause, or a skill that takes as long to run its commands, some builds lose a grant by a race. */
const PAUSE_MS = 80;

function isPaced(options: number, has: Has): boolean {
  return has('pacing') && has('grants') && !has('injection') && options % 3 === 0;
}

export function inFolder(folder: string, name: string): string {
  return folder === '.' ? name : `${folder}/${name}`;
}

function settingsOf({ skills: plans, options }: Plan, skills: PlannedSkill[], has: Has): object {
  const overrides = skills.flatMap((skill, index) => {
    const state = has('overrides') ? STATES[next(plans[index]?.gate ?? 0) % 10] : undefined;
    if (state === 'off') skill.isSure = false;
    return state ? [[skill.name, state]] : [];
  });
  const permissions = pick(options, [
    { deny: ['Bash(touch one)'], ask: ['Bash(touch two)'] },
    { allow: ['Bash(touch two)'], deny: ['Bash(touch one)'] },
    { ask: ['Bash(touch *)'], allow: ['Edit(*.txt)'] },
    // With neither a prompt nor a pause to hold a skill up, some builds keep its grant by a race.
    {
      deny: ['Skill(bravo)', 'Read(*.ts)'],
      allow: when(!has('grants') || isPaced(options, has), 'Skill(alpha)'),
      ask: ['Skill(cobra)'],
    },
  ]);
  return {
    ...NO_BUNDLED,
    skillOverrides: { ...NO_BUNDLED.skillOverrides, ...Object.fromEntries(overrides) },
    ...(has('permissionRules') && { permissions }),
  };
}

function skillFiles({ skills: plans }: Plan, skills: PlannedSkill[], has: Has): Record<string, Content> {
  const files: Record<string, Content> = {};
  for (const [index, { path, text }] of skills.entries()) {
    const isLinked =
      has('links') &&
      path.endsWith('/SKILL.md') &&
      !path.startsWith(PLUGIN_FOLDER) &&
      (plans[index]?.name ?? 0) % 7 === 1;
    if (isLinked) files[posix.dirname(path)] = { link: `~/store/${index}` };
    // Written through the link, so that a filled length counts the path that the build shows.
    if (isLinked) files[`~/store/${index}/`] = '';
    files[path] = text(0);
  }
  const isFolder = (name: string): number => Number(name.endsWith('/'));
  return Object.fromEntries(Object.entries(files).sort(([a], [b]) => isFolder(b) - isFolder(a)));
}

export function planProject(plan: Plan, has: Has): Project {
  const start = pick(plan.start, ['.', ...when(has('tree'), '.', 'app', 'app', 'app/web')]);
  const planned = plan.skills.map((skill, index) => planSkill(skill, index, start, has));
  const skills = planned.filter(({ path }, index) => planned.findIndex((other) => other.path === path) === index);
  const folders = has('tree') ? FOLDERS : ['.'];
  const workFiles = folders.flatMap((folder) => [
    inFolder(folder, 'notes.txt'),
    ...when(has('paths'), inFolder(folder, 'main.ts')),
  ]);
  const here = (name: string): string => inFolder(start, name);
  const files = {
    ...skillFiles(plan, skills, has),
    ...Object.fromEntries(workFiles.map((name) => [name, 'plain text\n'])),
    ...settings(settingsOf(plan, skills, has)),
    ...(has('injection') && { [here(STATE_FILE)]: 'state 0\n' }),
    ...(has('plugin') && { [`${PLUGIN_FOLDER}/.claude-plugin/plugin.json`]: '{"name":"kit"}' }),
    ...(has('addedFolder') && { [`${ADDED_FOLDER}/`]: '' }),
    ...(has('gitignore') && has('tree') && { '.gitignore': pick(next(plan.start), ['ui/\n', 'lib\n', 'web*/\n']) }),
    ...(has('strays') && {
      [here('.claude/skills/flat.md')]: skillText('flat'),
      [here('.claude/skills/group/deep/SKILL.md')]: skillText('deep'),
    }),
    ...(has('memory') && {
      [here('CLAUDE.md')]: 'MEMORY-0.',
      ...(has('tree') && { 'app/web/ui/CLAUDE.md': 'MEMORY-nested.' }),
    }),
  };
  const added =
    next(next(plan.start)) % 3 === 1 ? posix.relative(locate(start), locate(ADDED_FOLDER)) : '<sandbox:above>/extra';
  const scenario = {
    files,
    start,
    args: [
      ...when(has('addedFolder'), '--add-dir', added),
      ...when(has('plugin'), '--plugin-dir', '<sandbox:above>/kit'),
    ],
    env: {
      ...(has('listingBudget') && {
        SLASH_COMMAND_TOOL_CHAR_BUDGET: pick(next(plan.options), ['100', '500', '900', '2500']),
      }),
      // In the terminal a fork would run in the background, which the model lacks.
      ...(has('forks') && { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' }),
      ...(has('window') && plan.options % 2 === 0 && { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '150000' }),
    },
    pace: isPaced(plan.options, has) ? PAUSE_MS : 0,
  };
  return {
    scenario,
    start,
    skills,
    workFiles: [...workFiles, ...folders.map((folder) => inFolder(folder, 'missing.txt')).slice(1, 3)],
  };
}
