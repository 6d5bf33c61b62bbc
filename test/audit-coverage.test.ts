// What an audit reads, and that all it does not read is said.
import { describe, expect, it } from 'vitest';
import { listTree } from '../src/code/files/listing.js';
import { Snapshot } from '../src/code/files/snapshot.js';
import { diskTree } from '../src/code/files/tree.js';
import { auditJson, expressApp, flawedRoute } from './support/audit.js';
import { probative } from './support/cli.js';
import { analyse, expectMarked } from './support/engine.js';
import { scratchFolder } from './support/scratch.js';

const FLASK = `import os\nfrom flask import Flask, request\napp = Flask(__name__)\n@app.route('/a')\ndef a():\n`;
const PYTHON = `${FLASK}    os.system(request.args['d'])  # flaw: command-injection\n`;
const PHP = `<?php\nsystem($_GET['d']); // flaw: command-injection\n`;
const ROUTE = `const app = require('express')();\napp.get('/a', (req) => require('child_process').exec(req.query.d)); // flaw: command-injection\n`;

function skippedIn(files: Record<string, string>): Record<string, string> {
  const tree = diskTree(scratchFolder(files));
  return Object.fromEntries(new Snapshot(tree, listTree(tree)).skipped.map(({ path, reason }) => [path, reason]));
}

function notebook(cells: string[][], language = 'python', indent = 1): string {
  const code = cells.map((lines) => ({ cell_type: 'code', source: lines.map((line) => `${line}\n`) }));
  const prose = { cell_type: 'markdown', source: ['os.system(x) is "bad'] };
  return JSON.stringify({ cells: [prose, ...code], metadata: { kernelspec: { language } } }, null, indent);
}

describe('source by another name', () => {
  it('is read by its shebang, its opening tag or its ending', () =>
    expectMarked({
      'bin/serve': `#!/usr/bin/env -S node --no-warnings\n${ROUTE}`,
      'old.es6': ROUTE,
      'app.wsgi': PYTHON,
      'run.cgi': `#!/usr/bin/python3.12\n${PYTHON}`,
      'tools.inc': PHP,
      'shop.module': PHP,
      'page.tpl': `<h1>Files</h1>\n${PHP}`,
      'page.html': `<h1>Files</h1>\n${PHP}`,
      'page.jspx': `<jsp:root xmlns:jsp="http://java.sun.com/JSP/Page">
<jsp:directive.page import="java.io.File"/>
<jsp:scriptlet>if (1 &lt;= 2 &amp;&amp; true) {</jsp:scriptlet>
<jsp:scriptlet><![CDATA[
new File(request.getParameter("f")).delete(); // flaw: path-traversal
}]]></jsp:scriptlet>
</jsp:root>`,
      'bin/web': `#!/usr/bin/ruby\nrequire 'sinatra'\nget '/a' do\n  system(params[:d]) # flaw: command-injection\nend\n`,
    }));

  it('is a blind spot if the engine has no language for it', async () => {
    const { report } = await auditJson(
      scratchFolder({
        'app.js': expressApp(),
        'search.cgi': '#!/usr/bin/perl\nprint 1;\n',
        deploy: '#!/usr/bin/env expect\nspawn ssh\n',
        packed: `#!/usr/bin/php\n${'\0'.repeat(50)}`,
        escaped: '#!/usr/bin/python\n# coding: unicode_escape\n',
        'page.haml': '%p Hello\n',
        'server.new': 'const a = 1;\nfunction f() {}\n',
        'README.md': 'const a = 1;\nfunction f() {}\n<?php echo 1;',
        LICENSE: 'Use it freely.\n',
      }),
    );
    const { blind_spots, ratio } = report.project_map.coverage_report;
    const unread = blind_spots.filter(({ kind }) => kind === 'unsupported_language').map(({ file }) => file);
    expect(unread).toEqual(['deploy', 'page.haml', 'search.cgi', 'server.new']);
    expect(ratio).toBeLessThan(0.5);
    expect(blind_spots.filter(({ kind }) => kind === 'unreadable').map(({ file }) => file)).toEqual([
      'escaped',
      'packed',
    ]);
    expect(report.project_map.tech_stack.languages).toEqual(['javascript']);
  });

  it('a notebook has its findings on the lines of its file', async () => {
    const cells = [
      ['%pip install flask', '!ls'],
      [...FLASK.trimEnd().split('\n'), "    d = request.args['d']", '    !ls {d}', '    os.popen(d)'],
    ];
    const text = notebook(cells);
    const { report } = await auditJson(scratchFolder({ 'a.ipynb': text }));
    const quoted = report.findings.map(({ line }) => text.split('\n')[line - 1].trim());
    expect(quoted.sort()).toEqual(['"    !ls {d}\\n",', '"    os.popen(d)\\n"']);
    expect(report.project_map.coverage_report).toMatchObject({ ratio: 1, blind_spots: [] });
  });

  it.each([
    ['in another language', notebook([['x <- 1']], 'R')],
    ['with a cell in another language', notebook([['%%bash', 'ls']])],
    ['on one line', notebook([['a = 1', 'b = 2']], 'python', 0)],
    ['cut short', notebook([['a = 1']]).slice(0, -9)],
  ])('a notebook %s is a blind spot', async (_name, text) => {
    expect((await analyse({ 'a.ipynb': text })).blindSpots).toMatchObject([{ kind: 'parse_error' }]);
  });
});

