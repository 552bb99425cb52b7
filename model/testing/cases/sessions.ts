import { invoking, shows, skill, skillOfLength } from '../../../spec/language/authoring.ts';
import { bash, call, compaction, reads, say, texts } from './words.ts';

const MEMORY = { 'pkg/CLAUDE.md': 'MEMORY-pkg.' };
const HAS_MEMORY = shows(['MEMORY-pkg.']);
const LACKS_MEMORY = shows([], ['MEMORY-pkg.']);
const CHANGE = { write: { state: 'new' }, reload: false };
const writes = (...names) => names.map((write) => ({ write }));

export const SESSIONS = {
  'a cut skill whose very text has returned is not reloaded after a resume': {
    files: skill('long', { body: ['BODY-long.\n', { fill: 21_000 }] }),
    steps: [
      { say: '/long old' },
      { say: 'more' },
      { compact: 'manual' },
      { say: '/long old' },
      { restart: 'resume' },
      { say: 'again', claude: [{ skill: 'long', args: 'new' }], expect: { count: { 'ARGUMENTS: new': 1 } } },
    ],
  },
  'memory from every place': {
    files: {
      '~/.claude/CLAUDE.md': 'MEMORY-home.',
      '<above>/CLAUDE.md': 'MEMORY-above.',
      '.claude/CLAUDE.md': 'MEMORY-dot.',
      '.claude/rules/a.md': 'RULE-md',
      '.claude/rules/b.txt': 'RULE-txt',
      'pkg/CLAUDE.md': 'MEMORY-pkg.',
      '<above>/x/CLAUDE.md': 'MEMORY-x.',
      ...texts('pkg/a', 'pkg/b', '<above>/x/far'),
    },
    steps: [
      say(
        {
          count: {
            'MEMORY-home.': 1,
            'MEMORY-above.': 1,
            'MEMORY-dot.': 1,
            'RULE-md': 1,
            'RULE-txt': 0,
            'MEMORY-pkg.': 1,
            'MEMORY-x.': 0,
          },
        },
        ...reads('pkg/a', 'pkg/b', '<above>/x/far'),
      ),
      { write: { '.claude/CLAUDE.md': 'MEMORY-new.' }, reload: false },
      { clear: true },
      say(shows(['MEMORY-new.'], ['MEMORY-dot.', 'MEMORY-pkg.'])),
    ],
  },
  'the window at its edge': {
    args: ['--autocompact', '150k'],
    steps: [
      { say: 'one' },
      { say: 'two', usage: 116_000 },
      { say: 'three', usage: 118_000, expect: { compacted: false } },
      say({ compacted: true }),
      say({ compacted: false }),
    ],
  },

  'a fork that has the name of an earlier skill': {
    files: { ...skill('a'), ...skill('b'), ...skill('c', { header: 'context: fork' }) },
    steps: [
      say(undefined, ...invoking('a', 'b')),
      { write: skill('a', { header: 'context: fork' }) },
      say({ outcomes: ['forked', 'forked'] }, ...invoking('a', 'c')),
      ...compaction,
      say({ whole: ['a', 'b'] }),
    ],
  },
  'nested memory that newer files crowd out, and that a restored file brings back': {
    files: { ...texts('pkg/file'), ...MEMORY },
    steps: [
      say(HAS_MEMORY, ...reads('pkg/missing')),
      say(undefined, ...writes('1', '2', '3', '4')),
      ...compaction,
      say(HAS_MEMORY, ...writes('pkg/5')),
      ...compaction,
      { say: 'full', usage: 'full', expect: LACKS_MEMORY },
      say(HAS_MEMORY, ...bash('echo a')),
    ],
  },
  'a read that a compaction leaves in place, and a resume': {
    files: { ...skill('inner', { folder: 'pkg' }), ...texts('pkg/file'), ...MEMORY },
    steps: [
      { say: 'one' },
      { say: 'two' },
      say({ listed: ['inner'], count: { 'TEXT-pkg/file.': 1 } }, { read: 'pkg/file', usage: 'full' }),
      { restart: 'resume' },
      ...compaction,
      say(HAS_MEMORY, call('inner'), ...reads('pkg/file')),
      { restart: 'resume' },
      ...compaction,
      say(undefined, call('inner')),
    ],
  },
  ...Object.fromEntries(
    Object.entries({
      changes: [CHANGE],
      'is deleted': [{ write: { state: null }, reload: false }],
      'is restored, and changes': [...compaction, CHANGE],
      'is restored, changes and is printed again': [...compaction, CHANGE, say(undefined, call('status'))],
      'is restored, is printed again and changes': [...compaction, say(undefined, call('status')), CHANGE],
    }).map(([fate, steps]) => [
      `the date of a file that a command printed, which ${fate}`,
      {
        files: { ...skill('status', { body: 'BODY !`cat state`' }), ...texts('state', 'pkg/file'), ...MEMORY },
        steps: [
          say({ invoked: ['status'] }, call('status')),
          ...steps,
          say(HAS_MEMORY, ...reads('pkg/file'), ...writes('1', '2', '3', '4')),
          ...compaction,
          { say: 'the end' },
        ],
      },
    ]),
  ),

  'changes and messages within a turn': {
    files: skill('a'),
    steps: [
      say({ invoked: ['b'] }, call('a'), { change: skill('b') }, call('b')),
      say({ invoked: ['a'] }, call('a', 'one'), { interject: 'as it ends' }),
      say(
        { outcomes: ['loaded', 'loaded'] },
        call('a', 'two'),
        { interject: 'also', ending: true },
        call('b', 'three'),
      ),
      { write: skill('c'), reload: false },
      { say: '/reload-skills' },
      say({ invoked: ['c'] }, call('c')),
    ],
  },
  'a skill among other calls, and a resume': {
    files: { ...skill('a'), ...skill('b'), ...skill('c'), ...texts('file') },
    steps: [
      say(
        undefined,
        { parallel: [...reads('file'), call('a'), ...bash('echo a')] },
        { parallel: [...bash('echo a'), call('b'), ...reads('file')] },
      ),
      say(undefined, call('c'), { parallel: reads('file', 'file', 'file') }),
      { restart: 'resume' },
      say(shows(['BODY-c.'])),
    ],
  },
  'a window of a million, by its suffix': {
    args: ['--model', 'claude-sonnet-4-6[1m]', '--autocompact', '1M'],
    steps: [
      { say: 'one' },
      { say: 'two', usage: 500_000 },
      { say: 'three', usage: 967_000, expect: { compacted: false } },
      say({ compacted: true }),
    ],
  },
  'a window that is left to the build': {
    args: ['--autocompact', 'auto', '--model', 'claude-sonnet-4-6'],
    env: { CLAUDE_CODE_DISABLE_BUNDLED_SKILLS: '1' },
    steps: [
      { say: 'one' },
      { say: 'two', usage: 150_000 },
      { say: 'three', usage: 170_000, expect: { compacted: false } },
      say({ compacted: true }),
    ],
  },
  'a dropped skill, when there is room again': {
    files: Object.assign({}, ...[...'abcdef'].map((name) => skillOfLength(name, 20_000))),
    steps: [
      say(undefined, ...invoking(...'abcdef')),
      ...compaction,
      { write: skill('f') },
      { write: skill('e') },
      say({ dropped: ['a'] }, ...invoking('e', 'f')),
      ...compaction,
      say(shows(['BODY-b.'], ['BODY-a.'])),
    ],
  },
  'rules with several paths, and a file above the start': {
    start: 'app',
    files: {
      '.claude/rules/typed.md': '---\npaths: ["*.ts", "*.go"]\n---\nRULE-typed',
      ...texts('main.go', 'app/main.go'),
    },
    steps: [say(shows([], ['RULE-typed']), ...reads('main.go')), say(shows(['RULE-typed']), ...reads('app/main.go'))],
  },
  'a file that is read again or rewritten between a compaction and a resume': {
    files: {
      ...skill('read', { folder: 'a' }),
      ...skill('written', { folder: 'b' }),
      ...skill('both', { folder: 'c' }),
      ...texts('a/file', 'b/file'),
    },
    steps: [
      say({ invoked: ['read'] }, ...reads('a/file', 'b/file'), call('read')),
      ...compaction,
      say(undefined, ...reads('a/file', 'b/file'), ...writes('b/file', 'c/file'), ...reads('c/file')),
      { restart: 'resume' },
      ...compaction,
      say(undefined, ...invoking('read', 'written', 'both')),
    ],
  },
  'a file that Claude read, and that then changes': {
    files: { ...texts('state', 'pkg/file'), ...MEMORY },
    steps: [
      say(undefined, ...reads('state')),
      CHANGE,
      say(HAS_MEMORY, ...reads('pkg/file'), ...writes('1', '2', '3', '4')),
      ...compaction,
      { say: 'the end' },
    ],
  },
  'a file that Claude wrote, and that then goes': {
    files: { ...texts('pkg/file'), ...MEMORY },
    steps: [
      say(HAS_MEMORY, ...reads('pkg/file'), ...writes('1', '2', '3', '4', '5')),
      { write: { 5: null }, reload: false },
      ...compaction,
      say(HAS_MEMORY),
    ],
  },
  'a skill that was cut and reloaded, then lost at a resume and a compaction': {
    files: skillOfLength('a', 30_000),
    steps: [
      say(undefined, call('a')),
      ...compaction,
      say(undefined, call('a')),
      { restart: 'resume' },
      say(undefined, call('a')),
      ...compaction,
      say(undefined, call('a')),
      { restart: 'resume' },
      ...compaction,
      say({ invoked: ['a'] }, call('a', 'other')),
    ],
  },
  'a long skill on an older model, which sets off a compaction': {
    files: skill('a', { header: 'model: claude-opus-4-6', body: [{ fill: 30_000 }] }),
    steps: [
      say(),
      { say: 'more', usage: 400_000 },
      { say: '/a' },
      ...compaction,
      say({ invoked: ['a'] }, call('a', 'new')),
    ],
  },
};
