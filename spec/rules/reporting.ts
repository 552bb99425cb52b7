import { replacing, withFiles, without, withSetup } from '../judging/counter-cases.ts';
import { docs, examples, NOVEMBER, type Rule, since } from '../judging/rule.ts';
import { control, invoking, rawSkill, settings, shows, skill } from '../language/authoring.ts';
import { BUNDLED, inNovember, LISTING } from './sections.ts';

const ACTIVATED = docs('monitoring-usage', 'skill-activated-event');
const TELEMETRY = {
  CLAUDE_CODE_ENABLE_TELEMETRY: '1',
  OTEL_LOGS_EXPORTER: 'otlp',
  OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
};
const attribute = (key: string, value: string): string => `"${key}","value":{"stringValue":"${value}"`;

export const rules: Rule[] = examples((claim) => ({
  title: 'What a build reports about skills',
  terminal: false,
  env: { ...TELEMETRY, SLASH_COMMAND_TOOL_CHAR_BUDGET: '100' },
  files: {
    ...rawSkill('wordy', `---\ndescription: ${'word '.repeat(280)}\n---\nText.`),
    ...rawSkill('broken', '---\ndescription: x\n  y: [\n z\n---\nText.'),
    ...skill('verify'),
    ...settings({ disableWorkflows: true, includeGitInstructions: false }),
  },
  steps: [
    {
      plugin: 'validate .claude/skills',
      expect: claim(
        'frontmatter.validate-finds-malformed',
        since('2.1.233', docs('plugins/cli-reference', 'validate-a-directory')),
        '`claude plugin validate` on a skills folder names the skills whose header does not parse, and no others.',
        { in: 'output', ...shows(['broken/SKILL.md'], ['verify/SKILL.md']) },
        {
          effect: 'low',
          counter: withFiles(skill('broken')),
          instead: {
            does: 'It looks for a manifest, and at no skill.',
            expect: { in: 'output', count: { 'SKILL.md': 0 } },
          },
        },
      ),
    },
    {
      say: '/wordy',
      claude: invoking('verify'),
      expect: [
        claim(
          'lifecycle.telemetry',
          ACTIVATED,
          'Each invocation is exported as a `skill_activated` event, which says whether the user or Claude made it.',
          {
            in: 'log',
            count: {
              [attribute('invocation_trigger', 'user-slash')]: 1,
              [attribute('invocation_trigger', 'claude-proactive')]: 1,
            },
          },
          { effect: 'low', counter: replacing('OTEL_LOGS_EXPORTER', 'OTHER') },
        ),
        claim(
          'lifecycle.telemetry-hides-names',
          ACTIVATED,
          "Without `OTEL_LOG_TOOL_DETAILS`, the event does not give the name of the user's own skill.",
          { in: 'log', count: { [attribute('skill.name', 'custom_skill')]: 2 } },
          { effect: 'medium', counter: withSetup({ env: { ...TELEMETRY, OTEL_LOG_TOOL_DETAILS: '1' } }) },
        ),
        control({ listed: ['loop'] }, 'discovery.bundled-needs-feature'),
        claim(
          'discovery.bundled-needs-feature',
          inNovember(BUNDLED),
          'The bundled `workflow-authoring` is not offered while workflows are off.',
          { unlisted: ['workflow-authoring'] },
          { effect: 'low', counter: without('"disableWorkflows":true,') },
        ),
        claim(
          'listing.verify-needs-git-instructions',
          since('2.1.286', docs('skills', 'run-your-checks-before-each-commit', NOVEMBER)),
          'With `includeGitInstructions` off, Claude is not told to run `verify` before a commit.',
          { count: { '`/verify` right before': 0 } },
          { effect: 'low', counter: without(',"includeGitInstructions":false') },
        ),
      ],
    },
    {
      say: '/context',
      expect: claim(
        'listing.context-counts-what-is-sent',
        since('2.1.196', LISTING),
        '`/context` does not count a description that the budget left out.',
        { in: 'output', ...shows(['| wordy | Project | < 20 |']) },
        { effect: 'low', counter: replacing('SLASH_COMMAND_TOOL_CHAR_BUDGET', 'OTHER') },
      ),
    },
  ],
}));
