import { inputText, type ToolUse, toolUseOf } from '../../spec/language/calls.ts';
import { type Call, FORK_RESULT, typedCommand } from '../../spec/language/scenario.ts';
import type { InvokeEvent, ToolEvent } from '../../spec/language/trace.ts';
import { assertNotBuiltIn, beyond } from '../host/scope.ts';
import { resolveName } from '../skills/names.ts';
import type { Build } from './build.ts';
import { attachMentions, callTool } from './file-tools.ts';
import { type Before, callSkill, invoke } from './invocations.ts';
import { hasBackgroundTasks, sendOn, type TurnState } from './turn-state.ts';

const MOST_STACKED = 6;
const TASK_FIELDS = ['subagent_type', 'description', 'prompt', 'run_in_background'];

/** One user message and all that follows from it. Grants and overrides last exactly as long. */
export class Turn {
  readonly #state: TurnState;
  readonly #build: Build;
  /** What cannot be a command's name is sent as it is, and the request announces no skills. */
  #isBare = false;
  /** The message, unless it was a command or has been summarised. */
  #prose = '';
  #hasReply = false;
  /** The files that a compaction has restored. Their memory comes with the turn's next results. */
  #restored: string[] = [];

  constructor(state: TurnState) {
    this.#state = state;
    this.#build = state.build;
  }

  /** Takes the message, and tells whether Claude is asked to reply. */
  open(message: string): boolean {
    this.#build.emit({ kind: 'message', midTurn: false, text: message });
    const typed = typedCommand(message);
    const isAsked = typed ? this.#type(typed, message) : this.#say(message);
    this.#reportSubagents();
    return isAsked;
  }

  #say(message: string): true {
    this.#prose = message;
    this.#build.markMessage(message);
    this.#build.conversation.add(message);
    attachMentions(this.#state, message);
    return true;
  }

  #reportSubagents(): void {
    for (const event of this.#state.delegated.splice(0)) this.#build.emit(event);
  }

  #type({ name, args }: { name: string; args: string }, message: string): boolean {
    const { host, library, parts, emit } = this.#build;
    const first = resolveName(library.typable, name);
    if (!first || !parts.isForUser(host, first)) {
      if (first) {
        emit({ kind: 'invoke', skill: name, by: 'user', args, outcome: 'refused' });
        return false;
      }
      return this.#typeUnknown(name, args, message);
    }
    const stack = [first];
    let rest = args;
    while (stack.length < MOST_STACKED && !first.skill.forks && !host.deviations.has('no-stacking-headless')) {
      const typed = typedCommand(rest);
      const next = typed && resolveName(library.typable, typed.name);
      if (!next || next.skill.forks || !parts.isForUser(host, next)) break;
      stack.push(next);
      rest = typed.args;
    }
    const outcomes = stack.map((entry) => {
      this.#build.countUse(entry.name);
      const { outcome } = invoke(this.#state, entry, rest, 'user', this.#build.conversation.bodies);
      if (outcome === 'forked' && !this.#state.hasBackground) this.#build.conversation.add(FORK_RESULT);
      const skill = typeof outcome === 'object' ? entry.name : name;
      emit({
        kind: 'invoke',
        skill,
        calledAs: entry === first && skill !== name ? name : undefined,
        by: 'user',
        args: rest,
        outcome,
      });
      return outcome;
    });
    return typeof outcomes[0] === 'object' || this.#state.hasBackground === true;
  }

  #typeUnknown(name: string, args: string, message: string): boolean {
    const build = this.#build;
    if (name === 'compact') build.compact('manual');
    else if (name === 'reload-skills') build.rescan();
    else if (name === 'reload-plugins' && !args) build.reloadPlugins();
    else {
      assertNotBuiltIn(name);
      build.emit({ kind: 'invoke', skill: name, by: 'user', args, outcome: 'refused' });
      this.#isBare = /[^\w:-]/.test(name);
      const goesToClaude = build.host.mode === 'headless' && !build.host.deviations.has('unknown-name-stays-local');
      return (this.#isBare || goesToClaude) && this.#say(message);
    }
    return false;
  }

  /** In the terminal a subagent always runs in the background. */
  #callAgent(use: ToolUse): ToolEvent {
    const state = this.#state;
    const { host, tools } = this.#build;
    const { subagent_type: agent = 'general-purpose', prompt, run_in_background: inBackground } = use.input;
    const isPlain = Object.keys(use.input).every((key) => TASK_FIELDS.includes(key)) && 'description' in use.input;
    if (!isPlain || typeof agent !== 'string' || typeof prompt !== 'string')
      throw beyond('this call of the Agent tool');
    const rules = [...state.effects.grants.disallowed, ...host.settings.rules.map(({ text }) => text)];
    if (!tools.includes('Agent') || rules.some((rule) => /^(Agent|Task)\b/.test(rule)))
      throw beyond('a subagent under a rule for agents');
    if (hasBackgroundTasks(state) ? host.mode === 'headless' && inBackground !== false : inBackground === true)
      throw beyond('a subagent in the background, outside the terminal');
    const result = sendOn(state, { agent, prompt }, hasBackgroundTasks(state) && host.mode === 'terminal');
    return { kind: 'tool', name: use.name, input: inputText(use), asked: false, outcome: 'ran', result };
  }

