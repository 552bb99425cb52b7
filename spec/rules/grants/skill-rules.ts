import { replacing, withFiles, without, withStep } from '../../judging/counter-cases.ts';
import { changelog, examples, observed, type Rule, since } from '../../judging/rule.ts';
import { control, hook, invoking, settings, skill } from '../../language/authoring.ts';
import { inNovember, PRECEDENCE, SKILL_ACCESS } from '../sections.ts';
import { skillsWith, TOUCH, touch } from './probes.ts';

export const rules: Rule[] = [
  ...examples((claim) => ({
    title: 'Permission to invoke a skill',
    files: {
      ...skillsWith({
        plain: '',
        tuned: 'effort: low\narguments: x',
        permissive: TOUCH,
        trusted: TOUCH,
        barring: 'disallowed-tools: Write',
        hooked: `hooks: ${JSON.stringify(hook('Stop', 'true'))}`,
      }),
      ...skillsWith({ blocked: TOUCH, g: '', gx: '', spared: '', named: '' }),
      ...settings({
        permissions: { deny: ['Skill(blocked)', 'Skill(g *)', 'Skill(skill:named)'], allow: ['Skill(trusted)'] },
      }),
    },
    steps: [
      {
        say: 'one field at a time',
        claude: invoking('plain', 'tuned', 'hooked'),
        expect: claim(
          'grants.skill-prompt',
          changelog('2.1.19'),
          "Claude needs the user's approval only for a skill that adds permissions or hooks.",
          { promptedSkills: ['hooked'] },
          { effect: 'high', counter: withFiles(skill('hooked')) },
        ),
      },
      {
        say: 'a restriction',
        claude: invoking('barring'),
        expect: claim(
          'grants.skill-prompt-for-disallowed',
          observed,
          'A skill with `disallowed-tools` needs approval too.',
          { promptedSkills: ['barring'] },
          { effect: 'neutral', counter: without('disallowed-tools: Write') },
        ),
      },
      {
        say: 'allowed by a rule',
        claude: invoking('trusted'),
        expect: claim(
          'grants.skill-allow-rule',
          SKILL_ACCESS,
          'The allow rule `Skill(name)` spares the approval.',
          {
            invoked: ['trusted'],
            promptedSkills: [],
          },
          { effect: 'low', counter: replacing('Skill(trusted)', 'Skill(other)') },
        ),
      },
      {
        say: 'refused by the user',
        deny: ['Skill'],
        claude: [{ skill: 'permissive' }, touch('refused')],
        expect: claim(
          'grants.refused-skill-grants-nothing',
          observed,
          'A skill that the user refuses adds no text and no grant.',
          { promptedSkills: ['permissive'], refused: ['permissive'], prompted: ['Bash'] },
          {
            effect: 'high',
            counter: withStep(4, { say: 'approved', claude: [{ skill: 'permissive' }, touch('approved')] }),
          },
        ),
      },
      {
        say: 'denied by rules',
        claude: [{ skill: 'blocked' }, { skill: 'g', args: 'now' }, { skill: 'gx' }, { skill: 'spared' }],
        expect: [
          claim(
            'grants.skill-deny-rule',
            since('2.1.139', SKILL_ACCESS),
            'The deny rules `Skill(name)` and `Skill(name *)` keep Claude from a skill.',
            { refused: ['blocked', 'g'], invoked: ['spared'] },
            { effect: 'high', counter: replacing('Skill(blocked)', 'Skill(other)') },
          ),
          // The notes of 2.1.139 liken it to `Bash(ls *)`, which ends at a word. The docs' examples match longer names.
          claim(
            'grants.skill-prefix-reach',
            since('2.1.139', inNovember(SKILL_ACCESS)),
            'In `Skill(g *)` the prefix is one of the name, so it also matches a skill named `gx`.',
            {
              refused: ['gx'],
              invoked: ['spared'],
            },
            { effect: 'low', counter: replacing('Skill(g *)', 'Skill(g)') },
          ),
        ],
      },
      {
        say: '/blocked',
        claude: [touch('typed')],
        expect: [
          control({ offered: ['Skill'] }, 'grants.skill-tool-denied'),
          claim(
            'grants.deny-spares-typing',
            observed,
            'A skill that is denied to Claude can be typed, and then grants as usual.',
            { invoked: ['blocked'], prompted: [] },
            {
              effect: 'neutral',
              counter: withStep(6, { say: 'by Claude', claude: [{ skill: 'blocked' }, touch('called')] }),
            },
          ),
        ],
      },
      {
        say: 'denied by the parameter',
        claude: invoking('named'),
        expect: claim(
          'grants.skill-deny-by-parameter',
          since('2.1.283', inNovember(SKILL_ACCESS)),
          'The deny rule `Skill(skill:name)` keeps Claude from a skill.',
          { refused: ['named'] },
          { effect: 'high', counter: replacing('skill:named', 'skill:other') },
        ),
      },
      { restart: 'fresh', args: ['--settings', '{"permissions":{"deny":["Skill"]}}'] },
      {
        say: 'hello',
        expect: claim(
          'grants.skill-tool-denied',
          SKILL_ACCESS,
          'Denying `Skill` takes the tool away from Claude.',
          {
            unoffered: ['Skill'],
          },
          { effect: 'high', counter: withStep(8, { restart: 'fresh' }) },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'An ask rule for one skill',
    files: { ...skill('watched'), ...settings({ permissions: { ask: ['Skill(watched)', 'Bash(echo *)'] } }) },
    steps: [
      {
        say: 'invoke it',
        claude: [{ bash: 'echo control' }, { skill: 'watched' }],
        expect: [
          control({ prompted: ['Bash'] }),
          claim(
            'grants.skill-ask-rule',
            PRECEDENCE,
            'The ask rule `Skill(name)` prompts before Claude invokes that skill.',
            { promptedSkills: ['watched'] },
            {
              effect: 'high',
              instead: {
                does: 'The skill loads with no prompt.',
                expect: { invoked: ['watched'], promptedSkills: [] },
              },
            },
          ),
        ],
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'A deny rule for a name that a nested skill shares',
    files: {
      ...skill('ship'),
      ...skill('ship', { folder: 'pkg' }),
      ...skill('other', { folder: 'pkg' }),
      'pkg/file.txt': 'text',
      ...settings({ permissions: { deny: ['Skill(ship)'] } }),
    },
    steps: [
      { say: 'look', claude: [{ read: 'pkg/file.txt' }] },
      {
        say: 'ship it',
        claude: invoking('other', 'ship', 'pkg:ship'),
        expect: [
          control({ listed: ['pkg:ship'], invoked: ['other'], refused: ['ship'] }),
          claim(
            'grants.skill-deny-reaches-variants',
            since('2.1.260', inNovember(SKILL_ACCESS)),
            'The deny rule `Skill(name)` also keeps Claude from `folder:name`.',
            { refused: ['pkg:ship'] },
            {
              effect: 'high',
              counter: replacing('Skill(ship)', 'Skill(other)'),
              instead: {
                does: 'Claude can invoke the nested skill by its qualified name.',
                expect: { invoked: ['pkg:ship'] },
              },
            },
          ),
        ],
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'A deny rule beside an invalid setting',
    files: { ...skill('ship'), ...skill('other'), ...settings({ model: 5, permissions: { deny: ['Skill(ship)'] } }) },
    steps: [
      {
        say: 'ship it',
        claude: invoking('other', 'ship'),
        expect: [
          control({ invoked: ['other'] }),
          claim(
            'grants.deny-outlives-invalid-setting',
            since('2.1.359', observed),
            'A deny rule counts even if an invalid value voids the rest of its settings file.',
            { refused: ['ship'] },
            {
              effect: 'high',
              counter: replacing('Skill(ship)', 'Skill(none)'),
              instead: { does: 'The rule is lost, and Claude can invoke the skill.', expect: { invoked: ['ship'] } },
            },
          ),
        ],
      },
    ],
  })),
];
