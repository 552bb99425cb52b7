import { withFiles, withStep } from '../judging/counter-cases.ts';
import { changelog, docs, examples, observed, type Rule } from '../judging/rule.ts';
import { control, invoking, marker, shows, skill } from '../language/authoring.ts';

export const rules: Rule[] = [
  ...examples((claim) => ({
    title: 'A rewind to the first message',
    terminal: true,
    files: { ...skill('tidy'), ...skill('undone') },
    steps: [
      { say: 'FIRST-MESSAGE', claude: invoking('tidy', 'undone'), expect: control({ listed: ['tidy'] }) },
      { rewind: 'FIRST-MESSAGE' },
      {
        say: 'SECOND-MESSAGE',
        claude: invoking('tidy'),
        expect: [
          control({ count: { 'FIRST-MESSAGE': 0 } }),
          claim(
            'rewind.listing-returns',
            changelog('2.1.301'),
            'After a rewind to the first message, Claude is told of the skills again.',
            { listed: ['tidy'] },
            {
              effect: 'high',
              counter: withFiles(skill('tidy', { header: 'disable-model-invocation: true' })),
              instead: {
                does: 'The listing goes with the first message, and Claude is told of no skill.',
                expect: { unlisted: ['tidy', 'undone'] },
              },
            },
          ),
          claim(
            'rewind.removes-text',
            docs('checkpointing', 'rewind-and-summarize'),
            'A rewind takes away the text of the skills that were invoked after that point.',
            { count: { [marker('undone')]: 0 } },
            { effect: 'medium', counter: withStep(2, { say: 'no rewind' }) },
          ),
          claim(
            'rewind.repeat-loads-again',
            observed,
            'A skill whose text a rewind took away is loaded in full when it is next invoked.',
            { outcomes: ['loaded'] },
            { effect: 'high', counter: withStep(2, { say: 'no rewind' }) },
          ),
        ],
      },
      { say: 'more' },
      { compact: 'manual' },
      {
        say: 'carry on',
        expect: claim(
          'rewind.compaction-restores-undone',
          observed,
          'A skill whose invocation was rewound comes back with the next compaction.',
          shows([marker('undone')]),
          { effect: 'better', counter: withStep(1, { say: 'FIRST-MESSAGE' }) },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'A forked session',
    files: skill('tidy'),
    steps: [
      { say: '/tidy' },
      { restart: 'fork' },
      {
        say: 'carry on',
        expect: claim(
          'resume.fork-keeps-text',
          docs('sessions', 'branch-a-session'),
          'A session that is forked with `--fork-session` has the text of the skills invoked so far.',
          { count: { [marker('tidy')]: 1 } },
          { effect: 'high', counter: withStep(2, { restart: 'fresh' }) },
        ),
      },
    ],
  })),
];
