import { closeSync, openSync, readSync } from 'node:fs';

/** A line with a pasted picture has a few megabytes. Parsing a much longer one would take several times its size. */
export const LONGEST_LINE = 32_000_000;
/** Small enough to stay in the processor's cache for every pass over it. */
const CHUNK = 1 << 18;
const NEWLINE = 10;

let shared = Buffer.allocUnsafe(CHUNK);

/**
 * Gives a file as runs of whole lines, each valid until the next. A line over the limit comes as `undefined`.
 * `visit` returns false to stop.
 */
export function readLines(file: string, visit: (lines: Buffer | undefined) => boolean): void {
  const descriptor = openSync(file, 'r');
  try {
    let [filled, skipping] = [0, false];
    for (;;) {
      if (filled === shared.length) shared = Buffer.concat([shared], Math.min(2 * filled, LONGEST_LINE + CHUNK));
      const read = readSync(descriptor, shared, filled, Math.min(CHUNK, shared.length - filled), null);
      const fresh = shared.subarray(filled, filled + read);
      const newline = fresh.lastIndexOf(NEWLINE);
      const end = read === 0 ? filled : newline < 0 ? 0 : filled + newline + 1;
      filled += read;
      if (end === 0 && filled > LONGEST_LINE) {
        if (!skipping && !visit(undefined)) return;
        [filled, skipping] = [0, true];
      } else if (end > 0) {
        const start = skipping ? shared.subarray(0, end).indexOf(NEWLINE) + 1 || end : 0;
        if (!visit(shared.subarray(start, end))) return;
        shared.copyWithin(0, end, filled);
        [filled, skipping] = [filled - end, false];
      }
      if (read === 0) return;
    }
  } finally {
    closeSync(descriptor);
  }
}

const [OPEN, CLOSE, SPACE, QUOTE, BACKSLASH] = [0x7b, 0x7d, 0x20, 0x22, 0x5c];
const BOM = Buffer.from('\ufeff');

/** Parsed, a byte of structure takes about a hundred. */
const MOST_STRUCTURE = 1_000_000;

/** Whether a line has more outside its strings than can be parsed in little memory. */
export function isTooIntricate(line: Buffer): boolean {
  if (line.length <= MOST_STRUCTURE) return false;
  let [structure, inString] = [0, false];
  for (let at = 0; at < line.length; at++) {
    if (line[at] === QUOTE) inString = !inString;
    else if (line[at] === BACKSLASH) at++;
    else if (!inString) structure++;
  }
  return structure > MOST_STRUCTURE;
}

/** Calls `visit` for each line, without the white space around it. A whole one has the braces of a JSON object. */
export function eachLine(lines: Buffer, visit: (start: number, end: number, whole: boolean) => void): void {
  for (let next = lines.subarray(0, 3).equals(BOM) ? 3 : 0; next < lines.length; ) {
    let start = next;
    const newline = lines.indexOf(NEWLINE, start);
    let end = newline < 0 ? lines.length : newline;
    next = end + 1;
    while (start < end && (lines[start] as number) <= SPACE) start++;
    while (start < end && (lines[end - 1] as number) <= SPACE) end--;
    visit(start, end, lines[start] === OPEN && lines[end - 1] === CLOSE);
  }
}
