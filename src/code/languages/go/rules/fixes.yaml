# What to call instead. The first entry that fits a finding is added to its fix.
language: go

fixes:
  - category: command
    advice: >-
      For example, `exec.Command("convert", "--", name)` in place of `sh -c`.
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
      For example, look the target up in a map of your own paths before `http.Redirect`.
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
  - category: [insecure_cookie, script_cookie]
    advice: >-
      For example, `&http.Cookie{Secure: true, HttpOnly: true}`.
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
