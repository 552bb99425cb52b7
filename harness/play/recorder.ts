import { posix } from 'node:path';
import { inputText, type ToolUse } from '../../spec/language/calls.ts';
import { typedCommand } from '../../spec/language/scenario.ts';
import type { Setup } from '../../spec/language/setup.ts';
import { Unobservable } from '../../spec/language/subject.ts';
import type { CompactEvent, Event, InvokeEvent, RequestView, ToolEvent } from '../../spec/language/trace.ts';
import type { ApiRequest, Block } from '../api/request.ts';
import { attachedIn, bodyIn, namesListedIn, ownText, viewOf } from '../api/request-reader.ts';
import type { OwnTexts } from '../api/sections.ts';
import type { Prompt } from '../drivers/driver.ts';
import { SkillNames } from '../skill-name.ts';
import * as wording from '../wording.ts';
import { assertAttachmentsRecognised, assertListingRecognised } from './wording-guard.ts';

type CallEvent = (InvokeEvent | ToolEvent) & { step?: number };

interface Turn {
  text: string;
  /** The command that was typed, until a request shows what became of it. */
  typed?: { name: string; args: string };
  lastRequest?: ApiRequest;
  /** The keys of the step's `forks`. */
  forkOrder?: readonly string[];
  /** What the message and its commands are marked with. */
  sender?: Pick<InvokeEvent, 'unprompted'>;
}

const toolOf = (call: CallEvent): string => (call.kind === 'invoke' ? wording.SKILL_TOOL : call.name);

/** A subagent's call for a skill is recorded as that of a tool. */
function nameInPrompt(call: CallEvent): string {
  if (call.kind === 'invoke') return `"${call.skill}"`;
  if (call.name === wording.SKILL_TOOL) return `"${JSON.parse(call.input).skill}"`;
  return call.name === 'Bash' ? call.input : posix.basename(call.input);
}

/** Reads the requests of one session into events. */
export class Recorder {
  readonly events: Event[] = [];
  /** The index of the step being played. */
  step = 0;
  #turn: Turn = { text: '' };
  #batches = 0;
  /** The last request of each fork that has no event yet. */
  readonly #forks = new Map<string, ApiRequest>();
  readonly #compactedForks = new Set<string>();
  /** The text that ended the latest turn. What follows it in a request is new. */
  #lastAnswer: string | undefined;
  /** After a rewind, any earlier answer may be the last that is left. */
  readonly #answers = new Set<string>();
  #isRewound = false;
  #awaitedCompaction: { event: CompactEvent; summary: string } | undefined;
  /** Calls whose result has not been seen, by id. */
  readonly #calls = new Map<string, CallEvent>();
  /** Every body seen, by its text without trailing white space. */
  readonly #bodies = new Map<string, string>();
  readonly #forkBodies: string[] = [];
  readonly #own: OwnTexts;
  readonly #names: SkillNames;
  readonly #skillNames: readonly string[];

