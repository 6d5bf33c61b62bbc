import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import { auditJson, expressApp, flawedRoute, places, SHOP } from './support/audit.js';
import { probative } from './support/cli.js';
import { scratchFolder, scratchStore, writeFiles } from './support/scratch.js';

const TOKEN = `ghp_${'a1B2'.repeat(9)}`;

it('loses no sink, blind spot or manifest of a project with thousands of each', async () => {
  const numbers = Array.from({ length: 2500 }, (_, index) => index);
  const folder = scratchFolder({
    ...Object.fromEntries(numbers.map((index) => [`a/${index}.kt`, 'fun main() {}\n'])),
    'sinks.js': numbers.map((index) => `exports.run${index} = (code) => eval(code);\n`).join(''),
    'z/app.js': expressApp(flawedRoute('last')),
    'z/package.json': '{"dependencies": {"pg": "8"}}',
  });
  const { report } = await auditJson(folder);
  expect(report.sinks.filter(({ file }) => file === 'sinks.js')).toHaveLength(2500);
  expect(report.project_map.coverage_report.blind_spots.filter(({ file }) => file.endsWith('.kt'))).toHaveLength(2500);
  expect(places(report.findings)).toEqual(['z/app.js:4']);
  expect(report.project_map.tech_stack.databases).toEqual(['postgresql']);
});

describe('an audit of the example shop', () => {
  it('reports each flaw with its path, and clears each safe twin', async () => {
    const { report, code } = await auditJson(SHOP);
    expect(code).toBe(0);
    expect(report.findings.map(({ cwe, file, line }) => `${cwe} ${file}:${line}`).sort()).toEqual([
      '22 routes/help.js:12',
      '78 lib/images.js:4',
      '79 routes/help.js:22',
      '89 data/catalogue.js:7',
    ]);
    const sql = report.findings.find(({ cwe }) => cwe === 89)!;
    expect(places(sql.evidence)).toContain('routes/products.js:8');
    expect(sql.evidence.at(-1)?.quote).toBe('const { rows } = await pool.query(sql);');
    const cleared = places(report.sinks.filter(({ verdict }) => verdict === 'cleared'));
    expect(cleared).toEqual(expect.arrayContaining(['data/catalogue.js:12', 'routes/help.js:18', 'routes/help.js:26']));
  });

  it('gives each sink one verdict, and counts how each was found', async () => {
    const { sinks, project_map: map } = (await auditJson(SHOP)).report;
    expect(sinks.map(({ id }) => id)).toEqual(map.sink_inventory.map(({ id }) => id));
    expect(new Set(sinks.map(({ id }) => id)).size).toBe(map.coverage_report.sinks_found);
    expect(sinks.filter(({ reason }) => reason === '')).toEqual([]);
    expect(Object.values(map.coverage_report.engine_contributions).reduce((sum, count) => sum + count)).toBe(
      sinks.length,
    );
  });

  it('gives the same JSON apart from `run`, with the cache, without it and from another folder', async () => {
    const copy = scratchFolder();
    cpSync(SHOP, copy, { recursive: true });
    const results = [await auditJson(SHOP), await auditJson(SHOP, '--no-cache'), await auditJson(copy)];
    const [first, ...rest] = results.map(({ report }) => JSON.stringify({ ...report, run: null }));
    expect(rest).toEqual([first, first]);
    expect(readdirSync(copy).sort()).toEqual(readdirSync(SHOP).sort());
  });

  it('prints findings with a fix, then the verdicts and what it does not check', async () => {
    const { stdout, stderr, code } = await probative(['audit', SHOP, '--fail-on', 'HIGH']);
    expect(code).toBe(1);
    expect(stderr).toMatch(/^Recon .*express/m);
    expect(stdout).toMatch(
      /SQL injection {2}data\/catalogue.js:7[\s\S]*Fix: [\s\S]*CWE-89[\s\S]*4 reached[\s\S]*vulnerable dependencies/,
    );
  });

  it('maps it, with full paths and no findings', async () => {
    const map = JSON.parse((await probative(['map', SHOP, '--format', 'json'])).stdout);
    expect(Object.keys(map)).toEqual(['tech_stack', 'entry_points', 'sink_inventory', 'coverage_report', 'manifests']);
    expect(map.tech_stack).toEqual({ languages: ['javascript'], frameworks: ['express'], databases: ['postgresql'] });
    expect(map.entry_points).toContainEqual(
      expect.objectContaining({ method: 'POST', path: '/api/products/:id/thumbnail' }),
    );
    expect(JSON.stringify(map)).not.toMatch(/finding|severity|verdict|risk/);
  });

  it('is the same audit through the library', async () => {
    const { audit } = await import(new URL('../dist/index.js', import.meta.url).href);
    expect((await audit(SHOP)).findings).toEqual((await auditJson(SHOP)).report.findings);
  });
});

