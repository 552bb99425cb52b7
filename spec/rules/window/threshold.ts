import { replacing, withFiles, withStep } from '../../judging/counter-cases.ts';
import { docs, examples, invariant, NOVEMBER, observed, type Rule, since, until } from '../../judging/rule.ts';
import { control, MILLION, settings, shows, skill } from '../../language/authoring.ts';
import { SONNET_4_6 } from '../../language/profile.ts';
import { FULL_TOKENS, type Step } from '../../language/scenario.ts';
import { type ReportedUsage, usages } from '../cases/usages.ts';
import { inNovember, WINDOW } from '../sections.ts';
import { COMPACTS, compactsAt, RESERVE_AT_MOST } from './steps.ts';

const SMALL_WINDOW = { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '150000' };

const SAVED = '~/.claude/settings.json';
const NO_FLAG = replacing('--autocompact', '--append-system-prompt');
const NO_VARIABLE = replacing('CLAUDE_CODE_AUTO_COMPACT_WINDOW', 'UNUSED');

const fillsWindow = ({ tokens, window = FULL_TOKENS }: ReportedUsage): boolean => tokens >= window;
const isFarBelow = ({ tokens, window = 0, grows }: ReportedUsage): boolean =>
  tokens <= window - RESERVE_AT_MOST && !grows;

