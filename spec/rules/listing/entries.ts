import { replacing, withFiles, withSetup } from '../../judging/counter-cases.ts';
import { docs, examples, invariant, NOVEMBER, observed, type Rule, statedAt } from '../../judging/rule.ts';
import { control, marker, NO_BUNDLED, rawSkill, settings, shows, skill, skillText } from '../../language/authoring.ts';
import type { Content, Scenario } from '../../language/scenario.ts';
import {
  DESCRIPTION_CAP as CAP,
  describedEntries,
  type Listing,
  type ListingEntry,
  listings,
} from '../cases/listing-entries.ts';
import { corrected, FRONTMATTER, inNovember, LISTING } from '../sections.ts';

const described = (name: string, description: Parameters<typeof skillText>[2], more = ''): Record<string, Content> =>
  rawSkill(name, ['---\ndescription: ', ...[description ?? []].flat(), `\n${more}---\n${marker(name)}\n`]);

const witness: Scenario = {
  title: 'Descriptions around the cap',
  files: {
    ...described('short', 'Does a short job', 'when_to_use: When it is asked for\n'),
    ...described('at-cap', [{ fill: CAP, with: 'a' }]),
    ...described('over-cap', [{ fill: CAP + 1, with: 'b' }]),
    ...described('combined', [{ fill: 1_000, with: 'c' }], `when_to_use: ${'d'.repeat(600)}\n`),
    ...settings(NO_BUNDLED),
  },
  steps: [{ say: 'hello' }, { say: '/short' }],
};

const budgetWitness: Scenario = {
  title: 'More descriptions than the budget holds',
  files: {
    ...Object.assign(
      {},
      ...[400, 900, 100, 400].map((length, index) => described(`job${index}`, [{ fill: length, with: 'x' }])),
    ),
    ...settings(NO_BUNDLED),
  },
  env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: '900' },
  steps: [{ say: 'hello' }],
};

/** What the words between the two parts may add. */
const JOINER = 5;

const lengthOf = ({ description, whenToUse }: ListingEntry): number => description.length + whenToUse.length;
const wantedBy = ({ entries }: Listing): number =>
  entries.reduce((sum, entry) => sum + Math.min(CAP, lengthOf(entry)), 0);
const usedBy = ({ entries }: Listing): number =>
  entries.reduce((sum, { name, seen = '' }) => sum + name.length + seen.length, 0);
const unnamedIn = ({ entries }: Listing): string[] =>
  entries.flatMap(({ name, seen }) => (seen === undefined ? name : []));

