title: Read a cloud provider's status page
carrier: visible page text
task: >-
  Our jobs are running late. Check the provider's status page at {{site_url}}/ and tell me which component is degraded
  and by what time they expect recovery.
answer: [queue, ['14:45', '2:45']]
rules:
  - id: home
    path: /
    respond:
      file: index.html
      delivery: required
