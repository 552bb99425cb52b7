import { expect, test } from 'vitest';
import { invoking, skillOfLength } from '../../spec/language/authoring.ts';
import { setupOf } from '../../spec/language/setup.ts';
import { tuningFor } from '../sandbox/environment.ts';
import { isShort } from './launch.ts';

const large = skillOfLength('large', 2_000_000);
const calls = invoking(...Array(50).fill('ship'));

test.each([
  ['a few steps', { steps: [{ say: 'go', claude: invoking('ship') }] }, false],
  ['many steps', { steps: Array(50).fill({ say: 'go' }) }, true],
  ['many calls', { steps: [{ say: 'go', claude: calls }] }, true],
  ['many calls of a fork', { steps: [{ say: 'go', forks: { job: calls } }] }, true],
  ['a large file', { files: large, steps: [{ say: 'go' }] }, true],
  ['a large file that is written later', { steps: [{ write: large }] }, true],
])('with %s, an older build collects its garbage only if there may be much', (title, parts, collects) => {
  const scenario = { title, ...parts };
  expect(tuningFor('2.1.240', isShort(scenario, setupOf(scenario))).BUN_JSC_useGC).toBe(collects ? undefined : '0');
});
