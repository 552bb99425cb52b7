import {
  agent,
  delegating,
  hook,
  invoking,
  manifest,
  marketplace,
  NO_BUNDLED,
  settings,
  shows,
  skill,
  skillAt,
} from '../../../spec/language/authoring.ts';
import { FORK_RESULT } from '../../../spec/language/scenario.ts';
import { bash, call, compaction, PLUGIN, raw, removed, say, typed } from './words.ts';

const forked = (name, header = '') => skill(name, { header: `context: fork\n${header}`.trim() });
const long = (name, header) => skill(name, { header, body: [`BODY-${name}.\n`, { fill: 21_000 }] });
const hooked = (name, matcher, run) =>
  skill(name, { header: `hooks: ${JSON.stringify(hook('PreToolUse', run, matcher))}` });
const task = (type, calls, expect, ...after) => ({
  ...say(expect, delegating(type, 'TASK'), ...after),
  forks: { TASK: calls },
});
const SHOP = '<above>/shop';

export const SUBAGENTS = {
  'what a subagent takes from the turn, and what it leaves there': {
    files: {
      ...skill('grant', { header: 'allowed-tools: Bash(touch *)' }),
      ...skill('ban', { header: 'disallowed-tools: Bash(touch *)' }),
      ...hooked('guard', 'Read|Bash', 'echo GUARD >&2; exit 2'),
      ...forked('strict', 'agent: nobody\ndisallowed-tools: Bash(touch *)'),
      ...agent('helper', 'skills: [grant]\neffort: low', '~/.claude'),
      ...agent('reader', 'tools: Read'),
      'CLAUDE.md': 'MEMORY-old.',
    },
    steps: [
      task(
        'helper',
        [...bash('touch a'), call('grant'), ...bash('touch b')],
        { prompted: ['Bash', 'Skill', 'Bash'] },
        ...bash('touch c'),
      ),
      { ...task('helper', bash('touch d'), [{ prompted: [] }, { in: 'fork', effort: 'low' }]), say: '/grant' },
      task('helper', invoking('ban'), { outcomes: ['ran', 'ran', 'refused'] }, ...bash('touch e')),
      { ...say({ outcomes: ['forked', 'refused', 'ran'] }, call('strict'), ...bash('touch f')), fork: bash('touch g') },
      { write: { 'CLAUDE.md': 'MEMORY-new.' }, reload: false },
      task('reader', [call('ban')], { in: 'fork', unlisted: ['ban'], unoffered: ['Skill'], ...shows(['MEMORY-old.']) }),
      {
        ...task('helper', bash('echo'), { outcomes: ['loaded', 'ran', 'ran', 'refused'] }, ...bash('echo')),
        say: '/guard',
      },
    ],
  },
  "the main session's agent outlasts a resume, and the SDK's options spare a subagent": {
    terminal: false,
    args: ['--agent', 'helper', '--settings', JSON.stringify(NO_BUNDLED), ...PLUGIN],
    files: {
      ...agent('helper', 'skills: [tool, other]'),
      ...skill('other', { header: 'name: label' }),
      ...skill('mine', { folder: '~' }),
      ...manifest('<above>/kit', { name: 'kit' }),
      ...skillAt('<above>/kit/skills/tool'),
      '~/.claude/CLAUDE.md': 'MEMORY-home.',
    },
    steps: [
      { sdk: { skills: ['tool', 'label', 'mine'], settingSources: ['project'] } },
      task('helper', invoking('other'), [
        { listed: ['kit:tool'], unlisted: ['other', 'mine'], ...shows(['PROMPT-helper.'], ['MEMORY-home.']) },
        { in: 'fork', count: { 'BODY-tool.': 1, 'BODY-other.': 2 } },
      ]),
      { restart: 'resume', args: [] },
      say({ listed: ['other', 'mine'], ...shows(['PROMPT-helper.']) }),
    ],
  },
  'a plugin is installed, updated and disabled while a session keeps it': {
    files: {
      ...settings({ ...NO_BUNDLED, pluginConfigs: { 'kit@shop': { options: { team: 'RED' } } } }),
      ...marketplace(SHOP, { name: 'kit' }),
      ...manifest(`${SHOP}/kit`, {
        name: 'kit',
        version: '1.0.0',
        userConfig: { team: { type: 'string', title: 'Team', description: 'The team' } },
      }),
      ...skillAt(`${SHOP}/kit/skills/a`, '', '[${user_config.team} ${user_config.other}]'),
    },
    steps: [
      { plugin: 'marketplace add <sandbox:above>/shop' },
      { plugin: 'install kit' },
      { plugin: 'update kit@shop' },
      say({ listed: ['kit:a'] }),
      { plugin: 'disable kit@shop --scope local' },
      { write: skillAt(`${SHOP}/kit/skills/b`) },
      say(shows(['[RED ${user_config.other}]', 'BODY-b.']), ...invoking('kit:a', 'kit:b')),
      { restart: 'fresh' },
      say({ unlisted: ['kit:a'] }),
    ],
  },
  'only a skill that was listed at the compaction is reloaded, and a hidden namesake does not matter': {
    files: {
      ...long('gone'),
      ...long('twin'),
      ...skill('twin', { folder: '~', header: 'disable-model-invocation: true' }),
    },
    steps: [
      say(undefined, ...invoking('gone', 'twin')),
      removed('.', 'gone'),
      ...compaction,
      { write: long('gone') },
      { restart: 'resume' },
      say({ count: { 'ARGUMENTS: fresh': 1 } }, call('gone', 'fresh'), call('twin')),
    ],
  },
  'skills are in alphabetical order, and after a resume a subagent has only the new memory': {
    files: { ...skill('Beta'), ...skill('alpha'), ...agent('helper'), 'CLAUDE.md': 'MEMORY-old.' },
    steps: [
      say({ order: ['About alpha', 'About Beta'] }),
      { write: { 'CLAUDE.md': 'MEMORY-new.' }, reload: false },
      { restart: 'resume' },
      task('helper', [], { in: 'fork', ...shows(['MEMORY-new.'], ['MEMORY-old.']) }),
    ],
  },
  "a spreadsheet's cells, and lines that end in a carriage return": {
    files: {
      ...skill('sheet', { body: '$B$0 A$0 (AB$1) [ABC$0 b$0 xB$0 $B$ARGUMENTS[1]]' }),
      ...raw({ old: '# First\rSecond\nThird' }),
    },
    steps: [typed('sheet p q', shows(['[ABCp bp xBp $Bq]', '# First']))],
  },
  'a rewind in the middle, and a fork in the background': {
    terminal: true,
    files: { ...skill('a'), ...skill('b'), ...forked('job') },
    steps: [
      { say: 'FIRST', claude: invoking('a') },
      { say: 'SECOND', claude: invoking('b') },
      { rewind: 'SECOND' },
      say({ outcomes: ['noted', 'loaded'], count: { 'About a': 1, SECOND: 0 } }, ...invoking('a', 'b')),
      typed('job', { requested: true, ...shows([FORK_RESULT]) }),
    ],
  },
  "a subagent's arguments, across its own compaction": {
    files: { ...skill('a'), ...skill('long', { body: [{ fill: 30_000 }] }) },
    steps: [
      say(undefined, ...invoking('a')),
      task('general-purpose', [{ skill: 'long' }, { bash: 'echo', usage: 'full' }, { skill: 'long', args: 'new' }], {
        in: 'fork',
        ...shows(['ARGUMENTS: new']),
      }),
      task('general-purpose', [{ skill: 'a', args: 'two' }, { bash: 'echo', usage: 'full' }, { bash: 'echo' }], {
        in: 'fork',
        ...shows(['ARGUMENTS: two']),
      }),
    ],
  },
  "a typed fork under the SDK's list of skills": {
    terminal: false,
    files: { ...skill('a'), ...forked('job') },
    steps: [{ sdk: { skills: ['job'] } }, typed('job', { in: 'fork', listed: ['job'], unlisted: ['a'] })],
  },
};
