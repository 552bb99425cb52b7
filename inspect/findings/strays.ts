import { nameOf } from '../../model/host/disk.ts';
import { MANIFEST } from '../../model/host/manifest.ts';
import { pluginsOf } from '../../model/host/plugins.ts';
import { isIgnoredByGit, projectFolders } from '../../model/skills/discovery.ts';
import type { Finding } from '../../reports/schema/audit.ts';
import type { Disk } from '../../spec/language/disk.ts';
import { isWithin } from '../../spec/language/paths.ts';
import type { Survey } from './survey.ts';
import { readWritten } from './written.ts';

type Stray = Pick<Finding, 'skill' | 'file' | 'message' | 'remedy'> & Partial<Pick<Finding, 'severity' | 'rule'>>;

/** How far below a skills folder a misplaced skill is looked for. */
const DEEPEST = 3;
const SKILL_FILE = /^skill\.(md|markdown|mdx|txt)(\.(md|txt))?$/i;
const NEAR_SKILLS = /^\.?skills?$/i;
const NEAR_COMMANDS = /^commands?$/i;

const OUT_OF_PLACE = 'Claude Code passes over it, for its name or for what the manifest says.';

const isHidden = (name: string): boolean => name.startsWith('.') || name === 'node_modules';

function hasHeader(disk: Disk, path: string): boolean {
  return /\.md$/i.test(path) && readWritten(disk.read(path) ?? '').keys.some(({ key }) => key === 'description');
}

function dangling(file: string, skill: string): Stray {
  return {
    skill,
    file,
    rule: 'layout.linked-file',
    message: 'It is a link that leads nowhere.',
    remedy: 'Point the link at the skill, or remove it.',
  };
}

/** What looks like a skill in one entry of a skills folder, with what is wrong if it has not loaded. */
function skillsAt(disk: Disk, path: string, depth = 1): Stray[] {
  const skill = nameOf(path).replace(/\.md$/i, '');
  const remedy = `Move it to ${skill}/SKILL.md, directly in the skills folder.`;
  if (!disk.exists(path)) return depth === 1 ? [dangling(path, skill)] : [];
  const inside = disk.list(path).filter((name) => !isHidden(name));
  if (inside.length === 0) {
    const isSkill = depth === 1 && !/^(readme|claude|agents|index)$/i.test(skill) && hasHeader(disk, path);
    return isSkill
      ? [
          {
            skill,
            file: path,
            message: 'A skill needs a folder of its own.',
            remedy: skill === 'SKILL' ? 'Move it into a folder that has its name.' : remedy,
          },
        ]
      : [];
  }
  const file = `${path}/SKILL.md`;
  if (inside.includes('SKILL.md')) {
    if (!disk.exists(file)) return [dangling(file, skill)];
    if (depth > 1)
      return [
        { skill, file, message: 'It is too deep: only the folders directly in a skills folder are read.', remedy },
      ];
    if (skill.toLowerCase() === 'synced')
      return [
        {
          skill,
          file,
          rule: 'layout.synced-reserved',
          message: 'The name `synced` is reserved.',
          remedy: 'Rename the folder.',
        },
      ];
    return [{ skill, file, message: OUT_OF_PLACE, remedy: 'Give its folder a plain name that nothing else has.' }];
  }
  const deeper =
    depth < DEEPEST && skill !== 'synced' ? inside.flatMap((name) => skillsAt(disk, `${path}/${name}`, depth + 1)) : [];
  if (deeper.length > 0 || depth > 1) return deeper;
  const main =
    inside.find((name) => SKILL_FILE.test(name)) ??
    [`${skill}.md`, 'SKILLS.md', 'skills.md', 'README.md', 'index.md'].find((name) =>
      hasHeader(disk, `${path}/${name}`),
    );
  return main
    ? [
        {
          skill,
          file: `${path}/${main}`,
          message: 'Only a file named exactly SKILL.md makes a skill.',
          remedy: 'Rename it to SKILL.md.',
        },
      ]
    : [];
}

function commandsIn(disk: Disk, folder: string, depth = 1): Stray[] {
  const names = disk.list(folder).filter((name) => !isHidden(name));
  const hider = names.find((name) => name.toLowerCase() === 'skill.md');
  return names.flatMap((name): Stray[] => {
    const [file, skill] = [`${folder}/${name}`, name.slice(0, -3)];
    if (!name.endsWith('.md')) return depth < DEEPEST ? commandsIn(disk, file, depth + 1) : [];
    if (!disk.exists(file)) return [dangling(file, skill)];
    const rule = 'names.command-file';
    if (!hider)
      return [
        {
          skill,
          file,
          rule,
          message: OUT_OF_PLACE,
          remedy: "If a plugin's manifest has `commands`, name it there. Otherwise give it a plain name.",
        },
      ];
    // Beside a real SKILL.md, a file with no header is one of its supporting files.
    if (hider === 'SKILL.md' && !hasHeader(disk, file)) return [];
    return [
      {
        skill,
        file,
        rule: 'layout.command-named-skill',
        message: `${hider} makes its folder one skill, and hides the commands beside it.`,
        remedy: `Rename ${hider}.`,
      },
    ];
  });
}

