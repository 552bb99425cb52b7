import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { MANAGED } from '../../spec/paths.ts';
import { Unobservable } from '../../spec/subject.ts';
import { systemManagedFolder } from '../places.ts';
import type { Sandbox } from './sandbox.ts';

// A read-only layer over /etc, seen by this one process and its children.
const OVERLAY = 'mount -t overlay overlay -o "lowerdir=$0:/etc" /etc && exec "$@"';

let namespacesWork: Promise<boolean> | undefined;

/**
 * The command to put before a build's so that its managed folder is the sandbox's. That serves scenarios with managed
 * files, and keeps this machine's own managed settings, with their hooks and endpoints, away from every other.
 */
export async function managedPrefix(sandbox: Sandbox, wanted: boolean): Promise<string[]> {
  const system = systemManagedFolder();
  const mustHide = system !== undefined && existsSync(system) && process.env.SKILL_CONFORMANCE_MANAGED !== 'apply';
  if (!wanted && !mustHide) return [];
  const layer = join(sandbox.root, 'etc');
  const args = ['--map-root-user', '--mount', 'sh', '-c', OVERLAY, layer];
  if (process.platform === 'linux') {
    for (const folder of [layer, sandbox.real(MANAGED)]) mkdirSync(folder, { recursive: true });
    symlinkSync(sandbox.real(MANAGED), join(layer, 'claude-code'));
    namespacesWork ??= execa('unshare', [...args, 'true'], { reject: false }).then((result) => !result.failed);
    if (await namespacesWork) return ['unshare', ...args];
  }
  if (wanted) throw new Unobservable('managed files need a private mount namespace, which this machine does not offer');
  throw new Error(
    'this machine has managed Claude Code settings that cannot be hidden from the build; ' +
      'run in a container, or set SKILL_CONFORMANCE_MANAGED=apply to let them apply',
  );
}
