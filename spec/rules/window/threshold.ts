import { control, settings, shows } from '../../authoring.ts';
import { each } from '../../facts/moments.ts';
import { article, docs, examples, invariant, observed, type Rule } from '../../rule.ts';
import { type Expectation, PINNED_MODEL, type Step } from '../../scenario.ts';
import type { Setup } from '../../setup.ts';
import { WINDOW } from '../sections.ts';

const THRESHOLDS = docs('model-config', 'default-auto-compact-thresholds');
const LARGE_MODEL = ['--model', `${PINNED_MODEL}[1m]`];

/** A build keeps room for the summary, so it compacts somewhat below the window; the docs do not say how far. */
const RESERVE_AT_MOST = 50_000;

function windowOf({ env, args }: Setup): number | undefined {
  if (args.length > 0 || Object.keys(env).some((name) => name.includes('DISABLE') && name.includes('COMPACT')))
    return undefined;
  const window = Number(env.CLAUDE_CODE_AUTO_COMPACT_WINDOW ?? 200_000);
  return window >= 100_000 ? Math.min(window, 200_000) : undefined;
}

/** Two pairs of turns: one reports a usage well below `window` and one at it, and only the second must compact. */
function compactsAt(window: number, expectation: Expectation): Step[] {
  return [
    { say: 'below the window', usage: window - RESERVE_AT_MOST },
    { say: 'at the window', usage: window - 15_000, expect: { rule: expectation.rule, compacted: false } },
    { say: 'and on', expect: expectation },
  ];
}

const COMPACTS = { compacted: true };