/** The skills and commands of a `.claude` or a plugin, and of the folders in it that are nearly named right. */
function straysIn(disk: Disk, owner: string, loaded: ReadonlySet<string>): Stray[] {
  const skillsIn = (folder: string): Stray[] =>
    disk
      .list(folder)
      .filter((name) => !isHidden(name) && !loaded.has(`${folder}/${name}/SKILL.md`))
      .flatMap((name) => skillsAt(disk, `${folder}/${name}`));
  return disk.list(owner).flatMap((name) => {
    const folder = `${owner}/${name}`;
    const right = NEAR_SKILLS.test(name) ? 'skills' : 'commands';
    if (!NEAR_SKILLS.test(name) && !NEAR_COMMANDS.test(name)) {
      const file = name === 'SKILL.md' ? folder : `${folder}/SKILL.md`;
      const remedy = 'Move it to skills/NAME/SKILL.md in the same .claude.';
      const isThere = nameOf(owner) === '.claude' && disk.exists(file);
      return isThere ? [{ skill: name, file, message: 'It is not in the skills folder.', remedy }] : [];
    }
    if (!disk.exists(folder)) return [dangling(folder, name)];
    const told =
      nameOf(owner) === '.claude-plugin'
        ? {
            message: 'Only the manifest is read from .claude-plugin.',
            remedy: `Move the folder up, to ${right} at the plugin's root.`,
          }
        : name !== right && {
            message: `The folder must be named ${right}, not ${name}.`,
            remedy: `Rename it to ${right}.`,
          };
    return (right === 'skills' ? skillsIn(folder) : commandsIn(disk, folder)).map((stray) => ({ ...stray, ...told }));
  });
}

function nestedStray({ host }: Survey, folder: string, stray: Stray): Stray {
  const remedy = 'Start Claude Code in that folder, or';
  if (isIgnoredByGit(host, folder))
    return {
      ...stray,
      severity: 'note',
      rule: 'nested.gitignored',
      message: 'Git ignores its folder, which is below the start folder.',
      remedy: `${remedy} take it out of .gitignore.`,
    };
  if (isWithin(stray.file, `${folder}/.claude/commands`))
    return {
      ...stray,
      severity: 'warning',
      rule: 'nested.no-commands',
      message: 'Commands below the start folder never load, though skills do.',
      remedy: `${remedy} make it .claude/skills/${stray.skill}/SKILL.md there.`,
    };
  return stray;
}

/** The files that look like skills or commands, and that the model does not load. */
export function straysOf(survey: Survey): Finding[] {
  const { host, found, nestedFolders } = survey;
  const { disk } = host;
  const skills = [...found.atStart, ...found.nested];
  const paths = new Set(skills.map(({ path }) => path));
  const plugins = pluginsOf(host);
  const roots = plugins.flatMap(({ folder, state }) => (state === 'loaded' ? folder : []));
  const owners = [
    host.config,
    ...projectFolders(host).map((folder) => `${folder}/.claude`),
    ...roots.flatMap((root) => [root, `${root}/.claude-plugin`]),
  ];
  const strays = [
    ...[...new Set(owners)].flatMap((owner) => straysIn(disk, owner, paths)),
    ...nestedFolders.flatMap((folder) =>
      straysIn(disk, `${folder}/.claude`, paths).map((stray) => nestedStray(survey, folder, stray)),
    ),
  ].filter(({ file }) => !paths.has(file));
  // What a link brings in is loaded, though under one name only.
  const targets = new Map(strays.length > 0 ? skills.map((skill) => [disk.realPath(skill.path), skill]) : []);
  const unreached = strays.flatMap((stray): Stray | [] => {
    const twin = targets.get(disk.realPath(stray.file));
    if (!twin) return stray;
    const message = `A link makes it the same file as ${twin.name}, and a file loads under one name only.`;
    return stray.message !== OUT_OF_PLACE || twin.name.endsWith(stray.skill)
      ? []
      : {
          ...stray,
          severity: 'note',
          rule: 'layout.linked-once',
          message,
          remedy: 'Remove the link, or make it a copy.',
        };
  });
  const refused = plugins.flatMap(({ name, folder, flaw, state }): Stray | [] =>
    state === 'invalid'
      ? {
          skill: name,
          file: `${folder}/${MANIFEST}`,
          rule: 'names.plugin-namespace',
          message: `The whole plugin is refused for its manifest: ${flaw}.`,
          remedy: 'Mend the manifest.',
        }
      : [],
  );
  return [...unreached, ...refused].map((stray) => ({
    kind: 'not-loaded',
    severity: 'error',
    line: 1,
    rule: 'layout.entry-only',
    gets: 'nothing',
    ...stray,
  }));
}
