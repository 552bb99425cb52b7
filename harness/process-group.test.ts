import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { OWN_GROUP, stopperOf } from './process-group.ts';

test("a process that has ended is not signalled, since its pid may be another's by then", async () => {
  const child = execa('true', OWN_GROUP);
  const stop = stopperOf(child);
  await child;
  await new Promise(setImmediate);
  const kill = vi.spyOn(process, 'kill');
  onTestFinished(() => kill.mockRestore());
  await stop();
  expect(kill).not.toHaveBeenCalled();
});
