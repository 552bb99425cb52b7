import { portable } from '../../harness/files/real-disk.ts';
import { skillFilesBelow } from '../../harness/files/skill-search.ts';
import { type Plugin, pluginsOf } from '../../model/host/plugins.ts';
import { type Host, hasBundledSkills, parseJson } from '../../model/host/settings.ts';
import { PARTS } from '../../model/session/parts.ts';
import { discover, projectFolders } from '../../model/skills/discovery.ts';
import { entriesToList, listingBudget } from '../../model/skills/listing.ts';
import { fitListing } from '../../model/skills/listing-budget.ts';
import { type Named, nameSkills } from '../../model/skills/names.ts';
import { skillsOfPlugins } from '../../model/skills/plugin-skills.ts';
import type { Skill } from '../../model/skills/skill.ts';
import type { Finding } from '../../reports/schema/audit.ts';
import { isWithin } from '../../spec/language/paths.ts';
import { findingsOnModel } from '../findings/findings.ts';
import { surveyOf } from '../findings/survey.ts';
import { shown } from './shown.ts';

/** What the files say of the skills that go by one name. */
export interface Candidate {
  name: string;
  /** The file that the name reaches, or would once it had loaded. */
  skill?: Skill;
  /** The name that it has in a session, if it can load at all. */
  entry?: Named;
  /** A file of that name in a place that this start folder never reaches. */
  elsewhere?: { path: string; place: 'outside' | 'other-tool' | 'main-checkout' };
  /** It belongs to a plugin that does not load. */
  unloaded?: { path: string; plugin: Plugin };
}

export interface Inventory {
  host: Host;
  candidates: Map<string, Candidate>;
  plugins: Plugin[];
  /** The listing that a new session would start with, if the bundled skills take the least and the most that they may. */
  listings: [roomy: Map<string, string>, tight: Map<string, string>];
  /** With no name, those on all skills. */
  findings(name?: string): Finding[];
}

/** What the bundled skills take of the listing's budget on 2.1.240 and on 2.1.361, rounded outwards. */
const BUNDLED = [4_200, 6_500] as const;
const SKILL_PATH = /^(.*)\/\.claude\/skills\/([^/]+)\/SKILL\.md$/;

function usesOf({ disk, env, home, config }: Host): Map<string, number> {
  const file = `${env.CLAUDE_CONFIG_DIR ? config : home}/.claude.json`;
  const { skillUsage = {} } = parseJson<{ skillUsage: Record<string, { usageCount?: number }> }>(disk.read(file));
  return new Map(Object.entries(skillUsage ?? {}).map(([name, usage]) => [name, Number(usage?.usageCount) || 0]));
}

function skillsAndCommandsIn({ disk }: Host, owner: string): [name: string, path: string][] {
  const skills = disk
    .list(`${owner}/skills`)
    .map((name): [string, string] => [name, `${owner}/skills/${name}/SKILL.md`]);
  const commands = disk
    .list(`${owner}/commands`)
    .map((name): [string, string] => [name.slice(0, -3), `${owner}/commands/${name}`]);
  return [...skills, ...commands].filter(([, path]) => path.endsWith('.md') && disk.exists(path));
}

/**
 * With a `wanted` name that is found at the start, the search through the repository is spared. `bundled` is the length
 * of a build's own entries in the listing, if that was measured.
 */
export function takeInventory(host: Host, wanted?: string, bundled?: number): Inventory {
  const folders = projectFolders(host);
  const root = folders.find((folder) => host.disk.exists(`${folder}/.git`)) ?? host.start;
  const atStart = discover(host);
  const below = atStart.some(({ name }) => name === wanted) ? [] : skillFilesBelow(root).map(portable);
  const owners = [...new Set(below.map((path) => path.slice(0, path.lastIndexOf('/.claude/'))))].filter(
    (folder) => !folders.includes(folder) && folder !== host.home,
  );
  const nestedFolders = owners.filter((folder) => isWithin(folder, host.start));
  const survey = surveyOf(host, nestedFolders, atStart);
  const { named, found } = survey;

  const candidates = new Map<string, Candidate>(
    named.map((entry) => [entry.name, { name: entry.name, skill: entry.skill, entry }]),
  );
  let loaded: Set<string> | undefined;
  const add = (name: string, path: string, more: Omit<Candidate, 'name'>): void => {
    if (candidates.has(name)) return;
    loaded ??= new Set([...found.atStart, ...found.nested].map((skill) => host.disk.realPath(skill.path)));
    if (!loaded.has(host.disk.realPath(path))) candidates.set(name, { name, ...more });
  };
  const plugins = pluginsOf(host);
  for (const plugin of plugins.filter(({ state }) => state !== 'loaded'))
    for (const { name, path } of skillsOfPlugins(host, [plugin])) add(name, path, { unloaded: { path, plugin } });
  for (const path of below) {
    const [, folder = '', name] = SKILL_PATH.exec(path) ?? [];
    if (name && owners.includes(folder)) add(name, path, { elsewhere: { path, place: 'outside' } });
  }
  const main = /^gitdir: (.*)\/\.git\/worktrees\//.exec(host.disk.read(`${root}/.git`) ?? '')?.[1];
  const places = [
    ...(main ? [[`${main}/.claude`, 'main-checkout'] as const] : []),
    ...[...folders, host.home].map((folder) => [`${folder}/.agents`, 'other-tool'] as const),
  ];
  for (const [owner, place] of places)
    for (const [name, path] of skillsAndCommandsIn(host, owner)) add(name, path, { elsewhere: { path, place } });

  const uses = usesOf(host);
  const entries = entriesToList(host, PARTS, nameSkills(host, { ...found, nested: [], activated: [] }));
  const listingWith = (taken: number): Map<string, string> => {
    const room = listingBudget(host) - (hasBundledSkills(host) ? (bundled ?? taken) : 0);
    return new Map(
      fitListing(entries, room, uses, host.deviations).map(({ name, description }) => [name, description]),
    );
  };
  return {
    host,
    candidates,
    plugins,
    listings: [listingWith(BUNDLED[0]), listingWith(BUNDLED[1])],
    findings: (name) => findingsOnModel(survey, { name, uses, shown: (path) => shown(host, path) }),
  };
}
