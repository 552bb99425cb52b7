import { baseDirectoryOf, isAlreadyLoadedNote } from './wording.ts';

const LONGEST_NOTE = 300;

/**
 * Finds the name under which a build keeps a skill. A skill may be called by an alias, which the build echoes, while a
 * compaction attaches it under the name of its folder.
 */
export class SkillNames {
  readonly #withOpening = new Set<string>();
  readonly #listed = new Set<string>();
  /** The folder that each alias is known to lead to. */
  readonly #folders: Map<string, string>;

  constructor(folders: Iterable<readonly [alias: string, folder: string]> = []) {
    this.#folders = new Map(folders);
  }

  addListed(names: Iterable<string>): void {
    for (const name of names) this.#listed.add(name);
  }

  /** A short text that names a skill whose earlier texts had an opening line, and has none: a note in new words. */
  isStrangeNote(skill: string, text: string): boolean {
    return (
      this.#withOpening.has(skill) &&
      baseDirectoryOf(text) === undefined &&
      !isAlreadyLoadedNote(text) &&
      text.length < LONGEST_NOTE &&
      text.includes(`/${skill}`)
    );
  }

  /** `text` is what the invocation added: a body or a note. */
  of(called: string, text: string): string {
    if (baseDirectoryOf(text) !== undefined) this.#withOpening.add(called);
    const alias = called.slice(called.lastIndexOf(':') + 1);
    const directory =
      baseDirectoryOf(text)?.replaceAll('\\', '/') ?? (this.#listed.has(called) ? undefined : this.#folders.get(alias));
    const [, owner, own] = /([^/]+)\/skills\/([^/]+)$/.exec(directory ?? '') ?? [];
    // Otherwise it is a plugin's.
    const isLocal = owner?.includes('claude') === true;
    const folder = isLocal ? own : own?.replace(/[^\w-]/g, '-');
    if (!directory || !folder || folder === alias || (this.#listed.has(called) && !this.#listed.has(folder)))
      return called;
    this.#folders.set(alias, directory);
    // A local skill has aliases only while it has its bare name.
    if (isLocal) return folder;
    const isQualified = (name: string): boolean =>
      name.endsWith(`:${folder}`) && directory.includes(`/${name.slice(0, -folder.length - 1)}/`);
    return [...this.#listed].find(isQualified) ?? `${owner}:${folder}`;
  }
}
