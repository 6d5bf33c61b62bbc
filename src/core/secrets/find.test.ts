import fc from 'fast-check';
import { expect, test } from 'vitest';
import { halvesOf, IN_FILES, IN_TEXT, planted, secrets } from '../../../test/support/secret-forms.js';
import { isRealKey, MASK, POSSIBLE_SECRET, redactText, secretSpans } from '../redact.js';

const FORMS = [...IN_TEXT, ...IN_FILES.map(([, form]) => form)];
const asciiJson = (value: unknown): string =>
  JSON.stringify(value).replace(/[^ -~]/g, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`);

test.each(FORMS)('a secret is masked, also in JSON and in JSON inside JSON: %s', (form) => {
  const property = fc.property(secrets, (secret) => {
    const text = `before\n${planted(form, secret)}\nafter`;
    const json = asciiJson({ output: text, next: 'kept' });
    const [plain, once, twice] = [text, json, JSON.stringify({ json })].map((each) => redactText(each));
    for (const half of halvesOf(secret)) expect([plain, once, twice].join('\n')).not.toContain(half);
    expect(plain).toMatch(/^before\n.*\nafter$/s);
    expect(JSON.parse(once).next).toBe('kept');
    expect(JSON.parse(JSON.parse(twice).json).next).toBe('kept');
    expect(redactText(plain)).toBe(plain);
  });
  fc.assert(property, { seed: 16, numRuns: 10 });
});

const NEEDS_RANDOM = /[?&](?:key|sig)=|\/\/§@|hooks\/§|const key|pagerduty|Client\(|\{§\}|«/;
test.each(['Summer2024', 'P@ssw0rd!', 'hunter22', 'x7#Kq$9!vB'])('%s, which a person chose, is masked', (secret) => {
  const forms = FORMS.filter(
    (form) => !NEEDS_RANDOM.test(form) && !(/\W/.test(secret) && /hooks|Bearer ' |jsessionid/.test(form)),
  );
  expect(forms.filter((form) => redactText(planted(form, secret)).includes(secret.slice(-5)))).toEqual([]);
});

test.each([
  'https://maps.test/geo?key=§',
  'https://files.test/a?sv=1&sig=§',
  'https://§@git.test/a/b.git',
  'https://api.telegram.org/bot123456789:§/send',
  'line = "mysqldump -u root"\nline += " -p§ " + name',
  'words = [MYSQLDUMP]\nwords.append("-p§")',
  'app.api-keys[0]=§',
  'app.passwords[1]=§',
  'Args:\n  --db-password\n  §\n  --port',
])('a short key is masked by its place: %s', (form) => {
  expect(redactText(planted(form, 'Zqharbor42Kx'))).toBe(planted(form, MASK));
});

test.each([
  'mysql --password=§ shop',
  'mysql -uroot -p§ shop',
  'curl -u admin:§ https://a.test',
  'PGPASSWORD=§ psql',
  'GET /login?user=a&password=§&next=b',
  'Server=db;Password=§;Timeout=5',
  '# password: §',
  '数据库密码: §',
  `auth=('admin', '§')`,
  `{"password": "§"}`,
  'amqp://app:§@queue',
  "'amqp://app:§@' + host",
  "'amqp://' + user + ':§@queue'",
])('where only a password can stand, a plain word is masked, and nothing else: %s', (form) => {
  expect(redactText(planted(form, 'swordfish'))).toBe(planted(form, MASK));
});

test.each([
  ['card 4111 1111 1111 1111 expires', `card ${MASK} expires`],
  ['5500-0000-0000-0004, 378282246310005', `${MASK}, ${MASK}`],
  ['?next=a%3Fpassword%3DSummer2024%26b', `?next=a%3Fpassword%3D${MASK}%26b`],
  ['secret = "correct horse battery staple"', `secret = "${MASK}"`],
  ['password = "Correct horse battery staple."', `password = "${MASK}"`],
  ['{"passphrase": "My secret garden gate"}', `{"passphrase": "${MASK}"}`],
  ['db:\n  password: correct horse battery\n  port: 1', `db:\n  password: ${MASK}\n  port: 1`],
  ['# password: Blue moon rising', `# password: ${MASK}`],
  ['DB_PASSWORD=open the gate', `DB_PASSWORD=${MASK}`],
  ['数据库密码: 芝麻开门', `数据库密码: ${MASK}`],
  ['1: password: >-\n2:   open sesame\n3: port: 1', `1: password: >-\n2:   ${MASK}\n3: port: 1`],
  ['     9→api_keys:\n    10→  - Fo1dEd77xQpa2', `     9→api_keys:\n    10→  - ${MASK}`],
  ['api_key: |\n  Fo1dEd77x\n  second77Line\nport: 1', `api_key: |\n  ${MASK}\n  ${MASK}\nport: 1`],
  ['db://app:p@ss/w0rd@host/x', `db://app:${MASK}@host/x`],
  ['f"postgres://app:Xy7{typed}@db"', `f"postgres://app:${MASK}{typed}@db"`],
  ['password: ${PW:-Summer2024}', `password: \${PW:-${MASK}}`],
  ['pwd = "Summer2024"; greet("Summer2024")', `pwd = "${MASK}"; greet("${MASK}")`],
  [
    `"-----BEGIN ${'PRIVATE'} KEY-----\\n" +\n"${'QUJD'.repeat(16)}\\n" +\n"-----END"`,
    `"-----BEGIN ${'PRIVATE'} KEY-----${MASK}" +\n"${MASK}" +\n"-----END"`,
  ],
])('%s is shown as %s', (text, shown) => {
  expect(redactText(text)).toBe(shown);
});

