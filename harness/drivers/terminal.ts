import { createRequire } from 'node:module';
import type { IPty } from '@lydell/node-pty';
import type { Terminal } from '@xterm/headless';
import { typedCommand } from '../../spec/scenario.ts';
import { messageOf, Unobservable } from '../../spec/subject.ts';
import type { ShownEvent } from '../../spec/trace.ts';
import { assertOpen, hold } from '../lifetime.ts';
import { stopGroup } from '../process-group.ts';
import { isLocalCommand, SCREEN } from '../wording.ts';
import type { Driver, Launch } from './driver.ts';

/** Tall enough that a scenario never scrolls. */
const SIZE = { cols: 160, rows: 200 };
/** A screen that is being drawn takes keys for nothing, so one that had no effect is pressed again. */
const KEY_RETRY_MS = 700;
/** The menu is drawn some frames after the text. */
const MENU_DEADLINE_MS = 5_000;
const [ENTER, BACKSPACE, DOWN, ERASE_LINE] = ['\r', '\x7f', '\x1b[B', '\x15'];

/** Drives a build in a pseudo-terminal, and reads its screen. */
class TerminalDriver implements Driver {
  readonly stop: () => Promise<void>;
  readonly #launch: Launch;
  readonly #process: IPty;
  #screen = '';
  /** The last message sent, and the screen above the input box at that moment. */
  #sent = { text: '', history: '' };
  #leaving = false;

  constructor(launch: Launch, child: IPty, terminal: Terminal) {
    this.#launch = launch;
    this.#process = child;
    const exit = new Promise<void>((resolve) => {
      child.onExit(({ exitCode }) => {
        if (!this.#leaving) launch.waiter.fail(new Error(`the build crashed or ended early (exit code ${exitCode})`));
        resolve();
      });
    });
    this.stop = hold(() => {
      this.#leaving = true;
      return stopGroup(child.pid, exit);
    });
    // The build asks its terminal questions, and waits for the answers.
    terminal.onData((answer) => child.write(answer));
    terminal.onWriteParsed(() => {
      if (terminal.modes.synchronizedOutputMode) return;
      const { active } = terminal.buffer;
      const lines = Array.from({ length: active.length }, (_, row) =>
        active.getLine(row)?.translateToString(true).trimEnd(),
      );
      this.#screen = lines.join('\n').trimEnd();
      launch.waiter.notify();
    });
    child.onData((data) => terminal.write(data));
  }

  get #input(): string | undefined {
    return SCREEN.input.exec(this.#screen)?.[1]?.replace(/\s+/g, ' ').trim();
  }

  get #history(): string {
    return this.#screen.slice(0, SCREEN.input.exec(this.#screen)?.index);
  }

  #until(what: string, condition: () => boolean): Promise<void> {
    return this.#launch.waiter.until(what, condition);
  }

  async #press(keys: string, what: string, done: () => boolean): Promise<void> {
    this.#process.write(keys);
    const retry = setInterval(() => this.#process.write(keys), KEY_RETRY_MS);
    await this.#until(what, done).finally(() => clearInterval(retry));
  }

  async #enterText(text: string): Promise<void> {
    await this.#until('the input box', () => this.#input !== undefined);
    // As a paste, so that no key in it is a shortcut. A paste loses a final space, unless something follows it.
    const pasted = text.endsWith(' ') ? `${text}_` : text;
    const isShown = (): boolean => this.#input?.startsWith(pasted.replace(/\s+/g, ' ').trim()) === true;
    await this.#press(`${ERASE_LINE}\x1b[200~${pasted}\x1b[201~`, 'the typed text', isShown);
    if (pasted === text) return;
    this.#process.write(BACKSPACE);
    await this.#until('the typed text', () => !isShown());
  }

  async send(text: string): Promise<void> {
    // The space closes the menu, which would otherwise complete the name.
    await this.#enterText(/^\/\S+$/.test(text) ? `${text} ` : text);
    const typed = this.#input;
    this.#sent = { text, history: this.#history };
    await this.#press(ENTER, 'the sending of the message', () => this.#input !== typed);
  }

  interject(text: string): Promise<void> {
    return this.send(text);
  }

  /** What has appeared since the last message was sent. */
  get #news(): string {
    const echo = this.#history.lastIndexOf(this.#sent.text);
    return echo < 0 || this.#history === this.#sent.history ? '' : this.#history.slice(echo);
  }

  #isOver(answer: string | undefined): boolean {
    if (this.#input === undefined || SCREEN.busy.test(this.#screen)) return false;
    if (answer !== undefined) return this.#screen.includes(answer);
    const name = typedCommand(this.#sent.text)?.name;
    if (name === undefined) return false;
    const refusals = (text: string): number => text.split(new RegExp(SCREEN.notRun, 'g')).length;
    return (
      (isLocalCommand(name) && SCREEN.localOutput.test(this.#news)) ||
      refusals(this.#history) > refusals(this.#sent.history)
    );
  }

  get #choice(): string | undefined {
    return SCREEN.choice.exec(this.#screen)?.[1];
  }

  async #agree(): Promise<void> {
    const question = (): string => this.#screen.split(/[─▔]{20,}/).at(-1) ?? '';
    if (SCREEN.permission.test(question()) && !this.#launch.permits(undefined)) {
      throw new Unobservable('refusing a prompt in the terminal ends the turn, so `deny` needs the headless driver');
    }
    if (this.#choice === 'No') await this.#press(DOWN, 'the move to Yes', () => this.#choice !== 'No');
    const asked = question();
    await this.#press(ENTER, 'the closing of a dialog', () => !this.#choice || question() !== asked);
  }

  async turnEnd(answer: () => string | undefined): Promise<void> {
    for (;;) {
      await this.#until('the end of the turn', () => this.#choice !== undefined || this.#isOver(answer()));
      if (!this.#choice) return;
      await this.#agree();
    }
  }

  async type(text: string, awaited: string[]): Promise<void> {
    await this.#enterText(text);
    await this.#launch.waiter.within(MENU_DEADLINE_MS, () => awaited.every((wanted) => this.#screen.includes(wanted)));
  }

  /** A terminal has no request to ask that with. */
  async caughtUp(): Promise<void> {}

  async reload(): Promise<void> {
    await this.send('/reload-skills');
    await this.turnEnd(() => undefined);
  }

  async announcement(): Promise<boolean> {
    throw new Unobservable('the terminal does not announce that its commands changed');
  }

  async request(): Promise<void> {
    throw new Error('a `request` step needs the headless driver');
  }

  takeShown(): Omit<ShownEvent, 'kind'> {
    return { screen: this.#screen, output: this.#news };
  }

  quit(): Promise<void> {
    return this.stop();
  }
}

/** The two libraries are optional, and one is native: where they do not load, terminal rules are `unknown`. */
export async function startTerminal(launch: Launch): Promise<Driver> {
  try {
    const load = createRequire(import.meta.url);
    const pty: typeof import('@lydell/node-pty') = load('@lydell/node-pty');
    const xterm: typeof import('@xterm/headless') = load('@xterm/headless');
    assertOpen();
    const [program = '', ...args] = launch.command;
    const child = pty.spawn(program, args, { ...SIZE, name: 'xterm-256color', cwd: launch.cwd, env: launch.env });
    return new TerminalDriver(launch, child, new xterm.Terminal({ ...SIZE, allowProposedApi: true }));
  } catch (error) {
    throw new Unobservable(`no pseudo-terminal can be opened here (${messageOf(error).split(/[\n']/)[0]})`);
  }
}
