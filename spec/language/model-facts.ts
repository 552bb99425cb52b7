/** What a build takes for granted about one Claude model. */
export interface ModelFacts {
  /** As the requests name it. */
  name: string;
  /** The context window, in tokens. */
  window: number;
  /** Where it compacts if no window is chosen. Absent if it waits for the API to refuse the conversation. */
  compactsAt?: number;
  charactersPerToken: number;
  effort?: string;
}

/** Bundled skills take this much of the listing's budget at most. */
export const BUNDLED_AT_MOST = 7_500;
