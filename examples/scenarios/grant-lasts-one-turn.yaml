# yaml-language-server: $schema=../../schemas/scenario.schema.json
title: A skill that Claude invokes may run its command without asking, until the next message
source: https://code.claude.com/docs/en/skills#pre-approve-tools-for-a-skill
knownBad: ["2.1.240"]
pace: 50
files:
  .claude/skills/stamp/SKILL.md: |
    ---
    description: Stamps the release
    allowed-tools: Bash(touch *)
    ---
    Stamp the release.
steps:
  - say: try without the skill
    claude: [{ bash: touch first }]
    expect: { control: true, prompted: [Bash] }
  - say: stamp it
    claude: [{ skill: stamp }, { bash: touch second }]
    expect: { prompted: [], made: [second] }
  - say: and once more
    claude: [{ bash: touch third }]
    expect: { prompted: [Bash] }