test.each([
  'order 4111111111111112 at 1735689600000123, ratio 0.4111111111111111',
  'mkdir -p build && ssh -p 2222 host && docker run -p8080:80 -u 1000:1000 app',
  'mysql -u root -p shop',
  'Use the --password option, and reset your password when asked.',
  'The token is invalid. Authorization: see the manual',
  'connect(user=user, password=password, token=args.token2)',
  'password = hashlib.sha256(text).hexdigest()',
  `password = request.form.get('password', '')`,
  `if (typeof options.secret === 'function') return;`,
  `query = "select 1 where password='" + password + "' and name='a'"`,
  'interface Login {\n  password: string\n  token: Token;\n}',
  '{"max_tokens": 4096, "key": "PROJ-123", "token_type": "Bearer", "id": "toolu_01A2b3C4d5E6f7"}',
  'curl -H "Authorization: Bearer $TOKEN" -u "$USER:$PASSWORD" https://a.test:8443/a@b',
  'PASSWORD=${PASSWORD} TOKEN=$(cat file) SECRET={{ vault.secret }} API_KEY=<your key>',
  'db:\n  password:\n  host: db01.internal',
  'args:\n  - --password\n  - $(DB_PASSWORD)\n  - --host\n  - db01',
  `users = { 'ann': 'ann1@shop.test' } # the password is sent to ann1@shop.test`,
])('what holds no secret stays: %s', (text) => {
  expect(redactText(text)).toBe(text);
});

test('a doubtful value is masked under a kind of its own', () => {
  const kinds = secretSpans('DB_PASSWORD=Summer2024 cache_key=a1b2c3d4e5f6').map(({ kind }) => kind);
  expect(kinds).toEqual(['named-credential', POSSIBLE_SECRET]);
});

test.each([
  ['DB_PASSWORD=secret', `DB_PASSWORD=${MASK}`],
  ['POSTGRES_PASSWORD: password', `POSTGRES_PASSWORD: ${MASK}`],
  ['API_TOKEN="k9 x2f"', `API_TOKEN="${MASK}"`],
  [
    'the end:\nMIIEowIBAAKCAQEA\nAb1=\n-----END RSA PRIVATE KEY-----',
    `the end:\n${MASK}\n${MASK}\n-----END RSA PRIVATE KEY-----`,
  ],
  ['connect(password=password)', 'connect(password=password)'],
  ['fail("Name or Password Incorrect!")', 'fail("Name or Password Incorrect!")'],
  ['say("The password is Welcome!")', `say("The password is ${MASK}")`],
  ['password = "Incorrect!"', `password = "${MASK}"`],
  ['PASSWORD="Enter a password"', 'PASSWORD="Enter a password"'],
])('%j is shown as %j', (text, shown) => {
  expect(redactText(text)).toBe(shown);
});

test.each([
  'user, password = "bob", "tu7+Ll"',
  'password, user = "tu7+Ll", "bob"',
  'host, user, pass := lookup("a", 1), "bob", "tu7+Ll"',
  "const [user, password] = ['bob', 'tu7+Ll'];",
  "list($user, $password) = array('bob', 'tu7+Ll');",
  `os.system("tool --password 'Xy3 tu7+Ll' " + name)`,
])('a password among several values, or with a space, is masked: %s', (line) => {
  expect(redactText(line)).not.toContain('tu7+Ll');
});

