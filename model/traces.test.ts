import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { digestLines } from './testing/digests.ts';

// The tests on real builds show that these traces are right. This one holds them still without a build, in seconds.
test('the traces of the model are unchanged', async () => {
  await expect(await text(digestLines())).toMatchFileSnapshot('testing/digests.txt');
});
