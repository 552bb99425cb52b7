import * as fs from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';

// A build may leave links that lead out of its sandbox, and may change them while the harness is at work.

const MOST_LINKS = 40;

function assertWithin(path: string, root: string, asked: string): void {
  if (path !== root && !path.startsWith(root + sep))
    throw new Error(`a link on the way to ${basename(asked)} leaves the sandbox`);
}

/** The path with every link followed, as far as it exists. */
function followed(path: string, hops = 0): string {
  if (fs.existsSync(path)) return fs.realpathSync.native(path);
  if (hops > MOST_LINKS) throw new Error(`the links on the way to ${basename(path)} go round in a circle`);
  const place = join(followed(dirname(path), hops), basename(path));
  const isLink = fs.lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? followed(resolve(dirname(place), fs.readlinkSync(place)), hops + 1) : place;
}

/** Makes a folder if need be. On Linux, `work` gets a path to it that no change of links can redirect. */
function inFolder<T>(folder: string, root: string, work: (pinned: string) => T): T {
  assertWithin(folder, root, folder);
  if (!fs.existsSync(folder)) inFolder(dirname(folder), root, (parent) => fs.mkdirSync(join(parent, basename(folder))));
  if (process.platform !== 'linux') return work(folder);
  const descriptor = fs.openSync(folder, fs.constants.O_DIRECTORY);
  try {
    const pinned = `/proc/self/fd/${descriptor}`;
    assertWithin(fs.readlinkSync(pinned), root, folder);
    return work(pinned);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Works on the entry at a path, which may itself be a link. */
export function atEntry<T>(path: string, root: string, work: (entry: string) => T): T {
  const folder = followed(dirname(path));
  assertWithin(folder, root, path);
  return inFolder(folder, root, (pinned) => work(join(pinned, basename(path))));
}

export function makeFolder(path: string, root: string): void {
  inFolder(followed(path), root, () => {});
}

/** Works on the file that a path leads to. It is opened so that a pipe cannot hold the harness up. */
export function withFile<T>(
  path: string,
  root: string,
  flags: number,
  mode: number,
  work: (descriptor: number) => T,
): T {
  const { O_NOFOLLOW = 0, O_NONBLOCK = 0 } = fs.constants;
  const descriptor = atEntry(followed(path), root, (entry) =>
    fs.openSync(entry, flags | O_NOFOLLOW | O_NONBLOCK, mode),
  );
  try {
    return work(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
