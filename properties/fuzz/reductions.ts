import { NO_BUNDLED } from '../../spec/language/authoring.ts';
import type { Content, Move, Scenario, Step } from '../../spec/language/scenario.ts';

type Files = NonNullable<Scenario['files']>;

/** A list without each run of its items, the longest runs first. */
function* without<T>(items: readonly T[]): Generator<T[]> {
  for (let size = Math.ceil(items.length / 2); size > 0; size = size > 1 ? Math.ceil(size / 2) : 0) {
    for (let from = 0; from < items.length; from += size) yield items.toSpliced(from, size);
  }
}

function* omitting<T extends object>(value: T, keys: readonly string[]): Generator<T> {
  for (const key of keys) {
    const { [key as keyof T]: omitted, ...rest } = value;
    if (omitted !== undefined) yield rest as T;
  }
}

function* simplerMoves(moves: Move[]): Generator<Move[]> {
  yield* without(moves);
  for (const [index, move] of moves.entries()) {
    if ('parallel' in move) yield moves.toSpliced(index, 1, ...move.parallel);
    if ('parallel' in move && move.parallel.length > 2)
      for (const parallel of without(move.parallel)) if (parallel.length > 1) yield moves.with(index, { parallel });
    for (const simpler of omitting(move, ['args', 'usage'])) yield moves.with(index, simpler);
  }
}

function* simplerStep(step: Step): Generator<Step> {
  if ('compact' in step && step.compact === 'auto') yield { compact: 'manual' };
  if (!('say' in step)) return;
  yield* omitting(step, ['claude', 'fork', 'forks', 'deny', 'usage']);
  for (const fork of without(step.fork ?? [])) if (fork.length > 0) yield { ...step, fork };
  for (const claude of simplerMoves(step.claude ?? [])) if (claude.length > 0) yield { ...step, claude };
  if (step.say.includes('/')) yield { ...step, say: 'hello' };
  if (/^\/\S+ /.test(step.say)) yield { ...step, say: step.say.replace(/ .*/s, '') };
}

function* simplerSettings(text: string): Generator<string> {
  const values = JSON.parse(text);
  for (const simpler of omitting(values, ['permissions'])) yield JSON.stringify(simpler);
  const own = Object.keys(values.skillOverrides ?? {}).filter((name) => !(name in NO_BUNDLED.skillOverrides));
  for (const skillOverrides of omitting(values.skillOverrides ?? {}, own))
    yield JSON.stringify({ ...values, skillOverrides });
}

function* simplerContent(name: string, content: Content): Generator<Content> {
  if (Array.isArray(content)) yield content.filter((part) => typeof part === 'string').join('');
  const text = Array.isArray(content) ? content[0] : content;
  if (typeof text !== 'string') return;
  if (name.endsWith('settings.json')) return yield* simplerSettings(text);
  const lines = text.split(/(?<=\n)/);
  for (const [index, line] of lines.entries()) {
    // The marker stays, since it tells one skill's text from another's.
    if (!name.endsWith('.md') || /^\ufeff?(---|BODY-|description: About)/.test(line)) continue;
    const shorter = lines.with(index, line.startsWith('description:') ? 'description: About it\n' : '').join('');
    yield Array.isArray(content) ? content.with(0, shorter) : shorter;
  }
}

function* fewerFiles(files: Files): Generator<Files> {
  // Without the settings, bundled skills would crowd the listing.
  const [kept, others] = [true, false].map((wanted) =>
    Object.entries(files).filter(([name]) => name.endsWith('settings.json') === wanted),
  );
  for (const rest of without(others ?? [])) yield Object.fromEntries([...rest, ...(kept ?? [])]);
}

/** Ways to make a scenario smaller, the most promising first. */
export const REDUCTIONS: ((scenario: Scenario) => Iterable<Scenario>)[] = [
  function* (scenario) {
    for (const steps of without(scenario.steps)) if (steps.length > 0) yield { ...scenario, steps };
  },
  function* (scenario) {
    for (const files of fewerFiles(scenario.files ?? {})) yield { ...scenario, files };
  },
  function* (scenario) {
    yield* omitting(scenario, ['args', 'env', 'pace', 'start']);
    if ((scenario.args?.length ?? 0) > 2)
      for (const from of [0, 2]) yield { ...scenario, args: scenario.args?.toSpliced(from, 2) };
  },
  function* (scenario) {
    for (const [index, step] of scenario.steps.entries()) {
      for (const simpler of simplerStep(step)) yield { ...scenario, steps: scenario.steps.with(index, simpler) };
    }
  },
  function* (scenario) {
    for (const [name, content] of Object.entries(scenario.files ?? {})) {
      for (const simpler of simplerContent(name, content))
        yield { ...scenario, files: { ...scenario.files, [name]: simpler } };
    }
  },
];
