import { posix } from 'node:path';
import { isWithin } from '../../spec/language/paths.ts';
import type { Changes } from '../../spec/language/setup.ts';
import { flawOf, MANIFEST, type Manifest } from './manifest.ts';
import { marketplaceOf, pluginsRoot } from './plugins.ts';
import { type Host, parseJson } from './settings.ts';

/** A link is followed within the marketplace, and left out if it leads outside or back up. */
function copied(
  host: Host,
  from: string,
  to: string,
  market: string,
  above: readonly string[] = [],
): [string, string][] {
  const real = host.disk.realPath(from);
  if (!isWithin(real, market) || above.includes(real)) return [];
  const text = host.disk.read(real);
  if (text !== undefined) return [[to, text]];
  return host.disk
    .list(real)
    .flatMap((name) => copied(host, `${real}/${name}`, `${to}/${name}`, market, [...above, real]));
}

/** A copy of a plugin as the clone of its hosted marketplace has it. Undefined if its manifest gives no version. */
export function newestCopy(
  host: Host,
  id: string,
): { version: string; installPath: string; files: Changes } | undefined {
  const [name, origin = ''] = id.split('@');
  const { folder, entries } = marketplaceOf(host, origin);
  const { source } = entries.find((entry) => entry.name === name) ?? {};
  if (typeof source !== 'string') return undefined;
  const own = posix.join(folder, source, '.');
  const text = host.disk.read(`${own}/${MANIFEST}`);
  const { version } = parseJson<Manifest>(text);
  if (!text || !version || flawOf(text, host.deviations)) return undefined;
  const installPath = `${pluginsRoot(host)}/cache/${origin}/${name}/${version}`;
  return {
    version,
    installPath,
    files: Object.fromEntries(copied(host, own, installPath, host.disk.realPath(folder))),
  };
}
