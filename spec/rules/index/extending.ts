import type { Rule } from '../../judging/rule.ts';
import { rules as awkwardFiles } from '../awkward-files.ts';
import { rules as installing } from '../plugins/installing.ts';
import { rules as manifest } from '../plugins/manifest.ts';
import { rules as sources } from '../plugins/sources.ts';
import { rules as updating } from '../plugins/updating.ts';
import { rules as rewind } from '../rewind.ts';
import { rules as sdk } from '../sdk.ts';
import { rules as skillsMenu } from '../skills-menu.ts';
import { rules as background } from '../subagents/background.ts';
import { rules as forkedSkills } from '../subagents/forked-skills.ts';
import { rules as subagentLimits } from '../subagents/limits.ts';
import { rules as reach } from '../subagents/reach.ts';
import { rules as subagents } from '../subagents/skills.ts';

export const EXTENDING: Rule[][] = [
  awkwardFiles,
  installing,
  manifest,
  subagents,
  forkedSkills,
  rewind,
  sdk,
  skillsMenu,
  updating,
  sources,
  background,
  subagentLimits,
  reach,
];
