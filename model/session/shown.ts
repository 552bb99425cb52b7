import { locate } from '../../spec/language/paths.ts';
import { expectationsOf, type Step, watchedFiles } from '../../spec/language/scenario.ts';
import type { ShownEvent } from '../../spec/language/trace.ts';
import { oneToAName, resolveName } from '../skills/names.ts';
import { TOOLS } from './agents.ts';
import type { Build } from './build.ts';

/** The model has only some tools, so its list of them answers no question about another. */
export function asksOfOtherTools(step: Step): boolean {
  return expectationsOf(step).some(({ offered = [], unoffered = [] }) =>
    [...offered, ...unoffered].some((tool) => !TOOLS.includes(tool)),
  );
}

/** A headless turn starts by naming the commands. The model answers only for skills that have one name from the start. */
function commandsOf({ host, parts, library }: Build, step: Step): string[] | undefined {
  const asked = expectationsOf(step).flatMap(({ commands = {} }) => Object.keys(commands));
  const isPlain = (name: string): boolean => {
    const { skill } = resolveName(library.skills, name) ?? {};
    return skill !== undefined && skill.level !== 'nested' && skill.paths.length === 0 && !skill.label;
  };
  if (asked.length === 0 || host.mode !== 'headless' || !('say' in step) || !asked.every(isPlain)) return undefined;
  return oneToAName(library.skills).flatMap((entry) => (parts.isForUser(host, entry) ? entry.name : []));
}

/** What a step's expectations ask about outside the requests, if anything. */
export function shownAfter(build: Build, step: Step): ShownEvent | undefined {
  if (!step.expect) return undefined;
  const { disk } = build;
  const files = watchedFiles(step)
    .map(locate)
    .map((path) => [path, disk.read(path) ?? (disk.exists(path) ? '' : null)]);
  const commands = commandsOf(build, step);
  return files.length > 0 || commands
    ? { kind: 'shown', files: Object.fromEntries(files), ...(commands && { commands }) }
    : undefined;
}
