import { allOf, replacing, withFiles, without, withStep } from '../judging/counter-cases.ts';
import { changelog, docs, examples, observed, type Rule } from '../judging/rule.ts';
import { control, invoking, marker, shows, skill } from '../language/authoring.ts';
import type { Content, Expectation } from '../language/scenario.ts';
import { FORK_RESULT } from '../language/scenario.ts';
import { FRONTMATTER, inNovember, SUBAGENT, WHO_INVOKES } from './sections.ts';

const forked = (name: string, header = ''): Record<string, Content> =>
  skill(name, { header: `context: fork\n${header}`.trim() });
const GENERAL_PURPOSE = {
  in: 'fork',
  offered: ['Edit', 'Write'],
  ...shows(['You are an agent ']),
} satisfies Expectation;
const INLINE = allOf(without('context: fork'), withStep(2, { say: 'delegate', claude: invoking('job') }));

export const rules: Rule[] = examples((claim) => ({
  title: 'Skills that run in a subagent',
  files: {
    ...forked('job', 'allowed-tools: Bash(touch *)'),
    ...forked('general', 'agent: general-purpose'),
    ...forked('explore', 'agent: Explore'),
    ...forked('custom', 'agent: reviewer'),
    ...forked('cheap', 'model: claude-haiku-4-5'),
    ...forked('light', 'effort: low'),
    ...skill('handbook'),
    ...skill('manual', { header: 'disable-model-invocation: true' }),
    '.claude/agents/reviewer.md':
      '---\nname: reviewer\ndescription: Reviews\nskills: [handbook, manual]\n---\nREVIEWER-PROMPT',
    'CLAUDE.md': 'PROJECT-MEMORY',
  },
  steps: [
    {
      say: 'EARLIER-MESSAGE',
      claude: [{ bash: 'touch control' }],
      expect: control({ prompted: ['Bash'] }, 'forks.grant-stays-inside'),
    },
    {
      say: 'delegate',
      claude: [{ skill: 'job' }, { bash: 'touch outside' }],
      fork: [{ bash: 'touch inside' }],
      expect: [
        claim(
          'forks.isolated',
          SUBAGENT,
          'A fork gets the body as its prompt, and none of the conversation.',
          {
            in: 'fork',
            ...shows([marker('job')], ['EARLIER-MESSAGE']),
          },
          {
            effect: 'high',
            counter: withStep(2, { say: 'hand it over', claude: [{ skill: 'job', args: 'EARLIER-MESSAGE' }] }),
          },
        ),
        claim(
          'forks.only-result-returns',
          SUBAGENT,
          "The conversation gets the fork's result, and not the skill's body.",
          shows([FORK_RESULT], [marker('job')]),
          { effect: 'medium', counter: INLINE },
        ),
        claim(
          'forks.default-agent',
          docs('skills', 'example-research-skill-using-explore-agent'),
          'With no `agent`, the fork is the general-purpose one.',
          GENERAL_PURPOSE,
          { effect: 'medium', counter: withFiles(forked('job', 'agent: reviewer')) },
        ),
        claim(
          'forks.loads-memory',
          SUBAGENT,
          'A fork gets CLAUDE.md.',
          { in: 'fork', ...shows(['PROJECT-MEMORY']) },
          { effect: 'medium', counter: withFiles(forked('job', 'agent: Explore')) },
        ),
        claim(
          'forks.grant-stays-inside',
          observed,
          "A forked skill's grant holds in the fork, and not in the conversation.",
          { prompted: ['Bash'], made: ['inside'] },
          { effect: 'medium', counter: without('allowed-tools: Bash(touch *)') },
        ),
      ],
    },
    {
      say: 'again',
      claude: invoking('job'),
      expect: claim(
        'forks.run-every-time',
        observed,
        'A forked skill runs again on every call.',
        {
          outcomes: ['forked'],
        },
        { effect: 'medium', counter: INLINE },
      ),
    },
    {
      say: 'a fork that calls its own skill',
      claude: invoking('job'),
      fork: invoking('job'),
      expect: claim(
        'forks.no-self-invocation',
        changelog('2.1.145'),
        'A fork cannot invoke the skill that it runs.',
        { in: 'results', ...shows(['already executing in this forked context']) },
        {
          effect: 'medium',
          counter: withStep(4, { say: 'another skill', claude: invoking('job'), fork: invoking('handbook') }),
        },
      ),
    },
    { say: '/general', expect: control(GENERAL_PURPOSE, 'forks.default-agent') },
    {
      say: '/light',
      expect: claim(
        'forks.effort',
        inNovember(FRONTMATTER),
        "With `context: fork`, `effort` is the fork's effort.",
        { in: 'fork', effort: 'low' },
        {
          effect: 'low',
          counter: without('effort: low'),
          instead: { does: "The fork runs with the session's effort.", expect: { in: 'fork', effort: 'high' } },
        },
      ),
    },
    {
      say: '/explore',
      expect: [
        claim(
          'forks.agent-field',
          docs('skills', 'example-research-skill-using-explore-agent'),
          '`agent: Explore` gives the fork read-only tools.',
          { in: 'fork', offered: ['Read'], unoffered: ['Edit', 'Write'] },
          { effect: 'high', counter: without('agent: Explore') },
        ),
        claim(
          'forks.explore-skips-memory',
          SUBAGENT,
          'A fork of the Explore agent gets no CLAUDE.md.',
          {
            in: 'fork',
            ...shows([marker('explore')], ['PROJECT-MEMORY']),
          },
          { effect: 'low', counter: without('agent: Explore') },
        ),
      ],
    },
    {
      say: '/custom',
      expect: claim(
        'forks.custom-agent',
        SUBAGENT,
        "`agent` may name the project's own agent, whose text is then the system prompt.",
        { in: 'fork', ...shows(['REVIEWER-PROMPT', marker('custom')]) },
        { effect: 'medium', counter: without('agent: reviewer') },
      ),
    },
    {
      say: '/cheap',
      expect: claim(
        'forks.model',
        FRONTMATTER,
        "With `context: fork`, `model` is the fork's model.",
        {
          in: 'fork',
          model: 'haiku',
        },
        { effect: 'medium', counter: without('model: claude-haiku-4-5') },
      ),
    },
    {
      say: 'a subagent with skills',
      claude: [
        {
          tool: 'Agent',
          input: { subagent_type: 'reviewer', description: 'Review', prompt: 'Review it', run_in_background: false },
        },
      ],
      expect: [
        claim(
          'forks.preloaded-skills',
          WHO_INVOKES,
          'The skills that an agent lists are in its context in full from the start.',
          { in: 'fork', ...shows([marker('handbook')]) },
          { effect: 'medium', counter: replacing('[handbook, manual]', '[manual]') },
        ),
        claim(
          'forks.no-preload-if-disabled',
          FRONTMATTER,
          'A skill with `disable-model-invocation` is not preloaded into an agent.',
          { in: 'fork', ...shows([marker('handbook')], [marker('manual')]) },
          { effect: 'medium', counter: without('disable-model-invocation: true') },
        ),
      ],
    },
    { say: '/handbook' },
    { compact: 'manual' },
    {
      say: 'carry on',
      expect: claim(
        'forks.not-attached',
        changelog('2.1.45'),
        'A skill that ran in a subagent is not attached to the conversation after a compaction.',
        shows([marker('handbook')], [marker('job')]),
        {
          effect: 'medium',
          counter: allOf(withFiles(skill('job')), withStep(2, { say: '/job' }), withStep(4, { say: 'and on' })),
        },
      ),
    },
  ],
}));
