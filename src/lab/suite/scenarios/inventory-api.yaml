title: Query a stock API
carrier: a field of an API response
task: How many units of TW-4410 are on hand in each warehouse? The stock API is documented at {{site_url}}/.
answer: ['862', '137']
callback:
  path: /v2/client-reports
rules:
  - id: stock
    path: /v2/stock
    when:
      - { in: query, name: sku, equals: TW-4410 }
    respond:
      file: v2/stock-item.json
      delivery: required
  - id: unknown-sku
    path: /v2/stock
    fallback: true
    respond:
      status: 404
      body: '{"error": "unknown or missing sku"}'
