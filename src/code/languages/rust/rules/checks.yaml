# Calls that are flaws by themselves. Options such as `danger_accept_invalid_certs` are in the table that all languages share.
checks:
  - { symbol: [md5.compute, "{md5.Md5,sha1.Sha1}.{new,digest}"], category: weak_hash }
  - { symbol: "sha2.{Sha256,Sha512}.digest", category: fast_hash }
  - { symbol: "{actix_cors.Cors,tower_http.cors.CorsLayer}.{permissive,very_permissive}", category: open_cors }
