# What to call instead. The first entry that fits a finding is added to its fix.
language: rust

fixes:
  - category: command
    advice: >-
      For example, `Command::new("convert").arg("--").arg(name)`.
  - category: sql
    matches: '^sea_orm\.'
    advice: >-
      For example, `Statement::from_sql_and_values(backend, "… WHERE id = $1", [id.into()])`.
  - category: sql
    matches: '^mysql\.'
    advice: >-
      For example, `conn.exec("… WHERE id = ?", (id,))`.
  - category: sql
    matches: '^\S*sqlx'
    advice: >-
      For example, `sqlx::query("… WHERE id = $1").bind(id)`.
  - category: sql
    matches: '^\S*diesel'
    advice: >-
      For example, `sql_query("… WHERE id = $1").bind::<Integer, _>(id)`.
  - category: sql
    imports: "postgres"
    advice: >-
      For example, `client.query("… WHERE id = $1", &[&id])`.
  - category: sql
    imports: "rusqlite"
    advice: >-
      For example, `execute("… WHERE id = ?1", params![id])`.
  - category: sql
    advice: >-
      For example, `execute("… WHERE id = ?1", params![id])` in rusqlite.
  - category: path
    advice: >-
      For example, `let full = root.join(name).canonicalize()?`, and go on only if `full.starts_with(root)`.
  - category: request
    advice: >-
      For example, parse it with `Url::parse`, and go on only if `host_str()` is in a fixed list.
  - category: html
    advice: >-
      Render with Askama or Tera, or use `html_escape::encode_safe(value)`.
  - category: regex
    advice: >-
      Use `regex::escape(text)`.
  - category: [weak_random, predictable_value]
    advice: >-
      For example, `getrandom::fill(&mut bytes)?`.
  - category: weak_hash
    advice: >-
      For example, `Sha256::digest(data)` from sha2.
  - category: [fast_hash, clear_password]
    advice: >-
      For example, `bcrypt::hash(password, bcrypt::DEFAULT_COST)?`, checked with `bcrypt::verify`.
  - category: hard_coded_secret
    advice: >-
      For example, `std::env::var("SECRET_KEY")?`.
  - category: tls_off
    advice: >-
      For example, `Client::builder().add_root_certificate(certificate)` in reqwest.
  - category: weak_cipher
    advice: >-
      For example, `Aes256Gcm::new(key).encrypt(nonce, data)` from aes-gcm.
  - category: redirect
    advice: >-
      For example, look the target up in a map of your own paths: `targets.get(name).unwrap_or(&"/")`.
  - category: template
    matches: '^handlebars\.'
    advice: >-
      For example, `handlebars.render("page", &json!({ "name": name }))`.
  - category: template
    matches: '^minijinja\.'
    advice: >-
      For example, `environment.render_str("{{ name }}", context! { name })`.
  - category: template
    advice: >-
      For example, `context.insert("name", &name)`, and then `tera.render("page.html", &context)` in Tera.
  - category: code
    advice: >-
      Keep the script constant, and pass input with `scope.push("name", name)` and `eval_with_scope`.
  - category: ldap
    advice: >-
      Use `ldap3::ldap_escape(value)`.
  - category: open_cors
    advice: >-
      For example, `allowed_origin("https://app.example.com")` in actix-cors, or `allow_origin` in tower-http.
  - category: unverified_token
    advice: >-
      For example, `decode::<Claims>(token, &key, &Validation::new(Algorithm::HS256))` in jsonwebtoken.
  - category: [insecure_cookie, script_cookie]
    advice: >-
      For example, `.secure(true).http_only(true)` on the cookie's builder.
  - category: error_details
    advice: >-
      For example, `tracing::error!(%error)`, and answer with status 500 and `"Internal error"`.
  - category: exposed_field
    advice: >-
      For example, mark the field `#[serde(skip_serializing)]`.
  - category: unlimited_login
    advice: >-
      For example, `RateLimiter::keyed(quota)` from governor, and `check_key(&account)` before each attempt.
  - category: logged_secret
    advice: >-
      For example, `tracing::info!(user = %user.id, "signed in")`.
  - category: user_enumeration
    advice: >-
      For example, answer both with status 401 and `"Wrong name or password"`.
  - category: missing_authentication
    imports: "^axum"
    advice: >-
      For example, `.route_layer(middleware::from_fn(require_user))` after the route, with your own guard as `require_user`.
  - category: missing_authentication
    imports: "^actix"
    advice: >-
      For example, `.wrap(middleware::from_fn(require_user))` on the scope, with your own guard as `require_user`.
  - category: missing_authentication
    imports: "^rocket"
    advice: >-
      For example, give the handler a parameter `user: User`, whose type implements `FromRequest`.
  - category: client_decides_access
    advice: >-
      For example, `decode::<Claims>(token, &key, &validation)?.claims.role` with jsonwebtoken.
