import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchFolder } from '../testing/scratch.ts';
import { findPolicy } from './policy.ts';

test.each([
  /^\/Library\/Managed Preferences\/com\.anthropic/,
  /^\/Library\/Managed Preferences\/[^/]+\/com\.anthropic/,
])('a macOS profile at %s is noticed', async (place) => {
  expect(await findPolicy('darwin', (path) => place.test(path))).toMatch(/claudecode\.plist$/);
  expect(await findPolicy('darwin', () => false)).toBeUndefined();
});

test.each(['HKLM', 'HKCU', undefined])('the Windows registry is asked, and has settings under %s', async (hive) => {
  vi.stubEnv('PATH', scratchFolder({ reg: `#!/bin/sh\ncase "$2" in ${hive}*) exit 0;; esac; exit 1` }));
  onTestFinished(() => vi.unstubAllEnvs());
  expect(await findPolicy('win32', () => false)).toBe(hive && `${hive}\\SOFTWARE\\Policies\\ClaudeCode`);
});
