import type { ModelFacts } from '../../spec/language/model-facts.ts';
import { perText } from '../../support/memo.ts';
import type { Host } from '../host/settings.ts';
import { isScoped, type Named, scopeOf } from './names.ts';
import { isUnfitLabel } from './skill.ts';
import { isListed, overrideOf, type visibleToClaude } from './visibility.ts';

export interface ListingEntry {
  name: string;
  /** The name as the line gives it, perhaps with its label. */
  heading: string;
  /** Empty for a skill that is listed by name alone. */
  description: string;
  /** What it is announced under, once. A change counts even in a part of the line that is cut or hidden. */
  key: string;
}

const DESCRIPTION_CAP = 1_536;
const SHARE_OF_WINDOW = 0.01;

/** An emoji keeps its joiners and selectors. */
const EMOJI_OR_INVISIBLE =
  /(\p{Emoji}(?:\ufe0f|\u200d\p{Emoji})+)|[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]+/gu;

function withScope(host: Host, { skill, isVariant }: Named): string {
  if (!isScoped(host, skill) && !isVariant) return skill.description;
  const folder = scopeOf(host, skill);
  if (!isVariant)
    return `${skill.description} (from ${folder}/.claude/skills — applies when working on files under ${folder}/)`;
  return `${skill.description} (scoped to ${folder}/ — use this instead of the unscoped "${skill.name}" skill when the files being changed are under ${folder}/)`;
}

const sanitised = perText((text) =>
  text
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replace(EMOJI_OR_INVISIBLE, (_, emoji = ' ') => emoji),
);

function wholeDescription(host: Host, entry: Named): string {
  const whole = [withScope(host, entry), entry.skill.whenToUse].filter(Boolean).join(' - ');
  return host.deviations.has('raw-descriptions') ? whole : sanitised(whole);
}

export function descriptionOf(host: Host, entry: Named): string {
  if (overrideOf(host, entry) === 'name-only') return '';
  const cap = host.settings.values.skillListingMaxDescChars ?? DESCRIPTION_CAP;
  const text = wholeDescription(host, entry);
  return text.length > cap ? `${text.slice(0, cap - 1).replace(/[\ud800-\udbff]$/, '\ufffd')}…` : text;
}

export function listingBudget(host: Host, { window, charactersPerToken }: ModelFacts = host.model): number {
  const share = host.settings.values.skillListingBudgetFraction ?? SHARE_OF_WINDOW;
  return Number(host.env.SLASH_COMMAND_TOOL_CHAR_BUDGET) || Math.floor(window * charactersPerToken * share);
}

function withLabel(host: Host, { name, skill }: Named): string {
  const isShown =
    skill.label !== undefined && !isUnfitLabel(skill.label) && skill.label !== name && name === skill.name;
  return isShown && !host.deviations.has('label-is-not-listed') ? `${name} (${skill.label})` : name;
}

type ListingParts = { visibleToClaude: typeof visibleToClaude; descriptionOf: typeof descriptionOf };

export function entriesToList(host: Host, parts: ListingParts, skills: readonly Named[]): ListingEntry[] {
  return parts
    .visibleToClaude(host, skills)
    .filter((entry) => isListed(host, entry))
    .map((entry) => ({
      name: entry.name,
      heading: overrideOf(host, entry) === 'name-only' ? entry.name : withLabel(host, entry),
      description: parts.descriptionOf(host, entry),
      key: host.deviations.has('only-names-are-news')
        ? entry.name
        : `${withLabel(host, entry)}: ${wholeDescription(host, entry)}`,
    }));
}

export function lineOf({ heading, description }: ListingEntry): string {
  return description ? `- ${heading}: ${description}` : `- ${heading}`;
}
