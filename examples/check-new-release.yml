# Copy to .github/workflows/. Each day it compares the newest Claude Code with the version that your team runs.
name: Claude Code upgrade check

on:
  schedule:
    - cron: "17 6 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  PINNED: "2.1.358"

jobs:
  compare:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # Needs skill-conformance among the devDependencies of this repository.
      - run: npm ci
      - name: Judge both builds
        run: |
          # Exit code 1 only says that a verdict is not the shipped baseline's; the comparison below decides.
          npx --no skill-conformance check --on "$PINNED" --out pinned.json || [ $? -eq 1 ]
          npx --no skill-conformance check --on latest --out latest.json || [ $? -eq 1 ]
          npx --no skill-conformance report pinned.json latest.json --out conformance.html
      - name: Compare the rules
        run: npx --no skill-conformance diff pinned.json latest.json --fail-on regression --format markdown >> "$GITHUB_STEP_SUMMARY"
      - name: Compare this repository's skills
        if: ${{ !cancelled() && hashFiles('.claude/skills/**') != '' }}
        run: npx --no skill-conformance diff "$PINNED" latest --project . --fail-on regression --format markdown >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: conformance
          path: |
            conformance.html
            latest.json
