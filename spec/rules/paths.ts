import { proviso } from '../judging/clause.ts';
import { replacing, without, withStep } from '../judging/counter-cases.ts';
import { changelog, docs, examples, invariant, observed, type Rule, racy, statedAt } from '../judging/rule.ts';
import { control, skill, skillText } from '../language/authoring.ts';
import { callsAfterMatch, listingsBeforeMatch } from './cases/waiting-skills.ts';
import { FRONTMATTER, inNovember } from './sections.ts';

export const rules: Rule[] = [
  invariant({
    id: 'paths.activation',
    claim:
      'A skill with `paths` is not listed until Claude works with a matching file, and can be invoked from then on.',
    source: FRONTMATTER,
    effect: 'medium',
    witness: {
      title: 'A skill for one kind of file',
      files: {
        ...skill('plain'),
        ...skill('typed', { header: 'paths: "**/*.ts"' }),
        'src/main.ts': 'text',
        'notes.txt': 'text',
      },
      steps: [
        { say: 'another file', claude: [{ read: 'notes.txt' }] },
        { say: 'a matching file', claude: [{ read: 'src/main.ts' }, { skill: 'typed' }] },
      ],
    },
    cases: callsAfterMatch,
    holds: ({ event }) => event.outcome !== 'refused',
    proof: ({ file, matchedAt }) => ({
      causes: [matchedAt],
      expected: `${file.name} runs, since a file matched`,
      seen: 'a refusal',
    }),
    and: [
      proviso({
        cases: listingsBeforeMatch,
        holds: (skill) => !skill.isListed,
        proof: ({ name }) => ({ expected: `${name} is not listed yet`, seen: 'it is' }),
      }),
    ],
  }),
  ...examples((claim) => ({
    title: 'The forms of paths, and what counts as a match',
    files: {
      ...skill('commas', { header: 'paths: docs/*.md, *.rb' }),
      ...skill('list', { header: 'paths:\n  - "*.none"\n  - "src/*.{c,h}"' }),
      ...skill('catted', { header: 'paths: "*.sql"' }),
      ...skill('everything', { header: 'paths: "**"' }),
      ...skill('outside', { header: 'paths: "**/*.go"' }),
      '<above>/other/main.go': 'text',
      'deep/app.rb': 'text',
      'data.sql': 'text',
    },
    steps: [
      {
        say: 'hello',
        expect: [
          control({ unlisted: ['commas', 'list', 'catted'] }),
          claim(
            'paths.everything',
            observed,
            'A skill whose `paths` is `**` is listed from the start.',
            {
              listed: ['everything'],
            },
            { effect: 'neutral', counter: replacing('"**"', '"**/*.none"') },
          ),
        ],
      },
      {
        say: '/commas',
        expect: claim(
          'paths.typing-ignores-them',
          statedAt('https://github.com/anthropics/claude-code/issues/49835'),
          'Typing a skill runs it whether or not a file has matched its `paths`.',
          { invoked: ['commas'] },
          {
            effect: 'medium',
            counter: without('paths: docs/*.md, *.rb'),
            pastRace: { mode: 'terminal', until: '2.1.236' },
            instead: {
              does: 'Until a file has matched, typing the name does not run the skill.',
              expect: { refused: ['commas'] },
            },
          },
        ),
      },
      {
        say: 'work',
        claude: [
          { read: 'deep/app.rb' },
          { write: 'src/new.h' },
          { bash: 'cat data.sql' },
          { read: '<above>/other/main.go' },
        ],
      },
      {
        say: 'a turn later',
        expect: [
          claim(
            'paths.forms',
            FRONTMATTER,
            '`paths` takes a string with commas or a YAML list, and a read or a write can match.',
            { listed: ['commas', 'list'] },
            { effect: 'medium', counter: withStep(3, { say: 'other files', claude: [{ write: 'src/new.txt' }] }) },
          ),
          claim(
            'paths.not-on-shell',
            observed,
            'A shell command that reads a matching file activates nothing.',
            {
              listed: ['commas'],
              unlisted: ['catted'],
            },
            {
              effect: 'better',
              counter: withStep(3, { say: 'work', claude: [{ read: 'deep/app.rb' }, { read: 'data.sql' }] }),
            },
          ),
          claim(
            'paths.only-inside',
            inNovember(FRONTMATTER),
            'A file outside the working directory matches no pattern.',
            { listed: ['commas'], unlisted: ['outside'] },
            { effect: 'neutral', counter: replacing('<above>/other/main.go', 'other/main.go') },
          ),
        ],
      },
    ],
  })),
  ...examples((claim) => {
    const kinds = ['css', 'rb', 'sql'];
    const reads = kinds.map((kind) => ({ read: `file.${kind}` }));
    return {
      title: 'Several kinds of file are read at once',
      files: Object.assign(
        {},
        ...kinds.map((kind) => ({ ...skill(kind, { header: `paths: "*.${kind}"` }), [`file.${kind}`]: 'text' })),
      ),
      steps: [
        { say: 'all at once', claude: [{ parallel: reads }] },
        {
          say: 'a turn later',
          expect: claim(
            'paths.parallel-reads',
            racy(4, FRONTMATTER),
            'Files that Claude reads in one reply each activate the skills that they match.',
            { listed: kinds },
            {
              effect: 'medium',
              counter: withStep(1, { say: 'no read' }),
              instead: kinds.map((kind) => ({
                does: 'Some of the skills stay unlisted until their files are read again.',
                expect: { unlisted: [kind] },
              })),
            },
          ),
        },
        ...reads.map((read) => ({ say: 'one by one', claude: [read] })),
        { say: 'a turn later', expect: control({ listed: kinds }) },
      ],
    };
  }),
  ...examples((claim) => ({
    title: "A plugin's skill with paths",
    files: {
      '<above>/kit/skills/tool/SKILL.md': skillText('tool', 'paths: "*.none"'),
      '<above>/kit/skills/plain/SKILL.md': skillText('plain'),
    },
    args: ['--plugin-dir', '<sandbox:above>/kit'],
    steps: [
      {
        say: 'hello',
        expect: [
          control({ listed: ['kit:plain'] }),
          claim(
            'paths.on-plugin-skill',
            docs('skills', 'using-skill-frontmatter-outside-claude-code'),
            "A plugin's skill may use every field, so its `paths` hold it back too.",
            { unlisted: ['kit:tool'] },
            {
              effect: 'low',
              counter: without('paths: "*.none"'),
              instead: { does: 'It is listed from the start.', expect: { listed: ['kit:tool'] } },
            },
          ),
        ],
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'A nested skill with paths',
    files: {
      ...skill('inner', { folder: 'pkg', header: 'paths: lib/*.js' }),
      ...skill('plain', { folder: 'pkg' }),
      'pkg/other.txt': 'text',
    },
    steps: [
      { say: 'a file that does not match', claude: [{ read: 'pkg/other.txt' }] },
      {
        say: 'a turn later',
        expect: [
          control({ listed: ['plain'] }),
          claim(
            'paths.on-nested-skill',
            FRONTMATTER,
            'A nested skill with `paths` waits for a matching file too.',
            {
              unlisted: ['inner'],
            },
            {
              effect: 'low',
              counter: without('paths: lib/*.js'),
              instead: {
                does: 'It is listed as soon as any file in its folder is read.',
                expect: { listed: ['inner'] },
              },
            },
          ),
        ],
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'A pattern with an unclosed bracket',
    files: { ...skill('typed', { header: 'paths:\n  - "[z-a"\n  - "[z-a]"\n  - "*.ts"' }), 'main.ts': 'FILE-TEXT' },
    steps: [
      {
        say: 'a matching file',
        claude: [{ read: 'main.ts' }, { skill: 'typed' }],
        expect: claim(
          'paths.malformed-bracket',
          changelog('2.1.207'),
          "A malformed bracket in `paths` breaks neither the reading of files nor the skill's other patterns.",
          { outcomes: ['ran', 'loaded'] },
          {
            effect: 'high',
            counter: replacing('*.ts', '*.none'),
            instead: { does: 'Reading any file fails.', expect: { outcomes: ['failed', 'refused'] } },
          },
        ),
      },
    ],
  })),
];
