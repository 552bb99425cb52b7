import { FORK_RESULT } from '../../spec/language/scenario.ts';
import { NO_OUTPUT, SHELL_DISABLED } from '../skills/injection.ts';

export const SUMMARY = 'Scripted summary';
export const GENERAL_PROMPT = 'You are an agent for Claude Code';
export const IN_BACKGROUND = 'Running in the background';

export const alreadyRunning = (name: string): string => `Skill ${name} is already executing in this forked context`;
export const noSuchTool = (name: string): string => `No such tool available: ${name}`;
export const unknownSkill = (name: string): string => `Unknown skill: ${name}`;
export const launching = (name: string): string => `Launching skill: ${name}`;
export const alreadyLoaded = (name: string): string =>
  `Skill /${name} is already loaded above; instructions unchanged.`;
export const variantsNote = (names: readonly string[]): string => names.map((name) => `- \`${name}\``).join('\n');

export const OWN_WORDS = [
  ...[SUMMARY, FORK_RESULT, SHELL_DISABLED, NO_OUTPUT, 'ARGUMENTS', 'Base directory for this skill'],
  ...[unknownSkill, launching, alreadyLoaded].map((phrase) => phrase('')),
];
