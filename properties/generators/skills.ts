import { posix } from 'node:path';
import fc from 'fast-check';
import { cached } from '../../spec/language/authoring.ts';
import type { Content } from '../../spec/language/scenario.ts';
import { firstOfEach } from '../../support/lists.ts';
import { anyOf, oneIn, when } from './choices.ts';
import type { Has } from './features.ts';
import { MARKDOWN } from './markdown.ts';

export const FOLDERS = ['.', 'app', 'app/web', 'app/web/ui', 'app/web-admin', 'lib'];
export const ADDED_FOLDER = '<above>/extra';
export const PLUGIN_FOLDER = '<above>/kit';
/** The plugins that are installed or kept in the skills folder, by the prefix of their skills. */
export const INSTALLED = { box: cached('box'), own: '~/.claude/skills/own' };
/** A marketplace in a folder, and its plugin, which the session's `plugin` steps manage. */
export const MARKET = '<above>/market';
export const MARKET_PLUGIN = `${MARKET}/pack`;
const PREFIXES = new Map([
  [MARKET_PLUGIN, 'pack'],
  [PLUGIN_FOLDER, 'kit'],
  ...Object.entries(INSTALLED).map(([name, folder]) => [folder, name] as const),
]);
export const STATE_FILE = 'state.txt';

/** No name is a prefix of another, since rules such as `Skill(name *)` would then reach both. */
const NAMES = 'alpha bravo cobra delta ember fjord gamma hotel ivory juno kilo lima mango nova'.split(' ');
const AWKWARD = ['skill', 'SKILL', 'README', 'v1.2', '.hidden', 'Mixed_Case', '2nd', 'notes.md'];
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
  forks: boolean;
  /** Whether typing or calling it is sure to start a fork. */
  isSureFork: boolean;
  /** Whether its text may have a command, which may fail. */
  mayRun: boolean;
  hasPaths: boolean;
  isLinked: boolean;
  override?: string;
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

const GRANTS = ['Read, Bash(touch:*)', '[Write, "Bash(touch one)"]', 'Bash(touch two) Edit'].map(
  (rules) => `allowed-tools: ${rules}`,
);

const prose = (length: number, unit = 'word '): string => `${unit.repeat(length).slice(0, length - 1)}.`;
const LONG_DESCRIPTIONS = [
  ...[1_535, 1_536, 1_537, 300, 700].map((length) => `description: ${prose(length)}`),
  `description: ${prose(1_000)}\nwhen_to_use: ${prose(533)}`,
];
const FOREIGN_DESCRIPTIONS = [`description: ${prose(120, '技能')}`, `description: ${prose(1_601, '😀')}`];

const ODD_DESCRIPTIONS = [
  'Use when: NAME',
  '"unclosed',
  'a --- b',
  '42',
  'a <b> & c',
  '>\n  folded\n  lines',
  '[open',
].map((text) => `description: ${text}`);

const PLACEHOLDERS = [
  'all: <$ARGUMENTS>\n',
  'short: <$0>\nlong: <$ARGUMENTS[1]>\nfar: <$2>\n',
  'first: <$issue>\nsecond: <$branch>\n',
  'in ${CLAUDE_SKILL_DIR} of ${CLAUDE_PROJECT_DIR}\n',
  'odd $1.00 \\$0 \\\\$0 \\\\\\$0 $10 $0x $issues $B$0 ABC$0\n',
];

/** Rendered lengths at the cap, and ones whose costs add up to the budget or miss it by one. */
const LENGTHS = [20_000, 20_001, 20_002, 20_002, 26_000, 19_998, 19_997, 10_000, 10_002, 15_000];

/** All that may vary about a skill, apart from its name. */
function traits(start: string, has: Has) {
  return fc.record({
    folder: anyOf(
      [6, start],
      [has('tree'), ...FOLDERS, '<above>'],
      [has('tree') && 6, 'app/web/ui'],
      [has('tree') && has('clashes') && 6, '.'],
      [has('personal') && 4, '~'],
      [has('addedFolder'), ADDED_FOLDER],
      [has('plugin'), PLUGIN_FOLDER],
      [has('pluginCommands') && 4, MARKET_PLUGIN],
      [has('installed'), ...Object.values(INSTALLED)],
    ),
    isCommand: oneIn(4, has('commands')),
    isLinked: oneIn(7, has('links')),
    isLabelled: oneIn(4, has('labels')),
    foreignName: fc.constantFrom(...OTHER_SCRIPTS),
    awkwardName: fc.constantFrom(...AWKWARD),
    markdown: anyOf([has('markdown') ? 10 : 1, ''], [has('markdown'), ...MARKDOWN]),
    override: anyOf([6, undefined], [has('overrides'), 'on', 'name-only', 'user-invocable-only', 'off']),
    description: anyOf(
      [5, 'description: About NAME'],
      [1, 'description: About NAME\nwhen_to_use: When it is asked for'],
      [has('longDescriptions') || has('listingBudget'), ...LONG_DESCRIPTIONS],
      [has('scripts'), ...FOREIGN_DESCRIPTIONS],
      [has('oddHeaders'), '', ...ODD_DESCRIPTIONS],
    ),
    gate: anyOf(
      [8, ''],
      [has('gates'), ...GATES],
      [has('paths'), 'paths: "**/*.ts"', 'paths: "*.ts"', 'paths: web/**, lib/*.{ts,md}'],
      [has('forks'), 'context: fork'],
      [has('forks') && has('subagents'), 'context: fork\nagent: helper', 'context: fork\nagent: Explore'],
    ),
    grant: anyOf([2, ''], [has('grants') && 2, 'allowed-tools: Bash(touch *)'], [has('grants'), ...GRANTS]),
    restriction: anyOf(
      [2, ''],
      [has('disallowed'), 'disallowed-tools: Bash(touch *)', 'disallowed-tools: Write, Bash(touch one)'],
    ),
    model: anyOf([2, ''], [has('models'), 'model: claude-opus-4-6', 'effort: low']),
    savedWith: anyOf([8, 'LF'], [has('oddHeaders'), 'CRLF', 'BOM']),
    placeholder: anyOf([2, ''], [has('placeholders'), ...PLACEHOLDERS]),
    command: anyOf(
      [3, ''],
      [has('injection') && 2, `now: !\`cat ${STATE_FILE}\`\n`],
      [has('injection'), '```!\necho one\necho two\n```\n', 'made: !`touch made`\n'],
    ),
    length: anyOf([2, undefined], [has('sizes'), ...LENGTHS]),
    filler: anyOf([2, undefined], [has('scripts'), '技能还在吗。', 'навык ', '😀']),
  });
}

