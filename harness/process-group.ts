const GRACE_MS = 2_000;

/** Gives a child a process group of its own, so that what a wrapper script starts can be stopped with it. */
export const OWN_GROUP = { detached: process.platform !== 'win32' } as const;

/** A process, which settles when it has ended. */
export type Child = PromiseLike<unknown> & { pid?: number; exitCode?: number | null; signalCode?: string | null };

/** Gives the way to stop a child and its group. Once it has ended its pid may be another's, and is never signalled. */
export function stopperOf(child: Child): () => Promise<void> {
  let isOver = false;

  function signal(name: NodeJS.Signals): void {
    const hasExited = (child.exitCode ?? child.signalCode ?? undefined) !== undefined;
    if (isOver || child.pid === undefined || (hasExited && !OWN_GROUP.detached)) return;
    try {
      process.kill(OWN_GROUP.detached ? -child.pid : child.pid, name);
    } catch {
      // It has just ended.
    }
  }

  const ended = Promise.resolve(child).then(() => {
    // What it left running in its group goes with it.
    if (OWN_GROUP.detached) signal('SIGKILL');
    isOver = true;
  });

  // SIGTERM comes first: SIGKILL would orphan a build's shell commands.
  return async () => {
    for (const name of ['SIGTERM', 'SIGKILL'] as const) {
      signal(name);
      if (await withDeadline(ended, GRACE_MS)) return;
    }
  };
}

/** Whether `event` happened in time. */
export function withDeadline(event: Promise<unknown>, ms: number): Promise<boolean> {
  let timer: NodeJS.Timeout;
  const late = new Promise<boolean>((resolve) => {
    timer = setTimeout(resolve, ms, false);
  });
  return Promise.race([event.then(() => true), late]).finally(() => clearTimeout(timer));
}
