import { expect, test } from 'vitest';
import { MASK, redactText } from '../redact.js';

const LOGINS = [
  `ldap_bind($link, 'cn=admin,dc=shop', '§');`,
  `ftp_login($link, 'deploy', '§');`,
  `imap_open($mailbox, 'ann', '§');`,
  `oci_connect('scott', '§', 'db/XE');`,
  `odbc_connect('shop', 'app', '§');`,
  `mysqli_real_connect($link, 'db', 'app', '§', 'shop');`,
  `ssh2_auth_password($session, 'deploy', '§');`,
  `client.bind('cn=admin,dc=shop', '§', done);`,
  `err := conn.Bind("cn=admin,dc=shop", "§")`,
  `new LDAPConnection("ldap.test", 389, "cn=admin", "§");`,
  `transport.connect("smtp.test", "ann", "§");`,
  `source.getConnection("app", "§");`,
  `factory.createConnection("app", "§");`,
  `pika.PlainCredentials('worker', '§')`,
  `smtp.PlainAuth("", "ann@shop.test", "§", "smtp.shop.test")`,
  `jedis.auth("§");`,
  `db.authenticate('app', '§')`,
  `signInWithEmailAndPassword(auth, 'ann@shop.test', '§');`,
  `Net::FTP.open('files.test', 'deploy', '§')`,
  `FTP('files.test', 'deploy', '§')`,
  `ldap_bind(\n  $link,\n  'cn=admin,dc=shop',\n  '§'\n);`,
  `$word = '§';\nldap_bind($link, $name, $word);`,
  `store.load(stream, "§".toCharArray());`,
  `managers.init(store, "§".toCharArray());`,
  `store.getKey("server", "§".toCharArray());`,
  `new PBEKeySpec("§".toCharArray(), salt, 1000, 256);`,
  `char[] letters = "§".toCharArray();`,
  `String word = "§";\nstore.load(stream, word.toCharArray());`,
  `new X509Certificate2("client.pfx", "§");`,
  `OpenSSL::PKCS12.new(bytes, '§')`,
  `pkcs12.load_key_and_certificates(data, b"§")`,
  `openssl_pkcs12_read($bytes, $certificates, '§');`,
];

test.each(LOGINS)('a password that opens an account or a key store is masked: %s', (form) => {
  for (const password of [
    'Maple2013!',
    'Rocket1999x',
    'hunter22',
    'p4Kx9Tq2Lm7Zr5Vb',
    'swordfish',
    'maple-tiger-otter',
  ]) {
    const masked = redactText(form.replace('§', password));
    expect(masked).toContain(MASK);
    expect(masked).not.toContain(password);
  }
});

test.each([
  `socket.connect(5432, 'db1.shop.test')`,
  `server.bind(8080, 'web01:8080')`,
  `hash.bind(null, 'sha256')`,
  `update.bind(this, 'username')`,
  `connect(host, 'TLSv1')`,
  `connect(host, 'utf8mb4')`,
  `passport.authenticate('oauth2', options)`,
  `char[] digits = "0123456789abcdef".toCharArray();`,
  `"hello".toCharArray()`,
])('what else such calls take is kept: %s', (text) => {
  expect(redactText(text)).toBe(text);
});
