import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../testing/scratch.ts';
import { parseScenario, readScenario } from './scenario-file.ts';

const STEPS = 'steps:\n  - say: hi\n';
const valid = `title: t\nfiles:\n  a.txt: |\n    один\n${STEPS}`;

test.each([
  ['title: t\nsteps:\n  - say: hi\n    expct: {}\n', 's.yaml:4: unknown key "expct"'],
  ['title: t\nsteps:\n  - say: hi\n    claude:\n      - bash: a\n      - skil: b\n', 's.yaml:6: unknown key "skil"'],
  ['title: t\nsteps:\n  - say: hi\n    expect:\n      listed: ship\n', 's.yaml:5: listed: expected array'],
  ['title: t\nsteps:\n  - compact: soon\n', 's.yaml:3: compact: Invalid option'],
  ['title: t\nsteps:\n  - say: hi\n    expect: {}\n', 's.yaml:4: this expects nothing'],
  ['title: t\nsteps:\n  - type: /a\n', 's.yaml:3: a `type` step needs'],
  [STEPS, 's.yaml:1: "title" is missing'],
  [`title:\u00a0t\n${STEPS}`, 'no-break space'],
  ['', 's.yaml:1: the file holds no scenario'],
  [`title: t\n${STEPS}title: u\n`, 's.yaml:4: the key "title" is given twice'],
  ['title: t\nsteps: [\n', 's.yaml:3: '],
  [`format: 2\nnew: key\ntitle: t\n${STEPS}`, 's.yaml:1: format 2 needs a newer skill-conformance'],
  [`title: t\nknownBad: [soon]\n${STEPS}`, 's.yaml:2: knownBad takes versions'],
])('a malformed scenario gets its file, line and cause: %#', (text, message) => {
  expect(() => parseScenario(text, 's.yaml')).toThrow(message);
});

test.each([
  'files: { ../out.txt: x }',
  'files: { /etc/passwd: x }',
  'files: { ~/../x: x }',
  'files: { a/../../b: x }',
  'files: { "a\\\\..\\\\b": x }',
  'files: { a: { link: /etc } }',
  'files: { a: { link: ../.. } }',
  'start: ..',
  'args: [--add-dir, /home]',
  'args: [--add-dir=../../..]',
])('%s leaves the sandbox', (line) => {
  expect(() => parseScenario(`title: t\n${line}\n${STEPS}`, 's.yaml')).toThrow(/^s.yaml:2: .* leaves the sandbox/);
});

test.each([
  '- write: { ../x: y }',
  '- { say: a, claude: [{ write: /tmp/x }] }',
  '- { say: a, expect: { made: [/etc/passwd] } }',
])('the step %s leaves the sandbox', (step) => {
  expect(() => parseScenario(`title: t\nsteps:\n${step}\n`)).toThrow('leaves the sandbox');
});

test.each([
  'env: { ANTHROPIC_BASE_URL: "http://127.0.0.1:1" }',
  'env: { https_proxy: "" }',
  'env: { CLAUDE_CODE_USE_BEDROCK: "1" }',
  'env: { CLAUDE_CONFIG_DIR: x }',
  'env: { HOME: x }',
  `files: { .claude/settings.json: '{"env": {"A": "}", "ANTHROPIC_BASE_URL": "x"}}' }`,
  `files: { .claude/settings.json: '{"\\u0065nv": {"NO_PROXY": "*"}}' }`,
  `args: [--settings, '{"env":{"ANTHROPIC_BASE_URL":"x"}}']`,
])('%s could reach another API', (line) => {
  expect(() => parseScenario(`title: t\n${line}\n${STEPS}`)).toThrow('could point the build at another API');
});

test('a file as Windows saves it gives the same scenario, or its encoding is named', () => {
  const file = join(scratchFolder(), 's.yaml');
  writeFileSync(file, `\ufeff\r\n${valid.replaceAll('\n', '\r\n')}\r\n`);
  expect(readScenario(file)).toEqual(parseScenario(valid));
  writeFileSync(file, valid.replaceAll('\n', '\r'));
  expect(readScenario(file)).toEqual(parseScenario(valid));
  writeFileSync(file, Buffer.from(`\ufeff${valid}`, 'utf16le'));
  expect(readScenario(file)).toEqual(parseScenario(valid));
  writeFileSync(file, Buffer.from(`# café\n${valid}`, 'latin1'));
  expect(() => readScenario(file)).toThrow('it is neither UTF-8 nor UTF-16');
});
