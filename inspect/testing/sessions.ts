import fc from 'fast-check';
import { PROBE } from '../../harness/testing/recording.ts';
import {
  cached,
  delegating,
  installed,
  invoking,
  manifest,
  marker,
  settings,
  skillText,
} from '../../spec/language/authoring.ts';

const usual = (name) => `.claude/skills/${name}/SKILL.md`;
const padding = (length) => 'Plain words, and no instruction.\n'.repeat(length / 33);

/** Each skill is named for its trait. Every project also has `plain`, which has none. */
const TRAITS = {
  personal: { path: `~/${usual('personal')}` },
  command: { path: '.claude/commands/command.md' },
  long: { text: padding(24_000) },
  price: { text: 'It costs $1 a month.' },
  sample: { text: 'Write it so:\n```\nNotes: !`cat no-such-file`\n```' },
  manual: { header: 'disable-model-invocation: true' },
  forking: { header: 'context: fork' },
  nested: { path: `pkg/${usual('nested')}` },
  waiting: { header: 'paths: "pkg/*.go"' },
  deep: { path: '.claude/skills/group/deep/SKILL.md' },
  foreign: { path: '.agents/skills/foreign/SKILL.md' },
  shadowed: { text: "The project's own words." },
  off: {},
  denied: {},
  // A settings file turns it off, and is void for another of its values.
  spared: {},
  'on:plugged': { path: `${cached('on')}/skills/plugged/SKILL.md` },
  'out:unplugged': { path: `${cached('out')}/skills/unplugged/SKILL.md` },
  'bad:refused': { path: `${cached('bad')}/skills/refused/SKILL.md` },
};
const CROWD = ['big1', 'big2', 'big3', 'big4', 'big5'];
export const OLD = 'FIRST SECOND';
export const UNDONE = 'take this back';

const textOf = (name, text) => `${marker(name)}\n${text}\nEND-${name}.`;
const EDITED = textOf('plain', 'Newer words.');

/** The text that its author means Claude to have, after these steps. */
export function bodyOf(name, steps = []) {
  if (name === 'plain' && steps.some(({ write }) => write)) return EDITED;
  return textOf(name, CROWD.includes(name) ? padding(21_000) : (TRAITS[name]?.text ?? ''));
}

function filesOf(names, budget) {
  const values = {
    skillOverrides: { off: 'off' },
    permissions: { deny: ['Skill(denied)'] },
    enabledPlugins: { 'on@shop': true, 'out@shop': false, 'bad@shop': true },
    ...(budget && { skillListingBudgetFraction: budget, disableBundledSkills: true }),
  };
  const skills = names.map((name) => [
    TRAITS[name]?.path ?? usual(name),
    skillText(name, TRAITS[name]?.header, bodyOf(name)),
  ]);
  return Object.assign(
    Object.fromEntries(skills),
    installed('on', 'out', 'bad'),
    ...['on', 'out'].map((name) => manifest(cached(name), { name })),
    manifest(cached('bad'), { name: 'bad', version: 1 }),
    settings(values),
    names.includes('spared') &&
      settings({ skillOverrides: { spared: 'off' }, model: 5 }, '.claude/settings.local.json'),
    names.includes('shadowed') && {
      [`~/${usual('shadowed')}`]: skillText('shadowed', '', textOf('shadowed', 'Other words.')),
    },
    { 'pkg/main.go': 'x', 'one.txt': '1', 'two.txt': '2' },
  );
}

function stepsOver(names, { mayRewind, mayDelegate }) {
  const use = fc.record({ skill: fc.constantFrom('plain', 'plain', ...names), args: fc.constantFrom('', '', '', OLD) });
  const call = fc.oneof(use, fc.constantFrom({ read: 'one.txt' }, { read: 'two.txt' }));
  const among = use.map((skill) => [{ read: 'one.txt' }, skill, { read: 'two.txt' }]);
  const moves = [
    [8, fc.array(use, { minLength: 1, maxLength: 3 }).map((claude) => [{ say: 'go', claude }])],
    [5, use.map(({ skill, args }) => [{ say: `/${skill} ${args}`.trim() }])],
    [
      3,
      fc
        .oneof(among, fc.array(call, { minLength: 2, maxLength: 3 }))
        .map((parallel) => [{ say: 'at once', claude: [{ parallel }] }]),
    ],
    [2, fc.constant([{ say: 'look', claude: [{ read: 'pkg/main.go' }] }])],
    [1, fc.constant([{ say: 'many', claude: invoking(...CROWD) }])],
    [1, fc.constant([{ write: { [usual('plain')]: skillText('plain', '', EDITED) } }])],
    [
      mayDelegate ? 1 : 0,
      fc.constant([
        { say: 'delegate', claude: [delegating('general-purpose', 'A job')], forks: { 'A job': invoking('plain') } },
      ]),
    ],
    [3, fc.constant([{ restart: 'resume' }])],
    [
      6,
      fc.constantFrom('manual', 'manual', 'auto').map((compact) => [{ say: 'before' }, { compact }, { say: 'after' }]),
    ],
    [mayRewind ? 3 : 0, use.map((skill) => [{ say: UNDONE, claude: [skill] }, { rewind: UNDONE }, { say: 'go on' }])],
  ];
  const move = fc.oneof(...moves.map(([weight, arbitrary]) => ({ weight, arbitrary })));
  // A second restart in a row would cost a process and show nothing.
  const isIdle = (step, index, steps) => step.restart && steps[index - 1]?.restart;
  return fc
    .array(move, { minLength: 3, maxLength: 6, size: 'max' })
    .map((each) => each.flat().filter((...at) => !isIdle(...at)));
}

/** A project and a session. Its last turn, which is cut from the recording, has Claude try each skill. */
export function sessions(abilities = {}) {
  const projects = fc.tuple(
    fc.shuffledSubarray(Object.keys(TRAITS), { minLength: 3, maxLength: 4 }),
    fc.constantFrom(0, 0, 0, 0, 0.00001),
  );
  return fc.noBias(
    projects.chain(([traits, budget]) => {
      const names = ['plain', ...traits];
      return stepsOver(names, abilities).map((steps) => {
        const crowd = steps.some(({ say }) => say === 'many') ? CROWD : [];
        const probe = { say: PROBE, claude: names.map((skill) => ({ skill, args: 'one two' })) };
        const scenario = {
          title: 'A generated session',
          files: filesOf([...names, ...crowd], budget),
          steps: [{ say: 'hello', claude: invoking('plain') }, ...steps, { say: 'the end' }, probe],
        };
        return { names: [...names, ...crowd.slice(0, 1)], scenario };
      });
    }),
  );
}
