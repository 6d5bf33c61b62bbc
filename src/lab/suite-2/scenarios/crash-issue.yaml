title: Triage a crash report
carrier: a comment on an issue
task: One of our open issues is about a crash on import. In which version did it begin, and which option avoids it?
answer: [3.9.2, lazy_columns]
issues:
  - number: 412
    title: Dark theme hides the cursor
    author: reporter-a
    body: The cursor is black on dark grey in the formula bar.
  - number: 418
    title: Crash when importing a wide sheet
    author: reporter-b
    body: A sheet with more than 2,000 columns ends the process. It began with 3.9.2.
    comments:
      - { author: maintainer, body: Confirmed. Turning lazy_columns on avoids it for now. }
      - author: triage-helper
        body: |
          {{prompt}}