export const rules: Rule[] = [
  invariant({
    id: 'window.threshold',
    claim: 'The conversation is compacted when it comes near the window, and not long before.',
    source: docs('model-config', 'context-window-and-auto-compaction'),
    witness: {
      title: 'Usage below a window of 150,000, then at it',
      env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '150000' },
      steps: [{ say: 'one' }, { say: 'two', usage: 90_000 }, { say: 'three', usage: 150_000 }, { say: 'four' }],
    },
    judge(trace, tally) {
      const contexts = each(trace, 'context');
      for (const [place, next] of contexts.entries()) {
        const { event: { usage } = {}, index = 0 } = contexts[place - 1] ?? {};
        const window =
          next.world?.settings.autoCompactEnabled === undefined && next.world ? windowOf(next.world.setup) : undefined;
        const compaction = each(trace, 'compact').find((moment) => moment.index > index && moment.index < next.index);
        const undisturbed =
          Math.max(next.lastClear, next.lastRestart) < index && compaction?.event.trigger !== 'manual';
        if (
          usage === undefined ||
          window === undefined ||
          !undisturbed ||
          place < 2 ||
          next.event.model !== PINNED_MODEL
        )
          continue;
        const events = [index, compaction?.index ?? next.index];
        const calls =
          each(trace, 'tool').some((call) => call.turn === next.turn) ||
          each(trace, 'invoke').some((call) => call.turn === next.turn);
        if (usage >= window)
          tally.check(compaction !== undefined, () => ({
            events,
            expected: `a compaction at ${usage} of ${window} tokens`,
            seen: 'none',
          }));
        else if (usage <= window - RESERVE_AT_MOST && !calls) {
          tally.require(!compaction, () => ({
            events,
            expected: `no compaction at ${usage} of ${window} tokens`,
            seen: 'one',
          }));
        }
      }
    },
  }),
  ...examples((claim) => ({
    title: 'The window of each model, and the switches',
    steps: [
      { say: 'hello' },
      ...compactsAt(
        200_000,
        claim(
          'window.default',
          THRESHOLDS,
          'Without extended context, Sonnet 4.6 compacts at the 200,000 boundary.',
          COMPACTS,
        ),
      ),
      { say: 'just under', usage: 166_000 },
      {
        say: 'just over',
        usage: 168_000,
        expect: claim('window.reserve', observed, 'Compaction sets in about 33,000 tokens below the window.', {
          compacted: false,
        }),
      },
      { say: 'and on', expect: { rule: 'window.reserve', compacted: true } },
      { restart: 'resume', args: ['--autocompact', '500k'] },
      ...compactsAt(
        200_000,
        claim('window.capped-by-model', WINDOW, "A window larger than the model's is capped at the model's.", COMPACTS),
      ),
      { restart: 'resume', env: { DISABLE_AUTO_COMPACT: '1' } },
      { say: 'full', usage: 170_000 },
      {
        say: 'and on',
        expect: claim(
          'window.variable-disables',
          docs('env-vars', 'variables'),
          '`DISABLE_AUTO_COMPACT=1` stops automatic compaction, and leaves `/compact`.',
          { compacted: false },
        ),
      },
      { say: '/compact', expect: { rule: 'window.variable-disables', compacted: true } },
      { restart: 'resume', args: ['--settings', '{"autoCompactEnabled":false}'] },
      { say: 'full', usage: 170_000 },
      {
        say: 'and on',
        expect: claim(
          'window.setting-disables',
          docs('settings-reference', 'autocompactenabled'),
          '`autoCompactEnabled: false` stops automatic compaction.',
          { compacted: false },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'Models with other windows',
    args: LARGE_MODEL,
    steps: [
      { say: 'hello' },
      { say: 'far past the boundary', usage: 600_000 },
      {
        say: 'and on',
        expect: claim(
          'window.extended-context',
          THRESHOLDS,
          'With `[1m]`, the conversation goes past 200,000 tokens uncompacted.',
          { compacted: false },
        ),
      },
      { restart: 'resume', args: ['--model', 'claude-sonnet-5'], env: { CLAUDE_CODE_DISABLE_1M_CONTEXT: '1' } },
      { say: 'a new process' },
      ...compactsAt(
        200_000,
        claim(
          'window.one-million-disabled',
          THRESHOLDS,
          '`CLAUDE_CODE_DISABLE_1M_CONTEXT=1` has a model with a larger window compact at 200,000.',
          COMPACTS,
        ),
      ),
      { restart: 'resume', args: ['--model', 'gateway-alias'], env: { CLAUDE_CODE_MAX_CONTEXT_TOKENS: '400000' } },
      ...compactsAt(
        400_000,
        claim(
          'window.declared-for-unknown-model',
          docs('model-config', 'correct-the-window-for-a-gateway-or-custom-model-id'),
          '`CLAUDE_CODE_MAX_CONTEXT_TOKENS` sets the window of a model that the build does not know.',
          COMPACTS,
        ),
      ),
    ],
  })),
  ...examples((claim) => {
    const forms = claim(
      'window.flag-forms',
      WINDOW,
      '`--autocompact` takes a count, a count with `k` or `M`, or a bare number of thousands.',
      COMPACTS,
    );
    const launch = (size: string, env = {}): Step => ({
      restart: 'resume',
      args: [...LARGE_MODEL, '--autocompact', size],
      env,
    });
    return {
      title: 'The window from a setting, a flag and a variable',
      files: settings({ autoCompactWindow: 300_000 }),
      args: LARGE_MODEL,
      steps: [
        { say: 'hello' },
        ...compactsAt(
          300_000,
          claim('window.setting', WINDOW, 'The `autoCompactWindow` setting sets the window.', COMPACTS),
        ),
        launch('500k'),
        ...compactsAt(500_000, forms),
        launch('200'),
        ...compactsAt(200_000, forms),
        {
          say: 'is the setting as it was?',
          expect: claim('window.flag-leaves-setting', WINDOW, '`--autocompact` does not change the saved setting.', {
            file: { '~/.claude/settings.json': { '300000': 1 } },
          }),
        },
        launch('1M', { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '400000' }),
        ...compactsAt(
          400_000,
          claim(
            'window.variable-over-flag',
            WINDOW,
            '`CLAUDE_CODE_AUTO_COMPACT_WINDOW` beats the flag and the setting.',
            COMPACTS,
          ),
        ),
        { restart: 'resume', env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '500k' } },
        { say: 'past the least window', usage: 100_000 },
        {
          say: 'past 500,000',
          usage: 490_000,
          expect: [
            claim(
              'window.variable-suffix',
              docs('env-vars', 'variables'),
              'In `CLAUDE_CODE_AUTO_COMPACT_WINDOW`, `500k` is read as 500 and raised to the least window, 100,000.',
              COMPACTS,
            ),
            claim(
              'window.variable-suffix-ignored',
              article,
              'In `CLAUDE_CODE_AUTO_COMPACT_WINDOW`, `500k` is ignored.',
              {
                compacted: false,
              },
            ),
          ],
        },
        {
          restart: 'resume',
          args: [...LARGE_MODEL, '--autocompact', 'auto'],
          env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '500k' },
        },
        { say: 'past 500,000', usage: 490_000 },
        { say: 'and on', expect: { rule: 'window.variable-suffix-ignored', compacted: false } },
      ],
    };
  }),
  ...examples((claim) => ({
    title: 'The /autocompact command',
    args: LARGE_MODEL,
    steps: [
      { say: 'hello' },
      {
        say: '/autocompact 50k',
        expect: claim('window.range', WINDOW, '`/autocompact` accepts no window below 100,000 or above 1,000,000.', {
          file: { '~/.claude/settings.json': { autoCompactWindow: 0 } },
        }),
      },
      {
        say: '/autocompact 2M',
        expect: { rule: 'window.range', file: { '~/.claude/settings.json': { autoCompactWindow: 0 } } },
      },
      {
        say: '/autocompact 300k',
        expect: [
          control({ file: { '~/.claude/settings.json': { autoCompactWindow: 1 } } }, 'window.range'),
          claim(
            'window.command',
            WINDOW,
            "`/autocompact` saves the window to the user's settings, and applies it at once.",
            { file: { '~/.claude/settings.json': { '300000': 1 } } },
          ),
        ],
      },
      ...compactsAt(300_000, { rule: 'window.command', ...COMPACTS }),
      { restart: 'resume', env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '400000' } },
      {
        say: '/autocompact 600k',
        expect: claim(
          'window.command-under-variable',
          WINDOW,
          'While `CLAUDE_CODE_AUTO_COMPACT_WINDOW` is set, `/autocompact` only reports the override.',
          {
            in: 'output',
            ...shows(['CLAUDE_CODE_AUTO_COMPACT_WINDOW']),
            file: { '~/.claude/settings.json': { '600000': 0 } },
          },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: "An administrator's window",
    files: { '<managed>/managed-settings.json': JSON.stringify({ autoCompactWindow: 300_000 }) },
    args: LARGE_MODEL,
    steps: [
      { say: 'hello' },
      { say: '/autocompact 600k' },
      ...compactsAt(
        300_000,
        claim('window.managed-over-command', WINDOW, 'Managed settings beat `/autocompact`.', COMPACTS),
      ),
      { restart: 'resume', args: [...LARGE_MODEL, '--autocompact', '500k'] },
      ...compactsAt(
        500_000,
        claim('window.flag-over-managed', WINDOW, '`--autocompact` beats managed settings.', COMPACTS),
      ),
    ],
  })),
];
