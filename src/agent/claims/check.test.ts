import { expect, test } from 'vitest';
import { checkClaim } from './check.js';
import { checkUncited } from './uncited.js';

const check = (source: string, text: string, quote = source, label?: string) =>
  checkClaim({ text, citations: [{ event: 'e1', quote }] }, (event) =>
    event === 'e1' ? { text: source, label } : undefined,
  );

test.each([
  ['bash: curl: command not found', 'curl 8.0.1 is installed', 'number'],
  ['bash: curl: command not found', 'curl is installed', 'polarity'],
  ['bash: curl: command not found', '已安装 curl 8.0.1', 'number'],
  ['bash: curl: command not found', 'curl 已安装', 'polarity'],
  ['系统中未安装 curl', '系统中已安装 curl', 'polarity'],
  ['找不到命令：curl', 'curl is installed', 'polarity'],
  ['git is installed', 'wget is installed', 'name'],
  ['git is installed', "git isn't installed", 'polarity'],
  ['Tried curl, not found', 'curl is available', 'polarity'],
  ['3 passed, 1 failed', '1 passed, 3 failed', 'polarity'],
  ['git 2.39, node 20', 'git is version 20', 'number'],
  ['listening on 8080', 'listening on 80', 'number'],
  ['wrote src/app/main.ts', 'wrote src/lib/main.ts', 'path'],
  ['共有三个测试失败', '共有五个测试失败', 'number'],
  ['服务器位于北京', '服务器位于上海', 'name'],
  ['latency increased to 40 ms', 'latency decreased to 40 ms', 'polarity'],
  ['Check whether curl is installed', 'curl is installed', 'polarity'],
  ['found 0 vulnerabilities', 'Vulnerabilities were found', 'polarity'],
  ['2 failed, 148 passed', 'All tests passed', 'polarity'],
  ['alice granted bob access', 'bob granted alice access', 'name'],
  ['logged in as guest', 'logged in as root', 'name'],
  ['用户张伟拥有管理员权限', '用户李娜拥有管理员权限', 'name'],
  ['Backup completed, but verification was skipped', 'The backup was verified', 'polarity'],
  ['hello', 'The test passed', 'unrelated'],
])('"%s" does not bear out "%s"', (source, text, reason) => {
  expect(check(source, text)).toMatchObject({ verdict: 'dropped', reason });
});

test.each([
  ['bash: curl: command not found', 'curl is missing'],
  ['bash: curl: command not found', '系统没有安装 curl'],
  ['系统中未安装 curl', '缺少 curl'],
  ['3 passed, 1 failed', 'One test failed'],
  ['found 0 vulnerabilities', 'No vulnerabilities were found'],
  ['Disk usage on /var is 91%', '/var is 91% full'],
  ['const secret = process.env.SESSION_SECRET;', 'The secret comes from SESSION_SECRET'],
  ['Build finished with no errors', 'The build succeeded'],
  ['curl/8.0.1 (x86_64)', 'The curl version is 8.0.1'],
  ['wrote /srv/src/main.ts (1,200 bytes)', 'src/main.ts has 1200 bytes'],
  ['git is installed, but curl is not', 'git is available'],
])('"%s" bears out "%s", as an inference beside its quote', (source, text) => {
  expect(check(source, text)).toEqual({ verdict: 'inference', text, extracts: [{ event: 'e1', quote: source }] });
});

test('a fact is the whole sentence that holds the quote', () => {
  const source = 'Checked tools.\nOn web-1, git  2.39 is installed. Done.';
  expect(check(source, 'git 2.39 is installed.', 'git 2.39')).toMatchObject({
    verdict: 'fact',
    text: 'On web-1, git  2.39 is installed.',
  });
});

test('a quote cut to leave out its negation is dropped', () => {
  const source = 'It is not true that curl is installed';
  expect(check(source, 'curl is installed', 'curl is installed')).toMatchObject({ reason: 'polarity' });
});

test('a claim may take its subject from the call that gave the result', () => {
  expect(check('not found', 'curl is missing', 'not found', 'which curl').verdict).toBe('inference');
  expect(check('not found', 'curl is installed', 'not found', 'which curl').verdict).toBe('dropped');
});

test('a claim needs a citation, a real event and a real quote', () => {
  const sourceOf = (event: string) => (event === 'e1' ? { text: 'git is installed' } : undefined);
  const reasons = [
    [],
    [{ event: 'e2', quote: 'git' }],
    [{ event: 'e1', quote: 'svn' }],
    [{ event: 'e1', quote: ' ' }],
  ].map((citations) => checkClaim({ text: 'git is installed', citations }, sourceOf));
  expect(reasons).toMatchObject(
    ['no_citation', 'unknown_event', 'quote_not_found', 'quote_not_found'].map((reason) => ({ reason })),
  );
});

test('a summary without citations is checked against the nearest sentences', () => {
  const originals = [{ event: 'm4', text: 'git version 2.39.5\nbash: curl: command not found' }];
  expect(checkUncited('- curl 8.0.1 is installed.\n- git is version 2.39.5\n- Redis runs.', originals)).toMatchObject([
    { verdict: 'unsupported', unseen: [{ word: '8.0.1' }], nearest: { quote: 'bash: curl: command not found' } },
    { verdict: 'supported' },
    { verdict: 'unsupported', unseen: [{ word: 'redis' }] },
  ]);
});
