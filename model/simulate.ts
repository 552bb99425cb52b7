import { HOME, MANAGED, withPaths } from '../spec/language/paths.ts';
import { choosesModel, namesModel } from '../spec/language/profile.ts';
import {
  AUTO_COMPACT_TURNS,
  type Content,
  firstOfSession,
  type SayStep,
  type Scenario,
  type Step,
  type StepOf,
  type TaggedStep,
  tagged,
  tokensReported,
  unhandled,
  wordsOf,
} from '../spec/language/scenario.ts';
import { type Changes, changesOf, launchOf, type Setup, setupOf } from '../spec/language/setup.ts';
import { OffScript } from '../spec/language/subject.ts';
import type { Event, Trace } from '../spec/language/trace.ts';
import type { Deviations } from './deviations.ts';
import { MemoryDisk } from './host/disk.ts';
import { type Models, modelsOf } from './host/models.ts';
import { changesBy } from './host/plugin-commands.ts';
import { pluginsOf } from './host/plugins.ts';
import { assertScenarioCovered, beyond } from './host/scope.ts';
import { type Host, hostOf, type Launch } from './host/settings.ts';
import { underSources } from './host/sources.ts';
import { Build, type Origin } from './session/build.ts';
import { ForkScripts } from './session/fork-scripts.ts';
import { PARTS, type Parts } from './session/parts.ts';
import { OWN_WORDS } from './session/phrases.ts';
import { sdkFlags, withSdkRules } from './session/sdk.ts';
import { asksOfOtherTools, shownAfter } from './session/shown.ts';
import { runSubagent } from './session/subagent.ts';
import { Turn } from './session/turn.ts';

class Simulation {
  readonly #scenario: Scenario;
  readonly #setup: Setup;
  readonly #deviations: Deviations;
  readonly #parts: Parts;
  readonly #models: Models;
  readonly #disk = new MemoryDisk();
  readonly #events: Event[] = [];
  readonly #scripts = new ForkScripts();
  #build: Build;
  #step = 0;
  #batches = 0;

  constructor(scenario: Scenario, deviations: Deviations, parts: Parts, models: Models) {
    this.#scenario = scenario;
    this.#setup = setupOf(scenario);
    this.#deviations = deviations;
    this.#parts = parts;
    this.#models = models;
    this.#disk.write(this.#setup.files);
    this.#disk.write({ [this.#setup.start]: { folder: true } });
    this.#build = this.#start(this.#host(this.#setup));
  }

