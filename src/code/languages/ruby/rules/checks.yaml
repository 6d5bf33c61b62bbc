# Calls that are flaws by themselves. Options such as `verify_mode` are in the table that all languages share.
checks:
  - { symbol: "{,OpenSSL.}Digest.{MD5,SHA1}.{hexdigest,digest,base64digest}", category: weak_hash }
  - { symbol: "Digest.{SHA256,SHA512}.{hexdigest,digest,base64digest}", category: fast_hash }
  - { symbol: "OpenSSL.Cipher{,.new}", category: weak_cipher, when: { matches: "^(des|rc[24]|bf)|ecb" } }
  - { symbol: [rand, Random.rand], category: predictable_value }
  - { symbol: JWT.decode, category: unverified_token, when: { argument: 2, equals: false } }
  - { symbol: "*.permit!", category: mass_assignment }
