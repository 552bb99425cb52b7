import type { Attachment } from '../../spec/language/trace.ts';
import * as wording from '../wording.ts';

// On current models a listing and the attached skills have no closing tag, and other reminders follow them directly.
// Their ends are found from what the session's own texts are, so that too much of a skill is never taken for a reminder.

/** The texts of a session that are not the build's. */
export interface OwnTexts {
  /** Every skill text seen so far, by itself without trailing white space. */
  bodies: ReadonlyMap<string, string>;
  /** Those that subagents were given, which may be attached in a subagent. */
  forkBodies?: readonly string[];
  /** Whether a file of the scenario has this text. */
  isInFile(text: string): boolean;
}

/** A reminder in unknown words may be this long. More could be a fault, so it is not passed over. */
const LONGEST_UNKNOWN_REMINDER = 2_000;
/** Enough of a text to know it by. */
const TELLTALE = 200;
/** A shorter line may be part of any text by chance. */
const SHORT_LINE = 20;
const PARTING = '\n\n';

function commonLength(first: string, second: string): number {
  if (first.startsWith(second)) return second.length;
  let length = 0;
  while (length < first.length && first[length] === second[length]) length++;
  return length;
}

/** The length of the attachment that `text` opens with. */
function attachedLength(text: string, { bodies, forkBodies = [] }: OwnTexts): number {
  const matches = [...bodies.values(), ...forkBodies]
    .map((body) => ({ body, shared: commonLength(text, body) }))
    .sort((a, b) => b.shared - a.shared || a.body.length - b.body.length);
  const { body = '', shared = 0 } = matches[0] ?? {};
  // A reminder may begin as the rest of a longer rendering does: `ARGUMENTS` and `Available`.
  const parting = text.lastIndexOf(PARTING, shared);
  const isChance = shared < body.length && parting >= 0 && shared - parting < SHORT_LINE;
  const from = isChance ? parting : Math.max(0, shared - PARTING.length);
  const reminder = wording.nextReminder(text, from);

  // What a cut left out counts as attached wherever in the message it turns up.
  const lost = body.slice(shared).trim();
  const pieces = lost.length < TELLTALE ? [] : [lost.slice(0, TELLTALE), lost.slice(-TELLTALE)];
  // A description may have the same words as the text.
  const [entries = ''] = wording.listingSection(text.slice(reminder))?.text.split(PARTING, 1) ?? [];
  const leaks = pieces.filter((piece) => text.slice(reminder).replace(entries, '').includes(piece));
  if (leaks.length > 0) return Math.max(...leaks.map((piece) => text.lastIndexOf(piece) + piece.length));

  const whole = matches.filter((match) => match.shared === match.body.length && match.shared >= from);
  const end = whole[0]?.shared ?? wording.endOfCutNote(text.slice(0, reminder), from) ?? reminder;
  const extra = text.slice(end, reminder);
  const isOfSkill = (line: string): boolean =>
    /\S{3}/.test(line) && matches.some((match) => match.body.includes(line.length < SHORT_LINE ? `\n${line}\n` : line));
  if (!extra.startsWith(PARTING) || extra.split('\n').some(isOfSkill)) return reminder;
  if (extra.length > LONGEST_UNKNOWN_REMINDER) throw wording.unrecognised('what follows the attached skills');
  return end;
}

/** The skills that a text attaches, and the texts around them. */
export function splitAttachments(text: string, own: OwnTexts): { attached: Attachment[]; others: string[] } {
  const section = wording.attachmentsSection(text);
  if (!section) return { attached: [], others: [text] };
  const attached = wording.attachmentsOf(section.text);
  const last = attached.at(-1);
  if (section.after !== undefined || !last) return { attached, others: [section.before, section.after ?? ''] };
  const length = attachedLength(last.text, own);
  return {
    attached: attached.with(-1, { ...last, text: last.text.slice(0, length) }),
    others: [section.before, last.text.slice(length)],
  };
}

/** Some builds let a description have several paragraphs, which a file of the scenario then has too. */
function listingLength(text: string, { isInFile }: OwnTexts): number {
  const paragraphs = text.slice(0, wording.nextReminder(text)).split(PARTING);
  const last = paragraphs.findLastIndex(
    (paragraph) => /^- /m.test(paragraph) || isInFile(paragraph.trim().split(/\n| - | \(/, 1)[0] ?? ''),
  );
  return paragraphs.slice(0, last + 1).join(PARTING).length;
}

/** The entries of each listing in a text that attaches no skills. */
export function listingsIn(text: string, own: OwnTexts): string[] {
  const section = wording.listingSection(text);
  if (!section) return [];
  const length = section.after === undefined ? listingLength(section.text, own) : section.text.length;
  return [section.text.slice(0, length), ...listingsIn(section.after ?? section.text.slice(length), own)];
}
