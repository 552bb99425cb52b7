import type { Mode } from '../spec/profile.ts';
import { isBefore } from '../spec/version.ts';

export interface Deviation {
  /** The first build that has it, and the first that no longer does. Exact from 2.1.201 on. */
  from?: string;
  before?: string;
  /** Set if only one mode has it. */
  mode?: Mode;
  /** The rule whose scenario shows it. */
  rule: string;
}

/** Where real builds depart from the docs, or from the newest build in what the docs leave open. */
export const DEVIATIONS = {
  'no-worktree-fallback': { before: '2.1.277', rule: 'discovery.worktree-fallback' },
  'synced-folder-loads': { from: '2.1.227', before: '2.1.248', rule: 'layout.synced-needs-account' },
  'added-clash-is-lost': { before: '2.1.309', rule: 'names.added-is-qualified' },
  'bundled-off-hides-own': { from: '2.1.333', rule: 'names.own-outlives-bundled' },
  'hidden-winner-yields': { rule: 'names.hidden-winner' },
  'waiting-winner-yields': { rule: 'names.paths-winner' },
  'label-is-a-name': { rule: 'names.name-is-only-a-label' },
  'plugin-folder-is-a-name': { rule: 'names.plugin-name-replaces-folder' },
  'unknown-name-stays-local': { before: '2.1.274', mode: 'headless', rule: 'names.unknown-goes-to-claude' },
  'reload-lists-everything': { before: '2.1.304', rule: 'live.reload-announces-only-news' },
  'only-names-are-news': { before: '2.1.304', rule: 'live.changed-entry-announced' },
  'activated-skill-lingers': { rule: 'live.remove-activated' },
  'mention-unlocks': { rule: 'visibility.mention-does-not-unlock' },
  'nested-ignores-paths': { rule: 'paths.on-nested-skill' },
  'plugin-ignores-paths': { rule: 'paths.on-plugin-skill' },
  'fallback-is-one-line': { rule: 'listing.fallback-paragraph' },
  'plugin-needs-description': { rule: 'listing.plugin-without-description' },
  'label-is-not-listed': { before: '2.1.290', rule: 'listing.label-shown' },
  'label-use-is-not-counted': { before: '2.1.290', rule: 'listing.use-by-label-counts' },
  'raw-descriptions': { before: '2.1.300', rule: 'listing.sanitised' },
  'dashes-end-header': { rule: 'frontmatter.inline-dashes' },
  'no-repair-with-crlf': { before: '2.1.333', rule: 'frontmatter.crlf-colon' },
  'bom-hides-header': { before: '2.1.239', rule: 'frontmatter.bom' },
  'only-true-is-true': { before: '2.1.218', rule: 'frontmatter.booleans' },
  'one-digit-index': { from: '2.1.347', rule: 'rendering.two-digit-index' },
  'prices-stay': { from: '2.1.347', rule: 'rendering.price-is-placeholder' },
  'awk-fields-stay': { from: '2.1.337', rule: 'rendering.index-in-awk' },
  'odd-backslashes-escape': { from: '2.1.333', rule: 'rendering.escape-only-single' },
  'any-placeholder-stops-appending': { rule: 'rendering.appended-beside-index' },
  'missing-index-is-erased': { before: '2.1.210', rule: 'rendering.index-out-of-range' },
  'arguments-parsed-as-shell': { before: '2.1.333', rule: 'rendering.shell-syntax-is-text' },
  'added-path-starts-relative': { rule: 'rendering.skill-dir-of-relative-folder' },
  'added-path-stays-relative': { before: '2.1.327', rule: 'rendering.skill-dir-after-reload' },
  'no-stacking-headless': { mode: 'headless', rule: 'rendering.stacking-headless' },
  'nested-commands-never-run': { from: '2.1.348', mode: 'headless', rule: 'inject.in-nested-skill' },
  'no-dedup': { before: '2.1.202', rule: 'dedup.identical-repeat' },
  'resume-forgets-copies': { from: '2.1.202', rule: 'dedup.after-resume' },
  'paced-grant-is-lost': { from: '2.1.200', before: '2.1.295', rule: 'grants.hold-in-turn' },
  'nested-grants-nothing': { from: '2.1.347', mode: 'headless', rule: 'grants.in-nested-skill' },
  'exact-ask-beats-deny': { rule: 'grants.deny-over-exact-ask' },
  'deny-misses-variants': { before: '2.1.260', rule: 'grants.skill-deny-reaches-variants' },
  'restriction-outlasts-turn': { rule: 'grants.disallowed-clears-for-commands' },
  'named-ask-rule-ignored': { rule: 'grants.skill-ask-rule' },
  'model-ignored-for-claude': { from: '2.1.200', rule: 'overrides.model-by-claude' },
  'typed-model-ignored': { from: '2.1.203', before: '2.1.259', mode: 'terminal', rule: 'overrides.model' },
  'effort-ignored-for-claude': { from: '2.1.200', before: '2.1.295', rule: 'overrides.effort-by-claude' },
  'current-models-reload': { from: '2.1.347', rule: 'inject.after-compaction' },
  'resume-forgets-invoked': { rule: 'compaction.after-resume' },
  'resume-forgets-window': { before: '2.1.271', rule: 'resume.window-stays' },
  'resume-keeps-skill-model': { before: '2.1.354', rule: 'resume.skill-model-ends' },
  'resume-forgets-nested': { rule: 'resume.nested-stays' },
  'resume-announces-again': { before: '2.1.304', rule: 'resume.nested-announced-once' },
  'resume-loses-parallel-text': { before: '2.1.261', rule: 'resume.parallel-body-stays' },
  'resume-replaces-memory': { before: '2.1.268', rule: 'resume.edited-memory-is-added' },
  'compaction-reads-files-again': { before: '2.1.345', rule: 'survival.files-not-read-again' },
  'repeated-read-is-a-note': { before: '2.1.317', rule: 'survival.repeated-read-counts' },
  'write-loads-no-memory': { before: '2.1.288', rule: 'survival.write-loads-memory' },
  'memory-waits-for-next-turn': { before: '2.1.311', rule: 'survival.root-memory-at-once' },
  'listing-returns-after-compaction': { from: '2.1.304', rule: 'survival.listing-not-sent-again' },
  'window-variable-takes-suffix': { from: '2.1.304', rule: 'window.variable-suffix' },
  'million-compacts-early': { from: '2.1.334', rule: 'window.million-runs-to-limit' },
  'estimate-by-length': { before: '2.1.353', rule: 'window.estimate-by-script' },
} as const satisfies Record<string, Deviation>;

export type DeviationId = keyof typeof DEVIATIONS;
export type Deviations = ReadonlySet<DeviationId>;

export function deviationsOf(version: string): Deviations {
  const entries = Object.entries(DEVIATIONS) as [DeviationId, Deviation][];
  const applies = ({ from, before }: Deviation): boolean =>
    !(from && isBefore(version, from)) && (!before || isBefore(version, before));
  return new Set(entries.filter(([, deviation]) => applies(deviation)).map(([id]) => id));
}

export function inMode(deviations: Deviations, mode: Mode): Deviations {
  return new Set([...deviations].filter((id) => ((DEVIATIONS[id] as Deviation).mode ?? mode) === mode));
}
