import { posix } from 'node:path';
import type { Changes } from '../../spec/language/setup.ts';
import { flawOf, MANIFEST, type Manifest } from './manifest.ts';
import { newestCopy } from './plugin-copies.ts';
import { type Install, marketplaceOf, type Plugin, pluginsOf, pluginsRoot } from './plugins.ts';
import { beyond } from './scope.ts';
import { type Host, parseJson } from './settings.ts';

/** Weakest first. */
const SCOPES = ['user', 'project', 'local'];

/** What a command changes. Undefined where it would fail, or needs the network. */
type Command = (host: Host, name: string, scope?: string) => Changes | undefined;

const marketplacesFile = (host: Host): string => `${pluginsRoot(host)}/known_marketplaces.json`;
const installsFile = (host: Host): string => `${pluginsRoot(host)}/installed_plugins.json`;

function settingsFile({ config, start }: Host, scope = 'user'): string {
  return scope === 'user'
    ? `${config}/settings.json`
    : `${start}/.claude/settings${scope === 'local' ? '.local' : ''}.json`;
}

/** An entry that is undefined is taken out. */
function withEntries({ disk }: Host, file: string, entries: object, key?: string): Changes {
  const old = parseJson<Record<string, object>>(disk.read(file));
  return { [file]: JSON.stringify({ ...old, ...(key ? { [key]: { ...old[key], ...entries } } : entries) }) };
}

function installsOf(host: Host, id: string): Install[] {
  return parseJson<{ plugins: Record<string, Install[]> }>(host.disk.read(installsFile(host))).plugins?.[id] ?? [];
}

/** A plugin that a marketplace in a folder offers, and that so loads in place. */
function offered(host: Host, given: string): { id: string; isOnByDefault: boolean } | undefined {
  const [name, origin] = given.split('@');
  const origins = origin ? [origin] : Object.keys(parseJson(host.disk.read(marketplacesFile(host))));
  const found = origins.flatMap((each) => {
    const market = marketplaceOf(host, each);
    return market.entries.flatMap((entry) => (entry.name === name ? { ...market, entry, id: `${name}@${each}` } : []));
  });
  const [sole, ...others] = found;
  if (!sole?.isLocal || others.length > 0 || typeof sole.entry.source !== 'string') return undefined;
  const { id, entry } = sole;
  const own = posix.join(sole.folder, sole.entry.source);
  const text = host.disk.read(posix.join(own, MANIFEST));
  if (!host.disk.exists(own) || (text !== undefined && flawOf(text, host.deviations))) return undefined;
  return { id, isOnByDefault: (entry.defaultEnabled ?? parseJson<Manifest>(text).defaultEnabled) !== false };
}

function recorded(host: Host, id: string, installs: Install[], scope: string, isOn?: boolean): Changes {
  return {
    ...withEntries(host, installsFile(host), { [id]: installs.length > 0 ? installs : undefined }, 'plugins'),
    ...withEntries(host, settingsFile(host, scope), { [id]: isOn }, 'enabledPlugins'),
  };
}

const install: Command = (host, name, scope = 'user') => {
  const { id, isOnByDefault } = offered(host, name) ?? {};
  const installs = id ? installsOf(host, id) : [];
  const isSwitched = host.settings.sources.some(
    ({ file, values }) => file === settingsFile(host, scope) && id && id in (values.enabledPlugins ?? {}),
  );
  if (!id || isSwitched || installs.some((other) => other.scope === scope)) return undefined;
  const record = { scope, projectPath: scope === 'user' ? undefined : host.start };
  return recorded(host, id, [...installs, record], scope, isOnByDefault);
};

const uninstall: Command = (host, name, scope = 'user') => {
  const { id = '' } = offered(host, name) ?? {};
  const installs = installsOf(host, id);
  const others = installs.filter((other) => other.scope !== scope);
  return others.length < installs.length ? recorded(host, id, others, scope) : undefined;
};

/** A plugin that loads in place has nothing to update. A copy changes only with its version. */
const update: Command = (host, name, scope = 'user') => {
  const inPlace = offered(host, name);
  const installs = installsOf(host, inPlace?.id ?? name);
  const own = installs.find((other) => other.scope === scope);
  if (!own) return undefined;
  if (inPlace) return {};
  const copy = newestCopy(host, name);
  if (!copy || copy.version === own.version) return copy && {};
  const { files, ...place } = copy;
  const records = installs.map((other) => (other === own ? { ...own, ...place } : other));
  return { ...files, ...withEntries(host, installsFile(host), { [name]: records }, 'plugins') };
};

/** With no scope, it changes the file that decides now. */
const switching =
  (from: Plugin['state'], isOn: boolean): Command =>
  (host, name, scope) => {
    const [plugin, ...others] = pluginsOf(host).filter(({ id }) => id === name || id.startsWith(`${name}@`));
    const files = SCOPES.map((each) => settingsFile(host, each));
    const deciding = plugin?.switchedIn ?? settingsFile(host);
    const file = scope ? settingsFile(host, scope) : deciding;
    const decides = files.includes(deciding) && files.indexOf(file) >= files.indexOf(deciding);
    if (plugin?.state !== from || others.length > 0 || !decides) return undefined;
    return withEntries(host, file, { [plugin.id]: isOn }, 'enabledPlugins');
  };

const addMarketplace: Command = (host, given) => {
  const path = posix.resolve(host.start, given);
  const { name } = parseJson<{ name: string }>(host.disk.read(`${path}/.claude-plugin/marketplace.json`));
  const record = { source: { source: 'directory', path }, installLocation: path };
  return name ? withEntries(host, marketplacesFile(host), { [name]: record }) : undefined;
};

/** Its plugins are uninstalled with it. */
const removeMarketplace: Command = (host, name) => {
  if (!marketplaceOf(host, name).isLocal) return undefined;
  const gone = Object.fromEntries(
    pluginsOf(host).flatMap(({ id }) => (id.endsWith(`@${name}`) ? [[id, undefined]] : [])),
  );
  const files = SCOPES.map((scope) => settingsFile(host, scope)).filter((file) => host.disk.exists(file));
  return Object.assign(
    withEntries(host, marketplacesFile(host), { [name]: undefined }),
    withEntries(host, installsFile(host), gone, 'plugins'),
    ...files.map((file) => withEntries(host, file, gone, 'enabledPlugins')),
  );
};

const COMMANDS = new Map<string, Command>([
  ['install', install],
  ['uninstall', uninstall],
  ['update', update],
  ['enable', switching('disabled', true)],
  ['disable', switching('loaded', false)],
  ['marketplace add', addMarketplace],
  ['marketplace remove', removeMarketplace],
  ['marketplace update', (host, name) => (marketplaceOf(host, name).isLocal ? {} : undefined)],
]);

/** What the `plugin` subcommand changes. It installs only from a marketplace in a folder. */
export function changesBy(host: Host, words: readonly string[]): Changes {
  const line = words.join(' ');
  if (line === 'list' || line === 'marketplace list') return {};
  const [, verb = '', name = '', scope] =
    /^(marketplace \w+) (\S+)$/.exec(line) ?? /^(\w+) (\S+)(?: (?:--scope|-s) (user|project|local))?$/.exec(line) ?? [];
  // Below the repository's root, builds differ in where they keep local settings.
  const isPlaceKnown = scope !== 'local' || host.disk.exists(`${host.start}/.git`);
  const changes = isPlaceKnown && COMMANDS.get(verb)?.(host, name, scope);
  if (!changes) throw beyond(`the command plugin ${line}`);
  return changes;
}
