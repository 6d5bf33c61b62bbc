import { expect, test } from 'vitest';
import { analyse } from '../../../test/support/engine.js';
import { MASK } from '../../core/redact.js';
import { maskSource, secretsIn } from './mask.js';
import { secretNotices } from './notices.js';

const VALUE = 'q7Lm2xV9rT4k';
const reported = (path: string, text: string): number[] =>
  secretNotices(path, text, secretsIn(path, text)).map(({ line }) => line);

test.each([
  ['app.py', `app.config['SECRET_KEY'] = '§'`],
  ['app.py', `DB_PASSWORD: str = "§"`],
  ['app.py', `key = os.environ.get("JWT_SECRET", "§")`],
  ['app.py', `jwt.encode({'a': f(1, 2)}, '§', algorithm='HS256')`],
  ['app.py', `if password == "§":`],
  ['app.js', `const secret = process.env.SESSION_SECRET || '§';`],
  ['app.js', `const DB_PASSWORD = process.env.P || '§';`],
  ['app.js', `connect({ password: process.env['P'] ?? '§' });`],
  ['app.py', `DB_PASSWORD = os.environ.get("P", "§")`],
  ['app.rb', `api_key = ENV['K'] || '§'`],
  ['config.php', `$password = getenv('P') ?: '§';`],
  ['App.cs', `var password = Environment.GetEnvironmentVariable("P") ?? "§";`],
  ['app.js', `app.use(session({ secret: '§' }));`],
  ['app.js', `connect('postgres://app:§@db/app');`],
  ['App.java', `DriverManager.getConnection(url, "app", "§");`],
  ['App.java', `source.setPassword("§");`],
  ['main.go', `var jwtKey = []byte("§")`],
  ['config.php', `define('DB_PASSWORD', '§');`],
  ['config.php', `$config = ['api_key' => '§'];`],
  ['.env', 'export STRIPE_SECRET=§'],
  ['compose.yml', '      - POSTGRES_PASSWORD=§'],
  ['config.yaml', '  password: § # the database'],
  ['application.properties', 'spring.datasource.password=${DB_PASSWORD:§}'],
  ['appsettings.json', '{ "Main": "Server=db;User Id=app;Password=§;" }'],
  ['settings.json', '{ "clientSecret": "§" }'],
  ['beans.xml', '<property name="password" value="§"/>'],
  ['server.xml', '<password>§</password>'],
])('a credential in %s is reported and masked: %s', (path, form) => {
  const text = `\r\n${form.replace('§', VALUE)}\r\n`;
  expect(reported(path, text)).toEqual([2]);
  expect(maskSource(path, text)).toBe(text.replace(VALUE, MASK));
});

test.each([
  ['app.py', `SECRET_KEY = os.environ['SECRET_KEY']`],
  ['app.py', `API_KEY = 'your-api-key-here'`],
  ['app.py', `password = ''`],
  ['app.py', `PASSWORD_FIELD = 'pw1'`],
  ['app.py', `password = form.get('password', 'new_password')`],
  ['app.py', `query = "select 1 where password='" + password + "' and name='a'"`],
  ['app.js', `const type = hidden ? 'password' : 'plain';`],
  ['app.js', `const labels = { password: 'Enter a password', token_type: 'identifier' };`],
  ['app.js', `fetch(url, { credentials: 'include' });`],
  ['App.java', `static final String CLIENT_SECRET = "client_secret";`],
  ['page.php', `$query = "SELECT 1 WHERE password = '$pass'";`],
  ['compose.yml', '      - POSTGRES_PASSWORD=${POSTGRES_PASSWORD}'],
  ['config.yaml', 'password: <password>'],
  ['config.yaml', 'password: !vault |'],
  ['.env', 'DB_PASSWORD=changeme'],
])('a placeholder or a name in %s is left alone: %s', (path, text) => {
  expect(reported(path, text)).toEqual([]);
  expect(maskSource(path, text)).toBe(text);
});

test.each(['tests/app.py', 'app.test.js', '.env.example', 'examples/app.py', 'README.md'])(
  'a secret in %s is masked and not reported',
  (path) => {
    const text = `password = "${VALUE}"`;
    expect(reported(path, text)).toEqual([]);
    expect(maskSource(path, text)).not.toContain(VALUE);
  },
);

test('a list of seeded accounts is one finding, with no secret in it', async () => {
  const { flaws } = await analyse({ 'seed.js': `add({ password: '${VALUE}' });\nadd({ password: 'tr0ub4dor' });` });
  expect(flaws).toMatchObject([{ rule: 'hard-coded-credential', cwe: 798, line: 1, path: [{ line: 2 }, { line: 1 }] }]);
  expect(JSON.stringify(flaws)).not.toContain(VALUE);
});

test.each([
  ['a.js', 'password = "%"'],
  ['.env', 'API_TOKEN=%'],
  ['a.xml', '<password>%</password>'],
])('a secret of a thousand characters is masked in %s', (path, form) => {
  expect(maskSource(path, form.replace('%', VALUE.repeat(90)))).toBe(form.replace('%', MASK));
});
