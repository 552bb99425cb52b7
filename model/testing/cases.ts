import { NO_BUNDLED, settings } from '../../spec/language/authoring.ts';
import { LATE_BUILDS } from './cases/late-builds.ts';
import { NAMES } from './cases/names.ts';
import { PERMISSIONS } from './cases/permissions.ts';
import { PLUGINS } from './cases/plugins.ts';
import { RESCANS } from './cases/rescans.ts';
import { SESSIONS } from './cases/sessions.ts';
import { SUBAGENTS } from './cases/subagents.ts';
import { TEXTS } from './cases/texts.ts';

/** Small scenarios for the model's edges. A test runs each on real builds too, so none states only the model's opinion. */
export const CASES = { ...TEXTS, ...NAMES, ...PERMISSIONS, ...SESSIONS, ...RESCANS, ...PLUGINS, ...SUBAGENTS };

export function scenarioOfCase(title) {
  const { files, ...rest } = CASES[title] ?? LATE_BUILDS[title];
  return { title, files: { ...settings(NO_BUNDLED), ...files }, ...rest };
}
