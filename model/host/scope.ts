import { isBuiltIn } from '../../spec/language/built-in.ts';
import { expectationsOf, type Scenario, watchedFiles } from '../../spec/language/scenario.ts';
import { Unobservable } from '../../spec/language/subject.ts';
import { declaredOptions } from './plugin-options.ts';
import { addedSwitches, type Plugin } from './plugins.ts';
import { flagValues, type Host } from './settings.ts';

const FLAGS = [
  '--add-dir',
  '--plugin-dir',
  '--settings',
  '--model',
  '--effort',
  '--autocompact',
  '--agent',
  '--setting-sources',
];
const VARIABLES = [
  'SLASH_COMMAND_TOOL_CHAR_BUDGET',
  'CLAUDE_CODE_DISABLE_BUNDLED_SKILLS',
  'CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD',
  'CLAUDE_CODE_AUTO_COMPACT_WINDOW',
  'DISABLE_AUTO_COMPACT',
  'CLAUDE_CODE_DISABLE_BACKGROUND_TASKS',
];
const SETTINGS = [
  'skillOverrides',
  'permissions',
  'disableBundledSkills',
  'disableSkillShellExecution',
  'skillListingMaxDescChars',
  'skillListingBudgetFraction',
  'autoCompactWindow',
  'autoCompactEnabled',
  'availableModels',
  'enabledPlugins',
  'pluginConfigs',
];
const PERMISSIONS = ['allow', 'ask', 'deny', 'additionalDirectories'];

/** What a plugin may have besides skills: its key in a manifest, and its usual file. */
const PLUGIN_PARTS = [
  ['hooks', 'hooks/hooks.json'],
  ['mcpServers', '.mcp.json'],
  ['settings', 'settings.json'],
  ['dependencies', 'package.json'],
] as const;

export function beyond(what: string): Unobservable {
  return new Unobservable(`the model does not cover ${what}`);
}

export function assertNotBuiltIn(name: string): void {
  if (isBuiltIn(name)) throw beyond(`the built-in ${name}`);
}

function assertKnown(names: readonly string[], known: readonly string[], kind: string): void {
  const stranger = names.find((name) => !known.includes(name));
  if (stranger !== undefined) throw beyond(`the ${kind} ${stranger}`);
}

export function assertHostCovered(host: Host, plugins: readonly Plugin[]): void {
  const { args, env, settings } = host;
  assertKnown(
    args.filter((_, index) => index % 2 === 0),
    FLAGS,
    'flag',
  );
  assertKnown(Object.keys(env), VARIABLES, 'variable');
  assertKnown(Object.keys(settings.values), SETTINGS, 'setting');
  assertKnown(Object.keys(settings.values.permissions ?? {}), PERMISSIONS, 'setting');
  if (flagValues(host, '--settings').some((value) => !value.startsWith('{')))
    throw beyond('a settings file named by a flag');
  if (env.CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD && args.includes('--setting-sources'))
    throw beyond("an added folder's memory under `--setting-sources`");
  if (settings.sources.some(({ file, values }) => 'pluginConfigs' in values && file !== `${host.config}/settings.json`))
    throw beyond("a plugin's options outside the user's settings");
  if (addedSwitches(host).some(({ isTrusted }) => !isTrusted))
    throw beyond('the plugins of an added folder that is not trusted');
  if (settings.rules.some(({ text }) => text.startsWith('Skill(skill:')))
    throw beyond('a rule of the form `Skill(skill:name)`');
  for (const plugin of plugins.filter(({ state }) => state === 'loaded')) {
    const { folder, manifests } = plugin;
    if (
      Object.values(declaredOptions(plugin)).some(
        (option) => option?.sensitive || option?.required || option?.default !== undefined,
      )
    )
      throw beyond("a plugin's option that is secret, required or has a default");
    const part = PLUGIN_PARTS.find(
      ([key, file]) => manifests.some((own) => key in own) || host.disk.exists(`${folder}/${file}`),
    );
    if (part) throw beyond(`a plugin's ${part[0]}`);
  }
}

export function assertScenarioCovered({ terminal, trusted, steps, files = {} }: Scenario): void {
  if (terminal && trusted === false) throw beyond('the trust dialog');
  if (Object.keys(files).some((path) => /(^|\/)\.mcp\.json$/.test(path))) throw beyond('MCP servers');
  const agents = JSON.stringify(Object.entries(files).filter(([path]) => path.includes('/agents/')));
  for (const step of steps) {
    if ('say' in step && /^\s+\//.test(step.say)) throw beyond('a command after white space');
    if ('say' in step && step.unprompted) throw beyond('a message that the build sends by itself');
    if (
      watchedFiles(step).some((name) => /\.claude\/(plugins|settings)/.test(name)) &&
      steps.some((each) => 'plugin' in each)
    )
      throw beyond('the files that a plugin command writes');
    for (const { listed = [], unlisted = [], described = [], count = {} } of expectationsOf(step)) {
      if (Object.keys(count).some((text) => agents.includes(`description: ${text}`)))
        throw beyond('the list of agents');
      const names = [...listed, ...unlisted, ...described];
      for (const name of names)
        if (!Object.keys(files).some((path) => path.includes(`/${name}`))) assertNotBuiltIn(name);
    }
  }
}
