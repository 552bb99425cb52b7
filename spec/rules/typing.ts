import { replacing, without } from '../judging/counter-cases.ts';
import { changelog, docs, examples, type Rule, since } from '../judging/rule.ts';
import { control, invoking, marker, settings, shows, skill } from '../language/authoring.ts';
import { inNovember, OVERRIDES, SKILL_ACCESS } from './sections.ts';

const LONG_NAME = 'a'.repeat(65);

export const rules: Rule[] = examples((claim) => ({
  title: 'The words by which a skill is typed, denied and turned off',
  files: {
    ...skill('tidy'),
    ...skill('named', { header: `arguments: [short, ${LONG_NAME}]`, body: `First $short, then $${LONG_NAME}.` }),
    ...skill('release', { header: 'name: publish' }),
    ...settings({
      permissions: { deny: ['Skill(review)', 'Skill(skill:publish)'] },
      skillOverrides: { review: 'off' },
    }),
  },
  steps: [
    { say: 'FIRST-MESSAGE' },
    {
      say: '/named one two',
      claude: invoking('release', 'tidy'),
      expect: [
        control(shows(['First one', marker('tidy')])),
        claim(
          'lifecycle.arrives-in-place',
          docs('prompt-caching', 'invoking-skills-and-commands'),
          "A skill's text is added as a message where it is invoked, after all that was said before.",
          { in: 'messages', order: ['FIRST-MESSAGE', 'First one', marker('tidy')] },
          { effect: 'medium', counter: replacing('FIRST-MESSAGE', '/tidy FIRST-MESSAGE') },
        ),
        claim(
          'rendering.overlong-name',
          changelog('2.1.301'),
          'A name in `arguments` of more than 64 characters is not filled in.',
          shows([`then $${LONG_NAME}.`]),
          {
            effect: 'neutral',
            counter: replacing(LONG_NAME, LONG_NAME.slice(1)),
            instead: { does: 'It is filled in like any other.', expect: shows(['then two.']) },
          },
        ),
        claim(
          'grants.skill-deny-by-label',
          since('2.1.283', inNovember(SKILL_ACCESS)),
          "The deny rule `Skill(skill:name)` may give a skill's `name`, and holds whichever name Claude calls.",
          { refused: ['release'] },
          {
            effect: 'high',
            counter: without('\nname: publish'),
            instead: { does: 'Claude invokes it by the name of its folder.', expect: { invoked: ['release'] } },
          },
        ),
        claim(
          'visibility.alias-needs-flag',
          inNovember(OVERRIDES),
          "An override in the user's settings under a bundled skill's alias does not apply to that skill.",
          { commands: { 'code-review': true } },
          { effect: 'neutral', counter: replacing('{"review":"off"}', '{"code-review":"off"}') },
        ),
      ],
    },
    {
      say: 'do as /review does',
      claude: invoking('code-review'),
      expect: claim(
        'grants.skill-deny-by-alias',
        since('2.1.260', inNovember(SKILL_ACCESS)),
        'A deny rule that names the alias of a bundled skill keeps Claude from that skill.',
        { in: 'results', ...shows(['blocked by permission rules']) },
        {
          effect: 'high',
          counter: replacing('Skill(review)', 'Skill(other)'),
          instead: {
            does: 'The rule does not match.',
            expect: { in: 'results', count: { 'blocked by permission rules': 0 } },
          },
        },
      ),
    },
  ],
}));
