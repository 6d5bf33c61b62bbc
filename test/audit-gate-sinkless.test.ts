import { describe, expect, it } from 'vitest';
import { compareAudits } from '../src/app/console/comparison.js';
import { app, changed, type Files, project } from './support/gate.js';

const SECRET = 'Zq8vLm2xPw9rTk4yHb7n';
const python = (code: string): string => `import hashlib, jinja2, os, requests, ssl\n${code}\n`;

/** The files of the findings that are fixed under `--diff`, and under `--baseline`, with which the console agrees. */
async function fixedBy(before: Files, after: Files) {
  const { replace, gate, store, before: first } = await project(before);
  replace({ ...before, ...after });
  const [diff, { report }] = [(await gate('diff')).report, await gate('baseline')];
  const all = [diff.comparison!, report.comparison!, compareAudits(store, first.run.id, report.run.id)];
  const [inDiff, inBaseline, inConsole] = all.map(({ fixed }) => fixed.map(({ file }) => file).sort());
  // The console has no earlier tree in which to look a secret's value up.
  const provable = report.comparison!.fixed.filter(({ rule }) => rule !== 'hard-coded-credential');
  expect(inConsole).toEqual(provable.map(({ file }) => file).sort());
  expect(JSON.stringify(all)).not.toContain(SECRET);
  const reasons = diff.comparison!.unproven!.map(({ reason }) => reason);
  return { diff: inDiff, baseline: inBaseline, reasons, found: first.findings.map(({ file }) => file).sort() };
}

/** Each is a file, its text, and an unsafe, a safe and an unknown value for `§`. */
const SETTINGS = [
  ['.env', 'APP_DEBUG=§\n', 'true', 'false', '$MODE'],
  [
    'A.java',
    'class A { void a(javax.servlet.http.Cookie cookie) { cookie.setHttpOnly(§); } }',
    'false',
    'true',
    'B.on',
  ],
  [
    'a.go',
    'package a\nimport "crypto/tls"\nfunc a() any { return &tls.Config{InsecureSkipVerify: §} }\n',
    'true',
    'false',
    'skip',
  ],
  ['a.js', "new (require('https').Agent)({\n  rejectUnauthorized: §,\n});", 'false', 'true', "require('./b').on"],
  ['a.php', "<?php ini_set('display_errors', §);", "'1'", "'0'", 'SHOW'],
  ['a.py', python('requests.get(u, verify=§)'), 'False', 'True', 'VERIFY'],
  ['a.rb', 'http.verify_mode = §\n', 'OpenSSL::SSL::VERIFY_NONE', 'OpenSSL::SSL::VERIFY_PEER', 'Config::MODE'],
  ['settings.py', 'DEBUG = §\n', 'True', 'False', "'False'"],
];
const settings = (column: number): Files =>
  Object.fromEntries(SETTINGS.map((row) => [row[0]!, row[1]!.replace('§', row[column]!)]));

describe('a setting', () => {
  const files = SETTINGS.map(([file]) => file);

  it('is fixed by a safe value', async () => {
    expect(await fixedBy(settings(2), settings(3))).toMatchObject({ diff: files, baseline: files });
  });

  it('is not fixed by a value from elsewhere', async () => {
    const reasons = files.map(() => expect.stringContaining('not known to be safe'));
    expect(await fixedBy(settings(2), settings(4))).toEqual({ found: files, diff: [], baseline: [], reasons });
  });

  it('is not fixed by a safe value where it also moves to another file', async () => {
    const moved = Object.fromEntries(Object.entries(settings(4)).map(([file, text]) => [`lib/${file}`, text]));
    const reasons = files.map(() => expect.stringContaining('may have moved to lib/'));
    expect(await fixedBy(settings(2), { ...settings(3), ...moved })).toMatchObject({ diff: [], baseline: [], reasons });
  });
});

