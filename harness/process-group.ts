const GRACE_MS = 2_000;

/** Gives a child a process group of its own, so that what a wrapper script starts can be stopped with it. */
export const OWN_GROUP = { detached: process.platform !== 'win32' } as const;

export function signalGroup(pid: number | undefined, signal: NodeJS.Signals): void {
  try {
    if (pid !== undefined) process.kill(OWN_GROUP.detached ? -pid : pid, signal);
  } catch {
    // It has ended already.
  }
}

/** SIGTERM comes first: SIGKILL would orphan a build's shell commands. */
export async function stopGroup(pid: number | undefined, ended: Promise<unknown>): Promise<void> {
  signalGroup(pid, 'SIGTERM');
  await withDeadline(ended, GRACE_MS);
  signalGroup(pid, 'SIGKILL');
  await withDeadline(ended, GRACE_MS);
}

/** Whether `event` happened in time. */
export function withDeadline(event: Promise<unknown>, ms: number): Promise<boolean> {
  let timer: NodeJS.Timeout;
  const late = new Promise<boolean>((resolve) => {
    timer = setTimeout(resolve, ms, false);
  });
  return Promise.race([event.then(() => true), late]).finally(() => clearTimeout(timer));
}
