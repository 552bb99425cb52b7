import { firstOfEach } from '../../support/lists.ts';
import { nameOf, parentOf } from '../host/disk.ts';
import type { Host } from '../host/settings.ts';
import { addedFolders } from './discovery.ts';
import { byName, type Skill } from './skill.ts';

/** A skill under the name that it has in a session. */
export interface Named {
  name: string;
  skill: Skill;
  /** Whether it stands in for the skill that has its bare name. An added folder's does so only for one from the start. */
  isVariant: boolean;
}

/** What a session has found so far. */
export interface Found {
  atStart: readonly Skill[];
  nested: readonly Skill[];
  /** The skills whose `paths` a file has matched, in that order. */
  activated: readonly Skill[];
}

export function isWaiting(skill: Skill, { activated }: Found): boolean {
  return skill.paths.length > 0 && !activated.some(({ path }) => path === skill.path);
}

/** The folder as a qualified name gives it. Two added folders of one name are told apart by their parents. */
export function scopeOf(host: Host, { level, folder }: Skill): string {
  if (level === 'nested') return folder.slice(host.start.length + 1);
  const hasTwin = addedFolders(host).some((other) => other !== folder && nameOf(other) === nameOf(folder));
  return hasTwin ? `${nameOf(parentOf(folder))}/${nameOf(folder)}` : nameOf(folder);
}

/** Whether the listing says which folder a skill is for. */
export function isScoped({ deviations }: Host, { level, paths }: Skill): boolean {
  return level === 'nested' || (level === 'added' && paths.length > 0 && !deviations.has('added-clash-is-lost'));
}

/** The skills that stand under their own names, and those that belong to a folder. */
interface Ranks {
  early: readonly Skill[];
  late: readonly Skill[];
  scoped: readonly Skill[];
}

/** Where a waiting skill yields, it comes late: behind all that loaded at the start, and in the place of an earlier namesake. */
function ranksOf(host: Host, { atStart, nested, activated }: Found): Ranks {
  const yields = host.deviations.has('waiting-winner-yields');
  const present = yields ? atStart.filter(({ paths }) => paths.length === 0) : atStart;
  const firsts = new Map(
    present
      .filter(({ kind }) => kind === 'skill')
      .reverse()
      .map((skill) => [skill.name, skill]),
  );
  const clashes = (skill: Skill): boolean =>
    skill.level === 'added' &&
    skill.kind === 'skill' &&
    firsts.get(skill.name) !== skill &&
    !host.deviations.has('added-clash-is-lost');
  const arrivals = yields ? activated.filter((skill) => !nested.includes(skill)) : [];
  const late = new Map(arrivals.filter((skill) => !isScoped(host, skill)).map((skill) => [skill.name, skill]));
  for (const { name } of present) late.delete(name);
  return {
    early: present.filter((skill) => !clashes(skill)),
    late: [...late.values()],
    scoped: [...present.filter(clashes), ...arrivals.filter((skill) => isScoped(host, skill)), ...nested],
  };
}

/** Every skill that may be asked for, strongest first. A name may occur twice. */
export function nameSkills(host: Host, found: Found): Named[] {
  const { early, late, scoped } = ranksOf(host, found);
  const bare = new Set([...early, ...late].map(({ name }) => name));
  const asItIs = (skill: Skill): Named => ({ name: skill.name, skill, isVariant: false });
  const isVariant = ({ name, level }: Skill): boolean =>
    level === 'nested' ? bare.has(name) : early.some((other) => other.name === name);
  const withFolder = (skill: Skill): Named =>
    bare.has(skill.name) || scoped.some((other) => other !== skill && other.name === skill.name)
      ? { name: `${scopeOf(host, skill)}:${skill.name}`, skill, isVariant: isVariant(skill) }
      : asItIs(skill);
  const later = [...late.map(asItIs), ...scoped.map(withFolder).sort(byName)].sort((a, b) => byName(a.skill, b.skill));
  const named = [...early.map(asItIs), ...later];
  const winners = new Map(named.toReversed().map(({ name, skill }) => [name, skill]));
  return named.filter(({ name, skill }) => !isWaiting(winners.get(name) ?? skill, found));
}

export function oneToAName(skills: readonly Named[]): Named[] {
  return firstOfEach(skills, ({ name }) => name);
}

/** The first skill with that name, or else the first with it as an alias. A skill that clashes loses its aliases. */
export function resolveName(skills: readonly Named[], asked: string): Named | undefined {
  return (
    skills.find(({ name }) => name === asked) ??
    skills.find(({ name, skill }) => skill.aliases.includes(asked) && name === skill.name)
  );
}

export function variantsOf(skills: readonly Named[], { name }: Named): string[] {
  return skills
    .filter((other) => other.skill.level === 'nested' && other.skill.name === name && other.name !== name)
    .map((other) => other.name);
}
