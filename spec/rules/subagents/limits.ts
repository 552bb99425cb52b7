import { replacing, without } from '../../judging/counter-cases.ts';
import { changelog, docs, examples, NOVEMBER, type Rule, since } from '../../judging/rule.ts';
import { agent, delegating, marker, shows, skill } from '../../language/authoring.ts';

const NAMES = Array.from({ length: 33 }, (_, index) => `s${index + 1}`);

export const rules: Rule[] = examples((claim) => ({
  title: 'A subagent with many skills, after a skill with a model',
  files: {
    ...Object.assign({}, ...NAMES.map((name) => skill(name))),
    ...skill('cheap', { header: 'model: haiku' }),
    ...agent('helper', `skills: [${NAMES.join(', ')}]`),
  },
  steps: [
    {
      say: 'delegate',
      claude: [{ skill: 'cheap' }, delegating('helper', 'THE-TASK')],
      expect: [
        claim(
          'subagents.preload-limit',
          since('2.1.295', docs('sub-agents', 'preload-skills-into-subagents', NOVEMBER)),
          'A subagent starts with the first 32 of the skills that it lists, and no more.',
          { in: 'fork', ...shows([marker('s32')], [marker('s33')]) },
          {
            effect: 'neutral',
            counter: without('s1, '),
            instead: { does: 'It gets them all.', expect: { in: 'fork', ...shows([marker('s33')]) } },
          },
        ),
        claim(
          'overrides.model-spares-subagents',
          changelog('2.1.330'),
          "After Claude invokes a skill with a `model`, a subagent still runs on the session's.",
          { in: 'fork', model: 'inherit' },
          {
            effect: 'medium',
            counter: replacing('description: An agent', 'description: An agent\nmodel: haiku'),
            instead: { does: "It runs on the skill's.", expect: { in: 'fork', model: 'haiku' } },
          },
        ),
      ],
    },
  ],
}));
