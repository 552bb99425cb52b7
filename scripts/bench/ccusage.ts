import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';

// Only the benchmark needs it, so it is not a dependency.
const RELEASE = 'ccusage@20.0.24';
const PREFIX = resolve('node_modules/.cache/ccusage');

export async function fetchCcusage(): Promise<void> {
  await execa('npm', ['install', '--prefix', PREFIX, '--no-package-lock', '--ignore-scripts', RELEASE]);
}

export function ccusageEntry(): string {
  const folder = join(PREFIX, 'node_modules/ccusage');
  return join(folder, JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')).bin.ccusage);
}
