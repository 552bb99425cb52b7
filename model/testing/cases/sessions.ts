import { invoking, shows, skill } from '../../../spec/authoring.ts';
import { bash, call, compaction, reads, say, texts } from './words.ts';

const MEMORY = { 'pkg/CLAUDE.md': 'MEMORY-pkg.' };
const HAS_MEMORY = shows(['MEMORY-pkg.']);
const LACKS_MEMORY = shows([], ['MEMORY-pkg.']);
const CHANGE = { write: { state: 'new' }, reload: false };
const writes = (...names) => names.map((write) => ({ write }));

export const SESSIONS = {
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
      { say: 'full', usage: 195_000, expect: LACKS_MEMORY },
      say(HAS_MEMORY, ...bash('echo a')),
    ],
  },
  'a read that a compaction leaves in place, and a resume': {
    files: { ...skill('inner', { folder: 'pkg' }), ...texts('pkg/file'), ...MEMORY },
    steps: [
      { say: 'one' },
      { say: 'two' },
      say({ listed: ['inner'], count: { 'TEXT-pkg/file.': 1 } }, { read: 'pkg/file', usage: 195_000 }),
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
};
