import { parse } from 'yaml';
import { perText } from '../../support/memo.ts';
import type { Deviations } from '../deviations.ts';

export type Fields = Readonly<Record<string, unknown>>;

export interface Document {
  fields: Fields;
  body: string;
  /** Why the header that the author wrote, or part of it, has no effect. */
  flaw?: 'malformed' | 'not-first' | 'unclosed' | 'cut-short';
}

const OPENING = /^---\s*\n/;
const CLOSING = /(?<=^|\n)---(?=\s|$)\s*/;
const ANY_DASHES = /---\s*/;
const HIDING = 'disable-model-invocation';
const MAY_HIDE = /disable-model-invocation(?!: *(false|no)\b)/;

/** Undefined if the text is not valid YAML. */
const parseFields = perText((yaml): Fields | undefined => {
  try {
    const value: unknown = parse(yaml, { uniqueKeys: false, logLevel: 'error' });
    return typeof value === 'object' ? { ...value } : {};
  } catch {
    return undefined;
  }
});

function needsQuotes(value: string, endsWithReturn: boolean, deviations: Deviations): boolean {
  if (/^(["']).*\1$/.test(value) || (/^\[.*\]$/.test(value) && parseFields(value))) return false;
  if (endsWithReturn) return value.includes(': ') && !deviations.has('no-repair-with-crlf');
  return /[{}[\]*&#!|>%@`]|: /.test(value);
}

/** Quotes the values that YAML would choke on, and indents with spaces. */
function repaired(yaml: string, deviations: Deviations): string {
  return yaml
    .replace(/^\t/gm, ' ')
    .replace(/^([a-zA-Z_-]+):[ \t]+(.+)(\r?)/gm, (line, key: string, value: string, ending: string) =>
      needsQuotes(value, ending !== '', deviations) ? `${key}: ${JSON.stringify(value)}` : line,
    );
}

/** Of a header after white space, some builds heed one field. If they cannot read the header, any value but a false one is enough. */
function lateFields(text: string, deviations: Deviations): Fields {
  if (!deviations.has('late-header-hides')) return {};
  const { fields, body } = parseDocument(text, deviations);
  const isRead = Object.keys(fields).length > 0;
  return { [HIDING]: isRead ? fields[HIDING] : MAY_HIDE.test(text.slice(0, text.length - body.length)) };
}

export function parseDocument(file: string, deviations: Deviations): Document {
  const text = deviations.has('bom-hides-header') ? file : file.replace(/^\ufeff/, '');
  const [opening] = OPENING.exec(text) ?? [];
  if (!opening && !OPENING.test(text.trimStart())) return { fields: {}, body: text };
  if (!opening) return { fields: lateFields(text.trimStart(), deviations), body: text, flaw: 'not-first' };
  const rest = text.slice(opening.length);
  const closing = (deviations.has('dashes-end-header') ? ANY_DASHES : CLOSING).exec(rest);
  if (!closing) return { fields: {}, body: text, flaw: 'unclosed' };
  const yaml = rest.slice(0, closing.index);
  const fields = parseFields(yaml) ?? parseFields(repaired(yaml, deviations));
  const flaw = !fields ? 'malformed' : /[^\n]$/.test(yaml) ? 'cut-short' : undefined;
  return { fields: fields ?? {}, body: rest.slice(closing.index + closing[0].length), flaw };
}

/** A value that is given and not recognised is false, whatever the default. */
export function booleanField(value: unknown, deviations: Deviations): boolean {
  if (deviations.has('only-true-is-true')) return value === true || value === 'true';
  return typeof value !== 'object' && /^(true|yes|on|1)$/i.test(String(value));
}

export function textField(value: unknown): string | undefined {
  return typeof value === 'object' || value === undefined ? undefined : String(value).trim() || undefined;
}

/** A YAML list, or a text in which `entry` finds the entries. */
export function listField(value: unknown, entry: RegExp): string[] {
  return [value].flat().flatMap((item) => (typeof item === 'string' ? (item.match(entry) ?? []) : []));
}
