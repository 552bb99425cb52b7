import type { Disk } from '../../spec/language/disk.ts';
import { isWithin } from '../../spec/language/paths.ts';
import type { Changes } from '../../spec/language/setup.ts';

const MOST_LINKS = 40;

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export class MemoryDisk implements Disk {
  readonly #files = new Map<string, string>();
  readonly #dates = new Map<string, number>();
  #clock = 0;
  readonly #links = new Map<string, string>();
  readonly #folders = new Map<string, Set<string>>();

  write(files: Changes): void {
    for (const [path, entry] of Object.entries(files)) {
      const place = `${this.realPath(parentOf(path))}/${nameOf(path)}`;
      if (entry === null) this.#remove(place);
      else if (typeof entry === 'string') this.#save(this.realPath(place), entry);
      else if ('base64' in entry) this.#save(place, Buffer.from(entry.base64, 'base64').toString());
      else if ('link' in entry) this.#links.set(this.#enter(place), entry.link);
      else this.#folders.set(this.#enter(place), this.#folders.get(place) ?? new Set());
    }
  }

  #save(path: string, text: string): void {
    this.#files.set(this.#enter(path), text);
    this.#dates.set(path, this.now());
  }

  /** Later each time that it is asked. */
  now(): number {
    return ++this.#clock;
  }

  dateOf(path: string): number {
    return this.#dates.get(this.realPath(path)) ?? 0;
  }

  #enter(path: string): string {
    const parent = parentOf(path);
    const siblings = this.#folders.get(parent) ?? new Set();
    if (siblings.size === 0 && parent) this.#enter(parent);
    this.#folders.set(parent, siblings.add(nameOf(path)));
    return path;
  }

  #remove(path: string): void {
    for (const name of this.#folders.get(path) ?? []) this.#remove(`${path}/${name}`);
    for (const entries of [this.#files, this.#links, this.#folders]) entries.delete(path);
    this.#folders.get(parentOf(path))?.delete(nameOf(path));
  }

  realPath(path: string): string {
    if (this.#links.size === 0) return path;
    let real = path;
    for (let hops = 0; hops < MOST_LINKS; hops++) {
      const link = [...this.#links].find(([from]) => isWithin(real, from));
      if (!link) break;
      real = link[1] + real.slice(link[0].length);
    }
    return real;
  }

  read(path: string): string | undefined {
    return this.#files.get(this.realPath(path));
  }

  list(folder: string): string[] {
    const names = this.#folders.get(this.realPath(folder));
    return names ? [...names].sort() : [];
  }

  exists(path: string): boolean {
    const real = this.realPath(path);
    return this.#files.has(real) || this.#folders.has(real);
  }
}