test('a short key is real if it mixes letters and digits', () => {
  expect(['plainh88yy', 'ollama', 'x1'].map(isRealKey)).toEqual([true, false, false]);
});

test.each([
  "os.system('PGPASSWORD=%s psql %s' % ('§', request.args['u']))",
  "run('psql %s ' 'password=%s' % (host(1, 2), '§'))",
  "run('mysql -p%s shop' % '§')",
  "run('%(user)s --password=%(word)s' % {'user': 'ann', 'word': '§'})",
  "run('100%% {} sshpass -p {}'.format('kept', '§'))",
  "run('postgres://{1}:{0}@db/shop'.format('§', 'ann'))",
  "run(`curl\\n  -u ann:{word}`.format(word='§'))",
  'run(String.format("keytool -alias %2$s -storepass %1$s", "§", alias));',
  'run("PGPASSWORD=%s psql".formatted("§"));',
  'run(fmt.Sprintf("%s:%s@tcp(db)/shop", "ann", "§"))',
  'Run(string.Format("Server={0};Password={1};", host,\n  "§"));',
  'run(format!("redis-cli -a {} ping", "§"));',
  'run(vsprintf("mysql -u %s -p%s", [$user, "§"]));',
  'system("PGPASSWORD=%{word} psql" % { word: "§" })',
  'line = format "PGPASSWORD=%s psql", "§"',
  "LINE = 'PGPASSWORD=%s psql %s'\ndef dump(name):\n    run(LINE % ('§', name))",
  "def dump(self):\n    run(self.line.format(word='§'))\nline: str = 'mysql -p{word} shop'",
  "line = Template('sshpass -p ${word} ssh')\nrun(line.substitute(word='§'))",
  'static final String LINE = "mysql -u %s " +\n  "-p%s";\nvoid dump() { run(String.format(LINE, "deploy2", "§")); }',
  'dsn := "%s:%s@tcp(db)/shop"\nrun(fmt.Sprintf(dsn, "ann", "§"))',
  '$line = "curl -u ann:%s"; run(sprintf($line, "§"));',
  "run('PGPASSWORD=$W psql HOST'.replace('$W', '§').replace('HOST', 'db1.internal'))",
  "const line = 'mysql -p{{w}} shop';\nrun(line.replace(/\\{\\{w\\}\\}/g, '§'));",
  'String url = "postgres://ann:@W@@db/shop";\nopen(url.replaceAll("@W@", "§"));',
  'run(strings.Replace("redis-cli -a {w} ping", "{w}", "§", 1))',
  "run(str_replace(['%h', '%w'], ['db1.internal', '§'], 'mysql -h %h -p%w'));",
  "run(strtr('mysql -h :h --password=:w', [':h' => 'db1.internal', ':w' => '§']));",
  "run('sshpass -p XX ssh'.gsub('XX', '§'))",
  "run(re.sub(r'<w>', '§', 'curl -u ann:<w>'))",
  "run(read('dump.sh').replace('__DB_PASSWORD__', '§'))",
  "run(['openssl', 'rsa', '-passin', 'pass:§'])",
  "run(['keytool', '-storepass', '§'])",
])('a literal that is put at the place of a secret is masked, and no other: %s', (form) => {
  for (const secret of ['HWnsCGRlrwZbqc', 'Summer2024']) {
    const text = planted(form, secret);
    expect(redactText(text)).toBe(planted(form, MASK));
    expect(redactText(JSON.stringify({ text }))).not.toContain(secret);
  }
});

test.each([
  "run('psql -h %s -U %s' % ('db1.internal', 'deploy2'))",
  'run("keytool -storepass " + word + " -list")',
  'openssl rsa -passin env:PHRASE -in a.pem',
  'Give the -storepass option',
  "line = 'psql -h %s'\nrun(line % 'db1.internal')",
  "run('psql -h HOST'.replace('HOST', 'db1.internal'))",
  "label.replace('password', 'passphrase')",
])('what fills no place of a secret is kept: %s', (text) => {
  expect(redactText(text)).toBe(text);
});