export const rules: Rule[] = [
  invariant({
    id: 'window.threshold',
    claim: 'The conversation is compacted when it comes near the window, and not long before.',
    source: docs('model-config', 'context-window-and-auto-compaction'),
    effect: 'high',
    witness: {
      title: 'Usage below a window of 150,000, then at it',
      env: SMALL_WINDOW,
      steps: [{ say: 'one' }, { say: 'two', usage: 90_000 }, { say: 'three', usage: 150_000 }, { say: 'four' }],
    },
    cases: usages,
    where: (usage) => fillsWindow(usage) || isFarBelow(usage),
    holds: (usage) => usage.wasCompacted === fillsWindow(usage),
    isTelling: fillsWindow,
    proof: ({ reportedAt, tokens, window, wasCompacted }) => ({
      causes: [reportedAt],
      expected: `${wasCompacted ? 'no' : 'a'} compaction at ${tokens === FULL_TOKENS ? 'a full window' : `${tokens} of ${window} tokens`}`,
      seen: wasCompacted ? 'one' : 'none',
    }),
  }),
  ...examples((claim) => ({
    title: 'A window of 150,000, and the switches',
    env: SMALL_WINDOW,
    files: {
      ...skill('prose', { body: [{ fill: 40_000 }] }),
      ...skill('chinese', { body: [{ fill: 20_000, with: '技能在压缩之后是否还在。' }] }),
    },
    steps: [
      { say: 'hello' },
      { say: 'just under', usage: 116_000 },
      {
        say: 'just over',
        usage: 118_000,
        expect: claim(
          'window.reserve',
          observed,
          'Compaction sets in about 33,000 tokens below the window.',
          {
            compacted: false,
          },
          { effect: 'neutral', counter: replacing('150000', '160000') },
        ),
      },
      {
        say: 'and on',
        expect: [
          { rule: 'window.reserve', compacted: true },
          control(COMPACTS, ['window.variable-disables', 'window.setting-disables']),
        ],
      },
      { say: 'with room for 15,000 tokens', usage: 102_000 },
      {
        say: '/chinese',
        expect: claim(
          'window.estimate-by-script',
          observed,
          'Towards an automatic compaction, new Chinese text counts as a token for each character, and not as prose does.',
          COMPACTS,
          {
            effect: 'low',
            counter: replacing('技能在压缩之后是否还在。', 'plain words '),
            instead: {
              does: 'It counts as prose of that length does, so no compaction comes first.',
              expect: { compacted: false },
            },
          },
        ),
      },
      { say: 'with room for 5,000 tokens', usage: 112_000 },
      {
        say: '/prose',
        expect: claim(
          'window.counts-unsent-text',
          observed,
          'The text since the API last reported its usage counts too, so a long skill can set off a compaction before it is sent.',
          COMPACTS,
          { effect: 'low', counter: withFiles(skill('prose')) },
        ),
      },
      { restart: 'resume', env: { ...SMALL_WINDOW, DISABLE_AUTO_COMPACT: '1' } },
      { say: 'full', usage: 140_000 },
      {
        say: 'and on',
        expect: claim(
          'window.variable-disables',
          docs('env-vars', 'variables'),
          '`DISABLE_AUTO_COMPACT=1` stops automatic compaction, and leaves `/compact`.',
          { compacted: false },
          { effect: 'medium', counter: replacing('DISABLE_AUTO_COMPACT', 'UNUSED') },
        ),
      },
      { say: '/compact', expect: { rule: 'window.variable-disables', compacted: true } },
      { restart: 'resume', args: ['--settings', '{"autoCompactEnabled":false}'] },
      { say: 'full', usage: 140_000 },
      {
        say: 'and on',
        expect: claim(
          'window.setting-disables',
          docs('settings-reference', 'autocompactenabled'),
          '`autoCompactEnabled: false` stops automatic compaction.',
          { compacted: false },
          { effect: 'medium', counter: replacing('Enabled":false', 'Enabled":true') },
        ),
      },
    ],
  })),
  ...examples((claim) => {
    const forms = claim(
      'window.flag-forms',
      WINDOW,
      '`--autocompact` takes a count, a count with `k` or `M`, or a bare number of thousands.',
      COMPACTS,
      { effect: 'medium', counter: NO_FLAG },
    );
    const launch = (size: string, env = {}): Step => ({
      restart: 'resume',
      args: [...MILLION, '--autocompact', size],
      env,
    });
    return {
      title: 'The window from a setting, a flag and a variable',
      files: settings({ autoCompactWindow: 300_000 }),
      args: MILLION,
      steps: [
        { say: 'hello' },
        ...compactsAt(
          300_000,
          claim('window.setting', WINDOW, 'The `autoCompactWindow` setting sets the window.', COMPACTS, {
            effect: 'medium',
            counter: withFiles(settings({})),
          }),
        ),
        launch('500k'),
        ...compactsAt(500_000, forms),
        launch('200'),
        ...compactsAt(200_000, forms),
        launch('600000'),
        ...compactsAt(600_000, forms),
        launch('1M'),
        ...compactsAt(1_000_000, forms),
        {
          say: 'is the setting as it was?',
          expect: claim(
            'window.flag-leaves-setting',
            WINDOW,
            '`--autocompact` does not change the saved setting.',
            {
              file: { [SAVED]: { '300000': 1 } },
            },
            { effect: 'low', counter: withStep(20, { say: '/autocompact 300k' }) },
          ),
        },
        launch('1M', { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '400000' }),
        ...compactsAt(
          400_000,
          claim(
            'window.variable-over-flag',
            WINDOW,
            '`CLAUDE_CODE_AUTO_COMPACT_WINDOW` beats the flag and the setting.',
            COMPACTS,
            { effect: 'low', counter: NO_VARIABLE },
          ),
        ),
        { restart: 'resume', env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: 'plenty' } },
        ...compactsAt(
          300_000,
          claim(
            'window.variable-unusable',
            since('2.1.304', docs('model-config', 'claude_code_auto_compact_window-values', NOVEMBER)),
            'A `CLAUDE_CODE_AUTO_COMPACT_WINDOW` that is no size is ignored, and the setting applies.',
            COMPACTS,
            { effect: 'low', counter: replacing('plenty', '600000') },
          ),
        ),
      ],
    };
  }),
  ...examples((claim) => ({
    title: 'The /autocompact command',
    args: MILLION,
    steps: [
      { say: 'hello' },
      {
        say: '/autocompact 300k',
        expect: [
          claim(
            'window.command',
            WINDOW,
            "`/autocompact` saves the window to the user's settings, and applies it at once.",
            { file: { [SAVED]: { '300000': 1 } } },
            {
              effect: 'medium',
              counter: replacing('/autocompact 300k', 'no command'),
              instead: { does: 'Nothing is saved.', expect: { file: { [SAVED]: { autoCompactWindow: 0 } } } },
            },
          ),
        ],
      },
      ...compactsAt(300_000, { rule: 'window.command', ...COMPACTS }),
      { restart: 'resume', args: ['--model', `${SONNET_4_6}[1m]`] },
      { say: 'past the saved window', usage: 310_000 },
      {
        say: 'and on',
        expect: claim(
          'window.command-per-model',
          since('2.1.288', inNovember(WINDOW)),
          'The window that `/autocompact` saved for one model does not bind another.',
          { compacted: false },
          {
            effect: 'low',
            counter: replacing(SONNET_4_6, 'opus'),
            instead: { does: 'One window is saved for every model.', expect: COMPACTS },
          },
        ),
      },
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
            file: { [SAVED]: { '600000': 0 } },
          },
          {
            effect: 'low',
            counter: NO_VARIABLE,
            instead: {
              does: 'The override is not reported.',
              expect: { in: 'output', ...shows([], ['CLAUDE_CODE_AUTO_COMPACT_WINDOW']) },
            },
          },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: "An administrator's window",
    files: { '<managed>/managed-settings.json': JSON.stringify({ autoCompactWindow: 300_000 }) },
    args: MILLION,
    steps: [
      { say: 'hello' },
      { say: '/autocompact 600k' },
      ...compactsAt(
        300_000,
        claim('window.managed-over-command', WINDOW, 'Managed settings beat `/autocompact`.', COMPACTS, {
          effect: 'medium',
          counter: withFiles({ '<managed>/managed-settings.json': null }),
        }),
      ),
      { restart: 'resume', args: [...MILLION, '--autocompact', '500k'] },
      ...compactsAt(
        500_000,
        claim('window.flag-over-managed', WINDOW, '`--autocompact` beats managed settings.', COMPACTS, {
          effect: 'low',
          counter: NO_FLAG,
        }),
      ),
    ],
  })),
  ...examples((claim) => ({
    title: '/autocompact with a window out of range',
    args: MILLION,
    steps: [
      { say: 'hello' },
      {
        say: '/autocompact 50k',
        expect: claim(
          'window.range',
          since('2.1.221', until('2.1.327', WINDOW)),
          '`/autocompact` refuses a window below 100,000 or above 1,000,000.',
          { file: { [SAVED]: { autoCompactWindow: 0 } } },
          {
            effect: 'neutral',
            counter: replacing('50k', '500k'),
            instead: {
              does: "It saves a larger window too, and caps it at the model's.",
              step: 3,
              expect: { in: 'output', ...shows(['capped to model limit']) },
            },
          },
        ),
      },
      { say: '/autocompact 2M', expect: { rule: 'window.range', file: { [SAVED]: { autoCompactWindow: 0 } } } },
      { say: '/autocompact 300k', expect: control({ file: { [SAVED]: { autoCompactWindow: 1 } } }) },
    ],
  })),
  ...examples((claim) => ({
    title: 'A suffix in the variable',
    args: MILLION,
    env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '300k' },
    steps: [
      { say: 'hello' },
      { say: 'past the least window', usage: 100_000 },
      {
        say: 'at the window that was meant',
        usage: 285_000,
        expect: [
          claim(
            'window.variable-suffix',
            until('2.1.304', docs('env-vars', 'variables')),
            'In `CLAUDE_CODE_AUTO_COMPACT_WINDOW`, `300k` is read as 300 and raised to the least window, 100,000.',
            COMPACTS,
            {
              effect: 'better',
              counter: replacing('300k', '300000'),
              instead: { does: 'It is read as 300,000.', step: 4, expect: COMPACTS },
            },
          ),
          claim(
            'window.variable-takes-suffix',
            since('2.1.304', docs('model-config', 'claude_code_auto_compact_window-values', NOVEMBER)),
            'In `CLAUDE_CODE_AUTO_COMPACT_WINDOW`, `300k` is 300,000.',
            { compacted: false },
            {
              effect: 'medium',
              counter: replacing('300k', '300'),
              instead: {
                does: 'It is read as 300 and raised to 100,000, so compaction comes far too early.',
                expect: COMPACTS,
              },
            },
          ),
        ],
      },
      { say: 'and on', expect: { rule: 'window.variable-takes-suffix', ...COMPACTS } },
    ],
  })),
];
