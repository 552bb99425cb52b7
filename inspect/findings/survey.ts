import type { Host } from '../../model/host/settings.ts';
import { discover, nestedSkills } from '../../model/skills/discovery.ts';
import { type Found, type Named, nameSkills, oneToAName } from '../../model/skills/names.ts';
import type { Skill } from '../../model/skills/skill.ts';

/** The skills that the model finds, as if every file had been used, so that each has the name that it will have. */
export interface Survey {
  host: Host;
  found: Found;
  /** Those that a name reaches. */
  named: Named[];
  shadowed: { skill: Skill; by: Named }[];
  /** The folders below the start folder that have a `.claude`. */
  nestedFolders: readonly string[];
}

export function surveyOf(host: Host, nestedFolders: readonly string[] = [], atStart = discover(host)): Survey {
  const nested = nestedFolders.flatMap((folder) => nestedSkills(host, folder));
  const found = { atStart, nested, activated: [...atStart, ...nested].filter(({ paths }) => paths.length > 0) };
  const named = oneToAName(nameSkills(host, found));
  const reached = new Set(named.map(({ skill }) => skill.path));
  const byName = new Map(named.map((entry) => [entry.name, entry]));
  const shadowed = atStart.flatMap((skill) => {
    const by = byName.get(skill.name);
    return by && !reached.has(skill.path) ? { skill, by } : [];
  });
  return { host, found, named, shadowed, nestedFolders };
}