  constructor({ files }: Setup) {
    const written = (): unknown[] =>
      this.events.flatMap((event) => (event.kind === 'write' ? Object.values(event.files) : []));
    this.#own = {
      bodies: this.#bodies,
      forkBodies: this.#forkBodies,
      isInFile: (text) =>
        [...Object.values(files), ...written()].some((file) => typeof file === 'string' && file.includes(text)),
    };
    const skills = Object.entries(files).flatMap(([path, text]) =>
      path.endsWith('/SKILL.md') && typeof text === 'string' ? { folder: posix.dirname(path), text } : [],
    );
    this.#skillNames = skills.map(({ folder }) => posix.basename(folder));
    this.#names = new SkillNames(
      skills.map(({ folder, text }) => [/^name: *(.*?)\s*$/m.exec(text)?.[1] ?? '', folder] as const),
    );
  }

  add<E extends Event>(event: E): E {
    const placed = { ...event, step: this.step };
    this.events.push(placed);
    return placed;
  }

  beginTurn(text: string, forkOrder?: readonly string[], unprompted?: boolean): void {
    const sender = unprompted ? { unprompted } : {};
    this.add({ kind: 'message', midTurn: false, text, ...sender });
    this.#turn = { text, typed: typedCommand(text), forkOrder, sender };
  }

  endTurn(answer: string | undefined, usage: number): void {
    this.#settleTyped([]);
    this.#closeForks();
    if (this.#calls.size > 0) throw new Error('the turn ended before the build sent the result of a scripted call');
    if (this.#turn.lastRequest) this.add({ kind: 'context', usage, ...this.#view(this.#turn.lastRequest) });
    this.#turn = { text: '' };
    this.#lastAnswer = answer ?? this.#lastAnswer;
    if (answer) this.#answers.add(answer);
    this.#isRewound &&= !answer;
  }

  called(uses: (ToolUse & { id: string })[], fork?: string): void {
    const batch = uses.length > 1 ? { batch: ++this.#batches } : {};
    for (const use of uses) {
      const { skill, args } = use.input as { skill?: string; args?: string };
      const event: CallEvent =
        use.name === wording.SKILL_TOOL && fork === undefined
          ? { kind: 'invoke', skill: skill ?? '', by: 'claude', args: args ?? '', outcome: 'refused' }
          : { kind: 'tool', name: use.name, input: inputText(use), ...(fork !== undefined && { inFork: true, fork }) };
      this.#calls.set(use.id, this.add({ ...event, ...batch, asked: false }));
    }
  }

  /** Of the open calls that a question names, the one named most fully; with none, the innermost. */
  #askedAbout(question: string): CallEvent | undefined {
    const words = question.replace(/[\s│]/g, '');
    const open = [...this.#calls.values()].filter(({ asked }) => !asked);
    const named = (call: CallEvent): number => {
      const name = nameInPrompt(call);
      return words.includes(name.replace(/\s/g, '')) ? name.length : 0;
    };
    const isSkill = wording.isSkillQuestion(question);
    const candidates = open.filter((call) => (toolOf(call) === wording.SKILL_TOOL) === isSkill);
    const [best, ...others] = candidates.filter(named).sort((a, b) => named(b) - named(a));
    // Such prompts follow each other with no change on the screen.
    if (isSkill && best && others.some((other) => nameInPrompt(other) === nameInPrompt(best)))
      throw new Unobservable('the terminal does not show which of two calls for one skill a prompt is about');
    return best ?? candidates.at(-1);
  }

  /** Notes a permission prompt and returns its tool. */
  prompted(prompt: Prompt): string {
    const call =
      'question' in prompt
        ? this.#askedAbout(prompt.question)
        : prompt.id
          ? this.#calls.get(prompt.id)
          : [...this.#calls.values()].findLast(({ asked }) => !asked);
    if (!call) throw new Error('the build asked permission for a call that was not scripted');
    call.asked = true;
    return toolOf(call);
  }

  sawFork(request: ApiRequest, id: string): void {
    const { typed, sender } = this.#turn;
    if (typed)
      this.add({ kind: 'invoke', skill: typed.name, by: 'user', ...sender, args: typed.args, outcome: 'forked' });
    this.#turn.typed = undefined;
    this.#settleCalls(request.blocks);
    this.#forks.set(id, request);
  }

  /** A fork's compaction is none of the conversation's. */
  sawForkSummary({ blocks }: ApiRequest, id: string): void {
    this.#settleCalls(blocks);
    this.#compactedForks.add(id);
  }

  sawSummaryRequest(request: ApiRequest, summary: string): void {
    const blocks = request.blocks.slice(0, -1);
    const manual = this.#turn.typed?.name === 'compact';
    this.#settleCalls(blocks);
    const fresh = this.#fresh(blocks);
    if (fresh?.some((block) => wording.typedSkillIn(block.text))) this.#settleTyped(fresh);
    const event = this.add<CompactEvent>({
      kind: 'compact',
      trigger: manual ? 'manual' : 'auto',
      request: this.#view(request),
    });
    this.#awaitedCompaction = { event, summary };
  }

  sawMain(request: ApiRequest): void {
    const { blocks } = request;
    const fresh = this.#fresh(blocks) ?? blocks;
    this.#closeForks();
    this.#names.addListed(namesListedIn(fresh, this.#own));
    this.#settleCalls(blocks);
    if ([...this.#calls.values()].some((call) => call.result)) throw wording.unrecognised('what follows a Skill call');
    this.#settleTyped(fresh);
    this.#settleCompaction(blocks, fresh);
    this.#turn.lastRequest = request;
  }

  addLog(log: string): void {
    for (const event of this.events) if (event.kind === 'shown') event.log = log;
  }

  rewound(): void {
    this.#awaitedCompaction = undefined;
    this.#isRewound = true;
    this.add({ kind: 'gap' });
  }

  cleared(): void {
    this.#awaitedCompaction = undefined;
    this.add({ kind: 'clear' });
  }

  #view(request: ApiRequest): RequestView {
    const view = viewOf(request, this.#own);
    assertListingRecognised(view, request.blocks, this.#skillNames);
    return view;
  }

  #fresh(blocks: Block[]): Block[] | undefined {
    if (this.#lastAnswer === undefined) return blocks;
    const isLast = (text: string): boolean => (this.#isRewound ? this.#answers.has(text) : text === this.#lastAnswer);
    const index = blocks.findLastIndex(({ role, text }) => role === 'assistant' && isLast(text));
    return index < 0 ? undefined : blocks.slice(index + 1);
  }

  /** Forks that run at once end in any order, so those with a script are put in the step's. */
  #closeForks(): void {
    const { forkOrder = [] } = this.#turn;
    for (const [id, request] of [...this.#forks].sort(([a], [b]) => forkOrder.indexOf(a) - forkOrder.indexOf(b))) {
      const attached = this.#compactedForks.delete(id) && { attached: attachedIn(request.blocks, this.#own) };
      this.add({ kind: 'fork', id, ...attached, ...this.#view(request) });
    }
    this.#forks.clear();
  }

  #arrival(block: Block): Pick<InvokeEvent, 'outcome' | 'reloaded'> {
    if (wording.isAlreadyLoadedNote(block.text)) return { outcome: 'note' };
    const body = ownText(block);
    this.#bodies.set(body.trimEnd(), body);
    return { outcome: { body }, ...(wording.reloadedText(block.text) !== undefined && { reloaded: true }) };
  }

  #settleTyped(fresh: Block[]): void {
    const { typed, text, sender } = this.#turn;
    if (!typed) return;
    this.#turn.typed = undefined;
    const invocations = fresh.flatMap((block, index): InvokeEvent[] => {
      const tags = wording.typedSkillIn(block.text);
      const next = fresh[index + 1];
      if (!tags || next?.type !== 'text' || next.role === 'assistant' || wording.isFraming(next.text)) return [];
      return [{ kind: 'invoke', by: 'user', ...tags, ...this.#arrival(next) }];
    });
    // A command of the build's own that does not run was refused to nobody.
    if (invocations.length === 0 && !sender?.unprompted && !wording.isLocalCommand(typed.name)) {
      if (fresh.length > 0 && !fresh.some((block) => block.text.trim() === text.trim()))
        throw wording.unrecognised('a typed skill');
      invocations.push({ kind: 'invoke', by: 'user', skill: typed.name, args: typed.args, outcome: 'refused' });
    }
    if (invocations[0] && invocations[0].skill !== typed.name) invocations[0].calledAs = typed.name;
    // The oldest builds do not repeat the arguments.
    if (invocations.length === 1 && invocations[0]) invocations[0].args ||= typed.args;
    const batch = invocations.length > 1 ? { batch: ++this.#batches } : {};
    // Straight after the message, and so before a compaction that the message set off.
    const place = this.events.findLastIndex((event) => event.kind === 'message' && !event.midTurn) + 1;
    this.events.splice(place, 0, ...invocations.map((event) => ({ ...event, ...sender, ...batch, step: this.step })));
  }

  #settleCalls(blocks: Block[]): void {
    const first = blocks.findIndex((block) => block.type === 'result' && this.#calls.has(block.id));
    if (first < 0) return;
    const results = blocks.slice(first);
    const texts = results.filter(
      (block) => block.type === 'text' && block.role === 'user' && !wording.isFraming(block.text),
    );
    for (const [id, call] of this.#calls) {
      const result = results.find((block) => block.type === 'result' && block.id === id);
      if (result?.type !== 'result') continue;
      call.result = wording.withoutReminders(result.text);
      if (call.kind === 'tool')
        call.outcome = !result.isError ? 'ran' : wording.isRefusal(call.result) ? 'refused' : 'failed';
      if (call.kind === 'tool' && call.name === wording.SKILL_TOOL) this.#forkBodies.push(...texts.map(ownText));
      if (call.kind === 'tool' || result.isError || this.#settleSkill(call, texts)) this.#calls.delete(id);
    }
  }

  /** The texts after a reply's results belong, in order, to the skills launched. A summary request may leave them out. */
  #settleSkill(call: InvokeEvent, texts: Block[]): boolean {
    const launch = wording.skillResult(call.result ?? '');
    if (!launch) throw wording.unrecognised('the result of a Skill call');
    const block = launch.forked ? undefined : texts.shift();
    if (block && this.#names.isStrangeNote(launch.skill, block.text))
      throw wording.unrecognised('the note on a repeat');
    if (block) Object.assign(call, this.#arrival(block));
    else if (launch.forked) call.outcome = 'forked';
    else return false;
    const skill = this.#names.of(launch.skill, block ? ownText(block) : '');
    if (skill !== call.skill) call.calledAs = call.skill;
    call.skill = skill;
    return true;
  }

  #settleCompaction(blocks: Block[], fresh: Block[]): void {
    if (!this.#awaitedCompaction) return;
    const { event, summary } = this.#awaitedCompaction;
    this.#awaitedCompaction = undefined;
    if (!blocks.some((block) => block.text.includes(summary)))
      throw new Error('the build asked for a summary and did not use it');
    event.attached = attachedIn(blocks, this.#own);
    const earlier = event.trigger === 'manual' ? blocks.slice(0, blocks.length - fresh.length) : blocks;
    event.spared = earlier.flatMap((block) => bodyIn(block, this.#own) ?? []);
    assertAttachmentsRecognised(event.attached, blocks, this.#own);
  }
}
