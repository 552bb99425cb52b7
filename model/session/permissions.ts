import { isWithin } from '../../spec/language/paths.ts';
import { Unobservable } from '../../spec/language/subject.ts';
import { matchesUnder } from '../host/patterns.ts';
import type { Host, PermissionRule, Stance } from '../host/settings.ts';
import type { SimpleCommand } from '../host/shell.ts';
import { addedFolders } from '../skills/discovery.ts';
import type { Skill } from '../skills/skill.ts';

/** What the skills of this turn allow and take away. */
export interface Grants {
  allowed: readonly string[];
  disallowed: readonly string[];
}

export const NO_GRANTS: Grants = { allowed: [], disallowed: [] };

/** `called` is the name in Claude's call, which may be the skill's label. */
interface SkillRequest {
  tool: 'Skill';
  name: string;
  called: string;
  skill: Skill;
}

export type Request =
  | { tool: 'Bash'; commands: readonly SimpleCommand[] }
  | { tool: 'Read' | 'Write' | 'Edit'; path: string }
  | SkillRequest;

const STRONGEST_FIRST = ['deny', 'ask', 'allow'] as const;

function strongest(stances: readonly (Stance | undefined)[]): Stance | undefined {
  return STRONGEST_FIRST.find((stance) => stances.includes(stance));
}

/** The strongest rule for a tool that names it bare, or whose content `matches`. */
function ruling(
  rules: readonly PermissionRule[],
  tool: string,
  matches: (content: string, rule: PermissionRule) => boolean,
): Stance | undefined {
  const applies = (rule: PermissionRule): boolean =>
    rule.text === tool || (rule.text.startsWith(`${tool}(`) && matches(rule.text.slice(tool.length + 1, -1), rule));
  return strongest(rules.filter(applies).map(({ stance }) => stance));
}

function matchesCommand(content: string, command: string): boolean {
  const prefix = content.replace(/[ :]\*$/, '');
  if (prefix.includes('*')) throw new Unobservable('the model reads a wildcard only at the end of a Bash rule');
  return command === prefix || (prefix !== content && command.startsWith(`${prefix} `));
}

function matchesPath(host: Host, content: string, { stance, anchor }: PermissionRule, path: string): boolean {
  if (content.startsWith('//')) return matchesUnder('', content.slice(1), path);
  if (content.startsWith('~/')) return matchesUnder(host.home, content.slice(1), path);
  if (content.startsWith('/')) return matchesUnder(anchor, content, path);
  const pattern = content.replace(/^\.\//, '');
  return matchesUnder(host.start, stance === 'allow' ? pattern : pattern.replace(/^[^/]+\/\*\*$/, '**/$&'), path);
}

function fileRuling(
  host: Host,
  rules: readonly PermissionRule[],
  tool: 'Read' | 'Edit',
  path: string,
): Stance | undefined {
  return ruling(rules, tool, (content, rule) =>
    [path, host.disk.realPath(path)].some((file) => matchesPath(host, content, rule, file)),
  );
}

function isInWorkingFolder(host: Host, path: string): boolean {
  const folders = [
    host.start,
    ...addedFolders(host),
    ...(host.settings.values.permissions?.additionalDirectories ?? []),
  ];
  return folders.some((folder) => isWithin(path, folder));
}

function permitCommand(host: Host, rules: readonly PermissionRule[], { text, program, files }: SimpleCommand): Stance {
  const exact = strongest(
    rules
      .filter((rule) => rule.text === `Bash(${text})` || (rule.text === 'Bash' && rule.stance === 'deny'))
      .map(({ stance }) => stance),
  );
  const own =
    exact === 'ask' && host.deviations.has('exact-ask-beats-deny')
      ? exact
      : ruling(rules, 'Bash', (content) => matchesCommand(content, text));
  const onFiles = files.map((file) =>
    fileRuling(
      host,
      rules.filter((rule) => rule.text.includes('(')),
      program === 'cat' ? 'Read' : 'Edit',
      file,
    ),
  );
  if (own === 'deny' || onFiles.includes('deny')) return 'deny';
  if (!files.every((file) => isInWorkingFolder(host, file))) return 'ask';
  return own ?? (program === 'echo' || program === 'cat' ? 'allow' : 'ask');
}

function permitSkill(host: Host, rules: readonly PermissionRule[], { name, called, skill }: SkillRequest): Stance {
  const ruled = ruling(rules, 'Skill', (content, { stance }) => {
    if (stance === 'ask' && host.deviations.has('named-ask-rule-ignored')) return false;
    if (stance === 'deny' && [name, skill.label].some((each) => each && content === `skill:${each}`)) return true;
    const reachesVariants = stance === 'deny' && !host.deviations.has('deny-misses-variants');
    return [name, ...(reachesVariants ? [skill.name] : stance === 'allow' ? [called] : [])].some((each) =>
      /[ :]\*$/.test(content) ? each.startsWith(content.slice(0, -2)) : each === content,
    );
  });
  const addsPowers = skill.allowedTools.length + skill.disallowedTools.length > 0 || skill.document.fields.hooks;
  return ruled ?? (addsPowers ? 'ask' : 'allow');
}

/** Deny beats ask, and ask beats allow, whether a rule comes from the settings or from a skill. */
export function permit(host: Host, grants: Grants, request: Request): Stance {
  const fromSkills = (texts: readonly string[], stance: Stance): PermissionRule[] =>
    texts.map((text) => ({ stance, text, anchor: host.start }));
  const rules = [
    ...host.settings.rules,
    ...fromSkills(grants.allowed, 'allow'),
    ...fromSkills(grants.disallowed, 'deny'),
  ];
  if (request.tool === 'Skill') return permitSkill(host, rules, request);
  if (request.tool === 'Bash')
    return strongest(request.commands.map((command) => permitCommand(host, rules, command))) ?? 'ask';
  const { tool, path } = request;
  const onReading = fileRuling(host, rules, 'Read', path);
  if (tool === 'Read') return onReading ?? (isInWorkingFolder(host, path) ? 'allow' : 'ask');
  const withPath = rules.filter((rule) => rule.text.includes('('));
  const stances = [
    ruling(rules, tool, () => false),
    fileRuling(host, withPath, 'Edit', path),
    fileRuling(host, withPath, 'Read', path) === 'deny' ? 'deny' : undefined,
  ] as const;
  return strongest(stances) ?? 'ask';
}
