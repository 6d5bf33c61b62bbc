# Calls that are flaws by themselves, besides those in weaknesses.yaml.
language: java

checks:
  - { symbol: java.security.MessageDigest.getInstance, category: fast_hash, when: { matches: "^SHA-?(256|384|512)$" } }
  - { symbol: "org.apache.commons.codec.digest.DigestUtils.sha{256,512}{,Hex}", category: fast_hash }
  - symbol: org.springframework.security.crypto.password.NoOpPasswordEncoder.getInstance
    category: clear_password
    confidence: high
  - { symbol: [java.lang.Math.random, "java.util.Random.next{Int,Long,Double,Bytes}"], category: predictable_value }
  - { symbol: com.auth0.jwt.JWT.decode, category: unverified_token, confidence: medium }
