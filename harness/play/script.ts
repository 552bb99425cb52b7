import { toolUseOf } from '../../spec/calls.ts';
import { withPaths } from '../../spec/paths.ts';
import type { Call, Content, Move, SayStep } from '../../spec/scenario.ts';
import { expectationsOf, typedCommand, USUAL_TOKENS } from '../../spec/scenario.ts';
import { OffScript, Unobservable } from '../../spec/subject.ts';
import type { ApiRequest } from '../api/request.ts';
import type { Reply } from '../api/server.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { summaryReply } from '../wording.ts';
import type { Recorder } from './recorder.ts';

/** Titles, warm-ups, forks and summaries in one turn. A build that sends more is in a loop. */
const SIDE_REQUEST_LIMIT = 200;

/** What the user does while the API holds a reply back. */
export interface Meanwhile {
  interject(text: string): Promise<void>;
  change(files: Record<string, Content | null>): Promise<void>;
}

interface Parts {
  recorder: Recorder;
  sandbox: Sandbox;
  meanwhile: Meanwhile;
  pause: Reply['pause'];
  /** Whether anything in the scenario could start a fork or a subagent. */
  mayFork: boolean;
}

/** Plays Claude: answers each request by what it is, and fails on one that the scenario does not account for. */
export class Script {
  /** The text of the reply that ended the turn, once it is sent. */
  answer: string | undefined;
  /** A message that was sent as the turn ended, and so starts another. */
  queued: string | undefined;
  #turn: SayStep | undefined;
  #moves: Move[] = [];
  #forkCalls: Call[] = [];
  #interjected: string | undefined;
  #sideRequests = 0;
  #ids = 0;
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  begin(turn: SayStep): void {
    this.#turn = turn;
    this.#moves = [...(turn.claude ?? [])];
    this.#forkCalls = [...(turn.fork ?? [])];
    this.#sideRequests = 0;
    this.answer = undefined;
    this.#parts.recorder.beginTurn(withPaths(turn.say));
  }

  end(): void {
    this.#parts.recorder.endTurn(this.answer, this.#turn?.usage ?? USUAL_TOKENS);
    const unused = this.#moves.length + this.#forkCalls.length;
    if (unused > 0)
      throw new OffScript(`the turn ended with ${unused} scripted ${unused === 1 ? 'reply' : 'replies'} unused`);
    const turn = this.#turn;
    const mayBeSilent =
      turn && (typedCommand(turn.say) || expectationsOf(turn).some(({ requested }) => requested !== undefined));
    if (this.answer === undefined && !mayBeSilent) throw new OffScript('the build sent no request for the message');
    this.#turn = undefined;
  }

  permits(callId: string | undefined): boolean {
    const tool = this.#parts.recorder.prompted(callId);
    return !this.#turn?.deny?.includes(tool);
  }

  async reply(request: ApiRequest): Promise<Reply> {
    const { recorder, mayFork } = this.#parts;
    if (request.purpose === 'main') return this.#mainReply(request);
    if (++this.#sideRequests > SIDE_REQUEST_LIMIT) throw new Error('the build sent unexpected requests without end');
    if (request.purpose === 'aside') return this.#text(request, 'none');
    if (!this.#turn || (request.purpose === 'fork' && !mayFork)) throw this.#unexpected(request);
    if (request.purpose === 'summary') {
      const summary = `Scripted summary ${++this.#ids}.`;
      recorder.sawSummaryRequest(request, summary);
      return this.#text(request, summaryReply(summary));
    }
    recorder.sawFork(request);
    const call = this.#forkCalls.shift();
    return call ? this.#calls(request, [call], call.usage) : this.#text(request, 'Scripted result of a fork.');
  }

  #unexpected(request: ApiRequest): Error {
    const kind = request.purpose === 'main' ? 'the conversation' : `a ${request.purpose}`;
    return new OffScript(`the build sent an unexpected request for ${kind}, which the scenario has no reply to`);
  }

  async #mainReply(request: ApiRequest): Promise<Reply> {
    const { recorder, meanwhile } = this.#parts;
    if (this.queued !== undefined) this.#beginQueuedTurn(this.queued);
    if (!this.#turn || this.answer !== undefined) throw this.#unexpected(request);
    recorder.sawMain(request);
    this.#confirmInterjection(request);
    for (let move = this.#moves.shift(); move; move = this.#moves.shift()) {
      if ('change' in move) await meanwhile.change(move.change);
      else if ('interject' in move) {
        const text = withPaths(move.interject);
        await meanwhile.interject(text);
        if (move.ending || this.#moves.length === 0) {
          this.queued = text;
          break;
        }
        this.#interjected = text;
      } else return this.#calls(request, 'parallel' in move ? move.parallel : [move], move.usage);
    }
    this.answer = `Scripted answer ${++this.#ids}.`;
    return this.#text(request, this.answer, this.#turn.usage);
  }

  #beginQueuedTurn(text: string): void {
    this.#parts.recorder.endTurn(this.answer, this.#turn?.usage ?? USUAL_TOKENS);
    this.#parts.recorder.beginTurn(text);
    this.queued = undefined;
    this.answer = undefined;
  }

  #confirmInterjection(request: ApiRequest): void {
    const text = this.#interjected;
    if (text === undefined) return;
    this.#interjected = undefined;
    if (!request.blocks.some((block) => block.text.includes(text))) {
      throw new Unobservable('this build does not take a message in mid-turn');
    }
    this.#parts.recorder.add({ kind: 'message', midTurn: true, text });
  }

  #calls(request: ApiRequest, calls: Call[], usage = USUAL_TOKENS): Reply {
    const { recorder, sandbox, pause } = this.#parts;
    const uses = calls.map((call) => ({ ...toolUseOf(call), id: `toolu_${++this.#ids}` }));
    recorder.called(uses, request.purpose === 'fork');
    const blocks = uses.map(({ id, name, input }) => ({ id, name, json: sandbox.realJson(JSON.stringify(input)) }));
    return { id: `msg_${++this.#ids}`, model: request.model, blocks, inputTokens: usage, pause };
  }

  #text(request: ApiRequest, text: string, usage = USUAL_TOKENS): Reply {
    return {
      id: `msg_${++this.#ids}`,
      model: request.model,
      blocks: [{ text }],
      inputTokens: usage,
      pause: this.#parts.pause,
    };
  }
}
