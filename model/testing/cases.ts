import { command, invoking, NO_BUNDLED, rawSkill, settings, shows, skill, skillText } from '../../spec/authoring.ts';

// Small scenarios for the model's edges. A test runs each on real builds too, so none states only the model's opinion.

const say = (expect, ...claude) => ({ say: 'hello', claude, expect });
const call = (skill, args) => ({ skill, ...(args !== undefined && { args }) });
const raw = (texts) => Object.assign({}, ...Object.entries(texts).map(([name, text]) => rawSkill(name, text)));
const headed = (headers) =>
  raw(
    Object.fromEntries(Object.entries(headers).map(([name, header]) => [name, `---\n${header}\n---\nBODY-${name}.\n`])),
  );
const rules = (permissions) => settings({ ...NO_BUNDLED, permissions });
const bash = (...commands) => commands.map((command) => ({ bash: command }));
const reads = (...names) => names.map((read) => ({ read }));
const texts = (...names) => Object.fromEntries(names.map((name) => [name, `TEXT-${name}.`]));
const compaction = [{ say: 'more' }, { say: 'more' }, { compact: 'manual' }];

const ARGUMENTS = [
  'a\tb',
  'a\\ b c',
  '"a \\" b" c',
  'a"b c"d e',
  "'a b'c d",
  '"" a',
  'a|b c',
  'a > b',
  'a #b c',
  'K=v L=w b',
  'K=v',
  'a\nb',
  'a\\b c',
  "it's so",
  'a $b c',
  'a  b ',
  '"a\\\\b" c',
  '9=a b',
  'a-K=v b',
  'a b$c d',
];