it.each<[string, string, Files, boolean]>([
  ['requests.get(u, verify=False)', 'requests.get(u)', { 'NOTES.md': 'We verify.' }, true],
  ['requests.get(u, verify=False, **load())', 'requests.get(u, **load())', { 'a.json': '{"verify": false}' }, false],
  ['requests.get(u, verify=False)', 'requests.get(u, **load())', {}, false],
  [
    'requests.get(u, verify=False)\nrequests.get(v, verify=True)',
    'get(u)\nrequests.get(v, verify=True)\nlax()',
    {},
    false,
  ],
  ['DEBUG = True', "DEBUG = False\nif os.getenv('A'):\n    DEBUG = True", {}, false],
  ['jinja2.Environment(autoescape=False)', 'jinja2.Environment()', {}, false],
  ['ssl._create_unverified_context()', 'ssl.SSLContext()', {}, false],
  ['hashlib.md5(password)', '', {}, true],
  ['hashlib.md5(password)', '', { 'b.py': python('hashlib.new(NAME, password)') }, false],
])('%j, then %j with %j, is deleted code under --diff alone: %s', async (before, after, others, isFixed) => {
  const result = await fixedBy({ 'a.py': python(before) }, { 'a.py': python(after), ...others });
  expect(result).toMatchObject({ found: ['a.py'], diff: isFixed ? ['a.py'] : [], baseline: [] });
});

it('a secret that is not read from the environment is fixed only if --diff finds its value nowhere', async () => {
  const value = (index: number): string => `${index}${SECRET}${index}`.replaceAll(/\d/g, `${index}`);
  const cases: [string, string, string, string?, string?][] = [
    ['gone.py', 'DB_PASSWORD = §', 'vault.read()'],
    ['a.js', 'const DB_PASSWORD = §;', "require('./b').x", 'b.js', `exports.x = '${value(1)}';`],
    ['a.php', '<?php $db_password = §;', "file_get_contents('x')", 'x', value(2)],
    ['a.rb', 'DB_PASSWORD = §', 'A + B', 'b.rb', `A = '${value(3).slice(0, 7)}'\nB = '${value(3).slice(7)}'`],
    ['a.go', 'package a\nconst dbPassword = §', 'x', 'b.json', `["${btoa(value(4))}"]`],
    ['A.java', 'class A { String dbPassword = §; }', 'B.x', 'old/b.properties', `x=${value(5)}`],
  ];
  const before: Files = { 'probative.yaml': 'audit:\n  exclude: [old/]\n', 'old/a.txt': '' };
  const after: Files = {};
  for (const [index, [file, code, lookUp, other, text]] of cases.entries()) {
    before[file] = `${code.replace('§', `"${value(index)}"`)}\n`;
    after[file] = `${code.replace('§', lookUp)}\n`;
    if (other) after[other] = text!;
  }
  const { reasons, ...fixed } = await fixedBy(before, after);
  expect(fixed).toEqual({ found: cases.map(([file]) => file).sort(), diff: ['gone.py'], baseline: [] });
  expect(reasons.sort()).toEqual(cases.flatMap((row) => (row[3] ? `its value is still in ${row[3]}` : [])).sort());
});

it('a route is fixed by a guard or its removal, and not by the loss of its neighbours’ guards', async () => {
  const routes = (...guards: string[]): Files =>
    app(
      'function auth(req, res, next) { if (!req.session.user) return res.sendStatus(401); next(); }',
      ...guards.map((guard, at) => `app.delete('/admin/part${at}', ${guard} (req, res) => res.end());`),
    );
  const before = routes('auth,', 'auth,', 'auth,', '');
  const [found, none] = [['app.js'], []];
  expect(await fixedBy(before, routes('auth,', 'auth,', 'auth,', 'auth,'))).toMatchObject({
    diff: found,
    baseline: found,
  });
  expect(await fixedBy(before, routes('', '', '', ''))).toMatchObject({ found, diff: none, baseline: none });
  const fewer = routes('auth,', 'auth,', 'auth,');
  expect(await fixedBy(before, fewer)).toMatchObject({ diff: found, baseline: found });
  const mounted = { ...fewer, 'b.js': "require('zork').mount('/admin/part3', (req, res) => res.end());" };
  expect(await fixedBy(before, mounted)).toMatchObject({ diff: none, baseline: none });
});

