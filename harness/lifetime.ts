const releases = new Set<() => Promise<void>>();
let closing = false;

/** Registers a process or folder to release when the program is interrupted. The result releases it once. */
export function hold(release: () => Promise<void>): () => Promise<void> {
  let released: Promise<void> | undefined;
  const once = (): Promise<void> => {
    released ??= release().finally(() => releases.delete(once));
    return released;
  };
  releases.add(once);
  return once;
}

export function assertOpen(): void {
  if (closing) throw new Error('interrupted');
}

export function isClosing(): boolean {
  return closing;
}

/** Newest first, so that a process has ended before its folder goes. */
export async function releaseAll(): Promise<void> {
  closing = true;
  while (releases.size > 0)
    await [...releases]
      .at(-1)?.()
      .catch(() => {});
}
