import { execa } from 'execa';
import { OffScript } from '../../spec/language/subject.ts';
import type { Start } from '../confinement/confinement.ts';
import type { Waiter } from '../drivers/driver.ts';
import { assertOpen, hold } from '../lifetime.ts';
import { OWN_GROUP, stopperOf } from '../process-group.ts';

const OUTPUT_LIMIT = 1_000_000;

/** Runs the build's `plugin` subcommand to its end, and gives what it printed. */
export async function runPluginCommand(
  { command: [program = '', ...args], cwd, env }: Start,
  waiter: Waiter,
  mayFail: boolean,
): Promise<string> {
  assertOpen();
  const child = execa(program, args, {
    ...OWN_GROUP,
    cwd,
    env,
    extendEnv: false,
    reject: false,
    stdin: 'ignore',
    all: true,
    maxBuffer: OUTPUT_LIMIT,
  });
  const stop = hold(stopperOf(child));
  let hasEnded = false;
  void child.then(() => {
    hasEnded = true;
    waiter.progress();
  });
  await waiter.until('the end of the plugin command', () => hasEnded).finally(stop);
  const { failed, exitCode, all = '' } = await child;
  if (failed && !(mayFail && exitCode === 1))
    throw new OffScript(`the plugin command failed: ${all.trim().split('\n').at(-1)?.slice(0, 300)}`);
  return all;
}
