import { expectationsOf, type Step } from '../../spec/language/scenario.ts';
import type { Driver, Waiter } from '../drivers/driver.ts';

// The waits for something that may rightly never come, and so need a deadline.

/** A build takes up to 4.5 s to notice a change. Silence has no event to wait for. */
const SILENCE_MS = 6_000;
/** A change made before the watcher has started is missed, so one that goes unnoticed this long is made again. */
const WATCH_MS = [10_000, 20_000];
const [SAVE_MS, SAVE_POLL_MS] = [2_000, 20];

/** Makes a step's change, and tells whether the build notices it by itself. */
export async function isNoticed(step: Step, change: () => void, driver: Driver): Promise<boolean> {
  const isSilenceExpected = expectationsOf(step).some(({ announced }) => announced === false);
  for (const deadline of isSilenceExpected ? [SILENCE_MS] : WATCH_MS)
    if (await driver.announcement(change, deadline)) return true;
  return false;
}

/** A session that was cleared or moved is saved elsewhere, so its answer never comes into this transcript. */
export async function untilSaved(answer: string, transcript: () => string | null, waiter: Waiter): Promise<void> {
  const looking = setInterval(() => waiter.notify(), SAVE_POLL_MS);
  await waiter.within(SAVE_MS, () => transcript()?.includes(answer) === true).finally(() => clearInterval(looking));
}
