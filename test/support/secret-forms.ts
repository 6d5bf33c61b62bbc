// The places in which people write secrets. `§` stands for the secret, and `«` and `»` for its two halves.
import fc from 'fast-check';

/** Text that may stand in a string, a comment, a script or a tool's output. */
export const IN_TEXT = [
  'mysql --user=root --password=§ shop',
  'pg_dump --password § shop',
  'mysqldump -u root -p§ shop',
  'sshpass -p § ssh deploy@host',
  'kubectl create secret generic app --from-literal=db=§',
  'gh secret set DEPLOY --body §',
  'vault login §',
  'vault operator unseal §',
  'ngrok config add-authtoken §',
  'net user deploy § /add',
  'AUTH default §',
  'AUTH §',
  'redis-cli -h cache -a § ping',
  'docker login -u ci -p § registry.test',
  'echo § | docker login --password-stdin',
  'sqlcmd -S db -U sa -P §',
  'curl -u admin:§ https://api.test/v1',
  'curl -s --user admin:§ https://api.test/v1',
  'PGPASSWORD=§ psql -h db',
  'export MYSQL_PWD=§',
  'java -Ddb.password=§ -jar app.jar',
  'keytool -list -storepass § -keystore a.jks',
  'jarsigner -keypass § app.jar',
  'keytool -importkeystore -srcstorepass §',
  'keytool -storepasswd -new §',
  'openssl rsa -passin pass:§ -in a.pem',
  'openssl pkcs12 -export -passout pass:§',
  'apksigner sign --ks-pass pass:§ app.apk',
  'plink -pw § deploy@host',
  'lftp -u deploy,§ files.test',
  'rabbitmqctl add_user app §',
  'snmpwalk -v2c -c § router',
  'net use Z: /user:ann §',
  'db:5432:shop:app:§',
  'login admin / §',
  'keytool -list -storepass §',
  'openssl enc -aes-256-cbc -pass pass:§',
  'aws configure set aws_secret_access_key §',
  'https://api.test/v1?user=a&api_key=§&page=2',
  'https://api.test/v1?access_token=§',
  'https://maps.test/geo?key=§',
  'https://files.test/a.txt?sv=2024&sig=§',
  'Authorization: Bearer §',
  'Authorization: Basic §',
  'Authorization: SSWS §',
  'authorization: §',
  'Proxy-Authorization: Digest username=a, response=§',
  'X-API-Key: §',
  'x-auth-token: §',
  'Cookie: theme=dark; sid=§',
  'Set-Cookie: sid=§; Path=/; HttpOnly',
  'postgres://app:§@db:5432/shop',
  'redis://:§@cache',
  'https://§@git.test/a/b.git',
  'https://shop.test/cart;jsessionid=§',
  'app:§@tcp(db:3306)/shop',
  'jdbc:oracle:thin:scott/§@db:1521:shop',
  'jdbc:sqlserver://db;user=sa;password=§;encrypt=true',
  'Server=db;Uid=app;Pwd=§;',
  'Driver={SQL Server};UID=app;PWD={§};',
  'host=db user=app password=§ dbname=shop',
  'AccountName=files;AccountKey=§;EndpointSuffix=test',
  `https://hooks.${'slack'}.com/services/T01/B02/§`,
  `https://${'discord'}.com/api/webhooks/123456/§`,
  'https://chat.test/hooks/§',
  'password: §',
  'the admin password is §.',
  '数据库密码: §',
  '密码：§，请勿外传',
  'machine git.test login ci password §',
];

/** Lines of a file, by its name. */
export const IN_FILES: [string, string][] = [
  ['a.py', `requests.get(url, auth=('admin', '§'))`],
  ['a.py', `API_KEYS = ['one', '§']`],
  ['a.py', `TOKENS = {\n  'ann': '§',\n}`],
  ['a.py', `password = ('«'\n  '»')`],
  ['a.py', `password = """§"""`],
  ['a.py', `run(['mysql', '-u', 'root', '-p§'])`],
  ['a.py', `run(['curl', '-u', 'admin:§', url])`],
  ['a.py', `run(['tool', '--token', '§'])`],
  ['a.py', `get(url, cookies={'sid': '§'})`],
  ['a.py', `run("curl -H \\"X-API-Key: §\\" " + url)`],
  ['a.py', `run("CREATE USER a WITH PASSWORD '§'")`],
  ['a.py', `run("INSERT INTO users (name, password) VALUES ('a', '§')")`],
  ['a.js', `const apiKey = '«' + '»';`],
  ['a.js', `const header = 'Bearer ' + '§';`],
  ['a.js', `const url = 'https://a.test/?token=' + '§';`],
  ['a.js', `request.setHeader('X-API-Key', '§');`],
  ['a.js', `fetch(url, { headers: { Authorization: 'Token §', Cookie: 'a=b' } });`],
  ['a.js', `const key = Buffer.from('§', 'hex');`],
  ['a.js', `const token =\n  '§';`],
  ['a.ts', `const password: string | null = '§';`],
  ['A.java', `class A { String[] apiKeys = new String[]{"§"}; }`],
  ['A.java', `class A { Object c = DriverManager.getConnection(url, "app", "§"); }`],
  ['A.cs', `class A { string Password { get; set; } = @"§"; }`],
  ['a.go', 'package a\nvar tokens = []string{`§`}'],
  ['a.php', `<?php $secret = '«' . '»';`],
  ['a.rb', `ENV['API_TOKEN'] ||= '§'`],
  ['a.py', `password = os.getenv('DB') or '§'`],
  ['a.js', `const password = process.env.DB ?? '§';`],
  ['a.rb', 'API_KEYS = %w[one §]'],
  ['a.php', `<?php curl_setopt($c, CURLOPT_USERPWD, 'app:§');`],
  ['a.py', `pymysql.connect('db', 'app', '§')`],
  ['A.java', `class A { Object c = new StringBuilder("mysql -uroot").append(" -p").append("§"); }`],
  ['a.ps1', 'ConvertTo-SecureString "§" -AsPlainText'],
  ['a.rs', `const API_KEY: &str = "§";`],
  ['a.html', `<a href="/x?token=§">{{ a | safe }}</a><script>const apiKey = '§';</script>`],
  ['a.yml', 'api_keys:\n  - first\n  - §'],
  ['a.yml', 'env:\n  - name: DB_PASSWORD\n    value: §'],
  ['a.yml', 'password: |\n  §'],
  ['a.ini', 'password = §'],
  ['a.xml', '<entry key="db.password">§</entry>'],
  ['a.json', '{ "headers": [{ "name": "X-API-Key", "value": "§" }] }'],
  ['Dockerfile', 'ENV DB_PASSWORD §'],
  ['redis.conf', 'requirepass §'],
  ['a.md', '| password | § |'],
];

export function planted(form: string, secret: string): string {
  const [first, second] = halvesOf(secret);
  return form.replaceAll('§', secret).replace('«', first).replace('»', second);
}

/** A leak of either is a leak. */
export function halvesOf(secret: string): [string, string] {
  return [secret.slice(0, secret.length >> 1), secret.slice(secret.length >> 1)];
}

const oneOf = (characters: string) => fc.noBias(fc.constantFrom(...characters));
const chunk = fc
  .tuple(oneOf('ABCDEFGHJKLMNPQRSTUVWXYZ'), oneOf('abcdefghijkmnopqrstuvwxyz'), oneOf('23456789'))
  .map((characters) => characters.join(''));

/** With no issuer's shape, so that only its place can give it away. */
export const secrets = fc.array(chunk, { minLength: 8, maxLength: 12 }).map((chunks) => chunks.join(''));