describe('Recon and the Orchestrator', () => {
  it('finds Django by its manifest alone, whatever the README says', async () => {
    const requirements = Buffer.from('\uFEFFDjango==5.0\r\n', 'utf16le');
    const root = scratchFolder({
      'requirements.txt': requirements,
      'README.md': 'Not Flask.',
      'site/views.py': 'x = 1\n',
    });
    const map = JSON.parse((await probative(['map', root, '--format', 'json'])).stdout);
    expect(map.tech_stack.frameworks).toEqual(['django']);
  });

  it('lists sinks once, sends a file that will not parse back, and hands Analysis the whole map', async () => {
    const root = scratchFolder({
      'app.js': expressApp(flawedRoute('a')),
      'broken.js': ')) }} class = = <<< "\neval(input ]] @@ }\n',
    });
    const { report } = await auditJson(root);
    const events = scratchStore(process.env.PROBATIVE_HOME).runs.events<any>(report.run.id);
    const dataOf = (type: string) => events.filter((event) => event.type === type).map(({ data }) => data);
    expect(dataOf('tool_call').filter(({ tool }) => tool === 'sink_inventory')).toHaveLength(1);
    expect(
      dataOf('step')
        .map(({ node }) => node)
        .join(' '),
    ).toBe('recon coverage retry coverage handoff analysis verification report');
    expect(dataOf('redispatch')[0].retries).toEqual([
      { action: 'text_search', file: 'broken.js', because: 'parse_error' },
    ]);
    expect(dataOf('analysis')[0].received).toEqual(Object.keys(report.project_map));
    expect(report.sinks).toContainEqual(expect.objectContaining({ file: 'broken.js', line: 2, verdict: 'undecided' }));
    expect(report.project_map.coverage_report.blind_spots).toContainEqual(
      expect.objectContaining({ file: 'broken.js' }),
    );
  });

  it('adds a file that the project imports from a vendored folder', async () => {
    const root = scratchFolder({
      'app.js': expressApp("const run = require('./vendor/run');", "app.get('/a', (req) => run(req.query.x));"),
      'vendor/run.js': "module.exports = (x) => require('child_process').exec(x);\n",
      'vendor/modules.txt': '',
      'vendor/unused.js': 'eval(location.hash);\n',
    });
    const { report } = await auditJson(root);
    expect(places(report.findings)).toEqual(['vendor/run.js:1']);
    expect(report.project_map.coverage_report.skipped).toEqual([{ path: 'vendor/', reason: 'vendored' }]);
  });
});

