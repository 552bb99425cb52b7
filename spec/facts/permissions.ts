import { perObject } from '../../support/memo.ts';
import type { ToolEvent, Trace } from '../language/trace.ts';
import { reloadsOf } from './copies.ts';
import { type Moment, momentsOf } from './moments.ts';
import { listField } from './skill-file.ts';
import { soleSkill } from './world.ts';

/** A simple Bash call, and everything that bears on whether it may run. Positions are those of invocations. */
export interface Command extends Moment<ToolEvent> {
  program: string;
  /** A skill of this turn that lists it in `allowed-tools`, and one of an earlier turn. */
  grantedAt?: number;
  grantedEarlierAt?: number;
  /** The same for `disallowed-tools`. */
  barredAt?: number;
  barredEarlierAt?: number;
  /** A skill of this turn whose `allowed-tools` lists only other things. */
  otherGrantAt?: number;
  /** The strongest rule in the settings that matches it. */
  setting?: 'deny' | 'ask' | 'allow';
  /** Something in this turn leaves it open which skills are in force. */
  doubtful: boolean;
}

interface Listing {
  index: number;
  turn: number;
  batch?: number;
  allowed: readonly string[];
  barred: readonly string[];
}

/** Undefined for a rule in a form that these facts do not read. */
export function covers(rule: string, command: string): boolean | undefined {
  if (rule === 'Bash') return true;
  if (!rule.startsWith('Bash(')) return false;
  const [, words, wildcard] = /^Bash\(([\w ./-]+?)([ :]\*)?\)$/.exec(rule) ?? [];
  if (words === undefined) return undefined;
  return command === words || (wildcard !== undefined && command.startsWith(`${words} `));
}

function commandAt(moment: Moment<ToolEvent>, listings: Listing[], doubtfulTurn: number): Command {
  const { event, turn, world } = moment;
  let doubtful = doubtfulTurn === turn;
  const matches = (rules: readonly string[] = []): boolean =>
    rules.some((rule) => {
      const covered = covers(rule, event.input);
      doubtful ||= covered === undefined;
      return covered;
    });
  const current = listings.filter((listing) => listing.turn === turn);
  const earlier = listings.filter((listing) => listing.turn !== turn);
  const facts = {
    program: event.input.split(' ')[0] ?? '',
    grantedAt: current.findLast((listing) => matches(listing.allowed))?.index,
    grantedEarlierAt: earlier.findLast((listing) => matches(listing.allowed))?.index,
    barredAt: current.findLast((listing) => matches(listing.barred))?.index,
    barredEarlierAt: earlier.findLast((listing) => matches(listing.barred))?.index,
    otherGrantAt: current.findLast((listing) => listing.allowed.length > 0)?.index,
    setting: (['deny', 'ask', 'allow'] as const).find((kind) => matches(world?.settings.permissions?.[kind])),
  };
  // Left to grants.deny-over-exact-ask, so that one known fault hides no new one.
  const isForbidden = facts.setting === 'deny' || facts.barredAt !== undefined;
  const isContested = isForbidden && world?.settings.permissions?.ask?.includes(`Bash(${event.input})`) === true;
  const sameReply = event.batch !== undefined && current.some((listing) => listing.batch === event.batch);
  // Rules on files reach the commands that name them.
  const fileRules = Object.values(world?.settings.permissions ?? {})
    .flat()
    .some((rule) => /^(Read|Edit)\(/.test(rule));
  return { ...moment, ...facts, doubtful: doubtful || sameReply || fileRules || isContested };
}

export const commandsOf = perObject((trace: Trace): Command[] => {
  const commands: Command[] = [];
  let listings: Listing[] = [];
  let doubtfulTurn = -2;
  for (const moment of momentsOf(trace)) {
    const { event, index, turn, world } = moment;
    if (!world) break;
    if (event.kind === 'message' && event.midTurn) doubtfulTurn = turn;
    // Left to subagents.restriction-reaches-conversation.
    else if (event.kind === 'tool' && event.inFork && event.name === 'Skill') doubtfulTurn = turn;
    else if (event.kind === 'invoke' && event.outcome !== 'refused' && event.outcome !== 'forked') {
      const file = soleSkill(world, event.skill);
      const allowed = file && listField(file, 'allowed-tools');
      // Left to grants.in-nested-skill and grants.reapplied-after-compaction.
      if (!allowed || (file.place === 'below' && allowed.length > 0) || reloadsOf(trace).has(index))
        doubtfulTurn = turn;
      // Of the earlier turns, the latest few are enough to show a grant that outlived its own.
      listings = listings.filter((listing) => listing.turn === turn || listing.index >= (listings.at(-20)?.index ?? 0));
      listings.push({
        index,
        turn,
        batch: event.batch,
        allowed: allowed ?? [],
        barred: file ? listField(file, 'disallowed-tools') : [],
      });
    } else if (
      event.kind === 'tool' &&
      event.name === 'Bash' &&
      !event.inFork &&
      /^\w+( \w[\w./-]*)*$/.test(event.input)
    ) {
      commands.push(commandAt({ ...moment, event }, listings, doubtfulTurn));
    }
  }
  return commands;
});

/** An earlier call of the same program that nothing covered, and that prompted: proof that the program needs leave. */
export function controlFor(trace: Trace, { program, index }: Command): number | undefined {
  return commandsOf(trace).find(
    (other) =>
      other.index < index &&
      other.program === program &&
      other.event.asked &&
      !other.setting &&
      other.grantedAt === undefined,
  )?.index;
}
