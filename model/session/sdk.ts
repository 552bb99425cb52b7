import type { StepOf } from '../../spec/language/scenario.ts';
import type { Host } from '../host/settings.ts';
import type { Named } from '../skills/names.ts';

export type SdkOptions = StepOf<'sdk'>['sdk'];

export function sdkFlags({ settingSources }: SdkOptions): string[] {
  return settingSources ? ['--setting-sources', settingSources.join(',')] : [];
}

/** The SDK allows Claude's calls of the skills that it names. */
export function withSdkRules(host: Host, { skills = [] }: SdkOptions): Host {
  const texts = skills === 'all' ? ['Skill'] : skills.map((name) => `Skill(${name})`);
  const rules = texts.map((text) => ({ stance: 'allow', text, anchor: host.start }) as const);
  return { ...host, settings: { ...host.settings, rules: [...host.settings.rules, ...rules] } };
}

/** The `skills` option names a skill with or without its prefix, and never by its label. It binds neither the user nor a subagent. */
export function isChosen(skills: SdkOptions['skills'], { name }: Named): boolean {
  return !Array.isArray(skills) || skills.some((given) => name === given || name.endsWith(`:${given}`));
}
