import { expect, test } from 'vitest';
import { scratchFile } from '../../harness/testing/scratch.ts';
import { Transcript } from '../../harness/testing/transcripts.ts';
import { SHELL_DISABLED } from '../../model/skills/injection.ts';
import { SONNET_4_6 } from '../../spec/language/profile.ts';
import { auditFile } from './audit.ts';
import { JUDGES } from './judging.ts';
import { summarise } from './replay.ts';

const audited = ({ text }) => auditFile(scratchFile('session.jsonl', text));
const SHIP = { ship: 'About ship' };

function used({ version = '2.1.358', model, listing = SHIP } = {}) {
  const transcript = new Transcript();
  Object.assign(transcript.fields, { version });
  transcript.model = model ?? transcript.model;
  return transcript.say().list(listing).reply().say().invoke('ship', 'text').reply();
}

const refusing = (skill, words) => used().call('Skill', { skill }, words, true);
const typing = (words) => used().say('/own').add({ type: 'system', subtype: 'local_command', content: words });
const tight = (length, model) => used({ model, listing: { ...SHIP, bare: '', long: 'x'.repeat(length) } });
const twoTurns = (transcript) => transcript.say().reply().say().reply();
const amongCalls = () => used({ version: '2.1.260' }).say().invokeAmongCalls('other', 'more').reply();
const FAILED = 'Shell command failed for pattern';

function withTextAfterFailure() {
  const transcript = refusing('ship', FAILED);
  const sourceToolUseID = `call-${transcript.lines.length - 2}`;
  return transcript.add({
    type: 'user',
    isMeta: true,
    sourceToolUseID,
    message: { role: 'user', content: 'its text' },
  });
}

test.each([
  ['visibility.default', 'holds', used()],
  ['visibility.default', 'unseen', refusing('ship', 'Unknown skill: ship')],
  ['visibility.model-disabled', 'absent', used()],
  ['visibility.model-disabled', 'holds', refusing('own', 'Skill own cannot be used due to disable-model-invocation')],
  ['visibility.model-disabled', 'unseen', used().invoke('unlisted', 'more')],
  ['visibility.user-disabled', 'holds', typing('This skill can only be invoked by Claude')],
  ['visibility.overrides', 'holds', refusing('own', 'Skill own is disabled for Claude in skillOverrides')],
  ['listing.description-cap', 'absent', used()],
  ['listing.description-cap', 'holds', tight(1_536)],
  ['listing.description-cap', 'unseen', tight(1_537)],
  ['listing.every-name', 'violated', used().attach({ type: 'skill_listing', content: '- a', names: ['a', 'gone'] })],
  ['listing.budget-size', 'absent', used({ model: SONNET_4_6 })],
  ['listing.budget-size', 'holds', tight(7_900, SONNET_4_6)],
  ['listing.budget-size', 'unseen', tight(8_000, SONNET_4_6)],
  ['listing.budget-size', 'unseen', tight(7_900, 'a-model-of-our-own')],
  ['listing.budget-of-million', 'holds', tight(29_900)],
  ['listing.budget-of-million', 'unseen', tight(7_900)],
  ['inject.failure-aborts', 'absent', used()],
  ['inject.failure-aborts', 'holds', refusing('ship', FAILED)],
  ['inject.failure-aborts', 'violated', withTextAfterFailure()],
  ['inject.never-prompts', 'holds', refusing('ship', 'Shell command permission check failed')],
  ['survival.listing-sent-again', 'holds', used().compact({ ship: 'text' }).list(SHIP).reply()],
  ['survival.listing-sent-again', 'unseen', used().compact({ ship: 'text' })],
  ['survival.listing-sent-again', 'violated', twoTurns(used().compact({ ship: 'text' }))],
  ['survival.listing-sent-again', 'unpromised', twoTurns(used({ version: '2.1.303' }).compact({ ship: 'text' }))],
  ['resume.listing-not-repeated', 'holds', twoTurns(used().exit())],
  ['resume.listing-not-repeated', 'unseen', twoTurns(used().exit().say().list(SHIP).reply())],
  ['resume.parallel-body-stays', 'absent', amongCalls().say().reply()],
  ['resume.parallel-body-stays', 'unseen', amongCalls().pause().say().reply()],
  ['resume.parallel-body-stays', 'violated', amongCalls().exit().say().reply()],
  ['dedup.identical-repeat', 'unpromised', used({ version: '2.1.201' }).say().invoke('ship', 'text')],
])('%s: %s (%#)', (rule, finding, transcript) => {
  const { findings, divergences } = audited(transcript);
  expect(findings[rule]).toBe(finding);
  expect(divergences.map((each) => each.rule)).toEqual(finding === 'violated' ? [rule] : []);
});

