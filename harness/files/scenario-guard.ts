import { posix } from 'node:path';
import { LIMITS } from '../../spec/language/limits.ts';
import { HOME, isWithin, locate, MANAGED, REPO, SANDBOX, withPaths } from '../../spec/language/paths.ts';
import {
  type Content,
  expectationsOf,
  firstOfSession,
  type Move,
  type Scenario,
  type TaggedStep,
  tagged,
  unhandled,
  watchedFiles,
  wordsOf,
} from '../../spec/language/scenario.ts';
import { changesOf } from '../../spec/language/setup.ts';
import { messageOf } from '../../support/errors.ts';
import { isReservedVariable } from '../sandbox/environment.ts';

export type Place = (string | number)[];

/** A scenario that fits the schema and still cannot be run. */
export class ScenarioProblem extends Error {
  readonly place: Place;

  constructor(place: Place, message: string) {
    super(message);
    this.place = place;
  }
}

/** The harness sets these itself, or they would reach another host. */
const RESERVED_FLAGS =
  /^(-[pcr]|--(print|(in|out)put-format|permission-prompt-tool|session-id|resume|continue|sdk-url|remote.*|teleport|cloud|plugin-url|debug-file))(=|$)/;

function at(place: Place, check: () => unknown): void {
  try {
    check();
  } catch (error) {
    throw error instanceof ScenarioProblem ? error : new ScenarioProblem(place, messageOf(error));
  }
}

function checkVariable(name: string): void {
  if (isReservedVariable(name)) {
    throw new Error(`${name} cannot be set: it could point the build at another API or out of the sandbox`);
  }
}

/** Settings have an `env` too. Their keys are found by pattern, since a build accepts more than strict JSON. */
function checkSettingsText(text: string): void {
  const plain = text.replace(/\\u([0-9a-f]{4})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
  for (const [, variables = ''] of plain.matchAll(/"env"\s*:\s*\{((?:"(?:[^"\\]|\\.)*"|[^"}])*)/g)) {
    for (const [, name = ''] of variables.matchAll(/"([^"]*)"\s*:/g)) checkVariable(name);
  }
}

const SETTINGS_FILE = /\/(\.claude\/settings[\w.]*|\.claude|managed-settings(\.d\/.*)?)\.json$/;

function checkFile(name: string, text: string): void {
  if (SETTINGS_FILE.test(locate(name))) checkSettingsText(text);
}

function checkPath(arg: string, start: string): void {
  const value = withPaths(arg).replace(/^--[\w-]+=/, '');
  if (/^(\/|\.\/|\.\.)\S*$/.test(value) && !isWithin(posix.resolve(start, value), SANDBOX))
    throw new Error(`the path ${JSON.stringify(arg)} leaves the sandbox`);
}

function checkLaunch({ args = [], env = {} }: Pick<Scenario, 'args' | 'env'>, start: string, place: Place): void {
  for (const name of Object.keys(env)) at([...place, 'env', name], () => checkVariable(name));
  for (const [index, arg] of args.entries()) {
    at([...place, 'args', index], () => {
      if (RESERVED_FLAGS.test(arg))
        throw new Error(`${arg} cannot be given: the harness decides how the build connects`);
      checkSettingsText(arg);
      checkPath(arg, start);
    });
  }
}

const PLUGIN_COMMAND =
  /^(install|uninstall|enable|disable|update|list|validate|marketplace (add|remove|update|list))( |$)/;

function checkPluginCommand(words: string[], start: string): void {
  if (!PLUGIN_COMMAND.test(words.join(' ')))
    throw new Error(
      'give install, uninstall, enable, disable, update, list, validate, or marketplace with add, remove, update or list',
    );
  if (words[1] === 'add' && !/^(\.\.?\/|\/)/.test(withPaths(words[2] ?? '')))
    throw new Error('a marketplace must be a folder in the sandbox, such as ./shop or <sandbox:above>/shop');
  for (const word of words) checkPath(word, start);
}

