import { parseDocument as parseYaml } from 'yaml';
import { descriptionOf } from '../../model/skills/listing.ts';
import { type Case, isCutByBudget, linesOf, type Spot } from './case.ts';
import { excerpt } from './written.ts';

type Cause = Pick<Spot, 'rule' | 'line' | 'message' | 'remedy'>;

/** The line that YAML first stumbles on, among those that builds do not repair. */
function faultyLine({ written: { lines, header = { first: 1, last: 1 } } }: Case): number {
  const inside = lines
    .slice(header.first, header.last - 1)
    .map((line) => line.replace(/^([\w-]+:[ \t]+)(?!["'>|]).*(: |[[\]{}`@*&!%]).*/, '$1text'));
  const [error] = parseYaml(inside.join('\n'), { uniqueKeys: false, logLevel: 'silent' }).errors;
  return header.first + Math.min(error?.linePos?.[0].line ?? 1, inside.length);
}

function causeOf(one: Case, { first, last }: { first: number; last: number }): Cause | undefined {
  const { flaw, body } = one.skill.document;
  const { lines, fields, keys } = one.written;
  if (body.startsWith('\ufeff'))
    return {
      rule: 'frontmatter.bom',
      line: 1,
      message: 'The file starts with a byte order mark, so this build sees no header.',
      remedy: 'Save it as UTF-8 without a byte order mark.',
    };
  if (first > 1 || /^\ufeff?[ \t]/.test(lines[0] ?? ''))
    return {
      rule: 'frontmatter.must-be-first',
      line: first,
      message: 'Something comes before the opening ---, so the header is plain text.',
      remedy: 'Make --- the very start of the file.',
    };
  if (flaw === 'unclosed')
    return {
      rule: 'frontmatter.malformed',
      line: 1,
      message: 'The header has no closing ---, so it is plain text.',
      remedy: 'End it with a line of ---.',
    };
  const dashes = lines.slice(0, last - 1).findIndex((line, index) => index >= first && line.includes('---'));
  if (dashes >= 0 && one.host.deviations.has('dashes-end-header'))
    return {
      rule: 'frontmatter.inline-dashes',
      line: dashes + 1,
      message: 'The --- in this line ends the header, and the rest of it is plain text.',
      remedy: 'Take the --- out of this line.',
    };
  if (flaw !== 'malformed') return undefined;
  if (Object.keys(fields).length > 0)
    return {
      rule: 'frontmatter.crlf-colon',
      line: keys.find(({ value }) => /^[^"'].*: |^[[{*&!%@`]/.test(value))?.line ?? first,
      message: 'With Windows line ends, this build cannot read this unquoted value, and drops every field.',
      remedy: 'Quote the value, or save the file with LF line ends.',
    };
  return {
    rule: 'frontmatter.malformed',
    line: faultyLine(one),
    message: 'The header is not valid YAML, so every field is dropped.',
    remedy: 'Mend the YAML: put each value in quotes, and indent the lines that continue one.',
  };
}

const UNEXPLAINED: Cause = {
  rule: 'rendering.body-verbatim',
  line: 1,
  message: 'This build sends the header to Claude as plain text.',
  remedy: 'Check that the file starts with a line of ---, and that another ends the header.',
};

function consequence({ written, sight }: Case): string {
  const isExposed =
    sight.forClaude && written.keys.some(({ key, value }) => key === 'disable-model-invocation' && /true/i.test(value));
  const listing = sight.description
    ? `the description "${excerpt(sight.description)}"`
    : sight.listed
      ? 'its name alone'
      : 'no entry in the listing';
  return isExposed ? `${listing}, and may invoke it in spite of disable-model-invocation` : listing;
}

export function ignoredHeader(one: Case): Spot | undefined {
  const { written, sight, skill } = one;
  const found = (cause: Cause, shown?: string): Spot => ({
    kind: 'header-ignored',
    severity: 'error',
    ...cause,
    written: shown,
    gets: consequence(one),
  });
  if (/^\ufffd\ufffd|^[^\0]\0[^\0]\0/.test(skill.document.body))
    return found({
      rule: 'frontmatter.must-be-first',
      line: 1,
      message: 'The file is saved as UTF-16, which Claude Code reads as gibberish.',
      remedy: 'Save it as UTF-8.',
    });
  if (/^---\r[^\n]*description:/.test(skill.document.body))
    return found({
      rule: 'frontmatter.must-be-first',
      line: 1,
      message: 'Its lines end in a carriage return alone, so the header is plain text.',
      remedy: 'Save it with LF line ends.',
    });
  if (!written.header) return undefined;
  const isInText =
    !!sight.text?.trim() && linesOf(one, sight.text).first < written.header.last && sight.text.includes('---');
  // A build that lists another description than the model's has read what the model could not.
  const isRead = (): boolean =>
    !isInText && !!sight.description && sight.description !== descriptionOf(one.host, one) && !isCutByBudget(one);
  const flaw = causeOf(one, written.header);
  const cause = (flaw && isRead() ? undefined : flaw) ?? (isInText ? UNEXPLAINED : undefined);
  return cause && found(cause, excerpt(written.lines[cause.line - 1] ?? ''));
}
