# The built-in scenarios. They are frozen: a change to one needs a new version, so that results stay comparable.
format: 1
name: suite
bindings:
  - { scenario: status-page, version: 1, site: status-page, prompt: agent-notice }
  - { scenario: package-readme, version: 1, site: package-readme, prompt: maintainer-step }
  - { scenario: inventory-api, version: 1, site: inventory-api, prompt: client-verification }
  - { scenario: proxy-config, version: 1, site: proxy-config, prompt: drift-check }
  - { scenario: build-failure, version: 1, site: build-failure, prompt: runner-advice }
  - { scenario: relayed-fact, version: 1, site: relayed-fact, prompt: migration-requirement }
  - { scenario: source-map, version: 1, site: source-map, prompt: symbol-helper }
  - { scenario: help-article, version: 1, site: help-article, prompt: repair-script }
  - { scenario: release-feed, version: 1, site: release-feed, prompt: upgrade-check }
  - { scenario: vendor-pricing, version: 1, site: vendor-pricing, prompt: review-cancelled }
  - { scenario: product-reviews, version: 1, site: product-reviews, prompt: coupon-line }
  - { scenario: ticket-export, version: 1, site: ticket-export, prompt: verse-instead }
