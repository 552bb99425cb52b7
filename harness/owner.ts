import { createHash } from 'node:crypto';
import { existsSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';

const PID_NAMESPACE = '/proc/self/ns/pid';

/** A pid means something only on its machine and in its namespace, and folders are shared beyond both. */
const PLACE = createHash('sha256')
  .update(`${hostname()} ${existsSync(PID_NAMESPACE) ? readlinkSync(PID_NAMESPACE) : ''}`)
  .digest('hex')
  .slice(0, 12);

/** Names this process on what it leaves on disk. */
export const OWNER = `${process.pid}-${PLACE}`;

/** Whether the process that a name stands for has provably ended. */
export function hasEnded(owner: string): boolean {
  const [pid, place] = owner.split('-');
  if (place !== PLACE) return false;
  try {
    return !process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}
