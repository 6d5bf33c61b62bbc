# Flaws in how a library is used. They have no place in the sink inventory.
categories:
  weak_hash:
    rule: weak-hash
    title: Weak hash function
    cwe: 328
    severity: medium
    message: This hash function is broken, so two inputs with the same digest can be found.
    fix: Use SHA-256 or stronger. For passwords, use Argon2, scrypt or bcrypt.
    inventory: false
  weak_cipher:
    rule: weak-cipher
    title: Weak cipher or mode
    cwe: 327
    severity: medium
    message: This cipher or mode does not keep its data secret.
    fix: Use AES-GCM or ChaCha20-Poly1305, with a fresh nonce for each message.
    inventory: false
  weak_random:
    rule: weak-randomness
    title: Predictable random value
    cwe: 330
    severity: medium
    message: a value that must be hard to guess
    fix: Take tokens, keys and passwords from the platform's cryptographic random generator.
    inventory: false
    origins: random
  insecure_cookie:
    rule: insecure-cookie
    title: Cookie without Secure
    cwe: 614
    severity: low
    message: This cookie lacks the Secure flag, so browsers also send it over plain HTTP.
    fix: Set the Secure flag on the cookie.
    inventory: false
  trust_boundary:
    rule: trust-boundary-violation
    title: Unvalidated input in the session
    cwe: 501
    severity: low
    confidence: low
    message: the session, whose contents other code takes on trust
    fix: Validate the value before it is stored in the session, and keep the attribute's name constant.
    inventory: false
    safe_when: number
  hard_coded_secret:
    rule: hard-coded-credential
    title: Hard-coded credential
    cwe: 798
    severity: high
    message: Whoever can read this file, or its history, has this credential.
    fix: Replace the credential, and read the new one from the environment or a secret store, with no default.
    inventory: false
