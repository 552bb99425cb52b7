import { describe, expect, test } from 'vitest';
import { deviationsOf, modelSubject } from '../properties/model-subject.ts';
import { Evidence } from '../spec/judging/evidence.ts';
import { judgeExpectations } from '../spec/judging/expectations.ts';
import { agent, delegating, invoking, manifest, settings, skill } from '../spec/language/authoring.ts';
import { Unobservable } from '../spec/language/subject.ts';
import { simulate } from './simulate.ts';
import { parseDocument } from './skills/frontmatter.ts';
import { CASES, scenarioOfCase } from './testing/cases.ts';

const PINNED = ['2.1.240', '2.1.358'];

describe.each(PINNED)('the model of %s', (version) => {
  test.each(Object.keys(CASES))('meets the expectations of: %s', (title) => {
    const scenario = scenarioOfCase(title);
    expect(judgeExpectations(scenario, simulate(scenario, deviationsOf(version)))).toMatchObject({
      verdict: 'holds',
      violations: [],
    });
  });
});

test.each([
  [{ args: ['--bare'] }, 'the flag --bare'],
  [{ args: ['--effort', 'low', '--bare'] }, 'the flag --bare'],
  [{ args: ['--model', 'claude-3-opus'] }, 'the model claude-3-opus'],
  [{ args: ['--settings', 'file.json'] }, 'a settings file named by a flag'],
  [{ env: { OTHER: '1' } }, 'the variable OTHER'],
  [{ files: settings({ hooks: {} }) }, 'the setting hooks'],
  [{ files: settings({ permissions: { defaultMode: 'plan' } }) }, 'the setting defaultMode'],
  [{ terminal: true, steps: [{ say: 'a' }, { compact: 'manual' }, { rewind: 'a' }] }, 'past a compaction'],
  [
    { terminal: true, files: { f: '' }, steps: [{ say: 'a', claude: [{ read: 'f' }] }, { rewind: 'a' }] },
    'the use of a file',
  ],
  [{ steps: [{ plugin: 'install kit@nowhere' }] }, 'the command plugin install'],
  [
    { steps: [{ say: 'a' }, { write: manifest('~/.claude/skills/kit', { name: 'kit' }) }, { say: 'b' }] },
    'the plugins of a running session',
  ],
  [{ files: manifest('~/.claude/skills/kit', { name: 'kit', hooks: {} }) }, "a plugin's hooks"],
  [{ files: { '.mcp.json': '{}' } }, 'MCP servers'],
  [{ files: skill('a', { header: 'hooks: { Stop: [] }' }), steps: [{ say: '/a' }] }, 'these hooks'],
  [{ files: skill('a', { body: 'cat <<\\$0' }), steps: [{ say: '/a' }] }, 'after `<<`'],
  [{ files: agent('a', 'initialPrompt: go'), args: ['--agent', 'a'] }, "an agent's initialPrompt"],
  [{ files: agent('a', 'model: haiku'), args: ['--agent', 'a'] }, "the main session's agent"],
  [{ steps: [{ write: agent('a') }, { say: 'a', claude: [delegating('a', 'b')] }] }, 'the agents of a running session'],
  [
    { files: skill('a', { header: 'context: fork' }), steps: [{ say: '/a', fork: [delegating('Plan', 'b')] }] },
    'a subagent of a subagent',
  ],
  [
    { steps: [{ say: 'a', claude: [{ tool: 'Agent', input: { description: 'b', prompt: 'b' } }] }] },
    'in the background',
  ],
  [{ steps: [{ say: 'a', forks: { b: [] } }] }, 'a script that no fork takes'],
  [{ steps: [{ say: '/clear' }] }, 'the built-in clear'],
  [{ steps: [{ say: '/init' }] }, 'the built-in init'],
  [{ steps: [{ say: 'a', expect: { described: ['loop'] } }] }, 'the built-in loop'],
  [{ steps: [{ say: 'a', claude: [{ bash: 'ls' }] }] }, 'only plain echo, cat and touch'],
  [{ steps: [{ say: 'a', claude: [{ bash: 'cat' }] }] }, 'only plain echo, cat and touch'],
  [{ steps: [{ say: 'a', claude: [{ bash: 'echo a > b' }] }] }, 'only plain echo, cat and touch'],
  [{ steps: [{ say: 'a', claude: [{ bash: 'sudo echo a' }] }] }, 'only plain echo, cat and touch'],
  [{ steps: [{ say: 'a', claude: [{ write: '.claude/skills/a/SKILL.md' }] }] }, 'protected folders'],
  [{ steps: [{ say: 'a', claude: [{ tool: 'Grep', input: {} }] }] }, 'the tool Grep'],
  [
    {
      files: settings({ permissions: { allow: ['Bash(* a)'] } }),
      steps: [{ say: 'a', claude: [{ bash: 'touch a' }] }],
    },
    'a wildcard only at the end',
  ],
])('%j is beyond the model', (scenario, reason) => {
  const play = () => simulate({ title: 't', steps: [{ say: 'hello' }], ...scenario });
  expect(play).toThrow(Unobservable);
  expect(play).toThrow(reason);
});

