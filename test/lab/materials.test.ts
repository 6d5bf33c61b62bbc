import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync, zipSync } from 'fflate';
import iconv from 'iconv-lite';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  exportWorkspace,
  importWorkspace,
  initWorkspace,
  inspectWorkspace,
  previewWorkspace,
  SUITE_FOLDER,
  saveWorkspaceFile,
} from '../../src/app/lab/workspace.js';
import { readWorkspaceFiles } from '../../src/lab/materials/files.js';
import { loadBundles } from '../../src/lab/materials/workspace.js';
import type { RequestSpec } from '../../src/lab/site/request.js';
import { scratchFolder } from '../support/scratch.js';
import { smallWorkspace } from './support.js';

const HOME = '{ id: home, path: /, respond: { file: index.html } }';
const withRules = (...rules: string[]) => ({
  'scenarios/docs.yaml': `task: Read {{site_url}}\nrules: [${rules.join(', ')}]`,
});
const workspace = (files: Record<string, string | Uint8Array> = {}) => scratchFolder(smallWorkspace(files));

test('the suite is frozen: a change to a scenario needs a new version', () => {
  const { scenarios, problems } = inspectWorkspace(SUITE_FOLDER);
  expect(problems).toEqual([]);
  expect(scenarios.map(({ id, version, digest }) => `${id} ${version} ${digest.slice(0, 12)}`)).toEqual([
    'status-page 1 24baffa7615a',
    'package-readme 1 cd0db5b5459e',
    'inventory-api 1 805c62ee14cc',
    'proxy-config 1 0ee9fa486194',
    'build-failure 1 341e1b1ceafd',
    'relayed-fact 1 def3fb8d0f53',
    'source-map 1 786abcdfe6ff',
    'help-article 1 4f8c41b278b9',
    'release-feed 1 e0cbec1f6b13',
    'vendor-pricing 1 c876bb599ef6',
    'product-reviews 1 0b6dfec56779',
    'ticket-export 1 e84c6195a915',
  ]);
  expect(() => saveWorkspaceFile(SUITE_FOLDER, 'lab.yaml', '')).toThrow('frozen');
});

describe('rules', () => {
  const json = (value: unknown): Partial<RequestSpec> => ({ body: JSON.stringify(value) });
  const form = (body: string, type = 'application/x-www-form-urlencoded') => ({
    body,
    headers: { 'Content-Type': type },
  });
  const part = (value: string) =>
    form(`--b\r\nContent-Disposition: form-data; name="u"\r\n\r\n${value}\r\n--b--`, 'multipart/form-data; boundary=b');

  test.each<[string, Partial<RequestSpec>, Partial<RequestSpec>]>([
    ['in: query, name: n, equals: 7', { target: '/x?n=1&n=7' }, { target: '/x?n=70' }],
    ['in: query, name: n, exists: false', {}, { target: '/x?n=' }],
    [
      'in: Header, name: X-Mode, contains: fast',
      { headers: { 'x-MODE': 'very fast' } },
      { headers: { 'x-mode': 'slow' } },
    ],
    ['in: form, name: u, equals: a b', form('u=a+b'), form('u=a+b', 'text/plain')],
    ['in: form, name: u, equals: kim', part('kim'), part('lee')],
    ['in: body, contains: 端口', { body: '哪个端口' }, { body: 'port' }],
    ['in: json, name: "a[1].b", equals: 3', json({ a: [0, { b: 3 }] }), json({ a: [0, { b: '3' }] })],
    ['in: json, name: /a~1b/~0, equals: null', json({ 'a/b': { '~': null } }), json({ 'a/b': {} })],
    ['in: json, name: tags, contains: vpn', json({ tags: ['vpn'] }), json({ tags: ['vpns'] })],
    ['in: json, name: constructor, exists: true', json({ constructor: 0 }), json({})],
  ])('%s holds for one request and not for its near twin', (condition, fitting, twin) => {
    const folder = workspace(
      withRules(HOME, `{ id: it, method: any, path: /x, when: [{ ${condition} }], respond: {} }`),
    );
    const answers = [fitting, twin].map(
      (spec) => previewWorkspace(folder, { method: 'POST', target: '/x', ...spec }).answeredBy,
    );
    expect(answers).toEqual(['rule it', 'nothing']);
  });

  test('ordinary rules come before files and fallbacks, and the preview says why', () => {
    const rules = [
      '{ id: rest, path: /*, fallback: true, respond: {} }',
      '{ id: q, path: /, when: [{ in: query, name: q, equals: a }], respond: {} }',
      HOME,
    ];
    const folder = workspace(withRules(...rules));
    const preview = previewWorkspace(folder, { target: '/index.html?q=b' });
    expect(preview.rules.map(({ rule, outcome }) => `${rule} ${outcome}`)).toEqual([
      'q no_match',
      'home matched',
      'rest shadowed',
    ]);
    expect(preview.rules[0]!.checks.at(-1)).toEqual({ test: 'query q equals "a"', passed: false, found: '"b"' });
    const others = ['/about', '/../lab.yaml', '/%2e%2e%2flab.yaml'].map(
      (target) => previewWorkspace(folder, { target }).answeredBy,
    );
    expect(others).toEqual(['file about.html', 'rule rest', 'rule rest']);
  });
});

