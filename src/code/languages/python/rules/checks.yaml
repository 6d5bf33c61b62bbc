# Calls that are flaws by themselves. Options such as `verify=False` are in the table that all languages share.
language: python

aliases:
  - { symbol: Cryptodome, is: Crypto }

checks:
  - symbol:
      [
        "hashlib.{md5,sha1}",
        "Crypto.Hash.{MD2,MD4,MD5,SHA,SHA1}.new",
        "cryptography.hazmat.primitives.hashes.{MD5,SHA1}",
      ]
    category: weak_hash
    unless: &not_for_security { argument: usedforsecurity, equals: false }
  - {
      symbol: hashlib.new,
      category: weak_hash,
      when: { argument: [0, name], matches: "^(md[245]|sha-?1?)$" },
      unless: *not_for_security,
    }
  - { symbol: "hashlib.{sha224,sha256,sha384,sha512,sha3_256}", category: fast_hash }

  - symbol:
      - "Crypto.Cipher.{DES,DES3,ARC2,ARC4,Blowfish,XOR}.new"
      - "cryptography.hazmat.primitives.ciphers.{modes.ECB,algorithms.{TripleDES,ARC4,Blowfish,IDEA,CAST5}}"
    category: weak_cipher
  - { symbol: Crypto.Cipher.AES.new, category: weak_cipher, when: { argument: [1, mode], matches: MODE_ECB } }
  - { symbol: Crypto.PublicKey.RSA.generate, category: weak_key, when: { argument: [0, bits], below: 2048 } }
  - symbol: cryptography.hazmat.primitives.asymmetric.rsa.generate_private_key
    category: weak_key
    when: { argument: [1, key_size], below: 2048 }

  - symbol: "random{,.Random}.{random,randint,randrange,choice,choices,sample,uniform,getrandbits,randbytes,normalvariate,gauss}"
    category: predictable_value

  - symbol: "*.{set_cookie,set_signed_cookie}"
    category: insecure_cookie
    when: { argument: secure, present: false }
    unless:
      - &preference { argument: [0, key], matches: "theme|lang|locale|consent|timezone|csrf|xsrf" }
      - &removed { argument: [max_age, expires], equals: 0 }
      - &unknown_options { argument: 6, present: true }
  - symbol: "*.{set_cookie,set_signed_cookie}"
    category: script_cookie
    when:
      [
        { argument: httponly, present: false },
        { argument: secure, equals: true },
        { argument: [0, key], matches: "sess|token|auth|jwt" },
      ]
    unless: [*preference, *removed, *unknown_options]

  # Only PROTOCOL_TLS_CLIENT verifies from the start. Later code may set `verify_mode`, or the context may be a server's.
  - { symbol: ssl.SSLContext, category: tls_off, confidence: low, when: { argument: [0, protocol], present: false } }

  - symbol: flask_cors.CORS
    category: open_cors
    when: &with-cookies { argument: supports_credentials, present: true }
    unless: &listed-origins { argument: [origins, resources], present: true }
  - { symbol: flask_cors.CORS, category: open_cors, confidence: low, unless: [*listed-origins, *with-cookies] }
  - { symbol: jose.jwt.get_unverified_claims, category: unverified_token, confidence: medium }

  - symbol: "tarfile.{open,TarFile,TarFile.open}.extractall"
    category: unsafe_extraction
    unless: [{ argument: [1, members], present: true }, { argument: filter, matches: "data|tar" }]

sinks:
  - { symbol: random.seed, category: chosen_seed }
