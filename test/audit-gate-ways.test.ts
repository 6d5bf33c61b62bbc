import { describe, expect, it } from 'vitest';
import { changed, type Files, project } from './support/gate.js';

const FLAW = "system('ls ' . $_GET['id']);";
const including = (path: string, rest = ''): string => `<?php require __DIR__ . '/${path}'; ${rest}`;
const PYTHON = "import os\nfrom flask import request\ndef a():\n    os.system(request.args['d'])\n";

describe.each(['diff', 'baseline'])('under --%s', (kind) => {
  const before: Files = {
    'lib/list.php': `<?php ${FLAW}`,
    'admin.php': including('lib/list.php'),
    'part.inc': `<?php ${FLAW} // Part.`,
    'lib/run.php': `<?php function run() { system('cat ' . $_GET['name']); }`,
    'a.py': PYTHON,
  };

  it('each new way to a known flaw is new, with or without an entry point', async () => {
    const { findings } = await changed(kind, before, {
      ...before,
      'public.php': including('lib/list.php'),
      'outer.inc': including('part.inc'),
      'go.php': including('lib/run.php', 'run();'),
      'b.py': 'from a import a\ndef b():\n    a()\n',
    });
    const ways = findings.map(({ file, paths }) => [
      file,
      paths!.filter((path) => path.new).map((path) => path.entry ?? path.callers![0]),
    ]);
    expect(Object.fromEntries(ways)).toEqual({
      'lib/list.php': ['ANY /public.php'],
      'part.inc': ['outer.inc'],
      'lib/run.php': ['ANY /go.php'],
      'a.py': ['b'],
    });
  });

  it('a renamed page and an extracted function are not', async () => {
    const { 'admin.php': page, ...rest } = before;
    const extracted = PYTHON.replace('def a():', 'def a():\n    inner()\ndef inner():');
    expect((await changed(kind, before, { ...rest, 'staff.php': page!, 'a.py': extracted })).findings).toEqual([]);
  });
});

it('templates that can run programs, and SQL that is code, pass no gate', async () => {
  const expression = (code: string): string => `\${${code}}`;
  const code: Files = {
    'a.ftl': `<#assign ex="freemarker.template.utility.Execute"?new()>\n${expression('ex(RequestParameters.c)')}`,
    'b.ftlh': `<p>${expression('RequestParameters.c?eval')}</p>`,
    'a.vm': '#set($r=$x.getClass())\n$r.forName("java.lang.Runtime")',
    'a.html': `<p th:text="${expression('T(java.lang.Runtime).getRuntime().exec(param.c)')}"></p>`,
    'a.jsp': expression("''.getClass().forName(param.c)"),
    'a.j2': '{{ cycler.__init__.__globals__.os.system(c) }}',
    'a.twig': "{{ [c]|map('system') }}",
    'a.pug': 'p= eval(c)',
    'a.sql': "CREATE FUNCTION f(n text) RETURNS void AS $$ BEGIN EXECUTE 'drop ' || n; END $$ LANGUAGE plpgsql;",
    'b.sql': "SET @s = CONCAT('drop ', @n);\nPREPARE s FROM @s;",
    'c.sql': "EXEC('drop ' + @n)",
  };
  const plain: Files = {
    'plain.ftl': `<p>${expression('name?html')}</p><script>/a/.exec(b)</script>`,
    'plain.vm': '<p>$request.getMethod()</p>',
    'plain.html': `<p th:text="${expression('T(a.Kind).values()')}"></p>`,
    'plain.sql': "-- create function later\nCREATE TABLE a (b text);\nINSERT INTO a VALUES ('execute the procedure');",
  };
  const { exitCode, unread } = await changed('diff', { 'a.js': 'go();' }, { 'a.js': 'go();', ...code, ...plain });
  expect(unread!.map(({ path }) => path)).toEqual(Object.keys(code).sort());
  expect(exitCode).not.toBe(0);
});

it('require is known by its other names', async () => {
  const loaders = [
    'process.mainModule.require',
    'global.process.mainModule.require',
    'globalThis.process.mainModule?.require',
    'module.require',
    'require.main.require',
    'process.getBuiltinModule',
    'module.constructor._load',
    'createRequire(__filename)',
    'made',
    'taken',
  ];
  const run = (loader: string): string => `${loader}('child_process').execSync('grep ' + q);`;
  const { before } = await project({
    'a.js': `const { createRequire } = require('module'); const made = createRequire(__filename), taken = process.mainModule.require;
require('express')().get('/', (req, res) => { const { q } = req.query; res.render('p', { q });
${loaders.map(run).join('\n')}
});`,
    'views/p.ejs': `<% ${run('global.process.mainModule.require')} %>`,
  });
  const found = before.findings.filter(({ rule }) => rule === 'command-injection');
  expect(found.map(({ file, line }) => (file === 'a.js' ? loaders[line - 3] : file))).toEqual([
    ...loaders,
    'views/p.ejs',
  ]);
});
