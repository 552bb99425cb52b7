import { watch } from 'node:fs';
import { typedCommand } from '../../../spec/language/scenario.ts';
import { Unobservable } from '../../../spec/language/subject.ts';
import type { ShownEvent } from '../../../spec/language/trace.ts';
import type { Driver, Launch, TurnState } from '../driver.ts';
import { answerDialog, dialogOn, type Withdrawn } from './dialog.ts';
import { rewindTo } from './rewind.ts';
import { KEYS, openScreen, pasted, type Screen } from './screen.ts';
import { isScan, SCREEN } from './wording.ts';

/** The menu is drawn some frames after the text. */
const MENU_DEADLINE_MS = 5_000;
/** A key may change nothing. */
const KEY_DEADLINE_MS = 2_000;
const FIRST_KEYS = '.;';
const PASTE_RETRY_MS = 8_000;
const SPINNER_DEADLINE_MS = 2_000;
/** A longer paste, or one of several lines, would be folded into a label. */
const PASTE = /\n?[^\n]{1,400}|\n/gu;
const NO_REPLY: TurnState = { answer: undefined, isUnfinished: false, mayBeSilent: true };

const squeezed = (text: string): string => text.replace(/\s/g, '');

/** Plays the user at a terminal. */
export class TerminalDriver implements Driver {
  readonly stop: () => Promise<void>;
  readonly #launch: Launch;
  readonly #screen: Screen;
  /** The last message sent, and how things stood at that moment. */
  #sent = { text: '', history: '', spells: 0 };
  /** The page that the last message opened. */
  #panel = '';
  #withdrawn: Withdrawn | undefined;
  #takesKeys = false;
  #announced: boolean | undefined;

  constructor(launch: Launch) {
    this.#launch = launch;
    this.#screen = openScreen(launch);
    this.stop = this.#screen.stop;
  }

  get screen(): string {
    return this.#screen.wholeText;
  }

