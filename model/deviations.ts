import type { Mode } from '../spec/language/profile.ts';
import { perObject, perText } from '../support/memo.ts';

export interface Deviation {
  /** Set if only one mode has it. */
  mode?: Mode;
  /** A build has it if it breaks this rule. */
  rule: string;
  /** Its rule has been superseded, and the newest docs describe this. */
  isNowDocumented?: boolean;
}

/** Where real builds depart from the docs, or from the newest build in what the docs leave open. */
export const DEVIATIONS = {
  'no-worktree-fallback': { rule: 'discovery.worktree-fallback' },
  'synced-folder-loads': { rule: 'layout.synced-needs-account' },
  'skill-file-hides-commands': { rule: 'layout.command-named-skill' },
  'reserved-namespace-loads': { rule: 'layout.namespace-reserved' },
  'any-name-loads': { rule: 'names.refused-characters' },
  'plugin-prefix-is-doubled': { rule: 'names.plugin-prefix-once' },
  'added-clash-is-lost': { rule: 'names.added-is-qualified' },
  'bundled-off-hides-own': { rule: 'names.own-outlives-bundled' },
  'hidden-winner-yields': { rule: 'names.hidden-winner' },
  'waiting-winner-yields': { rule: 'names.paths-winner' },
  'label-is-a-name': { isNowDocumented: true, rule: 'names.name-is-only-a-label' },
  'metadata-voids-plugin': { rule: 'plugins.bad-metadata-is-ignored' },
  'no-plugin-reload-headless': { mode: 'headless', rule: 'plugins.reload-headless' },
  'folder-of-plugins-is-one': { rule: 'plugins.folder-of-plugins' },
  'plugin-folder-is-a-name': { rule: 'names.plugin-name-replaces-folder' },
  'unknown-name-stays-local': { mode: 'headless', rule: 'names.unknown-goes-to-claude' },
  'reload-lists-everything': { rule: 'live.reload-announces-only-news' },
  'only-names-are-news': { rule: 'live.changed-entry-announced' },
  'activated-skill-lingers': { rule: 'live.remove-activated' },
  'local-settings-stay-at-start': { rule: 'visibility.local-settings-from-root' },
  'mention-unlocks': { isNowDocumented: true, rule: 'visibility.mention-does-not-unlock' },
  'nested-ignores-paths': { rule: 'paths.on-nested-skill' },
  'plugin-ignores-paths': { rule: 'paths.on-plugin-skill' },
  'fallback-is-one-line': { isNowDocumented: true, rule: 'listing.fallback-paragraph' },
  'plugin-needs-description': { rule: 'listing.plugin-without-description' },
  'label-is-not-listed': { rule: 'listing.label-shown' },
  'label-use-is-not-counted': { rule: 'listing.use-by-label-counts' },
  'raw-descriptions': { rule: 'listing.line-breaks' },
  'descriptions-are-shortened': { rule: 'listing.whole-or-nothing' },
  'late-header-hides': { rule: 'frontmatter.late-is-exposed' },
  'dashes-end-header': { rule: 'frontmatter.inline-dashes' },
  'no-repair-with-crlf': { rule: 'frontmatter.crlf-colon' },
  'bom-hides-header': { rule: 'frontmatter.bom' },
  'only-true-is-true': { rule: 'frontmatter.booleans' },
  'bang-is-escaped': { rule: 'rendering.arguments-with-bang' },
  'one-digit-index': { rule: 'rendering.two-digit-index' },
  'prices-stay': { rule: 'rendering.price-is-placeholder' },
  'awk-fields-stay': { rule: 'rendering.index-in-awk' },
  'odd-backslashes-escape': { rule: 'rendering.escape-only-single' },
  'any-placeholder-stops-appending': { isNowDocumented: true, rule: 'rendering.appended-beside-index' },
  'missing-index-is-erased': { rule: 'rendering.index-out-of-range' },
  'arguments-parsed-as-shell': { rule: 'rendering.shell-syntax-is-text' },
  'added-path-starts-relative': { rule: 'rendering.skill-dir-of-relative-folder' },
  'added-path-stays-relative': { rule: 'rendering.skill-dir-after-reload' },
  'no-stacking-headless': { isNowDocumented: true, mode: 'headless', rule: 'rendering.stacking-headless' },
  'nested-commands-never-run': { mode: 'headless', rule: 'inject.in-nested-skill' },
  'no-dedup': { rule: 'dedup.identical-repeat' },
  'resume-forgets-copies': { rule: 'dedup.after-resume' },
  'paced-grant-is-lost': { rule: 'grants.hold-in-turn' },
  'nested-grants-nothing': { mode: 'headless', rule: 'grants.in-nested-skill' },
  'exact-ask-beats-deny': { rule: 'grants.deny-over-exact-ask' },
  'void-file-loses-deny': { rule: 'grants.deny-outlives-invalid-setting' },
  'deny-misses-variants': { rule: 'grants.skill-deny-reaches-variants' },
  'restriction-outlasts-turn': { rule: 'grants.disallowed-clears-for-commands' },
  'named-ask-rule-ignored': { rule: 'grants.skill-ask-rule' },
  'model-ignored-for-claude': { rule: 'overrides.model-by-claude' },
  'typed-model-ignored': { mode: 'terminal', rule: 'overrides.model' },
  'subagents-take-skill-model': { rule: 'overrides.model-spares-subagents' },
  'effort-ignored-for-claude': { rule: 'overrides.effort-by-claude' },
  'hooks-have-no-limit': { rule: 'hooks.skill-limit' },
  'fork-hooks-never-run': { rule: 'subagents.fork-runs-its-hooks' },
  'preloads-have-no-limit': { rule: 'subagents.preload-limit' },
  'fork-ignores-effort': { rule: 'forks.effort' },
  'forks-are-waited-for': { mode: 'terminal', rule: 'subagents.fork-in-background' },
  'rewind-loses-listing': { mode: 'terminal', rule: 'rewind.listing-returns' },
  'current-models-reload': { rule: 'inject.after-compaction' },
  'resume-forgets-invoked': { mode: 'headless', rule: 'compaction.after-resume' },
  'terminal-resume-forgets-invoked': { mode: 'terminal', rule: 'compaction.after-resume' },
  'resume-forgets-window': { rule: 'resume.window-stays' },
  'resume-keeps-skill-model': { rule: 'resume.skill-model-ends' },
  'resume-forgets-nested': { rule: 'resume.nested-stays' },
  'resume-announces-again': { rule: 'resume.nested-announced-once' },
  'resume-loses-parallel-text': { rule: 'resume.parallel-body-stays' },
  'resume-replaces-memory': { rule: 'resume.edited-memory-is-added' },
  'compaction-only-names-files': { rule: 'survival.recent-files-return' },
  'repeated-read-is-a-note': { rule: 'survival.repeated-read-counts' },
  'write-loads-no-memory': { rule: 'survival.write-loads-memory' },
  'memory-waits-for-next-turn': { rule: 'survival.root-memory-at-once' },
  'listing-returns-after-compaction': { isNowDocumented: true, rule: 'survival.listing-not-sent-again' },
  'window-variable-takes-suffix': { isNowDocumented: true, rule: 'window.variable-suffix' },
  'million-compacts-early': { rule: 'window.million-runs-to-limit' },
  'estimate-by-length': { rule: 'window.estimate-by-script' },
} as const satisfies Record<string, Deviation>;