describe('awkward input', () => {
  it('finds the same flaw on the same line in every encoding', async () => {
    const code = expressApp('// 查询用户信息', flawedRoute('a'));
    const files = {
      'bom.js': `\uFEFF${code.replaceAll('\n', '\r\n')}`,
      'gbk.js': iconv.encode(code, 'gbk'),
      'latin.js': Buffer.from(expressApp('// café', flawedRoute('a')), 'latin1'),
      'wide.js': Buffer.from(`\uFEFF${code}`, 'utf16le'),
    };
    const { report } = await auditJson(scratchFolder(files));
    expect(places(report.findings)).toEqual(Object.keys(files).map((file) => `${file}:5`));
  });

  it('accounts for every file, and makes a blind spot of what it could not read', async () => {
    const root = scratchFolder({
      'app.js': expressApp(flawedRoute('a')),
      'package.json': '{ "dependencies": ',
      'huge.js': `x = "${'a'.repeat(5_000_000)}";`,
      'app.min.js': 'a(b);'.repeat(500),
      'Main.kt': 'fun main() {}\n',
      'logo.png': '',
    });
    symlinkSync(SHOP, join(root, 'elsewhere'));
    execFileSync('mkfifo', [join(root, 'pipe.js')]);
    const { report, code } = await auditJson(root);
    const coverage = report.project_map.coverage_report;
    expect(code).toBe(0);
    expect(coverage.files_scanned + coverage.files_skipped).toBe(readdirSync(root).length);
    expect(coverage.ratio).toBeLessThan(1);
    expect(Object.fromEntries(coverage.blind_spots.map(({ file, kind }) => [file, kind]))).toEqual({
      'Main.kt': 'unsupported_language',
      'app.min.js': 'minified',
      'huge.js': 'oversized',
      'package.json': 'broken_manifest',
    });
  });

  it('exits 2 for a missing path, and 3 where nothing can be analysed', async () => {
    const missing = await probative(['audit', join(SHOP, 'nowhere')]);
    expect([missing.code, missing.stdout]).toEqual([2, '']);
    expect(missing.stderr).toContain('does not exist');
    const { code, stdout } = await probative([
      'audit',
      scratchFolder({ 'main.swift': 'print(1)', 'index.html': '<p>Hello</p>' }),
    ]);
    expect(code).toBe(3);
    expect(stdout).toContain('Nothing here could be analysed');
    expect(stdout).not.toMatch(/no findings/i);
  });

  it('keeps control characters off the terminal, and secrets out of the report and the store', async () => {
    const line = `app.get('/a', (req) => exec('\u001b[2J\u202e' + req.query.x, { env: { KEY: '${TOKEN}' } }));`;
    const root = scratchFolder({ 'a\u001b[31m.js': expressApp(line) });
    const store = scratchStore();
    const { stdout, stderr } = await probative(['audit', root], { env: { PROBATIVE_HOME: store.home } });
    expect(stdout).toContain('\\u001b[2J\\u202e');
    for (const hidden of ['\u001b', '\u202e', TOKEN]) expect(stdout + stderr).not.toContain(hidden);
    const stored = store.blobs.heldBy(store.runs.list()[0]!.id).map((hash) => store.blobs.text(hash));
    expect(stored.join()).toContain('[masked]');
    expect(stored.join()).not.toContain(TOKEN);
    for (const file of readdirSync(store.home))
      expect(readFileSync(join(store.home, file)).includes(TOKEN)).toBe(false);
  });
});

describe('verify', () => {
  it('passes on the same files, and names each quote that moved, changed or went', async () => {
    const root = scratchFolder({ 'a.js': expressApp(flawedRoute('a')), 'b.js': expressApp(flawedRoute('b')) });
    const saved = join(scratchFolder(), 'report.json');
    await probative(['audit', root, '--format', 'json', '--output', saved]);
    expect((await probative(['verify', saved])).code).toBe(0);
    writeFiles(root, { 'a.js': expressApp('', flawedRoute('a')), 'b.js': expressApp() });
    const { code, stdout } = await probative(['verify', saved, '--root', root]);
    expect(code).toBe(1);
    expect(stdout).toMatch(/a\.js:4[\s\S]*now on line 5[\s\S]*b\.js:4[\s\S]*no longer has/);
  });

  it('reads nothing outside the root, and refuses what is not a report', async () => {
    const evidence = [{ file: '../private.txt', line: 1, quote: 'private' }];
    const forged = { schema_version: 1, findings: [{ id: 'f', rule: 'r', file: 'a', line: 1, evidence }] };
    const outer = scratchFolder({
      'private.txt': 'private',
      'root/r.json': JSON.stringify(forged),
      'root/other.json': '{}',
    });
    const result = await probative(['verify', 'r.json'], { cwd: join(outer, 'root') });
    expect([result.code, result.stdout]).toEqual([1, expect.stringContaining('outside the root')]);
    expect((await probative(['verify', 'other.json'], { cwd: join(outer, 'root') })).code).toBe(2);
  });
});

describe('explain', () => {
  it.each([
    ['data/catalogue.js:7', 'reported'],
    ['data/catalogue.js:12', 'cleared'],
    ['routes/products.js:8', 'on_path'],
    ['app.js:1', 'no_sink'],
  ])('says of %s: %s', async (place, status) => {
    const { stdout } = await probative(['explain', place, '--root', SHOP, '--format', 'json']);
    expect(JSON.parse(stdout).status).toBe(status);
  });

  it('names the reason that a file was skipped, and refuses a line that is not there', async () => {
    expect((await probative(['explain', 'lib/images.js:4', '--exclude', 'lib'], { cwd: SHOP })).stdout).toContain(
      'excluded by a pattern',
    );
    expect((await probative(['explain', 'app.js:900'], { cwd: SHOP })).code).toBe(2);
  });
});
