import { command, NO_BUNDLED, settings, skill, skillText } from '../../../spec/authoring.ts';
import { ADDED, call, headed, PLUGIN, raw, reads, say, tagged, texts } from './words.ts';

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

export const TEXTS = {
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

  'the order of a listing, which decides whose description stays': {
    args: [...ADDED, ...PLUGIN],
    env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: '2000' },
    files: {
      ...command('zulu', { folder: '~' }),
      ...command('echo'),
      ...tagged('.', 'twin', 'top', 'name: top-label'),
      ...tagged('<above>/extra', 'twin', 'added', 'name: added-label'),
      ...tagged('.', 'bare', 'bare', 'name: bare-label'),
      ...tagged('.', 'late', 'late', 'paths: file'),
      ...tagged('web-admin', 'both', 'admin'),
      ...tagged('web/ui', 'both', 'ui'),
      ...tagged('web', 'zed', 'zed'),
      '<above>/kit/skills/beta/SKILL.md': skillText('beta'),
      '<above>/kit/skills/技能/SKILL.md': skillText('other'),
      '<above>/kit/.claude-plugin/plugin.json': '{"name":"kit"}',
      ...settings({ ...NO_BUNDLED, skillOverrides: { ...NO_BUNDLED.skillOverrides, bare: 'name-only' } }),
      ...texts('web-admin/file', 'web/ui/file'),
    },
    steps: [
      say({
        count: {
          '- echo: About echo\n- zulu: About zulu\n- kit:--: About other\n- kit:beta': 1,
          'bare-label': 0,
          'added-label': 0,
        },
      }),
      say(undefined, { parallel: reads('web/ui/file', 'web-admin/file') }),
      say({ listed: ['web/ui:both', 'web-admin:both', 'late', 'zed'] }),
    ],
  },
};
