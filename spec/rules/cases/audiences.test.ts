import { expect, test } from 'vitest';
import { simulate } from '../../../model/simulate.ts';
import { ruleWithId } from '../../catalogue.ts';
import { judge } from '../../judging/judge.ts';
import { tell } from '../../judging/proof.ts';
import { skill } from '../../language/authoring.ts';

const typing = (header) => simulate({ title: 'test', files: skill('ship', { header }), steps: [{ say: '/ship' }] });

test('a skill that the build runs by itself was not run for the user', () => {
  const typed = { ...typing(), setup: typing('user-invocable: false').setup };
  const sent = { ...typed, events: typed.events.map((event) => ({ ...event, unprompted: true })) };
  const rule = ruleWithId('visibility.user-disabled');
  expect([typed, sent].map((trace) => judge(rule, trace).verdict)).toEqual(['violated', 'holds']);
  expect(sent.events.slice(0, 2).map((event) => tell(event, true))).toEqual([
    'the build says "/ship"',
    expect.stringMatching(/^the build sends \/ship: /),
  ]);
});
