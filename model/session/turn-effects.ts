import type { ModelFacts } from '../../spec/language/model-facts.ts';
import { unmeasured } from '../host/models.ts';
import { flagValues, type Host } from '../host/settings.ts';
import { withVariables } from '../skills/rendering.ts';
import type { Skill } from '../skills/skill.ts';
import { type Grants, NO_GRANTS } from './permissions.ts';

export type Invoker = 'user' | 'claude';

/** What the skills of one turn have allowed, taken away and overridden. */
export class TurnEffects {
  model: ModelFacts;
  effort: string | undefined;
  readonly #host: Host;
  /** What of the last turn still applies to a typed skill's commands. */
  readonly #leftOver: Grants;
  readonly #allowed: Record<Invoker, string[]> = { user: [], claude: [] };
  readonly #disallowed: string[] = [];
  /** The model that a subagent takes. */
  #inherited: ModelFacts;
  /** For a subagent, the turn that started it. */
  #parent: TurnEffects | undefined;

  constructor(host: Host, last?: TurnEffects) {
    this.#host = host;
    this.#leftOver =
      last && host.deviations.has('restriction-outlasts-turn')
        ? { allowed: last.#allowed.user, disallowed: last.#disallowed }
        : NO_GRANTS;
    this.model = host.model;
    this.#inherited = host.model;
    this.effort = flagValues(host, '--effort').at(-1);
  }

  get grants(): Grants {
    return { allowed: [...this.#allowed.user, ...this.#allowed.claude], disallowed: this.#disallowed };
  }

  /** Whether they bear on a request, or on the next turn. */
  get outlastsCalls(): boolean {
    const usual = new TurnEffects(this.#host);
    return this.model !== usual.model || this.effort !== usual.effort || this.#disallowed.length > 0;
  }

  /** A subagent starts with all that the turn has. What its forked skill and its agent add stays inside. */
  forSubagent(agent: Pick<Skill, 'model' | 'effort'>, fork?: Skill): TurnEffects {
    const own = new TurnEffects(this.#host);
    own.#parent = this;
    own.#allowed.user.push(...this.#allowed.user);
    own.#allowed.claude.push(
      ...this.#allowed.claude,
      ...(fork && !this.#grantsNothing(fork) ? this.#allowedBy(fork) : []),
    );
    own.#disallowed.push(...this.#disallowed, ...(fork?.disallowedTools ?? []));
    own.model = this.#available(fork?.model ?? agent.model) ?? this.#inherited;
    const effort = this.#host.deviations.has('fork-ignores-effort') ? undefined : fork?.effort;
    own.effort = effort ?? agent.effort ?? this.effort;
    return own;
  }

  #available(model: string | undefined): ModelFacts | undefined {
    if (!model) return undefined;
    const { models, settings } = this.#host;
    const isDefault = models.named(model)?.name === models.named('default')?.name;
    const isAvailable = isDefault || (settings.values.availableModels?.some((name) => model.includes(name)) ?? true);
    return isAvailable ? (models.named(model) ?? unmeasured(model, this.model)) : undefined;
  }

  #grantsNothing({ level }: Skill): boolean {
    return level === 'nested' && this.#host.deviations.has('nested-grants-nothing');
  }

  #allowedBy(skill: Skill): string[] {
    return skill.allowedTools.map((rule) => withVariables(rule, this.#host, skill));
  }

  /** What a skill's injected commands run under. Its own grant takes the place of a typed skill's. */
  forCommands(skill: Skill, by: Invoker): Grants {
    const { allowed, disallowed } =
      by === 'user' ? this.#leftOver : { allowed: this.#allowed.user, disallowed: this.#disallowed };
    return {
      allowed: [...(this.#grantsNothing(skill) ? allowed : this.#allowedBy(skill)), ...this.#allowed.claude],
      disallowed,
    };
  }

  /** What a skill takes away in a subagent is gone outside it too. */
  restrict(skill: Skill): void {
    this.#disallowed.push(...skill.disallowedTools);
    this.#parent?.restrict(skill);
  }

  take(skill: Skill, by: Invoker): void {
    if (!this.#grantsNothing(skill)) this.#allowed[by].push(...this.#allowedBy(skill));
    this.restrict(skill);
    if (!this.#host.deviations.has(by === 'user' ? 'typed-model-ignored' : 'model-ignored-for-claude'))
      this.model = this.#available(skill.model) ?? this.model;
    if (by === 'user') this.#inherited = this.model;
    else if (this.#host.deviations.has('subagents-take-skill-model'))
      this.#inherited = this.#available(skill.model) ?? this.#inherited;
    this.effort = skill.effort ?? this.effort;
  }

  /** Gives a way to take back what Claude's invocations allow and ask for from now on, on builds that lose it. */
  revocation(): () => void {
    const [{ length }, { effort }, { deviations }] = [this.#allowed.claude, this, this.#host];
    return () => {
      if (deviations.has('paced-grant-is-lost')) this.#allowed.claude.splice(length);
      if (deviations.has('effort-ignored-for-claude')) this.effort = effort;
    };
  }
}
