import { nameOf } from './disk.ts';
import type { Host } from './settings.ts';
import type { Skill } from './skill.ts';

/** A skill under the name that it has in a session. */
export interface Named {
  name: string;
  skill: Skill;
  /** Whether a skill that loaded at the start has its bare name. */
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

function qualified(host: Host, skill: Skill): string {
  const folder = skill.level === 'nested' ? skill.folder.slice(host.start.length + 1) : nameOf(skill.folder);
  return `${folder}:${skill.name}`;
}

/** Every skill that may be asked for, strongest first. A name may occur twice. */
export function nameSkills(host: Host, found: Found): Named[] {
  const { deviations } = host;
  const yields = deviations.has('waiting-winner-yields');
  const present = yields
    ? [...found.atStart.filter(({ paths }) => paths.length === 0), ...found.activated]
    : found.atStart;
  const taken = new Set(
    found.atStart
      .filter(({ level, kind, paths }) => level !== 'added' && kind === 'skill' && !(yields && paths.length > 0))
      .map(({ name }) => name),
  );
  const bare = new Set(present.map(({ name }) => name));
  const isTwin = (skill: Skill): boolean => found.nested.some((other) => other !== skill && other.name === skill.name);
  const needsFolder = (skill: Skill): boolean => {
    if (skill.level === 'added')
      return skill.kind === 'skill' && taken.has(skill.name) && !deviations.has('added-clash-is-lost');
    return skill.level === 'nested' && (bare.has(skill.name) || isTwin(skill));
  };
  return [...present, ...found.nested]
    .map((skill) =>
      needsFolder(skill)
        ? { name: qualified(host, skill), skill, isVariant: bare.has(skill.name) }
        : { name: skill.name, skill, isVariant: false },
    )
    .filter(
      (entry, _, all) =>
        !isWaiting((yields ? entry : (all.find(({ name }) => name === entry.name) ?? entry)).skill, found),
    );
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
