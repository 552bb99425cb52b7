import { KEPT_CHARACTERS } from '../../model/session/compaction.ts';
import type { OpenFacts } from './open-facts.ts';

/** What is compared of one event, by name. A fact that either side lacks is passed over. */
export type Facts = Record<string, unknown>;

export interface Scope {
  memories: readonly string[];
  open: OpenFacts;
  /** Whether a listed name is compared. The model has no bundled skills. */
  isOwn(name: string): boolean;
}

/** Builds word the note after a cut differently. */
export function withoutCutNote(text: string): string {
  return text.length > KEPT_CHARACTERS && text.includes('\n\n[...', KEPT_CHARACTERS)
    ? text.slice(0, KEPT_CHARACTERS)
    : text;
}
