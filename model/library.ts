import { foldersOnTheWay, hasNestedSkills } from './discovery.ts';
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
  #waiting: readonly Skill[];
  #visited = new Set<string>();
  #named: readonly Named[] | undefined;
  /** After /clear, the user can still type what Claude has forgotten, until the skills next change. */
  #remembered: readonly Named[] = [];

  constructor(host: Host, parts: Parts, earlier?: Library) {
    this.#host = host;
    this.#parts = parts;
    const kept = earlier && !host.deviations.has('resume-forgets-nested') ? earlier.#found : undefined;
    this.#found = { nested: [], activated: [], ...kept, atStart: parts.discover(host) };
    this.#waiting = this.#findWaiting();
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

  /** Nested skills stay as they were first read, and a skill that was activated stays so. */
  rescan(): void {
    const atStart = this.#parts.discover(this.#host);
    const lingers = this.#host.deviations.has('activated-skill-lingers');
    const reread = (old: Skill): Skill | [] =>
      atStart.find(({ path, paths }) => path === old.path && paths.length > 0) ??
      (lingers || old.level === 'nested' ? old : []);
    this.#update({ atStart, activated: this.#found.activated.flatMap(reread) });
    this.#waiting = this.#findWaiting();
  }

  /** A build that lets a waiting skill yield keeps, of those with one name, only the last that it finds. */
  #findWaiting(): Skill[] {
    const waiting = this.#found.atStart.filter(({ paths }) => paths.length > 0);
    if (!this.#host.deviations.has('waiting-winner-yields')) return waiting;
    return [...new Map(waiting.map((skill) => [skill.name, skill])).values()];
  }

  clear(): void {
    const remembered = this.typable;
    this.#visited = new Set();
    this.#update({ nested: [], activated: [] });
    this.rescan();
    this.#remembered = remembered;
  }

  /** Claude has read or changed a file. */
  use(file: string): void {
    const host = this.#host;
    const folders = foldersOnTheWay(host, file).filter((folder) => !this.#visited.has(folder));
    for (const folder of folders) this.#visited.add(folder);
    const nested = folders.flatMap((folder) => this.#parts.nestedSkills(host, folder));
    if (folders.some((folder) => hasNestedSkills(host, folder)))
      this.#update({ nested: [...this.#found.nested, ...nested] });
    const matched = [...this.#waiting, ...this.#found.nested].filter(
      (skill) => isWaiting(skill, this.#found) && matchesUnder(host.start, skill.paths.join('\n'), file),
    );
    if (matched.length > 0) this.#update({ activated: [...this.#found.activated, ...matched] });
  }
}
