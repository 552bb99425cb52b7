import { discover, nestedSkills } from '../skills/discovery.ts';
import { inject } from '../skills/injection.ts';
import { descriptionOf } from '../skills/listing.ts';
import { fitListing } from '../skills/listing-budget.ts';
import { nameSkills } from '../skills/names.ts';
import { render } from '../skills/rendering.ts';
import { forClaude, isForUser, visibleToClaude } from '../skills/visibility.ts';
import { compact } from './compaction.ts';
import { admit } from './dedup.ts';
import { standingMemory } from './memory.ts';
import { permit } from './permissions.ts';
import { isFull } from './window.ts';

/** The decisions of a session. A test swaps one for a faulty one, to see a rule catch it. */
export const PARTS = {
  discover,
  nestedSkills,
  nameSkills,
  visibleToClaude,
  forClaude,
  isForUser,
  descriptionOf,
  fitListing,
  render,
  inject,
  admit,
  permit,
  compact,
  isFull,
  standingMemory,
};

export type Parts = typeof PARTS;
