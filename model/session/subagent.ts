import { inputText, toolUseOf } from '../../spec/language/calls.ts';
import { tokensReported, USUAL_TOKENS } from '../../spec/language/scenario.ts';
import type { Attachment, ContextEvent, Event, InvokeEvent, ToolEvent } from '../../spec/language/trace.ts';
import { assertNotBuiltIn, beyond } from '../host/scope.ts';
import { resolveName } from '../skills/names.ts';
import { isListed } from '../skills/visibility.ts';
import { type Agent, agentOf, GENERAL, TOOLS } from './agents.ts';
import { Build } from './build.ts';
import { attachMentions } from './file-tools.ts';
import type { ForkScripts } from './fork-scripts.ts';
import { textOf } from './invocations.ts';
import { noSuchTool } from './phrases.ts';
import { Turn } from './turn.ts';
import type { Errand, TurnState } from './turn-state.ts';

const MOST_PRELOADED = 32;

/** To the harness, a subagent's call of a skill is a plain tool call. Builds word most refusals in ways of their own. */
function asToolCall({ skill, calledAs, args, asked, outcome, result }: InvokeEvent): ToolEvent {
  const input = inputText(toolUseOf({ skill: calledAs ?? skill, args: args || undefined }));
  const failure = result === undefined ? undefined : result === noSuchTool('Skill') ? 'refused' : 'failed';
  return { kind: 'tool', name: 'Skill', input, asked, outcome: outcome === 'refused' ? failure : 'ran', result };
}

/** Adds the text of each skill that an agent names and Claude is told of. None of their fields takes effect. */
function preload(turn: TurnState, { skills }: Agent): void {
  const { host, parts, library, conversation } = turn.build;
  const visible =
    skills.length > 0 ? parts.visibleToClaude(host, library.skills).filter((entry) => isListed(host, entry)) : [];
  for (const name of host.deviations.has('preloads-have-no-limit')
    ? skills
    : [...new Set(skills)].slice(0, MOST_PRELOADED)) {
    const exact = resolveName(visible, name);
    const [entry, ...others] = exact ? [exact] : visible.filter((other) => other.name.endsWith(`:${name}`));
    if (others.length > 0) throw beyond('a preloaded name that several skills end with');
    if (!entry) assertNotBuiltIn(name);
    const text = entry && textOf(turn, entry.skill, '', 'claude');
    if (entry && text === undefined) throw beyond('a preloaded skill whose command fails');
    if (text !== undefined) conversation.add(text, 'body');
  }
}

/** Whether a rule takes a whole tool away, which some builds then do not offer. */
function barsTool({ build, effects }: TurnState): boolean {
  const denied = build.host.settings.rules.flatMap(({ stance, text }) => (stance === 'deny' ? text : []));
  return [...denied, ...effects.grants.disallowed].some((rule) => !rule.includes('('));
}

function eventsOf(turn: TurnState, own: readonly Event[], id: string): Event[] {
  let attached: readonly Attachment[] | undefined;
  const asFork = ({ usage: _usage, ...view }: ContextEvent): Event => ({
    ...view,
    kind: 'fork',
    id,
    ...(attached && { attached }),
    tools: barsTool(turn) ? undefined : TOOLS.filter((tool) => turn.build.tools.includes(tool)),
  });
  return own.flatMap((event): Event | [] => {
    if (event.kind === 'compact') attached = event.attached;
    if (event.kind === 'context') return asFork(event);
    const call = event.kind === 'invoke' ? asToolCall(event) : event;
    return call.kind === 'tool' ? { ...call, inFork: true, fork: id } : [];
  });
}

/** A subagent has the skills of the process and a conversation of its own. A fork whose agent is missing is a general one. */
export function runSubagent(
  parent: TurnState,
  { agent: type, prompt, fork, isTyped = false }: Errand,
  scripts: ForkScripts,
): Event[] {
  const { host, disk, parts, library } = parent.build;
  const agent = (type && agentOf(library.agents, type)) || (fork && GENERAL);
  if (!agent) throw beyond(`the agent ${type}`);
  const own: Event[] = [];
  const build = new Build(host, disk, parts, (event) => own.push(event), {
    build: parent.build,
    as: 'subagent',
    agent,
    isTyped,
  });
  const effects = build.beginTurn(parent.effects.forSubagent(agent, fork?.skill));
  const state = { build, effects, denied: parent.denied, paced: parent.paced, running: fork?.name, delegated: [] };
  build.conversation.add(prompt, fork && 'body');
  if (fork) attachMentions(state, prompt);
  if (fork && !host.deviations.has('fork-hooks-never-run')) build.hooks.register(host, fork.skill);
  preload(state, agent);
  const turn = new Turn(state);
  turn.request();
  const { id, calls } = scripts.take(() => [agent.prompt, ...(build.view().texts ?? [])]);
  for (const call of calls) {
    turn.call([call], undefined, tokensReported(call.usage));
    turn.request();
  }
  turn.close(USUAL_TOKENS);
  return eventsOf(state, own, id);
}
