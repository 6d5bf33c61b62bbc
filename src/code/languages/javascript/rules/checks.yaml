# Calls that are flaws by themselves. Options such as `rejectUnauthorized` are in the table that all languages share.
checks:
  - { symbol: "crypto.{createHash,hash}", category: weak_hash, when: { matches: "^(md[245]|sha-?1)$" } }
  - { symbol: [md5, sha1, js-md5, blueimp-md5, "crypto-js.{MD5,SHA1}", "crypto-js/{md5,sha1}"], category: weak_hash }
  - { symbol: "crypto.{createHash,hash}", category: fast_hash, when: { matches: "^sha-?(256|384|512)$" } }
  - { symbol: "crypto-js.{SHA256,SHA512}", category: fast_hash }

  - { symbol: crypto.createCipheriv, category: weak_cipher, when: { matches: "^(des|rc[24]|bf|blowfish)|ecb" } }
  - { symbol: [crypto.createCipher, "crypto-js.{DES,TripleDES,RC4}.encrypt"], category: weak_cipher }
  - {
      symbol: "crypto.generateKeyPair{,Sync}",
      category: weak_key,
      when: { argument: 1, field: modulusLength, below: 2048 },
    }

  - { symbol: [Math.random, crypto.pseudoRandomBytes, "lodash.{random,sample}"], category: predictable_value }

  - symbol: "express.Response.{cookie,setCookie}"
    category: insecure_cookie
    when: &credential { matches: "sess|token|auth|jwt|sid|user|remember|login|role|admin" }
    unless:
      - { argument: 2, field: secure, present: true }
      - &not_a_credential { matches: "csrf|xsrf" }
      - &removed { argument: 1, equals: ["", null] }
      - &options_from_elsewhere { argument: 2, named: "." }
  - symbol: "express.Response.{cookie,setCookie}"
    category: script_cookie
    when: [*credential, { argument: 2, field: secure, equals: true }]
    unless: [{ argument: 2, field: httpOnly, present: true }, *not_a_credential, *removed, *options_from_elsewhere]
  - symbol: express-session
    category: insecure_cookie
    confidence: medium
    when: { field: secret, present: true }
    unless: [{ field: cookie.secure, present: true }, { named: "." }]

  - {
      symbol: [cors, "@koa/cors", hono/cors.cors, "*.enableCors"],
      category: open_cors,
      when: { present: false },
      confidence: low,
    }
  - { symbol: jsonwebtoken.decode, category: unverified_token, confidence: medium }
  - { symbol: jwt-simple.decode, category: unverified_token, when: { argument: 2, equals: true } }

  - symbol: multer
    category: unrestricted_upload
    confidence: low
    when: { field: storage, history: diskStorage }
    unless: { field: fileFilter, present: true }
  - { symbol: "tar.{x,extract}", category: unsafe_extraction, when: { field: preservePaths, equals: true } }

sinks:
  - {
      symbol: ["lodash.{set,setWith}", "lodash{/,.}set", set-value, dot-prop.set, object-path.set],
      category: polluting_path,
      argument: 1,
      shallow: true,
    }