  /** Answers whatever dialogs and pages come first. */
  async #until(what: string, condition: () => boolean): Promise<void> {
    const screen = this.#screen;
    const hasPanel = (): boolean =>
      screen.input === undefined && (SCREEN.panel.test(screen.text.slice(-400)) || SCREEN.tabs.test(screen.text));
    // A key that was meant for a dialog which had just closed can recall an earlier message.
    const isBlocked = (): boolean => SCREEN.blockedByInput.test(screen.text);
    // Or it can move the focus out of the input box.
    const hasStrayed = (): boolean => SCREEN.inAgentList.test(screen.text);
    for (;;) {
      await this.#launch.waiter.until(
        what,
        () => dialogOn(screen) !== undefined || isBlocked() || hasStrayed() || hasPanel() || condition(),
      );
      const dialog = dialogOn(screen);
      if (dialog) this.#withdrawn = await answerDialog(screen, dialog, this.#launch, this.#withdrawn);
      else if (isBlocked()) await screen.press(KEYS.eraseLine, 'an empty input box', () => !isBlocked());
      else if (hasStrayed()) await screen.press(KEYS.up, 'the return to the input box', () => !hasStrayed());
      else if (!hasPanel()) return;
      else {
        this.#panel = screen.text;
        await screen.press(KEYS.escape, 'the closing of a page', () => !hasPanel());
      }
    }
  }

  async #enterText(text: string): Promise<void> {
    const screen = this.#screen;
    await this.#until('the input box', () => screen.input !== undefined);
    // A build that is starting loses keys, and one that gets a paste twice at once may never take Enter again.
    if (!this.#takesKeys)
      await screen.press(KEYS.eraseLine + FIRST_KEYS, 'the typed text', () => screen.input === FIRST_KEYS);
    this.#takesKeys = true;
    // A paste loses a final space, unless something follows it.
    const whole = /\s$/.test(text) ? `${text}_` : text;
    let shown = '';
    for (const piece of whole.match(PASTE) ?? []) {
      const isFirst = shown === '';
      shown += squeezed(piece);
      const isShown = (): boolean => screen.input?.startsWith(shown) === true;
      if (isFirst) await screen.press(KEYS.eraseLine + pasted(piece), 'the typed text', isShown, PASTE_RETRY_MS);
      else {
        screen.type(pasted(piece));
        await this.#launch.waiter.until('the typed text', isShown);
      }
    }
    if (whole === text) return;
    screen.type(KEYS.backspace);
    await this.#launch.waiter.until('the typed text', () => screen.input?.startsWith(shown) === false);
  }

  async send(text: string): Promise<void> {
    const screen = this.#screen;
    // Enter would complete a name from the menu. A space closes that, or else Escape does.
    await this.#enterText(/(^|\s)[/@]\S*$/.test(text) ? `${text} ` : text);
    const highlighted = (): string | undefined => SCREEN.highlightedEntry.exec(screen.history)?.[1];
    if (highlighted()) await screen.press(KEYS.escape, 'the closing of the menu', () => !highlighted());
    const { input, history, spells } = screen;
    this.#sent = { text, history, spells };
    this.#panel = '';
    await screen.press(KEYS.enter, 'the sending of the message', () => screen.input !== input);
  }

  interject(text: string): Promise<void> {
    return this.send(text);
  }

  /** What has appeared since the last message was sent. */
  get #news(): string {
    const { history } = this.#screen;
    if (history === this.#sent.history) return '';
    const echo = history.lastIndexOf(`❯ ${this.#sent.text.slice(0, 40).split('\n')[0]}`.trimEnd());
    const old = new Set(this.#sent.history.split('\n'));
    return echo >= 0
      ? history.slice(echo)
      : history
          .split('\n')
          .filter((line) => !old.has(line))
          .join('\n');
  }

  /** A message that gets no reply is over once the build has worked on it, or has said something about it. */
  #isOver({ answer, isUnfinished, mayBeSilent }: TurnState): boolean {
    const screen = this.#screen;
    if (isUnfinished || !screen.isIdle) return false;
    if (answer !== undefined) return screen.text.includes(answer);
    if (!mayBeSilent || SCREEN.background.test(this.#news)) return false;
    const [before, now = []] = [this.#sent.history, screen.history].map((text) => text.match(SCREEN.entry) ?? []);
    const hasReported = String(before) !== String(now) && SCREEN.report.test(now.at(-1) ?? '');
    return (
      hasReported ||
      screen.spells > this.#sent.spells ||
      this.#panel !== '' ||
      typedCommand(this.#sent.text)?.name === 'clear'
    );
  }

  async turnEnd(turn: TurnState): Promise<void> {
    do {
      await this.#until('the end of the turn', () => this.#isOver(turn));
      if (turn.answer === undefined) await this.#echo();
    } while (!this.#isOver(turn));
  }

  /** Types a sign and takes it back, by when the build has drawn all that came before. */
  async #echo(): Promise<void> {
    const screen = this.#screen;
    await this.#enterText(',');
    await screen.press(KEYS.eraseLine, 'an empty input box', () => screen.input !== ',');
  }

  async type(text: string, awaited: string[]): Promise<void> {
    await this.#enterText(text);
    await this.#await(awaited);
  }

  /** Keys that come together are read as a paste, so each waits for the screen to answer the last. */
  async press(keys: string[], awaited: string[]): Promise<void> {
    const { waiter, whileIdle } = this.#launch;
    const screen = this.#screen;
    if (!this.#takesKeys) await this.#echo();
    for (const key of keys) {
      const { text } = screen;
      screen.type(key.length > 1 ? KEYS[key as keyof typeof KEYS] : key);
      await whileIdle(() => waiter.within(KEY_DEADLINE_MS, () => screen.text !== text));
      waiter.progress();
    }
    await this.#await(awaited);
  }

  async rewind(message: string): Promise<void> {
    await this.send('/rewind');
    await rewindTo(this.#screen, message, this.#launch.waiter);
  }

  async #await(awaited: string[]): Promise<void> {
    await this.#launch.waiter.within(MENU_DEADLINE_MS, () => awaited.every((wanted) => this.screen.includes(wanted)));
  }

  /** A key would hold back the next prompt, so this waits for the spinner to turn, and for any prompt to be answered. */
  async caughtUp(): Promise<void> {
    const { waiter, whileIdle } = this.#launch;
    const screen = this.#screen;
    const isAsking = (): boolean => dialogOn(screen) !== undefined || SCREEN.promptToCome.test(screen.text);
    await whileIdle(async () => {
      do {
        await waiter.until('the closing of a prompt', () => !isAsking());
        const { text } = screen;
        await waiter.within(SPINNER_DEADLINE_MS, () => screen.text !== text);
      } while (isAsking());
    });
  }

  async reload(): Promise<void> {
    if (!this.#screen.isIdle && this.#screen.spells > 0)
      throw new Unobservable('the terminal reloads skills only between turns');
    await this.send('/reload-skills');
    await this.turnEnd(NO_REPLY);
  }

  /** The screen does not say that the skills were read again. The debug log does. */
  async announcement(change: () => void, ms: number): Promise<boolean> {
    const { log, waiter } = this.#launch;
    await waiter.within(ms, () => this.#screen.input !== undefined);
    const watcher = watch(log.path, () => waiter.notify());
    const since = new Date().toISOString();
    change();
    const hasScanned = (): boolean =>
      log
        .read()
        .split('\n')
        .some((line) => line > since && isScan(line));
    this.#announced = await waiter.within(ms, hasScanned).finally(() => watcher.close());
    return this.#announced;
  }

  async request(): Promise<void> {
    throw new Unobservable('the terminal takes no control requests');
  }

  /** The commands that the menu offers for a name. Undefined if no menu is seen. */
  async #menuFor(name: string): Promise<string[] | undefined> {
    const screen = this.#screen;
    const entries = (): string[] => [...screen.text.matchAll(SCREEN.menuEntry)].map((match) => match[1] ?? '');
    await this.#echo();
    await this.#launch.waiter.until('the closing of the menu', () => entries().length === 0);
    await this.#enterText(`/${name}`);
    const isShown = (): boolean => entries().length > 0 || SCREEN.emptyMenu.test(screen.text);
    return (await this.#launch.waiter.within(MENU_DEADLINE_MS, isShown)) ? entries() : undefined;
  }

  /** That no menu is seen shows a command's absence only if the menu can be read at all. */
  async #isInMenu(name: string): Promise<boolean> {
    const offered = await this.#menuFor(name);
    if (offered) return offered.includes(name);
    if (!(await this.#menuFor(''))?.length) throw new Unobservable('the menu of commands cannot be read');
    return false;
  }

  async takeShown(asked: string[]): Promise<Omit<ShownEvent, 'kind'>> {
    const shown = { screen: this.screen, output: this.#news + this.#panel, announced: this.#announced };
    this.#announced = undefined;
    const commands: string[] = [];
    for (const name of asked) if (await this.#isInMenu(name)) commands.push(name);
    return asked.length > 0 ? { ...shown, commands } : shown;
  }

  quit(): Promise<void> {
    return this.stop();
  }
}
