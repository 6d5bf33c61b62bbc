import { expect, test } from 'vitest';
import { findSecrets, MASK, redactCommand, redactKeys, redactText, redactValue, secretSpans } from './redact.js';

// Built from parts so that secret scanners do not take this file for a leak.
const awsKey = ['AKIA', 'Q3T7ZK2MW9XB4LPD'].join('');

test('a recognisable secret is masked and named', () => {
  expect(redactText(`key = ${awsKey};`)).toBe(`key = ${MASK};`);
  expect(findSecrets(awsKey)).toEqual([{ kind: 'aws-access-key', start: 0, end: 20 }]);
  expect(redactText('postgres://app:hunter22@db/app')).toBe(`postgres://app:${MASK}@db/app`);
});

test('ordinary text and placeholders stay', () => {
  const text = 'task-list risk-assessment-of-the-whole-thing http://localhost:8080/a@b postgres://app:${PASSWORD}@db';
  expect(redactText(text)).toBe(text);
});

test('masking a private key keeps the line count', () => {
  const text = `-----BEGIN RSA ${'PRIVATE'} KEY-----\n${'QUJD'.repeat(16)}\n${'REVG'.repeat(16)}\n-----END`;
  expect(redactText(text).split('\n').slice(1)).toEqual([MASK, MASK, '-----END']);
});

test('a value is masked by field name, by shape and by known value', () => {
  const value = { headers: { Authorization: 'x' }, max_tokens: 5, notes: [awsKey, 'a plain-word b'] };
  expect(redactValue(value, ['plain-word'])).toEqual({
    headers: { Authorization: MASK },
    max_tokens: 5,
    notes: [MASK, `a ${MASK} b`],
  });
});

test('a key after an escaped line break, and an assigned password, are masked', () => {
  expect(redactText(JSON.stringify(`keys:\n${awsKey}\nDB_PASSWORD=hunter2024\nPASSWORD=$FROM_VAULT`))).toBe(
    JSON.stringify(`keys:\n${MASK}\nDB_PASSWORD=${MASK}\nPASSWORD=$FROM_VAULT`),
  );
});

test('a known value is masked where JSON has escaped it', () => {
  expect(redactText(JSON.stringify({ note: 'a"b\\c-d' }), ['a"b\\c-d'])).toBe(`{"note":"${MASK}"}`);
});

test('where only keys are masked, a decoy stays', () => {
  expect(redactKeys(`PASSWORD=decoy2024 ${awsKey}`)).toBe(`PASSWORD=decoy2024 ${MASK}`);
});

test("a field with a credential's name is masked whatever it holds, also inside a text", () => {
  expect(redactValue({ password: 123456, credentials: { pin: 'x' }, text: '{"token": "x", "id": "y"}' })).toEqual({
    password: MASK,
    credentials: MASK,
    text: `{"token": "${MASK}", "id": "y"}`,
  });
});

test.each([
  ['MODE=fast API_KEY=k claude', `MODE=fast API_KEY=${MASK}`],
  ['agent --api-key k', `agent --api-key ${MASK}`],
  ['--header=X-Auth: k', `--header=X-Auth: ${MASK}`],
  ['Fix the auth: it fails', 'Fix the auth: it fails'],
])('the argument "%s" is shown as "%s"', (word, shown) => {
  expect(redactCommand(['sh', '-c', word])).toEqual(['sh', '-c', shown]);
});

test('spans come in order, and those that overlap are one', () => {
  const text = `plain-word ${awsKey}`;
  expect(secretSpans(text, ['plain-word', awsKey.slice(4)]).map(({ start, end }) => text.slice(start, end))).toEqual([
    'plain-word',
    awsKey,
  ]);
});

test('a value that fills a password is masked, and the name of an algorithm is not', () => {
  expect(redactText('run("mysql --password=%s" % ("maple492q",))')).not.toContain('maple');
  expect(redactText('derive("PBKDF2WithHmacSHA1", secret)')).toContain('PBKDF2WithHmacSHA1');
});

test('a generated value under a short name for a key is masked', () => {
  expect(redactText('/geo?city=1&ak=Gk7Pq2Lm9Xc4Vb8N')).toBe(`/geo?city=1&ak=${MASK}`);
});

test('a value is masked by the name beside it', () => {
  const env = (value: string) => [{ name: 'DB_PASSWORD', value }, ['X-Api-Key', value], { name: 'PORT', value: '80' }];
  expect(redactValue(env('plain'))).toEqual(env(MASK));
});

test.each([
  "{password: prod ? process.env.P : '§'}",
  "hash_equals('§', $_GET['secret'])",
  '"§".equals(apiKey)',
  'password = %q(§)',
  "setHeader('Set-Cookie', ['theme=dark', 'sid=§; HttpOnly'])",
  "'Basic ' + Buffer.from('admin:§').toString('base64')",
  'connect("scott/§@db:1521/orcl")',
  'SIGNING_KEYS = {\n  "v2": "§",\n}',
  "{Authorization: 'Basic ' + btoa('svc:§')}",
  '<wsse:Password Type="PasswordText">§</wsse:Password>',
  "select AES_DECRYPT(card,'§') from t",
  'token = ENV.fetch("API_TOKEN") { "§" }',
  'set :session_secret, "§"',
  "{name:'DB_PASSWORD',value:'§'}",
])('a likely secret on the line of a telling name is masked: %s', (form) => {
  expect(redactText(form.replace('§', 'Harbour7Lights'))).not.toContain('Harbour');
});
