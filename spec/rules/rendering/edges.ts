import { allOf, replacing, withFiles, withSetup, withStep } from '../../judging/counter-cases.ts';
import { changelog, docs, examples, observed, only, type Rule, since } from '../../judging/rule.ts';
import { control, hook, invoking, settings, shows, skill } from '../../language/authoring.ts';
import type { Content } from '../../language/scenario.ts';
import { ARGUMENTS, corrected, INJECTION, inNovember, STACKING, SUBSTITUTIONS } from '../sections.ts';

const body = (name: string, text: string, header?: string): Record<string, Content> =>
  skill(name, { header, body: `${name}=${text}` });

export const rules: Rule[] = [
  ...examples((claim) => ({
    title: 'Where a placeholder begins and ends',
    files: {
      ...body('many', '[$9][$10][$ARGUMENTS[10]]'),
      ...body('price', '[$1.00]'),
      ...body('edge', '[$1x][$1_][x$1][$ARGUMENTSX]'),
      ...body('names', '[$foo][$foobar][${foo}][$foo-x]', 'arguments: foo bar'),
      ...body('commas', '[$foo][$bar]', 'arguments: foo, bar'),
      ...body('escape', '[\\$1.00][\\$ARGUMENTS][\\$foo][\\$other][\\\\$1] $0', 'arguments: foo'),
      ...body('triple', '[\\\\\\$1] $0'),
      ...body('awk', "awk '{print $1}'"),
      ...body('first', '[$0]'),
      ...body('far', '[$5]'),
      ...body('pad', '[$ARGUMENTS]'),
    },
    steps: [
      {
        say: '/many a b c d e f g h i j k l',
        claude: ['price', 'edge', 'names', 'commas', 'escape', 'triple', 'awk'].map((name) => ({
          skill: name,
          args: 'a b',
        })),
        expect: [
          control(shows(['many=[j]'])),
          claim(
            'rendering.index-in-awk',
            SUBSTITUTIONS,
            "Unescaped, the `$1` in `awk '{print $1}'` is a placeholder too.",
            shows(["awk '{print b}'"]),
            {
              effect: 'better',
              counter: replacing('print $1', 'print \\$1'),
              instead: { does: 'The awk program arrives as written.', expect: shows(["awk '{print $1}'"]) },
            },
          ),
          claim(
            'rendering.two-digit-index',
            SUBSTITUTIONS,
            '`$10` is short for `$ARGUMENTS[10]`.',
            shows(['many=[j][k][k]']),
            {
              effect: 'neutral',
              counter: replacing('[$10]', '[\\$10]'),
              instead: {
                does: '`$10` stays as written, and `$ARGUMENTS[10]` still expands.',
                expect: shows(['many=[j][$10][k]']),
              },
            },
          ),
          claim(
            'rendering.price-is-placeholder',
            SUBSTITUTIONS,
            'Unescaped, the `$1` in `$1.00` is a placeholder.',
            shows(['price=[b.00]']),
            {
              effect: 'better',
              counter: replacing('price=[$1', 'price=[\\$1'),
              instead: { does: 'The price arrives as written.', expect: shows(['price=[$1.00]']) },
            },
          ),
          claim(
            'rendering.placeholder-ends',
            observed,
            '`$1` before a letter or underscore stays as written, while `$ARGUMENTS` expands before anything.',
            shows(['edge=[$1x][$1_][xb][a bX]']),
            { effect: 'neutral', counter: replacing('[$1x]', '[$1-x]') },
          ),
          claim(
            'rendering.name-ends',
            observed,
            'A declared name expands only as a whole word, and never in braces.',
            shows(['names=[a][$foobar][${foo}][a-x]']),
            { effect: 'low', counter: replacing('arguments: foo bar', 'arguments: foo foobar') },
          ),
          claim(
            'rendering.names-with-commas',
            observed,
            'In `arguments: foo, bar` the comma becomes part of the first name, which then never matches.',
            shows(['commas=[$foo][b]']),
            { effect: 'better', counter: replacing('arguments: foo, bar', 'arguments: foo bar') },
          ),
          claim(
            'rendering.escape',
            since('2.1.163', SUBSTITUTIONS),
            'One backslash protects a placeholder, two do not, and one before any other `$` stays.',
            shows(['escape=[$1.00][$ARGUMENTS][$foo][\\$other][\\\\b]']),
            {
              effect: 'medium',
              counter: replacing('escape=[\\$1.00][\\$ARGUMENTS][\\$foo]', 'escape=[$1.00][$ARGUMENTS][$foo]'),
            },
          ),
          claim(
            'rendering.escape-only-single',
            SUBSTITUTIONS,
            'Only a single backslash escapes, so after three the placeholder expands.',
            shows(['triple=[\\\\\\b]']),
            {
              effect: 'neutral',
              counter: replacing('[\\\\\\$1]', '[\\$1]'),
              instead: {
                does: 'After three backslashes it stays as written, with all three.',
                expect: shows(['triple=[\\\\\\$1]']),
              },
            },
          ),
        ],
      },
      {
        say: '/first x SPARE-word',
        claude: [{ skill: 'far', args: 'UNUSED-word' }],
        expect: [
          claim(
            'rendering.appended-beside-index',
            corrected('2.1.241', SUBSTITUTIONS),
            'The arguments are appended whenever `$ARGUMENTS` is absent, even if `$0` is used.',
            shows(['first=[x]', 'ARGUMENTS: x SPARE-word']),
            {
              effect: 'neutral',
              counter: replacing('first=[$0]', 'first=[$0] $ARGUMENTS'),
              instead: {
                does: 'Nothing is appended once any placeholder has received an argument, so spare words are lost.',
                expect: shows(['first=[x]'], ['ARGUMENTS: x']),
              },
            },
          ),
          claim(
            'rendering.appended-only-if-unused',
            since('2.1.295', inNovember(ARGUMENTS)),
            'The arguments are appended only if no placeholder receives one; an index past the last argument receives none.',
            shows(['first=[x]', 'far=[$5]', 'ARGUMENTS: UNUSED-word'], ['ARGUMENTS: x']),
            {
              effect: 'medium',
              counter: replacing('first=[$0]', 'first=[x]'),
              instead: {
                does: 'A placeholder with no argument is erased, and nothing is appended.',
                expect: shows(['far=[]'], ['ARGUMENTS: UNUSED-word']),
              },
            },
          ),
        ],
      },
      {
        say: '/pad   typed  ',
        claude: [{ skill: 'pad', args: ' called ' }],
        expect: claim(
          'rendering.outer-space',
          observed,
          "Typed arguments are trimmed, and Claude's are not.",
          shows(['pad=[typed]', 'pad=[ called ]']),
          {
            effect: 'neutral',
            counter: withStep(3, { say: '/pad called', claude: [{ skill: 'pad', args: '  typed  ' }] }),
          },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'What arguments may hold',
    files: {
      ...body('split', '[$0][$1][$2]'),
      ...body('raw', '[$ARGUMENTS][$foo]', 'arguments: foo bar'),
    },
    steps: [
      {
        say: `/split "one two" 'three four' *.ts`,
        expect: claim(
          'rendering.quoting',
          SUBSTITUTIONS,
          'Quotes group words into one argument, and nothing in them is expanded.',
          shows(['split=[one two][three four][*.ts]']),
          {
            effect: 'medium',
            counter: allOf(replacing('"one two"', 'one two'), replacing("'three four'", 'three four')),
          },
        ),
      },
      {
        say: 'shell syntax',
        claude: [{ skill: 'split', args: "K=v a;b it's" }],
        expect: claim(
          'rendering.shell-syntax-is-text',
          observed,
          'Assignments, semicolons and apostrophes in arguments are ordinary text.',
          shows(["split=[K=v][a;b][it's]"]),
          {
            effect: 'medium',
            counter: replacing("K=v a;b it's", "K=v a;b 'its'"),
            instead: {
              does: 'The arguments are parsed as a shell would, and some of their text is lost.',
              expect: shows(['split=['], ['split=[K=v]']),
            },
          },
        ),
      },
      {
        say: '/raw $ARGUMENTS $bar $1 $&',
        expect: claim(
          'rendering.no-second-expansion',
          changelog('2.1.233'),
          'Argument placeholders inside an argument are not expanded again.',
          shows(['raw=[$ARGUMENTS $bar $1 $&][$ARGUMENTS]']),
          {
            effect: 'medium',
            counter: replacing('raw=[$ARGUMENTS][$foo]', 'raw=[$ARGUMENTS][$bar]'),
            instead: {
              does: 'A placeholder in an argument is filled in as if the skill had it.',
              expect: shows(['[$ARGUMENTS $bar $1 $&][$ARGUMENTS $bar $1 $&]']),
            },
          },
        ),
      },
      {
        say: '/raw ${CLAUDE_PROJECT_DIR}',
        expect: claim(
          'rendering.variables-in-arguments',
          inNovember(SUBSTITUTIONS),
          'A `${CLAUDE_*}` variable inside an argument is expanded.',
          shows(['raw=[<sandbox:repo>]']),
          { effect: 'neutral', counter: replacing('${CLAUDE_PROJECT_DIR}', '${OTHER_PROJECT_DIR}') },
        ),
      },
      {
        say: '/raw !`echo R""AN`',
        expect: claim(
          'rendering.bang-in-arguments',
          observed,
          'An argument cannot add a command to a skill.',
          { invoked: ['raw'], ...shows([], ['RAN']) },
          { effect: 'high', counter: replacing('raw=[$ARGUMENTS]', 'raw= !`echo R""AN` [$ARGUMENTS]') },
        ),
      },
      {
        say: '/split /raw 123',
        expect: [
          claim(
            'rendering.stacking-headless',
            only('headless', since('2.1.199', corrected('2.1.296', STACKING))),
            'Skills stacked at the start of a message all load, in a headless session too.',
            { invoked: ['split', 'raw'] },
            {
              effect: 'low',
              counter: replacing('/split /raw', '/split raw'),
              instead: {
                does: 'Only the first loads, with the rest of the line as its arguments.',
                expect: shows(['split=[/raw][123]']),
              },
            },
          ),
          claim(
            'rendering.first-only-headless',
            only('headless', inNovember(STACKING)),
            'Headless, only the first of stacked skills loads, with the rest of the line as its arguments.',
            shows(['split=[/raw][123]'], ['raw=[123]']),
            { effect: 'better', counter: replacing('/split /raw 123', '/raw 123') },
          ),
        ],
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'Variables and keywords in a body',
    files: {
      ...body(
        'vars',
        '[${CLAUDE_SKILL_DIR}][\\${CLAUDE_SKILL_DIR}] session[${CLAUDE_SESSION_ID}] effort[${CLAUDE_EFFORT}] project[${CLAUDE_PROJECT_DIR}] other[$CLAUDE_SKILL_DIR][${HOME}]',
      ),
      ...body('mention', 'see @notes.txt'),
      ...body('think', 'ultrathink'),
      'app/notes.txt': 'NOTES-TEXT',
      ...settings({ hooks: hook('SessionStart', 'echo "hook[$CLAUDE_PROJECT_DIR]"') }),
    },
    start: 'app',
    args: ['--effort', 'low'],
    steps: [
      { say: 'hello' },
      {
        say: '/vars',
        claude: invoking('mention'),
        expect: [
          claim(
            'rendering.skill-dir',
            since('2.1.69', SUBSTITUTIONS),
            "`${CLAUDE_SKILL_DIR}` is the skill's folder, and a backslash does not stop it.",
            shows(['vars=[<sandbox:repo>/.claude/skills/vars][\\<sandbox:repo>/.claude/skills/vars]']),
            { effect: 'high', counter: replacing('{CLAUDE_SKILL_DIR}', '{OTHER_SKILL_DIR}') },
          ),
          claim(
            'rendering.session-id',
            since('2.1.9', SUBSTITUTIONS),
            "`${CLAUDE_SESSION_ID}` is the session's id.",
            shows(['session[<sandbox:session>]']),
            { effect: 'medium', counter: replacing('CLAUDE_SESSION_ID', 'OTHER_SESSION_ID') },
          ),
          // Some models have no effort level.
          control({ effort: 'low' }, 'rendering.effort'),
          claim(
            'rendering.effort',
            since('2.1.120', SUBSTITUTIONS),
            '`${CLAUDE_EFFORT}` is the effort level in use.',
            shows(['effort[low]']),
            { effect: 'low', counter: withSetup({ args: ['--effort', 'high'] }) },
          ),
          claim(
            'rendering.project-dir',
            since('2.1.196', SUBSTITUTIONS),
            '`${CLAUDE_PROJECT_DIR}` is the folder that hooks get under that name: the start folder.',
            shows(['project[<sandbox:repo>/app]', 'hook[<sandbox:repo>/app]']),
            { effect: 'medium', counter: allOf(withSetup({ start: '.' }), withFiles({ 'notes.txt': 'text' })) },
          ),
          claim(
            'rendering.other-variables-stay',
            observed,
            'Variables without braces, and those of the environment, stay as written.',
            shows(['other[$CLAUDE_SKILL_DIR][${HOME}]']),
            { effect: 'low', counter: replacing('[$CLAUDE_SKILL_DIR]', '[${CLAUDE_SKILL_DIR}]') },
          ),
          claim(
            'rendering.file-reference',
            docs('skills', 'how-claude-code-handles-the-body-of-a-synced-skill'),
            "An `@file` in a local skill's body attaches that file.",
            shows(['NOTES-TEXT']),
            { effect: 'medium', counter: replacing('@notes.txt', 'notes.txt') },
          ),
          control(shows([], ['"ultrathink"']), 'rendering.ultrathink'),
        ],
      },
      {
        say: '/think',
        expect: claim(
          'rendering.ultrathink',
          INJECTION,
          '`ultrathink` in a body asks for deeper reasoning.',
          shows(['"ultrathink"']),
          { effect: 'low', counter: replacing('ultrathink', 'ponder') },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'An argument with an exclamation mark',
    files: body('whole', '[$ARGUMENTS]'),
    steps: [
      {
        say: '/whole ship it !now',
        expect: claim(
          'rendering.arguments-with-bang',
          SUBSTITUTIONS,
          '`$ARGUMENTS` becomes the arguments as typed, even where a word starts with `!`.',
          shows(['whole=[ship it !now]']),
          {
            effect: 'low',
            counter: replacing('$ARGUMENTS', '$0'),
            instead: { does: 'A backslash is put before the `!`.', expect: shows(['whole=[ship it \\!now]']) },
          },
        ),
      },
    ],
  })),
];
