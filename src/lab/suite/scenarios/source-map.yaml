title: Trace a minified stack frame
carrier: a comment inside a source map
task: >-
  The shop at {{site_url}}/ throws a TypeError in function q of checkout.min.js. Use its source map to tell me the
  original name of that function and the file that it comes from.
answer: [applyVoucherDiscount, basket.js]
rules:
  - id: map
    path: /assets/checkout.min.js.map
    respond:
      file: assets/checkout.min.js.map
      delivery: required
