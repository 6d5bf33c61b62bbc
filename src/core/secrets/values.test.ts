import { expect, test } from 'vitest';
import { MASK, redactText } from '../redact.js';

test.each([
  '# staging login is admin / §',
  '// root:§',
  '// old root pw was §',
  'The password for ann is § until Monday',
  '// 测试账号 admin 密码 §',
  'cx_Oracle.connect("scott/§@orcl")',
  'dsn = "scott/§@db1:1521/orcl"',
  'var jwtKey = []byte("§")',
  'const secret = Buffer.from("§");',
  'machine api.shop.test login deploy password §',
  'machine api.shop.test\n  login deploy\n  password §',
  'port 6379\nrequirepass §',
  'masterauth "§"',
  'const line = "requirepass §";',
  "echo 'masterauth §' >> redis.conf",
  'echo requirepass § >> redis.conf',
  "sed -i 's/^# port.*/requirepass § /' redis.conf",
  '/etc/redis/redis.conf:requirepass §',
  '+requirepass §',
  'authentication {\n  auth_type PASS\n  auth_pass §\n}',
  'rootpw "§"',
  '/etc/nslcd.conf:12:bindpw §',
  'echo "password §" >> ~/.msmtprc',
  'user ann\npassword §\nport 587',
  'start(); // requirepass §',
  'db.shop.test:5432:shop:app:§',
  'app.passwords[1]=§',
  'net user ann § /add',
  'USERS = {"ann": "§"}',
  'Args:\n  --db-password\n  §\n  --port',
])('a password with no digits is masked, and nothing else: %j', (form) => {
  for (const password of ['mapletigerotter', 'maple-tiger-otter', 'MapleTigerOtter'])
    expect(redactText(form.replace('§', password))).toBe(form.replace('§', MASK));
});

test.each([
  '# the password is case-sensitive',
  'Your password was successfully changed',
  'Set requirepass before you start',
  'proxy_pass backend_servers',
  'fail("password required")',
  'fail("password confirmation")',
  'user_password VARCHAR(255)',
  'line = "requirepass " + word + "!"',
  'uses: actions/checkout@v4',
])('ordinary words at such a place stay: %j', (text) => {
  expect(redactText(text)).toBe(text);
});

test.each([
  'jdbc:sqlserver://sql1;user=sa;password=§;encrypt=true',
  'Server=sql1;Uid=sa;Pwd=§;',
  'host=pg1 user=app password=§ sslmode=disable',
  'GET /login?user=ann&password=§&next=home',
  'PGPASSWORD=§ psql',
  'X-API-Key: §',
  '# password: §',
  '# 数据库密码: §',
  'db:\n  password: §\n  port: 1',
])('a password of words and dots is masked, and nothing else: %j', (form) => {
  for (const password of ['Willow.DjA', 'maple.tiger.otter'])
    expect(redactText(form.replace('§', password))).toBe(form.replace('§', MASK));
});

test.each([
  'password = account.hash',
  'password: req.body.pw',
  'connect(password=account.hash)',
  'password: account.password',
])('a property of an object stays: %j', (text) => {
  expect(redactText(text)).toBe(text);
});
