import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import type { Provider } from '../../spec/language/providers.ts';
import { isBefore } from '../../support/version.ts';
import { DIALECTS } from '../api/providers.ts';
import type { Sandbox } from './sandbox.ts';

/** Windows programs cannot start without these. */
function windowsBasics(home: string): Record<string, string> {
  if (process.platform !== 'win32') return {};
  const { SystemRoot = '', PATHEXT = '', ComSpec = '' } = process.env;
  return { SystemRoot, PATHEXT, ComSpec, USERPROFILE: home };
}

/** A build's whole environment. Of the user's own, only PATH gets through. */
export function environmentFor(
  sandbox: Sandbox,
  api: string,
  provider: Provider,
  extra: Record<string, string>,
): Record<string, string> {
  const temporary = join(sandbox.root, 'tmp');
  const programs = join(sandbox.home, '.local', 'bin');
  return {
    ...Object.fromEntries(Object.entries(extra).map(([name, value]) => [name, sandbox.real(value)])),
    ...windowsBasics(sandbox.home),
    PATH: [existsSync(programs) && programs, process.env.PATH, dirname(process.execPath)]
      .filter(Boolean)
      .join(delimiter),
    HOME: sandbox.home,
    TMPDIR: temporary,
    CLAUDE_CODE_TMPDIR: temporary,
    ANTHROPIC_BASE_URL: api,
    ...DIALECTS[provider].variables(api),
    ...(extra.CLAUDE_CODE_ENABLE_TELEMETRY && { OTEL_EXPORTER_OTLP_ENDPOINT: api }),
    // The scripted API refuses to relay, so this closes every other way out.
    HTTP_PROXY: api,
    HTTPS_PROXY: api,
    NO_PROXY: '127.0.0.1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    // Without it the terminal looks up outside hosts.
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
    // Without it an orphan keeps running.
    CLAUDE_CODE_MAX_RETRIES: '0',
  };
}

/**
 * A build lives for about a second, in which these spend a fifth of their time on optimising code and collecting garbage.
 * Later ones gain nothing, and a runtime refuses to start with an option that it has dropped.
 */
export function tuningFor(version: string, isShort: boolean): Record<string, string> {
  if (isBefore(version, '2.1.200') || !isBefore(version, '2.1.345')) return {};
  const collector: Record<string, string> = isShort ? { BUN_JSC_useGC: '0' } : { BUN_JSC_gcMaxHeapSize: '400000000' };
  return { BUN_JSC_useDFGJIT: '0', BUN_GC_TIMER_DISABLE: '1', ...collector };
}

const RESERVED = [
  /^(PATH|HOME|USERPROFILE|TMPDIR|XDG_.*|NODE_OPTIONS|BUN_.*|LD_.*|DYLD_.*|DISABLE_AUTOUPDATER)$/,
  /^CLAUDE_(CONFIG_DIR|CODE_(TMPDIR|MAX_RETRIES|DISABLE_NONESSENTIAL_TRAFFIC|DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL))$/,
  /^(HTTPS?|ALL|NO)_PROXY$/,
  /^CLAUDE_CODE_USE_(?!POWERSHELL_TOOL$)/,
  /^CLAUDE_CODE_SKIP_.*_AUTH$|METADATA/,
  /^(ANTHROPIC|CLAUDE|OTEL|AWS)_.*(URL|ENDPOINT|HOST|SOCKET|PROXY|API_KEY|AUTH_TOKEN|OAUTH|_DIR$)/,
];

/** Whether a variable could point a build at another API, or out of its sandbox. */
export function isReservedVariable(name: string): boolean {
  return name.includes('=') || RESERVED.some((pattern) => pattern.test(name.toUpperCase()));
}
