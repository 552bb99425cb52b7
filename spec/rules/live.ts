import { each, type Invocation, invocationsOf, type Moment, mayBeRefused, momentsOf } from '../facts/moments.ts';
import { openingOf } from '../facts/skill-file.ts';
import { isOpen, soleSkill } from '../facts/world.ts';
import { proviso } from '../judging/clause.ts';
import { allOf, replacing, withFiles, without, withStep } from '../judging/counter-cases.ts';
import {
  article,
  changelog,
  docs,
  examples,
  invariant,
  observed,
  type Rule,
  since,
  statedAt,
} from '../judging/rule.ts';
import {
  command,
  control,
  hook,
  invoking,
  rawSkill,
  settings,
  shows,
  skill,
  skillText,
} from '../language/authoring.ts';
import { bodyOf, type InvokeEvent, type Trace } from '../language/trace.ts';
import { ADDED_FOLDERS, LIVE } from './sections.ts';

function callsOfDeletedSkills(trace: Trace): Moment<InvokeEvent>[] {
  const atStart = momentsOf(trace)[0]?.world;
  return each(trace, 'invoke').filter(
    ({ event, world }) => world && soleSkill(atStart, event.skill) && !world.named.has(event.skill),
  );
}

const isRewritten = ({ file, world }: Invocation): boolean =>
  file.writtenAt !== undefined && file.place === 'start' && isOpen(world, file);