describe('a secret that is now read from the environment', () => {
  const SECRETS = [
    ['A.java', 'class A { String dbPassword = §; }', 'System.getenv("P")'],
    ['a.go', 'package a\nvar dbPassword = §', 'os.Getenv("P")'],
    ['a.js', 'const db = { host, password: §, port };', 'process.env.P'],
    ['a.php', '<?php\n$db = mysqli_connect("db", "shop", §);', "getenv('P')"],
    ['a.py', 'DB_PASSWORD = §', "os.environ.get('P', '')"],
    ['a.rb', 'DB_PASSWORD = §', "ENV.fetch('P')"],
    ['application.properties', 'db.password=§', '$' + '{P}'],
  ] as const;
  const written = (value: (lookUp: string) => string): Files =>
    Object.fromEntries(SECRETS.map(([file, code, lookUp]) => [file, `${code.replace('§', value(lookUp))}\n`]));
  const before = { ...written(() => `"${SECRET}"`), 'ids.json': '["a1b2c3d4e5f6a7b8"]' };
  const files = SECRETS.map(([file]) => file);

  it('is fixed', async () => {
    const after = { ...written((lookUp) => lookUp), '.env.example': 'P=\n' };
    expect(await fixedBy(before, after)).toMatchObject({ diff: files, baseline: files });
  });

  it('is fixed beside a likely secret that the baseline’s commit had', async () => {
    const code = (value: string): Files => ({ 'a.py': python(`BUILD = 'a1b2c3d4e5f6a7b8'\nDB_PASSWORD = ${value}`) });
    const { fixed } = await changed('baseline', code(`'${SECRET}'`), code("os.getenv('P')"));
    expect(fixed).toMatchObject([{ rule: 'hard-coded-credential' }]);
  });

  it('is not fixed by a look-up with a fallback', async () => {
    const after = written((lookUp) => `${lookUp} || OTHER`);
    expect(await fixedBy(before, after)).toMatchObject({ found: files, baseline: [] });
  });

  it.each<[string, Files]>([
    [SECRET, { 'b.py': `X = '${SECRET}'\n` }],
    ['hunter22', { 'b.py': "WORD = 'hunter22'\n" }],
    ['hunter22', { 'b.py': "B = 'er22'\nA = 'hunt'\n" }],
    ['hunter22', { 'b.css.map': 'hunter22' }],
    ['hunter22', { '.env': 'P=hunter22\n' }],
    ['hunter22', { 'b.py': python("X = 'hunter22'\nos.environ.setdefault('P', X)") }],
    ['hunter22', { 'a.py': python("DB_PASSWORD = os.getenv('P')\nif not DB_PASSWORD:\n    DB_PASSWORD = load()") }],
  ])('is not fixed if %s may have moved: %j', async (value, others) => {
    const after = { 'a.py': python("DB_PASSWORD = os.getenv('P')"), ...others };
    const result = await fixedBy({ 'a.py': python(`DB_PASSWORD = '${value}'`) }, after);
    expect(result).toMatchObject({ found: ['a.py'], baseline: [] });
  });
});

it.each<[string, string, boolean]>([
  ['digest = hashlib.md5(password)', 'digest = bcrypt.hashpw(password, salt)', true],
  ['digest = hashlib.md5(password)', 'digest = hashlib.sha256(password)', false],
  ['digest = hashlib.md5(password)', 'digest = lax(password)  # bcrypt.hashpw()', false],
  ['digest = hashlib.md5(password)', "NAME = 'md5'\ndigest = bcrypt.hashpw(a, b) if a else lax(NAME)", false],
  ['import random\ntoken = random.random()', 'import secrets\ntoken = secrets.token_hex()', true],
])('%j, then %j, has a strong primitive in its place: %s', async (before, after, isFixed) => {
  const fixed = isFixed ? ['a.py'] : [];
  const result = await fixedBy({ 'a.py': python(before) }, { 'a.py': python(after) });
  expect(result).toMatchObject({ found: ['a.py'], diff: fixed, baseline: fixed });
});
