import type { Disk } from '../../spec/language/disk.ts';
import type { ModelFacts } from '../../spec/language/model-facts.ts';
import type { Mode } from '../../spec/language/profile.ts';
import { Unobservable } from '../../spec/language/subject.ts';
import { type Deviations, inMode } from '../deviations.ts';
import { parentOf } from './disk.ts';
import type { Models } from './models.ts';
import { checkedSettings, guardsIn } from './settings-file.ts';

export type Override = 'on' | 'name-only' | 'user-invocable-only' | 'off';
export type Stance = 'deny' | 'ask' | 'allow';

export interface PermissionRule {
  stance: Stance;
  text: string;
  /** The folder that a path with one leading slash starts from. */
  anchor: string;
}

interface Values {
  skillOverrides?: Record<string, Override>;
  permissions?: Partial<Record<Stance | 'additionalDirectories', string[]>>;
  disableBundledSkills?: boolean;
  disableSkillShellExecution?: boolean;
  skillListingMaxDescChars?: number;
  skillListingBudgetFraction?: number;
  autoCompactWindow?: number;
  autoCompactEnabled?: boolean;
  availableModels?: string[];
  enabledPlugins?: Record<string, unknown>;
  model?: string;
  env?: Record<string, string | number>;
}

interface Source {
  file: string;
  values: Values;
  /** Why the build ignores the file, or a key of a managed one. */
  fault?: string;
}

export interface Settings {
  values: Values;
  /** Weakest first. */
  sources: readonly Source[];
  overrides: ReadonlyMap<string, { state: Override; file: string }>;
  rules: readonly PermissionRule[];
}

/** How a build was started. */
export interface Launch {
  start: string;
  /** The user's home folder, and their `.claude` in it. */
  home: string;
  config: string;
  managed: string;
  args: readonly string[];
  env: Readonly<Record<string, string | undefined>>;
  trusted: boolean;
  mode: Mode;
  models: Models;
  /** The model that a resumed session brings with it. */
  restoredModel?: ModelFacts;
}

/** What stays the same for the life of a process. */
export interface Host extends Launch {
  disk: Disk;
  settings: Settings;
  deviations: Deviations;
  /** The session's model. */
  model: ModelFacts;
}

/** The variables in the settings' `env` that bear on skills. The rest may be secrets, and are left where they are. */
const VARIABLES =
  /^(SLASH_COMMAND_TOOL_CHAR_BUDGET|ANTHROPIC_MODEL|DISABLE_AUTO_COMPACT|CLAUDE_CODE_(DISABLE_BUNDLED_SKILLS|AUTO_COMPACT_WINDOW|PLUGIN_CACHE_DIR))$/;

export function flagValues({ args }: Pick<Launch, 'args'>, flag: string): string[] {
  return args.filter((_, index) => args[index - 1] === flag);
}

export function parseJson<T extends object>(text = ''): Partial<T> {
  try {
    return { ...JSON.parse(text.replace(/^\ufeff/, '')) };
  } catch {
    return {};
  }
}

/** The `settings.local.json` of a subfolder or worktree is joined by that of the repository's root. */
function localFolders(disk: Disk, { start, home }: Launch): string[] {
  let root = start;
  while (root && !disk.exists(`${root}/.git`)) root = parentOf(root);
  const main = /^gitdir: (.*)\/\.git\/worktrees\//.exec(disk.read(`${root}/.git`) ?? '')?.[1] ?? root;
  const isWindows = /^[A-Za-z]:/.test(start);
  return main && main !== start && main !== home && !isWindows ? [start, main] : [start];
}

function readSettings(disk: Disk, launch: Launch, deviations: Deviations): Settings {
  const { start, config, managed, trusted } = launch;
  const source = (file: string, text: string | undefined, isManaged = false) => {
    const { values, fault } = checkedSettings<Values>(text, isManaged);
    const keepsGuards = fault && !isManaged && !deviations.has('void-file-loses-deny');
    const applied: Partial<Values> = keepsGuards ? guardsIn(text) : values;
    return { file, anchor: start, mayAllow: true, fault, values: applied };
  };
  const fromFile = (file: string, isManaged?: boolean) => source(file, disk.read(file), isManaged);
  const dropIns = disk.list(`${managed}/managed-settings.d`).filter((name) => /^[^.].*\.json$/.test(name));
  const sources = [
    { ...fromFile(`${config}/settings.json`), anchor: config },
    { ...fromFile(`${start}/.claude/settings.json`), mayAllow: trusted },
    ...(deviations.has('local-settings-stay-at-start') ? [start] : localFolders(disk, launch)).map((folder) =>
      fromFile(`${folder}/.claude/settings.local.json`),
    ),
    ...flagValues(launch, '--settings').map((text) => source('--settings', text)),
    ...['managed-settings.json', ...dropIns.map((name) => `managed-settings.d/${name}`)].map((name) =>
      fromFile(`${managed}/${name}`, true),
    ),
  ];
  return {
    values: Object.assign({}, ...sources.map(({ values }) => values)),
    sources,
    overrides: new Map(
      sources.flatMap(({ file, values }) =>
        Object.entries(values.skillOverrides ?? {}).map(([name, state]) => [name, { state, file }] as const),
      ),
    ),
    rules: sources.flatMap(({ values, anchor, mayAllow }) =>
      (mayAllow ? (['deny', 'ask', 'allow'] as const) : (['deny', 'ask'] as const)).flatMap((stance) =>
        [values.permissions?.[stance]]
          .flat()
          .flatMap((text) => (typeof text === 'string' ? { stance, text, anchor } : [])),
      ),
    ),
  };
}

export function hostOf(disk: Disk, launch: Launch, deviations: Deviations): Host {
  const flag = flagValues(launch, '--model').at(-1);
  const model = flag ? launch.models.named(flag) : (launch.restoredModel ?? launch.models.session);
  if (!model) throw new Unobservable(`the model does not cover ${flag ? `the model ${flag}` : 'this profile'}`);
  const settings = readSettings(disk, launch, deviations);
  const variables = settings.sources.flatMap(({ values }) => Object.entries(values.env ?? {}));
  const env = { ...launch.env };
  for (const [name, value] of variables) if (VARIABLES.test(name)) env[name] = String(value);
  return { ...launch, env, disk, model, deviations: inMode(deviations, launch.mode), settings };
}

export function hasBundledSkills({ settings, env }: Host): boolean {
  return !settings.values.disableBundledSkills && !env.CLAUDE_CODE_DISABLE_BUNDLED_SKILLS;
}
