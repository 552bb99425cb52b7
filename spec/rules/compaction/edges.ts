import { replacing, withFiles, withStep } from '../../judging/counter-cases.ts';
import { article, changelog, examples, observed, type Rule, since, statedAt } from '../../judging/rule.ts';
import {
  control,
  invoking,
  marker,
  NO_BUNDLED,
  settings,
  shows,
  skill,
  skillOfLength,
} from '../../language/authoring.ts';
import { inNovember, LIFECYCLE, SURVIVAL } from '../sections.ts';

const FULL = ['one', 'two', 'three', 'four', 'five', 'six'];
const fullSkills = Object.assign({}, ...FULL.map((name) => skillOfLength(name, 20_000)));

const HALVED = replacing('20000', '10000');

export const rules: Rule[] = [
  ...examples((claim) => ({
    title: 'Six full skills, the oldest of them used most',
    files: { ...fullSkills, ...settings(NO_BUNDLED) },
    steps: [
      { say: 'one, again and again', claude: invoking('one', 'one', 'one', 'two') },
      { say: 'the rest in one reply', claude: [{ parallel: invoking('three', 'four', 'five', 'six') }] },
      { compact: 'manual' },
      {
        say: 'carry on',
        expect: [
          control({ whole: ['six'] }),
          claim(
            'compaction.five-full-skills',
            article,
            'Of skills that fill the cap, five return.',
            {
              count: { 'END-': 5 },
            },
            { effect: 'neutral', counter: HALVED },
          ),
          claim(
            'compaction.recency-not-frequency',
            since('2.1.98', LIFECYCLE),
            'The skill that goes is the one invoked longest ago, however often it was used.',
            { dropped: ['one'] },
            { effect: 'neutral', counter: withStep(1, { say: 'the other way round', claude: invoking('two', 'one') }) },
          ),
          claim(
            'compaction.drop-is-silent',
            statedAt('https://github.com/anthropics/claude-code/issues/96168'),
            'Claude is not told that a skill was dropped.',
            {
              in: 'messages',
              count: { 'skills/one': 0, 'Skill: one': 0, '/one': 0, 'left out to save room': 0 },
            },
            {
              effect: 'better',
              counter: HALVED,
              instead: {
                does: 'On current models, Claude is told which skills were left out.',
                expect: shows(['left out to save room']),
              },
            },
          ),
          claim(
            'compaction.dropped-stays-listed',
            since('2.1.304', inNovember(SURVIVAL)),
            'A skill that was dropped is still listed, with its description.',
            { described: ['one'] },
            {
              effect: 'medium',
              counter: withFiles(settings({ ...NO_BUNDLED, skillOverrides: { one: 'name-only' } })),
              instead: {
                does: 'It is gone from the context altogether, since no listing follows a compaction.',
                expect: { unlisted: ['one'] },
              },
            },
          ),
        ],
      },
      { say: 'a repeat that adds no text, then the dropped one', claude: invoking('two', 'one') },
      { compact: 'auto' },
      {
        say: 'carry on',
        expect: [
          claim(
            'compaction.repeat-makes-newest',
            since('2.1.202', LIFECYCLE),
            'A repeat that adds no text still makes its skill the most recent.',
            { whole: ['two'] },
            { effect: 'medium', counter: withStep(5, { say: 'no repeat', claude: invoking('one') }) },
          ),
          claim(
            'compaction.order-within-reply',
            observed,
            'Of the calls in one reply, the first is the oldest.',
            {
              dropped: ['three'],
              whole: ['four'],
            },
            {
              effect: 'neutral',
              counter: withStep(2, {
                say: 'in another order',
                claude: [{ parallel: invoking('four', 'three', 'five', 'six') }],
              }),
            },
          ),
        ],
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'Where the cut falls',
    files: {
      ...skill('prose', {
        body: [{ fill: 19_000 }, '\n\nLAST-PARAGRAPH ', { fill: 3_000, with: 'unbroken ' }, 'ITS-END\n\n'],
      }),
      ...skill('chinese', { body: [{ fill: 15_000, with: '技能在压缩之后是否还在。' }, 'PAST-THE-CAP'] }),
      ...skill('edited'),
    },
    steps: [
      { say: '/prose' },
      { say: '/chinese', claude: invoking('edited') },
      { write: skill('edited', { body: 'SECOND-edited.' }) },
      { compact: 'manual' },
      {
        say: 'carry on',
        expect: [
          control({ cut: ['prose'] }),
          claim(
            'compaction.cut-ignores-paragraphs',
            observed,
            'The cut falls at the count, in the middle of a paragraph.',
            shows(['LAST-PARAGRAPH'], ['ITS-END']),
            { effect: 'neutral', counter: replacing('19000', '15000') },
          ),
          claim(
            'compaction.counts-characters',
            observed,
            'The tokens are characters divided by four, so 15,000 Chinese characters, about twice the cap in real tokens, stay whole.',
            { whole: ['chinese'] },
            { effect: 'neutral', counter: replacing('15000', '21000') },
          ),
          claim(
            'compaction.as-rendered-then',
            LIFECYCLE,
            'What returns is the text as it was invoked, whatever the file says now.',
            shows([marker('edited')], ['SECOND-edited.']),
            { effect: 'low', counter: withFiles(skill('edited', { body: 'SECOND-edited.' })) },
          ),
        ],
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'A question that was put to a skill, then a compaction',
    files: skill('lookup'),
    steps: [
      { say: '/lookup OLD-QUESTION', expect: control({ count: { 'ARGUMENTS: OLD-QUESTION': 1 } }) },
      { say: 'another matter' },
      { compact: 'auto' },
      {
        say: 'a new question',
        expect: [
          claim(
            'compaction.old-arguments-stay-out',
            statedAt('https://github.com/anthropics/claude-code/issues/50724'),
            'The arguments of an old invocation do not come back with a compaction.',
            shows([], ['ARGUMENTS: OLD-QUESTION']),
            {
              effect: 'low',
              instead: {
                does: 'The skill comes back as it was rendered, with the arguments at its end.',
                expect: shows([marker('lookup'), 'ARGUMENTS: OLD-QUESTION']),
              },
            },
          ),
          claim(
            'compaction.marked-as-earlier',
            changelog('2.1.119'),
            'The skills that return are marked as earlier ones, which Claude is not to run again.',
            shows([marker('lookup'), 'Do NOT re-execute']),
            { effect: 'medium', counter: withStep(3, { say: 'no compaction' }) },
          ),
        ],
      },
    ],
  })),
];
