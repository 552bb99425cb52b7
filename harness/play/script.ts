import { toolUseOf } from '../../spec/language/calls.ts';
import { withPaths } from '../../spec/language/paths.ts';
import type { Call, Content, Move, SayStep, Usage } from '../../spec/language/scenario.ts';
import { expectationsOf, FORK_RESULT, tokensReported, typedCommand } from '../../spec/language/scenario.ts';
import { OffScript, Unobservable } from '../../spec/language/subject.ts';
import type { Reply } from '../api/reply.ts';
import type { ApiRequest } from '../api/request.ts';
import type { Answer } from '../api/server.ts';
import type { Prompt, TurnState, Waiter } from '../drivers/driver.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { summaryReply } from '../wording.ts';
import { BackgroundForks } from './background-forks.ts';
import { type Fork, Forks } from './forks.ts';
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
  waiter: Waiter;
  sandbox: Sandbox;
  meanwhile: Meanwhile;
  pause: Reply['pause'];
  /** Whether anything in the scenario could start a fork or a subagent. */
  mayFork: boolean;
}

/** Plays Claude: answers each request by what it is, and fails on one that the scenario does not account for. */
export class Script implements TurnState {
  answer: string | undefined;
  /** How many turns the step has had. A queued message starts another, and so may the end of a fork in the background. */
  turns = 0;
  repliesWithCalls = 0;
  /** The latest answer of any turn. */
  lastAnswer: string | undefined;
  /** A message that was sent as the turn ended. */
  #queued: string | undefined;
  readonly #background = new BackgroundForks();
  #turn: SayStep | undefined;
  #moves: Move[] = [];
  readonly #forks = new Forks();
  #interjected: string | undefined;
  /** The text or first call of a reply that filled the window, until the conversation is summarised. */
  #filling: string | undefined;
  #sideRequests = 0;
  #ids = 0;
  #idsBeforeTurn = 0;
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get isUnfinished(): boolean {
    return this.#queued !== undefined || this.#background.isUnreported;
  }

