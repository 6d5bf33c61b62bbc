import { expect, test } from 'vitest';
import { planted } from '../../../test/support/secret-forms.js';
import { MASK, maskSpans, redactText, secretSpans } from '../redact.js';

const inCode = (text: string): string => maskSpans(text, secretSpans(text, [], 'code'));

test.each([
  "w = '§'; os.system(f'PGPASSWORD={w} psql')",
  "w = '§'\nrequests.get(url, auth=('admin', w))",
  "w = '§'\nrequests.get(\n    url,\n    auth=(\n        'admin',\n        w,\n    ),\n)",
  "w: str = '§'\nconnect(host='db1.internal', password=w)",
  "def call():\n    get(headers={'Authorization': 'Bearer ' + W})\nW = '§'",
  "u, w = 'deploy2', '§'\nrun('mysql -u %s -p%s' % (u, w))",
  "w = os.environ.get('W', '§')\nrun(['sshpass', '-p', w, 'ssh'])",
  "self.w = '§'\nrun(f'curl -u ann:{self.w} {url}')",
  "w = '§'\nother = w\nsmtp.login('ann', other)",
  "w = '§'\nif live:\n    w = '§'\nconnect(password=w)",
  "conf = {'host': 'db1.internal', 'w': '§'}\nconnect(conf['host'], password=conf['w'])",
  "w = '§'\njwt.encode(claims, w.encode())",
  "LINE = 'redis-cli -a {} ping'\nw = '§'\nrun(LINE.format(w))",
  "const w = '§';\nexec(`mysql -p${w} shop`);",
  "const w = process.env.W || '§';\nconnect({ host, password: w });",
  "const conf = { w: '§' };\nopen('postgres://ann:' + conf.w + '@db/shop');",
  'static final String W = "§";\nvoid open() { DriverManager.getConnection(url, "ann", Db.W); }',
  'String w = "§";\nrequest.setHeader("Authorization", "Bearer " + w);',
  'String w = "§";\nsource.setPassword(w);',
  'const w = "§"\nfunc call() { request.SetBasicAuth("ann", w) }',
  'var w string = "§"\ndsn := fmt.Sprintf("ann:%s@tcp(db)/shop", w)',
  'w := []byte("§")\ntoken.SignedString(w)',
  'const string W = "§";\nvar line = $"Server=db;Password={W};";',
  '$w = \'§\';\nsystem("mysql -p$w shop");',
  "define('W', '§');\n$db = new PDO($dsn, 'ann', W);",
  "private $w = '§';\nfunction dump() { system('sshpass -p ' . $this->w . ' ssh'); }",
  'W = \'§\'.freeze\nsystem("PGPASSWORD=#{W} psql")',
  "@w = '§'\nconnect(password: @w)",
  'const W: &str = "§";\nlet line = format!("redis-cli -a {W} ping");',
  'let w = String::from("§");\nclient.get(url).basic_auth("ann", Some(&w));',
  'let w = "§";\nclient.get(url).bearer_auth(w);',
  "w = '§'\nrun(f'sshpass -p {shlex.quote(w)} ssh')",
  "w = ('ann', '§')\nget(url, auth=w)",
  "w = '§'\nopen('postgres://' + user + ':' + w + '@' + host)",
  'w = "§"\n`mysqldump --password=#{w} shop`',
  'static W: &\'static str = "§";\nfn dump<\'a>() { psql.env("PGPASSWORD", W); }',
  'W=§\nmysql -p$W shop',
])('a literal whose variable is put at the place of a secret is masked, and no other: %s', (form) => {
  for (const secret of ['HWnsCGRlrwZbqc', 'Summer2024']) {
    const text = planted(form, secret);
    expect(inCode(text)).toBe(planted(form, MASK));
    expect(redactText(JSON.stringify({ text }))).not.toContain(secret);
  }
});

test('a variable that holds joined literals is masked in each', () => {
  expect(inCode("w = 'Summer' + '2024'\nconnect(password=w)")).toBe(`w = '${MASK}' + '${MASK}'\nconnect(password=w)`);
});

test.each([
  "host = 'db1.internal'; os.system(f'psql -h {host}')",
  "user = 'deploy2'\nconnect(user=user, password=password)",
  "field = 'login'\npassword = request.form[field]",
  "w = request.form['pin1']\nconnect(password=w)",
  "w = 'summer24'\nrun('mysql --password w')",
  "labels = {'w': 'summer24'}\nconnect(password=w)",
])('a literal whose variable is put anywhere else is kept: %s', (text) => {
  expect(inCode(text)).toBe(text);
});