  readonly #emit = (event: Event): void => {
    event.step = this.#step;
    if (event.kind === 'fork' && asksOfOtherTools(this.#scenario.steps[this.#step] as Step)) event.tools = undefined;
    this.#events.push(event);
  };

  #host({ args, env }: Pick<Setup, 'args' | 'env'>, resumed?: Build): Host {
    const { start, trusted, terminal } = this.#setup;
    const launch: Launch = {
      mode: terminal ? 'terminal' : 'headless',
      models: this.#models,
      restoredModel: this.#models.areRestored || namesModel(this.#setup.args) ? resumed?.modelToRestore : undefined,
      start,
      trusted,
      args,
      env,
      home: HOME,
      config: `${HOME}/.claude`,
      managed: MANAGED,
    };
    return hostOf(underSources(this.#disk, launch), launch, this.#deviations);
  }

  #start(host: Host, origin?: Origin): Build {
    return new Build(host, this.#disk, this.#parts, this.#emit, origin);
  }

  run(): Trace {
    for (const [index, step] of this.#scenario.steps.entries()) {
      this.#step = index;
      this.#play(tagged(step));
      const shown = shownAfter(this.#build, step);
      if (shown) this.#emit(shown);
    }
    const model = choosesModel(this.#scenario) ? undefined : this.#models.session?.name;
    return { setup: this.#setup, model, events: this.#events, ownWords: OWN_WORDS };
  }

  #play(step: TaggedStep): void {
    switch (step.kind) {
      case 'say':
        this.#scripts.begin(step);
        this.#converse(step);
        return void this.#scripts.end();
      case 'write':
        if (step.reload === 'watch') throw beyond('the watching of files');
        return void this.#write(step.write, step.reload !== false);
      case 'restart':
        return void this.#restart(step);
      case 'compact':
        return void this.#compact(step);
      case 'clear':
        this.#emit({ kind: 'message', midTurn: false, text: '/clear' });
        return void this.#build.clear();
      case 'plugin':
        return void this.#managePlugins(step);
      case 'sdk':
        return void this.#startAsSdk(step);
      case 'rewind':
        return void this.#build.rewind(withPaths(step.rewind));
      case 'press':
      case 'type':
        throw beyond('the menu');
      case 'request':
        throw beyond('control requests');
      default:
        unhandled(step);
    }
  }

  #write(changes: Record<string, Content | null>, reloaded: boolean): void {
    const files = changesOf(changes);
    this.#change(files);
    if (reloaded) this.#build.rescan();
    this.#emit({ kind: 'write', files, reloaded });
  }

  /** Builds differ in whether a running session sees a new plugin, or a changed manifest. */
  #change(files: Changes): void {
    const plugins = (): string => JSON.stringify(pluginsOf(this.#build.host));
    const mayChange = Object.entries(files).some(
      ([path, entry]) => typeof entry !== 'string' || path.endsWith('.json'),
    );
    const before = mayChange && plugins();
    this.#disk.write(files);
    if (!before || plugins() === before) return;
    const next = this.#scenario.steps.slice(this.#step + 1).find((step) => !('plugin' in step));
    if (next && !('restart' in next || 'sdk' in next)) throw beyond('a change to the plugins of a running session');
  }

  /** The subcommand is a process of its own, with none of the session's flags. */
  #managePlugins(step: StepOf<'plugin'>): void {
    this.#disk.write(changesBy(this.#host({ args: [], env: this.#setup.env }), wordsOf(step).map(withPaths)));
    if (this.#step < firstOfSession(this.#scenario)) this.#build = this.#start(this.#host(this.#setup));
  }

  #restart({ restart, args = this.#scenario.args, env = this.#scenario.env }: StepOf<'restart'>): void {
    const [build, isFresh] = [this.#build, restart === 'fresh'];
    this.#emit({ kind: 'restart' });
    if (isFresh) this.#emit({ kind: 'clear' });
    const host = this.#host(launchOf({ args, env }), isFresh ? undefined : build);
    this.#build = this.#start(host, { build, as: isFresh ? 'fresh' : 'resumed' });
  }

  #startAsSdk({ sdk }: StepOf<'sdk'>): void {
    if (this.#step > firstOfSession(this.#scenario))
      for (const kind of ['restart', 'clear'] as const) this.#emit({ kind });
    const host = this.#host({ args: [...this.#setup.args, ...sdkFlags(sdk)], env: this.#setup.env });
    this.#build = this.#start(withSdkRules(host, sdk), { build: this.#build, as: 'fresh', sdkSkills: sdk.skills });
  }

  #compact({ compact: trigger, focus = '' }: StepOf<'compact'>): void {
    const before = this.#events.length;
    for (const turn of trigger === 'auto' ? AUTO_COMPACT_TURNS : [{ say: `/compact ${focus}`.trim() }])
      this.#converse(turn);
    if (!this.#events.slice(before).some(({ kind }) => kind === 'compact'))
      throw new OffScript(`step ${this.#step + 1}: no compaction happened`);
  }

  #converse({ say, claude: moves = [], deny = [], usage }: SayStep): void {
    const build = this.#build;
    const turn = new Turn({
      build,
      effects: build.beginTurn(),
      denied: deny,
      paced: this.#setup.pace > 0,
      delegate: (parent, errand) => runSubagent(parent, errand, this.#scripts),
      delegated: [],
    });
    if (!turn.open(withPaths(say))) {
      if (moves.length > 0) throw new OffScript(`step ${this.#step + 1}: the turn ended with scripted replies unused`);
      return;
    }
    turn.request();
    let interjection: string | undefined;
    for (const [index, move] of moves.entries()) {
      if ('change' in move) this.#write(move.change, true);
      else if ('interject' in move) {
        interjection = withPaths(move.interject);
        if (!move.ending && index < moves.length - 1) continue;
        turn.close(tokensReported(usage));
        this.#converse({ say: interjection, claude: moves.slice(index + 1), deny, usage });
        return;
      } else {
        const calls = 'parallel' in move ? move.parallel : [move];
        turn.call(calls, calls.length > 1 ? ++this.#batches : undefined, tokensReported(move.usage));
        if (interjection !== undefined) this.#build.conversation.add(interjection);
        turn.request();
        if (interjection !== undefined) this.#emit({ kind: 'message', midTurn: true, text: interjection });
        interjection = undefined;
      }
    }
    turn.close(tokensReported(usage));
  }
}

/** Plays a scenario on the model. Throws `Unobservable` if the scenario is beyond it. */
export function simulate(
  scenario: Scenario,
  deviations: Deviations = new Set(),
  parts: Parts = PARTS,
  models: Models = modelsOf(),
): Trace {
  assertScenarioCovered(scenario);
  return new Simulation(scenario, deviations, parts, models).run();
}
