import type { DeviationId } from '../deviations.ts';
import { matchesUnder } from '../host/patterns.ts';
import { type Plugin, pluginsOf } from '../host/plugins.ts';
import { assertHostCovered, beyond } from '../host/scope.ts';
import { type Host, hostOf } from '../host/settings.ts';
import { asGiven, foldersOnTheWay, hasNestedSkills } from '../skills/discovery.ts';
import { type Found, isWaiting, type Named } from '../skills/names.ts';
import type { Skill } from '../skills/skill.ts';
import { type AgentFile, agentFiles } from './agents.ts';
import type { Parts } from './parts.ts';

/** What the use of files has brought. */
type Brought = Omit<Found, 'atStart'>;

/** The skills that one process knows, as files are used and rescanned. */
export class Library {
  readonly #host: Host;
  readonly #parts: Parts;
  #plugins: readonly Plugin[] = [];
  #agents: readonly AgentFile[] = [];
  #found: Found;
  #visited = new Set<string>();
  #named: readonly Named[] | undefined;
  /** After /clear or a resume, the user still types the skills as they were before it, until they next change. */
  #remembered: readonly Named[] = [];

  constructor(host: Host, parts: Parts, earlier?: Library) {
    this.#host = host;
    this.#parts = parts;
    this.readPlugins(host);
    const kept = earlier && !host.deviations.has('resume-forgets-nested') ? earlier.#found : undefined;
    this.#found = { nested: [], activated: [], ...kept, atStart: this.#discover('added-path-starts-relative') };
    for (const { folder } of this.#found.nested) this.#visited.add(folder);
    if (earlier) this.#rescanForClaude(this.#found);
  }

  get skills(): readonly Named[] {
    this.#named ??= this.#parts.nameSkills(this.#host, this.#found);
    return this.#named;
  }

  /** The agents as they were at the start. Builds differ in when they read them again. */
  get agents(): readonly AgentFile[] {
    if (JSON.stringify(agentFiles(this.#host, this.#plugins)) !== JSON.stringify(this.#agents))
      throw beyond('a change to the agents of a running session');
    return this.#agents;
  }

  /** A process keeps the plugins that it started with, until the user reloads them. A rescan reads their skills again. */
  readPlugins(host: Host = hostOf(this.#host.disk, this.#host, this.#host.deviations)): void {
    this.#plugins = pluginsOf(host);
    assertHostCovered(host, this.#plugins);
    this.#agents = agentFiles(host, this.#plugins);
  }

  get typable(): readonly Named[] {
    return [...this.#remembered, ...this.skills];
  }

  #discover(keepsSpelling: DeviationId): Skill[] {
    const skills = this.#parts.discover(this.#host, this.#plugins);
    return this.#host.deviations.has(keepsSpelling) ? skills.map((skill) => asGiven(this.#host, skill)) : skills;
  }

  /** Nested skills stay as they were first read, and a skill that was activated stays so. */
  rescan({ nested, activated }: Brought = this.#found): void {
    const atStart = this.#discover('added-path-stays-relative');
    const lingers = this.#host.deviations.has('activated-skill-lingers');
    const reread = (old: Skill): Skill | [] =>
      atStart.find(({ path, paths }) => path === old.path && paths.length > 0) ??
      (lingers || old.level === 'nested' ? old : []);
    this.#found = { atStart, nested, activated: activated.flatMap(reread) };
    this.#remembered = [];
    this.#named = undefined;
  }

  /** A build that lets a waiting skill yield keeps, of those with one name, only the last that it finds. */
  get #waiting(): Skill[] {
    const waiting = this.#found.atStart.filter(({ paths }) => paths.length > 0);
    if (!this.#host.deviations.has('waiting-winner-yields')) return waiting;
    return [...new Map(waiting.map((skill) => [skill.name, skill])).values()];
  }

  #rescanForClaude(kept: Brought): void {
    const remembered = this.typable;
    this.rescan(kept);
    this.#remembered = remembered;
  }

  clear(): void {
    this.#visited = new Set();
    this.#rescanForClaude({ nested: [], activated: [] });
  }

  /** Claude has read or changed a file. If that brings any skill, the others are read again too. */
  use(file: string): void {
    const host = this.#host;
    const folders = foldersOnTheWay(host, file).filter((folder) => !this.#visited.has(folder));
    for (const folder of folders) this.#visited.add(folder);
    const owners = folders.filter((folder) => hasNestedSkills(host, folder));
    const nested = [...this.#found.nested, ...owners.flatMap((folder) => this.#parts.nestedSkills(host, folder))];
    const matched = [...this.#waiting, ...nested].filter(
      (skill) => isWaiting(skill, this.#found) && matchesUnder(host.start, skill.paths.join('\n'), file),
    );
    if (owners.length > 0 || matched.length > 0)
      this.rescan({ nested, activated: [...this.#found.activated, ...matched] });
  }
}