type Traits = ReturnType<typeof traits> extends fc.Arbitrary<infer Value> ? Value : never;

function pathOf({ folder, isCommand }: Traits, name: string): string {
  if (PREFIXES.has(folder)) return isCommand ? `${folder}/commands/${name}.md` : `${folder}/skills/${name}/SKILL.md`;
  return posix.join(folder, isCommand ? `.claude/commands/${name}.md` : `.claude/skills/${name}/SKILL.md`);
}

function headerOf(own: Traits, name: string, label: string | undefined): string {
  const declared = own.placeholder.includes('$issue') && 'arguments: [issue, branch]';
  const fields = [
    label && `name: ${label}`,
    own.description.replace('NAME', name),
    own.gate,
    declared,
    own.grant,
    own.restriction,
    own.model,
  ];
  const header = ['---', ...fields.filter(Boolean), '---', ''].join(own.savedWith === 'CRLF' ? '\r\n' : '\n');
  return own.savedWith === 'BOM' ? `\ufeff${header}` : header;
}

function nameOf({ foreignName, awkwardName }: Traits, index: number, has: Has): string {
  if (has('scripts') && index === 3) return foreignName;
  if (has('awkwardNames') && index === 1) return awkwardName;
  return NAMES[has('clashes') ? index - (index % 2) : index] as string;
}

function planSkill(own: Traits, index: number, start: string, has: Has): PlannedSkill {
  const { folder, gate, length, filler, override } = own;
  const name = nameOf(own, index, has);
  // Called by its label, a plugin's command leaves no sign of its own name in a request.
  const label = own.isLabelled && !(own.isCommand && PREFIXES.has(folder)) ? `label-${index}` : undefined;
  const [path, header, hasPaths] = [pathOf(own, name), headerOf(own, name, label), gate.startsWith('paths')];
  const qualifier = PREFIXES.get(folder) ?? (folder === ADDED_FOLDER ? 'extra' : posix.relative(start, folder));
  const isQualified = /^\w/.test(qualifier) && (has('clashes') || PREFIXES.has(folder));
  const forks = gate.startsWith('context');
  const isReached =
    (folder === start || folder === '~') &&
    !has('sdk') &&
    !own.command &&
    !own.markdown &&
    !has('clashes') &&
    !has('awkwardNames') &&
    override !== 'off';
  return {
    name,
    path,
    folder,
    names: [name, name, ...(label ? [label] : []), ...when(isQualified, `${qualifier}:${name}`)],
    isSure: isReached && !gate,
    isLate:
      hasPaths || (FOLDERS.includes(folder) && !posix.relative(start, folder).startsWith('..') && folder !== start),
    forks,
    isSureFork: isReached && forks && !override && !has('oddHeaders') && !has('permissionRules'),
    mayRun: Boolean(own.command || own.markdown),
    hasPaths,
    isLinked: own.isLinked && path.endsWith('/SKILL.md') && !PREFIXES.has(folder),
    override,
    text: (revision) => [
      `${header}BODY-${index}-${revision}.\n\n${own.markdown}${own.placeholder}${own.command}`,
      ...(length ? [{ fillTo: length, ...(filler && { with: filler }) }] : []),
      `\nEND-${index}.\n`,
    ],
  };
}

export function skillSets(start: string, has: Has, most = NAMES.length): fc.Arbitrary<PlannedSkill[]> {
  return fc
    .array(traits(start, has), { minLength: 1, maxLength: Math.min(most, NAMES.length), size: 'max' })
    .map((all) =>
      firstOfEach(
        all.map((own, index) => planSkill(own, index, start, has)),
        ({ path }) => path,
      ),
    );
}