  #carryOut(use: ToolUse, before: Before): InvokeEvent | ToolEvent {
    if (use.name === 'Skill') return callSkill(this.#state, use.input as { skill: string }, before);
    return use.name === 'Agent' ? this.#callAgent(use) : callTool(this.#state, use);
  }

  /** The build sends a request, which may first fill the window. */
  request(): void {
    const build = this.#build;
    if (!this.#isBare) build.announce();
    this.#isBare = false;
    build.noticeChanges();
    const size = { reported: build.tokens, unsent: build.conversation.unsent(build.tokens === 0) };
    if (!build.parts.isFull(build.host, this.#state.effects.model, size)) return;
    if (!this.#hasReply && build.conversation.replies === 1) throw beyond('a full window after a single reply');
    this.#restored = build.compact('auto');
    if (this.#hasReply) this.#prose = '';
  }

  /** Claude replies with calls, which the build carries out. */
  call(calls: readonly Call[], batch: number | undefined, usage: number): void {
    const { conversation, emit, host } = this.#build;
    this.#build.replied(usage);
    this.#hasReply = true;
    for (const file of this.#restored.splice(0)) this.#build.loadMemoryFor(file);
    const before = { inContext: conversation.bodies, lost: new Map(this.#build.saved.lost), prose: this.#prose };
    const uses = calls.map(toolUseOf);
    const revoke = this.#state.effects.revocation();
    let prompted = false;
    for (const [index, use] of uses.entries()) {
      const event = this.#carryOut(use, before);
      const isBetweenReads = uses[index - 1]?.name === 'Read' && uses[index + 1]?.name === 'Read';
      if (isBetweenReads && typeof event.outcome === 'object' && host.deviations.has('resume-loses-parallel-text'))
        conversation.unlinkLastBody();
      conversation.add(JSON.stringify(use.input));
      conversation.add(event.result ?? '');
      event.batch = batch;
      emit(event);
      prompted ||= event.asked === true;
    }
    if (uses.length > 1 && this.#state.delegated.some(({ kind }) => kind === 'tool'))
      throw beyond("a subagent's calls among other calls of one reply");
    this.#reportSubagents();
    // Grants are lost if the calls are done before the reply ends. In one burst, only a prompt holds them up enough.
    if (this.#state.paced || !prompted) revoke();
  }

  /** Claude replies with text, which ends the turn. */
  close(usage: number): void {
    const build = this.#build;
    const { effects, hasBackground } = this.#state;
    const { model, effort } = effects;
    // Its result may start a turn of its own, or come within this one.
    if (hasBackground && effects.outlastsCalls)
      throw beyond("a skill's model, effort or restriction beside a subagent in the background");
    build.emit({
      kind: 'context',
      usage,
      model: model.name,
      effort: model.effort && (effort ?? model.effort),
      ...build.view(),
    });
    build.replied(usage);
  }
}
