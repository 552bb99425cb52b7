import type { Rule } from '../../judging/rule.ts';
import { rules as discoveryBundled } from '../discovery/bundled.ts';
import { rules as discoveryOnAccess } from '../discovery/on-access.ts';
import { rules as discoveryRoots } from '../discovery/roots.ts';
import { rules as discoverySwitches } from '../discovery/switches.ts';
import { rules as discoveryVariables } from '../discovery/variables.ts';
import { rules as frontmatter } from '../frontmatter.ts';
import { rules as layout } from '../layout.ts';
import { rules as listingBudget } from '../listing/budget.ts';
import { rules as listingEntries } from '../listing/entries.ts';
import { rules as live } from '../live.ts';
import { rules as localSettings } from '../local-settings.ts';
import { rules as moving } from '../moving.ts';
import { rules as namesPrecedence } from '../names/precedence.ts';
import { rules as namesRefused } from '../names/refused.ts';
import { rules as namesSpelling } from '../names/spelling.ts';
import { rules as nested } from '../nested.ts';
import { rules as paths } from '../paths.ts';
import { rules as renderingAddedFolder } from '../rendering/added-folder.ts';
import { rules as renderingEdges } from '../rendering/edges.ts';
import { rules as renderingPlaceholders } from '../rendering/placeholders.ts';
import { rules as reporting } from '../reporting.ts';
import { rules as typing } from '../typing.ts';
import { rules as visibility } from '../visibility.ts';

export const LOADING: Rule[][] = [
  discoveryOnAccess,
  discoveryRoots,
  discoveryBundled,
  discoverySwitches,
  frontmatter,
  layout,
  listingBudget,
  listingEntries,
  live,
  namesPrecedence,
  namesSpelling,
  nested,
  paths,
  renderingAddedFolder,
  renderingEdges,
  renderingPlaceholders,
  visibility,
  namesRefused,
  discoveryVariables,
  moving,
  typing,
  reporting,
  localSettings,
];
