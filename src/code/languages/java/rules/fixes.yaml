# What to call instead. The first entry that fits a finding is added to its fix.
language: java

fixes:
  - category: command
    matches: '^com\.jcraft\.'
    advice: >-
      The remote side always uses a shell, so pass it `COMMANDS.get(name)`, from a `Map` of constant lines.
  - category: command
    matches: '^java\.lang\.\w+\.load'
    advice: >-
      For example, load `LIBRARIES.get(name)`, from a `Map` of constant names.
  - category: command
    matches: '^org\.apache\.commons\.exec'
    advice: >-
      For example, `new CommandLine("convert").addArgument("--").addArgument(name, false)`.
  - category: command
    advice: >-
      For example, `new ProcessBuilder("convert", "--", name).start()`.
  - category: code
    matches: '^groovy\.'
    advice: >-
      Keep the script constant, and pass input with `binding.setVariable("name", name)`.
  - category: code
    matches: '^(javax\.naming|java\.lang\.Class)'
    advice: >-
      For example, pass `NAMES.get(name)`, from a `Map` of constant names.
  - category: code
    matches: '^javax\.script\.'
    advice: >-
      Keep the script constant, and pass input with `engine.put("name", name)`.
  - category: code
    matches: '^\S*spring'
    advice: >-
      Evaluate with `SimpleEvaluationContext.forReadOnlyDataBinding().build()`, and pass input as a variable.
  - category: sql
    matches: '^org\.jooq\.'
    advice: >-
      For example, `fetch("… WHERE id = ?", id)`, or `DSL.condition("id = ?", id)`.
  - category: sql
    matches: '^org\.jdbi\.'
    advice: >-
      For example, `createQuery("… WHERE id = :id").bind("id", id)`.
  - category: sql
    matches: '^\S*JdbcClient'
    advice: >-
      For example, `sql("… WHERE id = :id").param("id", id)`.
  - category: sql
    matches: '^\S*r2dbc'
    advice: >-
      For example, `sql("… WHERE id = :id").bind("id", id)`.
  - category: sql
    matches: '^\S*dbutils'
    advice: >-
      For example, `runner.query("… WHERE id = ?", handler, id)`.
  - category: sql
    matches: '^\S*mybatisplus'
    advice: >-
      For example, `eq("id", id)`, or `apply("id = {0}", id)`.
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
    matches: '^\S*xstream'
    advice: >-
      Call `addPermission(NoTypePermission.NONE)`, and then `allowTypes` with your own classes.
  - category: deserialize
    matches: '^\S*yaml'
    advice: >-
      Use `new Yaml(new SafeConstructor(new LoaderOptions()))`.
  - category: deserialize
    advice: >-
      For example, `new ObjectMapper().readValue(text, Order.class)`, without default typing.
  - category: xml
    matches: '^javax\.xml\.stream'
    advice: >-
      Call `setProperty(XMLInputFactory.SUPPORT_DTD, false)` on the factory.
  - category: xml
    matches: '^javax\.xml\.transform'
    advice: >-
      Call `setAttribute` on the factory with `""` for `XMLConstants.ACCESS_EXTERNAL_DTD` and `ACCESS_EXTERNAL_STYLESHEET`.
  - category: xml
    matches: '^javax\.xml\.validation'
    advice: >-
      Call `setProperty` with `""` for `XMLConstants.ACCESS_EXTERNAL_DTD` and `ACCESS_EXTERNAL_SCHEMA`.
  - category: xml
    matches: '^org\.(xml|dom4j|jdom|apache)'
    advice: >-
      Call `setFeature("http://apache.org/xml/features/disallow-doctype-decl", true)` on the reader.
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
    matches: '^\S*ResponseCookie'
    advice: >-
      For example, `ResponseCookie.from(name, value).secure(true).httpOnly(true)`.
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
      Keep the expression constant and pass input as one of its variables, or use a `Map` from names to functions.
  - category: template
    matches: '^org\.apache\.velocity'
    advice: >-
      For example, `context.put("name", name)`, with `$name` in the template.
  - category: template
    matches: '^org\.thymeleaf'
    advice: >-
      For example, `context.setVariable("name", name)`, and then `engine.process("page", context)`.
  - category: template
    matches: '^org\.springframework'
    advice: >-
      Return a constant view name, and call `model.addAttribute("name", name)`.
  - category: template
    matches: '^freemarker\.'
    advice: >-
      For example, `template.process(Map.of("name", name), out)`.
  - category: template
    advice: >-
      For example, render it with `Map.of("name", name)` as its model.
  - category: unverified_token
    matches: '^parse\w*Jwt\s'
    advice: >-
      For example, `Jwts.parser().verifyWith(key).build().parseSignedClaims(token)`.
  - category: unverified_token
    advice: >-
      For example, `JWT.require(algorithm).build().verify(token)`.
  - category: trust_boundary
    advice: >-
      For example, `session.setAttribute("theme", Theme.valueOf(name))`, and take a role or an id from the stored user.
  - category: weak_key
    advice: >-
      For example, `generator.initialize(3072)`.
  - category: unrestricted_upload
    advice: >-
      For example, name it `UUID.randomUUID() + ending`, and go on only if `ENDINGS.contains(ending)`.
  - category: csrf_off
    imports: '^org\.springframework'
    advice: >-
      For example, `http.csrf(Customizer.withDefaults())` in Spring Security.
  - category: error_details
    advice: >-
      For example, `log.error("Request failed", exception)`, and answer with status 500 and `"Internal error"`.
  - category: exposed_field
    advice: >-
      For example, mark the field `@JsonIgnore` for Jackson, or return a record without it.
  - category: mass_assignment
    advice: >-
      For example, bind to `record ProfileForm(String name, String email)`, and copy those to the entity.
  - category: slow_pattern
    advice: >-
      For example, `com.google.re2j.Pattern.compile(pattern)`, which takes linear time.
  - category: missing_owner_check
    imports: '^org\.springframework'
    advice: >-
      For example, `repository.findByIdAndOwnerId(id, user.getId())` in Spring Data.
  - category: logged_secret
    advice: >-
      For example, `log.info("Signed in: {}", user.getId())` with SLF4J.
  - category: user_enumeration
    advice: >-
      For example, `response.sendError(401, "Wrong name or password")` in both cases.
  - category: missing_authentication
    imports: '^org\.springframework'
    advice: >-
      For example, `.anyRequest().authenticated()` in `authorizeHttpRequests`, after the public paths.
  - category: missing_authentication
    advice: >-
      For example, `@RolesAllowed("user")` on a JAX-RS method, or `@ServletSecurity` on a servlet.
  - category: client_decides_access
    imports: '^org\.springframework'
    advice: >-
      For example, `@PreAuthorize("hasRole('ADMIN')")`, with `@EnableMethodSecurity`.
  - category: client_decides_access
    advice: >-
      For example, `request.isUserInRole("admin")`.
