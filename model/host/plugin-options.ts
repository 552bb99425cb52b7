import { isRecord } from './manifest.ts';
import { type Plugin, pluginsOf } from './plugins.ts';
import type { Host } from './settings.ts';

type Declared = Record<string, { default?: unknown; sensitive?: boolean; required?: boolean } | undefined>;
type Saved = { pluginConfigs?: Record<string, { options?: Record<string, unknown> } | undefined> };

/** The options that a plugin's manifest asks the user for. */
export function declaredOptions({ manifests }: Plugin): Declared {
  return Object.assign({}, ...manifests.map(({ userConfig }) => isRecord(userConfig) && userConfig));
}

/** Fills in `${user_config.KEY}` with the user's value. One that has none, or is a secret, stays. */
export function withOptions(text: string, host: Host, id: string): string {
  const plugin = text.includes('${user_config.') && pluginsOf(host).find((candidate) => candidate.id === id);
  if (!plugin) return text;
  const declared = new Map(Object.entries(declaredOptions(plugin)));
  const saved = new Map(Object.entries((host.settings.values as Saved).pluginConfigs?.[id]?.options ?? {}));
  return text.replace(/\$\{user_config\.([^}]{1,200})\}/g, (written, key: string) =>
    declared.get(key)?.sensitive ? written : String(saved.get(key) ?? written),
  );
}
