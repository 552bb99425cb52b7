import { posix } from 'node:path';
import { Unobservable } from '../../spec/language/subject.ts';
import { type MemoryDisk, parentOf } from './disk.ts';
import type { Host } from './settings.ts';

export interface SimpleCommand {
  text: string;
  /** A `script` is a file that does nothing but echo its `words`, one a line. */
  program: 'echo' | 'cat' | 'touch' | 'script';
  words: string[];
  /** The files that it reads or writes. */
  files: string[];
}

const SIMPLE = /^(echo|cat|touch)((?: +[\p{L}\d_./][\p{L}\d_./-]*)*)$/u;

function scriptAt({ disk, start }: Host, text: string): SimpleCommand | undefined {
  const file = /^\.?\/[\w./-]+$/.test(text) ? disk.read(posix.resolve(start, text)) : undefined;
  const [, lines] = /^#!\/bin\/sh\n((?:echo \w[\w -]*\n)+)$/.exec(file ?? '') ?? [];
  const words = lines?.match(/(?<=^echo ).*/gm)?.map((line) => line.split(/ +/).join(' ').trim());
  return words && { text, program: 'script', words, files: [] };
}

/** The commands in a script. The model has no shell, so anything but plain echo, cat and touch is beyond it. */
export function parseScript(host: Host, script: string): SimpleCommand[] {
  return script.split(/\s*[;\n]\s*/).map((text) => {
    const file = scriptAt(host, text);
    if (file) return file;
    const [, program, rest = ''] = SIMPLE.exec(text) ?? [];
    const words = rest.split(' ').filter(Boolean);
    if (!program || (program !== 'echo' && words.length === 0))
      throw new Unobservable('the model runs only plain echo, cat and touch');
    const files = program === 'echo' ? [] : words.map((word) => posix.resolve(host.start, word));
    return { text, program: program as SimpleCommand['program'], words, files };
  });
}

function runOne(disk: MemoryDisk, { program, words, files }: SimpleCommand): string | undefined {
  if (program === 'echo') return `${words.join(' ')}\n`;
  if (program === 'script') return `${words.join('\n')}\n`;
  if (program === 'cat') {
    const texts = files.map((file) => disk.read(file));
    return texts.includes(undefined) ? undefined : texts.join('');
  }
  if (!files.every((file) => disk.exists(parentOf(file)))) return undefined;
  disk.write(Object.fromEntries(files.filter((file) => !disk.exists(file)).map((file) => [file, ''])));
  return '';
}

/** What the script prints, or undefined if its last command fails. */
export function runScript(disk: MemoryDisk, commands: readonly SimpleCommand[]): string | undefined {
  const outputs = commands.map((command) => runOne(disk, command));
  return outputs.at(-1) === undefined ? undefined : outputs.join('');
}