export const CASES = {
  'splitting arguments': {
    files: skill('split', { body: 'BODY [$0][$1][$2]' }),
    steps: ARGUMENTS.map((args) => say({ invoked: ['split'] }, call('split', args))),
  },
  'placeholders beside other text': {
    files: {
      ...skill('near', {
        header: 'arguments: ["1", a, a-b, ab, a.c]',
        body: 'BODY $a $a-b $ab $a[0] $a.c $axc $1,5 $1,000 $1, $1.x $01 $ARGUMENTS[11] \\$ARGUMENTS[0] \\\\\\\\$0',
      }),
      ...skill('awk', { body: "BODY awk '{print $1}' awk '{print $1;}' '{print $1}' awk '{print x $1}'" }),
      ...skill('only-far', { body: 'BODY $7 ${CLAUDE_OTHER}' }),
      ...skill('indexed', { body: 'BODY $ARGUMENTS[0]' }),
      ...skill('light', {
        header: 'effort: low',
        body: 'BODY ${CLAUDE_EFFORT} ${CLAUDE_SESSION_ID} ${CLAUDE_PLUGIN_DATA}',
      }),
      ...command('file', { body: 'BODY ${CLAUDE_SKILL_DIR} ${CLAUDE_PROJECT_DIR} ${CLAUDE_EFFORT}' }),
    },
    steps: [
      ...['near', 'awk', 'only-far', 'indexed', 'file'].map((name) =>
        say({ invoked: [name] }, call(name, 'w x y z'), call(name)),
      ),
      { say: '/light !a `b`! !`c` d!' },
    ],
  },
  'headers at their edges': {
    files: {
      ...raw({
        spaces: '---  \ndescription: Spaces\n---  \n\n  Text',
        unclosed: '---\ndescription: Unclosed\nText',
        empty: '',
        heading: '##  Deep heading \nText',
        hash: 'A # sign',
        hundred: 'x'.repeat(100),
        longer: 'x'.repeat(101),
        scalar: '---\nwords\n---\nAfter a scalar',
        'not-at-start': 'x---\ndescription: No\n---\nText',
      }),
      ...headed({
        padded: 'description: "  Padded  "',
        blank: 'description: ""',
        map: 'description: { a: b }',
        mended: "description: 'Quoted: yes'\nwhen_to_use: also: this\narguments: [a]",
        star: 'description: *starred',
        broken: 'description: [a]b: [c]',
        'tabbed-twice': 'description: >\n\tone\n\t\ttwo',
        listed: 'description: Listed\ndisable-model-invocation: [true]',
        partly: 'description: Partly\ndisable-model-invocation: none',
        truly: 'description: Truly\ndisable-model-invocation: "true"',
      }),
      '.claude/commands/blank-command.md': '',
    },
    steps: [
      say(
        {
          description: {
            spaces: 'Spaces',
            padded: 'Padded',
            heading: 'Deep heading',
            empty: 'Skill',
            partly: 'Partly',
          },
          unlisted: ['truly'],
        },
        call('spaces'),
        call('unclosed'),
      ),
    ],
  },
  'patterns in paths': {
    files: {
      ...headed({
        folder: 'paths: src/**',
        braces: 'paths: "{a, b}/*.{c,h}"',
        mixed: 'paths: ["**", "*.x"]',
        spaced: 'paths: "one.txt ,  two.txt"',
        never: 'paths: "*.none"',
      }),
      ...texts('src/deep/file', 'b/x.h', 'two.txt'),
    },
    steps: [
      say({ unlisted: ['folder', 'braces', 'mixed', 'spaced'] }),
      say(
        { invoked: ['folder', 'braces', 'spaced'], refused: ['never'] },
        ...reads('src/deep/file', 'b/x.h', 'two.txt'),
        ...invoking('folder', 'braces', 'spaced', 'never'),
      ),
      say({ listed: ['folder'] }),
    ],
  },
  'two skills of one name that both wait on paths': {
    files: {
      '~/.claude/skills/twin/SKILL.md': '---\ndescription: Mine\npaths: "*.ts"\n---\nBODY-personal.\n',
      ...headed({ twin: 'description: Ours\npaths: "*.ts"' }),
      ...texts('main.ts'),
    },
    steps: [
      say({ unlisted: ['twin'] }),
      say(undefined, ...reads('main.ts')),
      say({ count: { 'BODY-twin.': 1, 'BODY-personal.': 0 } }, call('twin')),
      { write: skill('other') },
      say({ count: { 'BODY-twin.': 2, 'BODY-personal.': 0 } }, call('twin', 'again')),
    ],
  },
  'a listing at the edge of its budget': {
    files: {
      ...headed({ a: 'description: 12345', b: 'description: 技能', c: 'description: 1' }),
      ...skill('d', { folder: 'pkg' }),
      ...texts('pkg/file'),
    },
    env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: '24' },
    steps: [
      say({ described: ['a', 'b'], undescribed: ['c'] }, call('c'), call('b'), call('c')),
      { restart: 'fresh', env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: '17' } },
      say({ described: ['b'], undescribed: ['a', 'c'] }, call('c')),
      { restart: 'fresh', env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: '17' } },
      say({ described: ['c'], undescribed: ['b'] }),
    ],
  },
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
  'a skill by its other names': {
    files: {
      ...skill('own', { header: 'name: label' }),
      ...skill('forked', { header: 'context: fork' }),
      ...skill('gone'),
      ...skill('manual', { header: 'disable-model-invocation: true' }),
    },
    steps: [
      say({ outcomes: ['loaded', 'noted', 'forked', 'refused'] }, ...invoking('label', 'own', 'forked', 'none')),
      { say: '/forked', expect: { outcomes: ['forked'], requested: false } },
      { say: 'not\t/manual\nnow', claude: invoking('manual'), expect: { invoked: ['manual'] } },
      { write: { '.claude/skills/gone/SKILL.md': null } },
      say({ refused: ['gone'] }, call('gone')),
      ...compaction,
      say({ whole: ['own', 'manual'] }),
    ],
  },
  'links, and commands in folders': {
    files: {
      'store/SKILL.md': skillText('linked'),
      alias: { link: 'store' },
      '.claude/skills/twice': { link: 'alias' },
      ...command('a/b/deep'),
      '.claude/commands/notes.txt': 'text',
      '.claude/skills/bytes/SKILL.md': { base64: btoa('From bytes') },
    },
    steps: [
      say({ listed: ['twice', 'a:b:deep'], description: { bytes: 'From bytes' } }),
      { write: { store: null } },
      say({ refused: ['twice'] }, call('twice')),
    ],
  },
};

export function scenarioOfCase(title) {
  const { files, ...rest } = CASES[title];
  return { title, files: { ...settings(NO_BUNDLED), ...files }, ...rest };
}
