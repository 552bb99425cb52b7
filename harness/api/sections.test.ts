import { describe, expect, test } from 'vitest';
import { listingsIn, splitAttachments } from './sections.ts';

const SMALL = 'Base directory for this skill: /a\n\nFirst.\n\nLast line of a.\n';
const LONG = `Base directory for this skill: /b\n\n${Array.from({ length: 300 }, (_, line) => `Line ${line} of the long one.`).join('\n')}\n`;
const CUT = `${LONG.slice(0, 3_000)}\n\n[... skill content truncated for compaction]`;
const DATE = "\n\nToday's date is 2027-01-04.";
const own = (file = '') => ({
  bodies: new Map([SMALL, LONG].map((body) => [body.trimEnd(), body])),
  isInFile: (text) => file.includes(text),
});
const lastAttached = (text) =>
  splitAttachments(
    `The following skills were invoked EARLIER.\n\n### Skill: it\nPath: p\n\n${text}`,
    own(),
  ).attached.at(-1).text;

describe('an attachment with no closing tag', () => {
  test.each([
    ['nothing', ''],
    ['a known reminder', DATE],
    ['a reminder in new words', `\n\nSomething that no build has said yet.${DATE}`],
    ['new words alone', '\n\nThe following widgets are ready:\nFirst'],
  ])('ends before %s', (_, follower) => {
    expect([SMALL, CUT].map((text) => lastAttached(text + follower))).toEqual([SMALL, CUT]);
  });

  test.each([
    ['a text that is not cut', LONG, DATE],
    ['a text with more joined to it', `${SMALL}and more`, DATE],
    ['a second copy', `${SMALL}\n\n${SMALL}`, DATE],
    ['the rest after the note', `${CUT}\n\n${LONG.slice(3_000, 3_500)}`, DATE],
    ['the rest after other reminders', `${CUT}${DATE}\n\n${LONG.slice(3_000).trim()}`, ''],
    ['a text that ends early', SMALL.slice(0, -10), DATE],
  ])('is all of %s', (_, text, follower) => expect(lastAttached(text + follower)).toBe(text));

  test('ends before a listing in which a description has the words that were cut', () => {
    const body = `Base directory for this skill: /c\n\n${'word '.repeat(1_000)}`;
    const cut = `${body.slice(0, 3_001)}\n\n[... skill content truncated for compaction]`;
    const listing = `\n\nThe following skills are available for use with the Skill tool:\n\n- c: ${'word '.repeat(60)}`;
    const text = `The following skills were invoked EARLIER.\n\n### Skill: c\nPath: p\n\n${cut}${listing}`;
    const bodies = new Map([[body.trimEnd(), body]]);
    expect(splitAttachments(text, { ...own(), bodies }).attached).toEqual([{ skill: 'c', text: cut }]);
  });

  test('ends before a reminder that begins as a longer rendering goes on', () => {
    const bodies = new Map([SMALL, `${SMALL}\n\nARGUMENTS: a`].map((body) => [body.trimEnd(), body]));
    const text = `The following skills were invoked EARLIER.\n\n### Skill: a\nPath: p\n\n${SMALL}\n\nAvailable agent types for the Agent tool:`;
    expect(splitAttachments(text, { ...own(), bodies }).attached).toEqual([{ skill: 'a', text: SMALL }]);
  });

  test('is the longest rendering that it holds, though a longer one begins alike', () => {
    const renderings = [SMALL, `${SMALL}\n\nARGUMENTS: a c`, `${SMALL}\n\nARGUMENTS: a`];
    const bodies = new Map(renderings.map((body) => [body.trimEnd(), body]));
    const text = `The following skills were invoked EARLIER.\n\n### Skill: a\nPath: p\n\n${renderings[2]}`;
    for (const follower of ['', DATE])
      expect(splitAttachments(text + follower, { ...own(), bodies }).attached[0].text).toBe(renderings[2]);
  });

  test("keeps a skill's own text, even where that reads like a reminder", () => {
    const body = `Base directory for this skill: /c${DATE}\n\nGo on.`;
    const text = `The following skills were invoked EARLIER.\n\n### Skill: c\nPath: p\n\n${body}${DATE}`;
    expect(splitAttachments(text, { ...own(), bodies: new Map([[body, body]]) }).attached).toEqual([
      { skill: 'c', text: body },
    ]);
  });

  test('is an error if much follows that is neither the skill nor a known reminder', () => {
    expect(() => lastAttached(`${SMALL}\n\n${'other words '.repeat(500)}${DATE}`)).toThrow('is not recognised');
  });
});

describe('a listing with no closing tag', () => {
  const listing = (text, file) =>
    listingsIn(`The following skills are available for use with the Skill tool:\n\n${text}`, own(file));

  test.each([DATE, '\n\nNew words.', ''])('ends before %j', (follower) =>
    expect(listing(`- a: One\n- b: Two${follower}`)).toEqual(['- a: One\n- b: Two']),
  );

  test('keeps the paragraphs of a description', () => {
    const entries = '- a: One\n\nMore of one\n- b: Two\n\nMore of two';
    expect(listing(`${entries}\n\nNew words.`, 'description: |\n  Two\n\n  More of two')).toEqual([entries]);
  });
});
