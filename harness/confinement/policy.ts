import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { execa } from 'execa';
import { systemManagedFolder } from '../places.ts';

const PREFERENCES = '/Library/Managed Preferences';
const PLIST = 'com.anthropic.claudecode.plist';
const REGISTRY_KEYS = ['HKLM', 'HKCU'].map((hive) => `${hive}\\SOFTWARE\\Policies\\ClaudeCode`);

export function isPolicyApplied(): boolean {
  return process.env.SKILL_CONFORMANCE_MANAGED === 'apply';
}

/** Where this machine has managed settings, if it has. They may run hooks, or name another API. */
export async function findPolicy(platform = process.platform, exists = existsSync): Promise<string | undefined> {
  const files = [
    systemManagedFolder(platform),
    ...(platform === 'darwin' ? [`${PREFERENCES}/${PLIST}`, `${PREFERENCES}/${userInfo().username}/${PLIST}`] : []),
    // Where older builds look.
    ...(platform === 'win32' ? ['C:\\ProgramData\\ClaudeCode'] : []),
  ];
  const file = files.find((path) => path && exists(path));
  if (file || platform !== 'win32') return file;
  const answers = await Promise.all(
    REGISTRY_KEYS.map((key) => execa('reg', ['query', key, '/v', 'Settings'], { reject: false })),
  );
  return REGISTRY_KEYS.find((_, index) => !answers[index]?.failed);
}

let found: Promise<string | undefined> | undefined;

export async function policyToHide(): Promise<string | undefined> {
  found ??= findPolicy();
  return isPolicyApplied() ? undefined : found;
}
