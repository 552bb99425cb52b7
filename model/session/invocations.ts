import type { InvokeEvent } from '../../spec/language/trace.ts';
import { assertNotBuiltIn, beyond } from '../host/scope.ts';
import { parseScript } from '../host/shell.ts';
import { booleanField, listField, textField } from '../skills/frontmatter.ts';
import { NOT_RUN } from '../skills/injection.ts';
import { type Named, resolveName, variantsOf } from '../skills/names.ts';
import { USUAL_EFFORT } from '../skills/rendering.ts';
import { LONGEST_ARGUMENT_NAME, type Skill } from '../skills/skill.ts';
import { attachMentions } from './file-tools.ts';
import { alreadyLoaded, alreadyRunning, launching, noSuchTool, unknownSkill, variantsNote } from './phrases.ts';
import type { Invoker } from './turn-effects.ts';
import { authorise, hasBackgroundTasks, sendOn, stanceOn, type TurnState } from './turn-state.ts';

type Outcome = Pick<InvokeEvent, 'outcome' | 'result' | 'reloaded'>;

/** Some builds keep the backslash here, and those of later escapes too. */
const ESCAPE_AFTER_HEREDOC = /<<[^\n`]{0,200}\\\$/;

/** What Claude had when it replied. The calls of one reply do not see each other's copies. */
export interface Before {
  inContext: readonly string[];
  lost: ReadonlyMap<string, string>;
  /** The turn's message, unless it was a command or has been summarised. */
  prose: string;
}

function runCommand(turn: TurnState, skill: Skill, script: string, by: Invoker): string | undefined {
  const { build, effects } = turn;
  const request = { tool: 'Bash', commands: parseScript(build.host, script) } as const;
  const grants = effects.forCommands(skill, by);
  const stance = stanceOn(turn, request, grants);
  if (skill.level !== 'nested' || !build.host.deviations.has('nested-commands-never-run'))
    return stance === 'allow' ? build.runScript(request.commands) : undefined;
  const borrows = stance !== stanceOn(turn, request, { ...grants, allowed: [] });
  return stance === 'deny' || borrows ? undefined : NOT_RUN;
}

/** A skill's text with the output of its commands. Undefined if one fails or may not run. */
export function textOf(turn: TurnState, skill: Skill, args: string, by: Invoker): string | undefined {
  const { host, parts } = turn.build;
  const { effort, model } = turn.effects;
  const { body } = skill.document;
  if (body.includes('<<') && ESCAPE_AFTER_HEREDOC.test(body)) throw beyond('an escaped `$` after `<<`');
  if (listField(skill.document.fields.arguments, /\S+/g).some(({ length }) => length > LONGEST_ARGUMENT_NAME))
    throw beyond('a very long name in `arguments`');
  const text = parts.render(host, skill, { args, effort: effort ?? model.effort ?? USUAL_EFFORT });
  return parts.inject(host, skill, text, (script) => runCommand(turn, skill, script, by));
}

function fork(turn: TurnState, entry: Named, body: string, by: Invoker): Outcome {
  const { build } = turn;
  const { mode, deviations } = build.host;
  const { background = true, agent } = entry.skill.document.fields;
  const inBackground =
    mode === 'terminal' &&
    hasBackgroundTasks(turn) &&
    !deviations.has('forks-are-waited-for') &&
    booleanField(background, deviations);
  // The text of a namesake that was invoked earlier counts as used.
  build.markInvoked(entry.name, build.saved.invoked.get(entry.name));
  if (!deviations.has('fork-hooks-never-run')) build.hooks.register(build.host, entry.skill);
  return {
    outcome: 'forked',
    result: sendOn(turn, { agent: textField(agent), prompt: body, fork: entry, isTyped: by === 'user' }, inBackground),
  };
}

export function invoke(
  turn: TurnState,
  entry: Named,
  args: string,
  by: Invoker,
  inContext: readonly string[],
): Outcome {
  const { build, effects } = turn;
  const { host, parts, conversation, saved, library } = build;
  const { name, skill } = entry;
  const body = textOf(turn, skill, args, by);
  if (body === undefined) return { outcome: 'refused' };
  if (skill.forks) return fork(turn, entry, body, by);
  if (skill.document.fields.hooks && !turn.delegate) throw beyond('the hooks of a skill that a subagent invokes');
  build.hooks.register(host, skill);
  const isNew = parts.admit(host.deviations, { by, body, latest: saved.latest.get(name), inContext });
  saved.latest.set(name, body);
  saved.sources.set(name, skill);
  build.markInvoked(name, body);
  if (isNew) conversation.add(body, 'body');
  else conversation.add(alreadyLoaded(name));
  conversation.add(variantsNote(variantsOf(library.skills, entry)));
  attachMentions(turn, body);
  effects.take(skill, by);
  return { outcome: isNew ? { body } : 'note', result: launching(name) };
}

/** Gives the earlier text of a skill that a compaction cut or dropped, unless Claude has its latest text. It runs and grants nothing. */
function reload(
  { build, effects, delegate }: TurnState,
  { name, skill }: Named,
  { inContext, lost }: Before,
): Outcome | undefined {
  const { host, saved, conversation } = build;
  const body = lost.get(name);
  // A subagent renders the skill anew.
  if (body === undefined || !delegate || !host.deviations.has('current-models-reload')) return undefined;
  const latest = saved.latest.get(name) ?? body;
  if (inContext.includes(saved.uncut.get(latest) ?? latest)) return undefined;
  saved.lost.delete(name);
  saved.latest.set(name, body);
  build.markInvoked(name, body);
  effects.restrict(skill);
  conversation.add(body, 'body');
  return { outcome: { body }, reloaded: true, result: launching(name) };
}

export function callSkill(
  turn: TurnState,
  { skill: asked, args = '' }: { skill: string; args?: string },
  before: Before,
): InvokeEvent {
  const { build } = turn;
  const { host, parts, library } = build;
  const name = asked.replace(/^\//, '');
  const refusal = { kind: 'invoke', skill: asked, by: 'claude', args, asked: false, outcome: 'refused' } as const;
  if (!build.tools.includes('Skill')) return { ...refusal, result: noSuchTool('Skill') };
  const entry = parts.forClaude(host, library.skills, name, before.prose);
  if (!entry || !build.offers(entry)) {
    if (resolveName(library.skills, name)) return refusal;
    assertNotBuiltIn(name);
    return { ...refusal, result: unknownSkill(name) };
  }
  if (entry.name === turn.running) return { ...refusal, result: alreadyRunning(name) };
  const { asked: prompted, allowed } = authorise(turn, {
    tool: 'Skill',
    name: entry.name,
    called: name,
    skill: entry.skill,
  });
  if (!allowed) return { ...refusal, asked: prompted };
  const reloaded = reload(turn, entry, before);
  if (!reloaded) build.countUse(host.deviations.has('label-use-is-not-counted') ? name : entry.name);
  const outcome = reloaded ?? invoke(turn, entry, args, 'claude', before.inContext);
  const renamed = outcome.outcome !== 'refused' && entry.name !== asked && { skill: entry.name, calledAs: asked };
  return { ...refusal, ...outcome, ...renamed, asked: prompted };
}
