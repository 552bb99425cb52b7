import { withFiles, without, withStep } from '../../judging/counter-cases.ts';
import { docs, examples, NOVEMBER, observed, type Rule, since } from '../../judging/rule.ts';
import { control, invoking, skill } from '../../language/authoring.ts';
import { TOUCH } from '../grants/probes.ts';
import { INJECTION_PERMISSIONS, inNovember, PRE_APPROVAL } from '../sections.ts';

export const rules: Rule[] = [
  ...examples((claim) => ({
    title: "A skill's command, after another skill has granted it",
    files: {
      ...skill('granting', { header: TOUCH }),
      ...skill('own', { header: TOUCH, body: 'own[ !`touch made` ]' }),
      ...skill('borrowing', { body: 'borrowing[ !`touch made` ]' }),
    },
    steps: [
      { say: '/own', expect: control({ invoked: ['own'] }) },
      {
        say: '/granting',
        claude: [{ bash: 'touch granted' }, { skill: 'borrowing' }],
        expect: [
          control({ prompted: [] }, 'inject.typed-grant-not-shared'),
          claim(
            'inject.typed-grant-not-shared',
            observed,
            "A skill's commands do not run under what the turn's typed skill allows, though they do if Claude invoked that skill.",
            { refused: ['borrowing'] },
            {
              effect: 'neutral',
              counter: withStep(2, { say: 'by Claude', claude: invoking('granting', 'borrowing') }),
            },
          ),
        ],
      },
      {
        say: 'by Claude',
        claude: invoking('granting', 'borrowing'),
        expect: { rule: 'inject.typed-grant-not-shared', invoked: ['borrowing'] },
      },
    ],
  })),
  ...examples((claim) => ({
    title: "A skill's command, in the turn after another skill took it away",
    files: {
      ...skill('barring', { header: 'disallowed-tools: Bash(touch *)' }),
      ...skill('own', { header: TOUCH, body: 'own[ !`touch made` ]' }),
    },
    steps: [
      { say: '/own', expect: control({ invoked: ['own'] }) },
      { say: '/barring', claude: [{ bash: 'touch barred' }], expect: control({ outcomes: ['loaded', 'refused'] }) },
      {
        say: '/own',
        expect: claim(
          'grants.disallowed-clears-for-commands',
          since('2.1.152', PRE_APPROVAL),
          'What `disallowed-tools` took away is back for the commands of a skill that is typed as the next message.',
          { invoked: ['own'] },
          {
            effect: 'low',
            instead: {
              does: "The last turn's restriction still refuses the command, so the skill does not run.",
              expect: { refused: ['own'] },
            },
          },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'Commands that a grant does not cover',
    files: {
      ...skill('hidden', { header: TOUCH, body: '!`touch first` !`touch a\u0001b`' }),
      ...skill('setting', { header: 'allowed-tools: Bash(git *)', body: '!`git config --global probe.key 1`' }),
      'bare/HEAD': 'ref: refs/heads/main\n',
      'bare/refs/': '',
    },
    steps: [
      {
        say: 'a control character',
        claude: invoking('hidden'),
        expect: claim(
          'inject.hidden-character',
          since('2.1.290', docs('skills', 'when-no-shell-command-was-run', NOVEMBER)),
          "If one of a skill's commands has a control character, none of them runs.",
          { refused: ['hidden'], absent: ['first'] },
          {
            effect: 'low',
            counter: without('\u0001'),
            instead: {
              does: 'The invocation is aborted, but the other commands run.',
              expect: { refused: ['hidden'], made: ['first'] },
            },
          },
        ),
      },
      {
        say: 'in the repository',
        claude: invoking('setting'),
        expect: control({ invoked: ['setting'] }, 'inject.bare-repository'),
      },
      {
        say: 'in a folder that looks bare',
        claude: [{ bash: 'cd bare' }, { skill: 'setting', args: 'again' }],
        expect: claim(
          'inject.bare-repository',
          since('2.1.323', inNovember(INJECTION_PERMISSIONS)),
          'In a folder that looks like a bare repository, `allowed-tools` does not cover a command with `git`.',
          { refused: ['setting'] },
          {
            effect: 'high',
            counter: withFiles({ 'bare/HEAD': null }),
            instead: { does: 'The command runs.', expect: { invoked: ['setting'] } },
          },
        ),
      },
    ],
  })),
];
