import { existsSync, mkdirSync, readFileSync, symlinkSync, watch } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import which from 'which';
import { cacheFolder } from '../../harness/places.ts';
import { scratchFolder } from '../../harness/testing/scratch.ts';

export const ROOT = resolve(import.meta.dirname, '../..');
const TOOLS = 'sh bash env git cat touch mkdir sleep yes node npm unshare mount'
  .split(' ')
  .flatMap((name) => which.sync(name, { nothrow: true }) ?? []);

/** Runs the built command with a scratch home and a PATH that has no claude on it. `under` is a command that starts it. */
export function cli(args, { env = {}, path, cwd = ROOT, under = [] } = {}) {
  const scratch = scratchFolder();
  const tools = join(scratch, 'bin');
  mkdirSync(tools);
  for (const tool of TOOLS) symlinkSync(tool, join(tools, basename(tool)));
  const [program, ...rest] = [...under, process.execPath, join(ROOT, 'bin/skill-conformance.js'), ...args];
  return execa(program, rest, {
    cwd,
    reject: false,
    extendEnv: false,
    env: {
      HOME: scratch,
      PATH: [path, tools].filter(Boolean).join(':'),
      SKILL_CONFORMANCE_CACHE: cacheFolder(),
      ...env,
    },
  });
}

export async function cliJson(args, options) {
  const { stdout, stderr, exitCode } = await cli([...args, '--format', 'json'], options);
  expect(stdout, stderr).toMatch(/^\{/);
  return { ...JSON.parse(stdout), exitCode };
}

/** The text of a file, once something has been written to it. */
export function written(file) {
  return new Promise((done) => {
    const look = () => {
      if (!existsSync(file) || !readFileSync(file, 'utf8')) return;
      watcher.close();
      done(readFileSync(file, 'utf8'));
    };
    const watcher = watch(dirname(file), look);
    look();
  });
}

/** A process that nobody has reaped yet is over too. */
export function isRunning(pid) {
  return existsSync(`/proc/${pid}/stat`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
}
