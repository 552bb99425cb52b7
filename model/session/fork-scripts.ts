import { withPaths } from '../../spec/language/paths.ts';
import type { Call, SayStep } from '../../spec/language/scenario.ts';
import { beyond } from '../host/scope.ts';

/** Hands each subagent the calls that its step has for it. */
export class ForkScripts {
  #named = new Map<string, readonly Call[]>();
  #shared: readonly Call[] = [];
  #count = 0;

  begin({ fork = [], forks = {} }: SayStep): void {
    this.#named = new Map(Object.entries(forks));
    this.#shared = fork;
  }

  /** A subagent takes the first script whose key is in its first request, or else the shared one. */
  take(texts: () => readonly string[]): { id: string; calls: readonly Call[] } {
    this.#count++;
    const [key, calls] = [...this.#named].find(([own]) => texts().some((text) => text.includes(withPaths(own)))) ?? [];
    if (key !== undefined && calls) {
      this.#named.delete(key);
      return { id: key, calls };
    }
    const shared = this.#shared;
    this.#shared = [];
    return { id: String(this.#count), calls: shared };
  }

  /** A key may be in a build's own words, so a script that is left over is no error. */
  end(): void {
    if (this.#named.size + this.#shared.length > 0) throw beyond('a script that no fork takes');
  }
}
