import { posix } from 'node:path';
import { nameOf, parentOf } from './disk.ts';
import { flawOf, isRecord, MANIFEST, type Manifest } from './manifest.ts';
import { flagValues, type Host, parseJson } from './settings.ts';

export interface Plugin {
  /** `name@marketplace`, `name@inline` or `name@skills-dir`, as `enabledPlugins` has it. */
  id: string;
  /** What comes before the names of its skills. */
  name: string;
  folder: string;
  /**
   * `missing`: it is enabled, and its marketplace or its installed copy is not there for this project.
   * `shadowed`: an earlier plugin has its name.
   */
  state: 'loaded' | 'disabled' | 'untrusted' | 'invalid' | 'missing' | 'shadowed';
  /** The settings file that enables or disables it, if one does. */
  switchedIn?: string;
  /** Why its manifest is invalid. */
  flaw?: string;
  /** Its manifest, if it has one, and then its entry in a marketplace, which adds to that. */
  manifests: Manifest[];
}

export interface Install {
  scope?: string;
  version?: string;
  installPath?: string;
  projectPath?: string;
}

type Switches = Map<string, { isOn: boolean; file: string }>;

/** Parsing a missing file throws, which is slow, and most of these are missing. */
function recordIn(text: string | undefined, key: string): Record<string, unknown> {
  const value = text === undefined ? undefined : parseJson<Record<string, unknown>>(text)[key];
  return isRecord(value) ? value : {};
}

/** The settings of the added folders that name plugins, and whether the user has trusted each. */
export function addedSwitches(host: Host): { file: string; plugins: Record<string, unknown>; isTrusted: boolean }[] {
  return flagValues(host, '--add-dir').flatMap((given) => {
    const folder = posix.resolve(host.start, given);
    const file = `${folder}/.claude/settings.json`;
    const plugins = recordIn(host.disk.read(file), 'enabledPlugins');
    if (Object.keys(plugins).length === 0) return [];
    const project = recordIn(host.disk.read(`${host.home}/.claude.json`), 'projects')[folder];
    return { file, plugins, isTrusted: isRecord(project) && project.hasTrustDialogAccepted === true };
  });
}

/** `enabledPlugins` is merged key by key. */
function switchesOf(host: Host): Switches {
  const sources = [
    ...addedSwitches(host).filter(({ isTrusted }) => isTrusted),
    ...host.settings.sources.map(({ file, values }) => ({ file, plugins: values.enabledPlugins ?? {} })),
  ];
  return new Map(
    sources.flatMap(({ file, plugins }) =>
      Object.entries(plugins).map(([id, value]) => [id, { isOn: Boolean(value), file }]),
    ),
  );
}

export function pluginsRoot({ env, config }: Host): string {
  return env.CLAUDE_CODE_PLUGIN_CACHE_DIR ?? `${config}/plugins`;
}

function pluginAt(host: Host, folder: string, entry?: Manifest): Omit<Plugin, 'id'> {
  const text = host.disk.read(`${folder}/${MANIFEST}`);
  const flaw = text === undefined ? undefined : flawOf(text, host.deviations);
  const manifests = [...(text === undefined ? [] : [parseJson<Manifest>(text)]), ...(entry ? [entry] : [])];
  const name = manifests.find((manifest) => typeof manifest.name === 'string')?.name ?? nameOf(folder);
  return { name, folder, state: flaw ? 'invalid' : 'loaded', flaw, manifests };
}

/** One that no marketplace has is on unless something turns it off. */
function localPlugin(host: Host, switches: Switches, folder: string, origin: 'inline' | 'skills-dir'): Plugin {
  const plugin = pluginAt(host, folder);
  const id = `${plugin.name}@${origin}`;
  const { isOn = plugin.manifests[0]?.defaultEnabled !== false, file } = switches.get(id) ?? {};
  return { ...plugin, id, switchedIn: file, state: isOn ? plugin.state : 'disabled' };
}

/** A marketplace that was added, with its entries. */
export function marketplaceOf(host: Host, name: string): { folder: string; isLocal: boolean; entries: Manifest[] } {
  const { installLocation, source } = recordIn(host.disk.read(`${pluginsRoot(host)}/known_marketplaces.json`), name);
  const location = String(installLocation).replaceAll('\\', '/');
  const asFile = host.disk.read(location);
  const { plugins } = parseJson<{ plugins: unknown }>(
    asFile ?? host.disk.read(`${location}/.claude-plugin/marketplace.json`),
  );
  return {
    folder: asFile === undefined ? location : parentOf(location).replace(/\/\.claude-plugin$/, ''),
    isLocal: isRecord(source) && (source.source === 'directory' || source.source === 'file'),
    entries: Array.isArray(plugins) ? plugins.filter(isRecord) : [],
  };
}

