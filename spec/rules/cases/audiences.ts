import { firstContext, invocationsOf, mayBeRefused } from '../../facts/moments.ts';
import type { SkillFile } from '../../facts/skill-file.ts';
import { soleSkill, type World } from '../../facts/world.ts';
import type { Case, Clause } from '../../judging/clause.ts';
import type { MessageEvent } from '../../language/trace.ts';
import { descriptionIn, type Trace } from '../../language/trace.ts';
export interface Audience {
  claude: boolean;
  user: boolean;
  isNameOnly?: boolean;
}

/** A skill in the first listing or at an invocation, and how it should be and was there. */
interface Sighting extends Case {
  name: string;
  due: string;
  seen: string;
}

/** Who a skill is meant for, or false if the rule has nothing to say of it. */
type AudienceOf = (file: SkillFile, world: World) => Audience | false;

function inListing(trace: Trace, audienceOf: AudienceOf): Sighting[] {
  const first = firstContext(trace);
  // A hidden skill shows something only where others are listed.
  if (!first?.event.descriptions || !first.world.skills.some(({ name }) => first.event.listed?.includes(name)))
    return [];
  return first.world.skills.flatMap((file) => {
    const audience = file.place === 'start' && soleSkill(first.world, file.name) && audienceOf(file, first.world);
    if (!audience) return [];
    const description = descriptionIn(first.event, file.name);
    const listed = audience.isNameOnly ? 'is listed by name alone' : 'is listed';
    const seen =
      description === undefined ? 'is not listed' : description && audience.isNameOnly ? 'is listed in full' : listed;
    return { index: first.index, name: file.name, due: audience.claude ? listed : 'is not listed', seen };
  });
}

function atInvocations(trace: Trace, audienceOf: AudienceOf): Sighting[] {
  return invocationsOf(trace).flatMap((call) => {
    const { event, index, file, world, turn } = call;
    const audience = file.place === 'start' && audienceOf(file, world);
    if (!audience || event.unprompted || (audience[event.by] && mayBeRefused(call))) return [];
    // A user who names the skill has asked for it, which visibility.mention-permits is about.
    if (
      event.by === 'claude' &&
      (trace.events[turn] as MessageEvent | undefined)?.text?.includes(`/${event.calledAs ?? file.name}`)
    )
      return [];
    const told = (runs: boolean): string =>
      `${runs ? 'runs' : 'does not run'} for ${event.by === 'user' ? 'the user' : 'Claude'}`;
    return { index, name: file.name, due: told(audience[event.by]), seen: told(event.outcome !== 'refused') };
  });
}

/** Each skill is listed to, and runs for, its audience and no other. */
export function reachesOnly(audienceOf: AudienceOf): Clause<Sighting> {
  return {
    cases: (trace) => [...inListing(trace, audienceOf), ...atInvocations(trace, audienceOf)],
    holds: ({ seen, due }) => seen === due,
    proof: ({ name, seen, due }) => ({ expected: `${name} ${due}`, seen: `it ${seen}` }),
  };
}
