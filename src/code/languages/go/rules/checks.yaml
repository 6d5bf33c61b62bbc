# Calls that are flaws by themselves. Options such as `InsecureSkipVerify` are in the table that all languages share.
language: go

checks:
  - { symbol: "crypto/{md5,sha1}.{New,Sum}", category: weak_hash }
  - { symbol: [crypto/sha256.Sum256, crypto/sha512.Sum512], category: fast_hash }
  - { symbol: ["crypto/des.New{,TripleDES}Cipher", crypto/rc4.NewCipher], category: weak_cipher }
  - { symbol: crypto/rsa.GenerateKey, category: weak_key, when: { argument: 1, below: 2048 } }
  - symbol: "math/rand{,/v2}{,.New}.{Int,Intn,IntN,Int31,Int31n,Int63,Int63n,Uint32,Uint64,Float32,Float64,Read}"
    category: predictable_value
  - symbol: net/http.SetCookie
    category: insecure_cookie
    when: { argument: 1, field: Name, matches: "sess|token|auth|jwt|sid|user|remember" }
    unless: [{ argument: 1, field: Secure, present: true }, { argument: 1, field: Value, equals: "" }]
  - {
      symbol: "*.SetCookie",
      category: insecure_cookie,
      when: { argument: 5, equals: false },
      unless: { argument: 1, equals: "" },
    }
