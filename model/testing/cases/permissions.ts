import { invoking, NO_BUNDLED, settings, shows, skill } from '../../../spec/language/authoring.ts';
import { ADDED, bash, call, reads, rules, say, tagged, texts, typed } from './words.ts';

const GRANT = 'allowed-tools: Bash(touch *)';
const TOUCHING = '!`touch made`';

export const PERMISSIONS = {
  'plain commands': {
    files: {
      ...texts('one', 'two', '<above>/far'),
      ...skill('failing', { body: 'BODY !`cat one none`' }),
      ...skill('two-files', { body: 'BODY\n```!  \n  cat one two\n```\n!` echo a  b `' }),
    },
    steps: [
      say(
        {
          outcomes: ['ran', 'failed', 'failed', 'ran', 'ran', 'ran'],
          prompted: ['Bash', 'Bash', 'Bash'],
          made: ['new'],
          file: { one: { 'TEXT-one.': 1 } },
        },
        ...bash('cat one two', 'cat none', 'touch no/folder', 'touch one new', 'cat ../far', 'cat none; echo ok'),
      ),
      say({ refused: ['failing'], ...shows(['TEXT-one.TEXT-two.\na b']) }, ...invoking('failing', 'two-files')),
    ],
  },
  'rules on commands and files': {
    files: {
      ...texts('secret', 'frozen', 'open', 'asked', 'sub/open', '<above>/far'),
      ...rules({
        allow: ['Bash(touch ok:*)', 'Edit(sub/**)'],
        ask: ['Read(asked)', 'Bash(echo ask *)'],
        deny: ['Read(secret)', 'Edit(frozen)'],
      }),
    },
    steps: [
      say(
        { outcomes: ['ran', 'ran', 'ran', 'ran'], prompted: ['Bash', 'Bash'] },
        ...bash('touch ok', 'touch ok too', 'touch okay', 'echo ask me'),
      ),
      say(
        { outcomes: ['refused', 'refused', 'ran', 'refused'] },
        ...bash('cat open secret', 'touch frozen', 'cat frozen', 'echo a; cat secret'),
      ),
      say({ prompted: ['Read', 'Read'] }, ...reads('asked', '<above>/far', 'open')),
      say(
        {
          outcomes: ['refused', 'refused', 'ran', 'failed', 'failed', 'ran'],
          prompted: ['Edit'],
          file: { 'sub/open': { changed: 1 } },
        },
        { write: 'secret' },
        { write: 'frozen' },
        { edit: 'sub/open', from: 'TEXT', to: 'changed' },
        { edit: 'open', from: 'absent', to: 'x' },
        { edit: 'open', from: '', to: 'x' },
        { edit: 'fresh', from: '', to: 'x' },
      ),
      { say: 'see @secret and @open, not x@frozen or @none', expect: shows([], ['TEXT-secret.']) },
    ],
  },
  'rules on whole tools': {
    files: {
      ...skill('a'),
      ...skill('ab'),
      ...skill('b'),
      ...texts('file'),
      ...rules({ allow: ['Bash', 'Write'], ask: ['Skill'], deny: ['Skill(a)'] }),
    },
    steps: [
      say(
        { prompted: [], promptedSkills: ['ab', 'b'], refused: ['a'] },
        ...bash('touch new'),
        { write: 'other' },
        ...invoking('a', 'ab', '/b'),
      ),
    ],
  },
  'settings from several files': {
    trusted: true,
    files: {
      ...skill('a'),
      ...skill('b'),
      ...settings({ ...NO_BUNDLED, skillOverrides: { ...NO_BUNDLED.skillOverrides, a: 'off', b: 'off' } }),
      ...settings(
        { permissions: { allow: ['Bash(touch project)'] }, skillOverrides: { a: 'on' } },
        '.claude/settings.json',
      ),
      '.claude/settings.local.json': `\ufeff${JSON.stringify({ permissions: { allow: ['Bash(touch local)'] } })}`,
    },
    args: ['--settings', '{"permissions":{"allow":["Bash(touch flag)"]}}'],
    steps: [
      say(
        { listed: ['a'], unlisted: ['b'], prompted: ['Bash'] },
        ...bash('touch project', 'touch local', 'touch flag', 'touch other'),
      ),
    ],
  },

  "what a skill's command runs under": {
    files: {
      ...tagged('.', 'granting', 'granting', GRANT),
      ...tagged('.', 'barring', 'barring', 'disallowed-tools: Bash(touch *)'),
      ...tagged('.', 'own', 'own', GRANT, TOUCHING),
      ...tagged('.', 'borrowing', 'borrowing', '', TOUCHING),
      ...tagged('pkg', 'inner', 'inner', GRANT, TOUCHING),
      ...texts('pkg/file'),
    },
    steps: [
      say({ invoked: ['inner'] }, ...reads('pkg/file'), call('inner')),
      say({ invoked: ['borrowing'] }, ...invoking('granting', 'borrowing', 'inner')),
      typed('borrowing', { refused: ['borrowing'] }),
      typed('granting', { refused: ['borrowing'] }, ...invoking('borrowing', 'inner')),
      typed('inner'),
      typed('inner', { invoked: ['inner'] }),
      say({ refused: ['own', 'inner'] }, ...invoking('barring', 'own', 'inner')),
      typed('own', { refused: ['own'] }),
      typed('own', { invoked: ['own'] }),
      typed('barring'),
      { clear: true },
      typed('own', { invoked: ['own'] }),
    ],
  },
  'variables in a grant': {
    files: tagged(
      '.',
      'a',
      'a',
      'allowed-tools: Bash(touch ${CLAUDE_EFFORT}) Bash(touch ${CLAUDE_SESSION_ID}) Bash(touch ${CLAUDE_PROJECT_DIR}/a)',
    ),
    steps: [
      typed('a', { prompted: [] }, ...bash('touch <sandbox:repo>/a')),
      typed('a', { prompted: ['Bash', 'Bash'] }, ...bash('touch high', 'touch <sandbox:session>')),
    ],
  },
  'rules on a name that several skills have': {
    args: ADDED,
    files: {
      ...Object.assign(
        {},
        ...['.', 'pkg', '<above>/extra'].flatMap((folder) =>
          ['denied', 'allowed'].map((name) => tagged(folder, name, name, 'disallowed-tools: Write')),
        ),
      ),
      ...texts('pkg/file'),
      ...rules({ deny: ['Skill(denied)'], allow: ['Skill(allowed)'] }),
    },
    steps: [
      say(undefined, ...reads('pkg/file')),
      say({ refused: ['denied'] }, ...invoking('denied', 'pkg:denied', 'extra:denied')),
      say({ promptedSkills: ['pkg:allowed'] }, ...invoking('allowed', 'pkg:allowed')),
    ],
  },

  'rules on the start of a name': {
    files: {
      ...Object.assign({}, ...['ship', 'ship-it', 'shop', 'reship', 'go', 'gone'].map((name) => skill(name))),
      ...rules({ deny: ['Skill(ship *)', 'Skill(go*)', 'Skill(sh * p)'] }),
    },
    steps: [
      say(
        { refused: ['ship', 'ship-it'], invoked: ['reship'] },
        ...invoking('ship', 'ship-it', 'shop', 'reship', 'go', 'gone'),
      ),
    ],
  },
  'commands that one part makes a question': {
    files: {
      ...texts('<above>/far', 'src/x/deep/file', 'x/src/a.ts'),
      ...rules({
        allow: ['Bash(touch one)', 'Bash(touch ok *)'],
        deny: ['Bash(cat ../far *)', 'Edit(word)', 'Read(src/deep/**)', 'Read(src/**/*.ts)'],
      }),
      ...texts('<above>/near'),
    },
    steps: [
      say({ prompted: ['Bash', 'Bash', 'Bash'] }, ...bash('touch two; echo a', 'cat ../near; echo a', 'touch one two')),
      say(
        { outcomes: ['refused', 'ran', 'ran', 'failed'] },
        ...bash('cat ../far', 'echo', 'echo word', 'touch ok no/folder'),
      ),
      say({ outcomes: ['ran', 'ran'] }, ...reads('src/x/deep/file', 'x/src/a.ts')),
    ],
  },
  'a question on all commands beside a ban on some': {
    files: { ...texts('file'), ...rules({ ask: ['Bash'], deny: ['Bash(touch *)', 'Edit'] }) },
    steps: [say({ outcomes: ['refused', 'ran'], prompted: ['Bash'] }, ...bash('touch one', 'cat file'))],
  },
  'a ban on all commands beside a question on one': {
    files: { ...skill('barring', { header: 'disallowed-tools: Bash' }), ...rules({ ask: ['Bash(touch one)'] }) },
    steps: [typed('barring', { outcomes: ['loaded', 'refused'], prompted: [] }, ...bash('touch one'))],
  },
  'a ban on a file tool, and a command on the file': {
    files: { ...skill('barring', { header: 'disallowed-tools: Read' }), ...texts('file') },
    steps: [typed('barring', { outcomes: ['loaded', 'ran'] }, ...bash('cat file'))],
  },
  'edits of files that are missing or forbidden': {
    files: { ...texts('frozen'), ...rules({ deny: ['Edit(frozen)'] }) },
    steps: [
      say(
        { outcomes: ['refused', 'failed', 'ran', 'ran'], file: { fresh: { made: 1 } } },
        { edit: 'frozen', from: 'absent', to: 'x' },
        { edit: 'missing', from: 'a', to: 'b' },
        { edit: 'fresh', from: '', to: 'made' },
        ...bash('cat fresh'),
      ),
    ],
  },
  'files that a message or a skill mentions': {
    files: {
      ...texts('first', 'second', 'third', 'secret'),
      ...skill('quoting', { body: 'BODY see @third' }),
      ...rules({ deny: ['Read(secret)'] }),
    },
    steps: [
      { say: '@first and @second and @secret', expect: shows(['TEXT-first.', 'TEXT-second.'], ['TEXT-secret.']) },
      typed('quoting', shows(['TEXT-third.'])),
    ],
  },
  'blank lines at the start of what a command prints': {
    files: { ...skill('padded', { body: 'BODY [ !`cat padded` ]' }), padded: ' \n\n\n  text\n' },
    steps: [typed('padded', shows(['[   text ]']))],
  },
  "an allow rule that has the name in Claude's call": {
    files: { ...skill('a', { header: 'name: label\nallowed-tools: Read' }), ...rules({ allow: ['Skill(label)'] }) },
    steps: [say({ promptedSkills: [] }, call('label')), say({ promptedSkills: ['a'] }, call('a'))],
  },
};