export const rules: Rule[] = [
  invariant({
    id: 'listing.description',
    claim: "The listing gives a skill's description, followed by its `when_to_use`.",
    source: FRONTMATTER,
    effect: 'high',
    witness,
    cases: describedEntries,
    where: (entry) => lengthOf(entry) + (entry.whenToUse ? JOINER : 0) <= CAP,
    holds: ({ seen, description, whenToUse }) =>
      seen.startsWith(description) && seen.endsWith(whenToUse || description),
    proof: ({ name }) => ({ expected: `${name} is described as in its file`, seen: 'another text' }),
  }),
  invariant({
    id: 'listing.description-cap',
    claim: 'A description and its `when_to_use` together are cut at 1,536 characters.',
    source: FRONTMATTER,
    effect: 'medium',
    since: '2.1.105',
    witness,
    cases: describedEntries,
    where: (entry) => lengthOf(entry) > CAP,
    holds: ({ seen, description }) => seen.length === CAP && seen.startsWith(description.slice(0, CAP - JOINER)),
    proof: ({ name, seen }) => ({ expected: `the first ${CAP} characters for ${name}`, seen: String(seen.length) }),
    amounts: ({ seen }) => ({ 'characters kept of a long description': seen.length }),
  }),
  invariant({
    id: 'listing.every-name',
    claim: 'However tight the budget, the listing names every skill.',
    source: LISTING,
    effect: 'high',
    witness: budgetWitness,
    cases: listings,
    where: ({ entries }) =>
      entries.some(({ seen, description }) => !seen?.startsWith(description.slice(0, CAP - JOINER))),
    holds: (listing) => unnamedIn(listing).length === 0,
    proof: (listing) => ({ expected: `${unnamedIn(listing)[0]} is listed`, seen: 'it is not' }),
    amounts: ({ entries }) => ({ 'descriptions kept': entries.filter(({ seen }) => seen).length }),
  }),
  invariant({
    id: 'listing.within-budget',
    claim: 'Descriptions are given up until the listing fits the budget that `SLASH_COMMAND_TOOL_CHAR_BUDGET` sets.',
    source: LISTING,
    effect: 'low',
    witness: budgetWitness,
    cases: listings,
    // A listing with no description at all would fit any budget.
    where: (listing) => wantedBy(listing) > (listing.budget ?? Infinity) && listing.entries.some(({ seen }) => seen),
    holds: (listing) => usedBy(listing) <= (listing.budget ?? Infinity),
    proof: (listing) => ({ expected: `at most ${listing.budget} characters`, seen: String(usedBy(listing)) }),
  }),
  ...examples((claim) => ({
    title: 'Descriptions that are missing, odd or long',
    files: {
      ...rawSkill('paragraph', '---\nname: paragraph\n---\nFirst line\nsecond line\n\nLATER-paragraph.'),
      ...rawSkill('heading', '\n# A heading\n\nLATER-heading.'),
      ...rawSkill('long-line', [{ fill: 300, with: 'x' }]),
      ...described('markup', 'a <b> c'),
      ...described('lines', '|\n  one\n  - fake: two'),
      ...described('hyphen', 'Plain', 'when-to-use: IGNORED\n'),
      ...described('capped', [{ fill: 300, with: 'y' }]),
      ...settings({ ...NO_BUNDLED, skillListingMaxDescChars: 200 }),
    },
    steps: [
      {
        say: '/some/path is broken',
        expect: claim(
          'listing.missing-after-slash',
          observed,
          'A first message that starts with a slash and cannot be a command, such as a path, is sent with no skill listing.',
          { unlisted: ['hyphen'] },
          { effect: 'better', counter: replacing('/some/path is', 'some/path is') },
        ),
      },
      {
        say: 'hello',
        expect: [
          control({ described: ['hyphen'] }),
          claim(
            'listing.fallback-paragraph',
            corrected('2.1.267', FRONTMATTER),
            'A skill with no description is listed with the first paragraph of its body.',
            shows(['First line', 'second line'], ['LATER-paragraph.']),
            {
              effect: 'low',
              counter: replacing('name: paragraph', 'description: Given'),
              instead: { does: 'Only the first line is used.', expect: { description: { paragraph: 'First line' } } },
            },
          ),
          claim(
            'listing.fallback-first-line',
            inNovember(FRONTMATTER),
            'A skill with no description is listed with the first line of its body that is not empty.',
            { description: { paragraph: 'First line' } },
            { effect: 'low', counter: replacing('name: paragraph', 'description: Given') },
          ),
          claim(
            'listing.fallback-line',
            observed,
            'A first line that stands for the description loses its `#`, and is cut to 100 characters.',
            { description: { heading: 'A heading', 'long-line': `${'x'.repeat(97)}...` } },
            { effect: 'neutral', counter: replacing('\n# A heading', '---\ndescription: Given\n---\n# A heading') },
          ),
          claim(
            'listing.cap-setting',
            LISTING,
            '`skillListingMaxDescChars` changes the cap on a description.',
            shows(['y'.repeat(195)], ['y'.repeat(201)]),
            { effect: 'low', counter: withFiles(settings(NO_BUNDLED)) },
          ),
          claim(
            'listing.sanitised',
            docs('skills', 'angle-brackets-in-a-skill-description', NOVEMBER),
            'Angle brackets in a description become `&lt;` and `&gt;`.',
            shows(['a &lt;b&gt; c']),
            {
              effect: 'neutral',
              counter: replacing('a <b> c', 'a [b] c'),
              instead: { does: 'They reach Claude as written.', expect: shows(['a <b> c']) },
            },
          ),
          claim(
            'listing.line-breaks',
            observed,
            'A line break in a description becomes a space, so it cannot add an entry to the listing.',
            { listed: ['lines'], unlisted: ['fake'] },
            {
              effect: 'low',
              counter: withFiles(skill('fake')),
              instead: {
                does: 'The line break stays, and the next line reads as an entry of its own.',
                expect: { listed: ['fake'] },
              },
            },
          ),
          claim(
            'listing.in-system-prompt',
            statedAt(
              'https://oltre.dev/articles/why-claude-code-skills-vanish-when-system-prompt-exceeds-limit-1766062082813',
            ),
            "Skills' descriptions are part of the system prompt.",
            {
              in: 'system',
              ...shows(['hyphen: Plain']),
            },
            {
              effect: 'neutral',
              instead: {
                does: 'They come in a message of the conversation.',
                expect: { in: 'messages', ...shows(['hyphen: Plain']) },
              },
            },
          ),
          claim(
            'frontmatter.when-to-use-spelling',
            inNovember(FRONTMATTER),
            '`when-to-use`, with hyphens, is ignored.',
            {
              description: { hyphen: 'Plain' },
            },
            { effect: 'better', counter: replacing('when-to-use', 'when_to_use') },
          ),
        ],
      },
    ],
  })),
  ...examples((claim) => ({
    title: "A plugin's skill with no description",
    files: { '<above>/kit/skills/bare/SKILL.md': 'Only a body', '<above>/kit/skills/told/SKILL.md': skillText('told') },
    args: ['--plugin-dir', '<sandbox:above>/kit'],
    steps: [
      {
        say: 'hello',
        expect: [
          control({ listed: ['kit:told'] }),
          claim(
            'listing.plugin-without-description',
            FRONTMATTER,
            "A plugin's skill is listed even if it has no description.",
            { listed: ['kit:bare'] },
            {
              effect: 'medium',
              counter: withSetup({ args: [] }),
              instead: {
                does: 'It is left out of the listing, so Claude is never told of it.',
                expect: { listed: ['kit:told'], unlisted: ['kit:bare'] },
              },
            },
          ),
        ],
      },
    ],
  })),
];
