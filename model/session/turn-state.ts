import { FORK_RESULT } from '../../spec/language/scenario.ts';
import type { Event } from '../../spec/language/trace.ts';
import { beyond } from '../host/scope.ts';
import type { Stance } from '../host/settings.ts';
import type { Named } from '../skills/names.ts';
import type { Build } from './build.ts';
import type { Request } from './permissions.ts';
import { IN_BACKGROUND } from './phrases.ts';
import type { TurnEffects } from './turn-effects.ts';

/** What a subagent is given: a task by the Agent tool, or the text of a forked skill. */
export interface Errand {
  agent?: string;
  prompt: string;
  fork?: Named;
  isTyped?: boolean;
}

/** What the calls of one turn share. */
export interface TurnState {
  readonly build: Build;
  readonly effects: TurnEffects;
  /** The tools whose prompts the user refuses. */
  readonly denied: readonly string[];
  readonly paced: boolean;
  /** Runs a subagent, and gives its events. A subagent itself has none. */
  readonly delegate?: (turn: TurnState, errand: Errand) => Event[];
  /** In a fork, the skill that it runs. */
  readonly running?: string;
  /** The events of subagents, which follow those of the calls that started them. */
  readonly delegated: Event[];
  /** Whether a subagent was started in the background. */
  hasBackground?: boolean;
}

export function stanceOn({ build, effects }: TurnState, request: Request, grants = effects.grants): Stance {
  return build.parts.permit(build.host, grants, request);
}

/** Asks the user if need be. */
export function authorise(turn: TurnState, request: Request): { asked: boolean; allowed: boolean } {
  const stance = stanceOn(turn, request);
  return {
    asked: stance === 'ask',
    allowed: stance === 'allow' || (stance === 'ask' && !turn.denied.includes(request.tool)),
  };
}

/** Runs a subagent, and gives the result of the call. In the background, what it says comes in a message of its own. */
export function sendOn(turn: TurnState, errand: Errand, inBackground: boolean): string {
  if (!turn.delegate) throw beyond('a subagent of a subagent');
  turn.delegated.push(...turn.delegate(turn, errand));
  turn.hasBackground ||= inBackground;
  if (inBackground) turn.build.conversation.add(FORK_RESULT);
  return inBackground ? IN_BACKGROUND : FORK_RESULT;
}

export function hasBackgroundTasks({ build: { host } }: TurnState): boolean {
  return !host.env.CLAUDE_CODE_DISABLE_BACKGROUND_TASKS;
}
