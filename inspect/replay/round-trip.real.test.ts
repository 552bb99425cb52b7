import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cli, cliJson } from '../../cli/testing/run-cli.ts';
import { leaveBehind, playRecorded } from '../../harness/testing/recording.ts';
import { scratchFile, scratchFolder } from '../../harness/testing/scratch.ts';
import { Transcript } from '../../harness/testing/transcripts.ts';
import { scenarios } from '../../properties/generators/scenarios.ts';
import { invoking, skill } from '../../spec/language/authoring.ts';
import { firstPartOf } from './recorded-scenario.ts';

/** What both a transcript and the requests show. A transcript has no sure sign of a typed name that did not run. */
function common({ events }) {
  const plain = (text) => text?.replace(/\n\n\[\.\.\. skill content truncated.*$/s, '');
  return events.flatMap((event) => {
    if (event.kind === 'compact')
      return {
        trigger: event.trigger,
        attached: (event.attached ?? []).map(({ skill, text }) => [skill, plain(text).toWellFormed()]),
      };
    if (event.kind !== 'invoke' || (event.by === 'user' && typeof event.outcome === 'string')) return [];
    return { skill: event.outcome === 'note' ? undefined : event.skill, by: event.by, outcome: event.outcome };
  });
}

/** What follows is in another transcript. */
function untilClear({ steps, ...scenario }) {
  const end = steps.findIndex((step) => step.clear || step.restart === 'fork');
  return { ...scenario, steps: [{ say: 'hello' }, ...steps.slice(0, end < 0 ? undefined : end), { say: 'the end' }] };
}

test.each(['2.1.358', '2.1.240'])('on %s, the transcript tells what the requests told', async (version) => {
  let compared = 0;
  const property = fc.asyncProperty(
    scenarios({ maxSteps: 30, without: ['sdk', 'pluginCommands'] }).map(untilClear),
    async (scenario) => {
      const { trace, transcripts } = await playRecorded(scenario, version);
      expect(common(firstPartOf(scratchFile('s.jsonl', transcripts[0]), true))).toEqual(common(trace));
      compared += common(trace).length;
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 8, endOnFailure: true });
  expect(compared).toBeGreaterThan(50);
});

describe('replay on a recorded session', () => {
  const record = async (scenario, version) =>
    leaveBehind(scratchFolder(), scenario, (await playRecorded(scenario, version)).transcripts);
  const resumed = {
    files: skill('ship', { body: 'PRIVATE body' }),
    steps: [
      { say: 'PRIVATE prompt', claude: invoking('ship') },
      { restart: 'resume' },
      { say: 'again', claude: invoking('ship') },
    ],
  };

  test("finds this project's sessions, reports a known divergence, and saves it without its words", async () => {
    const { places, project } = await record(resumed);
    const saved = scratchFolder();
    const result = await cliJson(['replay', '--save', saved], { cwd: project, env: { HOME: places.home } });
    expect(result).toMatchObject({
      exitCode: 1,
      sessions: 1,
      divergences: [{ rule: 'dedup.after-resume', version: '2.1.358', known: true }],
    });
    expect(JSON.stringify(result) + readFileSync(result.saved[0], 'utf8')).not.toContain('PRIVATE');
    const { runs } = await cliJson(['run', saved, '--on', '2.1.358', '--on', 'model']);
    expect(runs.map(({ results }) => results[0].verdict)).toEqual(['violated', 'holds']);
  });

  test('tries a restart before it blames the build', async () => {
    const { sessions } = await record(resumed, '2.1.240');
    const { played, divergences } = await cliJson(['replay', ...sessions, '--on', '2.1.240']);
    expect([divergences, played.differences, played.notes]).toMatchObject([
      [{ rule: 'dedup.after-resume', likely: true }],
      [],
      [expect.stringContaining('only if the process was restarted')],
    ]);
  });

  test('reports where another build differs, and runs nothing that was recorded', async () => {
    const proof = join(scratchFolder(), 'ran');
    const body = `!\`touch ${proof}\`\n\`\`\`!\ntouch ${proof}\n\`\`\`\n@/etc/passwd $ARGUMENTS`;
    const session = new Transcript()
      .say()
      .invoke('clear', body)
      .reply([{ type: 'tool_use', id: 'b', name: 'Bash', input: { command: `touch ${proof}` } }]);
    const file = scratchFile(
      's.jsonl',
      session.invoke('clear', 'Skill /clear is already loaded above; instructions unchanged.').text,
    );
    expect(await cliJson(['replay', file, '--on', '2.1.358'])).toMatchObject({
      exitCode: 0,
      played: { sessions: 1, differences: [] },
    });
    expect(await cliJson(['replay', file, '--on', '2.1.201'])).toMatchObject({
      exitCode: 1,
      played: { differences: [{ line: 6, recorded: 'clear is [noted]', now: '[loaded]' }] },
    });
    expect(existsSync(proof)).toBe(false);
  });

  test('takes a session with no skill for no error, and no session for one', async () => {
    expect((await cli(['replay', scratchFile('s.jsonl', new Transcript().say().reply().text)])).exitCode).toBe(0);
    expect(await cli(['replay'], { cwd: scratchFolder() })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('no session found'),
    });
  });
});
