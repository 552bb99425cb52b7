import { PINNED_MODEL } from '../spec/scenario.ts';
import { flagValues, type Host } from './settings.ts';

const USUAL_WINDOW = 200_000;
const EXTENDED_WINDOW = 1_000_000;
const LEAST_WINDOW = 100_000;
/** Room for the summary. */
const RESERVE = 33_000;

export function sessionModel(host: Host): string {
  return flagValues(host, '--model').at(-1) ?? PINNED_MODEL;
}

export function modelWindow(host: Host): number {
  return sessionModel(host).endsWith('[1m]') ? EXTENDED_WINDOW : USUAL_WINDOW;
}

/** `200000`, `200k`, `200` or `1M`. */
function sizeOf(text: string): number {
  const count = Number.parseFloat(text);
  if (/m$/i.test(text)) return count * 1_000_000;
  return /k$/i.test(text) || count <= 1_000 ? count * 1_000 : count;
}

function chosenWindow(host: Host): number | undefined {
  const variable = host.env.CLAUDE_CODE_AUTO_COMPACT_WINDOW;
  if (variable)
    return host.deviations.has('window-variable-takes-suffix') ? sizeOf(variable) : Number.parseInt(variable, 10);
  const flag = flagValues(host, '--autocompact').at(-1);
  if (flag === undefined) return host.settings.values.autoCompactWindow;
  return flag === 'auto' ? undefined : sizeOf(flag);
}

/** Whether a conversation of this many tokens is compacted before the next request. */
export function isFull(host: Host, tokens: number): boolean {
  if (host.env.DISABLE_AUTO_COMPACT || host.settings.values.autoCompactEnabled === false) return false;
  const window = Math.min(Math.max(chosenWindow(host) ?? Infinity, LEAST_WINDOW), modelWindow(host));
  return tokens >= window - RESERVE;
}
