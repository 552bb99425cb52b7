import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bisect, versionsBetween } from './bisect.ts';

test('bisection finds the change among the builds that can be judged', async () => {
  const histories = fc.tuple(fc.array(fc.boolean(), { maxLength: 30 }), fc.nat());
  await fc.assert(
    fc.asyncProperty(histories, async ([inner, pivot]) => {
      const judged = [true, ...inner, true];
      const change = 1 + (pivot % (judged.length - 1));
      const versions = judged.map((_, index) => String(index));
      const { before, after, skipped } = await bisect(versions, async (version) => ({
        version,
        verdict: !judged[version] ? 'error' : version < change ? 'violated' : 'holds',
      }));
      expect([Number(before), Number(after)]).toEqual([
        judged.lastIndexOf(true, change - 1),
        judged.indexOf(true, change),
      ]);
      expect(skipped).toHaveLength(after - before - 1);
    }),
    { seed: 1 },
  );
});

test('an end that cannot be judged, or was never published, is refused', async () => {
  await expect(bisect(['1', '2'], async (version) => ({ version, verdict: 'unknown', reason: 'why' }))).rejects.toThrow(
    'cannot be an end: why',
  );
  expect(() => versionsBetween(['2.1.1'], '2.1.1', '2.1.13')).toThrow('2.1.13 is not a published build');
});
