import { replacing, without, withStep } from '../../judging/counter-cases.ts';
import { examples, observed, type Rule, since, until } from '../../judging/rule.ts';
import { control, settings } from '../../language/authoring.ts';
import type { Call, Step } from '../../language/scenario.ts';
import { FRONTMATTER, PRE_APPROVAL, SUBSTITUTIONS } from '../sections.ts';
import { skillsWith, TOUCH, touch } from './probes.ts';

const RUN: Call = { bash: '<sandbox:repo>/.claude/skills/script/run.sh x' };

const SPELLINGS = {
  spaces: 'allowed-tools: Read Bash(touch *)',
  commas: 'allowed-tools: Read, Bash(touch *)',
  list: 'allowed-tools:\n  - Read\n  - Bash(touch *)',
};
const MISSPELLINGS = { lower: 'allowed-tools: bash', star: 'allowed-tools: "*"', underscore: 'allowed_tools: Bash' };

export const rules: Rule[] = [
  ...examples((claim) => {
    const spelling = claim(
      'grants.spellings',
      FRONTMATTER,
      '`allowed-tools` takes spaces, commas or a YAML list.',
      {
        prompted: [],
      },
      { effect: 'medium', counter: replacing('Bash(touch *)', 'Bash(mkdir *)') },
    );
    const misspelling = claim(
      'grants.misspellings',
      observed,
      'A lower-case tool name, `*` and the key `allowed_tools` grant nothing.',
      { prompted: ['Bash'] },
      { effect: 'neutral', counter: replacing('allowed-tools: bash', 'allowed-tools: Bash') },
    );
    return {
      title: 'How a grant is written, and how long it lasts',
      files: {
        ...skillsWith({
          ...SPELLINGS,
          ...MISSPELLINGS,
          ship: TOUCH,
          writer: 'allowed-tools: Write',
          script: 'allowed-tools: Bash(${CLAUDE_SKILL_DIR}/run.sh *)',
          project: 'allowed-tools: Bash(${CLAUDE_PROJECT_DIR}/.claude/skills/script/run.sh *)',
        }),
        '.claude/skills/script/run.sh': '#!/bin/sh\n',
      },
      steps: [
        {
          say: 'no grant',
          claude: [touch('control'), RUN],
          expect: control({ prompted: ['Bash', 'Bash'] }),
        },
        ...Object.keys(SPELLINGS).map((name) => ({ say: `/${name}`, claude: [touch(name)], expect: spelling })),
        ...Object.keys(MISSPELLINGS).map((name) => ({ say: `/${name}`, claude: [touch(name)], expect: misspelling })),
        {
          say: '/script',
          claude: [RUN],
          expect: claim(
            'grants.variables-in-rules',
            SUBSTITUTIONS,
            '`${CLAUDE_SKILL_DIR}` is filled in within `allowed-tools` too.',
            { prompted: [] },
            { effect: 'medium', counter: replacing('CLAUDE_SKILL_DIR', 'OTHER_DIR') },
          ),
        },
        {
          say: '/project',
          claude: [RUN],
          expect: claim(
            'grants.project-dir-in-rules',
            SUBSTITUTIONS,
            '`${CLAUDE_PROJECT_DIR}` is filled in within `allowed-tools` too.',
            { prompted: [] },
            { effect: 'medium', counter: replacing('CLAUDE_PROJECT_DIR', 'OTHER_DIR') },
          ),
        },
        { say: '/ship' },
        {
          say: 'invoke it again',
          claude: [{ skill: 'ship' }, touch('again')],
          expect: claim(
            'grants.reapplied',
            PRE_APPROVAL,
            'Invoking a skill again grants again, though its text is not repeated.',
            { prompted: [] },
            { effect: 'medium', counter: withStep(11, { say: 'no call', claude: [touch('again')] }) },
          ),
        },
        {
          say: '/ship',
          claude: [{ skill: 'writer' }, touch('both'), { write: 'both.txt' }],
          expect: claim(
            'grants.add-up',
            observed,
            'The grants of two skills in one turn add up.',
            { prompted: [] },
            { effect: 'low', counter: without('allowed-tools: Write') },
          ),
        },
        {
          say: '/ship',
          claude: [{ interject: 'one more thing', ending: true }, touch('queued')],
          expect: claim(
            'grants.cleared-by-queued-message',
            PRE_APPROVAL,
            'A message that is queued as the turn ends clears the grant.',
            { prompted: ['Bash'] },
            { effect: 'high', counter: withStep(13, { say: '/ship', claude: [touch('queued')] }) },
          ),
        },
        {
          say: '/ship',
          claude: [{ interject: 'and meanwhile this' }, touch('first'), touch('second')],
          expect: claim(
            'grants.survive-mid-turn-message',
            observed,
            'A message sent in mid-turn joins the turn, and the grant lasts.',
            { prompted: [] },
            {
              effect: 'low',
              counter: withStep(14, {
                say: '/ship',
                claude: [{ interject: 'as it ends', ending: true }, touch('first')],
              }),
            },
          ),
        },
        {
          say: '/ship',
          claude: [{ ...touch('before'), usage: 'full' }, touch('after')],
          expect: [
            control({ compacted: true }, 'grants.survive-compaction'),
            claim(
              'grants.survive-compaction',
              PRE_APPROVAL,
              'A grant lasts the whole turn, through a compaction in the middle of it.',
              { prompted: [] },
              { effect: 'medium', counter: without(TOUCH) },
            ),
          ],
        },
      ],
    };
  }),
  ...examples((claim) => ({
    title: 'A grant in a folder that was never trusted',
    terminal: false,
    files: {
      ...skillsWith({ ship: TOUCH }),
      ...settings({ permissions: { allow: ['Bash(touch *)'] } }, '.claude/settings.json'),
    },
    steps: [
      { say: 'no grant', claude: [touch('control')], expect: control({ prompted: ['Bash'] }) },
      {
        say: '/ship',
        claude: [touch('untrusted')],
        expect: claim(
          'grants.without-trust',
          PRE_APPROVAL,
          "A project skill's grant applies in a folder that was never trusted, where the project's allow rules do not.",
          { prompted: [] },
          { effect: 'low', counter: without(TOUCH) },
        ),
      },
    ],
  })),
  ...examples((claim) => {
    const strict: Step = {
      say: '/strict',
      expect: [
        control({ offered: ['Read'] }),
        claim(
          'grants.disallowed-leaves-pool',
          // Tool search became the default behind a base URL, and under it a barred tool keeps its definition (prompt-caching).
          since('2.1.152', until('2.1.304', PRE_APPROVAL)),
          '`disallowed-tools` removes a tool from those that Claude is offered.',
          { unoffered: ['Write'] },
          {
            effect: 'low',
            instead: {
              does: 'The tool is still offered, and a call of it is refused.',
              step: 6,
              expect: { outcomes: ['loaded', 'refused'] },
            },
          },
        ),
      ],
    };
    const between: Step = { say: 'a turn without it' };
    return {
      title: 'A skill that takes a tool away',
      files: skillsWith({ strict: 'disallowed-tools: Write' }),
      // Some builds' terminals remove the tool now and then, so once proves nothing.
      steps: [strict, between, strict, between, strict, { ...strict, claude: [{ write: 'new.txt' }] }],
    };
  }),
];