  get mayBeSilent(): boolean {
    const turn = this.#turn;
    if (turn?.unprompted && this.#ids === this.#idsBeforeTurn) return false;
    if (!turn || typedCommand(turn.say)) return true;
    return expectationsOf(turn).some(({ requested }) => requested !== undefined);
  }

  begin(turn: SayStep): void {
    this.turns = 1;
    this.#idsBeforeTurn = this.#ids;
    this.#turn = turn;
    this.#moves = [...(turn.claude ?? [])];
    this.#forks.beginTurn(turn);
    this.#sideRequests = 0;
    this.#background.beginTurn();
    this.answer = undefined;
    this.#parts.recorder.beginTurn(withPaths(turn.say), Object.keys(turn.forks ?? {}), turn.unprompted);
  }

  end(): void {
    this.#parts.recorder.endTurn(this.answer, tokensReported(this.#turn?.usage));
    const unused = this.#moves.length + this.#forks.unusedReplies;
    if (unused > 0)
      throw new OffScript(`the turn ended with ${unused} scripted ${unused === 1 ? 'reply' : 'replies'} unused`);
    if (this.answer === undefined && !this.mayBeSilent)
      throw new OffScript('the build sent no request for the message');
    this.#turn = undefined;
  }

  permits(prompt: Prompt): boolean {
    const tool = this.#parts.recorder.prompted(prompt);
    return !this.#turn?.deny?.includes(tool);
  }

  async reply(request: ApiRequest): Promise<Answer> {
    const { recorder, mayFork } = this.#parts;
    if (request.purpose === 'main') return this.#isTooLong(request) ? 'too long' : this.#mainReply(request);
    if (++this.#sideRequests > SIDE_REQUEST_LIMIT) throw new Error('the build sent unexpected requests without end');
    if (request.purpose === 'aside') return this.#text(request, 'none');
    if (!this.#turn || (request.purpose === 'fork' && !mayFork)) throw this.#unexpected(request);
    if (request.purpose === 'summary') {
      const summary = `Scripted summary ${++this.#ids}.`;
      const fork = this.#forks.ownerOf(request);
      this.#filling = undefined;
      if (fork) {
        this.#forks.said(fork, summary);
        recorder.sawForkSummary(request, fork.id);
      } else recorder.sawSummaryRequest(request, summary);
      return this.#text(request, summaryReply(summary));
    }
    if (this.#isTooLong(request)) return 'too long';
    const fork = this.#forks.of(request);
    recorder.sawFork(request, fork.id);
    const call = fork.calls.shift();
    if (call) return this.#calls(request, [call], call.usage, fork);
    this.#background.forkEnded();
    return this.#text(request, FORK_RESULT);
  }

  /** Some builds compact only once the API has refused the conversation. */
  #isTooLong({ blocks }: ApiRequest): boolean {
    return blocks.some((block) => (block.type === 'call' ? block.id : block.text) === this.#filling);
  }

  #unexpected(request: ApiRequest): Error {
    const kind = request.purpose === 'main' ? 'the conversation' : `a ${request.purpose}`;
    return new OffScript(`the build sent an unexpected request for ${kind}, which the scenario has no reply to`);
  }

  async #mainReply(request: ApiRequest): Promise<Reply> {
    const { recorder, meanwhile, waiter } = this.#parts;
    if (this.#queued !== undefined) this.#beginQueuedTurn(this.#queued);
    const bringsResult = this.#background.sawMain(request);
    if (!this.#turn || (this.answer !== undefined && !bringsResult)) throw this.#unexpected(request);
    if (this.answer !== undefined) this.turns++;
    // Held back, so that a fork in the background does its work at the same place as one that is waited for.
    if (this.#background.isRunning) await waiter.until('the end of a fork', () => !this.#background.isRunning);
    recorder.sawMain(request);
    this.#confirmInterjection(request);
    for (let move = this.#moves.shift(); move; move = this.#moves.shift()) {
      if ('change' in move) await meanwhile.change(move.change);
      else if ('interject' in move) {
        const text = withPaths(move.interject);
        await meanwhile.interject(text);
        if (move.ending || this.#moves.length === 0) {
          this.#queued = text;
          break;
        }
        this.#interjected = text;
      } else return this.#calls(request, 'parallel' in move ? move.parallel : [move], move.usage);
    }
    this.answer = `Scripted answer ${++this.#ids}.`;
    this.lastAnswer = this.answer;
    return this.#text(request, this.answer, this.#background.isUnreported ? undefined : this.#turn.usage);
  }

  #beginQueuedTurn(text: string): void {
    this.#parts.recorder.endTurn(this.answer, tokensReported(this.#turn?.usage));
    this.#parts.recorder.beginTurn(text);
    this.#queued = undefined;
    this.turns++;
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

  #calls(request: ApiRequest, calls: Call[], usage?: Usage, fork?: Fork): Reply {
    const { recorder, sandbox } = this.#parts;
    const uses = calls.map((call) => ({ ...toolUseOf(call), id: `toolu_${++this.#ids}` }));
    this.repliesWithCalls++;
    recorder.called(uses, fork?.id);
    if (fork) for (const { id } of uses) this.#forks.said(fork, id);
    const blocks = uses.map(({ id, name, input }) => ({ id, name, json: sandbox.real(JSON.stringify(input)) }));
    return this.#replyWith(request, blocks, usage);
  }

  #text(request: ApiRequest, text: string, usage?: Usage): Reply {
    return this.#replyWith(request, [{ text }], usage);
  }

  #replyWith({ model }: ApiRequest, blocks: Reply['blocks'], usage?: Usage): Reply {
    const [first] = blocks;
    if (usage === 'full' && first) this.#filling = 'id' in first ? first.id : first.text;
    return { id: `msg_${++this.#ids}`, model, blocks, inputTokens: tokensReported(usage), pause: this.#parts.pause };
  }
}
