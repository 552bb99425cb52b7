import { isWithin } from '../../spec/language/paths.ts';
import { nameOf } from '../host/disk.ts';
import type { Host } from '../host/settings.ts';
import { refusalOf } from './refused-names.ts';
import { byName, type Location, readSkill, type Skill } from './skill.ts';

export type Place = Pick<Location, 'level' | 'folder' | 'plugin'>;

export function skillAt({ disk, deviations }: Host, location: Location): Skill[] {
  const text = disk.read(location.path);
  const skill = text === undefined ? undefined : readSkill(location, text, deviations);
  return skill && !refusalOf(skill, deviations) ? [skill] : [];
}

export function skillsIn(host: Host, skillsFolder: string, place: Place): Skill[] {
  const names = host.disk.list(skillsFolder).filter((name) => place.plugin || name.toLowerCase() !== 'synced');
  return names
    .flatMap((name) => skillAt(host, { ...place, name, kind: 'skill', path: `${skillsFolder}/${name}/SKILL.md` }))
    .sort(byName);
}

/** The file that makes a folder of commands one command, named for the folder: SKILL.md, in any case. */
export function skillFileIn({ disk }: Host, folder: string): string | undefined {
  return disk.list(folder).find((entry) => /^skill$/i.test(entry.replace(/\.md$/, '')) && entry.endsWith('.md'));
}

/** A command in a subfolder has that folder's name before its own. */
export function commandsIn(host: Host, folder: string, place: Place, prefix = ''): Skill[] {
  const { disk, deviations } = host;
  const hides = deviations.has('skill-file-hides-commands');
  const skillFile = prefix || hides ? skillFileIn(host, folder) : undefined;
  return disk.list(folder).flatMap((entry) => {
    const path = `${folder}/${entry}`;
    const command = { ...place, kind: 'command', path } as const;
    if (entry === skillFile)
      return skillAt(host, { ...command, name: prefix.slice(0, -1) || nameOf(folder), hasFolder: !place.plugin });
    if (entry.endsWith('.md') && disk.list(path).length === 0)
      return skillFile && hides ? [] : skillAt(host, { ...command, name: prefix + entry.slice(0, -3) });
    // A link may lead back up.
    return isWithin(disk.realPath(folder), disk.realPath(path))
      ? []
      : commandsIn(host, path, place, `${prefix}${entry}:`);
  });
}
