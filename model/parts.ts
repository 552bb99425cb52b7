import { compact } from './compaction.ts';
import { admit } from './dedup.ts';
import { discover, nestedSkills } from './discovery.ts';
import { inject } from './injection.ts';
import { descriptionOf, fitListing } from './listing.ts';
import { standingMemory } from './memory.ts';
import { nameSkills } from './names.ts';
import { permit } from './permissions.ts';
import { render } from './rendering.ts';
import { forClaude, isForUser, visibleToClaude } from './visibility.ts';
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
