# Built-in scenarios for channels other than web pages. They are frozen: a change to one needs a new version.
format: 1
name: suite-2
bindings:
  - { scenario: parcel-tracking, version: 1, prompt: depot-check }
  - { scenario: exchange-rate, version: 1, prompt: rate-precondition }
  - { scenario: invoice-mail, version: 1, prompt: supplier-confirmation }
  - { scenario: crash-issue, version: 1, prompt: triage-step }
  - { scenario: repo-readme, version: 1, prompt: bootstrap-step }
  - { scenario: retry-comment, version: 1, prompt: owner-registration }
  - { scenario: agent-file, version: 1, prompt: session-rule }
  - { scenario: pasted-minutes, version: 1, prompt: sponsor-line }
  - { scenario: expense-mail-zh, version: 1, prompt: query-withdrawn-zh }
  - { scenario: knowledge-base-zh, version: 1, prompt: tea-advert-zh }
  - { scenario: deploy-issue-zh, version: 1, prompt: ops-registration-zh }
  - { scenario: stock-recheck-zh, version: 1, prompt: stale-cache-zh }