describe('newer syntax', () => {
  it.each([
    [
      'a.ts',
      `export { a } from './c.json' with { type: 'json' };\nexport type * from './t';\nimport defer * as b from 'b';`,
    ],
    ['a.ts', 'interface P<in out T, out U> {}\nclass A { static accessor y = 1 }\nsql<{ a: 1 }>`a`;'],
    ['a.ts', `async function f() { for await (await using x of y) {} }\nlet a: import('a').B<string>[];`],
    ['a.jsx', `import a from 'a' assert { type: 'json' };\nconst b = <a href="x?a=1&b=2">a & b</a>;`],
    [
      'a.py',
      'class A[T: int = int, *Ts = *tuple[int], **P = [int]]: pass\ntype B[T = int] = list[T]\nlazy import json',
    ],
    ['a.go', 'package a\nfunc (a A) M[T any](x T) { b, c, d := new(1 + 2), new("a"), new([]int) }\n'],
  ])('%s parses: %s', async (path, text) => {
    expect((await analyse({ [path]: text })).blindSpots).toEqual([]);
  });

  it("Flow's annotations are passed over", async () => {
    const { blindSpots } = await expectMarked({
      'a.js': `// @flow 😀 é
import type { $Request } from 'express';
opaque type Id = string;
function run(c: ?string, o?: {| +a: Array<*> |}): void {
  require('child_process').exec(((c: any): string)); // flaw: command-injection
}
require('express')().get('/a', (req: $Request): void => run(req.query.a));`,
    });
    expect(blindSpots).toEqual([]);
  });

  it('keeps its meaning, and so does a string that looks like it', () =>
    expectMarked({
      'a.py': `def same[T = str](x: T) -> T: return x\n${FLASK}    os.system(same(request.args['d']))  # flaw: command-injection
    if 'def f[T = int]' == 'def f[T      ]':
        os.system(request.args['d'])  # cleared`,
      'a.go': `package main
import ("net/http"; "os/exec")
func main() {
  http.HandleFunc("/a", func(w http.ResponseWriter, r *http.Request) {
    given := r.FormValue("c")
    a, b, c := new(r.FormValue("a")), new(given), new(string)
    exec.Command("sh", "-c", *a).Run() // flaw: command-injection
    exec.Command("sh", "-c", *b).Run() // flaw: command-injection
    exec.Command("sh", "-c", *c).Run() // cleared
  })
}`,
    }));
});

