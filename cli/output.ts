import { existsSync, statSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import { assertOpen } from '../harness/lifetime.ts';
import { type Block, visible } from '../reports/blocks.ts';
import type { Suite } from '../reports/junit.ts';
import { toMarkdown } from '../reports/markdown.ts';
import { toTerminal } from '../reports/terminal.ts';
import type { Report } from '../spec/result.ts';
import { endProgress } from './progress.ts';

export type Format = 'terminal' | 'json' | 'markdown' | 'html' | 'junit';

export interface OutputOptions {
  format?: Format;
  out?: string;
}

/** A command's result, in each form that the command offers. */
export interface Forms {
  json: object;
  blocks(format: 'terminal' | 'markdown'): Block[];
  suites?(): Suite[];
  page?: { report: Report; differs?: boolean };
}

const BY_EXTENSION: Record<string, Format> = { '.json': 'json', '.md': 'markdown', '.html': 'html', '.xml': 'junit' };

export function formatOf({ format, out = '' }: OutputOptions): Format {
  return format ?? BY_EXTENSION[extname(out).toLowerCase()] ?? 'terminal';
}

/** Finds out before a long run that its result could not be saved. */
export function assertWritable({ out }: OutputOptions): void {
  if (out === undefined) return;
  if (!existsSync(dirname(out))) throw new Error(`${out}: its folder does not exist`);
  if (statSync(out, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${out}: it is a folder`);
}

async function rendered({ json, blocks, suites, page }: Forms, format: Format, onScreen: boolean): Promise<string> {
  // JSON leaves these as they are, and a terminal acts on them.
  if (format === 'json') return `${JSON.stringify(json, null, 2).replace(/[\x7f-\x9f]/g, visible)}\n`;
  if (format === 'markdown') return toMarkdown(blocks(format));
  if (format === 'junit' && suites) return (await import('../reports/junit.ts')).toJunit(suites());
  if (format === 'html' && page) return (await import('../reports/html/page.tsx')).toHtml(page.report, page.differs);
  if (format !== 'terminal') throw new Error(`this command has no ${format} format`);
  return toTerminal(blocks(format), {
    colour: onScreen && process.stdout.hasColors(),
    columns: onScreen ? process.stdout.columns || undefined : undefined,
  });
}

export async function emit(text: string, { out }: OutputOptions): Promise<void> {
  // What an interrupted run has is no result.
  assertOpen();
  endProgress();
  if (out === undefined) process.stdout.write(text);
  else (await import('../harness/files/text-file.ts')).writeText(out, text);
}

export async function output(forms: Forms, options: OutputOptions): Promise<void> {
  await emit(
    await rendered(forms, formatOf(options), options.out === undefined && process.stdout.isTTY === true),
    options,
  );
}
