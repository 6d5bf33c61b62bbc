# What to call instead. The first entry that fits a finding is added to its fix.
language: python

fixes:
  - category: command
    matches: '^asyncio\.'
    advice: >-
      For example, `await asyncio.create_subprocess_exec('convert', '--', name)`.
  - category: command
    matches: '^(paramiko|fabric|invoke)\.'
    advice: >-
      This call always uses a shell, so pass it `shlex.join(['convert', '--', name])`.
  - category: command
    advice: >-
      For example, `subprocess.run(['convert', '--', name])`, without `shell=True`.
  - category: code
    matches: '^(__import__|importlib\.|runpy\.|getattr\.|globals\.|locals\.)'
    advice: >-
      For example, `ACTIONS[name]`, on a `dict` of your own modules or functions.
  - category: code
    advice: >-
      Use `json.loads(text)` or `ast.literal_eval(text)`.
  - category: sql
    matches: '^peewee\.|^\S*\.execute_sql\s'
    advice: >-
      Build the query from the model, as in `User.select().where(User.id == id)`.
  - category: sql
    matches: '^neo4j\.'
    advice: >-
      For example, `session.run('… WHERE u.id = $id', id=id)`.
  - category: sql
    matches: '^google\.cloud\.bigquery'
    advice: >-
      Write `@id` in the text, and pass `QueryJobConfig(query_parameters=[…])`.
  - category: sql
    matches: '^clickhouse_driver\.'
    advice: >-
      For example, `client.execute('… WHERE id = %(id)s', {'id': id})`.
  - category: sql
    matches: '^pandas\.'
    advice: >-
      Write the driver's placeholder in the text, and pass `params=(id,)`.
  - category: sql
    matches: '^\S*sqlalchemy'
    advice: >-
      For example, `session.execute(text('… WHERE id = :id'), {'id': id})`.
  - category: sql
    matches: '^\S*django'
    advice: >-
      For example, `cursor.execute('… WHERE id = %s', [id])`. `raw` takes such a list too.
  - category: sql
    imports: '^asyncpg\b'
    advice: >-
      For example, `await connection.fetch('… WHERE id = $1', id)`.
  - category: sql
    matches: '\.fetch_(all|one) '
    advice: >-
      For example, `await database.fetch_all('… WHERE id = :id', {'id': id})`.
  - category: sql
    matches: '\.fetch(row|val)? '
    advice: >-
      For example, `await connection.fetch('… WHERE id = $1', id)`.
  - category: sql
    imports: '^(cx_Oracle|oracledb)\b'
    advice: >-
      For example, `cursor.execute('… WHERE id = :id', {'id': id})`.
  - category: sql
    imports: '^(sqlite3|aiosqlite|pyodbc|duckdb)\b'
    advice: >-
      For example, `cursor.execute('… WHERE id = ?', (id,))`.
  - category: sql
    imports: '^(psycopg2?|pymysql|MySQLdb|mysql|aiomysql|aiopg|pymssql|pg8000|flask_mysqldb|django\.db)\b'
    advice: >-
      For example, `cursor.execute('… WHERE id = %s', (id,))`.
  - category: sql
    advice: >-
      For example, `cursor.execute('… WHERE id = %s', (id,))`, with `?` for `%s` in sqlite3.
  - category: nosql
    advice: >-
      For example, `find_one({'name': str(name)})`.
  - category: ldap
    advice: >-
      Use `escape_filter_chars(value)`, which python-ldap and ldap3 both have.
  - category: xpath
    advice: >-
      For example, `tree.xpath('//user[@name=$name]', name=name)` in lxml.
  - category: path
    matches: '^(flask|werkzeug)\.'
    advice: >-
      Use `send_from_directory(root, name)`.
  - category: path
    advice: >-
      For example, `full = (root / name).resolve()`, and go on only if `full.is_relative_to(root)`.
  - category: request
    matches: "^(httpx|aiohttp|urllib)"
    advice: >-
      For example, go on only if `urlsplit(address).hostname in HOSTS`, and follow no redirects.
  - category: request
    advice: >-
      For example, `requests.get(f'https://api.example.com/{quote(name, safe="")}')`.
  - category: redirect
    matches: '^starlette\.'
    advice: >-
      For example, look the target up in a table of your own routes: `RedirectResponse(TARGETS.get(name, '/'))`.
  - category: redirect
    matches: '^(aiohttp|falcon|http\.server|tornado)\.'
    advice: >-
      For example, look the target up in a table of your own routes: `TARGETS.get(name, '/')`.
  - category: redirect
    matches: '^\S*django'
    advice: >-
      Go on only if `url_has_allowed_host_and_scheme(next, allowed_hosts={request.get_host()})`.
  - category: redirect
    advice: >-
      For example, look the target up in a table of your own routes: `redirect(TARGETS.get(name, '/'))`.
  - category: escaping_off
    advice: >-
      Set `autoescape=True`, and write `{{ value|safe }}` only for HTML that you trust.
  - category: html
    matches: '^\S*django'
    advice: >-
      For example, `format_html('<b>{}</b>', value)`.
  - category: html
    matches: '^tornado\.'
    advice: >-
      For example, `self.render('page.html', value=value)`, or `tornado.escape.xhtml_escape(value)`.
  - category: html
    matches: '^starlette\.'
    advice: >-
      For example, `templates.TemplateResponse(request, 'page.html', {'value': value})`, or `html.escape(value)`.
  - category: html
    matches: '^(aiohttp|bottle|cherrypy|falcon|pyramid|sanic|http\.server)'
    advice: >-
      For example, `html.escape(value)`.
  - category: html
    advice: >-
      For example, `render_template('page.html', value=value)`, or `html.escape(value)`.
  - category: template
    matches: '^(bottle|chameleon|Cheetah)\.'
    advice: >-
      Pass `name` as a variable when the constant template is rendered.
  - category: template
    matches: '^django\.'
    advice: >-
      For example, `Template('Hello {{ name }}').render(Context({'name': name}))`.
  - category: template
    matches: '^jinja2\.'
    advice: >-
      For example, `environment.from_string('Hello {{ name }}').render(name=name)`.
  - category: template
    matches: '^mako\.'
    advice: >-
      For example, `Template('Hello ${name | h}').render(name=name)`.
  - category: template
    matches: '^tornado\.'
    advice: >-
      For example, `Template('Hello {{ name }}').generate(name=name)`.
  - category: template
    advice: >-
      For example, `render_template_string('Hello {{ name }}', name=name)`.
  - category: deserialize
    matches: '^pandas\.'
    advice: >-
      Use `pandas.read_parquet` or `pandas.read_json`.
  - category: deserialize
    matches: '^numpy\.'
    advice: >-
      Pass `allow_pickle=False`.
  - category: deserialize
    matches: '^\S*yaml'
    advice: >-
      Use `yaml.safe_load(text)`.
  - category: deserialize
    matches: '^\S*torch'
    advice: >-
      Pass `weights_only=True`.
  - category: deserialize
    advice: >-
      Use `json.loads(text)`.
  - category: xml
    matches: '^\S*lxml'
    advice: >-
      Pass `etree.XMLParser(resolve_entities=False)`.
  - category: xml
    advice: >-
      Use defusedxml, as in `defusedxml.ElementTree.fromstring(text)`.
  - category: regex
    advice: >-
      Use `re.escape(text)`.
  - category: [weak_random, predictable_value]
    advice: >-
      For example, `secrets.token_urlsafe(32)`, or `secrets.randbelow(10**6)` for a code.
  - category: weak_hash
    advice: >-
      For example, `hashlib.sha256(data).hexdigest()`.
  - category: [fast_hash, clear_password]
    advice: >-
      For example, `PasswordHasher().hash(password)` from argon2-cffi, checked with its `verify`.
  - category: hard_coded_secret
    advice: >-
      For example, `os.environ['SECRET_KEY']`, which fails if it is not set.
  - category: tls_off
    matches: '^(ssl|verify_ssl)\s'
    imports: '^aiohttp\b'
    advice: >-
      For example, `ssl=ssl.create_default_context(cafile='ca.pem')`.
  - category: tls_off
    advice: >-
      For example, `verify='ca.pem'` in requests, or `ssl.create_default_context(cafile='ca.pem')`.
  - category: weak_cipher
    advice: >-
      For example, `AESGCM(key).encrypt(nonce, data, None)` from cryptography.
  - category: [insecure_cookie, script_cookie]
    imports: '^falcon\b'
    advice: >-
      For example, `set_cookie(name, value, secure=True, http_only=True)`.
  - category: [insecure_cookie, script_cookie]
    imports: '^(aiohttp|bottle|fastapi|pyramid|starlette|tornado)\b'
    advice: >-
      For example, `set_cookie(name, value, secure=True, httponly=True)`.
  - category: [insecure_cookie, script_cookie]
    advice: >-
      For example, `set_cookie(name, value, secure=True, httponly=True)`, or `SESSION_COOKIE_SECURE` and `SESSION_COOKIE_HTTPONLY`.
  - category: open_cors
    matches: '^allow_origins\s'
    advice: >-
      For example, `allow_origins=['https://app.example.com']`.
  - category: open_cors
    matches: "^CORS_(ALLOW_ALL_ORIGINS|ORIGIN_ALLOW_ALL|ALLOWED_ORIGIN|ORIGIN_WHITELIST)"
    advice: >-
      For example, `CORS_ALLOWED_ORIGINS = ['https://app.example.com']`.
  - category: open_cors
    imports: '^flask_cors\b'
    advice: >-
      For example, `CORS(app, origins=['https://app.example.com'])`.
  - category: open_cors
    advice: >-
      For example, list `'https://app.example.com'` in place of `'*'`, and send a request's origin back only if `origin in ORIGINS`.
  - category: debug_mode
    advice: >-
      For example, `debug = os.getenv('DEBUG') == '1'`.
  - category: unlimited_login
    imports: '^(aiohttp|bottle|cherrypy|falcon|pyramid|sanic|tornado)\b'
    advice: >-
      For example, go on only if `limiter.hit(parse('5/minute'), address)`, with the limits package.
  - category: unlimited_login
    advice: >-
      For example, `@limiter.limit('5/minute')` from Flask-Limiter or SlowAPI, or django-axes.
  - category: weak_key
    advice: >-
      For example, `rsa.generate_private_key(65537, 3072)`, or `RSA.generate(3072)` in PyCryptodome.
  - category: unverified_token
    advice: >-
      For example, `jwt.decode(token, key, algorithms=['HS256'])`.
  - category: unsafe_extraction
    advice: >-
      For example, `archive.extractall(folder, filter='data')`.
  - category: trust_boundary
    advice: >-
      For example, `session['theme'] = THEMES[name]`, and take a role or an id from the stored user.
  - category: chosen_seed
    advice: >-
      For example, give the request a generator of its own: `random.Random(seed)`.
  - category: unrestricted_upload
    advice: >-
      For example, name it `uuid.uuid4().hex + ending`, and go on only if `ending in ENDINGS`.
  - category: csrf_off
    matches: '^\S+ is exempt '
    advice: >-
      Remove the decorator that exempts the view.
  - category: csrf_off
    matches: "CSRF middleware"
    advice: >-
      Add `'django.middleware.csrf.CsrfViewMiddleware'` to `MIDDLEWARE`, and `{% csrf_token %}` to each form.
  - category: csrf_off
    matches: '^xsrf_cookies\s'
    advice: >-
      Set `xsrf_cookies=True`, and put `{% module xsrf_form_html() %}` in each form.
  - category: csrf_off
    matches: "^wtf_csrf"
    advice: >-
      Set it to `True`, and put `{{ form.csrf_token }}` in each form.
  - category: csrf_off
    imports: "^flask"
    advice: >-
      For example, `CSRFProtect(app)` from Flask-WTF, with `{{ csrf_token() }}` in a hidden field named `csrf_token`.
  - category: csrf_off
    imports: "^django"
    advice: >-
      For example, `CsrfViewMiddleware` in `MIDDLEWARE`, with `{% csrf_token %}` in each form.
  - category: csrf_off
    imports: "^(fastapi|starlette)"
    advice: >-
      For example, `app.add_middleware(CSRFMiddleware, secret=key)` from starlette-csrf.
  - category: framing_allowed
    advice: >-
      Add `'django.middleware.clickjacking.XFrameOptionsMiddleware'` to `MIDDLEWARE`.
  - category: error_details
    advice: >-
      For example, `logger.exception('Request failed')`, and answer with status 500 and `'Internal error'`.
  - category: exposed_field
    advice: >-
      For example, send `{'id': user.id, 'name': user.name}`.
  - category: mass_assignment
    advice: >-
      For example, `{key: data[key] for key in ('name', 'email') if key in data}`.
  - category: slow_pattern
    advice: >-
      For example, `re2.compile(pattern)` from google-re2, which takes linear time.
  - category: missing_owner_check
    imports: "^(django|rest_framework)"
    advice: >-
      For example, `get_object_or_404(Note, pk=pk, owner=request.user)`.
  - category: missing_owner_check
    advice: >-
      For example, `filter_by(id=id, owner_id=user.id)` in SQLAlchemy, or `AND owner_id = …` in the query.
  - category: logged_secret
    advice: >-
      For example, `logger.info('Signed in: %s', user.id)`.
  - category: user_enumeration
    imports: "^(django|rest_framework)"
    advice: >-
      For example, call `authenticate(request, username=name, password=password)`, which gives `None` for both.
  - category: user_enumeration
    advice: >-
      For example, `if user is None or not matches: return 'Wrong name or password', 401`.
  - category: missing_authentication
    imports: "^django"
    advice: >-
      For example, `@login_required` on the view, or `LoginRequiredMixin` on its class.
  - category: missing_authentication
    imports: "^rest_framework"
    advice: >-
      For example, `permission_classes = [IsAuthenticated]`.
  - category: missing_authentication
    imports: "^(fastapi|starlette)"
    advice: >-
      For example, `dependencies=[Depends(current_user)]` on a FastAPI route, with your own `current_user`.
  - category: missing_authentication
    imports: "^flask"
    advice: >-
      For example, `@login_required` from Flask-Login directly above a view function, or `decorators = [login_required]` in a resource or view class.
  - category: client_decides_access
    imports: "^(django|rest_framework)"
    advice: >-
      For example, `request.user.has_perm('notes.delete_note')`.
  - category: client_decides_access
    imports: "^(fastapi|starlette)"
    advice: >-
      For example, `request.session.get('role') == 'admin'`, with `SessionMiddleware`.
  - category: client_decides_access
    imports: "^flask"
    advice: >-
      For example, `session.get('role') == 'admin'`, with the role stored at login.
  - category: client_decides_access
    advice: >-
      For example, `jwt.decode(token, key, algorithms=['HS256'])['role']` with PyJWT.
