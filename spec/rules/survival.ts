import { each, type Moment } from '../facts/moments.ts';
import type { Case } from '../judging/clause.ts';
import { allOf, replacing, withFiles, withSetup, withStep } from '../judging/counter-cases.ts';
import { changelog, docs, examples, invariant, observed, only, type Rule, since, until } from '../judging/rule.ts';
import { control, settings, shows, skill } from '../language/authoring.ts';
import { SONNET_4_6 } from '../language/profile.ts';
import type { Trace } from '../language/trace.ts';
import { corrected, inNovember, SURVIVAL } from './sections.ts';

const others = ['a', 'b', 'c', 'd', 'e', 'f'].map((name) => `${name}.txt`);
const memory = (edition: string): Record<string, string> => ({
  'CLAUDE.md': `${edition}-MEMORY\n\n# Compact Instructions\n\nKEEP-THE-TESTS`,
});
const UNCOMPACTED = withStep(6, { say: 'no compaction' });
const OTHER_FILES = Object.fromEntries(others.map((name) => [name, 'text']));
const READ_MANY = ['pkg/main.ts', ...others].map((read) => ({ read }));
const AMONG_MANY = allOf(withFiles(OTHER_FILES), withStep(1, { say: 'read many', claude: READ_MANY }));
const FILLS = docs('how-claude-code-works', 'when-context-fills-up');

const memoryAt = ({ world }: Moment): unknown => world?.files.get(`${world.setup.start}/CLAUDE.md`);

/** The first turn after each compaction, with a plain CLAUDE.md that has not changed since. */
function turnsAfterCompaction(
  trace: Trace,
): (Case & { compactedAt: number; onDisk: string; texts: readonly string[] })[] {
  return each(trace, 'compact').flatMap((compaction) => {
    const [onDisk, next] = [memoryAt(compaction), each(trace, 'context').find(({ turn }) => turn > compaction.index)];
    if (typeof onDisk !== 'string' || !/^[\w .-]+$/.test(onDisk) || !next?.event.texts || memoryAt(next) !== onDisk)
      return [];
    return { index: next.index, compactedAt: compaction.index, onDisk, texts: next.event.texts };
  });
}