test.each([
  'env.put(Context.SECURITY_CREDENTIALS, "§");',
  'append(env, "REDISCLI_AUTH=§")',
  'url.UserPassword("svc", "§")',
  "request.basic_auth 'svc', '§'",
  'line.append("mysql -p");\nline.append("§");',
  ' id | password | name\n----+----------+-----\n  1 | § | ann\n(1 row)',
  '+--+--+\n| user | api_token |\n+--+--+\n| ann | § |\n| bob | NULL |\n+--+--+',
  "session.auth = 'svc', '§'",
  'id  password\n--  --------\n1   §',
  'name,password,token\nann,§,§\n',
  'DB_\u001b[01;31m\u001b[KPASSWORD\u001b[m\u001b[K=§',
])('a secret of plain letters is masked, and nothing else: %j', (form) => {
  expect(redactText(planted(form, 'bakodimurelasofe'))).toBe(planted(form, MASK));
});

test('a random `appid` is masked, and a list of names in code is no table', () => {
  expect(redactText("get(url, params={'appid': 'a1f3c9e07b52d4'})")).toContain(MASK);
  const code = 'user, password, host,\nport, timeout, retries,\n';
  expect(redactText(code)).toBe(code);
});

test.each([
  '# password:\n#   §\nrun()',
  'run() // the password:\n// §',
  '/*\n * api_key:\n * §\n */',
  '/* password:\n   § */ run()',
  '<!-- password:\n  § -->',
  '-- 数据库密码:\r\n-- §\r\n',
  'db:\n  password:\n    §\n  port: 1',
  'Cookie:\n  sid=§\nAccept: text/html',
  '# Set-Cookie:\n#   sid=§',
  'api_key = "§"',
  '# api_key: §',
  'client(token="§", name="shop")',
  '{"X-API-Key": "§"}',
  `os.environ.get('ACCESS_TOKEN', '§')`,
  `API_KEYS = ['§', env('second'), keys['third']]`,
  `get(url, params={'key': '§'})`,
  `get(url, params={\n  'q': args['q'],\n  'key': '§',\n})`,
  `get(url, params=dict(q=quote(q), key='§'))`,
  `axios.get(url, { params: { q: 'rain', key: '§' } })`,
  `$client->get($url, ['query' => ['key' => '§']]);`,
  `url.searchParams.set('key', '§')`,
  `target.queryParam("key", "§")`,
  `params['key'] = '§'`,
  'https://maps.test/geo?key=§&q=rain',
  'Buffer.from("admin:§").toString("base64")',
  `base64.b64encode(b'ann:§')`,
  'echo -n ann:§ | base64',
])('a plain word is masked where it is folded, or stands for a key: %j', (form) => {
  expect(redactText(planted(form, 'summer'))).toBe(planted(form, MASK));
});

test.each([
  '# login with admin / §',
  'Test account: ann@shop.test / §',
  'Unseal Key 1: §',
  '# Authorization: Bearer\n#   §',
  'Cookie: theme=dark;\n  lang=en;\n  sid=§',
  '// Cookie: theme=dark;\n// sid=§',
  'curl -H "Cookie: theme=dark; \\\n  sid=§" https://a.test',
])('a secret in a note or a folded header is masked, and its lines stay: %j', (form) => {
  const text = planted(form, 'a1f3c9e07b52d4');
  const starts = (lines: string) => lines.split('\n').map((line) => /^\s*(?:#|\/\/)?/.exec(line)?.[0]);
  expect(redactText(text)).not.toContain('a1f3c9e07b52d4');
  expect(starts(redactText(text))).toEqual(starts(text));
});

test.each([
  '# password:\nconnect()',
  '# password:\n# host: db01',
  'if not password:\n    abort',
  'if cookie:\n    sid=value',
  `fetch(url, { credentials: 'omit', cookie: 'theme', authorization: 'admin' })`,
  `sort(rows, { key: 'name' })`,
  `get(url, params={'q': 'rain'}, cache={'key': 'weather'})`,
  'lab session lab-3fa85f64c1d2',
])('what only resembles such a place stays: %j', (text) => {
  expect(redactText(text)).toBe(text);
});

test('the code below a folded header in a comment stays, and the id of any other session is masked', () => {
  expect(redactText('// Cookie: sid=abcd;\nlimit=10')).toBe(`// Cookie: sid=${MASK}\nlimit=10`);
  expect(redactText('session 3fa85f64c1d2')).toBe(`session ${MASK}`);
});
