import { createRequire } from 'node:module';
import type { IPty } from '@lydell/node-pty';
import type { IBuffer, Terminal } from '@xterm/headless';
import { Unobservable } from '../../../spec/language/subject.ts';
import { messageOf } from '../../../support/errors.ts';
import { assertOpen, hold } from '../../lifetime.ts';
import { stopperOf } from '../../process-group.ts';
import { crashOf, type Launch, type Waiter } from '../driver.ts';
import { SCREEN } from './wording.ts';

/** Tall enough that a step never scrolls. On a wider screen, builds open a panel beside the conversation. */
const SIZE = { cols: 120, rows: 200 };
/** A screen that is being drawn takes keys for nothing, so one that had no effect is pressed again. */
const KEY_RETRY_MS = 700;
const FRAME_MODE = 2026;

export const KEYS = {
  enter: '\r',
  tab: '\t',
  backspace: '\x7f',
  escape: '\x1b',
  up: '\x1b[A',
  down: '\x1b[B',
  right: '\x1b[C',
  left: '\x1b[D',
  space: ' ',
  endOfLine: '\x05',
  eraseLine: '\x15',
} as const;

/** As a paste, so that no key in the text is a shortcut. */
export function pasted(text: string): string {
  return `\x1b[200~${text}\x1b[201~`;
}

function textOf(buffer: IBuffer): string {
  const lines = Array.from({ length: SIZE.rows }, (_, row) => buffer.getLine(row)?.translateToString(true).trimEnd());
  return lines.join('\n').trimEnd();
}

/** A build in a pseudo-terminal: what it shows, and its keyboard. */
export class Screen {
  readonly stop: () => Promise<void>;
  text = '';
  /** How often the build has set to work, going by the window's title. */
  spells = 0;
  readonly #process: IPty;
  readonly #terminal: Terminal;
  readonly #waiter: Waiter;
  #hasBusyTitle = false;

  constructor(child: IPty, terminal: Terminal, waiter: Waiter) {
    this.#process = child;
    this.#terminal = terminal;
    this.#waiter = waiter;
    let leaving = false;
    const exit = new Promise<void>((resolve) => {
      child.onExit(({ exitCode }) => {
        // Its last words are on the screen only when all that it wrote has been parsed.
        if (!leaving) terminal.write('', () => waiter.fail(crashOf(`exit code ${exitCode}`, this.wholeText)));
        resolve();
      });
    });
    const stop = stopperOf(Object.assign(exit, { pid: child.pid }));
    this.stop = hold(() => {
      leaving = true;
      return stop();
    });
    // The build asks its terminal questions, and waits for the answers.
    terminal.onData((answer) => child.write(answer));
    terminal.onTitleChange((title) => {
      const isBusy = SCREEN.busyTitle.test(title);
      if (isBusy && !this.#hasBusyTitle) this.spells++;
      this.#hasBusyTitle = isBusy;
    });
    const read = (): void => {
      this.text = textOf(terminal.buffer.active);
      waiter.notify();
    };
    // Each frame is read, even where several arrive at once: one may be all that parts two dialogs.
    terminal.parser.registerCsiHandler({ prefix: '?', final: 'l' }, (modes) => {
      if (modes.includes(FRAME_MODE)) read();
      return false;
    });
    terminal.onWriteParsed(() => terminal.modes.synchronizedOutputMode || read());
    child.onData((data) => terminal.write(data));
  }

  /** With what the build printed before it took over the whole screen, such as warnings. */
  get wholeText(): string {
    const { active, normal } = this.#terminal.buffer;
    return active.type === 'normal' ? this.text : `${textOf(normal)}\n${this.text}`.trimStart();
  }

  /** The text in the input box, without white space, since lines are wrapped. Undefined if there is no box. */
  get input(): string | undefined {
    return SCREEN.input.exec(this.text)?.[1]?.replace(/\s/g, '');
  }

  /** All that is above the input box. */
  get history(): string {
    return this.text.slice(0, SCREEN.input.exec(this.text)?.index);
  }

  get isIdle(): boolean {
    return this.input !== undefined && !this.#hasBusyTitle && !SCREEN.busy.test(this.text);
  }

  type(keys: string): void {
    this.#process.write(keys);
  }

  /** Only for keys that do no harm if they come twice. */
  async press(keys: string, what: string, done: () => boolean, retryMs = KEY_RETRY_MS): Promise<void> {
    this.type(keys);
    const retry = setInterval(() => this.type(keys), retryMs);
    await this.#waiter.until(what, done).finally(() => clearInterval(retry));
  }
}

/** The two libraries are optional, and one is native: where they do not load, nothing is played in the terminal. */
export function openScreen({ command: [program = '', ...args], cwd, env, waiter }: Launch): Screen {
  try {
    const load = createRequire(import.meta.url);
    const pty: typeof import('@lydell/node-pty') = load('@lydell/node-pty');
    const xterm: typeof import('@xterm/headless') = load('@xterm/headless');
    assertOpen();
    const child = pty.spawn(program, args, { ...SIZE, name: 'xterm-256color', cwd, env });
    return new Screen(child, new xterm.Terminal({ ...SIZE, scrollback: 0, allowProposedApi: true }), waiter);
  } catch (error) {
    throw new Unobservable(`no pseudo-terminal can be opened here (${messageOf(error).split(/[\n']/)[0]})`);
  }
}
