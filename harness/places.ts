import { resolve } from 'node:path';
import envPaths from 'env-paths';

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  linux: '/etc/claude-code',
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

export function systemManagedFolder(platform = process.platform): string | undefined {
  return MANAGED_FOLDERS[platform];
}

export function cacheFolder(): string {
  const chosen = process.env.SKILL_CONFORMANCE_CACHE;
  return chosen ? resolve(chosen) : envPaths('skill-conformance', { suffix: '' }).cache;
}
