import { keyOf } from '../../model/host/models.ts';
import { type ProfileOptions, SONNET_4_6 } from '../../spec/language/profile.ts';
import { PROVIDERS } from '../../spec/language/providers.ts';

// A question is a column and a rule's id, or `models` and a key of model/host/models.json.

export const COLUMNS = {
  headless: {},
  terminal: { mode: 'terminal' },
  [SONNET_4_6]: { model: SONNET_4_6 },
} as const satisfies Record<string, ProfileOptions>;

const ON_EVERY_PROVIDER = ['default', 'opus[1m]', SONNET_4_6];
const ON_ANTHROPIC = ['opus', 'sonnet', 'sonnet[1m]', 'haiku', `${SONNET_4_6}[1m]`, 'claude-opus-4-6'];

export const MODEL_KEYS = PROVIDERS.flatMap((provider) =>
  [...ON_EVERY_PROVIDER, ...(provider === 'anthropic' ? ON_ANTHROPIC : [])].map((modelFlag) =>
    keyOf({ provider, modelFlag }),
  ),
);

export interface Found {
  answers: Record<string, string>;
  /** For an invariant that another rule's scenario broke, the question that plays that scenario. */
  brokenBy: Record<string, string>;
  races: { rule: string; runs: number; broken: number }[];
}
