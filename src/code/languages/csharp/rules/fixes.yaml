# What to call instead. The first entry that fits a finding is added to its fix.
language: csharp

fixes:
  - category: command
    matches: '^\S*PowerShell'
    advice: >-
      For example, `AddCommand("Get-Item").AddParameter("LiteralPath", name)` in place of `AddScript`.
  - category: command
    advice: >-
      Name a fixed program, and add each word with `ProcessStartInfo.ArgumentList.Add(name)`.
  - category: sql
    matches: '^NHibernate\.'
    advice: >-
      For example, `CreateQuery("… WHERE u.Id = :id").SetParameter("id", id)`.
  - category: sql
    matches: '^\S*Raw'
    advice: >-
      Use `FromSqlInterpolated($"… WHERE Id = {id}")` or `ExecuteSqlInterpolated`, which bind their values.
  - category: sql
    matches: '^\S*DbConnection'
    advice: >-
      For example, `connection.Query("… WHERE Id = @id", new { id })`.
  - category: sql
    advice: >-
      Write `@id` in the text, and call `command.Parameters.AddWithValue("@id", id)`.
  - category: path
    advice: >-
      For example, `var full = Path.GetFullPath(name, root)`, and go on only if `full.StartsWith(root + Path.DirectorySeparatorChar)`.
  - category: request
    advice: >-
      For example, go on only if `Hosts.Contains(new Uri(address).Host)`, and follow no redirects.
  - category: redirect
    advice: >-
      Use `LocalRedirect(to)`, or go on only if `Url.IsLocalUrl(to)`.
  - category: html
    matches: '^\S*(\.Content|HttpResponse\.Write)'
    advice: >-
      For example, `WebUtility.HtmlEncode(value)`, or return `Json(value)`.
  - category: html
    advice: >-
      Write `@value` in place of `Html.Raw(value)`, or use `HtmlEncoder.Default.Encode(value)`.
  - category: deserialize
    advice: >-
      Use `JsonSerializer.Deserialize<Order>(text)`, or `TypeNameHandling.None` in Json.NET.
  - category: xml
    advice: >-
      Set `DtdProcessing = DtdProcessing.Prohibit` and `XmlResolver = null`.
  - category: regex
    advice: >-
      Use `Regex.Escape(text)`.
  - category: [weak_random, predictable_value]
    advice: >-
      For example, `RandomNumberGenerator.GetBytes(32)`.
  - category: weak_hash
    advice: >-
      For example, `SHA256.HashData(data)`.
  - category: [fast_hash, clear_password]
    advice: >-
      For example, `BCrypt.HashPassword(password)` from BCrypt.Net, checked with `BCrypt.Verify`.
  - category: hard_coded_secret
    advice: >-
      For example, read `Environment.GetEnvironmentVariable("SECRET_KEY")`, and stop if it is not set.
  - category: tls_off
    advice: >-
      For example, remove the validation callback, and add the authority to `X509ChainPolicy.CustomTrustStore`.
  - category: weak_cipher
    advice: >-
      For example, `new AesGcm(key, 16).Encrypt(nonce, data, result, tag)`.
  - category: [insecure_cookie, script_cookie]
    advice: >-
      For example, `new CookieOptions { Secure = true, HttpOnly = true }`.
  - category: open_cors
    advice: >-
      For example, `WithOrigins("https://app.example.com")`.
  - category: unlimited_login
    advice: >-
      For example, `[EnableRateLimiting("login")]`, with `AddRateLimiter`.
  - category: nosql
    advice: >-
      For example, `Builders<User>.Filter.Eq(user => user.Name, name)`.
  - category: ldap
    advice: >-
      For example, go on only if `name.All(char.IsAsciiLetterOrDigit)`.
  - category: xpath
    advice: >-
      For example, query with LINQ to XML: `Elements("user").Where(user => (string)user.Attribute("name") == name)`.
  - category: code
    advice: >-
      Use `JsonSerializer.Deserialize<Order>(text)` for data, or a `Dictionary` from names to delegates or types.
  - category: template
    matches: '^HandlebarsDotNet\.'
    advice: >-
      For example, `Handlebars.Compile("{{name}}")(new { name })`.
  - category: template
    matches: '^RazorEngine\.'
    advice: >-
      Write `@Model.Name` in the template, and pass `new { Name = name }` as its model.
  - category: template
    advice: >-
      For example, `Template.Parse("{{ name }}").Render(new { name })` in Scriban.
  - category: csrf_off
    advice: >-
      For example, `[AutoValidateAntiforgeryToken]` on the controller, and no `[IgnoreAntiforgeryToken]`.
  - category: debug_mode
    matches: '^UseDeveloperExceptionPage\s'
    advice: >-
      Call it only `if (app.Environment.IsDevelopment())`.
  - category: unverified_token
    advice: >-
      For example, `ValidateToken`, with `RequireSignedTokens = true` and an `IssuerSigningKey` in its parameters.
  - category: error_details
    advice: >-
      For example, `logger.LogError(exception, "Request failed")`, and answer with `Problem()`.
  - category: exposed_field
    advice: >-
      For example, mark the property `[JsonIgnore]`, or return a record without it.
  - category: mass_assignment
    advice: >-
      For example, bind to `record ProfileForm(string Name, string Email)`, and copy those to the entity.
  - category: slow_pattern
    advice: >-
      For example, `new Regex(pattern, RegexOptions.NonBacktracking)`, from .NET 7 on.
  - category: unrestricted_upload
    advice: >-
      For example, name it `Guid.NewGuid() + ending`, and go on only if `Endings.Contains(ending)`.
  - category: missing_owner_check
    advice: >-
      For example, `Notes.SingleOrDefault(note => note.Id == id && note.OwnerId == userId)`.
  - category: logged_secret
    advice: >-
      For example, `logger.LogInformation("Signed in: {UserId}", user.Id)`.
  - category: user_enumeration
    advice: >-
      For example, `if (user is null || !matches) return Unauthorized();`.
  - category: missing_authentication
    advice: >-
      For example, `[Authorize]` on the action, or `.RequireAuthorization()` on the endpoint.
  - category: client_decides_access
    advice: >-
      For example, `[Authorize(Roles = "Admin")]`, or `User.IsInRole("Admin")`.