test('each judge has its rule', () => {
  expect(Object.keys(audited(used()).findings)).toEqual(expect.arrayContaining(Object.keys(JUDGES)));
});

test('a text that comes again after a resume passed over it was lost, and not sent twice', () => {
  const { skills, divergences } = summarise([audited(amongCalls().pause().say().invoke('other', 'more').reply())]);
  expect(skills[0]).toMatchObject({ name: 'other', lost: 1, sentTwice: 0 });
  expect(divergences).toMatchObject([{ rule: 'resume.parallel-body-stays', likely: true, known: true }]);
});

test("a notice in place of a command's output is told, and a quotation of one is not", () => {
  const transcript = used()
    .invoke('off', `Branch: ${SHELL_DISABLED}`)
    .invoke('manual', `It says \`${SHELL_DISABLED}\``);
  const { skills } = summarise([audited(transcript)]);
  expect(skills.filter(({ commandsNotRun }) => commandsNotRun)).toMatchObject([
    { name: 'off', causes: [{ cause: 'policy' }] },
  ]);
});

test.each([
  ['2.1.258', { hiddenCompactions: 1, warnings: [], divergences: [] }],
  ['2.1.259', { hiddenCompactions: 0, skills: [{ name: 'ship', lost: 1 }] }],
])("on %s, a subagent's compaction that records no skill", (version, expected) => {
  const transcript = new Transcript();
  transcript.fields = { isSidechain: true, version };
  transcript.say().list(SHIP).invoke('ship', 'text').reply().compact().reply();
  expect(summarise([audited(transcript)])).toMatchObject(expected);
});

test('a preloaded skill is lost in a compaction, which no rule forbids', () => {
  const transcript = new Transcript();
  transcript.fields.isSidechain = true;
  const content = ['<command-message>pre</command-message>\n<command-name>pre</command-name>', 'text'].map((text) => ({
    type: 'text',
    text,
  }));
  transcript
    .say()
    .add({ type: 'user', isMeta: true, message: { role: 'user', content } })
    .list(SHIP)
    .reply()
    .compact()
    .reply();
  expect(summarise([audited(transcript)])).toMatchObject({
    skills: [{ name: 'pre', invoked: 1, lost: 1, causes: [{ cause: 'preloaded' }] }],
    divergences: [],
  });
});

test('a second copy counts though a rewind took it back', () => {
  const transcript = used().type('ship', 'text').reply().rewind(9).say().reply();
  expect(summarise([audited(transcript)])).toMatchObject({ rewinds: 1, skills: [{ invoked: 2, sentTwice: 1 }] });
});

test('a headless session whose only skill is a typed fork has skills', () => {
  const transcript = new Transcript();
  transcript.fields.entrypoint = 'sdk-cli';
  transcript.say('/job').add({ type: 'system', subtype: 'local_command', content: '<local-command-stdout>Done' });
  expect(summarise([audited(transcript)])).toMatchObject({
    sessionsWithSkills: 1,
    skills: [{ name: 'job', invoked: 1 }],
  });
});
