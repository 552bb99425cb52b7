import type { ApiRequest } from '../api/request.ts';
import { finishedTasksIn, isBackgroundLaunch } from '../wording.ts';

/** Follows the forks and subagents that Claude has started in the background, as it does in the terminal. */
export class BackgroundForks {
  /** The ids of all calls that started one, and of all tasks whose end Claude was told of. */
  readonly #seen = new Set<string>();
  #inTurn = { launched: 0, ended: 0, reported: 0 };

  get isRunning(): boolean {
    return this.#inTurn.ended < this.#inTurn.launched;
  }

  get isUnreported(): boolean {
    return this.#inTurn.reported < this.#inTurn.launched;
  }

  beginTurn(): void {
    this.#inTurn = { launched: 0, ended: 0, reported: 0 };
  }

  forkEnded(): void {
    this.#inTurn.ended++;
  }

  #countNew(ids: readonly string[]): number {
    const before = this.#seen.size;
    for (const id of ids) this.#seen.add(id);
    return this.#seen.size - before;
  }

  /** Tells whether the request is the first to report the end of one. */
  sawMain({ blocks }: ApiRequest): boolean {
    const launches = blocks.flatMap((block) =>
      block.type === 'result' && isBackgroundLaunch(block.text) ? block.id : [],
    );
    const reported = this.#countNew(blocks.flatMap(({ text }) => finishedTasksIn(text)));
    this.#inTurn.launched += this.#countNew(launches);
    this.#inTurn.reported += reported;
    return reported > 0;
  }
}
