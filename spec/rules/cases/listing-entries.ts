import { perObject } from '../../../support/memo.ts';
import { firstContext } from '../../facts/moments.ts';
import { isOpen, soleSkill, type World } from '../../facts/world.ts';
import type { Case } from '../../judging/clause.ts';
import { BUNDLED_AT_MOST } from '../../language/model-facts.ts';
import { descriptionIn, type Trace } from '../../language/trace.ts';
export interface ListingEntry extends Case {
  name: string;
  /** The description and `when_to_use`, as written. */
  description: string;
  whenToUse: string;
  /** Empty for a bare name, and absent if it is not listed. */
  seen: string | undefined;
  hasUsualCap: boolean;
}

export interface Listing extends Case {
  entries: ListingEntry[];
  /** Absent unless the scenario sets one, and has it to itself. */
  budget?: number;
  mayBeOverBudget: boolean;
}

export const DESCRIPTION_CAP = 1_536;
/** The characters in a hundredth of the smallest window. */
const SMALLEST_BUDGET = 6_000;
/** What a line of the listing has besides its name and texts. */
const PUNCTUATION = 8;

/** Judged from the scenario alone, so that a build cannot excuse a cut by claiming a budget. */
function mayBeOverBudget({ skills, settings, setup }: World): boolean {
  const share = Number(settings.skillListingBudgetFraction ?? 0.01) / 0.01;
  const budget = Number(setup.env.SLASH_COMMAND_TOOL_CHAR_BUDGET) || SMALLEST_BUDGET * share;
  const wanted = skills.reduce((sum, { name, header, body }) => {
    const text = [header?.description ?? body, header?.when_to_use].join('');
    return sum + name.length + PUNCTUATION + Math.min(text.length, DESCRIPTION_CAP);
  }, 0);
  return wanted + (settings.disableBundledSkills ? 0 : BUNDLED_AT_MOST) > budget;
}

/** Builds treat markup and line breaks in a description differently. */
const isPlain = (part: unknown): part is string =>
  typeof part === 'string' && /^\S[^<>\n]*$/.test(part) && part === part.trim();

/** The first listing, with its plain skills. */
export const listings = perObject((trace: Trace): Listing[] => {
  const first = firstContext(trace);
  if (!first?.event.descriptions) return [];
  const { world, event, index } = first;
  const hasUsualCap = !world.settings.skillListingMaxDescChars;
  const entries = world.skills.flatMap((file) => {
    const { description, when_to_use: whenToUse } = file.header ?? {};
    if (!isPlain(description) || (whenToUse !== undefined && !isPlain(whenToUse))) return [];
    if (file.place !== 'start' || !soleSkill(world, file.name) || !isOpen(world, file)) return [];
    return {
      index,
      name: file.name,
      description,
      whenToUse: whenToUse ?? '',
      seen: descriptionIn(event, file.name),
      hasUsualCap,
    };
  });
  const budget = Number(world.setup.env.SLASH_COMMAND_TOOL_CHAR_BUDGET);
  const isItsOwn = budget > 0 && world.settings.disableBundledSkills;
  return [{ index, entries, budget: isItsOwn ? budget : undefined, mayBeOverBudget: mayBeOverBudget(world) }];
});

function isCutShort({ seen = '', description, whenToUse }: ListingEntry): boolean {
  const whole = `${description} - ${whenToUse}`;
  return seen.endsWith('…') && seen.length < DESCRIPTION_CAP && whole.startsWith(seen.slice(0, -1));
}

/** The entries that have a description, apart from those that the budget may have cut. */
export function describedEntries(trace: Trace): (ListingEntry & { seen: string })[] {
  return listings(trace).flatMap(({ entries, mayBeOverBudget }) =>
    entries
      .filter((entry) => !(mayBeOverBudget && isCutShort(entry)))
      .flatMap(({ seen, ...entry }) => (seen && entry.hasUsualCap ? { ...entry, seen } : [])),
  );
}
