import { hasRefusedCharacters } from '../../spec/language/skill-names.ts';
import { perObject } from '../../support/memo.ts';
import type { Deviations } from '../deviations.ts';
import { booleanField, type Document, type Fields, listField, parseDocument, textField } from './frontmatter.ts';

/** Where a skill was found. */
export interface Location {
  /** The name that its place gives it. */
  name: string;
  path: string;
  kind: 'skill' | 'command';
  level: 'managed' | 'personal' | 'project' | 'added' | 'nested' | 'plugin';
  /** The folder that holds its `.claude`, or the plugin's. */
  folder: string;
  /** The id of the plugin that has it. */
  plugin?: string;
  /** Set for a command that is told its folder, as a skill is. */
  hasFolder?: boolean;
}

export interface Skill extends Location {
  /** Further names that it answers to, if no skill has them as its own. */
  aliases: readonly string[];
  document: Document;
  label?: string;
  description: string;
  whenToUse?: string;
  forClaude: boolean;
  forUser: boolean;
  /** It waits for a file that matches one of these. */
  paths: readonly string[];
  argumentNames: readonly string[];
  allowedTools: readonly string[];
  disallowedTools: readonly string[];
  model?: string;
  effort?: string;
  forks: boolean;
}

const { compare } = new Intl.Collator('en');

export function byName(a: { name: string }, b: { name: string }): number {
  return compare(a.name, b.name);
}

const LONGEST_FALLBACK = 100;
const LONGEST_LABEL = 256;
export const LONGEST_ARGUMENT_NAME = 64;
const TOOL_RULE = /(?:[^\s,(]|\([^)]*\))+/g;
const PATTERN = /(?:[^\s,{]|\{[^}]*\})(?:[^,{]|\{[^}]*\})*/g;

/** Only a line feed ends a line. A heading with any other line break in it keeps its mark. */
function fallbackDescription({ body }: Document, kind: Skill['kind'], deviations: Deviations): string {
  const start = deviations.has('fallback-is-one-line') ? /\S[^\n]*/ : /\S[^\n]*(\n[^\S\n]*\S[^\n]*)*/;
  const [opening = ''] = start.exec(body) ?? [];
  const text = opening.trim().replace(/^#+\s+(?=\S.*(\r?\n|$))/, '') || (kind === 'skill' ? 'Skill' : 'Custom command');
  return text.length > LONGEST_FALLBACK ? `${text.slice(0, LONGEST_FALLBACK - 3)}...` : text;
}

function withoutBraces(pattern: string): string[] {
  const [, head, choices, tail] = /^([^{]*)\{([^}]+)\}(.*)$/.exec(pattern) ?? [];
  return choices
    ? choices.split(',').flatMap((choice) => withoutBraces(head + choice.trim() + tail))
    : [pattern.trim()];
}

export function pathsField(value: unknown): string[] {
  const patterns = listField(value, PATTERN)
    .flatMap(withoutBraces)
    .map((pattern) => pattern.replace(/\/\*\*$/, ''));
  return patterns.every((pattern) => pattern === '**') ? [] : patterns;
}

export const isUnfitLabel = (label: string): boolean => label.length > LONGEST_LABEL || hasRefusedCharacters(label);

function labelOf(fields: Fields, deviations: Deviations): string | undefined {
  const label = textField(fields.name) ?? '';
  const isRefused = !deviations.has('any-name-loads') && isUnfitLabel(label);
  return label && !isRefused ? label : undefined;
}

/** What a header says, wherever its file is. Files with one header share their fields, so each is read once. */
const traitsOf = perObject((deviations: Deviations) =>
  perObject((fields: Fields) => {
    const model = textField(fields.model);
    return {
      label: labelOf(fields, deviations),
      description: textField(fields.description),
      whenToUse: textField(fields.when_to_use),
      forClaude: !booleanField(fields['disable-model-invocation'], deviations),
      forUser: fields['user-invocable'] === undefined || booleanField(fields['user-invocable'], deviations),
      paths: pathsField(fields.paths),
      argumentNames: listField(fields.arguments, /\S+/g).filter(
        (name) => !/^\d+$/.test(name) && name.length <= LONGEST_ARGUMENT_NAME,
      ),
      allowedTools: listField(fields['allowed-tools'], TOOL_RULE),
      disallowedTools: listField(fields['disallowed-tools'], TOOL_RULE),
      model: model === 'inherit' ? undefined : model,
      effort: textField(fields.effort),
      forks: fields.context === 'fork',
    };
  }),
);

/** `given` are fields from elsewhere, which win over the header's. */
export function readSkill(location: Location, text: string, deviations: Deviations, given?: Fields): Skill {
  const parsed = parseDocument(text, deviations);
  const document = given ? { ...parsed, fields: { ...parsed.fields, ...given } } : parsed;
  const traits = traitsOf(deviations)(document.fields);
  const isSkill = location.kind === 'skill';
  const label = isSkill || location.plugin ? traits.label : undefined;
  // Spreading two objects into one is many times slower.
  return Object.assign({}, location, traits, {
    document,
    label,
    aliases: label && deviations.has('label-is-a-name') ? [label] : [],
    description: traits.description ?? fallbackDescription(document, location.kind, deviations),
    paths: isSkill ? traits.paths : [],
  });
}
