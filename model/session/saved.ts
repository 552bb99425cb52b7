import type { Attachment } from '../../spec/language/trace.ts';
import type { Deviations } from '../deviations.ts';
import type { Skill } from '../skills/skill.ts';

/** What a session remembers of its invocations. */
export interface Saved {
  /** Each skill's latest rendering, for telling a repeat. */
  latest: Map<string, string>;
  /** What a compaction is to bring back, oldest first. */
  invoked: Map<string, string>;
  /** What the latest compaction attached. */
  attached: readonly Attachment[];
  /** The whole text of each skill that a compaction cut or dropped, until it is reloaded. */
  lost: Map<string, string>;
  /** The same as the latest compaction left it, which is all that a resume recovers. */
  lostThen: ReadonlyMap<string, string>;
  /** The whole of each text that a compaction has cut, which a resume recovers only as cut. */
  uncut: Map<string, string>;
  /** The file that each name last ran. By its label, the user can run one that Claude cannot. */
  sources: Map<string, Skill>;
}

export function emptySaved(): Saved {
  return {
    latest: new Map(),
    invoked: new Map(),
    attached: [],
    lost: new Map(),
    lostThen: new Map(),
    uncut: new Map(),
    sources: new Map(),
  };
}

/** Builds recover only what the latest compaction attached, and not the invocations since. */
export function resumed({ latest, invoked, attached, lostThen, uncut }: Saved, deviations: Deviations): Saved {
  const recovered = attached.toReversed().map(({ skill, text }) => [skill, text] as const);
  const forgetsInvoked = deviations.has('resume-forgets-invoked') || deviations.has('terminal-resume-forgets-invoked');
  return {
    latest: deviations.has('resume-forgets-copies') ? new Map(recovered) : latest,
    invoked: forgetsInvoked ? new Map(recovered) : invoked,
    attached,
    lost: new Map(lostThen),
    lostThen,
    uncut,
    sources: new Map(),
  };
}