/** A marketplace in a folder is read in place, with no need of an install. Of any other, the installed copy is read. */
function marketplacePlugins(host: Host, switches: Switches): Plugin[] {
  const installs = recordIn(host.disk.read(`${pluginsRoot(host)}/installed_plugins.json`), 'plugins');
  const ids = new Set([...switches.keys(), ...Object.keys(installs)]);
  return [...ids].flatMap((id): Plugin | [] => {
    const [, name, origin] = /^(.+)@(.+)$/.exec(id) ?? [];
    if (!name || !origin || ['inline', 'skills-dir', 'synced', 'builtin'].includes(origin)) return [];
    const market = marketplaceOf(host, origin);
    const entry = market.entries.find((candidate) => candidate.name === name);
    const records: Install[] = [installs[id]].flat().filter(isRecord);
    const own = records.find(({ projectPath }) => !projectPath || projectPath.replaceAll('\\', '/') === host.start);
    const inPlace = market.isLocal && typeof entry?.source === 'string' && posix.join(market.folder, entry.source, '.');
    const folder =
      inPlace ||
      (own ?? records[0])?.installPath?.replaceAll('\\', '/') ||
      `${pluginsRoot(host)}/cache/${origin}/${name}`;
    const plugin = pluginAt(host, folder, entry ?? { name });
    const { isOn, file } = switches.get(id) ?? {};
    const isThere = entry && (inPlace || own) && host.disk.exists(folder);
    return { ...plugin, id, switchedIn: file, state: !isOn ? 'disabled' : isThere ? plugin.state : 'missing' };
  });
}

/** Unlike skills, these are not sought in the folders above the start. */
function skillsFolderPlugins(host: Host, switches: Switches): Plugin[] {
  const { disk, config, start, trusted } = host;
  return [...new Set([`${config}/skills`, `${start}/.claude/skills`])].flatMap((skills, index) =>
    disk
      .list(skills)
      .filter((name) => disk.exists(`${skills}/${name}/${MANIFEST}`))
      .map((name) => localPlugin(host, switches, `${skills}/${name}`, 'skills-dir'))
      .map(
        (plugin): Plugin =>
          index > 0 && !trusted && plugin.state === 'loaded' ? { ...plugin, state: 'untrusted' } : plugin,
      ),
  );
}

/** What `--plugin-dir` names is a plugin, or else a folder of plugins. */
function foldersGiven({ disk, start, deviations }: Host, given: string): string[] {
  const folder = posix.resolve(start, given);
  const isPlugin = [MANIFEST, 'skills', 'commands', 'SKILL.md'].some((name) => disk.exists(`${folder}/${name}`));
  if (isPlugin || deviations.has('folder-of-plugins-is-one')) return [folder];
  const children = disk
    .list(folder)
    .map((name) => `${folder}/${name}`)
    .filter((child) => disk.exists(`${child}/${MANIFEST}`));
  return children.length > 0 ? children : [folder];
}

/** Every plugin that the user has, whether or not it loads. Of two with one name, the earlier wins. */
export function pluginsOf(host: Host): Plugin[] {
  const switches = switchesOf(host);
  const all = [
    ...flagValues(host, '--plugin-dir')
      .flatMap((given) => foldersGiven(host, given))
      .map((folder) => localPlugin(host, switches, folder, 'inline')),
    ...marketplacePlugins(host, switches),
    ...skillsFolderPlugins(host, switches),
  ];
  const originOf = ({ id }: Plugin): string => /@(inline|skills-dir)$/.exec(id)?.[1] ?? 'marketplace';
  return all.map((plugin) => {
    const winner = all.find(({ name, state }) => name === plugin.name && state === 'loaded');
    const isShadowed =
      plugin.state === 'loaded' &&
      winner &&
      winner !== plugin &&
      (originOf(winner) !== originOf(plugin) || originOf(plugin) === 'skills-dir');
    return isShadowed ? { ...plugin, state: 'shadowed' } : plugin;
  });
}
