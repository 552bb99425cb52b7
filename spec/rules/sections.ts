import { type Basis, docs, NOVEMBER, type Source, until } from '../judging/rule.ts';

// The sections that several files cite.
export const BUNDLED = docs('skills', 'bundled-skills');
export const LOCATIONS = docs('skills', 'where-skills-live');
export const LIVE = docs('skills', 'live-change-detection');
export const DISCOVERY = docs('skills', 'discovery-from-parent-and-nested-directories');
export const ADDED_FOLDERS = docs('skills', 'skills-from-additional-directories');
export const FRONTMATTER = docs('skills', 'frontmatter-reference');
export const COMMAND_NAME = docs('skills', 'how-a-skill-gets-its-command-name');
export const SUBSTITUTIONS = docs('skills', 'available-string-substitutions');
export const WHO_INVOKES = docs('skills', 'control-who-invokes-a-skill');
export const LIFECYCLE = docs('skills', 'skill-content-lifecycle');
export const PRE_APPROVAL = docs('skills', 'pre-approve-tools-for-a-skill');
export const ARGUMENTS = docs('skills', 'pass-arguments-to-skills');
export const INJECTION = docs('skills', 'inject-dynamic-context');
export const INJECTION_FAILURE = docs('skills', 'when-an-injected-command-fails');
export const SUBAGENT = docs('skills', 'run-skills-in-a-subagent');
export const SKILL_ACCESS = docs('skills', 'restrict-claude’s-skill-access');
export const OVERRIDES = docs('skills', 'override-skill-visibility-from-settings');
export const LISTING = docs('skills', 'skill-descriptions-are-cut-short');
export const SURVIVAL = docs('context-window', 'what-survives-compaction');
export const WINDOW = docs('model-config', 'set-the-auto-compact-window');
export const PRECEDENCE = docs('permissions', 'manage-permissions');
export const FILE_RULES = docs('permissions', 'read-and-edit');
export const HOW_THEY_RUN = docs('skills', 'how-injected-commands-run');

// Sections that November's docs split off from older ones. Headings that were only reworded kept their anchors.
export const SAME_NAME = docs('skills', 'resolve-skills-that-share-a-name');
export const STACKING = docs('skills', 'stack-several-skills-in-one-message');
export const INJECTION_PERMISSIONS = docs('skills', 'permission-checks-on-injected-commands');

/** For a promise that August's docs did not make. */
export function inNovember(source: Source): Source {
  return source.kind === 'docs' ? { ...source, edition: NOVEMBER } : source;
}

/** The docs took it back, and no release changed. `version` follows the last whose docs are known to make the promise. */
export function corrected(version: string, source: Source): Basis {
  return until(version, source);
}
