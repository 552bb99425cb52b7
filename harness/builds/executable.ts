import { existsSync, realpathSync } from 'node:fs';
import { execa } from 'execa';
import { isVersion } from '../../spec/version.ts';
import { hold } from '../lifetime.ts';
import { OWN_GROUP, stopGroup, withDeadline } from '../process-group.ts';
import { environmentFor } from '../sandbox/environment.ts';
import { Sandbox } from '../sandbox/sandbox.ts';
import { versionIn } from '../wording.ts';
import { fetchBuild } from './cache.ts';
import { latestVersion } from './registry.ts';

export interface Executable {
  /** The program and the arguments before the build's own. */
  command: [string, ...string[]];
  version: string;
}

/** The discard port: asking for a version needs no API. */
const NO_API = 'http://127.0.0.1:9';

function commandFor(path: string): Executable['command'] {
  return /\.[cm]?js$/.test(path) ? [process.execPath, path] : [path];
}

async function askVersion([program, ...args]: Executable['command'], name: string, timeout: number): Promise<string> {
  const sandbox = Sandbox.create();
  const child = execa(program, [...args, '--version'], {
    ...OWN_GROUP,
    cwd: sandbox.root,
    env: environmentFor(sandbox, NO_API, 'anthropic', {}),
    extendEnv: false,
    stdin: 'ignore',
    reject: false,
    maxBuffer: 1_000_000,
  });
  const stop = hold(() => stopGroup(child.pid, child));
  try {
    if (!(await withDeadline(child, timeout)))
      throw new Error(`${name} hung: no answer to --version in ${timeout / 1000} s`);
    const result = await child;
    const version = versionIn(result.stdout ?? '');
    if (version) return version;
    if (result.code) throw new Error(`${name} cannot be run (${result.code})`);
    throw new Error(`${name} is not Claude Code: --version did not answer with a version of it`);
  } finally {
    await stop();
    await sandbox.remove();
  }
}

/** `name` is a version, `latest` or a path. */
export async function findExecutable(name: string, timeout: number, log: (line: string) => void): Promise<Executable> {
  if (name === 'latest' || isVersion(name)) {
    const version = name === 'latest' ? await latestVersion() : name;
    const build = await fetchBuild(version, () => log(`Fetching Claude Code ${version} from npm`));
    return { command: commandFor(build.path), version };
  }
  if (!existsSync(name)) {
    throw new Error(
      `${name} is no subject: give model, model@VERSION, a version, latest, or the path of an executable`,
    );
  }
  // An installer updates Claude Code by moving a link, which must not change the subject in mid-run.
  const command = commandFor(realpathSync(name));
  return { command, version: await askVersion(command, name, timeout) };
}
