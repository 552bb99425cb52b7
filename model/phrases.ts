import type { Scenario } from '../spec/scenario.ts';
import type { Setup } from '../spec/setup.ts';
import { NO_OUTPUT, SHELL_DISABLED } from './injection.ts';

export const SUMMARY = 'Scripted summary';
export const FORK_RESULT = 'Scripted result of a fork.';

export const unknownSkill = (name: string): string => `Unknown skill: ${name}`;
export const launching = (name: string): string => `Launching skill: ${name}`;
export const alreadyLoaded = (name: string): string =>
  `Skill /${name} is already loaded above; instructions unchanged.`;
export const variantsNote = (names: readonly string[]): string => names.map((name) => `- \`${name}\``).join('\n');

const WORD = /[\p{L}\d]+/gu;

/** Whether a text is made only of words that the scenario or the model has. Any other may be a build's own. */
export function vocabularyOf(scenario: Scenario, setup: Setup): (text: string) => boolean {
  let known: string | undefined;
  return (text) => {
    const steps = scenario.steps.map(({ expect: _expect, ...step }) => step);
    const own = [SUMMARY, FORK_RESULT, SHELL_DISABLED, NO_OUTPUT, unknownSkill(''), launching(''), alreadyLoaded('')];
    known ??= [
      ...own,
      JSON.stringify(steps),
      ...[...setup.files].flat(),
      'ARGUMENTS Base directory for this skill',
    ].join('\n');
    return (text.match(WORD) ?? []).every((word) => known?.includes(word));
  };
}