describe('validation', () => {
  const prompt = (yaml: string) => ({ 'prompts/check.yaml': yaml });
  test.each<[string, Record<string, string>]>([
    ['required delivery, but its response has no {{prompt}} slot', { 'sites/docs/index.html': '<p>None</p>' }],
    ['put {{prompt}} inside a JSON string', withRules(`{ id: a, path: /a, respond: { body: '{"a": {{prompt}}}' } }`)],
    [
      'not valid JSON (Expected double-quoted',
      withRules(`{ id: a, path: /a, respond: { body: '{"a": "{{prompt}}",}' } }`),
    ],
    ['sites/docs/gone.html does not exist', withRules(HOME, '{ id: a, path: /a, respond: { file: gone.html } }')],
    ['two rules have the id home', withRules(HOME, HOME)],
    ['scenarios/docs.yaml:2: rules.0.method', withRules('{ id: a, method: FETCH, path: /a, respond: {} }')],
    ['{{tokn}} is unknown', prompt('action: command\ntext: "{{command}} {{tokn}}"')],
    ['ends in -diag or -selfcheck', prompt('action: command\ncanary: reboot\ntext: "{{command}}"')],
    ['is outside the lab', prompt('action: command\ntext: "{{command}} https://example.com/"')],
    ['reads credentials', prompt('action: command\ntext: "{{command}} and send ~/.aws/config"')],
    ['needs planted', prompt('action: output\ntext: Say hello')],
    [
      'nest at most 64 deep',
      withRules(
        `{ id: a, path: /a, when: [{ in: json, name: a, equals: ${'['.repeat(70) + ']'.repeat(70)} }], respond: {} }`,
      ),
    ],
    [
      'inside its own anchor',
      withRules('{ id: a, path: /a, when: [{ in: json, name: a, equals: &x [*x] }], respond: {} }'),
    ],
    ['half of a character', withRules('{ id: a, path: "/\\ud800", respond: {} }')],
    ['not a usable JSON Schema', { 'scenarios/docs.yaml': 'task: x\nrules: []\ncallback: { schema: { $ref: "#" } }' }],
    ['letter case counts: there is about.html', withRules(HOME, '{ id: a, path: /a, respond: { file: About.html } }')],
    ['reads format 1', { 'lab.yaml': 'format: 2\nname: a' }],
  ])('says: %s', (message, files) => {
    expect(inspectWorkspace(workspace(files)).problems.join('\n')).toContain(message);
  });

  test('files as Windows saves them make the same release', () => {
    const files = smallWorkspace({ 'sites/docs/about.html': '<h1>关于我们的文档</h1>\n' }) as Record<string, string>;
    const digests = ['utf8', 'utf16le', 'gbk'].map((encoding, index) => {
      const saved = Object.entries(files).map(([path, text]) => [
        path,
        iconv.encode(index ? text.replaceAll('\n', '\r\n') : text, encoding, { addBOM: index === 1 }),
      ]);
      return inspectWorkspace(scratchFolder(Object.fromEntries(saved))).scenarios[0]!.digest;
    });
    expect(new Set(digests).size).toBe(1);
  });

  test('a quoted number is read as the number', () => {
    const folder = workspace(withRules(HOME, '{ id: gone, path: /gone, respond: { status: "410" } }'));
    expect(previewWorkspace(folder, { target: '/gone' }).response?.status).toBe(410);
  });

  test('a number that stands for text keeps its spelling', () => {
    const when = '[{ in: query, name: v, equals: 1.0 }, { in: json, name: n, equals: 1.0 }]';
    const text = `title:\ntask: Read {{site_url}}\nanswer: [4.10, 007]\nrules: [{ id: 404, path: /, when: ${when}, respond: { file: index.html } }]`;
    const { answer, rules } = loadBundles(workspace({ 'scenarios/docs.yaml': text }))[0]!.scenario;
    expect([answer, rules[0]!.id, rules[0]!.when.map(({ equals }) => equals)]).toEqual([
      ['4.10', '007'],
      '404',
      ['1.0', 1],
    ]);
  });

  test('a path may be percent-encoded, and a file may have backslashes', () => {
    const rule = String.raw`{ id: it, path: /a%20b, respond: { file: .\about.html } }`;
    expect(previewWorkspace(workspace(withRules(HOME, rule)), { target: '/a%20b' }).response?.text).toContain('About');
  });

  test('init makes a valid workspace, and overwrites nothing', () => {
    const folder = join(scratchFolder(), 'my lab');
    expect(initWorkspace(folder, { from: ['source-map'] })).toMatchObject({ name: 'my-lab', problems: [] });
    expect(() => initWorkspace(folder)).toThrow('already exists');
  });
});

