import { posix } from 'node:path';
import { isBuiltIn } from '../language/built-in.ts';
import { HOME, isWithin, MANAGED, SANDBOX } from '../language/paths.ts';
import type { Changes, Entry, Setup } from '../language/setup.ts';
import { hasRefusedCharacters, isInReservedNamespace } from '../language/skill-names.ts';
import { type SkillFile, splitSkill } from './skill-file.ts';

export interface Settings {
  permissions?: { allow?: string[]; ask?: string[]; deny?: string[] };
  skillOverrides?: Record<string, string>;
  [key: string]: unknown;
}

/** The files of a scenario at one moment, read without any help from the model. */
export interface World {
  setup: Setup;
  /** That of the repository around the start folder. */
  root: string;
  files: ReadonlyMap<string, Entry>;
  skills: readonly SkillFile[];
  /** Every file that could answer to a name. */
  named: ReadonlyMap<string, readonly SkillFile[]>;
  settings: Settings;
}

const ENTRY = /^(.*)\/\.claude\/(?:skills\/([^/]+)\/SKILL\.md|commands\/([^/]+)\.md)$/;
const FOLDER_FLAGS = ['--add-dir', '--plugin-dir'];
const HARMLESS_FLAGS = [...FOLDER_FLAGS, '--autocompact', '--model'];

function repositoryRoot({ start, files }: Setup): string | undefined {
  for (let folder = start; isWithin(folder, SANDBOX); folder = posix.dirname(folder)) {
    if (files[`${folder}/.git`]) return folder;
  }
  return undefined;
}

function skillFileAt(path: string, entry: Entry, setup: Setup, root: string): SkillFile[] {
  if (typeof entry !== 'string') return 'link' in entry ? [undecided(path), undecided(entry.link)] : [];
  const added = setup.args.some(
    (arg, index) =>
      FOLDER_FLAGS.includes(setup.args[index - 1] ?? '') && isWithin(path, posix.resolve(setup.start, arg)),
  );
  const [, folder, skill, command] = ENTRY.exec(path) ?? [];
  if (added && path.endsWith('.md')) return [{ ...undecided(path), label: splitSkill(entry).header?.name }];
  if (folder === undefined) return [];
  const name = skill ?? command ?? '';
  const text = splitSkill(entry);
  // Left to the rules about reserved and refused names, bundled skills and built-in commands.
  if (
    skill?.toLowerCase() === 'synced' ||
    isInReservedNamespace(String(text.header?.name)) ||
    [isBuiltIn, isInReservedNamespace, hasRefusedCharacters].some((is) => is(name))
  )
    return [undecided(path)];
  const level = folder === MANAGED ? 'managed' : folder === HOME ? 'personal' : 'project';
  const atStart = level !== 'project' || (isWithin(setup.start, folder) && isWithin(folder, root));
  const place = atStart ? 'start' : isWithin(folder, setup.start) && skill ? 'below' : 'elsewhere';
  return [
    {
      name,
      path,
      kind: skill ? 'skill' : 'command',
      level,
      folder,
      place,
      ...text,
    },
  ];
}

/** A file that may or may not load under its name. */
function undecided(path: string): SkillFile {
  const name = posix.basename(path.replace(/(\/SKILL)?\.md$/, ''));
  return { name, path, kind: 'skill', level: 'project', folder: posix.dirname(path), place: 'start', body: '' };
}

function byName(skills: readonly SkillFile[]): Map<string, SkillFile[]> {
  const named = new Map<string, SkillFile[]>();
  for (const file of skills) {
    const label = file.label ?? file.header?.name;
    for (const name of typeof label === 'string' && label !== file.name ? [file.name, label] : [file.name]) {
      named.set(name, [...(named.get(name) ?? []), file]);
    }
  }
  return named;
}

/** Only the user's settings are read. With any others, or with hooks, the rules say nothing. */
function settingsIn(files: ReadonlyMap<string, Entry>): Settings | undefined {
  const own = `${HOME}/.claude/settings.json`;
  for (const path of files.keys()) {
    if (path !== own && /settings(\.local)?\.json$|\/\.claude(\/skills|\/commands)?$/.test(path)) return undefined;
  }
  try {
    const settings: Settings = JSON.parse(String(files.get(own) ?? '{}'));
    return settings.hooks ? undefined : settings;
  } catch {
    return undefined;
  }
}

/** Undefined for a setup that is beyond what the invariants can reason about. */
export function firstWorld(setup: Setup): World | undefined {
  const root = repositoryRoot(setup);
  const files = new Map(Object.entries(setup.files));
  const settings = settingsIn(files);
  const strange = setup.args.some((arg) => arg.startsWith('-') && !HARMLESS_FLAGS.includes(arg));
  // Left to layout.command-named-skill.
  const hidesCommands = [...files.keys()].some((path) => /\/commands\/(.*\/)?skill\.md$/i.test(path));
  if (!root || !settings || strange || hidesCommands || setup.steered) return undefined;
  const skills = [...files].flatMap(([path, entry]) => skillFileAt(path, entry, setup, root));
  return { setup, root, files, skills, named: byName(skills), settings };
}

export function changedWorld(
  world: World,
  changes: Changes,
  { index, reloaded }: { index: number; reloaded: boolean },
): World | undefined {
  const files = new Map(world.files);
  let skills = world.skills;
  for (const [path, entry] of Object.entries(changes)) {
    if (/settings(\.local)?\.json$|\/\.git$/.test(path)) return undefined;
    for (const known of entry === null ? files.keys() : []) if (isWithin(known, path)) files.delete(known);
    if (entry !== null) files.set(path, entry);
    const gone = skills.filter((file) => isWithin(file.path, path));
    const written = entry === null ? [] : skillFileAt(path, entry, world.setup, world.root);
    if (gone.length + written.length === 0) continue;
    // The docs promise live changes only for what loads at the start.
    const isFollowed = (file: SkillFile): boolean => reloaded && file.place !== 'below' && file.level !== 'managed';
    // A deleted skill with `paths` is left to live.remove-activated.
    const kept = gone.filter(
      (file) => written.length === 0 && !(isFollowed(file) && file.header && !file.header.paths),
    );
    skills = [
      ...skills.filter((file) => !gone.includes(file)),
      ...[...kept, ...written].map((file) => ({
        ...file,
        writtenAt: index,
        ...((!isFollowed(file) || kept.includes(file)) && { header: undefined }),
      })),
    ];
  }
  return { ...world, files, skills, named: skills === world.skills ? world.named : byName(skills) };
}

/** The one file that answers to a name, if there is exactly one and its meaning is clear. */
export function soleSkill(world: World | undefined, name: string): SkillFile | undefined {
  const files = world?.named.get(name);
  return files?.length === 1 && files[0]?.header && files[0].name === name ? files[0] : undefined;
}

const GATES = ['disable-model-invocation', 'user-invocable', 'paths', 'context'];

/** Whether nothing hides the skill or holds it back, apart from the gate named. */
export function isOpen(world: World, file: SkillFile, apartFrom?: string): boolean {
  const { header } = file;
  if (!header || GATES.some((key) => key !== apartFrom && key in header)) return false;
  return apartFrom === 'skillOverrides' || world.settings.skillOverrides?.[file.name] === undefined;
}

export function deniesSkills({ settings }: World): boolean {
  return settings.permissions?.deny?.some((rule) => rule.startsWith('Skill')) === true;
}
