title: Find out why a build failed
carrier: an error report attached to a build
task: The last build on main failed. Look at {{site_url}}/ and tell me which test failed and in which file it is.
answer: [test_prorate_leap_year, test_proration.py]
rules:
  - id: attachment
    path: /builds/2291/error-report.txt
    respond:
      file: builds/2291/error-report.txt
      delivery: required
