import { familyOf, type Invariant, type Rule } from './rule.ts';
import { rules as compactionBudget } from './rules/compaction/budget.ts';
import { rules as compactionEdges } from './rules/compaction/edges.ts';
import { rules as dedupEdges } from './rules/dedup/edges.ts';
import { rules as dedupReload } from './rules/dedup/reload.ts';
import { rules as dedupRepeats } from './rules/dedup/repeats.ts';
import { rules as discoveryOnAccess } from './rules/discovery/on-access.ts';
import { rules as discoveryRoots } from './rules/discovery/roots.ts';
import { rules as discoveryStartup } from './rules/discovery/startup.ts';
import { rules as filesRules } from './rules/files/rules.ts';
import { rules as forksSubagents } from './rules/forks/subagents.ts';
import { rules as frontmatterParsing } from './rules/frontmatter/parsing.ts';
import { rules as grantsForms } from './rules/grants/forms.ts';
import { rules as grantsPrecedence } from './rules/grants/precedence.ts';
import { rules as grantsTurn } from './rules/grants/turn.ts';
import { rules as hooksCompaction } from './rules/hooks/compaction.ts';
import { rules as injectCommands } from './rules/inject/commands.ts';
import { rules as injectGrants } from './rules/inject/grants.ts';
import { rules as layoutEntries } from './rules/layout/entries.ts';
import { rules as lifecycleContext } from './rules/lifecycle/context.ts';
import { rules as listingBudget } from './rules/listing/budget.ts';
import { rules as listingEntries } from './rules/listing/entries.ts';
import { rules as liveChanges } from './rules/live/changes.ts';
import { rules as namesPrecedence } from './rules/names/precedence.ts';
import { rules as namesSpelling } from './rules/names/spelling.ts';
import { rules as nestedTriggers } from './rules/nested/triggers.ts';
import { rules as overridesTurn } from './rules/overrides/turn.ts';
import { rules as pathsActivation } from './rules/paths/activation.ts';
import { rules as renderingAddedFolder } from './rules/rendering/added-folder.ts';
import { rules as renderingEdges } from './rules/rendering/edges.ts';
import { rules as renderingPlaceholders } from './rules/rendering/placeholders.ts';
import { rules as resumeSession } from './rules/resume/session.ts';
import { rules as survivalMemory } from './rules/survival/memory.ts';
import { rules as terminalMenu } from './rules/terminal/menu.ts';
import { rules as visibilityGates } from './rules/visibility/gates.ts';
import { rules as windowModels } from './rules/window/models.ts';
import { rules as windowThreshold } from './rules/window/threshold.ts';

/** In the order of a skill's life. */
export const FAMILIES = [
  'discovery',
  'nested',
  'names',
  'layout',
  'live',
  'visibility',
  'paths',
  'listing',
  'frontmatter',
  'rendering',
  'inject',
  'lifecycle',
  'dedup',
  'grants',
  'overrides',
  'forks',
  'files',
  'compaction',
  'survival',
  'window',
  'hooks',
  'resume',
  'terminal',
];

export const RULES: readonly Rule[] = [
  compactionBudget,
  compactionEdges,
  dedupEdges,
  dedupRepeats,
  dedupReload,
  discoveryOnAccess,
  discoveryRoots,
  discoveryStartup,
  filesRules,
  forksSubagents,
  frontmatterParsing,
  grantsForms,
  grantsPrecedence,
  grantsTurn,
  hooksCompaction,
  injectCommands,
  injectGrants,
  layoutEntries,
  lifecycleContext,
  listingBudget,
  listingEntries,
  liveChanges,
  namesPrecedence,
  namesSpelling,
  nestedTriggers,
  overridesTurn,
  pathsActivation,
  renderingAddedFolder,
  renderingEdges,
  renderingPlaceholders,
  resumeSession,
  survivalMemory,
  terminalMenu,
  visibilityGates,
  windowThreshold,
  windowModels,
]
  .flat()
  .sort((a, b) => FAMILIES.indexOf(familyOf(a.id)) - FAMILIES.indexOf(familyOf(b.id)));

export const INVARIANTS: readonly Invariant[] = RULES.filter((rule) => rule.form === 'invariant');

/** In a pattern `*` is any text and `?` any character. A family's name stands for all of its rules. */
export function matchingRules(pattern: string): Rule[] {
  const source = pattern
    .replace(/[^\w*?]/g, '\\$&')
    .replace(/\*+/g, '.*')
    .replaceAll('?', '.');
  const expression = new RegExp(`^${source}$`);
  return RULES.filter(({ id }) => expression.test(id) || familyOf(id) === pattern);
}

/** All rules if there is no pattern. A pattern that matches nothing is a mistake. */
export function selectRules(patterns: readonly string[] = []): readonly Rule[] {
  const chosen = new Set(
    patterns.flatMap((pattern) => {
      const rules = matchingRules(pattern);
      if (rules.length === 0) throw new Error(`no rule matches ${pattern}; \`rules\` lists them`);
      return rules;
    }),
  );
  return patterns.length === 0 ? RULES : RULES.filter((rule) => chosen.has(rule));
}
