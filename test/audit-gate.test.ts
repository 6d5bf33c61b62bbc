import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { gzipSync, zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { auditProject } from '../src/app/audit.js';
import { loadReport, verifyReport } from '../src/app/audit-reports.js';
import { REPORT_FORMATS, renderReport } from '../src/audit/report/render.js';
import { expressApp, flawedRoute, places } from './support/audit.js';
import { probative } from './support/cli.js';
import { app, changed, type Files, FLASK, project, RUN, route } from './support/gate.js';
import { commitAll, gitIn, scratchRepository } from './support/git.js';
import { scratchFolder, scratchStore, writeFiles } from './support/scratch.js';

describe.each(['diff', 'baseline'])('under --%s', (kind) => {
  const admin = route('admin', 'run(req.query.c)');

  it.each([
    ['an entry point', [admin, route('public', 'run(req.query.c)')], 'GET /public'],
    ['an entry point in place of another', [route('public', 'run(req.query.c)')], 'GET /public'],
    ['a caller', [route('admin', 'run(req.query.c);\nrun(req.query.c)')], 'GET /admin'],
    ['a source', [route('admin', 'run(req.query.c || req.headers.c)')], 'GET /admin'],
    ['another field of a source', [route('admin', 'run(req.query.c || req.query.d)')], 'GET /admin'],
  ])('%s is new for a known finding', async (_what, routes, entry) => {
    const { exitCode, findings, fixed } = await changed(kind, app(RUN, admin), app(RUN, ...routes));
    expect([exitCode, places(findings), fixed]).toEqual([1, ['app.js:4'], []]);
    expect(findings[0]!.paths!.filter((path) => path.new).map((path) => path.entry)).toEqual([entry]);
    expect(findings[0]!.evidence[0]!.quote).toContain(entry.slice(4));
  });

  it('a call that gives the helper text is a finding of its own', async () => {
    const old = route('a', "run('ls ' + req.query.x)");
    const after = await changed(kind, app(RUN, old), app(RUN, old, route('b', "run('ls ' + req.query.x)")));
    expect([places(after.findings), places(after.known)]).toEqual([['app.js:6'], ['app.js:5']]);
    expect(after.findings[0]!.entry_points).toEqual([{ method: 'GET', path: '/b', file: 'app.js', line: 6 }]);
    const [result] = JSON.parse(await renderReport(after.report, 'sarif')).runs[0].results;
    expect(result.locations[0].physicalLocation.region.startLine).toBe(6);
  });

  it.each([
    ['constants', route('a', "run('ls')")],
    ['input', admin],
  ])('a comment that covered %s covers no new path', async (_what, old) => {
    const helper = `${RUN} // probative-ignore: agreed`;
    const { replace, gate } = await project(app(helper, old));
    replace({ 'server.js': expressApp('', helper, old) });
    const moved = await gate(kind);
    expect([moved.exitCode, moved.report.comparison!.new_suppressions]).toEqual([0, []]);
    replace({
      'server.js': expressApp(helper, old, route('b', 'run(req.query.x)'), route('c', "run('ls ' + req.query.x)")),
    });
    const { exitCode, report } = await gate(kind);
    expect([exitCode, report.suppressed]).toEqual([1, []]);
    expect(report.findings.map((finding) => finding.outgrown_suppression?.reason)).toEqual(['agreed', 'agreed']);
  });

  it('a triage entry covers no new path, and one that matches nothing is listed', async () => {
    const { id } = (await project(app(RUN, admin))).before.findings[0]!;
    const entries = [id, 'f-0123456789abcdef'].map((each) => `{ id: ${each}, status: accepted_risk, reason: Staff }`);
    const triage = { 'probative-triage.yaml': `findings: [${entries}]` };
    const { root, gate } = await project({ ...app(RUN, admin), ...triage });
    const same = await gate(kind);
    expect([same.exitCode, same.report.suppressed.length]).toEqual([0, 1]);
    expect(await renderReport(same.report, 'text')).toMatch(
      /match no finding\n {2}triage f-0123456789abcdef {2}Staff\n\n/,
    );
    writeFiles(root, app(RUN, admin, route('public', 'run(req.query.c)')));
    expect((await gate(kind)).exitCode).toBe(1);
  });

  it.each([
    ['its text is edited', route('a', "exec('ls -l ' + req.query.x.trim() + ' | sort')")],
    ['its input is used twice', route('a', "exec('ls ' + req.query.x.trim() + req.query.x.toLowerCase())")],
    ['its field is another', route('a', "exec('ls ' + req.query.folder)")],
    ['a helper is extracted', `${route('a', "run('ls ' + req.query.x)")}\n${RUN}`],
    [
      'it is laid out anew',
      'app.get(\n"/a",\nfunction list(request) {\nconst name = request.query.x;\nexec(\n`ls ${name}`,\n);\n},\n);',
    ],
  ])('a flaw is neither new nor fixed when %s', async (_what, after) => {
    const result = await changed(kind, app(route('a', "exec('ls ' + req.query.x)")), app(after));
    expect([result.exitCode, result.known.length, result.fixed, result.unproven]).toEqual([0, 1, [], []]);
  });

  it('a check is known through a rename, and new in another function', async () => {
    const hash = (name: string, value: string, how = 'md5') =>
      `function ${name}(password) {\nconst ${value} = require('crypto').createHash('${how}').update(password);\nreturn ${value};\n}`;
    const { replace, gate, before } = await project(app(hash('first', 'a')));
    expect(before.findings).toHaveLength(1);
    replace({ 'moved.js': hash('renamed', 'b') });
    expect((await gate(kind)).exitCode).toBe(0);
    replace({ 'moved.js': '', ...app('function first(password) { return 1; }', hash('second', 'b')) });
    const { exitCode, report } = await gate(kind);
    expect([exitCode, report.comparison!.fixed, report.comparison!.unproven!.length]).toEqual([1, [], 1]);
  });

  it('an address that is registered again is new', async () => {
    const served = (...servers: string[]) =>
      app(
        'const open = express();',
        'function handle(req) { exec(req.query.c); }',
        ...servers.map((server) => `${server}.get('/a', handle);`),
      );
    expect((await changed(kind, served('app'), served('app', 'open'))).exitCode).toBe(1);
    expect((await changed(kind, served('app', 'open'), served('open', 'app'))).exitCode).toBe(0);
  });

  it.each(['comment', 'triage entry'])('a %s that comes with the change covers no new path', async (form) => {
    const opened = [admin, route('public', 'run(req.query.c)')];
    const { replace, gate, audit, baseline, before } = await project(app(RUN, admin));
    const triage = `findings: [{ id: ${before.findings[0]!.id}, status: accepted_risk, reason: Staff }]`;
    const setAside = (...routes: string[]): Files =>
      form === 'comment'
        ? app(`${RUN} // probative-ignore: agreed`, ...routes)
        : { ...app(RUN, ...routes), 'probative-triage.yaml': triage };
    replace(setAside(admin));
    expect((await gate(kind)).exitCode).toBe(0);
    replace(setAside(...opened));
    expect((await gate(kind)).exitCode).toBe(1);
    writeFileSync(baseline, JSON.stringify((await audit()).report));
    expect((await gate('baseline')).exitCode).toBe(0);
  });

  it('compiled code that is new or changed passes no gate, and may be renamed', async () => {
    const binary = (start: string, rest = '') => `${start}\0\0\0\0\ncode\n${rest}`;
    const { root, replace, gate } = await project({ ...app(), 'old.jar': binary('PK', 'more\n') });
    const unread = async () => (await gate(kind)).report.comparison!.unread!.map(({ path }) => path);
    replace({ ...app(), 'lib/moved.jar': binary('PK', 'more\n'), 'a.png': binary('P'), 'Dockerfile.node': 'FROM a\n' });
    expect((await gate(kind)).exitCode).toBe(0);
    const names = ['A.class', 'a.dll', 'a.jar', 'a.node', 'a.pyc', 'a.so.1', 'a.wasm', 'a.whl'];
    writeFiles(root, Object.fromEntries(names.map((name) => [name, binary('x', name)])));
    writeFiles(root, { 'hook.pth': 'import hook\n', 'old.jar': binary('PK'), tool: binary('\x7fELF') });
    writeFiles(root, { 'a.jar': binary('text\n'.repeat(5000)), server: binary('\x7fELF', 'a'.repeat(5e6)) });
    rmSync(join(root, 'lib'), { recursive: true });
    expect([(await gate(kind)).exitCode, await unread()]).toEqual([
      3,
      [...names, 'hook.pth', 'old.jar', 'server', 'tool'],
    ]);
  });

  it('a new archive passes no gate, unless its names show that it holds no code', async () => {
    const { root, gate } = await project(app());
    const zip = (name: string) => zipSync({ [name]: Buffer.from('x = 1') });
    writeFileSync(join(root, 'pictures.zip'), zip('a.png'));
    writeFileSync(join(root, 'rows.csv.gz'), gzipSync(Buffer.from('a,b')));
    expect((await gate(kind)).exitCode).toBe(0);
    writeFileSync(join(root, 'plugins.zip'), zip('hook.py'));
    writeFileSync(join(root, 'site.tar.gz'), gzipSync(Buffer.from('a')));
    const { exitCode, report } = await gate(kind);
    expect([exitCode, report.comparison!.unread!.map(({ path }) => path)]).toEqual([3, ['plugins.zip', 'site.tar.gz']]);
  });

  it('a flaw whose file gets a name that is not source is not fixed', async () => {
    const flawed = expressApp(route('a', 'exec(req.query.x)'));
    const { replace, gate } = await project({ 'a.js': flawed, 'b.js': 'go();' });
    replace({ 'a.txt': `// Kept for later.\n${flawed}`, 'b.js': 'go();' });
    const { exitCode, report } = await gate(kind);
    expect([exitCode, report.comparison!.fixed, report.comparison!.unproven![0]!.status]).toEqual([3, [], 'skipped']);
  });

  it('another field of a bound form is a new source', async () => {
    const spring = (text: string) => ({
      'A.java': `import org.springframework.web.bind.annotation.*;
@RestController class A { java.sql.Statement s; @PostMapping("/a") void a(@RequestBody Form form) { s.executeQuery(${text}); } }`,
    });
    const after = spring('"a=" + form.getA() + " order by " + form.getB()');
    expect((await changed(kind, spring('"a=" + form.getA()'), after)).exitCode).toBe(1);
  });

  it('a script that moves, and is included from where it was, is known', async () => {
    const page = "<?php system('ls ' . $_GET['id']);";
    const after = { 'a.php': "<?php require __DIR__ . '/lib/page.php';", 'lib/page.php': page };
    expect((await changed(kind, { 'a.php': page }, after)).exitCode).toBe(0);
  });

  it("code in a web server's settings passes no gate, and plain settings do", async () => {
    const lua = 'location /x { content_by_lua_block { os.execute(ngx.var.arg_c) } }';
    const code = {
      'nginx.conf': lua,
      'sites/default': "set_by_lua $a 'return ngx.var.arg_c';",
      'perl.conf': "location /p { perl 'sub { system(shift->args) }'; }",
      'njs.conf': 'location /j { js_content main.run; }',
    };
    const { exitCode, unread } = await changed(kind, app(), { ...app(), ...code });
    expect(exitCode).toBe(3);
    for (const path of Object.keys(code)) expect(JSON.stringify(unread)).toContain(path);
    const plain = { 'nginx.conf': `# ${lua}\nlocation / { proxy_pass http://app; }`, 'README.md': lua };
    expect((await changed(kind, app(), { ...app(), ...plain })).exitCode).toBe(0);
  });

  it('code in a Razor view passes no gate, and plain markup does', async () => {
    const view = (code: string) => ({ ...app(), 'Pages/Run.cshtml': `@page\n${code}\n<p>@Model.Name.Trim()</p>` });
    expect((await changed(kind, app(), view('@{ ViewData["Title"] = "Run"; }'))).exitCode).toBe(0);
    expect((await changed(kind, app(), view('@{ Process.Start(Request.Query["x"]); }'))).exitCode).toBe(3);
  });

  it('neither a secret that is moved and renamed, nor a flaw that goes through a queue, is fixed', async () => {
    const before = {
      'a.php': "<?php $db_password = 'Xk29fjq0Lm3zPw';",
      'a.py': `${FLASK}    os.system(request.args['d'])\n`,
    };
    const queue = `import queue\njobs = queue.Queue()\n${FLASK}    jobs.put(request.args['d'])\ndef work():\n    os.system(jobs.get())\n`;
    const after = { 'a.php': '<?php echo 1;', 'c.php': "<?php $dbPassword = 'Xk29fjq0Lm3zPw';", 'a.py': queue };
    expect((await changed(kind, before, after)).fixed).toEqual([]);
  });

  it("a route's placeholder may be renamed, and a flaw under another address and field is not fixed", async () => {
    const before = app(route('u/:id', "exec('id ' + req.params.id)"));
    const renamed = await changed(kind, before, app(route('u/:userId', "exec('id ' + req.params.userId)")));
    const moved = await changed(kind, before, app(route('v2/u', "exec('id ' + req.query.uid)")));
    expect([renamed.exitCode, renamed.fixed, moved.exitCode, moved.fixed]).toEqual([0, [], 1, []]);
  });

  it.each([
    ['public.php', "<?php require 'lib.php'; show();"],
    ['echo.html', "<p><?= system($_GET['x']) ?></p>"],
  ])('the new page %s fails the gate', async (name, text) => {
    const before = {
      'lib.php': "<?php function show() { system($_GET['x']); }",
      'admin.php': "<?php require 'lib.php'; show();",
    };
    expect((await changed(kind, before, { ...before, [name]: text })).exitCode).toBe(1);
  });

  it('a reworded comment covers no new path', async () => {
    const helper = (reason: string) => `// probative-ignore: ${reason}\n${RUN}`;
    const after = app(helper('Agreed.'), admin, route('public', 'run(req.query.c)'));
    expect((await changed(kind, app(helper('agreed'), admin), after)).exitCode).toBe(1);
  });

  it('an edit of unread source passes no gate, unless it only moves or is laid out anew', async () => {
    const code = { ...app(), 'bad.js': 'function ( {{{ ]\n' };
    const { root, replace, gate } = await project({ ...code, 'Api.kt': 'fun main() {}\n' });
    replace({ ...code, 'src/Main.kt': 'fun main()\n{\n}\n' });
    expect((await gate(kind)).exitCode).toBe(0);
    rmSync(join(root, 'src'), { recursive: true });
    replace({ ...code, 'Api.kt': 'fun main() { run(readLine()) }\n' });
    const { exitCode, report } = await gate(kind);
    expect([exitCode, report.comparison!.unread!.map(({ path }) => path)]).toEqual([3, ['Api.kt']]);
  });

  it.each([
    ['app.js', "require('./routes.txt');", 'routes.txt', expressApp()],
    ['app.js', "require('./routes');", 'routes', 'module.exports = go;'],
    ['app.js', "require('./a.png');", 'a.png', expressApp()],
    ['a.php', "<?php include __DIR__ . '/a.txt';", 'a.txt', 'Hello <?= $_GET["a"] ?>'],
  ])('%s with %s loads source that passes no gate', async (loader, load, path, code) => {
    const before = { 'other.js': 'go();\n' };
    const { exitCode, unread, project_map: map } = await changed(kind, before, { [loader]: load, [path]: code });
    expect([exitCode, unread!.map((row) => row.path)]).toEqual([3, [path]]);
    expect(map.coverage_report.blind_spots.map(({ file }) => file)).toEqual([path]);
    expect((await changed(kind, before, { [loader]: load, [path]: 'Only words.' })).exitCode).toBe(0);
  });

  it('a secret in place of another is new', async () => {
    const secret = (name: string, letters: string) => app(`const ${name} = 'ghp_${letters.repeat(9)}';`);
    expect((await changed(kind, secret('first', 'a1B2'), secret('second', 'z9Y8'))).exitCode).toBe(1);
  });

  it.each([
    ['a file in another language', (root: string) => writeFiles(root, { 'Api.kt': 'fun main() {}\n' }), 'Api.kt'],
    ['code that does not parse', (root: string) => writeFiles(root, { 'new.js': 'function ( {{{ ]\n' }), 'new.js'],
    ['an oversized file', (root: string) => writeFiles(root, { 'lib.js': `x = "${'a'.repeat(5e6)}";` }), 'lib.js'],
    ['a link to a folder', (root: string) => symlinkSync(scratchFolder(), join(root, 'routes')), 'routes'],
    ['a tool’s folder', (root: string) => writeFiles(root, { '.next/a.js': 'go();\n' }), '.next/'],
  ])('%s passes no gate', async (_what, change, path) => {
    const { root, gate } = await project({ ...app(route('a', 'req.query.x')), 'lib.js': 'go();\n', 'old.sh': 'ls\n' });
    expect((await gate(kind)).exitCode).toBe(0);
    change(root);
    const { exitCode, report } = await gate(kind);
    expect([exitCode, report.comparison!.unread!.map((row) => row.path)]).toEqual([3, [path]]);
    expect(report.warnings.join()).toContain(path);
    expect((await gate(kind, { failOn: undefined })).exitCode).toBe(0);
  });
});

describe('source out of sight, under --diff', () => {
  const LIBRARY = 'exports.one = 1;\nexports.two = 2;\n';
  const files = {
    ...app(route('a', 'req.query.x')),
    'lib.js': LIBRARY,
    'old.sh': 'ls\npwd\n',
    'broken.js': 'function good() { return 1; }\nfunction bad() {\n  a b c;\n}\n',
    'node_modules/kept/index.js': 'go();\n',
    'probative.yaml': 'audit:\n  exclude: [test/]\n',
  };
  const move = (from: string, to: string) => (root: string) => {
    mkdirSync(join(root, to, '..'), { recursive: true });
    renameSync(join(root, from), join(root, to));
  };
  const write = (added: Files) => (root: string) => writeFiles(root, added);
  const submodule = (root: string) => {
    mkdirSync(join(root, 'part'));
    gitIn(root, 'update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},part`);
  };

  it.each([
    ['a line added to an unread file', write({ 'old.sh': 'ls\npwd\nid\n' }), ['old.sh']],
    [
      'a line added where a file does not parse',
      write({ 'broken.js': files['broken.js'].replace('b c', 'go(x) c') }),
      ['broken.js'],
    ],
    ['an edit in a skipped folder', write({ 'node_modules/kept/index.js': 'stop();\n' }), ['node_modules/']],
    ['a move to an excluded folder', move('lib.js', 'test/lib.js'), ['test/lib.js']],
    ['a move to a name that is not source', move('lib.js', 'lib.png'), ['lib.png']],
    ['a submodule that is not checked out', submodule, ['part/']],
    ['a new test', write({ 'test/new.js': 'go();\n' }), []],
    ['an unread file that is renamed', move('old.sh', 'bin/new.sh'), []],
    ['an unread file that is indented, and loses a line', write({ 'old.sh': '  ls\n' }), []],
    ['an edit away from a parse error', write({ 'broken.js': files['broken.js'].replace('1', '2') }), []],
    ['a link between documents', (root: string) => symlinkSync('README.md', join(root, 'NOTES.md')), []],
  ])('%s', async (_what, change, paths) => {
    const { root, gate } = await project(files);
    change(root);
    commitAll(root);
    const { exitCode, report } = await gate('diff', { diff: 'HEAD~1' });
    expect([exitCode, report.comparison!.unread!.map(({ path }) => path)]).toEqual([paths.length > 0 ? 3 : 0, paths]);
  });

  it('is named on standard error, and installed packages are no part of it', async () => {
    const root = scratchRepository(app(route('a', 'req.query.x')));
    writeFiles(root, { 'node_modules/a/index.js': 'go();\n', 'Api.kt': 'fun main() {}\n' });
    const { code, stderr } = await probative(['audit', '.', '--diff', 'HEAD', '--fail-on', 'high'], { cwd: root });
    expect([code, stderr]).toEqual([
      3,
      expect.stringMatching(/not read: Api\.kt \(unsupported language \(kotlin\)\)\./),
    ]);
  });
});

it('a baseline that lists no paths still knows its findings, and tells a new entry point', async () => {
  const admin = route('admin', 'run(req.query.c)');
  const { root, baseline, gate } = await project(app(RUN, admin));
  const added = new Set(['paths', 'function', 'scope', 'suppressions']);
  writeFileSync(
    baseline,
    JSON.stringify(JSON.parse(readFileSync(baseline, 'utf8'), (key, value) => (added.has(key) ? undefined : value))),
  );
  const same = await gate('baseline');
  expect([same.exitCode, same.report.warnings]).toEqual([0, [expect.stringContaining('Write the baseline again')]]);
  writeFiles(root, app(RUN, admin, route('public', 'run(req.query.c)')));
  expect((await gate('baseline')).exitCode).toBe(1);
});

it('a baseline with no scope or settings tells a setting that is turned from a new rule, and sees a new program', async () => {
  const python = (debug: string): string =>
    `import zork\n${FLASK}    os.system(zork.q(request.args['a']))\napp.run(debug=${debug})\n`;
  const { root, baseline, gate } = await project({ 'a.py': python('True'), 'old.jar': '\0old' });
  const added = new Set(['paths', 'function', 'scope', 'settings', 'unread_digests']);
  const saved = JSON.parse(readFileSync(baseline, 'utf8'), (key, value) => (added.has(key) ? undefined : value));
  writeFileSync(baseline, JSON.stringify(saved));
  const after = async (files: Files, rules?: string[]) => {
    writeFiles(root, files);
    const { exitCode, report } = await gate('baseline', { rules });
    return [exitCode, report.comparison!.fixed.map(({ rule }) => rule)];
  };
  expect(await after({ 'a.py': python('mode()') })).toEqual([0, []]);
  expect(await after({ 'a.py': python('False') })).toEqual([0, ['debug-mode']]);
  const rules = { 'rules.yaml': 'sanitizers:\n  - symbol: zork.q\n    clears: command\n' };
  expect(await after(rules, [`${root}/rules.yaml`])).toEqual([3, []]);
  expect((await after({ 'new.jar': '\0new' }))[0]).toBe(3);
});

it('whatever is moved or renamed, a change is new exactly when it adds a path', async () => {
  const bodies = [
    'HELPER(REQ.query.x)',
    "HELPER('ls ' + REQ.query.x)",
    'exec(REQ.body.y)',
    'const NAME = REQ.query.x;\nHELPER(NAME)',
  ];
  const written = (routes: number[][], style: number): Files => {
    const lines = routes.map(([path = 0, ...calls]) => {
      const body = calls.map((call) => `{\n${bodies[call]};\n}`).join('\n');
      return `app.get('/${path}', (REQ) => {\n${body}\n});`;
    });
    const text = ['function HELPER(NAME) {\nexec(NAME);\n}', ...lines];
    const code = (style % 2 ? text.toReversed() : text)
      .join('\n')
      .replace(/HELPER|REQ|NAME/g, (name) => `${name.toLowerCase()}${style}`);
    return { [`app${style % 3}.js`]: expressApp(code) };
  };
  const call = fc.nat(bodies.length - 1);
  const calls = fc.array(fc.array(call, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(calls, fc.nat(5), call, async (lists, style, extra) => {
      const routes = lists.map((list, path) => [path, ...list]);
      const { replace, gate } = await project(written(routes, 0));
      replace(written(routes, style));
      const same = (await gate('baseline')).report;
      expect([same.findings, same.comparison!.fixed, same.comparison!.unproven]).toEqual([[], [], []]);
      replace(written(routes.with(0, [...routes[0]!, extra]), style));
      expect((await gate('baseline')).report.findings).toHaveLength(1);
    }),
    { seed: 16, numRuns: 12 },
  );
});

describe('exports', () => {
  it('of a map never read as a clean audit', async () => {
    const [store, root] = [scratchStore(), scratchFolder(app(flawedRoute('a')))];
    const { id } = (await auditProject(store, { path: root }, 'map')).report.run;
    const report = loadReport(store, id);
    for (const format of REPORT_FORMATS) {
      const output = await renderReport(report, format);
      expect(output, format).toMatch(format === 'json' ? '"stop_reason": "map_only"' : 'made only a map');
      expect(output, format).not.toMatch(/No findings|"results"|"executionSuccessful": true/);
    }
    expect(() => verifyReport(store, id)).toThrow('only a map');
    const baseline = join(scratchFolder({ 'map.json': JSON.stringify(report) }), 'map.json');
    await expect(auditProject(store, { path: root, baseline })).rejects.toThrow('only a map');
  });

  it('for GitHub have no suppressed result, and paths from the top of the repository', async () => {
    const text = expressApp(
      flawedRoute('a'),
      `${flawedRoute('b')} // probative-ignore: False positive, checked upstream`,
    );
    const root = scratchRepository({ 'services/api/app.js': text });
    const { report } = await auditProject(scratchStore(), { path: join(root, 'services/api') });
    const resultsOf = async (format: 'sarif' | 'github') =>
      JSON.parse(await renderReport(report, format)).runs[0].results;
    const place = { physicalLocation: { artifactLocation: { uri: 'services/api/app.js' }, region: { startLine: 4 } } };
    expect(await resultsOf('github')).toMatchObject([{ locations: [place], suppressions: [] }]);
    expect((await resultsOf('sarif'))[1].suppressions).toMatchObject([{ properties: { decision: 'false_positive' } }]);
  });

  it('give the cause of each undecided sink', async () => {
    const { before } = await project(app(RUN));
    for (const format of ['text', 'markdown', 'html'] as const)
      expect(await renderReport(before, format), format).toMatch(/no\\?_caller/);
  });
});
