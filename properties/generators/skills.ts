import { posix } from 'node:path';
import type { Content } from '../../spec/scenario.ts';
import { type Has, next, pick, type SkillPlan, when } from './plan.ts';

export const FOLDERS = ['.', 'app', 'app/web', 'app/web/ui', 'app/web-admin', 'lib'];
export const ADDED_FOLDER = '<above>/extra';
export const PLUGIN_FOLDER = '<above>/kit';
export const STATE_FILE = 'state.txt';

/** No name is a prefix of another, since rules such as `Skill(name *)` would then reach both. */
const NAMES = 'alpha bravo cobra delta ember fjord gamma hotel ivory juno kilo lima mango nova'.split(' ');
const OTHER_SCRIPTS = ['навык', '技能'];

export interface PlannedSkill {
  name: string;
  path: string;
  folder: string;
  /** The names that it might be asked for by. */
  names: string[];
  /** Whether typing it is sure to send a request, so that calls may follow. */
  isSure: boolean;
  /** Whether it loads only when a file is used. */
  isLate: boolean;
  hasPaths: boolean;
  /** Its text at a revision. */
  text(revision: number): Content;
}

const GATES = [
  'disable-model-invocation: true',
  'user-invocable: false',
  'disable-model-invocation: YES',
  'user-invocable: 0',
  'user-invocable: on',
];

function gateOf({ gate }: SkillPlan, has: Has): string {
  return pick(gate, [
    ...Array<string>(8).fill(''),
    ...when(has('gates'), ...GATES),
    ...when(has('paths'), 'paths: "**/*.ts"', 'paths: "*.ts"', 'paths: web/**, lib/*.{ts,md}'),
    ...when(has('forks'), 'context: fork'),
  ]);
}

function toolLines({ tools }: SkillPlan, has: Has): string[] {
  const grants = [
    'Bash(touch *)',
    'Bash(touch *)',
    'Read, Bash(touch:*)',
    '[Write, "Bash(touch one)"]',
    'Bash(touch two) Edit',
  ];
  return [
    pick(tools, ['', '', ...when(has('grants'), ...grants.map((rule) => `allowed-tools: ${rule}`))]),
    pick(next(tools), [
      '',
      '',
      ...when(has('disallowed'), 'disallowed-tools: Bash(touch *)', 'disallowed-tools: Write, Bash(touch one)'),
    ]),
    pick(next(next(tools)), ['', '', ...when(has('models'), 'model: claude-opus-4-6', 'effort: low')]),
  ];
}

const prose = (length: number, unit = 'word '): string => `${unit.repeat(length).slice(0, length - 1)}.`;
const LONG_DESCRIPTIONS = [
  ...[1_535, 1_536, 1_537, 300, 700].map((length) => `description: ${prose(length)}`),
  `description: ${prose(1_000)}\nwhen_to_use: ${prose(533)}`,
];
const FOREIGN_DESCRIPTIONS = [`description: ${prose(120, '技能')}`, `description: ${prose(1_601, '😀')}`];

function descriptionLines({ description }: SkillPlan, name: string, has: Has): string {
  const odd = [
    '',
    `description: Use when: ${name}`,
    'description: "unclosed',
    'description: a --- b',
    'description: 42',
    'description: a <b> & c',
    'description: >\n  folded\n  lines',
    'description: [open',
  ];
  return pick(description, [
    ...Array<string>(5).fill(`description: About ${name}`),
    `description: About ${name}\nwhen_to_use: When it is asked for`,
    ...when(has('longDescriptions') || has('listingBudget'), ...LONG_DESCRIPTIONS),
    ...when(has('scripts'), ...FOREIGN_DESCRIPTIONS),
    ...when(has('oddHeaders'), ...odd),
  ]);
}

const PLACEHOLDERS = [
  'all: <$ARGUMENTS>\n',
  'short: <$0>\nlong: <$ARGUMENTS[1]>\nfar: <$2>\n',
  'first: <$issue>\nsecond: <$branch>\n',
  'in ${CLAUDE_SKILL_DIR} of ${CLAUDE_PROJECT_DIR}\n',
  'odd $1.00 \\$0 \\\\$0 \\\\\\$0 $10 $0x $issues\n',
];

