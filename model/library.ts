import { foldersOnTheWay } from './discovery.ts';
import { type Found, isWaiting, type Named } from './names.ts';
import type { Parts } from './parts.ts';
import { matchesUnder } from './patterns.ts';
import type { Host } from './settings.ts';
import type { Skill } from './skill.ts';

/** The skills that one process knows, as files are used and rescanned. */
export class Library {
  readonly #host: Host;
  readonly #parts: Parts;
  #found: Found;
  #visited = new Set<string>();
  /** Names whose `paths` have matched. From the next rescan they load like any other. */
  readonly #released = new Map<string, Skill>();
  #named: readonly Named[] | undefined;
  /** After /clear, the user can still type what Claude has forgotten, until the skills next change. */
  #remembered: readonly Named[] = [];

  constructor(host: Host, parts: Parts, earlier?: Library) {
    this.#host = host;
    this.#parts = parts;
    const kept = earlier && !host.deviations.has('resume-forgets-nested') ? earlier.#found : undefined;
    this.#found = { nested: [], activated: [], ...kept, atStart: parts.discover(host) };
    for (const { folder } of this.#found.nested) this.#visited.add(folder);
  }

  get skills(): readonly Named[] {
    this.#named ??= this.#parts.nameSkills(this.#host, this.#found);
    return this.#named;
  }

  get typable(): readonly Named[] {
    return [...this.skills, ...this.#remembered];
  }

  #update(found: Partial<Found>): void {
    this.#found = { ...this.#found, ...found };
    this.#remembered = [];
    this.#named = undefined;
  }

  /** Nested skills stay as they were first read. */
  rescan(): void {
    for (const skill of this.#found.activated) this.#released.set(skill.name, skill);
    const yields = this.#host.deviations.has('waiting-winner-yields');
    const staysReplaced = ({ name, path, paths }: Skill): boolean => {
      const rival = this.#released.get(name);
      return yields && paths.length > 0 && rival !== undefined && rival.level !== 'nested' && rival.path !== path;
    };
    const atStart = this.#parts
      .discover(this.#host)
      .filter((skill) => !staysReplaced(skill))
      .map((skill) => (this.#released.has(skill.name) ? { ...skill, paths: [] } : skill));
    const lingers = this.#host.deviations.has('activated-skill-lingers');
    const isKept = ({ level, path }: Skill): boolean =>
      level === 'nested' || (lingers && !atStart.some((skill) => skill.path === path));
    this.#update({ atStart, activated: this.#found.activated.filter(isKept) });
  }

  clear(): void {
    const remembered = this.typable;
    this.#visited = new Set();
    this.#released.clear();
    this.#update({ atStart: this.#parts.discover(this.#host), nested: [], activated: [] });
    this.#remembered = remembered;
  }

  /** Claude has read or changed a file. */
  use(file: string): void {
    const host = this.#host;
    const folders = foldersOnTheWay(host, file).filter((folder) => !this.#visited.has(folder));
    for (const folder of folders) this.#visited.add(folder);
    const nested = folders.flatMap((folder) => this.#parts.nestedSkills(host, folder));
    if (nested.length > 0) this.#update({ nested: [...this.#found.nested, ...nested] });
    const { atStart, activated } = this.#found;
    // A build that lets a waiting skill yield keeps, of those with one name, only the last that it found.
    const isReplaced = (skill: Skill): boolean =>
      host.deviations.has('waiting-winner-yields') &&
      skill.paths.length > 0 &&
      skill !== atStart.findLast(({ name, paths }) => name === skill.name && paths.length > 0);
    const matched = [...atStart.filter((skill) => !isReplaced(skill)), ...this.#found.nested].filter(
      (skill) => isWaiting(skill, this.#found) && matchesUnder(host.start, skill.paths.join('\n'), file),
    );
    if (matched.length > 0) this.#update({ activated: [...activated, ...matched] });
  }
}