export const rules: Rule[] = [
  invariant({
    id: 'survival.root-memory',
    claim: "From the turn after a compaction, the start folder's CLAUDE.md is there again, as it now is on disk.",
    source: SURVIVAL,
    effect: 'high',
    witness: {
      title: 'CLAUDE.md, edited before a compaction',
      files: { 'CLAUDE.md': 'FIRST-MEMORY' },
      steps: [
        { say: 'one' },
        { write: { 'CLAUDE.md': 'SECOND-MEMORY' }, reload: false },
        { say: 'two' },
        { compact: 'manual' },
        { say: 'three' },
      ],
    },
    cases: turnsAfterCompaction,
    holds: ({ texts, onDisk }) => texts.some((text) => text.includes(onDisk)),
    proof: ({ compactedAt }) => ({
      causes: [compactedAt],
      expected: 'the present text of CLAUDE.md',
      seen: 'an older one, or none',
    }),
  }),
  ...examples((claim) => ({
    title: 'Each kind of instruction through a compaction',
    files: {
      ...memory('FIRST'),
      '.claude/rules/always.md': 'FIRST-RULE',
      '.claude/rules/scoped.md': '---\npaths: "**/*.ts"\n---\nSCOPED-RULE',
      '.claude/output-styles/terse.md': '---\nname: terse\ndescription: Terse\n---\nSTYLE-TEXT',
      'pkg/CLAUDE.md': 'NESTED-MEMORY',
      'pkg/main.ts': 'text',
      '~/notes/MEMORY.md': 'FIRST-AUTO-NOTE',
      // Written last, since builds rank the files that were read by their dates.
      ...OTHER_FILES,
      ...settings({ outputStyle: 'terse', autoMemoryDirectory: '<sandbox:home>/notes' }),
    },
    args: ['--append-system-prompt', 'APPENDED-TEXT'],
    steps: [
      {
        say: 'hello',
        expect: control(shows(['FIRST-RULE', 'FIRST-AUTO-NOTE', 'STYLE-TEXT'], ['SCOPED-RULE', 'NESTED-MEMORY'])),
      },
      {
        write: {
          ...memory('SECOND'),
          '.claude/rules/always.md': 'SECOND-RULE',
          '~/notes/MEMORY.md': 'SECOND-AUTO-NOTE',
        },
        reload: false,
      },
      {
        say: 'read in the package, then six other files',
        claude: READ_MANY,
        expect: [
          control(shows(['SCOPED-RULE', 'NESTED-MEMORY'])),
          claim(
            'survival.memory-edit-waits',
            only('headless', observed),
            'Headless, an edit to CLAUDE.md is not seen before the next compaction.',
            shows(['FIRST-MEMORY'], ['SECOND-MEMORY']),
            {
              effect: 'neutral',
              counter: (scenario) => ({
                ...scenario,
                steps: scenario.steps.toSpliced(2, 0, { say: 'more' }, { compact: 'manual' }),
              }),
            },
          ),
          claim(
            'terminal.memory-edit-is-told',
            only('terminal', observed),
            'In the terminal, Claude is told of the first edit to CLAUDE.md in the next turn, and not of a second.',
            shows(['FIRST-MEMORY', 'SECOND-MEMORY']),
            { effect: 'neutral', counter: withStep(2, { say: 'no edit' }) },
          ),
        ],
      },
      { write: memory('THIRD'), reload: false },
      { say: 'a second edit', expect: { rule: 'terminal.memory-edit-is-told', ...shows([], ['THIRD-MEMORY']) } },
      {
        compact: 'manual',
        focus: 'FOCUS-TEXT',
        expect: [
          claim(
            'survival.compact-focus',
            docs('context-window', 'when-your-context-fills-up'),
            'The text after `/compact` goes into the request for the summary.',
            { in: 'summary', ...shows(['FOCUS-TEXT']) },
            { effect: 'medium', counter: withStep(6, { compact: 'manual' }) },
          ),
          claim(
            'survival.compact-instructions',
            FILLS,
            'CLAUDE.md is in the request for the summary, where the model can heed its Compact Instructions.',
            { in: 'summary', ...shows(['-MEMORY\n\n# Compact Instructions\n\nKEEP-THE-TESTS']) },
            { effect: 'medium', counter: replacing('CLAUDE.md', 'NOTES.md') },
          ),
          claim(
            'survival.summary-inherits-thinking',
            changelog('2.1.198'),
            'The summary is made with thinking if the session has it, and without if not.',
            { in: 'summary', thinking: true },
            { effect: 'low', counter: replacing('MAX_THINKING_TOKENS', 'UNUSED') },
          ),
        ],
      },
      {
        say: 'carry on',
        expect: [
          claim(
            'survival.unscoped-rules',
            SURVIVAL,
            'Rules without `paths` return from disk.',
            shows(['SECOND-RULE']),
            { effect: 'high', counter: replacing('SECOND-RULE', '---\npaths: "**/*.py"\n---\nSECOND-RULE') },
          ),
          claim('survival.auto-memory', SURVIVAL, 'Auto memory returns from disk.', shows(['SECOND-AUTO-NOTE']), {
            effect: 'medium',
            counter: UNCOMPACTED,
          }),
          claim(
            'survival.system-prompt',
            SURVIVAL,
            'The system prompt and the output style are unchanged.',
            shows(['APPENDED-TEXT', 'STYLE-TEXT']),
            { effect: 'high', counter: withSetup({ args: [] }) },
          ),
          claim(
            'survival.scoped-rules',
            SURVIVAL,
            'A rule with `paths` is lost until a matching file is read again.',
            shows([], ['SCOPED-RULE']),
            { effect: 'medium', counter: UNCOMPACTED },
          ),
          claim(
            'survival.nested-memory',
            SURVIVAL,
            'A nested CLAUDE.md is lost until a file in its folder is read again.',
            shows([], ['NESTED-MEMORY']),
            { effect: 'medium', counter: UNCOMPACTED },
          ),
        ],
      },
      {
        say: 'change it and read it again',
        claude: [{ bash: 'touch pkg/main.ts' }, { read: 'pkg/main.ts' }],
        expect: [
          { rule: 'survival.scoped-rules', ...shows(['SCOPED-RULE']) },
          { rule: 'survival.nested-memory', ...shows(['NESTED-MEMORY']) },
        ],
      },
      // The newest models cannot be kept from thinking.
      { restart: 'resume', args: ['--model', SONNET_4_6], env: { MAX_THINKING_TOKENS: '0' } },
      { say: 'without thinking', expect: control({ thinking: false }, 'survival.summary-inherits-thinking') },
      { compact: 'manual', expect: { rule: 'survival.summary-inherits-thinking', in: 'summary', thinking: false } },
    ],
  })),
  ...examples((claim) => ({
    title: 'Old tool output in a window that fills up',
    env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '200000' },
    files: Object.fromEntries(others.map((name) => [name, [`OUTPUT-OF-${name}\n`, { fill: 25_000 }]])),
    steps: [
      {
        say: 'print them',
        claude: others.map((name) => ({ bash: `cat ${name}` })),
        expect: control(shows(['OUTPUT-OF-a.txt'])),
      },
      { say: 'nearly full', usage: 160_000 },
      {
        compact: 'auto',
        expect: claim(
          'survival.tool-output-cleared-first',
          corrected('2.1.241', FILLS),
          'Old tool output is cleared before the conversation is summarised.',
          { in: 'summary', ...shows([], ['OUTPUT-OF-a.txt']) },
          {
            effect: 'low',
            instead: {
              does: 'The oldest output is still whole in the request for the summary.',
              expect: { in: 'summary', ...shows(['OUTPUT-OF-a.txt']) },
            },
          },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'Memory after a write, and in the turn of an automatic compaction',
    files: { 'CLAUDE.md': 'FIRST-MEMORY', 'pkg/CLAUDE.md': 'NESTED-MEMORY' },
    steps: [
      {
        say: 'add a file',
        claude: [{ write: 'pkg/new.txt' }],
        expect: claim(
          'survival.write-loads-memory',
          since('2.1.288', inNovember(SURVIVAL)),
          'Writing a file loads the nested CLAUDE.md of its folder, as reading does.',
          shows(['NESTED-MEMORY']),
          {
            effect: 'medium',
            counter: replacing('pkg/new.txt', 'new.txt'),
            instead: {
              does: 'The file is written without it.',
              expect: { outcomes: ['ran'], ...shows([], ['NESTED-MEMORY']) },
            },
          },
        ),
      },
      { write: { 'CLAUDE.md': 'SECOND-MEMORY' }, reload: false },
      {
        compact: 'auto',
        expect: claim(
          'survival.root-memory-at-once',
          SURVIVAL,
          'CLAUDE.md comes from disk even in the turn in which an automatic compaction happens.',
          shows(['SECOND-MEMORY']),
          {
            effect: 'low',
            counter: withStep(3, { say: 'no compaction' }),
            instead: {
              does: 'That turn still has the text from before the edit.',
              expect: shows(['FIRST-MEMORY'], ['SECOND-MEMORY']),
            },
          },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'A compaction soon after a read',
    files: {
      '.claude/rules/scoped.md': '---\npaths: "**/*.ts"\n---\nSCOPED-RULE',
      'pkg/CLAUDE.md': 'NESTED-MEMORY',
      'pkg/main.ts': 'FILE-TEXT',
    },
    steps: [
      {
        say: 'look',
        claude: [{ read: 'pkg/main.ts' }],
        expect: control(shows(['FILE-TEXT', 'SCOPED-RULE', 'NESTED-MEMORY'])),
      },
      { compact: 'manual' },
      {
        say: 'carry on',
        expect: claim(
          'survival.recent-read-restores',
          observed,
          'Nested memory and scoped rules are back at once if few files were read.',
          shows(['SCOPED-RULE', 'NESTED-MEMORY']),
          { effect: 'low', counter: AMONG_MANY },
        ),
      },
      {
        say: 'and on',
        expect: [
          claim(
            'survival.recent-files-return',
            inNovember(SURVIVAL),
            'After a compaction, the few files that Claude read last are read again.',
            shows(['FILE-TEXT']),
            {
              effect: 'low',
              counter: AMONG_MANY,
              instead: {
                does: 'Claude gets their names without their text.',
                expect: shows(['main.ts'], ['FILE-TEXT']),
              },
            },
          ),
          claim(
            'survival.files-not-read-again',
            since('2.1.345', observed),
            'After a compaction, Claude is not given the text of the files that it had read.',
            shows([], ['FILE-TEXT']),
            {
              effect: 'neutral',
              counter: withStep(2, { say: 'no compaction' }),
              instead: { does: 'The files are read again.', expect: shows(['FILE-TEXT']) },
            },
          ),
        ],
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'A file is read twice',
    files: { 'notes.txt': 'FILE-TEXT' },
    steps: [
      { say: 'look', claude: [{ read: 'notes.txt' }], expect: control({ count: { 'FILE-TEXT': 1 } }) },
      {
        say: 'look again',
        claude: [{ read: 'notes.txt' }],
        expect: claim(
          'survival.repeated-read-counts',
          changelog('2.1.317'),
          'A second read of an unchanged file is a read like any other, and gives its text again.',
          { count: { 'FILE-TEXT': 2 } },
          {
            effect: 'neutral',
            counter: withStep(2, { say: 'no read' }),
            instead: {
              does: 'Claude gets a note that the file is unchanged.',
              expect: { count: { 'FILE-TEXT': 1, unchanged: { min: 1 } } },
            },
          },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'The listing after a compaction',
    files: skill('unused'),
    steps: [
      { say: 'one', expect: control({ described: ['unused'] }) },
      { say: 'two' },
      { compact: 'manual' },
      {
        say: 'carry on',
        expect: [
          claim(
            'survival.listing-not-sent-again',
            until('2.1.304', docs('context-window', 'what-the-timeline-shows')),
            'The skill listing is not sent again after a compaction.',
            { unlisted: ['unused'] },
            {
              effect: 'better',
              counter: withStep(3, { say: 'no compaction' }),
              instead: { does: 'The listing is sent again.', expect: { described: ['unused'] } },
            },
          ),
          claim(
            'survival.listing-sent-again',
            since('2.1.304', inNovember(SURVIVAL)),
            'After a compaction, Claude is given the skill listing again.',
            { described: ['unused'] },
            {
              effect: 'high',
              counter: withStep(2, { write: { '.claude/skills/unused/SKILL.md': null } }),
              instead: {
                does: 'Claude is no longer told of any skill that it has not invoked.',
                expect: { unlisted: ['unused'] },
              },
            },
          ),
        ],
      },
    ],
  })),
];
