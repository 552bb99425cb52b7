import { baseDirectoryOf, notedSkill } from './wording.ts';

/**
 * The name under which a build keeps a skill, given the text that an invocation added. A skill may be called by an
 * alias, which the build echoes, while a compaction attaches it under the name of its folder.
 */
export function ownName(called: string, text: string, listed: Iterable<string>): string {
  const directory = baseDirectoryOf(text)?.replaceAll('\\', '/');
  const folder = directory && /\/skills\/([^/]+)$/.exec(directory)?.[1];
  if (!folder) return notedSkill(text) ?? called;
  if (called === folder || called.endsWith(`:${folder}`)) return called;
  const isQualified = (name: string): boolean =>
    name.endsWith(`:${folder}`) && directory.includes(`/${name.slice(0, -folder.length - 1)}/`);
  return [...listed].find(isQualified) ?? folder;
}
