# Copy this to .github/workflows/probative.yml, and set PROBATIVE_GIT_URL below.
name: Probative

env:
  # Where you cloned Probative from. End it with #COMMIT to pin a version.
  # It is written here because a pull request from a fork gets no repository variables.
  PROBATIVE_GIT_URL: https://git.example.com/probative.git

on:
  pull_request:
  push:
    branches: [main]

permissions:
  actions: read
  contents: read
  security-events: write

jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          # A pull request is checked out as a merge commit, and --diff reads its first parent.
          fetch-depth: 2
          persist-credentials: false

      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false

      # Outside the checkout, so that an .npmrc in the audited code has no say.
      - name: Install Probative
        working-directory: ${{ runner.temp }}
        run: |
          npm pack "git+$PROBATIVE_GIT_URL"
          npm install --global ./probative-*.tgz

      # All findings, not only the new ones: code scanning closes an alert that an upload lacks.
      # The github format is SARIF without the suppressed findings, which code scanning would show as open alerts.
      - name: Audit
        run: probative audit . --format github --output "$RUNNER_TEMP/probative.sarif"

      - uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/probative.sarif
          category: probative

      # Settings, triage and suppressions come from the base revision, so a change cannot silence its own audit.
      - name: Fail on new findings
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        run: probative audit . --diff HEAD^1 --fail-on high
