// Source that is very long or very deep. Each case once took exponential time, or cost its whole file.
import { describe, expect, it } from 'vitest';
import { analyse, expectMarked } from '../../../test/support/engine.js';

const many = (count: number, item: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => item(index)).join('');
const FLAW = 'flaw: command-injection';

describe('thousands of cases in a row', () => {
  it.each(
    Object.entries({
      'a.py': `import os, flask\ndef f(a):\n if a: return\n${many(3000, (n) => ` elif a == ${n}: return\n`)}\ndef g():\n os.system(flask.request.data) # ${FLAW}`,
      'a.rb': `require 'sinatra'\ndef f(a)\n case a\n${many(3000, (n) => `when ${n} then 1\n`)}when ${'1, '.repeat(6000)}2 then 2\nend\nend\nget '/' do\n system(params[:a]) # ${FLAW}\nend`,
      'A.cs': `class AController : Controller { int F(int a) => a switch { ${many(6000, (n) => `${n} => 1,`)} };\n public void G(string a) { Process.Start(a); } } // ${FLAW}`,
      'src/main.rs': `fn f(a: u32) { match a { ${many(6000, (n) => `${n} => 1,`)} } }\nfn g(a: String) { std::process::Command::new(a); } // ${FLAW}\nfn main() { axum::Router::new().route("/", axum::routing::get(g)); }`,
    }),
  )('leave the rest of %s to be analysed', (path, text) => expectMarked({ [path]: text }));

  it('keep their meaning: a late branch skips the `else`', () =>
    expectMarked({
      'a.php': `<?php $a = mode(); $line = 'ls';
        if ($a == 'x') { exit; } ${many(120, (n) => `elseif ($a == ${n + 1}) { exit; } `)}
        elseif ($a == 'y') { $line = $_GET['a']; } else { exit; }
        system($line); // ${FLAW}`,
    }));
});

describe('forms that double at each level', () => {
  const nested = `${'a['.repeat(40)}1${'] += 1'.repeat(40)}`;
  it.each(
    Object.entries({
      'a.rb': `a = 1\n${nested}`,
      'a.php': `<?php ${nested.replaceAll('a', '$$a')};`,
    }),
  )('make %s a blind spot', async (path, text) => {
    const { blindSpots } = await analyse({ [path]: text });
    expect(blindSpots).toMatchObject([{ file: path, reason: expect.stringContaining('expands past the size limit') }]);
  });

  it.each(Object.entries({ 'a.js': nested, 'A.java': `class A { void f() { ${nested}; } }` }))(
    'do not in %s, where a target is evaluated once',
    async (path, text) => expect((await analyse({ [path]: text })).blindSpots).toEqual([]),
  );

  it('give each route of a node:http handler once', async () => {
    const tests = "if (req.url === '/a' || req.url === '/b') {".repeat(40);
    const { routes } = await analyse({
      'a.js': `require('http').createServer((req) => { ${tests} f(); ${'}'.repeat(40)} });`,
    });
    expect(routes).toEqual(['ANY /a', 'ANY /b']);
  });
});

it('takes a method that is named like a member of every object', async () => {
  const { routes } = await analyse({ 'a.js': "new (require('hono').Hono)().on('constructor', '/a', (c) => {});" });
  expect(routes).toEqual(['CONSTRUCTOR /a']);
});

it('reads long and deep outputs of a template', () =>
  expectMarked({
    'a.jsp': `\${param.a${' '.repeat(600)}} flaw: cross-site-scripting`,
    'HomeController.cs': 'class HomeController : Controller { public object Index(string a) => View("Index", a); }',
    'Views/Home/Index.cshtml': '@Html.Raw(Html.Raw(\n"a"))\n@Html.Raw(((((")" + Model))))) flaw: cross-site-scripting',
    'b.hbs': `{{{${' '.repeat(20_000)}`,
    'c.jinja2': `{{ a${' if a else a'.repeat(20_000)} }}`,
  }));

it("loses only the file that exhausts the parser's memory", async () => {
  const { blindSpots } = await expectMarked({
    'A.java': '%w('.repeat(4000),
    'b.js': 'eval(location.hash); // flaw: code-injection',
  });
  expect(blindSpots).toMatchObject([{ file: 'A.java', reason: expect.stringContaining('memory limit') }]);
});
