import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { buildSubject } from '../harness/build-subject.ts';
import { fetchBuild } from '../harness/builds/cache.ts';
import { parseScenario, scenarioText } from '../harness/files/scenario-file.ts';
import { tamperingWrapper } from '../harness/testing/fake-builds.ts';
import { scratchFile, scratchFolder } from '../harness/testing/scratch.ts';
import { agent, delegating, skill } from '../spec/language/authoring.ts';
import { cli, cliJson, ROOT } from './testing/run-cli.ts';

const rules = (...ids) => ids.flatMap((id) => ['--rule', id]);
const HEADLESS = ['--mode', 'headless'];
const SONNET = ['--model', 'claude-sonnet-4-6'];
const fileOf = (scenario) => scratchFile('s.yaml', scenarioText({ title: 't', ...scenario }));
const wrapping = async (before, version = '2.1.358') =>
  scratchFile('claude', `#!/bin/sh\n${before}\nexec ${(await fetchBuild(version)).path} "$@"\n`);

describe('check', () => {
  test('plays the default model in both modes, and says where a rule is broken', async () => {
    const args = ['check', '--on', '2.1.358', ...rules('grants.in-nested-skill')];
    expect(await cliJson(args)).toMatchObject({
      exitCode: 0,
      runs: [
        {
          subject: { model: 'claude-opus-5-6', provider: 'anthropic', modes: ['headless', 'terminal'] },
          results: [{ verdict: 'violated', modes: { headless: 'violated', terminal: 'holds' }, expected: true }],
        },
      ],
    });
    expect((await cli(args)).stdout).toContain('violated, headless only (newer than the docs)');
  });

  test('gives a column to each profile, which merges, JUnit and repeat commands keep apart', async () => {
    const out = join(scratchFolder(), 'report.json');
    const args = ['--on', '2.1.358', ...rules('inject.after-compaction'), ...HEADLESS];
    expect((await cli(['check', ...args, '--model', 'default', ...SONNET, '--out', out])).exitCode).toBe(0);
    const { runs } = await cliJson(['report', out, out]);
    expect(runs.map(({ results: [{ verdict, repeat }] }) => [verdict, repeat.split('compaction ')[1]])).toEqual([
      ['violated', '--mode headless'],
      ['holds', '--model claude-sonnet-4-6 --mode headless'],
    ]);
    const { stdout } = await cli(['report', out, '--format', 'junit']);
    expect(new Set(stdout.match(/<testcase [^>]*>/g)).size).toBe(2);
  });

  test.each(['bedrock', 'vertex', 'foundry'])('plays %s with no credential', async (provider) => {
    const wrapper = await wrapping('env | grep -qE "KEY|TOKEN|SECRET|CREDENTIALS" && exit 9');
    const { exitCode, runs } = await cliJson([
      'check',
      '--on',
      wrapper,
      '--provider',
      provider,
      ...rules('compaction.per-skill-cap'),
    ]);
    expect([exitCode, runs[0].subject.provider, runs[0].results[0].modes]).toEqual([
      0,
      provider,
      { headless: 'holds', terminal: 'holds' },
    ]);
  });

  test.each([
    [['--mode', 'window'], '"window" is no mode'],
    [['--provider', 'azure'], '"azure" is no provider'],
    [['--model', 'two words'], '"two words" is no model'],
    [['--model', 'opsu'], 'does not know the model opsu'],
  ])('%j is named, and gives no verdict', async (flags, message) => {
    const { exitCode, stderr, stdout } = await cli([
      'check',
      '--on',
      '2.1.358',
      ...rules('visibility.default'),
      ...flags,
      '--format',
      'json',
    ]);
    expect([exitCode, stderr.includes(message), /"verdict": "(?!error)/.test(stdout)]).toEqual([2, true, false]);
  });
});

describe('a fault in a wrapper is caught on the default model', () => {
  test.each([
    ['discovery.upward-only', () => wrapping('[ -d pages/.claude ] && cp -r pages/.claude/skills/* .claude/skills/')],
    [
      'grants.hold-in-turn',
      () =>
        wrapping(
          '[ -d .claude/skills/ship ] && node -e \'f = ".claude/skills/ship/SKILL.md"; fs.writeFileSync(f, String(fs.readFileSync(f)).replace("allowed-", ""))\'',
        ),
    ],
    [
      'dedup.only-identical',
      () =>
        tamperingWrapper(
          `(body) => body.replace(/"Base directory[^"]*<b>[^"]*"/g, '"Skill /fix is already loaded above; instructions unchanged."')`,
        ),
    ],
    [
      'compaction.per-skill-cap',
      () =>
        tamperingWrapper(
          String.raw`(body) => body.replace(/\\n\\n(?=The text of these skills)/, (parting) => 'Plain words pad this text. '.repeat(1000) + parting)`,
        ),
    ],
    [
      'compaction.total-budget',
      () =>
        tamperingWrapper(
          String.raw`(body) => body.replace(/\\n\\n(?=The text of these skills)/, (parting) => '\\n\\n---\\n\\n### Skill: misfit\\nPath: p\\n\\n' + 'more '.repeat(4000) + parting)`,
        ),
    ],
  ])('by %s', async (rule, wrapper) => {
    const { exitCode, runs } = await cliJson(['check', '--on', await wrapper(), ...HEADLESS, ...rules(rule)]);
    expect([exitCode, runs[0].subject.model, runs[0].results[0].verdict]).toEqual([1, 'claude-opus-5-6', 'violated']);
  });
});

describe('diff', () => {
  test('names the mode of a change, and a new default model', async () => {
    const args = ['diff', '2.1.240', '2.1.358', ...rules('inject.in-nested-skill')];
    expect(await cliJson(args)).toMatchObject({
      defaultModel: { before: 'claude-opus-5', after: 'claude-opus-5-6' },
      changes: [{ kind: 'regression', mode: 'headless' }],
    });
  });

  test('compares two profiles of one build', async () => {
    const changes = async (rule, ...flags) =>
      (await cliJson(['diff', '2.1.358', '2.1.358', ...rules(rule), ...flags])).changes;
    expect(await changes('inject.after-compaction', ...SONNET, '--model', 'opus', ...HEADLESS)).toMatchObject([
      { before: 'holds', after: 'violated' },
    ]);
    expect(await changes('inject.in-nested-skill', ...HEADLESS, '--mode', 'terminal')).toMatchObject([
      { before: 'violated', after: 'holds' },
    ]);
  });

  test('plays a build as the saved report on the other side was played', async () => {
    const stored = 'cli/testing/format-1/check.json';
    const [{ rule }] = JSON.parse(readFileSync(join(ROOT, stored), 'utf8')).runs[0].results;
    const profile = { model: 'claude-sonnet-4-6', modes: ['headless'] };
    expect(await cliJson(['diff', stored, '2.1.358', ...rules(rule)])).toMatchObject({
      before: profile,
      after: profile,
    });
  });
});

describe('run', () => {
  test("lets a scenario's own model, mode and provider win", async () => {
    const steps = [{ say: 'hello', expect: { model: 'us.anthropic.claude-haiku' } }];
    const file = fileOf({ args: ['--model', 'haiku'], terminal: false, provider: 'bedrock', steps });
    const { runs } = await cliJson(['run', file, '--on', '2.1.358', '--model', 'sonnet', '--mode', 'terminal']);
    expect(runs[0].results[0].modes).toEqual({ headless: 'holds' });
  });

  test.each(['2.1.240', '2.1.358'])('fills the window of any model on %s', async (version) => {
    const steps = [{ say: '/a' }, { compact: 'auto', expect: { whole: ['a'] } }];
    const models = ['default', 'haiku', 'sonnet[1m]'].flatMap((model) => ['--model', model]);
    expect((await cli(['run', fileOf({ files: skill('a'), steps }), '--on', version, ...models])).exitCode).toBe(0);
  });

  test('in the terminal, types long and odd messages, and tells two like prompts apart', async () => {
    const say = `${'many words '.repeat(120)}\nand a second line\n\nand a last`;
    const steps = [
      { say, expect: { count: { [say]: 1 } } },
      { say: 'twice', claude: [{ skill: 'a' }, { skill: 'a', args: 'x' }], expect: { promptedSkills: ['a', 'a'] } },
      {
        say: 'at once',
        claude: [{ parallel: [{ bash: 'echo free' }, { write: 'f.txt' }, { bash: 'touch t' }] }],
        deny: ['Write'],
        expect: { prompted: ['Write', 'Bash'], made: ['t'], absent: ['f.txt'] },
      },
      { say: '/m', expect: { refused: ['m'], commands: { a: true, b: false } } },
    ];
    const file = fileOf({ files: skill('a', { header: 'allowed-tools: Read' }), steps });
    expect((await cliJson(['run', file, '--on', '2.1.358', '--mode', 'terminal'])).runs[0].results).toMatchObject([
      { verdict: 'holds' },
    ]);
  });

  test('reads the menu of commands of an older build', async () => {
    const steps = [{ say: 'hello', expect: { commands: { ship: true, zzz: false } } }];
    const file = fileOf({ files: skill('ship'), steps });
    expect((await cliJson(['run', file, '--on', '2.1.202', '--mode', 'terminal'])).runs[0].results).toMatchObject([
      { verdict: 'holds' },
    ]);
  });

  test("in the terminal, answers the prompts of an agent's subagent", async () => {
    const files = { ...skill('a', { header: 'allowed-tools: Read' }), ...agent('helper') };
    const delegation = {
      say: 'delegate',
      claude: [delegating('helper', 'A task.')],
      fork: [{ skill: 'a' }, { bash: 'touch t' }],
      expect: { made: ['t'] },
    };
    const env = { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' };
    const file = fileOf({ files, env, args: ['--agent', 'helper'], terminal: true, steps: [delegation] });
    expect((await cliJson(['run', file, '--on', '2.1.358'])).runs[0].results).toMatchObject([{ verdict: 'holds' }]);
  });

  test('gives no verdict on prompts that the terminal shows as one', async () => {
    const claude = [{ parallel: [{ skill: 'a' }, { skill: 'a', args: 'x' }] }];
    const steps = [{ say: 'twice', claude, expect: { promptedSkills: ['a'] } }];
    const file = fileOf({ files: skill('a', { header: 'allowed-tools: Read' }), steps });
    expect((await cliJson(['run', file, '--on', '2.1.358', '--mode', 'terminal'])).runs[0].results).toMatchObject([
      { verdict: 'unknown', reason: expect.stringContaining('two calls for one skill') },
    ]);
  });

  test('takes the focus back from the list of subagents', async () => {
    const steps = [
      { say: 'delegate', claude: [{ skill: 'job' }] },
      { press: ['down'], expect: { in: 'screen', count: { 'to select': 1 } } },
      { say: 'AFTER', expect: { count: { AFTER: 1 } } },
    ];
    const file = fileOf({ files: skill('job', { header: 'context: fork' }), terminal: true, steps });
    expect((await cliJson(['run', file, '--on', '2.1.231'])).runs[0].results).toMatchObject([{ verdict: 'holds' }]);
  });

  test('gives no verdict where an older build decides by a race', async () => {
    const builds = ['--on', '2.1.202', '--on', '2.1.240'];
    const { runs } = await cliJson(['check', ...builds, ...rules('paths.typing-ignores-them')]);
    expect(runs.map(({ results }) => results[0])).toMatchObject([
      { modes: { headless: 'violated', terminal: 'unknown' }, expected: true },
      { modes: { headless: 'violated', terminal: 'violated' }, expected: true },
    ]);
  });

  test('shows the screen when the terminal is stuck', async () => {
    const wrapper = await wrapping('[ -t 0 ] && echo "Press any key to feel better" && sleep 600');
    const { exitCode, stdout } = await cli([
      'run',
      fileOf({ steps: [{ say: 'hi', expect: { requested: true } }] }),
      '--on',
      wrapper,
      '--mode',
      'terminal',
      '--timeout',
      '4s',
    ]);
    expect([exitCode, stdout]).toEqual([2, expect.stringContaining('│ Press any key to feel better')]);
  });
});

test('fuzz saves a failure with its profile', async () => {
  const wrapper = await tamperingWrapper(`(body) => body.replaceAll('END-', 'LOST-')`);
  const { failures } = await cliJson([
    'fuzz',
    '--on',
    wrapper,
    ...SONNET,
    '--seed',
    '1',
    '--runs',
    '1',
    '--shrink-time',
    '3s',
  ]);
  expect(parseScenario(failures[0].scenario).args.slice(0, 2)).toEqual(SONNET);
});

describe('an update in mid-run', () => {
  const HELLO = { title: 't', steps: [{ say: 'hello' }] };

  async function updated(subjectFor) {
    const link = join(scratchFolder(), 'claude');
    symlinkSync((await fetchBuild('2.1.358')).path, link);
    const subject = await buildSubject(subjectFor(link));
    rmSync(link);
    symlinkSync((await fetchBuild('2.1.240')).path, link);
    return subject.run(HELLO);
  }

  test('does not change a build that was named by a link', async () => {
    expect((await updated((link) => link)).events.find(({ kind }) => kind === 'context').model).toBe('claude-opus-5-6');
  });

  test('behind a wrapper is an error', () =>
    expect(updated((link) => scratchFile('wrapper', `#!/bin/sh\nexec ${link} "$@"\n`))).rejects.toThrow(
      'changed from 2.1.358 to 2.1.240',
    ));
});
