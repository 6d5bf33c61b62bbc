# What to call instead. The first entry that fits a finding is added to its fix.
language: javascript

fixes:
  - category: command
    matches: '^\S*(spawn|execFile|fork|execa(Sync|Node|\.sync)?\s)'
    advice: >-
      Keep the program's name constant, pass input in the list after `'--'`, and leave out `shell: true`.
  - category: command
    matches: '^execa\.'
    advice: >-
      For example, `execa('convert', ['--', name])`.
  - category: command
    advice: >-
      Call `execFile('convert', ['--', name])` in place of `exec`, without `shell: true`.
  - category: code
    matches: '^require\s'
    advice: >-
      For example, `PLUGINS.get(name)`, on a `Map` of modules that are required by constant names.
  - category: code
    advice: >-
      Use `JSON.parse(text)` for data, or a `Map` from names to functions.
  - category: sql
    matches: '^typeorm\.\S*(order|group)By\s'
    advice: >-
      For example, `orderBy(COLUMNS.get(name) ?? 'user.id')`, on a `Map` of constant columns. A column cannot be bound.
  - category: sql
    matches: '^typeorm\.QueryBuilder\.'
    advice: >-
      For example, `where('user.id = :id', { id })`.
  - category: sql
    matches: "^drizzle"
    advice: >-
      Use the `sql` tag, which binds its values, in place of `sql.raw`.
  - category: sql
    matches: '^postgres\.'
    advice: >-
      Use the `sql` tag, which binds its values, in place of `sql.unsafe`.
  - category: sql
    matches: '^\S*prisma'
    advice: >-
      For example, `prisma.$queryRawUnsafe('… WHERE id = $1', id)`, or the `$queryRaw` tag, which binds its values.
  - category: sql
    matches: '^\S*sequelize'
    advice: >-
      For example, `sequelize.query('… WHERE id = $1', { bind: [id] })`.
  - category: sql
    matches: '^\S*knex'
    advice: >-
      For example, `knex.raw('… WHERE id = ?', [id])`, with `??` for a column's name.
  - category: sql
    matches: '^\S*sqlite'
    advice: >-
      For example, `db.get('… WHERE id = ?', [id])`, or `db.prepare('… WHERE id = ?').get(id)` in better-sqlite3.
  - category: sql
    matches: '^pg\b'
    advice: >-
      For example, `query('… WHERE id = $1', [id])`.
  - category: sql
    matches: "^(mysql|mariadb)"
    advice: >-
      For example, `query('… WHERE id = ?', [id])`.
  - category: sql
    imports: "^(@nestjs/)?typeorm"
    advice: >-
      For example, `dataSource.query('… WHERE id = $1', [id])`, with `?` on MySQL and SQLite, or the query builder's
      `where('user.id = :id', { id })`.
  - category: sql
    imports: "^mssql$"
    advice: >-
      For example, `request.input('id', id).query('… WHERE id = @id')`.
  - category: sql
    imports: '^pg\b'
    advice: >-
      For example, `query('… WHERE id = $1', [id])`.
  - category: sql
    imports: "^(mysql|mariadb)"
    advice: >-
      For example, `query('… WHERE id = ?', [id])`.
  - category: sql
    advice: >-
      For example, `query('… WHERE id = $1', [id])` in pg, or `execute('… WHERE id = ?', [id])` in mysql2.
  - category: nosql
    advice: >-
      For example, `findOne({ name: { $eq: String(name) } })`.
  - category: path
    matches: '^\S*express'
    advice: >-
      For example, `res.sendFile(name, { root })`, which refuses to leave `root`.
  - category: path
    advice: >-
      For example, `const full = path.resolve(root, name)`, and go on only if `full.startsWith(root + path.sep)`.
  - category: request
    advice: >-
      For example, go on only if `HOSTS.has(new URL(address).host)`, and follow no redirects.
  - category: redirect
    advice: >-
      For example, `const to = new URL(next, origin)`, and redirect to `to.href` only if `to.origin === origin`.
  - category: html
    matches: '^express\.'
    imports: "^fastify$"
    advice: >-
      For example, `reply.send({ value })` as JSON, or `escapeHtml(value)` from escape-html.
  - category: html
    matches: '^express\.Response\.(end|write)\s'
    advice: >-
      For example, `escapeHtml(value)` from escape-html.
  - category: html
    matches: '^template\.output '
    advice: >-
      Automatic escaping is off. Turn `autoescape` on where the template engine is set up, or write `{{ value|e }}` here.
  - category: html
    matches: '\.ejs$'
    advice: >-
      Write `<%= value %>` in place of `<%- value %>`.
  - category: html
    matches: '\.(hbs|handlebars|mustache)$'
    advice: >-
      Write `{{value}}` in place of `{{{value}}}`.
  - category: html
    matches: '\.(pug|jade)$'
    advice: >-
      Write `= value` or `#{value}` in place of `!= value` or `!{value}`.
  - category: html
    matches: '\.twig$'
    advice: >-
      Drop `|raw`, so that `{{ value }}` is escaped.
  - category: html
    matches: '^template\.'
    advice: >-
      Drop what marks it as safe, such as `|safe` or an `autoescape` block that turns escaping off, so that `{{ value }}` is escaped.
  - category: html
    matches: '^\$\.'
    advice: >-
      Call `.text(value)` in place of `.html(value)`, or clean it with `DOMPurify.sanitize(value)`.
  - category: html
    matches: 'innerHTML|outerHTML|Element\.|document\.'
    advice: >-
      Set `textContent`, or clean it with `DOMPurify.sanitize(value)`.
  - category: html
    matches: '^koa\.'
    advice: >-
      For example, `ctx.body = { value }`, or `escapeHtml(value)` from escape-html.
  - category: html
    matches: '^hono\.'
    advice: >-
      For example, `c.json({ value })`, or the `html` tag from hono/html, which escapes its values.
  - category: html
    advice: >-
      For example, `res.json({ value })`, or `escapeHtml(value)` from escape-html.
  - category: template
    matches: '^(dot|swig|eta)\.'
    advice: >-
      Pass `{ name }` as the data when the constant template is rendered.
  - category: template
    matches: '^pug\.'
    advice: >-
      For example, `pug.render('p= name', { name })`.
  - category: template
    matches: '^handlebars\.'
    advice: >-
      For example, `Handlebars.compile('{{name}}')({ name })`.
  - category: template
    matches: '^nunjucks\.'
    advice: >-
      For example, `nunjucks.renderString('{{ name }}', { name })`.
  - category: template
    matches: '^mustache\.'
    advice: >-
      For example, `Mustache.render('{{name}}', { name })`.
  - category: template
    matches: "^lodash"
    advice: >-
      For example, `template('<%- name %>')({ name })`.
  - category: template
    advice: >-
      For example, `ejs.render('<%= name %>', { name })`.
  - category: deserialize
    advice: >-
      Use `JSON.parse(text)`.
  - category: xml
    advice: >-
      In libxmljs, leave `noent` out of the options.
  - category: regex
    advice: >-
      For example, `new RegExp(escapeRegExp(text))` with lodash, or `subject.includes(text)`.
  - category: [weak_random, predictable_value]
    advice: >-
      For example, `crypto.randomUUID()`, or `crypto.randomInt(1_000_000)` for a code in Node.js.
  - category: weak_hash
    advice: >-
      For example, `crypto.createHash('sha256').update(data).digest('hex')`.
  - category: [fast_hash, clear_password]
    advice: >-
      For example, `await bcrypt.hash(password, 12)`, checked with `bcrypt.compare`.
  - category: hard_coded_secret
    advice: >-
      For example, read `process.env.SECRET_KEY` on the server, and stop if it is not set.
  - category: tls_off
    advice: >-
      For example, `new https.Agent({ ca: readFileSync('ca.pem') })`, or name the file in `NODE_EXTRA_CA_CERTS`.
  - category: weak_cipher
    advice: >-
      For example, `crypto.createCipheriv('aes-256-gcm', key, nonce)`.
  - category: [insecure_cookie, script_cookie]
    imports: "^(koa|@koa/router|koa-router)$"
    advice: >-
      For example, `ctx.cookies.set(name, value, { secure: true, httpOnly: true })`.
  - category: [insecure_cookie, script_cookie]
    imports: "^(fastify|@fastify/cookie)$"
    advice: >-
      For example, `reply.setCookie(name, value, { secure: true, httpOnly: true })`.
  - category: [insecure_cookie, script_cookie]
    imports: "^hono/cookie$"
    advice: >-
      For example, `setCookie(c, name, value, { secure: true, httpOnly: true })`.
  - category: [insecure_cookie, script_cookie]
    advice: >-
      For example, `res.cookie(name, value, { secure: true, httpOnly: true })`, or those options under a session's `cookie`.
  - category: open_cors
    advice: >-
      For example, `cors({ origin: ['https://app.example.com'] })`.
  - category: unlimited_login
    advice: >-
      For example, `rateLimit({ windowMs: 60_000, limit: 5 })` from express-rate-limit, or rate-limiter-flexible.
  - category: ldap
    advice: >-
      For example, `new EqualityFilter({ attribute: 'uid', value: name })`.
  - category: xpath
    advice: >-
      For example, `xpath.parse('//user[@name=$name]').select({ node, variables: { name } })`.
  - category: weak_key
    advice: >-
      For example, `generateKeyPairSync('rsa', { modulusLength: 3072 })`.
  - category: unverified_token
    advice: >-
      For example, `jwt.verify(token, key, { algorithms: ['HS256'] })` in jsonwebtoken.
  - category: unsafe_extraction
    advice: >-
      Leave `preservePaths` out of the options of `tar.extract`.
  - category: unrestricted_upload
    advice: >-
      For example, name it `crypto.randomUUID() + ending`, and go on only if `ENDINGS.has(ending)`.
  - category: [polluting_path, prototype_pollution]
    advice: >-
      For example, go on only if `ALLOWED.has(key)`.
  - category: mass_assignment
    advice: >-
      For example, take `const { name, email } = body`, and pass on only those.
  - category: csrf_off
    imports: "^(fastify|@fastify/)"
    advice: >-
      For example, register @fastify/csrf-protection, and add `onRequest: app.csrfProtection` to the route.
  - category: csrf_off
    imports: "^hono"
    advice: >-
      For example, `app.use(csrf())` from hono/csrf.
  - category: csrf_off
    imports: "^(koa|@koa/)"
    advice: >-
      For example, `app.use(new CSRF())` from koa-csrf.
  - category: csrf_off
    imports: "^express"
    advice: >-
      For example, `app.use(csrfSync().csrfSynchronisedProtection)` from csrf-sync.
  - category: escaping_off
    advice: >-
      For example, `autoescape: true` in Nunjucks and Swig, or `autoEscape: true` in Eta.
  - category: debug_mode
    advice: >-
      For example, `debug: process.env.DEBUG === '1'`.
  - category: error_details
    advice: >-
      For example, `console.error(error)`, and answer with status 500 and `{ error: 'Internal error' }`.
  - category: exposed_field
    advice: >-
      For example, take `const { id, name } = user`, and send only `{ id, name }`.
  - category: slow_pattern
    advice: >-
      For example, `new RE2(pattern)` from re2, which takes linear time.
  - category: missing_owner_check
    advice: >-
      For example, add `ownerId: user.id` beside `id` in the lookup's filter, with the signed-in `user`.
  - category: logged_secret
    advice: >-
      For example, `console.info('Signed in', { id: user.id })`.
  - category: user_enumeration
    advice: >-
      For example, answer `if (!user || !matches)` with status 401 and `'Wrong name or password'`.
  - category: missing_authentication
    imports: "^express"
    advice: >-
      For example, `router.post('/notes', requireUser, handler)`, with your own guard as `requireUser`.
  - category: missing_authentication
    imports: "^(koa|@koa/)"
    advice: >-
      For example, `router.post('/notes', requireUser, handler)`, with your own guard as `requireUser`.
  - category: missing_authentication
    imports: "^(fastify|@fastify/)"
    advice: >-
      For example, `app.post('/notes', { onRequest: requireUser }, handler)`, with your own guard as `requireUser`.
  - category: missing_authentication
    imports: "^hono"
    advice: >-
      For example, `app.use('/notes/*', requireUser)` before the route, with your own guard as `requireUser`.
  - category: missing_authentication
    imports: "^@nestjs/common"
    advice: >-
      For example, `@UseGuards(AuthGuard)` on the method or its controller, with your own guard.
  - category: client_decides_access
    imports: "^express"
    advice: >-
      For example, `req.session.role === 'admin'` with express-session, and the role stored at login.
  - category: client_decides_access
    advice: >-
      For example, `jwt.verify(token, key, { algorithms: ['HS256'] }).role` with jsonwebtoken.
