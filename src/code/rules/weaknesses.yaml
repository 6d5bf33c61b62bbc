# Flaws in how a library is used. They have no place in the sink inventory.
categories:
  weak_hash:
    rule: weak-hash
    title: Weak hash function
    cwe: 328
    severity: medium
    message: This hash function is broken, so two inputs with the same digest can be found.
    fix: For a password, use Argon2, scrypt or bcrypt. For other data, use SHA-256 or stronger.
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
  fast_hash:
    rule: weak-password-hash
    title: Password hashed with a fast function
    cwe: 916
    severity: medium
    confidence: medium
    message: This hash is so quick that a stolen table of passwords can be searched by guessing.
    fix: Hash passwords with Argon2, scrypt or bcrypt.
    inventory: false
  predictable_value:
    rule: weak-randomness
    title: Predictable random value
    cwe: 330
    severity: medium
    confidence: medium
    message: This generator can be predicted from its earlier output, and its value is used as something that must be hard to guess.
    fix: Take tokens, keys and passwords from the platform's cryptographic random generator.
    inventory: false
  chosen_seed:
    rule: weak-randomness
    title: Random generator seeded by the client
    cwe: 330
    severity: medium
    message: the seed of a random generator, which then gives values that the client knows
    fix: Do not seed a shared generator from a request.
    inventory: false
  weak_key:
    rule: weak-key
    title: Short key
    cwe: 326
    severity: medium
    message: A key of this length can be broken.
    fix: Use RSA with 2048 bits or more, or an elliptic curve.
    inventory: false
  clear_password:
    rule: cleartext-password
    title: Password stored in clear
    cwe: 256
    severity: high
    confidence: medium
    message: The password is kept as it was typed, so whoever reads the database has every account.
    fix: Store an Argon2, scrypt or bcrypt hash, and check a login with that library's own function.
    inventory: false
  script_cookie:
    rule: cookie-without-httponly
    title: Cookie without HttpOnly
    cwe: 1004
    severity: low
    message: Any script on the page can read this cookie.
    fix: Set the HttpOnly flag on the cookie.
    inventory: false
  debug_mode:
    rule: debug-mode
    title: A debugging or diagnostic feature is on
    cwe: 489
    severity: medium
    message: Such a feature can show clients the code or settings of the server, and some let them run code.
    fix: Turn it off by default, and on only through the environment of a developer.
    inventory: false
  tls_off:
    rule: tls-verification-off
    title: Certificate checks are off
    cwe: 295
    severity: high
    message: Whoever is on the network path can pose as the other server.
    fix: Leave verification on. For a private authority, add its certificate to the trusted ones.
    inventory: false
  open_cors:
    rule: open-cors
    title: Any origin may read responses
    cwe: 942
    severity: medium
    confidence: medium
    message: A page on any site can read this server's responses.
    fix: Allow a fixed list of origins.
    inventory: false
  csrf_off:
    rule: csrf-protection-off
    title: No CSRF protection
    cwe: 352
    severity: medium
    message: Another site can make a signed-in user's browser send this request.
    fix: Turn the framework's CSRF protection on, and send its token with each form.
    inventory: false
  framing_allowed:
    rule: clickjacking
    title: Pages may be framed
    cwe: 1021
    severity: low
    confidence: medium
    message: Another site can show these pages in a frame and steer clicks on them.
    fix: Send X-Frame-Options, or a frame-ancestors policy.
    inventory: false
  escaping_off:
    rule: auto-escaping-off
    title: Templates do not escape
    cwe: 79
    severity: medium
    confidence: medium
    message: Every value in every template is written as HTML.
    fix: Turn automatic escaping on, and mark the few values that are HTML.
    inventory: false
  unverified_token:
    rule: unverified-jwt
    title: Token accepted without its signature
    cwe: 347
    severity: high
    message: Anyone can write a token with the claims that they like.
    fix: Verify the signature, with a fixed list of algorithms, before any claim is used.
    inventory: false
  error_details:
    rule: error-details-exposed
    title: Error details sent to the client
    cwe: 209
    severity: low
    confidence: low
    message: An unexpected error's text can show queries, paths and versions.
    fix: Log the error, and send a fixed message.
    inventory: false
  exposed_field:
    rule: sensitive-data-exposed
    title: Sensitive field sent to the client
    cwe: 200
    severity: high
    confidence: medium
    message: The response holds a field that should stay on the server.
    fix: Leave the field out, or send only its last characters.
    inventory: false
  logged_secret:
    rule: secret-in-log
    title: Secret written to a log
    cwe: 532
    severity: medium
    confidence: medium
    message: Whoever reads the log gets the secret.
    fix: Leave the value out of the message.
    inventory: false
  user_enumeration:
    rule: user-enumeration
    title: Login tells which accounts exist
    cwe: 204
    severity: low
    confidence: medium
    message: The answer shows whether an account exists.
    fix: Give one message for both failures.
    inventory: false
  mass_assignment:
    rule: mass-assignment
    title: Mass assignment
    cwe: 915
    severity: high
    confidence: medium
    message: The client chooses fields of a stored record that it should not, such as its role or owner.
    fix: Copy only the fields that this caller may set.
    inventory: false
  prototype_pollution:
    rule: prototype-pollution
    title: Prototype pollution
    cwe: 1321
    severity: high
    confidence: medium
    message: With the key __proto__, input changes every object in the process.
    fix: Refuse the keys __proto__, constructor and prototype, or use a Map.
    inventory: false
  polluting_path:
    rule: prototype-pollution
    title: Prototype pollution
    cwe: 1321
    severity: high
    confidence: medium
    message: the path of a deep write, where it can name a prototype
    fix: Choose the path from an allow-list.
    inventory: false
    safe_when: number
  slow_pattern:
    rule: catastrophic-regex
    title: Catastrophic regular expression
    cwe: 1333
    severity: medium
    message: The pattern can match the same text in many ways, so a short input can keep the matcher busy for hours.
    fix: Rewrite the repeated group so that each character can match in one way only, and limit the length of the input.
    inventory: false
  unrestricted_upload:
    rule: unrestricted-upload
    title: Upload of any type of file
    cwe: 434
    severity: high
    confidence: medium
    message: The client chooses the type of the saved file, which may be a page or a script.
    fix: Make up the name on the server, and take its ending from an allow-list.
    inventory: false
  unsafe_extraction:
    rule: unsafe-archive-extraction
    title: Archive extracted without a check
    cwe: 22
    severity: high
    confidence: medium
    message: An entry named with ../, or a link, is written outside the target folder.
    fix: Use the library's safe filter, or check that each resolved path starts with the target folder.
    inventory: false
  missing_authentication:
    rule: missing-authentication
    title: Route without authentication
    cwe: 306
    severity: high
    message: Anyone can call this route.
    fix: Put the guard that the other routes use in front of it, or mark it as public.
    inventory: false
  missing_owner_check:
    rule: missing-owner-check
    title: Record loaded with no owner check
    cwe: 639
    severity: high
    message: A caller can reach someone else's record by changing an id.
    fix: Look the record up among the caller's own, or compare its owner with the caller.
    inventory: false
  client_decides_access:
    rule: client-controlled-access
    title: Access decided by what the client says
    cwe: 807
    severity: high
    message: A caller passes this check by setting a cookie, a header or a parameter.
    fix: Take the identity and the role from the server's session, or from a token whose signature is verified.
    inventory: false
  unlimited_login:
    rule: login-without-rate-limit
    title: Login with no rate limit
    cwe: 307
    severity: medium
    message: Passwords can be guessed as fast as the server answers.
    fix: Limit attempts for each account and each address.
    inventory: false
