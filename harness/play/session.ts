import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { HOME, isWithin, locate, MANAGED, SESSION_ID, withPaths } from '../../spec/language/paths.ts';
import { namesModel, type Profile } from '../../spec/language/profile.ts';
import type { Provider } from '../../spec/language/providers.ts';
import {
  AUTO_COMPACT_TURNS,
  type Content,
  expectationsOf,
  firstOfSession,
  type SayStep,
  type Scenario,
  type Step,
  type StepOf,
  type TaggedStep,
  tagged,
  watchedFiles,
  wordsOf,
} from '../../spec/language/scenario.ts';
import { changesOf, launchOf, type Setup, setupOf } from '../../spec/language/setup.ts';
import { OffScript, Unobservable } from '../../spec/language/subject.ts';
import type { Trace } from '../../spec/language/trace.ts';
import { parseRequest } from '../api/request.ts';
import { type ScriptedApi, serveApi } from '../api/server.ts';
import type { Executable } from '../builds/executable.ts';
import type { Start } from '../confinement/confinement.ts';
import { type Driver, type Launch, Waiter } from '../drivers/driver.ts';
import { HeadlessDriver } from '../drivers/headless.ts';
import { strayAbove } from '../sandbox/base.ts';
import { environmentFor, tuningFor } from '../sandbox/environment.ts';
import { Sandbox } from '../sandbox/sandbox.ts';
import { slugOf } from '../transcripts/locate.ts';
import { versionInUserAgent } from '../wording.ts';
import { answersRequests, assertDrivable } from './abilities.ts';
import { isNoticed, untilSaved } from './deadlines.ts';
import { answerDialogs, DEBUG_LOG, flagsFor, isShort, sdkFlags, TERMINAL_VARIABLES, wantsLog } from './launch.ts';
import { runPluginCommand } from './plugin-command.ts';
import { Recorder } from './recorder.ts';
import { Script } from './script.ts';

export interface PlayOptions extends Omit<Profile, 'modes'> {
  /** Gets the version that each request says it is from. */
  onVersion?: (version: string) => void;
  /** Milliseconds without progress after which a build counts as hung. */
  timeout: number;
  /** Gets the sandbox after the build has saved its session, and before it is removed. */
  inspect?: (sandbox: Sandbox) => void | Promise<void>;
  whileIdle?: Launch['whileIdle'];
}

function textsExpected(step: Step): string[] {
  const counts = expectationsOf(step).flatMap(({ count = {} }) => Object.entries(count));
  return counts.filter(([, amount]) => (typeof amount === 'number' ? amount : amount.min)).map(([text]) => text);
}

/** One scenario on one build: a sandbox, a scripted API, and a process at a time. */
class Session {
  readonly #executable: Executable;
  readonly #scenario: Scenario;
  readonly #options: PlayOptions;
  readonly #setup: Setup;
  readonly #sandbox: Sandbox;
  readonly #waiter: Waiter;
  readonly #recorder: Recorder;
  readonly #script: Script;
  #api!: ScriptedApi;
  /** Unset until the first step that needs a session. */
  #driver!: Driver;
  /** What the step's plugin command printed. */
  #printed: string | undefined;
  #sessionId: string = randomUUID();

