import { allOf, replacing, withFiles, without, withStep } from '../judging/counter-cases.ts';
import { examples, observed, type Rule, racy, since, statedAt } from '../judging/rule.ts';
import { control, invoking, marker, settings, shows, skill, skillOfLength } from '../language/authoring.ts';
import type { Expectation } from '../language/scenario.ts';
import {
  ADDED_FOLDERS,
  DISCOVERY,
  FRONTMATTER,
  inNovember,
  OVERRIDES,
  PRE_APPROVAL,
  STACKING,
  WHO_INVOKES,
} from './sections.ts';

const STACK = ['s1', 's2', 's3', 's4', 's5', 's6', 's7'];
const FULL = ['one', 'two', 'three', 'four', 'five', 'six'];

const screen = (present: string[], absent: string[] = []): Expectation => ({ in: 'screen', ...shows(present, absent) });

export const rules: Rule[] = [
  ...examples((claim) => ({
    title: 'The / menu',
    terminal: true,
    files: {
      ...skill('zeta-plain', { header: 'argument-hint: "[HINT-TEXT]"' }),
      ...skill('zeta-manual', { header: 'disable-model-invocation: true' }),
      ...skill('zeta-background', { header: 'user-invocable: false' }),
      ...skill('zeta-off'),
      ...skill('zeta-user'),
      ...skill('zeta-nested', { folder: 'pkg' }),
      'pkg/file.txt': 'text',
      ...settings({ skillOverrides: { 'zeta-off': 'off', 'zeta-user': 'user-invocable-only' } }),
    },
    steps: [
      {
        type: '/zeta',
        expect: [
          control(screen(['About zeta-plain'])),
          claim(
            'terminal.menu-by-frontmatter',
            WHO_INVOKES,
            'The menu offers a skill that only the user may invoke, and hides one with `user-invocable: false`.',
            screen(['About zeta-manual'], ['zeta-background']),
            { effect: 'low', counter: without('user-invocable: false') },
          ),
          claim(
            'terminal.menu-by-override',
            OVERRIDES,
            'The menu offers a `user-invocable-only` skill, and hides one that is `off`.',
            screen(['About zeta-user'], ['zeta-off']),
            { effect: 'low', counter: withFiles(settings({})) },
          ),
          claim(
            'terminal.menu-nested',
            DISCOVERY,
            'A nested skill is missing from the menu until a file in its folder is read.',
            screen([], ['zeta-nested']),
            { effect: 'low', counter: withStep(3, { say: 'no read' }) },
          ),
        ],
      },
      {
        type: '/zeta-plain ',
        expect: claim(
          'terminal.argument-hint',
          FRONTMATTER,
          '`argument-hint` shows after the name.',
          screen(['[HINT-TEXT]']),
          { effect: 'low', counter: replacing('argument-hint', 'other-key') },
        ),
      },
      { say: 'look in the package', claude: [{ read: 'pkg/file.txt' }] },
      { type: '/zeta', expect: { rule: 'terminal.menu-nested', ...screen(['About zeta-nested']) } },
    ],
  })),
  ...examples((claim) => ({
    title: '/add-dir and /cd',
    terminal: true,
    files: {
      ...skill('top'),
      ...skill('quux-inside', { folder: 'web' }),
      ...skill('waldo-outside', { folder: '<above>/extra' }),
      ...skill('xyzzy-moved', { folder: 'api' }),
    },
    steps: [
      { say: 'hello', expect: control({ listed: ['top'], unlisted: ['waldo-outside', 'quux-inside', 'xyzzy-moved'] }) },
      // The skills of a new folder load a moment after the command has answered, and the menu shows when.
      { say: '/add-dir <sandbox:above>/extra' },
      { type: '/waldo', expect: { rule: 'terminal.add-dir', ...screen(['About waldo-outside']) } },
      {
        say: 'outside',
        claude: invoking('waldo-outside'),
        expect: claim(
          'terminal.add-dir',
          ADDED_FOLDERS,
          '`/add-dir` loads the skills of the added folder.',
          {
            invoked: ['waldo-outside'],
          },
          { effect: 'medium', counter: withStep(2, { say: 'no command' }) },
        ),
      },
      { say: '/add-dir web' },
      { type: '/quux', expect: { rule: 'terminal.add-dir-inside', ...screen(['About quux-inside']) } },
      {
        say: 'inside',
        claude: invoking('quux-inside'),
        expect: claim(
          'terminal.add-dir-inside',
          since('2.1.257', inNovember(DISCOVERY)),
          '`/add-dir` on a subfolder loads its skills.',
          { invoked: ['quux-inside'] },
          {
            effect: 'low',
            counter: withStep(5, { say: 'no command' }),
            instead: { does: "The subfolder's skills stay unknown.", expect: { refused: ['quux-inside'] }, step: 7 },
          },
        ),
      },
      { say: '/cd api' },
      { type: '/xyzzy', expect: { rule: 'terminal.cd', ...screen(['About xyzzy-moved']) } },
      {
        say: 'moved',
        claude: invoking('xyzzy-moved'),
        expect: claim(
          'terminal.cd',
          since('2.1.246', inNovember(DISCOVERY)),
          '`/cd` loads the skills of the new folder.',
          {
            invoked: ['xyzzy-moved'],
          },
          {
            effect: 'medium',
            counter: withStep(8, { say: 'no command' }),
            instead: { does: "The new folder's skills stay unknown.", expect: { refused: ['xyzzy-moved'] }, step: 10 },
          },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'Skills stacked in one message',
    terminal: true,
    files: {
      ...Object.assign({}, ...STACK.map((name) => skill(name, { body: `${name}=[$ARGUMENTS]` }))),
      ...skill('granting', { header: 'allowed-tools: Bash(touch *)' }),
      ...skill('forked', { header: 'context: fork' }),
    },
    steps: [
      {
        say: 'without a grant',
        claude: [{ bash: 'touch control' }],
        expect: control({ prompted: ['Bash'] }, 'terminal.stacked-grant'),
      },
      {
        say: '/s1 /s2 123',
        expect: claim(
          'terminal.stacking',
          since('2.1.199', STACKING),
          'Skills stacked at the start of a message all load, each with the text after them.',
          shows(['s1=[123]', 's2=[123]']),
          { effect: 'medium', counter: replacing('/s1 /s2 123', '/s1 and /s2 123') },
        ),
      },
      {
        say: `${STACK.map((name) => `/${name}`).join(' ')} x`,
        expect: claim(
          'terminal.stack-limit',
          since('2.1.199', STACKING),
          'At most six stacked skills load, and the rest becomes their arguments.',
          shows(['s6=[/s7 x]'], ['s7=[']),
          { effect: 'neutral', counter: replacing('/s1 /s2 /s3', '/s2 /s3') },
        ),
      },
      {
        say: '/s1 /forked /s2 y',
        expect: claim(
          'terminal.stack-stops',
          since('2.1.199', STACKING),
          'A forked skill or an unknown name ends the stack.',
          shows(['s1=[/forked /s2 y]']),
          { effect: 'low', counter: allOf(without('context: fork'), withFiles(skill('unknown'))) },
        ),
      },
      { say: '/s1 /unknown /s2 z', expect: { rule: 'terminal.stack-stops', ...shows(['s1=[/unknown /s2 z]']) } },
      {
        say: '/s1 /granting now',
        claude: [{ bash: 'touch stacked' }],
        expect: claim(
          'terminal.stacked-grant',
          since('2.1.199', PRE_APPROVAL),
          "A stacked skill's grant applies.",
          {
            prompted: [],
          },
          { effect: 'medium', counter: without('allowed-tools: Bash(touch *)') },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'What the terminal says of a compaction',
    terminal: true,
    files: Object.assign({}, ...FULL.map((name) => skillOfLength(`skill-${name}`, 20_000))),
    steps: [
      { say: 'load them', claude: invoking(...FULL.map((name) => `skill-${name}`)) },
      {
        compact: 'manual',
        expect: [
          claim(
            'terminal.restored-skills-named',
            observed,
            'After `/compact` the terminal names the skills that were restored.',
            { in: 'output', ...shows(['skill-six', 'skill-two']) },
            { effect: 'low', counter: withStep(1, { say: 'no skill' }) },
          ),
          claim(
            'terminal.drop-is-silent',
            statedAt('https://github.com/anthropics/claude-code/issues/96168'),
            'Nothing tells the user that a skill was dropped.',
            {
              in: 'output',
              ...shows(['skill-six'], ['skill-one']),
            },
            {
              effect: 'better',
              counter: withStep(1, { say: 'too few for a drop', claude: invoking('skill-one', 'skill-six') }),
              instead: {
                does: 'The terminal names the skill that was dropped.',
                expect: { in: 'output', ...shows(['skill-one']) },
              },
            },
          ),
        ],
      },
      { say: 'carry on', expect: control({ dropped: ['skill-one'] }) },
    ],
  })),
  ...examples((claim) => ({
    title: 'Six full skills in one message, then a compaction',
    terminal: true,
    files: Object.assign({}, ...FULL.map((name) => skillOfLength(name, 20_000))),
    steps: [
      { say: 'hello' },
      { say: `${FULL.map((name) => `/${name}`).join(' ')} go` },
      { compact: 'manual' },
      {
        say: 'carry on',
        expect: claim(
          'terminal.last-stacked-is-newest',
          racy(4, observed),
          'Of skills stacked in one message, the last typed is the newest and the first the oldest.',
          { order: FULL.slice(1).toReversed().map(marker), dropped: ['one'] },
          {
            effect: 'low',
            counter: withStep(2, {
              say: `${FULL.toReversed()
                .map((name) => `/${name}`)
                .join(' ')} go`,
            }),
            instead: [
              { does: 'The first typed is kept, and another is dropped.', expect: { whole: ['one'] } },
              {
                does: 'The first typed is dropped, and the others come back in another order.',
                expect: { dropped: ['one'] },
              },
            ],
          },
        ),
      },
    ],
  })),
];
