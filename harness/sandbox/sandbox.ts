import * as fs from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join, sep } from 'node:path';
import { HOME, isWithin, SANDBOX } from '../../spec/paths.ts';
import type { Entry } from '../../spec/setup.ts';
import { assertOpen, hold } from '../lifetime.ts';

export const SANDBOX_PREFIX = 'skill-conformance-';
/** The prefix, a pid, a random suffix and one folder of padding. */
const LONGEST_NAME = SANDBOX_PREFIX.length + 20;

/** Where sandboxes go: the temporary folder, unless its path leaves no room to reach the fixed length. */
export function sandboxesFolder(): string {
  const folder = fs.realpathSync(tmpdir());
  return folder.length + LONGEST_NAME <= SANDBOX.length ? folder : fs.realpathSync('/tmp');
}

/** A fresh folder for one scenario. Its methods take paths as traces name them. */
export class Sandbox {
  readonly root: string;
  readonly remove: () => Promise<void>;

  private constructor(top: string) {
    this.root = `${top}${sep}`.padEnd(SANDBOX.length, '_');
    this.remove = hold(() => rm(top, { recursive: true, force: true, maxRetries: 5 }));
    for (const folder of ['home', 'repo', 'tmp']) fs.mkdirSync(join(this.root, folder), { recursive: true });
  }

  static create(): Sandbox {
    assertOpen();
    return new Sandbox(fs.mkdtempSync(join(sandboxesFolder(), `${SANDBOX_PREFIX}${process.pid}-`)));
  }

  get home(): string {
    return this.real(HOME);
  }

  /** A path or text with the sandbox's real path in it. */
  real(text: string): string {
    return text.replaceAll(SANDBOX, () => this.root);
  }

  realJson(json: string): string {
    return json.replaceAll(SANDBOX, () => JSON.stringify(this.root).slice(1, -1));
  }

  /** The reverse of `real` and `realJson`. */
  canonical(text: string): string {
    return text.replaceAll(JSON.stringify(this.root).slice(1, -1), SANDBOX).replaceAll(this.root, SANDBOX);
  }

  /** Null if the file is missing. */
  read(path: string): string | null {
    const file = this.real(path);
    if (!fs.existsSync(file)) return null;
    return fs.statSync(this.#confined(file)).isFile() ? this.canonical(fs.readFileSync(file, 'utf8')) : '';
  }

  write(files: ReadonlyMap<string, Entry | null>): void {
    assertOpen();
    for (const [path, entry] of files) {
      const file = this.real(path);
      fs.mkdirSync(this.#confined(dirname(file)), { recursive: true });
      if (entry === null) fs.rmSync(file, { recursive: true, force: true });
      else if (typeof entry === 'string') this.#writeFile(file, this.real(entry), entry.startsWith('#!'));
      else if ('base64' in entry) this.#writeFile(file, Buffer.from(entry.base64, 'base64'), false);
      else if ('link' in entry) this.#link(file, this.real(entry.link));
      else this.#makeFolder(file, path.endsWith('/repo/.git'));
    }
  }

  /** Builds rank the files that Claude read by their dates. Files written in one instant would tie. */
  dateInOrder(paths: readonly string[]): void {
    const first = Date.now() / 1000 - paths.length;
    for (const [index, path] of paths.entries()) fs.lutimesSync(this.real(path), first + index, first + index);
  }

  #writeFile(file: string, data: string | Buffer, executable: boolean): void {
    fs.writeFileSync(this.#confined(file), data, { mode: executable ? 0o755 : 0o644 });
  }

  #link(file: string, target: string): void {
    fs.rmSync(file, { force: true });
    fs.symlinkSync(target, file);
  }

  #makeFolder(folder: string, asRepository: boolean): void {
    fs.mkdirSync(this.#confined(folder), { recursive: true });
    if (!asRepository) return;
    // All that git needs to accept a repository, without the cost of running it.
    for (const name of ['objects', 'refs']) fs.mkdirSync(join(folder, name), { recursive: true });
    fs.writeFileSync(join(folder, 'HEAD'), 'ref: refs/heads/main\n');
  }

  /** A scripted command may have left a link that leads out. */
  #confined(file: string): string {
    let existing = file;
    while (!fs.lstatSync(existing, { throwIfNoEntry: false })) existing = dirname(existing);
    const target = fs.existsSync(existing) ? fs.realpathSync(existing) : fs.readlinkSync(existing);
    if (!isWithin(target.replaceAll(sep, '/'), this.root.replaceAll(sep, '/'))) {
      throw new Error(`a link on the way to ${basename(file)} leaves the sandbox`);
    }
    return file;
  }
}
