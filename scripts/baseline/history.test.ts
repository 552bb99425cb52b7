import { expect, test } from 'vitest';
import { confirmedAnswers, follow, historyOf, remembering, withAnswer } from './history.ts';

test('a fault that came and went is recorded for its own release alone', () => {
  const changes = { '2.1.200': 'holds', '2.1.300': 'violated' };
  expect(withAnswer(changes, '2.1.250', 'holds', '2.1.251')).toEqual(changes);
  expect(withAnswer(changes, '2.1.250', 'violated', '2.1.252')).toEqual({
    ...changes,
    '2.1.250': 'violated',
    '2.1.252': 'holds',
  });
  expect(withAnswer(changes, '2.1.299', 'violated', '2.1.300')).toEqual({ '2.1.200': 'holds', '2.1.299': 'violated' });
});

test('one bisection finds the changes of every question, past a build that answers none', async () => {
  const versions = Array.from({ length: 20 }, (_, index) => `2.1.${200 + index}`);
  const answer = (version, question) => String(version >= question);
  const measure = async (version, asked) =>
    new Map(version === '2.1.210' ? [] : asked.map((question) => [question, answer(version, question)]));
  const history = await historyOf(['2.1.203', '2.1.215'], [versions[0], versions[19]], versions, measure);
  expect([...history.values()]).toEqual(
    ['2.1.203', '2.1.215'].map((version) => ({ '2.1.200': 'false', [version]: 'true' })),
  );
});

test('an unexpected answer stands only if it comes again', async () => {
  const runs = { same: ['holds'], fluke: ['violated', 'holds', 'holds'], changed: ['violated', 'violated'] };
  const measure = async (_, asked) => new Map(asked.map((question) => [question, runs[question].shift()]));
  const answers = await confirmedAnswers('2.1.200', Object.keys(runs), measure, () => 'holds');
  expect(Object.fromEntries(answers)).toEqual({ same: 'holds', fluke: 'holds', changed: 'violated' });
  expect(Object.values(runs).flat()).toEqual([]);
});

test('a build is asked only what it has not answered', async () => {
  const asks = [];
  const measure = remembering(async (version, asked) => {
    asks.push(`${version} ${asked}`);
    return new Map(asked.flatMap((question) => (question === 'fails' ? [] : [[question, version]])));
  });
  await measure('1', ['a', 'b', 'fails']);
  expect([...(await measure('1', ['b']))]).toEqual([['b', '1']]);
  await measure('1', ['a', 'c', 'fails']);
  await measure('2', ['a']);
  expect(asks).toEqual(['1 a,b,fails', '1 c,fails', '2 a']);
});

test('news is followed only as far as it reaches', async () => {
  const asks = [];
  await follow(['1', '2'], ['1', '2', '3', '4'], async (version, open) => {
    asks.push(`${version}: ${open}`);
    return open.filter((last) => version <= last);
  });
  expect(asks).toEqual(['1: 1,2', '2: 1,2', '3: 2']);
});
