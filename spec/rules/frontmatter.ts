import { allOf, replacing, without } from '../judging/counter-cases.ts';
import { changelog, docs, examples, observed, type Rule, since } from '../judging/rule.ts';
import { control, invoking, marker, NO_BUNDLED, rawSkill, settings, shows, skill } from '../language/authoring.ts';
import type { Content } from '../language/scenario.ts';
import { FRONTMATTER, inNovember } from './sections.ts';

const HIDE = 'disable-model-invocation: true';

const headed = (name: string, header: string): Record<string, Content> =>
  rawSkill(name, `---\n${header}\n---\nFirst line of ${name}\n\n${marker(name)}\n`);

export const rules: Rule[] = [
  ...examples((claim) => ({
    title: 'Headers as people really write them',
    files: {
      ...headed('broken', `description: "LOST-unclosed\n${HIDE}`),
      ...headed('colon', 'description: Use when: a, b: c'),
      ...headed('bracket', 'description: [unclosed'),
      ...rawSkill('crlf', '---\r\ndescription: Saved on Windows\r\n---\r\nText\r\n'),
      ...rawSkill('crlf-colon', '---\r\ndescription: Use when: saved on Windows\r\n---\r\nText\r\n'),
      ...rawSkill('bom', '\ufeff---\ndescription: After a mark\n---\nText\n'),
      ...headed('tabs', 'description:\tAfter a tab\nmetadata:\n\tkey: value'),
      ...rawSkill('late', '\n---\ndescription: Too late\n---\nText\n'),
      ...rawSkill('late-hidden', `\n---\n${HIDE}\n---\nText\n`),
      ...headed('number', 'description: 42'),
      ...headed('list', 'description: [a, b]'),
      ...headed('comment', 'description: fix #12 now'),
      ...headed('twice', 'description: first\ndescription: last'),
      ...headed('spelling', 'Description: Capital\ndisable_model_invocation: true\ndisableModelInvocation: true'),
      ...headed('junk', 'description: Junk\nuser-invocable: maybe'),
      ...headed(
        'portable',
        'description: Portable\nlicense: LICENSE-TEXT\ncompatibility: NEEDS-TEXT\nmetadata:\n  tier: META-TEXT',
      ),
      ...rawSkill('bare', `${marker('bare')}\n`),
      ...settings(NO_BUNDLED),
    },
    steps: [
      {
        say: '/broken',
        claude: invoking('portable', 'bare'),
        expect: [
          control({ described: ['portable'] }),
          claim(
            'frontmatter.malformed',
            since('2.1.186', docs('skills', 'skill-not-triggering')),
            'With malformed YAML a skill can still be typed, and its fields are lost.',
            shows([marker('broken')], ['LOST-unclosed']),
            { effect: 'medium', counter: replacing('"LOST-unclosed\ndisable-model-invocation: true', 'LOST-unclosed') },
          ),
          claim(
            'frontmatter.malformed-is-logged',
            docs('skills', 'skill-not-triggering'),
            'The debug log shows the error in a malformed header.',
            { in: 'log', ...shows(['Failed to parse YAML frontmatter']) },
            { effect: 'low', counter: allOf(replacing('LOST-unclosed', 'closed"'), without('Use when: ')) },
          ),
          claim(
            'frontmatter.malformed-is-exposed',
            inNovember(FRONTMATTER),
            'A malformed header loses `disable-model-invocation` too, so Claude is offered the skill.',
            { description: { broken: 'First line of broken' } },
            { effect: 'better', counter: replacing('LOST-unclosed', 'closed"') },
          ),
          claim(
            'frontmatter.colon',
            changelog('2.1.69'),
            'A description may hold an unquoted colon.',
            {
              description: { colon: 'Use when: a, b: c' },
            },
            { effect: 'high', counter: replacing('description: Use when: a', 'description: "Use when: a') },
          ),
          claim(
            'frontmatter.repaired',
            observed,
            'A value that is not valid YAML, such as an unclosed bracket, is taken as text.',
            { description: { bracket: '[unclosed' } },
            { effect: 'low', counter: replacing('[unclosed', '[unclosed]') },
          ),
          claim(
            'frontmatter.crlf',
            observed,
            'A header with Windows line ends is read.',
            {
              description: { crlf: 'Saved on Windows' },
            },
            { effect: 'high', counter: replacing('\r\n', '\r') },
          ),
          claim(
            'frontmatter.crlf-colon',
            changelog('2.1.69'),
            'An unquoted colon works in a file with Windows line ends too.',
            { description: { 'crlf-colon': 'Use when: saved on Windows' } },
            {
              effect: 'medium',
              counter: replacing('\r\n', '\r'),
              instead: {
                does: 'The header is lost, and the first line of the body is the description.',
                expect: { description: { 'crlf-colon': 'Text' } },
              },
            },
          ),
          claim(
            'frontmatter.bom',
            changelog('2.1.239'),
            'A file may start with a UTF-8 byte order mark.',
            {
              description: { bom: 'After a mark' },
            },
            {
              effect: 'medium',
              counter: replacing('\ufeff', '\u200b'),
              instead: {
                does: 'The header is taken for text, and the description is `---`.',
                expect: { description: { bom: '---' } },
              },
            },
          ),
          claim(
            'frontmatter.tabs',
            observed,
            'Tabs may follow a colon and indent a line.',
            {
              description: { tabs: 'After a tab' },
            },
            { effect: 'low', counter: replacing('description:\t', 'description:') },
          ),
          claim(
            'frontmatter.must-be-first',
            inNovember(FRONTMATTER),
            'A header after a blank line is no header: its fields are ignored.',
            { description: { late: '---' } },
            { effect: 'better', counter: replacing('\n---\ndescription: Too late', '---\ndescription: Too late') },
          ),
          claim(
            'frontmatter.late-is-exposed',
            inNovember(FRONTMATTER),
            'A header after a blank line loses `disable-model-invocation` too, so Claude is offered the skill.',
            { listed: ['late-hidden'] },
            {
              effect: 'better',
              counter: replacing(`\n---\n${HIDE}`, `---\n${HIDE}`),
              instead: {
                does: 'That one field counts, and hides the skill from Claude.',
                expect: { unlisted: ['late-hidden'], description: { late: '---' } },
              },
            },
          ),
          claim(
            'frontmatter.number',
            changelog('2.1.47'),
            'A description that is a number is read as text.',
            {
              description: { number: '42' },
            },
            { effect: 'low', counter: replacing('description: 42', 'description: [42]') },
          ),
          claim(
            'frontmatter.odd-values',
            observed,
            'A list is no description, ` #` starts a comment, and of a repeated key the last counts.',
            { description: { list: 'First line of list', comment: 'fix', twice: 'last' } },
            {
              effect: 'neutral',
              counter: allOf(
                replacing('[a, b]', 'a, b'),
                replacing('fix #12', 'fix#12'),
                without('\ndescription: last'),
              ),
            },
          ),
          claim(
            'frontmatter.key-spelling',
            inNovember(FRONTMATTER),
            'A key in another case or with underscores is silently ignored.',
            {
              description: { spelling: 'First line of spelling' },
            },
            { effect: 'better', counter: replacing('Description:', 'description:') },
          ),
          claim(
            'frontmatter.portable-fields',
            docs('skills', 'using-skill-frontmatter-outside-claude-code'),
            '`license`, `compatibility` and `metadata` are accepted, and nothing is done with them.',
            shows([marker('portable')], ['LICENSE-TEXT', 'NEEDS-TEXT', 'META-TEXT']),
            { effect: 'low', counter: replacing('license:', 'when_to_use:') },
          ),
          claim(
            'frontmatter.optional',
            FRONTMATTER,
            'A skill needs no frontmatter at all.',
            { invoked: ['bare'] },
            { effect: 'medium', counter: { none: 'It names no cause: any skill that runs would meet it.' } },
          ),
        ],
      },
      {
        say: '/junk',
        expect: claim(
          'frontmatter.junk-is-false',
          observed,
          'A boolean field with an unknown value is false, whatever its default.',
          { refused: ['junk'] },
          { effect: 'neutral', counter: without('\nuser-invocable: maybe') },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'Three dashes in a description',
    files: { ...headed('dashes', `description: one --- two\n${HIDE}`), ...skill('plain') },
    steps: [
      {
        say: 'hello',
        expect: [
          control({ listed: ['plain'] }),
          claim(
            'frontmatter.inline-dashes',
            FRONTMATTER,
            'A header runs to its closing `---` marker, whatever dashes its values hold.',
            { unlisted: ['dashes'] },
            {
              effect: 'high',
              counter: replacing('one --- two\ndisable', 'one\n---\ntwo\ndisable'),
              instead: {
                does: 'The header ends at the dashes: the description is cut there, and the fields after it are lost.',
                expect: { description: { dashes: 'one' } },
              },
            },
          ),
        ],
      },
    ],
  })),
];
