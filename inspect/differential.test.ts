import fc from 'fast-check';
import { expect, test } from 'vitest';
import { transcriptOf } from '../harness/testing/transcripts.ts';
import { modelSubject } from '../properties/model-subject.ts';
import { profileOf, SONNET_4_6 } from '../spec/language/profile.ts';
import { disagreements } from './testing/differential.ts';
import { sessions } from './testing/sessions.ts';

test.each([
  ['2.1.358', {}, 1],
  ['2.1.240', { model: SONNET_4_6 }, 2],
])('on the model of %s, explain and replay say what the requests show', async (version, profile, seed) => {
  const subject = modelSubject(version, profileOf(profile));
  const counts = {};
  const property = fc.asyncProperty(sessions(), async (session) => {
    const trace = await subject.run(session.scenario);
    const transcript = transcriptOf(trace, version, version === '2.1.358');
    expect(await disagreements(session, trace, [transcript], counts), JSON.stringify(session.scenario.steps)).toEqual(
      [],
    );
  });
  await fc.assert(property, { seed, numRuns: 80, endOnFailure: true });
  for (const kind of ['fine', 'not fine', 'lost', 'cut', 'sentTwice']) expect(counts[kind], kind).toBeGreaterThan(2);
});
