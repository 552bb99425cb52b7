import type { Rule } from '../../judging/rule.ts';
import { rules as builtIns } from '../built-ins.ts';
import { rules as compactionBudget } from '../compaction/budget.ts';
import { rules as compactionEdges } from '../compaction/edges.ts';
import { rules as dedupEdges } from '../dedup/edges.ts';
import { rules as dedupReload } from '../dedup/reload.ts';
import { rules as dedupRepeats } from '../dedup/repeats.ts';
import { rules as files } from '../files.ts';
import { rules as forks } from '../forks.ts';
import { rules as grantsForms } from '../grants/forms.ts';
import { rules as grantsManaged } from '../grants/managed.ts';
import { rules as grantsPrecedence } from '../grants/precedence.ts';
import { rules as grantsSkillRules } from '../grants/skill-rules.ts';
import { rules as hooks } from '../hooks.ts';
import { rules as injectCommands } from '../inject/commands.ts';
import { rules as injectGrants } from '../inject/grants.ts';
import { rules as injectHooks } from '../inject/hooks.ts';
import { rules as injectPowershell } from '../inject/powershell.ts';
import { rules as lifecycle } from '../lifecycle.ts';
import { rules as overrides } from '../overrides.ts';
import { rules as resume } from '../resume.ts';
import { rules as skillHookLimits } from '../skill-hook-limits.ts';
import { rules as skillHooks } from '../skill-hooks.ts';
import { rules as survival } from '../survival.ts';
import { rules as terminal } from '../terminal.ts';
import { rules as unprompted } from '../unprompted.ts';
import { rules as windowModels } from '../window/models.ts';
import { rules as windowThreshold } from '../window/threshold.ts';

export const RUNNING: Rule[][] = [
  compactionBudget,
  compactionEdges,
  dedupEdges,
  dedupReload,
  dedupRepeats,
  files,
  forks,
  grantsForms,
  grantsManaged,
  grantsPrecedence,
  grantsSkillRules,
  hooks,
  injectCommands,
  injectGrants,
  lifecycle,
  overrides,
  resume,
  skillHooks,
  survival,
  terminal,
  windowModels,
  windowThreshold,
  injectHooks,
  injectPowershell,
  skillHookLimits,
  builtIns,
  unprompted,
];
