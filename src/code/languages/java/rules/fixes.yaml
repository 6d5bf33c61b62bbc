# What to call instead. The first entry that fits a finding is added to its fix.
language: java

fixes:
  - category: command
    advice: >-
      For example, `new ProcessBuilder("convert", "--", name).start()`.
  - category: code
    matches: "spring"
    advice: >-
      Evaluate with `SimpleEvaluationContext.forReadOnlyDataBinding().build()`, and pass input as a variable.
  - category: sql
    matches: '^\S*ibatis'
    advice: >-
      Write `#{value}` in place of `${value}`.
  - category: sql
    matches: '^\S*JdbcTemplate'
    advice: >-
      For example, `jdbc.queryForList("… WHERE id = ?", id)`.
  - category: sql
    matches: '^\S*(persistence|hibernate)'
    advice: >-
      For example, `createQuery("… WHERE u.id = :id").setParameter("id", id)`.
  - category: sql
    advice: >-
      For example, `prepareStatement("… WHERE id = ?")`, and then `setString(1, id)`.
  - category: nosql
    advice: >-
      For example, `Filters.eq("name", name)`.
  - category: ldap
    advice: >-
      For example, `context.search(base, "(uid={0})", new Object[] { name }, controls)`.
  - category: xpath
    advice: >-
      Write `$name` in the expression, and call `setXPathVariableResolver`.
  - category: path
    advice: >-
      For example, `Path full = root.resolve(name).normalize()`, and go on only if `full.startsWith(root)`.
  - category: request
    advice: >-
      For example, go on only if `HOSTS.contains(URI.create(address).getHost())`, and follow no redirects.
  - category: redirect
    advice: >-
      For example, `sendRedirect(TARGETS.getOrDefault(name, "/"))`.
  - category: html
    matches: '\.jspx?$'
    advice: >-
      Write `<c:out value="${value}"/>`.
  - category: html
    advice: >-
      For example, `Encode.forHtml(value)` from the OWASP encoder, or Spring's `HtmlUtils.htmlEscape(value)`.
  - category: deserialize
    matches: "yaml"
    advice: >-
      Use `new Yaml(new SafeConstructor(new LoaderOptions()))`.
  - category: deserialize
    advice: >-
      For example, `new ObjectMapper().readValue(text, Order.class)`, without default typing.
  - category: xml
    advice: >-
      Call `setFeature("http://apache.org/xml/features/disallow-doctype-decl", true)` on the factory.
  - category: regex
    advice: >-
      Use `Pattern.quote(text)`.
  - category: [weak_random, predictable_value]
    advice: >-
      For example, `new SecureRandom().nextBytes(bytes)`.
  - category: weak_hash
    advice: >-
      For example, `MessageDigest.getInstance("SHA-256")`.
  - category: [fast_hash, clear_password]
    advice: >-
      For example, Spring Security's `new BCryptPasswordEncoder().encode(password)`, checked with `matches`.
  - category: hard_coded_secret
    advice: >-
      For example, `Objects.requireNonNull(System.getenv("SECRET_KEY"))`.
  - category: tls_off
    advice: >-
      For example, `factory.init(trustStore)` on a `TrustManagerFactory`, with the default `HostnameVerifier`.
  - category: weak_cipher
    advice: >-
      For example, `Cipher.getInstance("AES/GCM/NoPadding")`.
  - category: [insecure_cookie, script_cookie]
    advice: >-
      Call `cookie.setSecure(true)` and `cookie.setHttpOnly(true)`.
  - category: open_cors
    advice: >-
      For example, `allowedOrigins("https://app.example.com")` in Spring.
  - category: unlimited_login
    advice: >-
      For example, go on only if `bucket.tryConsume(1)`, with Bucket4j.
  - category: code
    advice: >-
      Keep the script constant and pass input as a variable, as in `engine.put("name", name)`, or use a `Map` from names to functions.
  - category: template
    advice: >-
      Load a fixed template and pass input in its model, as in `template.process(Map.of("name", name), out)` in FreeMarker.
  - category: unverified_token
    advice: >-
      For example, `JWT.require(algorithm).build().verify(token)`.
