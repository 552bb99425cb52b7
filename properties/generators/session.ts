import type { SayStep, Step } from '../../spec/language/scenario.ts';
import type { PlannedSkill } from './skills.ts';

/** The steps so far, and what they make possible next. */
export class Session {
  readonly steps: Step[] = [];
  readonly deleted = new Set<PlannedSkill>();
  /** The plugin of the marketplace, if it is installed. */
  plugin: { scope: string; isOn: boolean } | undefined;
  /** The last plugin command was not taken up. A second such would race with it. */
  isPluginPending = false;
  /** Whether the process surely has the project's and the user's agents. */
  hasAgents = true;
  /** Turns that are sure to have had a reply, since the conversation was last emptied or resumed. */
  #exchanges = 0;

  turn({ claude = [], usage, ...step }: SayStep, isAnswered = true): void {
    // Some builds decline to compact before two exchanges.
    const mayFill = this.#exchanges > 1;
    const moves = claude.map((move) => ('usage' in move && !mayFill ? (({ usage: _, ...call }) => call)(move) : move));
    const calls = [...(isAnswered ? claude : []), ...(step.fork ?? []), ...Object.values(step.forks ?? {}).flat()];
    this.steps.push({
      ...(this.refusesCommands && calls.some((call) => 'bash' in call)
        ? { ...step, deny: step.deny ?? ['Bash'] }
        : step),
      ...(isAnswered && moves.length > 0 && { claude: moves }),
      ...(usage && mayFill && { usage }),
    });
    if (isAnswered) this.#exchanges++;
  }

  /** The user refuses every prompt for a command. That shows the prompt just as well, and spares a build the shell. */
  refusesCommands = false;

  get message(): string {
    return `message ${this.steps.length + 1}`;
  }

  after(exchanges: number, step: Step): void {
    while (this.#exchanges < exchanges) this.turn({ say: 'hello' });
    this.steps.push(step);
    if (!('write' in step || 'plugin' in step)) this.#exchanges = 0;
  }
}

export type Action = (session: Session) => void;