  constructor(executable: Executable, scenario: Scenario, options: PlayOptions) {
    this.#executable = executable;
    this.#scenario = scenario;
    this.#options = options;
    this.#setup = setupOf(scenario);
    this.#waiter = new Waiter(options.timeout + this.#setup.pace);
    this.#recorder = new Recorder(this.#setup);
    this.#sandbox = Sandbox.create();
    this.#script = new Script({
      recorder: this.#recorder,
      waiter: this.#waiter,
      sandbox: this.#sandbox,
      pause: this.#setup.pace > 0 ? () => this.#pause() : undefined,
      mayFork: /fork|"tool":"(Agent|Task)"|\/(code-)?review/.test(JSON.stringify(scenario)),
      meanwhile: {
        interject: (text) => this.#driver.interject(this.#sandbox.real(text)),
        change: (files) => this.#write(files, true),
      },
    });
  }

  get #whileIdle(): Launch['whileIdle'] {
    return this.#options.whileIdle ?? ((wait) => wait());
  }

  get #provider(): Provider {
    return this.#scenario.provider ?? this.#options.provider;
  }

  async play(): Promise<Trace> {
    try {
      await this.#open();
      for (const [index, step] of this.#scenario.steps.entries()) {
        this.#recorder.step = index;
        this.#waiter.progress();
        if (index === firstOfSession(this.#scenario) && !('sdk' in step))
          await this.#start(this.#setup, '--session-id');
        await this.#playStep(tagged(step))
          .then(() => this.#recordShown(step))
          .catch((error: unknown) => {
            if (error instanceof Error && !(error instanceof Unobservable)) {
              error.message = `step ${index + 1}: ${this.#sandbox.canonical(error.message)}`;
              if (this.#driver?.screen) Object.assign(error, { screen: this.#canonical(this.#driver.screen) });
            }
            throw error;
          });
      }
      this.#waiter.progress();
      // A build writes its log and its session in full only as it ends.
      if (this.#options.inspect || wantsLog(this.#scenario)) await this.#quit();
      if (wantsLog(this.#scenario))
        this.#recorder.addLog([this.#sandbox.read(DEBUG_LOG), ...this.#api.telemetry].join('\n'));
      this.#assertNothingAbove();
      await this.#options.inspect?.(this.#sandbox);
      return { setup: this.#setup, events: this.#recorder.events };
    } finally {
      await this.#driver?.stop();
      this.#api?.close();
      await this.#sandbox.remove();
    }
  }

  async #open(): Promise<void> {
    const { files, start } = this.#setup;
    this.#sandbox.write(files);
    this.#sandbox.dateInOrder(Object.keys(files));
    this.#sandbox.write({ [start]: { folder: true } });
    answerDialogs(this.#sandbox, this.#setup);
    this.#api = await serveApi(
      await this.#executable.confinement.listen(),
      this.#provider,
      ({ body, model, sessionId, userAgent }) => {
        const version = versionInUserAgent(userAgent);
        if (version) this.#options.onVersion?.(version);
        this.#sessionId = sessionId ?? this.#sessionId;
        const request = parseRequest(this.#canonical(body), model);
        return this.#script.reply(request).finally(() => this.#waiter.progress());
      },
      (error) => this.#waiter.fail(error),
    );
  }

  /** On a busy machine a pause could pass while the build has no processor, and the reply would seem one burst. */
  async #pause(): Promise<void> {
    const caughtUp = (): Promise<void> | false => answersRequests(this.#executable.version) && this.#driver.caughtUp();
    await caughtUp();
    await delay(this.#setup.pace);
    await caughtUp();
  }

  /** Anyone may write to a shared temporary folder, at any time. */
  #assertNothingAbove(): void {
    const stray = this.#executable.confinement.showsAbove && strayAbove(this.#sandbox.top);
    if (stray)
      throw new Error(
        `the build would read ${basename(stray)} from a folder above its sandbox; set TMPDIR (TEMP on Windows) to a folder with no such file above it`,
      );
  }

  #canonical(text: string): string {
    return this.#sandbox.canonical(text).replaceAll(this.#sessionId, SESSION_ID);
  }

  #confined(args: string[], env: Setup['env']): Promise<Start> {
    this.#assertNothingAbove();
    const { command, confinement, version } = this.#executable;
    const tuning = tuningFor(version, isShort(this.#scenario, this.#setup));
    const start = {
      command: [...command, ...args.map((arg) => this.#sandbox.real(arg))],
      cwd: this.#sandbox.real(this.#setup.start),
      env: environmentFor(this.#sandbox, this.#api.url, this.#provider, { ...tuning, ...env }),
    };
    const isManaged = Object.keys(this.#setup.files).some((path) => isWithin(path, MANAGED));
    return confinement.confine(start, this.#sandbox, isManaged);
  }

  async #start({ args, env }: Pick<Setup, 'args' | 'env'>, sessionFlag: '--session-id' | '--resume'): Promise<void> {
    const model = namesModel(this.#setup.args) ? undefined : this.#options.modelFlag;
    const flags = flagsFor(this.#scenario, args, model, this.#executable.confinement.showsAbove);
    const launch: Launch = {
      ...(await this.#confined([...flags, sessionFlag, this.#sessionId], {
        ...env,
        ...(this.#setup.terminal && TERMINAL_VARIABLES),
      })),
      waiter: this.#waiter,
      log: { path: this.#sandbox.real(DEBUG_LOG), read: () => this.#sandbox.read(DEBUG_LOG) ?? '' },
      permits: (prompt) => this.#script.permits(prompt),
      replies: () => this.#script.repliesWithCalls,
      whileIdle: this.#whileIdle,
      onSession: (id) => {
        this.#sessionId = id;
      },
    };
    this.#driver = this.#setup.terminal
      ? new (await import('../drivers/terminal/driver.ts')).TerminalDriver(launch)
      : new HeadlessDriver(launch);
  }

  async #playStep(step: TaggedStep): Promise<void> {
    switch (step.kind) {
      case 'say':
        return this.#turn(step);
      case 'write':
        return step.reload === 'watch' ? this.#writeAndWatch(step) : this.#write(step.write, step.reload ?? true);
      case 'compact':
        return this.#compact(step);
      case 'restart':
        return this.#restart(step);
      case 'clear':
        return this.#turn({ say: '/clear' }).then(() => this.#recorder.cleared());
      case 'plugin':
        this.#printed = await runPluginCommand(
          await this.#confined(['plugin', ...wordsOf(step).map(withPaths)], this.#setup.env),
          this.#waiter,
          // That something is invalid is an answer, where the step looks at it.
          wordsOf(step)[0] === 'validate' && expectationsOf(step).some((own) => own.in === 'output'),
        );
        return;
      case 'sdk':
        return this.#startAsSdk(step);
      case 'rewind':
        return this.#driver.rewind(step.rewind).then(() => this.#recorder.rewound());
      case 'press':
        return this.#driver.press(step.press, textsExpected(step));
      case 'type':
        return this.#driver.type(step.type, textsExpected(step));
      case 'request':
        return this.#driver.request(JSON.parse(this.#sandbox.real(withPaths(JSON.stringify(step.request)))));
    }
  }

  async #turn(turn: SayStep): Promise<void> {
    const script = this.#script;
    script.begin(turn);
    if (!turn.unprompted) await this.#driver.send(this.#sandbox.real(withPaths(turn.say)));
    for (let ends = 0; ends < script.turns || script.isUnfinished; ends++) await this.#driver.turnEnd(script);
    script.end();
  }

  async #compact({ compact, focus }: StepOf<'compact'>): Promise<void> {
    const { events } = this.#recorder;
    const before = events.length;
    const turns = compact === 'auto' ? AUTO_COMPACT_TURNS : [{ say: `/compact ${focus ?? ''}`.trim() }];
    for (const turn of turns) await this.#turn(turn);
    if (!events.slice(before).some((event) => event.kind === 'compact')) {
      throw new OffScript('no compaction happened (some builds decline to compact after a single exchange)');
    }
  }

  /** The terminal shows an answer a moment before it saves it, and nobody quits as quickly as the harness. */
  async #quit(): Promise<void> {
    const { lastAnswer } = this.#script;
    const folder = `${HOME}/.claude/projects/${slugOf(this.#sandbox.real(this.#setup.start))}`;
    const saved = (): string | null => this.#sandbox.read(`${folder}/${this.#sessionId}.jsonl`);
    if (this.#setup.terminal && lastAnswer) await this.#whileIdle(() => untilSaved(lastAnswer, saved, this.#waiter));
    await this.#driver?.quit();
  }

  async #restart(step: StepOf<'restart'>): Promise<void> {
    await this.#quit();
    this.#waiter.progress();
    this.#recorder.add({ kind: 'restart' });
    const launch = launchOf({ args: step.args ?? this.#scenario.args, env: step.env ?? this.#scenario.env });
    if (step.restart === 'resume') return this.#start(launch, '--resume');
    if (step.restart === 'fresh') this.#recorder.cleared();
    else launch.args.push('--resume', this.#sessionId, '--fork-session');
    this.#sessionId = randomUUID();
    return this.#start(launch, '--session-id');
  }

  /** The SDK passes its options as flags, and its list of skills in its first request. */
  async #startAsSdk({ sdk }: StepOf<'sdk'>): Promise<void> {
    const args = [...this.#setup.args, ...sdkFlags(sdk)];
    if (this.#driver) await this.#restart({ restart: 'fresh', args });
    else await this.#start({ ...this.#setup, args }, '--session-id');
    await this.#driver.request({ subtype: 'initialize', ...(Array.isArray(sdk.skills) && { skills: sdk.skills }) });
  }

  async #write(changes: Record<string, Content | null>, reload: boolean): Promise<void> {
    const files = changesOf(changes);
    this.#sandbox.write(files);
    if (reload) await this.#driver.reload();
    this.#recorder.add({ kind: 'write', files, reloaded: reload });
  }

  async #writeAndWatch(step: StepOf<'write'>): Promise<void> {
    const files = changesOf(step.write);
    const reloaded = await this.#whileIdle(() => isNoticed(step, () => this.#sandbox.write(files), this.#driver));
    this.#waiter.progress();
    this.#recorder.add({ kind: 'write', files, reloaded });
  }

  async #recordShown(step: Step): Promise<void> {
    const commands = expectationsOf(step).flatMap((expectation) => Object.keys(expectation.commands ?? {}));
    const { output, screen, ...shown } =
      this.#printed === undefined ? await this.#driver.takeShown(commands) : { output: this.#printed };
    this.#printed = undefined;
    const paths = watchedFiles(step).map(locate);
    this.#recorder.add({
      kind: 'shown',
      ...shown,
      output: output && this.#canonical(output),
      screen: screen && this.#canonical(screen),
      files: Object.fromEntries(paths.map((path) => [path, this.#sandbox.read(path)])),
    });
  }
}

export async function play(executable: Executable, scenario: Scenario, options: PlayOptions): Promise<Trace> {
  assertDrivable(scenario, executable.version);
  return new Session(executable, scenario, options).play();
}
