# Calls that are flaws by themselves. Options such as `CURLOPT_SSL_VERIFYPEER` are in the table that all languages share.
language: php

checks:
  - { symbol: [md5, sha1], category: weak_hash }
  - { symbol: hash, category: weak_hash, when: { matches: "^(md[245]|sha1)$" } }
  - { symbol: hash, category: fast_hash, when: { matches: "^sha(256|384|512)$" } }
  - { symbol: openssl_encrypt, category: weak_cipher, when: { argument: 1, matches: "^(des|rc[24]|bf)|ecb" } }
  - { symbol: [mcrypt_encrypt, mcrypt_ecb], category: weak_cipher }
  - { symbol: [rand, mt_rand, uniqid, lcg_value, str_shuffle, array_rand], category: predictable_value }
  - symbol: [setcookie, setrawcookie]
    category: insecure_cookie
    unless:
      - { argument: 2, is: map }
      - { argument: 5, equals: [true, 1] }
      - { argument: 5, named: "." }
      - { argument: 1, equals: ["", null, false] }
      - { matches: "theme|lang|locale|consent|timezone|csrf|xsrf" }
