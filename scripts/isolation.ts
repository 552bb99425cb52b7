import { execa } from 'execa';

const LOOPBACK_ONLY = ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

/** Runs a command where loopback is the only network, if this machine can. Under `.ci/run` it must. Gives the exit code. */
export async function runIsolated(program: string, args: string[]): Promise<number> {
  const canIsolate = !(await execa('unshare', [...LOOPBACK_ONLY, 'true'], { reject: false })).failed;
  if (!canIsolate && process.env.REQUIRE_NAMESPACES)
    throw new Error('CI needs `unshare` and `ip`, to keep builds off the network');
  if (!canIsolate) console.error('No network namespace here: only their own settings keep the builds on loopback.');
  const options = { stdio: 'inherit', preferLocal: true, reject: false } as const;
  const result = await (canIsolate
    ? execa('unshare', [...LOOPBACK_ONLY, program, ...args], options)
    : execa(program, args, options));
  return result.exitCode ?? 1;
}