function middleOf({ body }: SkillPlan, has: Has): string {
  const placeholder = pick(body, ['', '', ...when(has('placeholders'), ...PLACEHOLDERS)]);
  const commands = [
    `now: !\`cat ${STATE_FILE}\`\n`,
    `now: !\`cat ${STATE_FILE}\`\n`,
    '```!\necho one\necho two\n```\n',
    'made: !`touch made`\n',
  ];
  return placeholder + pick(next(body), ['', '', '', ...when(has('injection'), ...commands)]);
}

/** Rendered lengths at the cap, and ones whose costs add up to the budget or miss it by one. */
const LENGTHS = [20_000, 20_001, 20_002, 20_002, 26_000, 19_998, 19_997, 10_000, 10_002, 15_000];

function paddingOf({ size }: SkillPlan, has: Has): Extract<Content, unknown[]> {
  if (!has('sizes') || size % 6 === 0) return [];
  const unit = pick(next(next(size)), [undefined, undefined, ...when(has('scripts'), '技能还在吗。', 'навык ', '😀')]);
  return [{ fillTo: pick(next(size), LENGTHS), ...(unit && { with: unit }) }];
}

function placeOf(plan: SkillPlan, name: string, start: string, has: Has): { folder: string; path: string } {
  const folder = pick(plan.place, [
    ...Array<string>(6).fill(start),
    ...when(has('tree'), ...FOLDERS, '<above>', ...Array<string>(6).fill('app/web/ui')),
    ...when(has('tree') && has('clashes'), ...Array<string>(6).fill('.')),
    ...when(has('personal'), '~', '~', '~', '~'),
    ...when(has('addedFolder'), ADDED_FOLDER),
    ...when(has('plugin'), PLUGIN_FOLDER),
  ]);
  if (folder === PLUGIN_FOLDER) return { folder, path: `${folder}/skills/${name}/SKILL.md` };
  const claude = folder === '.' ? '.claude' : `${folder}/.claude`;
  const isCommand = has('commands') && next(plan.place) % 4 === 0;
  return { folder, path: isCommand ? `${claude}/commands/${name}.md` : `${claude}/skills/${name}/SKILL.md` };
}

export function planSkill(plan: SkillPlan, index: number, start: string, has: Has): PlannedSkill {
  const clashes = has('clashes') && index % 2 === 1;
  const name =
    has('scripts') && index === 3
      ? pick(plan.name, OTHER_SCRIPTS)
      : pick(clashes ? Math.max(0, index - 1) : index, NAMES);
  const { folder, path } = placeOf(plan, name, start, has);
  const label = has('labels') && plan.header % 4 === 0 ? `label-${index}` : undefined;
  const [gate, middle] = [gateOf(plan, has), middleOf(plan, has)];
  const lines = [
    label && `name: ${label}`,
    descriptionLines(plan, name, has),
    gate,
    middle.includes('$issue') && 'arguments: [issue, branch]',
    ...toolLines(plan, has),
  ];
  const header = `---\n${lines
    .filter(Boolean)
    .map((line) => `${line}\n`)
    .join('')}---\n`;
  const saved = pick(next(plan.header), [
    ...Array<string>(8).fill(header),
    ...when(has('oddHeaders'), header.replaceAll('\n', '\r\n'), `\ufeff${header}`),
  ]);
  const hasPaths = gate.startsWith('paths');
  const qualifier =
    folder === PLUGIN_FOLDER ? 'kit' : folder === ADDED_FOLDER ? 'extra' : posix.relative(start, folder);
  return {
    name,
    path,
    folder,
    names: [
      name,
      name,
      ...when(label !== undefined, label ?? ''),
      ...when(/^\w/.test(qualifier) && (has('clashes') || folder === PLUGIN_FOLDER), `${qualifier}:${name}`),
    ],
    isSure: (folder === start || folder === '~') && !gate && !middle.includes('!') && !has('clashes'),
    isLate:
      hasPaths || (FOLDERS.includes(folder) && !posix.relative(start, folder).startsWith('..') && folder !== start),
    hasPaths,
    text: (revision) => [
      `${saved}BODY-${index}-${revision}.\n\n${middle}`,
      ...paddingOf(plan, has),
      `\nEND-${index}.\n`,
    ],
  };
}