export const rules: Rule[] = [
  invariant({
    id: 'live.reload-applies',
    claim: 'After a rescan, an edited or added skill runs with its new text, and a deleted one does not run.',
    source: docs('changelog', '2-1-152'),
    effect: 'high',
    since: '2.1.152',
    witness: {
      title: 'Skills edited, added and deleted, then rescanned',
      files: { ...skill('edited'), ...skill('deleted') },
      steps: [
        { say: 'before', claude: invoking('edited', 'deleted') },
        {
          write: { ...skill('edited', { body: 'SECOND-edited.' }), ...skill('added'), '.claude/skills/deleted': null },
        },
        { say: 'after', claude: invoking('edited', 'added', 'deleted') },
      ],
    },
    cases: invocationsOf,
    // Whether a note is right is for the dedup rules to say.
    where: (call) => isRewritten(call) && !mayBeRefused(call) && call.event.outcome !== 'note',
    holds: ({ event, file }) => bodyOf(event)?.includes(openingOf(file)) === true,
    proof: ({ event, file }) => ({
      causes: [file.writtenAt],
      expected: `the new text of ${file.name}`,
      seen: event.outcome === 'refused' ? 'a refusal' : 'an old text',
    }),
    and: [
      proviso({
        cases: callsOfDeletedSkills,
        holds: ({ event }) => event.outcome === 'refused',
        proof: ({ event }) => ({ expected: `${event.skill} is gone`, seen: 'it ran' }),
      }),
    ],
  }),
  ...examples((claim) => ({
    title: 'Changes that the build must notice by itself',
    files: {
      ...skill('edited'),
      ...skill('deleted'),
      ...skill('mine', { folder: '~' }),
      ...skill('extra', { folder: '<above>/extra' }),
    },
    args: ['--add-dir', '<sandbox:above>/extra'],
    steps: [
      { say: '/deleted', claude: invoking('edited'), expect: control({ invoked: ['edited', 'deleted'] }) },
      { write: skill('first'), reload: 'watch' },
      {
        say: 'one more skill',
        claude: invoking('first'),
        expect: claim(
          'live.add',
          LIVE,
          'A skill that is added during a session becomes available in it.',
          {
            invoked: ['first'],
          },
          { effect: 'medium', counter: withStep(2, { write: skill('first'), reload: false }) },
        ),
      },
      {
        write: {
          ...rawSkill('edited', '---\ndescription: Changed\n---\nSECOND-edited.'),
          '.claude/skills/deleted': null,
          ...skill('new-personal', { folder: '~' }),
          ...skill('new-extra', { folder: '<above>/extra' }),
        },
        reload: 'watch',
      },
      {
        say: 'after the changes',
        claude: invoking('edited', 'deleted', 'new-personal', 'new-extra'),
        expect: [
          claim('live.edit', LIVE, 'An edit to a skill applies in the running session.', shows(['SECOND-edited.']), {
            effect: 'medium',
            counter: replacing('SECOND-edited.', 'BODY-edited.'),
          }),
          claim(
            'live.edit-needs-new-session',
            statedAt('https://claudelab.net/en/articles/claude-code/claude-code-skill-md-hot-reload-operations'),
            'A session keeps the old text of an edited skill until it is restarted or told to reload.',
            shows([], ['SECOND-edited.']),
            {
              effect: 'better',
              instead: {
                does: 'The new text runs in the same session, once the build has noticed the edit.',
                expect: shows(['SECOND-edited.']),
              },
            },
          ),
          claim(
            'live.every-location',
            LIVE,
            'Skills added to the personal folder and to an added folder are picked up too.',
            { invoked: ['new-personal', 'new-extra'] },
            {
              effect: 'medium',
              counter: allOf(
                replacing('~/.claude/skills/new-personal', '~/other/new-personal'),
                replacing('extra/.claude/skills/new-extra', 'extra/other/new-extra'),
              ),
            },
          ),
          claim(
            'live.remove',
            docs('skills', 'remove-a-skill'),
            'A deleted skill no longer runs, while its earlier text stays in the conversation.',
            { refused: ['deleted'], count: { 'BODY-deleted.': 1 } },
            { effect: 'medium', counter: withStep(4, { write: skill('other'), reload: 'watch' }) },
          ),
          claim(
            'live.listing-not-retracted',
            observed,
            'The listing that Claude has goes on naming a deleted skill.',
            {
              listed: ['deleted'],
            },
            {
              effect: 'better',
              counter: withStep(4, { restart: 'fresh', args: ['--settings', '{"skillOverrides":{"deleted":"off"}}'] }),
            },
          ),
          claim(
            'live.only-changes-announced',
            changelog('2.1.174'),
            'A change announces the changed skills, and not the whole listing again.',
            { count: { 'About mine': 1 } },
            {
              effect: 'low',
              counter: withStep(4, {
                write: { '~/.claude/skills/mine/SKILL.md': skillText('mine, changed') },
                reload: 'watch',
              }),
            },
          ),
        ],
      },
    ],
  })),
  ...examples((claim) => ({
    title: "A change to a skill's other files",
    files: skill('guide'),
    steps: [
      { say: 'hello' },
      { write: skill('first'), reload: 'watch', expect: control({ announced: true }) },
      {
        write: { '.claude/skills/guide/notes.txt': 'text', ...skill('unwatched', { folder: '~' }) },
        reload: 'watch',
        expect: { rule: 'live.only-markdown', announced: false },
      },
      {
        say: 'was there a rescan?',
        claude: invoking('unwatched'),
        expect: [
          claim(
            'live.only-markdown',
            changelog('2.1.144'),
            "A file in a skill's folder that is not Markdown sets off no rescan.",
            { refused: ['unwatched'] },
            { effect: 'low', counter: replacing('notes.txt', 'notes.md') },
          ),
          claim(
            'live.new-top-folder',
            observed,
            'A skills folder that did not exist at the start is not watched.',
            {
              refused: ['unwatched'],
            },
            { effect: 'better', counter: withFiles(skill('old', { folder: '~' })) },
          ),
        ],
      },
      { say: '/reload-skills' },
      {
        say: 'after the command',
        claude: invoking('unwatched'),
        expect: claim(
          'live.reload-command',
          changelog('2.1.152'),
          '`/reload-skills` finds skills in a folder made during the session.',
          { invoked: ['unwatched'] },
          { effect: 'medium', counter: withStep(5, { say: 'no command' }) },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'A Markdown file beside SKILL.md, and a command in an added folder',
    files: { ...skill('guide'), ...command('old', { folder: '<above>/extra' }) },
    args: ['--add-dir', '<sandbox:above>/extra'],
    steps: [
      { say: 'hello', expect: control({ listed: ['guide', 'old'] }) },
      {
        write: command('late', { folder: '<above>/extra' }),
        reload: 'watch',
        expect: claim(
          'live.added-commands-unwatched',
          ADDED_FOLDERS,
          "An added folder's commands are not watched.",
          {
            announced: false,
          },
          {
            effect: 'better',
            counter: allOf(
              replacing('commands/late.md', 'skills/late/SKILL.md'),
              withFiles(skill('other', { folder: '<above>/extra' })),
            ),
          },
        ),
      },
      { write: { '.claude/skills/guide/notes.md': 'text' }, reload: 'watch' },
      {
        say: 'was there a rescan?',
        claude: invoking('late'),
        expect: claim(
          'live.only-skill-md',
          article,
          "Of a skill's files, only SKILL.md sets off a rescan.",
          {
            refused: ['late'],
          },
          {
            effect: 'neutral',
            instead: {
              does: "Any Markdown file in a skill's folder sets off a rescan.",
              expect: { invoked: ['late'] },
            },
          },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'A rescan that finds one new skill',
    files: skill('old'),
    steps: [
      { say: 'hello' },
      { write: skill('new') },
      {
        say: 'again',
        expect: claim(
          'live.reload-announces-only-news',
          changelog('2.1.304'),
          'A rescan that is asked for announces what is new, and not the whole listing again.',
          { listed: ['new'], count: { 'About old': 1 } },
          {
            effect: 'low',
            counter: withStep(2, { write: skill('new'), reload: false }),
            instead: { does: 'The whole listing is sent again.', expect: { count: { 'About old': { min: 2 } } } },
          },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'A name that passes to another skill, and a description that is changed back',
    files: {
      ...rawSkill('twin', '---\ndescription: The one at the top\npaths: "*.ts"\n---\nText'),
      ...skill('twin', { folder: 'pkg' }),
      ...skill('edited'),
      'pkg/notes.txt': 'text',
      'main.ts': 'text',
    },
    steps: [
      { say: 'below', claude: [{ read: 'pkg/notes.txt' }] },
      { say: 'at the top', claude: [{ read: 'main.ts' }], expect: control(shows(['About twin'])) },
      {
        say: 'and now',
        expect: claim(
          'live.changed-entry-announced',
          observed,
          'When a listed name passes to another skill, it is announced again with that description.',
          { description: { twin: 'The one at the top' } },
          {
            effect: 'low',
            counter: replacing('*.ts', '*.none'),
            instead: {
              does: 'Claude keeps the description of the skill that had the name before.',
              expect: shows(['About twin'], ['- twin: The one at the top']),
            },
          },
        ),
      },
      { write: rawSkill('edited', '---\ndescription: Changed\n---\nText') },
      { say: 'changed', expect: control({ description: { edited: 'Changed' } }, 'live.reverted-description-stale') },
      { write: skill('edited') },
      {
        say: 'changed back',
        expect: claim(
          'live.reverted-description-stale',
          observed,
          'A description that is changed back to an earlier text is not announced, so the last one that Claude sees is stale.',
          { description: { edited: 'Changed' } },
          {
            effect: 'better',
            counter: withStep(6, { write: rawSkill('edited', '---\ndescription: New again\n---\nText') }),
            instead: {
              does: 'The earlier description is announced again.',
              expect: { description: { edited: 'About edited' } },
            },
          },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'A skill with paths, deleted after a file has matched',
    files: { ...skill('typed', { header: 'paths: "*.ts"' }), 'main.ts': 'text' },
    steps: [
      {
        say: 'a matching file',
        claude: [{ read: 'main.ts' }, { skill: 'typed' }],
        expect: control({ invoked: ['typed'] }),
      },
      { write: { '.claude/skills/typed': null } },
      {
        say: 'again',
        claude: invoking('typed'),
        expect: claim(
          'live.remove-activated',
          docs('skills', 'remove-a-skill'),
          'A deleted skill no longer runs, even one whose `paths` had matched.',
          { refused: ['typed'] },
          {
            effect: 'medium',
            counter: withStep(2, { write: { 'other.txt': 'text' } }),
            instead: { does: 'The deleted skill still runs, even after a rescan.', expect: { invoked: ['typed'] } },
          },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'An edit just before an invocation',
    files: skill('edited'),
    steps: [
      { say: '/edited', expect: control(shows(['BODY-edited.'])) },
      { write: skill('edited', { body: 'SECOND-edited.' }), reload: false },
      {
        say: '/edited',
        expect: claim(
          'live.edit-at-once',
          statedAt('https://ryanhunter.io/atlas/e/skill-hot-reload'),
          'A skill is read afresh at each invocation, so an edit applies at once.',
          shows(['SECOND-edited.']),
          {
            effect: 'low',
            instead: {
              does: 'The old text runs until the build has noticed the edit.',
              expect: { invoked: ['edited'], ...shows([], ['SECOND-edited.']) },
            },
          },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'A skill that a hook installs at the start',
    files: {
      // The hook waits, so that the first scan is over before the skill is there.
      'store/SKILL.md': skillText('fetched'),
      'reply.json': JSON.stringify({ hookSpecificOutput: { hookEventName: 'SessionStart', reloadSkills: true } }),
      ...settings({
        hooks: hook(
          'SessionStart',
          'sleep 1 && mkdir -p .claude/skills && cp -r store .claude/skills/fetched && cat reply.json',
        ),
      }),
    },
    steps: [
      {
        say: 'hello',
        claude: invoking('fetched'),
        expect: claim(
          'live.reload-from-hook',
          since('2.1.152', docs('hooks', 'sessionstart-decision-control')),
          'A `SessionStart` hook that returns `reloadSkills` makes the skills that it installed available from the first message.',
          { listed: ['fetched'], invoked: ['fetched'] },
          { effect: 'medium', counter: without(' && cat reply.json') },
        ),
      },
    ],
  })),
];
