import { posix } from 'node:path';
import { isWithin } from '../../spec/language/paths.ts';
import { firstOfEach } from '../../support/lists.ts';
import { parentOf } from '../host/disk.ts';
import { matchesUnder } from '../host/patterns.ts';
import { type Plugin, pluginsOf } from '../host/plugins.ts';
import { flagValues, type Host, hasBundledSkills } from '../host/settings.ts';
import { commandsIn, type Place, skillsIn } from './folders.ts';
import { skillsOfPlugins } from './plugin-skills.ts';
import { byName, type Skill } from './skill.ts';

/** The start folder and its parents, nearest first, up to the repository's root or short of the home folder. */
export function projectFolders({ disk, start, home }: Host): string[] {
  const folders: string[] = [];
  for (let folder = start; folder && folder !== home; folder = parentOf(folder)) {
    folders.push(folder);
    if (disk.exists(`${folder}/.git`)) break;
  }
  return folders;
}

/** A linked worktree that has no folder of skills, or none of commands, borrows that of the main checkout. */
function borrowedFolders({ disk, deviations }: Host, kind: 'skills' | 'commands', root = ''): string[] {
  const main = /^gitdir: (.*)\/\.git\/worktrees\//.exec(disk.read(`${root}/.git`) ?? '')?.[1];
  const borrows = kind === 'commands' || !deviations.has('no-worktree-fallback');
  return main && borrows && !disk.exists(`${root}/.claude/${kind}`) ? [main] : [];
}

export function addedFolders(host: Host): string[] {
  return flagValues(host, '--add-dir').map((folder) => posix.resolve(host.start, folder));
}

/** An added folder's skill, under the path that `--add-dir` gave. To a build, that is another file. */
export function asGiven(host: Host, skill: Skill): Skill {
  if (skill.level !== 'added') return skill;
  const given = flagValues(host, '--add-dir')[addedFolders(host).indexOf(skill.folder)] ?? skill.folder;
  return { ...skill, path: posix.join(given, skill.path.slice(skill.folder.length)) };
}

/** A file that two links reach counts once. */
function distinct({ disk }: Host, skills: Skill[]): Skill[] {
  return firstOfEach(skills, ({ path }) => disk.realPath(path));
}

/** Every skill and command that is there from the start. Of two with one name, the earlier wins. */
export function discover(host: Host, plugins: readonly Plugin[] = pluginsOf(host)): Skill[] {
  const folders = projectFolders(host);
  const at = (level: Place['level']) => (folder: string) => ({ level, folder, claude: `${folder}/.claude` });
  const places = (kind: 'skills' | 'commands') => [
    at('managed')(host.managed),
    { ...at('personal')(host.home), claude: host.config },
    ...[...folders, ...borrowedFolders(host, kind, folders.at(-1))].map(at('project')),
    ...addedFolders(host).map(at('added')),
  ];
  // To disable a plugin in the skills folder also takes away the skill that its folder is.
  const isOn = ({ path }: Skill): boolean =>
    !plugins.some(
      ({ id, folder, state }) => state === 'disabled' && id.endsWith('@skills-dir') && folder === parentOf(path),
    );
  const found = distinct(host, [
    ...places('skills')
      .flatMap(({ claude, ...place }) => skillsIn(host, `${claude}/skills`, place))
      .filter(isOn),
    ...places('commands')
      .flatMap(({ claude, ...place }) => commandsIn(host, `${claude}/commands`, place))
      .sort(byName),
    ...(host.deviations.has('synced-folder-loads')
      ? skillsIn(host, `${host.config}/skills/synced`, { level: 'personal', folder: host.home })
      : []),
    ...skillsOfPlugins(
      host,
      plugins.filter(({ state }) => state === 'loaded'),
    ),
  ]);
  const hidesOwn = host.deviations.has('bundled-off-hides-own') && !hasBundledSkills(host);
  return hidesOwn ? found.filter(({ name, label }) => name !== 'claude-api' && label !== 'claude-api') : found;
}

export function isIgnoredByGit(host: Host, folder: string): boolean {
  const root = projectFolders(host).at(-1) ?? host.start;
  for (let above = parentOf(folder); isWithin(above, root); above = parentOf(above)) {
    const patterns = host.disk.read(`${above}/.gitignore`);
    if (patterns && matchesUnder(above, patterns, `${folder}/`)) return true;
  }
  return false;
}

/** The folders between the start folder and a file, outermost first. Using the file loads their skills. */
export function foldersOnTheWay({ start }: Host, file: string): string[] {
  const folders: string[] = [];
  for (let folder = parentOf(file); folder !== start && isWithin(folder, start); folder = parentOf(folder))
    folders.unshift(folder);
  return folders;
}

/** Whether a folder has a folder of skills that a build would load, though that may be empty. */
export function hasNestedSkills(host: Host, folder: string): boolean {
  return host.disk.exists(`${folder}/.claude/skills`) && !isIgnoredByGit(host, folder);
}

export function nestedSkills(host: Host, folder: string): Skill[] {
  if (!hasNestedSkills(host, folder)) return [];
  const skills = skillsIn(host, `${folder}/.claude/skills`, { level: 'nested', folder });
  return host.deviations.has('nested-ignores-paths') ? skills.map((skill) => ({ ...skill, paths: [] })) : skills;
}
