import { settings, skill } from '../../authoring.ts';
import { copiesOf } from '../../facts/copies.ts';
import { each } from '../../facts/moments.ts';
import { type Command, commandsOf, controlFor } from '../../facts/permissions.ts';
import { docs, invariant, type Rule } from '../../rule.ts';
import type { Scenario } from '../../scenario.ts';
import { bodyOf, type InvokeEvent, type Trace } from '../../trace.ts';

const source = docs('skills', 'pre-approve-tools-for-a-skill');

const witness: Scenario = {
  title: 'A grant by either route, on a reply that streams slowly, and the turns after it',
  pace: 100,
  files: {
    ...skill('ship', { header: 'allowed-tools: Bash(touch *)' }),
    ...skill('narrow', { header: 'allowed-tools: Bash(touch only)' }),
    ...settings({ permissions: { allow: ['Bash(touch allowed)'] } }),
  },
  steps: [
    { say: 'without a grant', claude: [{ bash: 'touch control' }, { bash: 'touch allowed' }] },
    { say: '/ship', claude: [{ bash: 'touch typed' }] },
    {
      say: 'next, then invoke it',
      claude: [{ bash: 'touch after-typed' }, { skill: 'ship' }, { bash: 'touch invoked' }],
    },
    { say: '/narrow', claude: [{ bash: 'touch after-invoked' }] },
  ],
};

function plainCommands(trace: Trace): Command[] {
  return commandsOf(trace).filter(({ doubtful, setting, barredAt }) => !doubtful && !setting && barredAt === undefined);
}

/** Whether the text that an invocation relies on is in the last request of a later turn. */
function bodyStays(trace: Trace, invokedAt: number, command: Command): boolean {
  const invocation = trace.events[invokedAt] as InvokeEvent;
  const previous = copiesOf(trace).repeats.find(({ index }) => index === invokedAt)?.previous;
  const body = bodyOf(invocation) ?? previous?.body;
  const context = each(trace, 'context').find(({ turn }) => turn === command.turn);
  if (!body || !context?.event.bodies || Math.max(context.lastCompaction, context.lastClear) > invokedAt) return true;
  return context.event.bodies.includes(body);
}

export const rules: Rule[] = [
  invariant({
    id: 'grants.hold-in-turn',
    claim: '`allowed-tools` spares the prompt during the invoking turn, however the reply is paced.',
    source,
    since: '2.1.19',
    witness,
    judge(trace, tally) {
      for (const command of plainCommands(trace)) {
        const { grantedAt, event, index } = command;
        if (grantedAt === undefined) continue;
        const control = controlFor(trace, command);
        // Some builds ask about a command that writes, whatever allows it.
        const isAlwaysAsked =
          event.asked &&
          commandsOf(trace).some(
            (other) => other.program === command.program && other.setting === 'allow' && other.event.asked,
          );
        if (isAlwaysAsked) tally.unknown('this build prompts for the command even where the settings allow it');
        else if (!event.asked && control === undefined)
          tally.unknown('no call shows that the command prompts without a grant');
        else {
          const pace = trace.setup?.pace ? ` (each reply paused ${trace.setup.pace} ms before its end)` : '';
          tally.check(!event.asked, () => ({
            events: [grantedAt, index],
            expected: 'no prompt, since the skill allows the command',
            seen: `the user was asked${pace}`,
          }));
        }
      }
    },
  }),
  invariant({
    id: 'grants.cleared-on-next-message',
    claim: 'The grant ends with the message that starts the next turn, while the body stays.',
    source,
    since: '2.1.152',
    witness,
    judge(trace, tally) {
      for (const command of plainCommands(trace)) {
        const { grantedAt, grantedEarlierAt, event, index, turn } = command;
        if (grantedAt !== undefined || grantedEarlierAt === undefined) continue;
        if (controlFor(trace, command) === undefined) {
          tally.unknown('the trace does not show that the command prompts without a grant');
          continue;
        }
        const worked = commandsOf(trace).some(
          (other) => other.grantedAt === grantedEarlierAt && other.event.asked === false,
        );
        const events = [grantedEarlierAt, turn, index];
        tally[worked ? 'check' : 'require'](event.asked === true, () => ({
          events,
          expected: 'a prompt, since a new turn has begun',
          seen: 'none',
        }));
        tally.require(bodyStays(trace, grantedEarlierAt, command), () => ({
          events,
          expected: "the skill's text is still in the request",
          seen: 'it is gone',
        }));
      }
    },
  }),
  invariant({
    id: 'grants.only-listed',
    claim: 'A call that `allowed-tools` does not list is still possible, and prompts as it would without the skill.',
    source,
    since: '2.1.19',
    witness,
    judge(trace, tally) {
      for (const command of plainCommands(trace)) {
        const { grantedAt, otherGrantAt, event, index } = command;
        const control = controlFor(trace, command);
        if (grantedAt !== undefined || otherGrantAt === undefined || control === undefined) continue;
        tally.check(event.asked === true, () => ({
          events: [control, otherGrantAt, index],
          expected: 'a prompt, since the skill does not list the command',
          seen: event.outcome === 'refused' ? 'a refusal' : 'none',
        }));
      }
    },
  }),
];
