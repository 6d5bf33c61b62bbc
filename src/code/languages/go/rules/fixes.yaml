# What to call instead. The first entry that fits a finding is added to its fix.
language: go

fixes:
  - category: command
    matches: '^golang\.org/x/crypto/ssh'
    advice: >-
      The remote side always uses a shell, so pass it `commands[name]`, from a map of constant lines.
  - category: command
    advice: >-
      For example, `exec.Command("convert", "--", name)`.
  - category: sql
    matches: '^pgx\.'
    advice: >-
      For example, `conn.Query(ctx, "… WHERE id = $1", id)`.
  - category: sql
    matches: '^(squirrel|xorm|bun)\.'
    advice: >-
      For example, `Where("name = ?", name)`.
  - category: sql
    matches: '^\S*gocql'
    advice: >-
      For example, `session.Query("… WHERE id = ?", id)`.
  - category: sql
    matches: '^\S*gorm'
    advice: >-
      For example, `db.Where("name = ?", name)`.
  - category: sql
    advice: >-
      For example, `db.Query("… WHERE id = $1", id)`, with `?` for MySQL and SQLite.
  - category: path
    advice: >-
      Use `os.OpenInRoot(root, name)` from Go 1.24, or go on only if `filepath.IsLocal(name)`.
  - category: request
    advice: >-
      For example, parse it with `url.Parse`, and go on only if `hosts[u.Host]`.
  - category: redirect
    advice: >-
      For example, look the target up in a map of your own paths: `to, known := targets[name]`.
  - category: html
    advice: >-
      Render with html/template, and do not convert input to `template.HTML`. Or use `html.EscapeString(value)`.
  - category: template
    advice: >-
      For example, `page.Execute(w, data)` on a template that was parsed from a constant.
  - category: regex
    advice: >-
      Use `regexp.QuoteMeta(text)`.
  - category: [weak_random, predictable_value]
    advice: >-
      For example, `rand.Read(bytes)` from crypto/rand.
  - category: weak_hash
    advice: >-
      For example, `sha256.Sum256(data)`.
  - category: [fast_hash, clear_password]
    advice: >-
      For example, `bcrypt.GenerateFromPassword(password, bcrypt.DefaultCost)`, checked with `CompareHashAndPassword`.
  - category: hard_coded_secret
    advice: >-
      For example, read `os.LookupEnv("SECRET_KEY")`, and stop if it is not set.
  - category: tls_off
    advice: >-
      For example, `&tls.Config{RootCAs: pool}`, without `InsecureSkipVerify`.
  - category: weak_cipher
    advice: >-
      For example, `cipher.NewGCM(block)` on a block from `aes.NewCipher(key)`.
  - category: ldap
    advice: >-
      Use `ldap.EscapeFilter(value)`.
  - category: insecure_cookie
    matches: '^gin\.'
    advice: >-
      For example, `c.SetCookie(name, value, age, "/", "", true, true)`.
  - category: [insecure_cookie, script_cookie]
    advice: >-
      For example, `&http.Cookie{Secure: true, HttpOnly: true}`.
  - category: open_cors
    imports: "gin-contrib/cors|labstack/echo.*middleware"
    advice: >-
      For example, `AllowOrigins: []string{"https://app.example.com"}`.
  - category: open_cors
    advice: >-
      For example, `AllowedOrigins: []string{"https://app.example.com"}` in rs/cors.
  - category: unlimited_login
    advice: >-
      For example, `httprate.LimitByIP(5, time.Minute)` from go-chi/httprate.
  - category: nosql
    advice: >-
      For example, `Find(ctx, bson.M{"name": name})`, where `name` is a `string`.
  - category: code
    matches: '^plugin\.'
    advice: >-
      For example, `plugin.Open(plugins[name])`, with a map of constant paths.
  - category: code
    advice: >-
      Keep the script constant and pass input as a value, as in `vm.Set("name", name)` or `Eval(ctx, script, keys, name)` in Redis.
  - category: xpath
    advice: >-
      For example, select with a constant expression, and compare in Go: `node.SelectAttr("name") == name`.
  - category: xml
    advice: >-
      Leave out `XMLParseNoEnt` and `XMLParseDTDLoad`, or use `xml.Unmarshal` from encoding/xml.
  - category: deserialize
    advice: >-
      For example, `json.NewDecoder(http.MaxBytesReader(w, r.Body, limit)).Decode(&order)`.
  - category: weak_key
    advice: >-
      For example, `rsa.GenerateKey(rand.Reader, 3072)`.
  - category: csrf_off
    advice: >-
      For example, `http.NewCrossOriginProtection().Handler(router)`, from Go 1.25 on.
  - category: unverified_token
    advice: >-
      For example, `jwt.Parse(text, keyFunc, jwt.WithValidMethods([]string{"HS256"}))` in golang-jwt.
  - category: debug_mode
    advice: >-
      For example, `Debug: os.Getenv("DEBUG") == "1"`.
  - category: error_details
    advice: >-
      For example, `log.Print(err)`, and answer with `http.StatusText(http.StatusInternalServerError)`.
  - category: exposed_field
    advice: >-
      For example, tag the field `json:"-"`, or send a struct without it.
  - category: mass_assignment
    advice: >-
      For example, decode into a `struct{ Name, Email string }`, and copy those to the record.
  - category: unrestricted_upload
    advice: >-
      For example, name it `rand.Text() + ending` with crypto/rand, and go on only if `endings[ending]`.
  - category: missing_owner_check
    advice: >-
      For example, add `AND owner_id = …` to the query, and bind the id of the signed-in user.
  - category: logged_secret
    advice: >-
      For example, `slog.Info("signed in", "user", user.ID)`.
  - category: user_enumeration
    advice: >-
      For example, answer both with `http.StatusUnauthorized` and `"Wrong name or password"`.
  - category: missing_authentication
    imports: "gin-gonic/gin|labstack/echo|gofiber/fiber"
    advice: >-
      For example, add the route to `router.Group("/notes", requireUser)`, with your own guard as `requireUser`.
  - category: missing_authentication
    advice: >-
      For example, `mux.Handle("/notes", requireUser(handler))`, with your own guard as `requireUser`.
  - category: client_decides_access
    advice: >-
      For example, `session.Values["role"] == "admin"` with gorilla/sessions, and the role stored at login.
