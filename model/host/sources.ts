import type { Disk } from '../../spec/language/disk.ts';
import { isWithin } from '../../spec/language/paths.ts';
import { flagValues, type Launch } from './settings.ts';

const CONFIGURATION = /\/(CLAUDE\.md|\.claude\/(settings(\.local)?\.json|(skills|commands|agents|rules)(\/.*)?))$/;

function sourceOf({ config, managed }: Launch, path: string): 'user' | 'project' | 'local' | undefined {
  if (!CONFIGURATION.test(path) || isWithin(path, managed)) return undefined;
  if (isWithin(path, config)) return 'user';
  return path.endsWith('/settings.local.json') ? 'local' : 'project';
}

/** The disk without the settings, skills, agents and memory of the sources that `--setting-sources` leaves out. */
export function underSources(disk: Disk, launch: Launch): Disk {
  const sources = flagValues(launch, '--setting-sources').at(-1)?.split(',');
  if (!sources) return disk;
  const isRead = (path: string): boolean => {
    const source = sourceOf(launch, path);
    return !source || sources.includes(source);
  };
  return {
    read: (path) => (isRead(path) ? disk.read(path) : undefined),
    list: (folder) => (isRead(folder) ? disk.list(folder) : []),
    exists: (path) => isRead(path) && disk.exists(path),
    realPath: (path) => disk.realPath(path),
  };
}
