import { inertBody, restored } from '../../harness/files/inert-skill.ts';
import { matchesUnder } from '../../model/host/patterns.ts';
import { type Host, hasBundledSkills } from '../../model/host/settings.ts';
import { capped, KEPT_CHARACTERS } from '../../model/session/compaction.ts';
import { NO_GRANTS, permit } from '../../model/session/permissions.ts';
import { inject } from '../../model/skills/injection.ts';
import { descriptionOf, entriesToList, listingBudget } from '../../model/skills/listing.ts';
import { fitListing } from '../../model/skills/listing-budget.ts';
import { type Named, nameSkills } from '../../model/skills/names.ts';
import { render, USUAL_EFFORT } from '../../model/skills/rendering.ts';
import { isForUser, visibleToClaude } from '../../model/skills/visibility.ts';
import { sampleFile } from './activation.ts';
import type { Survey } from './survey.ts';

/** What Claude gets of a skill, from the model or from a build. An absent field was not tried. */
export interface Sight {
  listedAtStart?: boolean;
  /** Once the files that bring it have been read. */
  listed?: boolean;
  /** Empty if it is listed by name alone. */
  description?: string;
  forClaude?: boolean;
  forUser?: boolean;
  /** Its text, with a notice in the place of each command. */
  text?: string;
  textWithArguments?: string;
  /** The characters of `text` that a compaction keeps. */
  kept?: number;
}

/** Enough for `$0` to `$9`, as a sentence would be. */
export const SAMPLE_ARGUMENTS = Array.from({ length: 10 }, (_, index) => `ARG${index}`).join(' ');

/** What the bundled skills take of the listing's budget on the builds measured. */
const BUNDLED_USUALLY = 6_000;

export function roomInListing(host: Host): number {
  return listingBudget(host) - (hasBundledSkills(host) ? BUNDLED_USUALLY : 0);
}

function textsOf(host: Host, { skill }: Named): Sight {
  const inert = { ...skill, level: 'project' as const };
  const copy = { ...skill, document: { ...skill.document, body: inertBody(skill.document.body) } };
  const noShell = { ...host, settings: { ...host.settings, values: { disableSkillShellExecution: true } } };
  const [text = '', textWithArguments] = ['', SAMPLE_ARGUMENTS].map((args) =>
    restored(
      inject(noShell, inert, render(host, copy, { args, effort: host.model.effort ?? USUAL_EFFORT }), () => '') ?? '',
    ),
  );
  const kept = capped(text) === text ? text.length : KEPT_CHARACTERS;
  return { text, textWithArguments, kept: skill.forks ? undefined : kept };
}

/** Undefined if no file could be made up to try its `paths` with. */
function activates({ start }: Host, { skill }: Named): boolean | undefined {
  if (skill.paths.length === 0) return true;
  const file = sampleFile(skill);
  return file === undefined ? undefined : matchesUnder(start, skill.paths.join('\n'), `${start}/${file}`);
}

/** What the model says that Claude gets of each skill. `uses` decides which descriptions stay in a full listing. */
export function predictor(
  { host, found, named }: Survey,
  uses: ReadonlyMap<string, number> = new Map(),
): (entry: Named) => Sight {
  const parts = { visibleToClaude, descriptionOf };
  const atStart = entriesToList(host, parts, nameSkills(host, { ...found, nested: [], activated: [] }));
  const fitted = fitListing(atStart, roomInListing(host), uses, host.deviations);
  const first = new Map(fitted.map((one) => [one.name, one.description]));
  const later = new Map(entriesToList(host, parts, named).map((one) => [one.name, one.description]));
  const visible = new Set(visibleToClaude(host, named));
  return (entry) => {
    const { name, skill } = entry;
    const isActive = activates(host, entry);
    const listedAtStart = first.has(name);
    if (isActive === undefined) return { listedAtStart };
    const description = isActive ? (first.get(name) ?? later.get(name)) : undefined;
    const forClaude =
      isActive &&
      visible.has(entry) &&
      permit(host, NO_GRANTS, { tool: 'Skill', name, called: name, skill }) !== 'deny';
    // A name with a space in it cannot be typed.
    const forUser = isActive && isForUser(host, entry) && !/\s/.test(name);
    const texts = forClaude || forUser ? textsOf(host, entry) : {};
    return { listedAtStart, listed: description !== undefined, description, forClaude, forUser, ...texts };
  };
}
