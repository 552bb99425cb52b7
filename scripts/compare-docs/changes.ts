import type { Rule } from '../../spec/judging/rule.ts';
export interface DocsChanges {
  /** The ids of the rules that cite each section. */
  changed: Map<string, string[]>;
  gone: Map<string, string[]>;
  added: string[];
}

/** New sections count if their page is cited, or if they speak of skills. */
export function docsChanges(
  before: ReadonlyMap<string, string>,
  after: ReadonlyMap<string, string>,
  rules: readonly Rule[],
): DocsChanges {
  const citing = new Map<string, string[]>();
  for (const { id, source, until } of rules) {
    // The site keeps an apostrophe in an anchor, and mirrors drop it.
    const key = source.kind === 'docs' && !until && `${source.page}#${source.section.replaceAll('’', '')}`;
    if (key) citing.set(key, [...(citing.get(key) ?? []), id]);
  }
  const pageOf = (key: string): string => key.split('#')[0] ?? '';
  const cited = new Set([...citing.keys()].map(pageOf));
  const mirrored = new Set([...before.keys(), ...after.keys()].map(pageOf));
  return {
    changed: new Map(
      [...citing].filter(([key]) => before.has(key) && after.has(key) && before.get(key) !== after.get(key)),
    ),
    gone: new Map([...citing].filter(([key]) => !after.has(key) && mirrored.has(pageOf(key)))),
    added: [...after].flatMap(([key, words]) =>
      !before.has(key) && (cited.has(pageOf(key)) || /\bskills?\b/i.test(words)) ? key : [],
    ),
  };
}