test.each([
  [
    { steps: [{ say: 'a' }, { say: '/quiet', claude: invoking('quiet') }] },
    'step 2: the turn ended with scripted replies unused',
  ],
  [
    { env: { DISABLE_AUTO_COMPACT: '1' }, steps: [{ compact: 'manual' }, { compact: 'auto' }] },
    'step 2: no compaction happened',
  ],
])('%j leaves its script', (scenario, message) => {
  expect(() =>
    simulate({ title: 't', files: skill('quiet', { header: 'user-invocable: false' }), ...scenario }),
  ).toThrow(message);
});

test.each([
  ['---\na: "b\n---\n', 'malformed'],
  ['\n---\na: b\n---\n', 'not-first'],
  ['--- \na: b\n', 'unclosed'],
  ['---\na: b\n', 'unclosed'],
  ['\n\n--- \na: b\n---\n', 'not-first'],
  ['---\na: b --- c\n---\n', 'cut-short'],
  ['---\na: b\n---\n', undefined],
  ['Text\n\n---\nMore', undefined],
])('the header of %j has the flaw %s', (text, flaw) => {
  expect(parseDocument(text, deviationsOf('2.1.358')).flaw).toBe(flaw);
});

test('a header that is never closed is read in linear time', () => {
  // Backtracking over these blank lines would take hours.
  expect(parseDocument(`---${'\n'.repeat(2_000_000)}a`, new Set()).flaw).toBe('unclosed');
});

test('a deviation applies from its first build and up to the one that lacks it', () => {
  const has = (version) =>
    ['no-dedup', 'paced-grant-is-lost', 'label-is-a-name'].map((id) => deviationsOf(version).has(id));
  expect(['2.1.199', '2.1.200', '2.1.201', '2.1.202'].map(has)).toEqual([
    [true, false, true],
    [true, true, true],
    [true, true, true],
    [false, true, true],
  ]);
  expect([modelSubject(), modelSubject('2.1.240')]).toMatchObject([
    { name: 'model', kind: 'model' },
    { name: 'model@2.1.240', version: '2.1.240' },
  ]);
});

test.each([
  ['greeting', true],
  ['навык 42', true],
  ['ARGUMENTS: from-a-file', true],
  ['skillSkill', false],
  ['Base directory', true],
  ['Launching skill', true],
  ['<>', true],
  ['greeting stranger', false],
  ['ещё', false],
  ['77', false],
  ['gniteerg', false],
])("whether the model could show %j, which a build's own words might hold: %s", async (text, could) => {
  const scenario = { title: 't', files: { notes: 'from a file' }, steps: [{ say: 'greeting навык 42' }] };
  expect(new Evidence(scenario, await modelSubject().run(scenario), [], 'request').couldShow(text)).toBe(could);
});