function lengthOf(content: Content | null): number {
  if (typeof content === 'string') return content.length;
  if (!Array.isArray(content)) return content && 'base64' in content ? content.base64.length : 0;
  return content.reduce(
    (sum, part) => sum + (typeof part === 'string' ? part.length : 'fill' in part ? part.fill : part.fillTo),
    0,
  );
}

function startsProcess(scenario: Scenario, index: number): boolean {
  return index === firstOfSession(scenario) || 'restart' in (scenario.steps[index - 1] ?? {});
}

class Guard {
  #files = 0;
  #text = 0;

  files(files: Record<string, Content | null>, place: Place): void {
    for (const [name, content] of Object.entries(files)) {
      at([...place, name], () => {
        this.#text += lengthOf(content);
        if (++this.#files > LIMITS.files) throw new Error(`a scenario may have at most ${LIMITS.files} files`);
        if (this.#text > LIMITS.totalText)
          throw new Error(`a scenario's files may hold at most ${LIMITS.totalText} characters`);
        if ([REPO, HOME, MANAGED, SANDBOX].includes(locate(name)))
          throw new Error(`${JSON.stringify(name)} names no file`);
        for (const entry of Object.values(changesOf({ [name]: content }))) {
          if (typeof entry === 'string') checkFile(name, entry);
          else if (entry && 'base64' in entry) checkFile(name, atob(entry.base64));
        }
      });
    }
  }

  move(move: Move, place: Place): void {
    if ('change' in move) this.files(move.change, [...place, 'change']);
    if ('parallel' in move)
      for (const [index, call] of move.parallel.entries()) this.move(call, [...place, 'parallel', index]);
    if ('read' in move) at(place, () => locate(move.read));
    if ('write' in move) at(place, () => checkFile(move.write, move.content ?? ''));
    if ('edit' in move) at(place, () => checkFile(move.edit, move.to));
  }

  step(step: TaggedStep, index: number, scenario: Scenario): void {
    const place = ['steps', index];
    at([...place, 'expect'], () => watchedFiles(step).map(locate));
    if (expectationsOf(step).some(({ rule, control, in: _, ...checks }) => Object.keys(checks).length === 0)) {
      throw new ScenarioProblem([...place, 'expect'], 'this expects nothing');
    }
    switch (step.kind) {
      case 'say':
        if (step.unprompted && !startsProcess(scenario, index))
          throw new ScenarioProblem(place, 'an `unprompted` message must be the first step, or follow a restart');
        for (const key of ['claude', 'fork'] as const)
          for (const [order, move] of (step[key] ?? []).entries()) this.move(move, [...place, key, order]);
        for (const [text, calls] of Object.entries(step.forks ?? {}))
          for (const [order, call] of calls.entries()) this.move(call, [...place, 'forks', text, order]);
        break;
      case 'plugin':
        at([...place, 'plugin'], () => checkPluginCommand(wordsOf(step), locate(scenario.start ?? '.')));
        break;
      case 'sdk':
        if (scenario.terminal !== false) throw new ScenarioProblem(place, 'an `sdk` step needs `terminal: false`');
        break;
      case 'write':
        this.files(step.write, [...place, 'write']);
        break;
      case 'restart':
        checkLaunch(step, locate(scenario.start ?? '.'), place);
        break;
      case 'request':
        at(place, () => checkSettingsText(JSON.stringify(step.request).replace('"variables"', '"env"')));
        break;
      case 'rewind':
      case 'press':
      case 'type':
        if (!scenario.terminal) throw new ScenarioProblem(place, `a \`${step.kind}\` step needs \`terminal: true\``);
        break;
      case 'compact':
      case 'clear':
        break;
      default:
        unhandled(step);
    }
  }
}

/** Refuses a scenario past a limit, or one that by mistake names a path or an API outside its sandbox. It stops no attack. */
export function assertSafe(scenario: Scenario): void {
  const guard = new Guard();
  at(['start'], () => checkLaunch(scenario, locate(scenario.start ?? '.'), []));
  guard.files(scenario.files ?? {}, ['files']);
  for (const [index, step] of scenario.steps.entries()) guard.step(tagged(step), index, scenario);
}
