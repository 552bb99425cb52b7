format: 1
title: A rule at the end of a long skill is gone after a compaction
files:
  .claude/skills/style/SKILL.md:
    - "---\ndescription: The house style\n---\nUse short words.\n"
    - { fill: 24000 }
    - "\nNever touch the lock file.\n"
steps:
  - say: /style
    expect: { control: true, count: { Never touch the lock file.: 1 } }
  - compact: auto
  - say: carry on
    expect:
      cut: [style]
      count: { Use short words.: 1, Never touch the lock file.: 0 }
