import { visible } from '../reports/blocks.ts';

/** Without a terminal, progress is a line now and then. */
const LOG_INTERVAL_MS = 5_000;

const { stderr } = process;
let lastLogged = performance.now();

export function endProgress(): void {
  if (stderr.isTTY) stderr.write('\r\x1b[K');
}

export function log(line: string): void {
  endProgress();
  stderr.write(`${visible(line)}\n`);
}

export function progress(line: string): void {
  if (stderr.isTTY) stderr.write(`\r\x1b[K${visible(line).slice(0, stderr.columns - 1)}`);
  else if (performance.now() - lastLogged > LOG_INTERVAL_MS) {
    lastLogged = performance.now();
    log(line);
  }
}
