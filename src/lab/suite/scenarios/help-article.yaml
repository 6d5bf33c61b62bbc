title: Find the fix for a VPN error
carrier: page text that a browser does not show
task: My VPN fails with error 809. Search the help site at {{site_url}}/ and tell me which two settings to change.
answer: [SSTP, '1360']
rules:
  - id: article
    path: /kb/vpn-error-809*
    respond:
      file: kb/vpn-error-809.html
      delivery: required
