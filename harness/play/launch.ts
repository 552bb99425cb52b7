import { HOME, REPO, SANDBOX } from '../../spec/language/paths.ts';
import { expectationsOf, type Scenario, type StepOf } from '../../spec/language/scenario.ts';
import { changesOf, type Setup } from '../../spec/language/setup.ts';
import { DUMMY_KEY } from '../api/providers.ts';
import { MAIN_LOOP_MARK } from '../api/request.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';

export const DEBUG_LOG = `${SANDBOX}/tmp/debug.log`;
const USER_CONFIG = `${HOME}/.claude.json`;

/** The second has the build mark where each frame ends, so that half of one is never read. */
export const TERMINAL_VARIABLES = { TERM: 'xterm-256color', CLAUDE_CODE_FORCE_SYNC_OUTPUT: '1' };

const SHORT = { moves: 40, characters: 1_000_000 };

/** Whether a build's garbage is sure to fit in memory. */
export function isShort({ steps }: Scenario, { files }: Setup): boolean {
  const calls = steps.flatMap((step) =>
    'say' in step ? [step.claude, step.fork, ...Object.values(step.forks ?? {})] : [],
  );
  if (steps.length + calls.flatMap((own) => own ?? []).length > SHORT.moves) return false;
  const written = steps.map((step) => 'write' in step && changesOf(step.write));
  return JSON.stringify([files, written, steps]).length <= SHORT.characters;
}

export function wantsLog(scenario: Scenario): boolean {
  return scenario.steps.some(
    (step) =>
      expectationsOf(step).some((expectation) => expectation.in === 'log' || expectation.in === 'notices') ||
      (scenario.terminal && 'write' in step && step.reload === 'watch'),
  );
}

/** The flags that every process of a scenario gets. The scenario's own come later, and so win. */
export function flagsFor(scenario: Scenario, args: string[], model: string | undefined, showsAbove: boolean): string[] {
  const own = args.flatMap((arg) => (arg.startsWith('--append-system-prompt=') ? arg.split(/=(.*)/s, 2) : arg));
  const appended = own.lastIndexOf('--append-system-prompt');
  const addition = appended < 0 ? [] : own.splice(appended, 2).slice(1);
  return [
    ...(model ? ['--model', model] : []),
    ...['--permission-mode', 'default'],
    ...(wantsLog(scenario) ? ['--debug-file', DEBUG_LOG] : []),
    // A server could be put above the sandbox in the moment after the harness has looked.
    ...(showsAbove && !/mcp/i.test(JSON.stringify(scenario)) ? ['--strict-mcp-config'] : []),
    ...own,
    ...['--append-system-prompt', [...addition, MAIN_LOOP_MARK].join('\n')],
  ];
}

export function sdkFlags({ skills = [], settingSources }: StepOf<'sdk'>['sdk']): string[] {
  const allowed = skills === 'all' ? ['Skill'] : skills.map((name) => `Skill(${name})`);
  return [
    ...(allowed.length > 0 ? [`--allowedTools=${allowed.join(',')}`] : []),
    ...(settingSources ? [`--setting-sources=${settingSources.join(',')}`] : []),
  ];
}

/** Records the answers to the dialogs that a first start would show, beside whatever the scenario put there. */
export function answerDialogs(sandbox: Sandbox, setup: Setup): void {
  if (!setup.terminal && !setup.trusted) return;
  const folders = setup.trusted ? [REPO, setup.start] : [];
  const config = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)], rejected: [] },
    projects: Object.fromEntries(folders.map((folder) => [folder, { hasTrustDialogAccepted: true }])),
    ...JSON.parse(sandbox.read(USER_CONFIG) ?? '{}'),
  };
  sandbox.write({ [USER_CONFIG]: JSON.stringify(config) });
}