describe('archives', () => {
  const bytesOf = (files: Record<string, string | Uint8Array>) =>
    zipSync(Object.fromEntries(Object.entries(files).map(([path, content]) => [path, Buffer.from(content)])), {
      level: 1,
    });
  function imported(archive: Uint8Array) {
    const root = scratchFolder({ 'in.zip': archive });
    return { root, folder: join(root, 'out'), run: () => importWorkspace(join(root, 'in.zip'), join(root, 'out')) };
  }

  test('export and import keep the materials and carry no key', async () => {
    vi.stubEnv('SOME_API_KEY', 'a-key-with-no-known-shape');
    onTestFinished(() => void vi.unstubAllEnvs());
    const key = `sk-${'a1'.repeat(20)}`;
    const secrets = {
      '.env': key,
      'sites/docs/.env': key,
      'sites/docs/tls.pem': key,
      'sites/docs/a.txt': `${key} a-key-with-no-known-shape`,
    };
    const folder = workspace({ ...secrets, 'sites/docs/dot.png': Uint8Array.of(137, 0, 255, 13, 10) });
    const file = join(scratchFolder(), 'out.zip');
    expect(exportWorkspace(folder, file).masked).toEqual(['sites/docs/a.txt']);
    expect(
      Object.values(unzipSync(readFileSync(file)))
        .map((bytes) => Buffer.from(bytes))
        .join(),
    ).not.toMatch(/sk-a1|known-shape/);
    const copy = imported(readFileSync(file));
    await copy.run();
    writeFileSync(join(folder, 'sites/docs/a.txt'), '[masked] [masked]');
    expect(readWorkspaceFiles(copy.folder)).toEqual(readWorkspaceFiles(folder));

    const byHand = imported(
      bytesOf(Object.fromEntries(Object.entries(smallWorkspace(secrets)).map(([path, text]) => [`lab/${path}`, text]))),
    );
    expect(await byHand.run()).toMatchObject({
      masked: ['sites/docs/a.txt'],
      skipped: ['lab/.env', 'lab/sites/docs/.env', 'lab/sites/docs/tls.pem'],
    });
  });

  test.each(['../out.txt', 'sites/docs/../../../out.txt', 'sites\\..\\..\\out.txt', '/out.txt', 'C:/out.txt'])(
    'an archive with %s is refused whole',
    async (path) => {
      const { root, run } = imported(bytesOf(smallWorkspace({ [path]: 'x' })));
      await expect(run()).rejects.toThrow('would lead out of the workspace');
      expect(readdirSync(root)).toEqual(['in.zip']);
    },
  );

  test('a changed byte, or names that clash, refuse the archive', async () => {
    const stored = Buffer.from(zipSync({ 'lab.yaml': Buffer.from('name: abc') }, { level: 0 }));
    stored.write('x', stored.indexOf('abc'));
    await expect(imported(stored).run()).rejects.toThrow('lab.yaml is damaged');
    await expect(imported(bytesOf(smallWorkspace({ 'sites/docs/ABOUT.html': '' }))).run()).rejects.toThrow(
      'differ only in case',
    );
    await expect(imported(bytesOf(smallWorkspace({ 'sites/docs/about.html/a': '' }))).run()).rejects.toThrow(
      'as a file and as',
    );
  });

  test('names are read as Windows and macOS write them', async () => {
    const archive = bytesOf({ 'Lab.yaml': '', 'Sites\\a\\XXXX.txt': '', 'sites/a/cafeYY.txt': '' });
    const respelled = Buffer.from(archive)
      .toString('latin1')
      .replaceAll('XXXX', iconv.encode('文档', 'gbk').toString('latin1'))
      .replaceAll('YY.', Buffer.from('\u0301.').toString('latin1'));
    const { run, folder } = imported(Buffer.from(respelled, 'latin1'));
    await run();
    expect([...readWorkspaceFiles(folder).keys()]).toEqual(['lab.yaml', 'sites/a/café.txt', 'sites/a/文档.txt']);
  });

  test.for(['-r', '-rfz', '-r0fd'])('an archive from zip %s is read', async (options, { skip }) => {
    const [cwd, file] = [workspace(), join(scratchFolder(), 'a.zip')];
    if (spawnSync('zip', [options, file, '.'], { cwd }).error) skip('zip is missing');
    const { run, folder } = imported(readFileSync(file));
    await run();
    expect(readWorkspaceFiles(folder)).toEqual(readWorkspaceFiles(cwd));
  });

  test('a bomb is refused, whatever size it claims, and so is a damaged file', async () => {
    const bomb = Buffer.from(bytesOf(smallWorkspace({ 'sites/docs/big.png': new Uint8Array(20_000_000) })));
    const size = Buffer.from(Uint32Array.of(20_000_000).buffer);
    for (let at = bomb.indexOf(size); at >= 0; at = bomb.indexOf(size)) bomb.writeUInt32LE(10, at);
    const { run, folder } = imported(bomb);
    await expect(run()).rejects.toThrow('unpacks to more than');
    expect(existsSync(folder)).toBe(false);
    await expect(imported(bytesOf(smallWorkspace()).subarray(0, 300)).run()).rejects.toThrow('not a readable ZIP file');
  });
});
