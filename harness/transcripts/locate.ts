import { existsSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { type Walk, walk } from '../files/walk.ts';

/** Builds cut a longer folder name here, and add a hash. */
const LONGEST_SLUG = 200;

export function configFolder(): string {
  return resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'));
}

export function slugOf(project: string): string {
  return project.normalize().replace(/[^a-zA-Z0-9]/g, '-');
}

/** The folders with the sessions of a project folder, or else of the nearest parent in its repository that has any. */
export function sessionFolders(project: string): string[] {
  const projects = join(configFolder(), 'projects');
  const slug = slugOf(project);
  const isOwn = (name: string): boolean =>
    name === slug || (slug.length > LONGEST_SLUG && name.startsWith(slug.slice(0, LONGEST_SLUG)));
  const own = (existsSync(projects) ? readdirSync(projects) : []).filter(isOwn).map((name) => join(projects, name));
  const isInRepository = (folder: string): boolean =>
    existsSync(join(folder, '.git')) || (dirname(folder) !== folder && isInRepository(dirname(folder)));
  return own.length > 0 || existsSync(join(project, '.git')) || !isInRepository(project)
    ? own
    : sessionFolders(dirname(project));
}

export function transcriptsAt(path: string): Walk {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error(`${path}: no such file or folder`);
  if (stats.isFile()) return { files: [path], skipped: [], unreadable: [] };
  if (!stats.isDirectory()) throw new Error(`${path}: it is neither a file nor a folder`);
  return walk(path, /\.jsonl$/i);
}

export function latestSession(project: string): string | undefined {
  const files = sessionFolders(project).flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => /^(?!agent-).*\.jsonl$/.test(name))
      .map((name) => join(folder, name)),
  );
  const dated = files
    .map((file) => ({ file, stats: statSync(file, { throwIfNoEntry: false }) }))
    .filter(({ stats }) => stats?.size);
  return dated.sort((a, b) => (b.stats?.mtimeMs ?? 0) - (a.stats?.mtimeMs ?? 0))[0]?.file;
}
