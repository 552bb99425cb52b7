import { readdir, readlink, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isWithin } from '../../spec/paths.ts';
import { isAlive } from '../lifetime.ts';
import { signalGroup } from '../process-group.ts';
import { SANDBOX_PREFIX, sandboxesFolder } from './sandbox.ts';

const SANDBOX_NAME = new RegExp(`^${SANDBOX_PREFIX}(\\d+)-[A-Za-z0-9]{6}$`);

/** Only Linux tells a process's folder. Elsewhere a build ends by itself, once its input closes. */
async function stopProcessesIn(folders: string[]): Promise<void> {
  const pids = (await readdir('/proc').catch(() => [])).filter((name) => /^\d+$/.test(name));
  for (const pid of pids) {
    const cwd = await readlink(`/proc/${pid}/cwd`).catch(() => '');
    if (folders.some((folder) => isWithin(cwd, folder))) signalGroup(Number(pid), 'SIGKILL');
  }
}

/** Removes what a run that was killed left behind. */
export async function sweepSandboxes(): Promise<void> {
  const parent = sandboxesFolder();
  const abandoned = (await readdir(parent))
    .filter((name) => !isAlive(Number(SANDBOX_NAME.exec(name)?.[1] ?? process.pid)))
    .map((name) => join(parent, name));
  if (abandoned.length === 0) return;
  await stopProcessesIn(abandoned);
  // Another user's sandbox is not ours to remove.
  await Promise.allSettled(abandoned.map((folder) => rm(folder, { recursive: true, force: true, maxRetries: 5 })));
}
