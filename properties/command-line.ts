import { quote } from 'shell-quote';

/** A command of this tool that can be pasted into a shell. */
export function commandLine(...words: string[]): string {
  return ['skill-conformance', ...words.map((word) => (/^[\w@./:=-]+$/.test(word) ? word : quote([word])))].join(' ');
}
