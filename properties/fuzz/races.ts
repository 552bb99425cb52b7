import { posix } from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import type { DeviationId } from '../../model/deviations.ts';
import { locate, SANDBOX } from '../../spec/language/paths.ts';
import type { Scenario } from '../../spec/language/scenario.ts';
import { deviationsOf } from '../model-subject.ts';

export interface Race {
  what: string;
  /** The builds that have it: a range of versions, or those that have a deviation. */
  on: { versions: string } | { deviation: DeviationId };
  /** What the comparison leaves open on those builds, or else how the fuzzer keeps it out of every run. */
  allowed?: string;
  avoided?: string;
}

const EVERY_BUILD = { versions: '*' };

export const RACES = {
  'late-listing': {
    what: 'What the use of a file brings is listed a request late.',
    on: EVERY_BUILD,
    allowed:
      'Those names meanwhile. If Claude goes on before the listing comes, a name that it lost and which descriptions fit.',
  },
  'recovered-order': {
    what: 'The skills that a resume recovers tie in age.',
    on: EVERY_BUILD,
    allowed: 'Their order. If that changed which of them fit the budget, the rest of the run.',
  },
  'parallel-text': {
    what: 'A resume loses the text of a skill invoked among other calls.',
    on: { deviation: 'resume-loses-parallel-text' },
    allowed: 'That text.',
  },
  'early-memory': {
    what: "CLAUDE.md is edited before a process's first request.",
    on: EVERY_BUILD,
    allowed: 'Memory. Only shrinking leads there.',
  },
  effort: {
    what: 'A skill finishes loading at about the time the reply ends, which decides its `effort`.',
    on: { deviation: 'effort-ignored-for-claude' },
    allowed: 'The effort of a turn in which Claude invoked a skill.',
  },
  grant: {
    what: 'The same decides its grant.',
    on: { deviation: 'paced-grant-is-lost' },
    avoided:
      'Replies pause for 80 ms or not at all. With grants, a paced run has no injected commands or parallel calls, and another no allow rule for `Skill`.',
  },
  'load-and-call': {
    what: 'One reply has both the use of a file and a call for a skill that it loads.',
    on: EVERY_BUILD,
    avoided: 'The call comes first.',
  },
  'parallel-reads': {
    what: 'Of several reads in one reply, only one activates skills with `paths`.',
    on: EVERY_BUILD,
    avoided: 'Files are read one by one where several skills have `paths`.',
  },
  'first-scan': {
    what: "In the terminal, a rescan at the start may make a relative `--add-dir` absolute in its skills' paths.",
    on: EVERY_BUILD,
    avoided: 'There the flag is given an absolute path.',
  },
  watcher: {
    what: 'The file watcher reloads an edited skill a second time.',
    on: EVERY_BUILD,
    avoided: 'The watcher is slowed down during the search.',
  },
  'pending-plugin': {
    what: 'A plugin that was installed during a session, and not reloaded, is listed after a compaction and a command that disables it.',
    on: { versions: '>=2.1.361' },
    avoided: 'Of two plugin commands, at least one is followed by a reload or a new process.',
  },
  'output-collision': {
    what: "A command's output holds the text of another injected command.",
    on: EVERY_BUILD,
    avoided: 'It is never generated.',
  },
} as const satisfies Record<string, Race>;

export type RaceId = keyof typeof RACES;

export function racesOf(version: string): ReadonlySet<RaceId> {
  const isOn = ({ on }: Race): boolean =>
    'versions' in on ? satisfies(version, on.versions) : deviationsOf(version).has(on.deviation);
  return new Set((Object.keys(RACES) as RaceId[]).filter((id) => isOn(RACES[id])));
}

export function withoutWatcher(scenario: Scenario): Scenario {
  return { ...scenario, env: { ...scenario.env, CHOKIDAR_INTERVAL: '1000000000' } };
}

export function withoutFirstScan(scenario: Scenario): Scenario {
  const { terminal, start = '.', args } = scenario;
  const absolute = (arg: string): string => posix.resolve(locate(start), arg).replace(SANDBOX, '<sandbox:above>');
  return terminal && args
    ? { ...scenario, args: args.map((arg) => (arg.startsWith('../') ? absolute(arg) : arg)) }
    : scenario;
}
