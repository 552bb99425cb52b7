import { invoking, rawSkill, skill } from '../../../spec/language/authoring.ts';

const HIDE = 'disable-model-invocation';
const skills = (texts) => Object.assign({}, ...Object.entries(texts).map(([name, text]) => rawSkill(name, text)));
const each = (values, write) =>
  skills(Object.fromEntries(Object.entries(values).map(([name, value]) => [name, write(value)])));
const described = (texts) => each(texts, (text) => `---\ndescription: ${text}\n---\nText\n`);
const budget = (characters) => ({ SLASH_COMMAND_TOOL_CHAR_BUDGET: String(characters) });
const within = (characters, description, ...calls) => [
  { restart: 'fresh', env: budget(characters) },
  { say: 'hello', claude: invoking(...calls), expect: { description } },
];
const x = (length) => 'x'.repeat(length);

/** What builds do from 2.1.359 on. */
export const LATE_BUILDS = {
  'where a description is cut': {
    files: described({
      a: `${x(10)} ${x(30)}`,
      b: `${x(11)}  ${x(30)}`,
      c: `x${'技能'.repeat(20)}`,
      d: '👩‍🔬'.repeat(20),
      e: `${x(12)} ${x(6)} ${x(30)}`,
    }),
    env: budget(129),
    steps: [{ say: 'hello', expect: { description: { a: `${x(10)} ${x(8)}…`, b: `${x(11)}…`, e: `${x(12)}…` } } }],
  },
  'how the room in a listing is shared': {
    files: described({ a: '1x', b: x(30), c: x(30) }),
    steps: [
      { say: 'hello' },
      ...within(26, { a: '1x', b: '' }),
      ...within(27, { a: '1x', b: 'xxx…' }, 'c'),
      ...within(58, { b: `${x(8)}…`, c: x(30) }),
      ...within(42, { b: `${x(10)}…`, c: `${x(10)}…` }),
    ],
  },
  'the deny rules of a settings file with a stray comma': {
    files: {
      ...skill('a'),
      ...skill('b'),
      '.claude/settings.json': '{"skillOverrides": {"b": "off"}, "permissions": {"deny": ["Skill(a)"]},}',
    },
    steps: [{ say: 'hello', claude: invoking('a', 'b'), expect: { refused: ['a'], invoked: ['b'] } }],
  },
  'a late header that hides its skill': {
    files: {
      ...each(
        {
          yes: `${HIDE}: yes`,
          no: `${HIDE}: false`,
          nested: `metadata:\n  ${HIDE}: true`,
          broken: `description: "x\n${HIDE}: maybe`,
          'broken-word': `description: "x\n${HIDE}: no`,
          'broken-no': `description: "x\n${HIDE}: false`,
        },
        (header) => `\n---\n${header}\n---\nText\n`,
      ),
      ...skills({ unclosed: `\n---\n${HIDE}: true\nText\n`, titled: `# Title\n---\n${HIDE}: true\n---\nText\n` }),
    },
    steps: [
      {
        say: '/yes',
        claude: invoking('broken'),
        expect: { listed: ['no', 'nested', 'unclosed', 'titled'], unlisted: ['yes', 'broken'], refused: ['broken'] },
      },
    ],
  },
};
