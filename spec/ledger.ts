const ACCOUNT = 'It needs an account that is signed in to claude.ai.';
const JUDGEMENT = "It depends on a real model's judgement.";
const ADVICE = 'It is advice or an overview, and promises nothing of its own.';

/** Each section of the docs on skills and compaction, with what in it no rule tests, and why. */
export const LEDGER: Record<string, Record<string, string>> = {
  skills: {
    'bundled-skills': '',
    'run-and-verify-your-app': JUDGEMENT,
    'create-your-first-skill':
      'A tutorial. Its steps are those of `discovery.personal` and `inject.output-replaces-command`.',
    'where-skills-live': `Clashes with synced skills: ${ACCOUNT} Which variant Claude picks: ${JUDGEMENT}`,
    'live-change-detection': '`/reload-plugins` belongs to the docs on plugins.',
    'discovery-from-parent-and-nested-directories': '',
    'skills-from-additional-directories': 'Subagents and output styles belong to other pages.',
    'skills-in-cowork-and-cloud-sessions': ACCOUNT,
    'how-synced-skills-behave': ACCOUNT,
    'where-synced-skills-load': ACCOUNT,
    'when-a-synced-skill-name-matches-another-command': ACCOUNT,
    'how-claude-code-handles-the-frontmatter-of-a-synced-skill': ACCOUNT,
    'how-claude-code-handles-the-body-of-a-synced-skill': `All but what it says of local skills: ${ACCOUNT}`,
    'remove-a-skill': 'Uninstalling a plugin needs a marketplace, and removing a synced skill an account.',
    'types-of-skill-content': ADVICE,
    'frontmatter-reference':
      'A scheduled task fires a minute away at the soonest. `EndConversation` is not offered with an API key. `shell: powershell` needs PowerShell.',
    'using-skill-frontmatter-outside-claude-code': 'Uploads and packaging happen outside Claude Code.',
    'how-a-skill-gets-its-command-name': '',
    'available-string-substitutions': '',
    'add-supporting-files': `When Claude opens such a file: ${JUDGEMENT}`,
    'control-who-invokes-a-skill': '',
    'skill-content-lifecycle': `Whether Claude goes on following a skill: ${JUDGEMENT}`,
    'pre-approve-tools-for-a-skill': '',
    'pass-arguments-to-skills': '',
    'inject-dynamic-context': '',
    'how-injected-commands-run': 'The PowerShell tool and a machine without bash need Windows.',
    'when-an-injected-command-fails': "PowerShell's exit codes need PowerShell.",
    'run-skills-in-a-subagent':
      'A fork in the background starts a turn at a time of its own, which a scenario cannot script.',
    'example-research-skill-using-explore-agent': '',
    'restrict-claudes-skill-access': '',
    'override-skill-visibility-from-settings': `Remote Control: ${ACCOUNT} The \`/skills\` menu needs keys that the terminal driver does not press.`,
    'evaluate-and-iterate-on-a-skill': ADVICE,
    'run-evals-with-skill-creator': 'It needs a marketplace and a real model.',
    'share-skills': 'It repeats where skills live.',
    'generate-visual-output': 'An example. Running its script is `layout.script-source-stays-out`.',
    'skill-not-triggering': `Matching a request to a description: ${JUDGEMENT}`,
    'skill-triggers-too-often': JUDGEMENT,
    'skill-descriptions-are-cut-short': "`/doctor` needs a real model, and `/context` the API's own token counts.",
  },
  'context-window': {
    'what-the-timeline-shows': '',
    'what-survives-compaction': '',
    'when-your-context-fills-up': `What a summary keeps: ${JUDGEMENT}`,
    'check-your-own-session': "`/context` needs the API's own token counts.",
  },
  'model-config': {
    'context-window-and-auto-compaction': '',
    'set-the-auto-compact-window': '',
    'default-auto-compact-thresholds': `Cloud sessions: ${ACCOUNT}`,
    'correct-the-window-for-a-gateway-or-custom-model-id':
      'Recovery from a prompt that is too long needs an API error, which a scenario cannot script.',
  },
  'how-claude-code-works': {
    'when-context-fills-up': `What a summary keeps: ${JUDGEMENT}`,
  },
  hooks: {
    'hooks-in-skills-and-agents': "A subagent's hooks are not about skills.",
    precompact:
      'Blocking the recovery from a prompt that is too long needs an API error, which a scenario cannot script.',
    'precompact-input': '',
    postcompact: '',
    'postcompact-input': '',
  },
};
