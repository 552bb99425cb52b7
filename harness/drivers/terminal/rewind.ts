import { OffScript } from '../../../spec/language/subject.ts';
import type { Waiter } from '../driver.ts';
import { KEYS, type Screen } from './screen.ts';
import { REWIND, SCREEN } from './wording.ts';

/** A longer message is cut short in the list. */
const SHOWN_OF_MESSAGE = 60;
const ENTER_RETRY_MS = 700;

function listOn({ text }: Screen): { page: string; entries: string[]; cursor: number } {
  const page = text.split(SCREEN.rule).at(-1) ?? '';
  const lines = page.split('\n');
  return {
    page,
    entries: lines.map((line) => line.replace(REWIND.entryStart, '')),
    cursor: lines.findIndex((line) => REWIND.cursor.test(line)),
  };
}

/** Puts the cursor on the last entry that starts with a text. */
async function moveTo(screen: Screen, start: string): Promise<void> {
  for (;;) {
    const { page, entries, cursor } = listOn(screen);
    const wanted = entries.findLastIndex((entry) => entry.startsWith(start));
    if (wanted === cursor) return;
    if (wanted < 0 && !REWIND.moreAbove.test(page))
      throw new OffScript(`the rewind does not offer ${JSON.stringify(start)}`);
    const hasMoved = (): boolean =>
      listOn(screen).cursor !== cursor || listOn(screen).entries[cursor] !== entries[cursor];
    await screen.press(wanted > cursor ? KEYS.down : KEYS.up, "the move of the rewind's cursor", hasMoved);
  }
}

/** A new page takes no Enter for a moment, and a second one could answer the next. So a move of the cursor comes between two. */
async function choose(screen: Screen, start: string, isDone: () => boolean, waiter: Waiter): Promise<void> {
  while (!isDone()) {
    await moveTo(screen, start);
    screen.type(KEYS.enter);
    if (await waiter.within(ENTER_RETRY_MS, isDone)) return;
    const { cursor } = listOn(screen);
    await screen.press(KEYS.down, 'the rewind', () => isDone() || ![cursor, -1].includes(listOn(screen).cursor));
  }
}

/** Goes through the pages of `/rewind`, and leaves the files as they are. */
export async function rewindTo(screen: Screen, message: string, waiter: Waiter): Promise<void> {
  const asksWhat = (): boolean => listOn(screen).page.includes(REWIND.conversationOnly);
  const isOnPage = (): boolean => screen.input === undefined && listOn(screen).cursor >= 0;
  const isRestored = (): boolean =>
    screen.input?.startsWith(message.slice(0, SHOWN_OF_MESSAGE).replace(/\s/g, '')) === true;
  await waiter.until('the list of messages', isOnPage);
  // A page may be gone for a frame, or come back.
  while (isOnPage()) {
    await choose(screen, message.slice(0, SHOWN_OF_MESSAGE), asksWhat, waiter);
    await choose(screen, REWIND.conversationOnly, () => !asksWhat(), waiter);
    await waiter.until('the end of the rewind', () => isRestored() || isOnPage());
  }
  // Some builds leave the cursor before the message that they restore.
  await screen.press(KEYS.endOfLine + KEYS.eraseLine, 'an empty input box', () => !isRestored());
}