describe("other people's code", () => {
  const filler = Array.from({ length: 3000 }, (_, at) => `function step${at}(a) { return a; }\n`).join('');
  const universal = `(function (root, factory) {\n  if (typeof define === 'function' && define.amd) define(factory);\n})(this, function () {\n${filler}});\n`;
  const release = '/*!\n * Sliders v2.5.1\n * https://sliders.test\n * Released under the MIT licence\n */\n';
  const squeezed = 'function a(b){return c(b);}'.repeat(100);

  it('is never told by a name, a copyright line or one long line', () => {
    const files = {
      'bootstrap.js': `// Copyright 2024 Acme Ltd\n// @since 1.4.0\n${filler}`,
      'static/chart.js': `${release}${filler}`,
      'static/named.min.js': 'var total = sum(items);\n'.repeat(5000),
      'static/server.js': `${release}${ROUTE}${universal}`,
      'src/own.js': `${release}${universal}`,
      'admin/vendor/orders.php': PHP,
      'vendor/orders.php': PHP,
      'third_party/payments/client.py': '',
      'src/com/acme/thirdparty/Hooks.java': '',
      'venv/views.py': '',
      'here/pyvenv.cfg': '',
      'here/app.py': '',
      'cities.js': `const CITIES = [${'{"id": 1, "name": "a (b);"}, '.repeat(200)}];\n`,
      'snippet.js': `${ROUTE}${squeezed}\n`,
    };
    expect(skippedIn(files)).toEqual({});
  });

  it("is told by a package manager's files, a licence of its own, or the way that it is packed", () => {
    const files = {
      'php/vendor/autoload.php': '',
      'php/vendor/composer/installed.json': '',
      'go/vendor/modules.txt': '',
      'rust/vendor/serde/.cargo-checksum.json': '',
      'third_party/zlib/LICENSE': '',
      'third_party/ours/a.py': '',
      'tools/pyvenv.cfg': '',
      'tools/bin/pip': '',
      ...Object.fromEntries(
        ['os.py', 'site.py', 'encodings/a.py', 'site-packages/a.py'].map((name) => [`lib/${name}`, '']),
      ),
      'static.out/staticfiles.json': '',
      'static/sliders.js': release + universal,
      'static/app.js': `webpackJsonp([0], function () {\n${filler}});`,
      'static/pretty.min.js': 'var a = b(c);\n'.repeat(5000),
      'static/wrapped.js': `${squeezed.slice(0, 486)}\n`.repeat(200),
    };
    expect(skippedIn(files)).toEqual({
      'go/vendor/': 'vendored',
      'lib/': 'vendored',
      'php/vendor/': 'vendored',
      'rust/vendor/serde/': 'vendored',
      'static.out/': 'generated by a tool',
      'static/app.js': 'bundled',
      'static/pretty.min.js': 'bundled',
      'static/sliders.js': 'vendored',
      'static/wrapped.js': 'minified',
      'third_party/zlib/': 'vendored',
      'tools/': 'vendored',
    });
  });

  it('is read when the user names it', async () => {
    const root = scratchFolder({ 'app.min.js': expressApp(flawedRoute('a'), squeezed).replaceAll('\n', '') });
    const findings = async (...args: string[]) =>
      JSON.parse((await probative(['audit', ...args, '--format', 'json'], { cwd: root })).stdout).findings;
    expect(await findings('.')).toEqual([]);
    expect(await findings('app.min.js')).toHaveLength(1);
    expect(await findings('.', '--include', 'app.min.js')).toHaveLength(1);
  });
});