export type DeviationId = keyof typeof DEVIATIONS;
export type Deviations = ReadonlySet<DeviationId>;

const ENTRIES = Object.entries(DEVIATIONS) as [DeviationId, Deviation][];

export function deviationsWhere(isShown: (deviation: Deviation) => boolean): Deviations {
  return new Set(ENTRIES.filter(([, deviation]) => isShown(deviation)).map(([id]) => id));
}

export function rulesBrokenBy(deviations: Deviations): Set<string> {
  return new Set(ENTRIES.flatMap(([id, { rule }]) => (deviations.has(id) ? rule : [])));
}

export function hasDeviation(rule: string): boolean {
  return ENTRIES.some(([, deviation]) => deviation.rule === rule);
}

/** The same set, if none of it breaks the rule. */
export function withoutRule(deviations: Deviations, rule: string): Deviations {
  const kept = [...deviations].filter((id) => DEVIATIONS[id].rule !== rule);
  return kept.length === deviations.size ? deviations : new Set(kept);
}

const byMode = perObject((deviations: Deviations) =>
  perText(
    (mode): Deviations =>
      new Set(ENTRIES.flatMap(([id, own]) => (deviations.has(id) && (own.mode ?? mode) === mode ? id : []))),
  ),
);

/** Always the same set for the same two, so that what was read under it can be kept. */
export function inMode(deviations: Deviations, mode: Mode): Deviations {
  return byMode(deviations)(mode);
}
