import { control, marker, NO_BUNDLED, rawSkill, settings, shows, skillText } from '../../authoring.ts';
import { firstContext } from '../../facts/moments.ts';
import { isOpen, soleSkill } from '../../facts/world.ts';
import { article, examples, invariant, observed, type Rule } from '../../rule.ts';
import type { Content, Scenario } from '../../scenario.ts';
import type { Trace } from '../../trace.ts';
import { FRONTMATTER, LISTING } from '../sections.ts';

const CAP = 1_536;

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

interface Entry {
  name: string;
  /** The description and `when_to_use`, as written. */
  parts: string[];
  seen: string | undefined;
  index: number;
}

/** The plain skills of the first listing. Builds treat markup and line breaks in a description differently. */
function entriesOf(trace: Trace): Entry[] {
  const first = firstContext(trace);
  if (!first?.event.descriptions) return [];
  const { world, event, index } = first;
  return world.skills.flatMap((file) => {
    const parts = [file.header?.description, file.header?.when_to_use].filter(
      (part, place) => place === 0 || part !== undefined,
    );
    const isPlain = parts.every(
      (part) => typeof part === 'string' && /^\S[^<>\n]*$/.test(part) && part === part.trim(),
    );
    if (!isPlain || file.place !== 'start' || !soleSkill(world, file.name) || !isOpen(world, file)) return [];
    return { name: file.name, parts: parts as string[], seen: event.descriptions?.get(file.name), index };
  });
}

/** What the words between the two parts may add. */
const JOINER = 5;

function budgetOf(trace: Trace): number | undefined {
  const world = firstContext(trace)?.world;
  const budget = Number(world?.setup.env.SLASH_COMMAND_TOOL_CHAR_BUDGET);
  return budget > 0 && world?.settings.disableBundledSkills ? budget : undefined;
}

export const rules: Rule[] = [
  invariant({
    id: 'listing.description',
    claim: "The listing gives a skill's description, followed by its `when_to_use`.",
    source: FRONTMATTER,
    witness,
    judge(trace, tally) {
      if (firstContext(trace)?.world.settings.skillListingMaxDescChars) return;
      for (const { name, parts, seen, index } of entriesOf(trace)) {
        if (!seen || parts.join('').length + JOINER * (parts.length - 1) > CAP) continue;
        tally.check(seen.startsWith(parts[0] ?? '') && seen.endsWith(parts.at(-1) ?? ''), () => ({
          events: [index],
          expected: `${name} is described as in its file`,
          seen: 'another text',
        }));
      }
    },
  }),
  invariant({
    id: 'listing.description-cap',
    claim: 'A description and its `when_to_use` together are cut at 1,536 characters.',
    source: FRONTMATTER,
    since: '2.1.105',
    witness,
    judge(trace, tally) {
      if (firstContext(trace)?.world.settings.skillListingMaxDescChars) return;
      for (const { name, parts, seen, index } of entriesOf(trace)) {
        if (!seen || parts.join('').length <= CAP) continue;
        tally.check(seen.length === CAP && seen.startsWith(parts[0]?.slice(0, CAP - JOINER) ?? ''), () => ({
          events: [index],
          expected: `the first ${CAP} characters for ${name}`,
          seen: String(seen.length),
        }));
        tally.measure('characters kept of a long description', seen.length);
      }
    },
  }),
  invariant({
    id: 'listing.every-name',
    claim: 'However tight the budget, the listing names every skill.',
    source: LISTING,
    witness: budgetWitness,
    judge(trace, tally) {
      const entries = entriesOf(trace);
      if (entries.every(({ parts, seen }) => seen?.startsWith(parts[0]?.slice(0, 20) ?? '')))
        return tally.unknown('the listing was within its budget');
      for (const { name, seen, index } of entries) {
        tally.check(seen !== undefined, () => ({ events: [index], expected: `${name} is listed`, seen: 'it is not' }));
      }
      tally.measure('descriptions kept', entries.filter(({ seen }) => seen).length);
    },
  }),
  invariant({
    id: 'listing.within-budget',
    claim: 'Descriptions are given up until the listing fits the budget that `SLASH_COMMAND_TOOL_CHAR_BUDGET` sets.',
    source: LISTING,
    witness: budgetWitness,
    judge(trace, tally) {
      const [budget, entries] = [budgetOf(trace), entriesOf(trace)];
      if (budget === undefined) return tally.unknown('no budget was set');
      const wanted = entries.reduce((sum, { parts }) => sum + Math.min(CAP, parts.join('').length), 0);
      const used = entries.reduce((sum, { name, seen = '' }) => sum + name.length + seen.length, 0);
      const [first] = entries.filter(({ seen }) => seen);
      // A listing with no description at all would fit any budget.
      if (!first || wanted <= budget) return tally.unknown('the budget left all descriptions, or none');
      tally.check(used <= budget, () => ({
        events: [first.index],
        expected: `at most ${budget} characters`,
        seen: String(used),
      }));
    },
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
      '<above>/kit/skills/bare/SKILL.md': 'Only a body',
      '<above>/kit/skills/told/SKILL.md': skillText('told'),
    },
    args: ['--plugin-dir', '<sandbox:above>/kit'],
    steps: [
      {
        say: '/some/path is broken',
        expect: claim(
          'listing.missing-after-slash',
          observed,
          'A first message that starts with a slash and cannot be a command, such as a path, is sent with no skill listing.',
          { unlisted: ['hyphen'] },
        ),
      },
      {
        say: 'hello',
        expect: [
          control({ described: ['hyphen'] }),
          control({ listed: ['kit:told'] }, 'listing.plugin-without-description'),
          claim(
            'listing.plugin-without-description',
            FRONTMATTER,
            "A plugin's skill is listed even if it has no description.",
            { listed: ['kit:bare'] },
          ),
          claim(
            'listing.fallback-paragraph',
            FRONTMATTER,
            'A skill with no description is listed with the first paragraph of its body.',
            shows(['First line', 'second line'], ['LATER-paragraph.']),
          ),
          claim(
            'listing.fallback-line',
            observed,
            'In place of a description, the first line is used, without its `#` and cut to 100 characters.',
            { description: { heading: 'A heading', 'long-line': `${'x'.repeat(97)}...` } },
          ),
          claim(
            'listing.cap-setting',
            LISTING,
            '`skillListingMaxDescChars` changes the cap on a description.',
            shows(['y'.repeat(195)], ['y'.repeat(201)]),
          ),
          claim(
            'listing.sanitised',
            observed,
            'Angle brackets in a description are escaped, and its line breaks become spaces.',
            { ...shows([], ['a <b> c']), unlisted: ['fake'] },
          ),
          claim('listing.in-system-prompt', article, "Skills' descriptions are part of the system prompt.", {
            in: 'system',
            ...shows(['hyphen: Plain']),
          }),
          claim('frontmatter.when-to-use-spelling', observed, '`when-to-use`, with hyphens, is ignored.', {
            description: { hyphen: 'Plain' },
          }),
        ],
      },
    ],
  })),
];