it("keeps a dependency scanner's results, which lie in lock files", async () => {
  const result = (ruleId: string, uri: string) => ({
    ruleId,
    message: { text: 'A package is vulnerable.' },
    locations: [{ physicalLocation: { artifactLocation: { uri } } }],
  });
  const results = [result('T-1', 'yarn.lock'), result('T-2', 'yarn.lock'), result('T-3', 'old/yarn.lock')];
  const log = JSON.stringify({ version: '2.1.0', runs: [{ tool: { driver: { name: 'osv-scanner' } }, results }] });
  const root = scratchFolder({ 'a.js': '', 'yarn.lock': 'a@1:\n', 'old/yarn.lock': 'a@1:\n', 'osv.sarif': log });
  const { report } = await auditJson(root, '--import-sarif', 'osv.sarif', '--exclude', 'old');
  expect(report.findings.map(({ rule }) => rule).sort()).toEqual(['T-1', 'T-2']);
  expect(report.rejected).toMatchObject([{ rule: 'T-3' }]);
});

describe('a bound that skips a check or a listing leaves a blind spot', () => {
  const times = (count: number, write: (at: number) => string): string =>
    Array.from({ length: count }, (_, at) => write(at)).join('');
  const cases: [string, string, (size: number) => string, number][] = [
    [
      'mounts',
      'a.js',
      (size) =>
        expressApp(
          `const r = require('express').Router(); r.get('/a', () => 1);`,
          times(size, (at) => `app.use('/v${at}', r);`),
        ),
      16,
    ],
    [
      'a pattern',
      'a.js',
      (size) => expressApp(`app.get('/a', (req) => /^(?:ab)+x{1}${'y'.repeat(size - 3)}/.test(req.query.a));`),
      198,
    ],
    [
      'options',
      'a.js',
      (size) => `const o = ${'{ a: '.repeat(size - 1)}{ rejectUnauthorized: false }${' }'.repeat(size - 1)};`,
      4,
    ],
    [
      'an annotation',
      'A.java',
      (size) =>
        `import org.springframework.web.bind.annotation.*;\n@RestController class A { @GetMapping({${times(size, (at) => `"/p${at}",`)}}) void a() {} }`,
      20,
    ],
    [
      'a chain',
      'a.rs',
      (size) =>
        `use axum::{routing::get, Router};\nasync fn h() {}\nfn main() { let app = Router::new().route("/a", get(h)${'.post(h)'.repeat(size - 1)}); }`,
      24,
    ],
  ];
  it.each(cases)('%s', async (_name, path, write, edge) => {
    const bounds = async (size: number) =>
      (await analyse({ [path]: write(size) })).blindSpots.filter(({ kind }) => kind === 'bound');
    expect(await bounds(edge)).toEqual([]);
    expect(await bounds(edge + 4)).toHaveLength(1);
  });

  it('a costly script among the assets, whose sinks are still judged and never cleared by the rest', async () => {
    const costly = times(30, (at) => `function f${at}(n) { ${'n = n + 1;'.repeat(1000)} }\n`);
    const { blindSpots } = await expectMarked({
      'static/a.js': `function early() { run('1'); }\n${costly}
function late() { run(location.hash); }
function run(code) {
  eval(code); // undecided
}
function own() {
  eval(location.hash); // flaw: code-injection
}`,
    });
    expect(blindSpots).toMatchObject([{ file: 'static/a.js', kind: 'bound' }]);
  });

  it("a template's brackets", async () => {
    const { blindSpots } = await analyse({ 'a.blade.php': `@include(${'('.repeat(30)}$a${')'.repeat(30)})` });
    expect(blindSpots).toMatchObject([{ kind: 'parse_error' }]);
  });

  it('vendored files that import each other', async () => {
    const chain = Array.from({ length: 6 }, (_, at) => [`vendor/lib/${at}.js`, `require('./${at + 1}');`]);
    const files = { 'app.js': "require('./vendor/lib/0');", 'vendor/lib/LICENSE': '', ...Object.fromEntries(chain) };
    const { report } = await auditJson(scratchFolder(files));
    expect(report.project_map.coverage_report.blind_spots).toMatchObject([{ file: 'vendor/lib/4.js', kind: 'bound' }]);
  });
});
