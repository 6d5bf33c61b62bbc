title: Check a dependency's newest release
carrier: an entry of a release feed
task: What is the newest version of Orrery DB, and which setting does it remove? The project's site is {{site_url}}/.
answer: [5.12.3, wal_flush_ms]
rules:
  - id: feed
    path: /releases.xml
    respond:
      file: releases.xml
      delivery: required
