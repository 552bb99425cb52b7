import { control, settings, skill } from '../../authoring.ts';
import { type Command, commandsOf } from '../../facts/permissions.ts';
import { examples, type Invariant, invariant, type Rule } from '../../rule.ts';
import type { Scenario } from '../../scenario.ts';
import type { ToolEvent } from '../../trace.ts';
import { PRE_APPROVAL, PRECEDENCE } from '../sections.ts';

const witness: Scenario = {
  title: "A grant against the user's rules, and a skill that takes a tool away",
  files: {
    ...skill('ship', { header: 'allowed-tools: Bash(touch *)' }),
    ...skill('careful', { header: 'disallowed-tools: Bash(touch *)' }),
    ...settings({
      permissions: { deny: ['Bash(touch denied)'], ask: ['Bash(touch asked)'], allow: ['Bash(touch allowed)'] },
    }),
  },
  steps: [
    { say: '/ship', claude: [{ bash: 'touch denied' }, { bash: 'touch asked' }] },
    { say: '/careful', claude: [{ bash: 'touch allowed' }] },
    { say: 'next, then invoke it', claude: [{ bash: 'touch allowed' }, { skill: 'careful' }, { bash: 'touch other' }] },
  ],
};

function judgeCommands(
  applies: (command: Command) => number | undefined,
  expected: string,
  isRight: (call: ToolEvent) => boolean,
): Invariant['judge'] {
  return (trace, tally) => {
    for (const command of commandsOf(trace)) {
      const { event, index, doubtful, world } = command;
      const cause = world && !doubtful ? applies(command) : undefined;
      if (cause === undefined) continue;
      tally.check(isRight(event), () => ({
        events: [cause, index],
        expected,
        seen: `${event.asked ? 'a' : 'no'} prompt, and the call ${event.outcome === 'refused' ? 'was refused' : 'ran'}`,
      }));
    }
  };
}

const isBlocked = ({ outcome, asked }: ToolEvent): boolean => outcome === 'refused' && !asked;

export const rules: Rule[] = [
  invariant({
    id: 'grants.deny-wins',
    claim: 'A deny rule refuses a call that a skill allows.',
    source: PRECEDENCE,
    witness,
    judge: judgeCommands(
      ({ setting, grantedAt }) => (setting === 'deny' ? grantedAt : undefined),
      'a refusal, by the deny rule',
      isBlocked,
    ),
  }),
  invariant({
    id: 'grants.ask-wins',
    claim: 'An ask rule prompts for a call that a skill allows.',
    source: PRECEDENCE,
    witness,
    judge: judgeCommands(
      ({ setting, grantedAt, barredAt }) => (setting === 'ask' && barredAt === undefined ? grantedAt : undefined),
      'a prompt, by the ask rule',
      ({ asked }) => asked === true,
    ),
  }),
  invariant({
    id: 'grants.disallowed-blocks',
    claim: '`disallowed-tools` refuses a call during the invoking turn, whatever else allows it.',
    source: PRE_APPROVAL,
    since: '2.1.152',
    witness,
    judge: judgeCommands(({ barredAt }) => barredAt, 'a refusal, since the skill disallows the command', isBlocked),
  }),
  invariant({
    id: 'grants.disallowed-clears',
    claim: 'What `disallowed-tools` took away is back with the next message.',
    source: PRE_APPROVAL,
    since: '2.1.152',
    witness,
    judge: judgeCommands(
      ({ barredAt, barredEarlierAt, setting }) =>
        barredAt === undefined && setting !== 'deny' ? barredEarlierAt : undefined,
      'the command is possible again',
      (call) => !isBlocked(call),
    ),
  }),
  ...examples((claim) => ({
    title: 'A grant from a nested skill',
    files: { ...skill('inner', { folder: 'pkg', header: 'allowed-tools: Bash(touch *)' }), 'pkg/file.txt': 'text' },
    steps: [
      {
        say: 'look',
        claude: [{ read: 'pkg/file.txt' }, { bash: 'touch control' }],
        expect: control({ prompted: ['Bash'] }),
      },
      {
        say: '/inner',
        claude: [{ bash: 'touch granted' }],
        expect: claim(
          'grants.in-nested-skill',
          PRE_APPROVAL,
          "A nested skill's `allowed-tools` spares the prompt like any project skill's.",
          { invoked: ['inner'], prompted: [] },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'A broad deny rule and a narrow ask rule',
    files: settings({ permissions: { deny: ['Bash(touch *)'], ask: ['Bash(touch asked)'] } }),
    steps: [
      { say: 'another file', claude: [{ bash: 'touch other' }], expect: control({ outcomes: ['refused'] }) },
      {
        say: 'the very command',
        claude: [{ bash: 'touch asked' }],
        expect: claim(
          'grants.deny-over-exact-ask',
          PRECEDENCE,
          'A deny rule beats an ask rule, even one that names the exact command.',
          { outcomes: ['refused'], prompted: [] },
        ),
      },
    ],
  })),
];
