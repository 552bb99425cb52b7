import type { Deviations } from '../deviations.ts';
import { parseJson } from './settings.ts';
import { isRecord } from './settings-file.ts';

/** A command that a manifest defines under a name of its own. */
export interface CommandEntry {
  source?: string;
  content?: string;
  description?: string;
  model?: string;
  allowedTools?: string[];
}

/** A plugin.json, or a plugin's entry in a marketplace. */
export interface Manifest {
  name?: string;
  version?: string;
  source?: unknown;
  skills?: string | string[];
  commands?: string | string[] | Record<string, CommandEntry>;
  agents?: unknown;
  userConfig?: unknown;
  defaultEnabled?: boolean;
}

export const MANIFEST = '.claude-plugin/plugin.json';

export { isRecord };

export function pathsIn(field: unknown): string[] {
  return [field].flat().filter((path) => typeof path === 'string');
}

const isText = (value: unknown): boolean => typeof value === 'string';
const isTexts = (value: unknown): boolean => Array.isArray(value) && value.every(isText);
const isPaths = (value: unknown): boolean => isText(value) || isTexts(value);

/** For each field, a test of its value, and what the test asks for. */
type Shapes = Record<string, [isRight: (value: unknown) => boolean, wanted: string]>;

const COMPONENTS: Shapes = {
  version: [isText, 'a text'],
  skills: [isPaths, 'a path or a list of paths'],
  commands: [(value) => isPaths(value) || isRecord(value), 'a path, a list of paths or an object'],
  agents: [(value) => isPaths(value) && pathsIn(value).every((path) => path.endsWith('.md')), 'paths of .md files'],
  dependencies: [Array.isArray, 'a list'],
};

const METADATA: Shapes = {
  description: [isText, 'a text'],
  author: [(value) => isRecord(value) && isText(value.name), 'an object with a name'],
  homepage: [(value) => URL.canParse(String(value)), 'an address'],
  repository: [isText, 'a text'],
  license: [isText, 'a text'],
  keywords: [isTexts, 'a list of texts'],
};

/** Why a build refuses a manifest, and with it the whole plugin. */
export function flawOf(text: string, deviations?: Deviations): string | undefined {
  const fields = parseJson<Record<string, unknown>>(text);
  const { name, skills, commands, agents, hooks, mcpServers } = fields;
  if (typeof name !== 'string' || name === '') return 'it is not JSON with a name';
  if (name.includes(' ')) return 'its name has a space';
  const shapes = { ...COMPONENTS, ...(deviations?.has('metadata-voids-plugin') && METADATA) };
  for (const [key, [isRight, wanted]] of Object.entries(shapes))
    if (key in fields && !isRight(fields[key])) return `its ${key} must be ${wanted}`;
  const stray = [
    ...pathsIn(skills).filter((path) => path !== '.'),
    ...[commands, agents, hooks].flatMap(pathsIn),
    ...pathsIn(mcpServers).filter((path) => !path.startsWith('https://')),
  ].find((path) => !path.startsWith('./'));
  return stray === undefined ? undefined : `the path ${JSON.stringify(stray)} does not start with ./`;
}
