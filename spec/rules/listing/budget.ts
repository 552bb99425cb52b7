import { replacing, withSetup, withStep } from '../../judging/counter-cases.ts';
import { examples, observed, type Rule } from '../../judging/rule.ts';
import { control, MILLION, marker, NO_BUNDLED, rawSkill, settings, shows, skill } from '../../language/authoring.ts';
import { SONNET_4_6 } from '../../language/profile.ts';
import type { Content } from '../../language/scenario.ts';
import { LISTING } from '../sections.ts';

/** The last words of a description, which show that it is whole. */
const endOf = (name: string): string => `END-${name}`;

const withDescription = (name: string, length: number): Record<string, Content> =>
  rawSkill(name, [
    '---\ndescription: ',
    { fill: length - endOf(name).length, with: 'x' },
    `${endOf(name)}\n---\n${marker(name)}\n`,
  ]);

const CUT_EVENLY = {
  does: 'The descriptions of unused skills are cut to one length, at a word if they can be, and end in `…`.',
  expect: { described: ['a', 'b', 'c', 'd'], ...shows([endOf('c'), 'x…'], ['a', 'b', 'd'].map(endOf)) },
};

const many = {
  ...Object.assign({}, ...Array.from({ length: 120 }, (_, index) => withDescription(`job${index + 100}`, 400))),
  ...settings(NO_BUNDLED),
};

const fraction = (share: number): string[] => ['--settings', `{"skillListingBudgetFraction":${share}}`];

export const rules: Rule[] = [
  ...examples((claim) => ({
    title: 'Many long descriptions in a window of 200,000',
    files: many,
    args: ['--model', SONNET_4_6],
    steps: [
      {
        say: 'hello',
        expect: claim(
          'listing.budget-size',
          LISTING,
          'The listing budget is 1% of the context window: 2,000 tokens, or 8,000 characters, of the 200,000 of Sonnet 4.6.',
          { listingLength: { min: 7_000, max: 8_000 } },
          { effect: 'medium', counter: withSetup({ args: ['--model', `${SONNET_4_6}[1m]`] }) },
        ),
      },
      { restart: 'fresh', args: ['--model', SONNET_4_6, ...fraction(0.02)] },
      {
        say: 'hello',
        expect: claim(
          'listing.budget-fraction',
          LISTING,
          '`skillListingBudgetFraction: 0.02` doubles the budget, to 16,000 characters on Sonnet 4.6.',
          { listingLength: { min: 15_000, max: 16_000 } },
          { effect: 'medium', counter: withStep(2, { restart: 'fresh' }) },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'Many long descriptions in the 1M window',
    files: many,
    provider: 'anthropic',
    args: MILLION,
    steps: [
      {
        say: 'hello',
        expect: [
          claim(
            'listing.budget-of-million',
            LISTING,
            'With the 1M window the listing budget is 10,000 tokens, at three or four characters each.',
            { listingLength: { min: 29_000, max: 40_000 } },
            { effect: 'medium', counter: withSetup({ args: ['--model', SONNET_4_6] }) },
          ),
          claim(
            'listing.three-characters-a-token',
            observed,
            "On the current Opus the listing's budget counts three characters to a token, so the 1M window gives 30,000.",
            { listingLength: { min: 29_000, max: 30_000 } },
            { effect: 'neutral', counter: withSetup({ args: ['--model', `${SONNET_4_6}[1m]`] }) },
          ),
        ],
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'A budget from both a setting and a variable',
    files: many,
    args: fraction(0.02),
    env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: '3000' },
    steps: [
      {
        say: 'hello',
        expect: [
          claim(
            'listing.variable-over-fraction',
            observed,
            '`SLASH_COMMAND_TOOL_CHAR_BUDGET` beats `skillListingBudgetFraction`.',
            { listingLength: { min: 2_000, max: 3_000 } },
            { effect: 'neutral', counter: withSetup({ env: {} }) },
          ),
          claim(
            'listing.budget-warning',
            LISTING,
            'A listing over its budget writes a warning to the debug log.',
            {
              in: 'log',
              ...shows(['over budget']),
            },
            { effect: 'low', counter: replacing('3000', '300000') },
          ),
        ],
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'Which descriptions a tight budget keeps',
    files: {
      ...withDescription('a', 400),
      ...withDescription('b', 900),
      ...withDescription('c', 100),
      ...withDescription('d', 400),
      ...settings(NO_BUNDLED),
    },
    env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: '519' },
    steps: [
      {
        say: 'hello',
        expect: [
          control({ described: ['a'] }),
          control(shows([], [endOf('d')]), 'listing.least-used-go-first'),
          claim(
            'listing.whole-or-nothing',
            observed,
            'Over its budget, the listing gives each description whole or not at all.',
            { undescribed: ['b', 'd'], ...shows([endOf('a')]) },
            { effect: 'neutral', counter: replacing('519', '5190'), instead: CUT_EVENLY },
          ),
          claim(
            'listing.budget-exact',
            observed,
            'Whole lines and their line breaks count, and a later short description survives an earlier long one.',
            { described: ['a', 'c'], undescribed: ['b'], listingLength: 519 },
            { effect: 'neutral', counter: replacing('519', '518'), instead: CUT_EVENLY },
          ),
        ],
      },
      { say: '/d' },
      { clear: true },
      {
        say: 'hello',
        expect: claim(
          'listing.least-used-go-first',
          LISTING,
          'The skills that are used most keep their descriptions.',
          shows([endOf('d')], [endOf('a')]),
          { effect: 'medium', counter: withStep(2, { say: 'no skill' }) },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'A budget smaller than the bundled skills',
    files: withDescription('own', 100),
    env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: '1000' },
    steps: [
      {
        say: 'hello',
        expect: [
          control({ listed: ['own', 'loop'] }),
          claim(
            'listing.budget-binds-bundled',
            LISTING,
            'The listing budget holds for all of it, bundled skills included.',
            { listingLength: { max: 1_000 } },
            {
              effect: 'low',
              counter: withSetup({ env: {} }),
              instead: {
                does: 'Bundled skills keep their descriptions past the budget, while your own lose theirs.',
                expect: { described: ['loop'], undescribed: ['own'] },
              },
            },
          ),
        ],
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'Room for one description, and a skill that Claude calls by its label',
    files: { ...skill('first'), ...skill('other', { header: 'name: label' }), ...settings(NO_BUNDLED) },
    env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: '40' },
    steps: [
      {
        say: 'use it',
        claude: [{ skill: 'label' }],
        expect: [
          control({ described: ['first'], ...shows([], ['About other']) }),
          { rule: 'listing.use-by-label-counts', invoked: ['label'] },
        ],
      },
      { clear: true },
      {
        say: 'hello',
        expect: claim(
          'listing.use-by-label-counts',
          observed,
          'A call by its `name` field counts as a use of the skill, when the most used keep their descriptions.',
          { description: { other: 'About other' } },
          {
            effect: 'low',
            counter: withStep(1, { say: 'no skill' }),
            instead: {
              does: 'The call is not counted, and the skill stays without its description.',
              expect: { undescribed: ['other'] },
              step: 3,
            },
          },
        ),
      },
    ],
  })),
];
