import { posix } from 'node:path';
import fc from 'fast-check';
import { agent, installed, manifest, NO_BUNDLED, settings, skillText } from '../../spec/language/authoring.ts';
import { locate } from '../../spec/language/paths.ts';
import type { Content, Scenario } from '../../spec/language/scenario.ts';
import { anyOf, oneIn, when } from './choices.ts';
import type { Has } from './features.ts';
import {
  ADDED_FOLDER,
  FOLDERS,
  INSTALLED,
  MARKET,
  MARKET_PLUGIN,
  PLUGIN_FOLDER,
  type PlannedSkill,
  STATE_FILE,
  skillSets,
} from './skills.ts';

export interface Project {
  scenario: Omit<Scenario, 'title' | 'steps'>;
  start: string;
  skills: PlannedSkill[];
  /** Ordinary files, some of them missing, for Claude to read. */
  workFiles: string[];
}

/** With a shorter pause, or a skill that takes as long to run its commands, some builds lose a grant by a race. */
const PAUSE_MS = 80;

const MARKETPLACE = { name: 'market', owner: { name: 'Us' }, plugins: [{ name: 'pack', source: './pack' }] };

function permissionSets(maySpareSkill: boolean): object[] {
  return [
    { deny: ['Bash(touch one)'], ask: ['Bash(touch two)'] },
    { allow: ['Bash(touch two)'], deny: ['Bash(touch one)'] },
    { ask: ['Bash(touch *)'], allow: ['Edit(*.txt)'] },
    { deny: ['Skill(bravo)', 'Read(*.ts)'], allow: when(maySpareSkill, 'Skill(alpha)'), ask: ['Skill(cobra)'] },
  ];
}

function skillFiles(skills: PlannedSkill[]): Record<string, Content> {
  const stores = skills.flatMap(({ isLinked }, index) => when(isLinked, [`~/store/${index}/`, '']));
  // Written through the link, so that a filled length counts the path that the build shows.
  const files = skills.flatMap(({ isLinked, path, text }, index) => [
    ...when(isLinked, [posix.dirname(path), { link: `~/store/${index}` }]),
    [path, text(0)],
  ]);
  return Object.fromEntries([...stores, ...files]);
}

/** A command that fails would keep the subagent from starting. */
function preloadsOf(skills: PlannedSkill[]): string {
  const isSafe = (name: string): boolean => skills.every((other) => other.name !== name || !other.mayRun);
  const names = skills.slice(0, 3).map(({ name }) => name);
  return [...new Set(names.filter(isSafe)), 'missing'].map((name) => JSON.stringify(name)).join(', ');
}

function projectsFrom(start: string, isPaced: boolean, has: Has, mostSkills?: number): fc.Arbitrary<Project> {
  const folders = has('tree') ? FOLDERS : ['.'];
  const workFiles = folders.flatMap((folder) =>
    ['notes.txt', ...when(has('paths'), 'main.ts')].map((name) => posix.join(folder, name)),
  );
  const missing = folders.slice(1, 3).map((folder) => `${folder}/missing.txt`);
  const here = (name: string): string => posix.join(start, name);
  // Without the project among its sources, a session would not find the agent.
  const hasMainAgent = has('mainAgent') && !has('sdk');
  const choices = fc.record({
    skills: skillSets(start, has, mostSkills),
    // With neither a prompt nor a pause to hold a skill up, some builds keep its grant by a race.
    permissions: fc.constantFrom(...permissionSets(!has('grants') || isPaced)),
    ignored: fc.constantFrom('ui/\n', 'lib\n', 'web*/\n'),
    added: anyOf([2, '<sandbox:above>/extra'], [1, posix.relative(locate(start), locate(ADDED_FOLDER))]),
    listingBudget: fc.constantFrom('100', '500', '900', '2500'),
    isEnabled: anyOf([4, true], [1, false]),
    hasSmallWindow: oneIn(2, has('window')),
  });
  return choices.map(({ skills, permissions, ignored, added, listingBudget, isEnabled, hasSmallWindow }) => {
    const overrides = Object.fromEntries(skills.flatMap(({ name, override }) => (override ? [[name, override]] : [])));
    const files = {
      ...skillFiles(skills),
      ...Object.fromEntries(workFiles.map((name) => [name, 'plain text\n'])),
      ...settings({
        ...NO_BUNDLED,
        skillOverrides: { ...NO_BUNDLED.skillOverrides, ...overrides },
        ...(has('permissionRules') && { permissions }),
        ...(has('installed') && { enabledPlugins: { 'box@shop': isEnabled } }),
      }),
      ...(has('injection') && { [here(STATE_FILE)]: 'state 0\n' }),
      ...(has('plugin') && { [`${PLUGIN_FOLDER}/.claude-plugin/plugin.json`]: '{"name":"kit"}' }),
      ...(has('installed') && {
        ...installed('box'),
        ...manifest(INSTALLED.box, { name: 'box' }),
        ...manifest(INSTALLED.own, { name: 'own' }),
      }),
      ...(has('pluginCommands') && {
        [`${MARKET}/.claude-plugin/marketplace.json`]: JSON.stringify(MARKETPLACE),
        ...manifest(MARKET_PLUGIN, { name: 'pack', version: '1.0.0' }),
      }),
      ...((has('subagents') || hasMainAgent) && agent('helper', `skills: [${preloadsOf(skills)}]`, here('.claude'))),
      ...(has('subagents') && agent('barred', 'disallowedTools: Skill, Write\neffort: low', '~/.claude')),
      ...(has('addedFolder') && { [`${ADDED_FOLDER}/`]: '' }),
      ...(has('gitignore') && has('tree') && { '.gitignore': ignored }),
      ...(has('strays') && {
        [here('.claude/skills/flat.md')]: skillText('flat'),
        [here('.claude/skills/group/deep/SKILL.md')]: skillText('deep'),
      }),
      ...(has('memory') && {
        [here('CLAUDE.md')]: 'MEMORY-0.',
        ...(has('tree') && { 'app/web/ui/CLAUDE.md': 'MEMORY-nested.' }),
      }),
    };
    const args = [
      ...when(has('addedFolder'), '--add-dir', added),
      ...when(has('plugin'), '--plugin-dir', '<sandbox:above>/kit'),
      ...when(hasMainAgent, '--agent', 'helper'),
      ...when(has('sdk'), '--settings', JSON.stringify(NO_BUNDLED)),
    ];
    const env = {
      ...(has('listingBudget') && { SLASH_COMMAND_TOOL_CHAR_BUDGET: listingBudget }),
      // In the terminal a fork would run in the background, and race with Claude's next reply.
      ...((has('forks') || has('subagents')) && { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' }),
      ...(hasSmallWindow && { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '150000' }),
    };
    return {
      scenario: { files, start, args, env, pace: isPaced ? PAUSE_MS : 0, ...(has('sdk') && { terminal: false }) },
      start,
      skills,
      workFiles: [...workFiles, ...missing],
    };
  });
}

export function projects(has: Has, mostSkills?: number): fc.Arbitrary<Project> {
  const starts = anyOf([2, '.'], [has('tree') && 2, 'app'], [has('tree'), 'app/web']);
  return fc
    .tuple(starts, oneIn(3, has('pacing') && has('grants') && !has('injection')))
    .chain(([start, isPaced]) => projectsFrom(start, isPaced, has, mostSkills));
}
