import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import type { AuditRequest } from '../src/app/audit.js';
import { compareAudits } from '../src/app/console/comparison.js';
import { expressApp } from './support/audit.js';
import { app, type Files, FLASK, project, RUN, route } from './support/gate.js';
import { scratchFolder } from './support/scratch.js';

describe('what became of a finding', () => {
  const flawed = route('a', "exec('ls ' + req.query.x)");
  const unknown = "require('somewhere').value";
  const zork = (value: string) => `require('zork').run(${value})`;
  const helper = (value: string) =>
    app(RUN, route('a', `run('ls ' + ${value})`), route('b', "run('du ' + req.query.x)"));

  it.each<[string, Files, Files, string, Partial<AuditRequest>?]>([
    ['its sink is cleared', app(flawed), app(route('a', "exec('ls ' + Number(req.query.x))")), 'fixed'],
    ['its sink is gone', app(flawed), app(route('a', 'req.query.x')), 'fixed'],
    ['its file is gone', { ...app(flawed), 'b.js': '' }, { 'b.js': 'go();' }, 'fixed'],
    [
      'its file is ported to a language that is not read',
      { ...app(flawed), 'b.js': '' },
      { 'b.js': '', 'App.kt': 'fun main() {}' },
      'skipped',
    ],
    ['its call of a helper is mended', helper('req.query.x'), helper("'here'"), 'fixed'],
    ['its call of a helper is in doubt', helper('req.query.x'), helper(unknown), 'undecided'],
    ['its sink is undecided', app(flawed), app(route('a', `exec('ls ' + ${unknown})`)), 'undecided'],
    [
      'its sink is undecided elsewhere',
      app(flawed),
      { 'b.js': expressApp(route('a', `exec(${unknown})`)) },
      'undecided',
    ],
    [
      'its route has another address',
      app(RUN, route('a', "run('ls ' + req.query.x)")),
      app(RUN, route('v2', "run('ls ' + req.query.x)")),
      'still_reached',
    ],
    [
      'its sink is called by a computed name',
      { 'a.py': `${FLASK}    os.system(request.args['x'])\n` },
      { 'a.py': `${FLASK}    getattr(os, app.config['RUN'])(request.args['x'])\n` },
      'undecided',
    ],
    ...[
      ["ERB.new('<p><%= x %>').result(binding)", 'undecided'],
      ["@x = x; haml '%p!= @x'", 'undecided'],
      ["@x = x; erb '<p><%= @x.strip %>'", 'undecided'],
      [`@x = x; erb '${'<p>Text</p>'.repeat(200)}<%= @x.strip %>${'<p>Text</p>'.repeat(200)}'`, 'undecided'],
      ["liquid '<p>{{ x }}', locals: { x: x }", 'undecided'],
      ["erb '<p>Hello</p>'", 'fixed'],
    ].map(([body = '', fate = '']): [string, Files, Files, string] => {
      const page = (code: string) => ({ 'a.rb': `require 'sinatra'\nget '/a' do\n  x = params[:x]\n  ${code}\nend\n` });
      return [`its page becomes ${body.slice(0, 45)}`, page('"<p>#{x}"'), page(body), fate];
    }),
    ...[
      ["'<p>{{ request.args.x|safe }}'", 'undecided'],
      ["'<p>{{ x }}', x='Hello'", 'fixed'],
    ].map(([given = '', fate = '']): [string, Files, Files, string] => {
      const page = (code: string) => ({ 'a.py': `import flask\n${FLASK}    return ${code}\n` });
      const rendered = page(`flask.render_template_string(${given})`);
      return [`its page is rendered from ${given}`, page("'<p>' + request.args['x']"), rendered, fate];
    }),
    ...[
      ['res.redirect(x)', 'res.links({ next: x })', 'undecided'],
      ['res.redirect(x)', "res.set('X-Accel-Redirect', x)", 'undecided'],
      ['res.redirect(x)', "res.render('go', { x })", 'undecided'],
      ['res.redirect(x)', 'return [302, { to: x }]', 'undecided'],
      ['res.redirect(x)', "res.redirect(['/a', '/b'].includes(x) ? x : '/')", 'fixed'],
      ["res.send('<p>' + x)", 'res.format({ html: x })', 'undecided'],
      ["res.send('<p>' + x)", "res.render('link', { x })", 'undecided'],
      ["res.send('<p>' + x)", "res.render('text', { x })", 'fixed'],
      ["res.send('<p>' + x)", "res.send('<p>' + require('escape-html')(x))", 'fixed'],
      ["res.send('<p>' + x)", 'res.json({ x })', 'fixed'],
      ["exec('ls ' + x)", "require('child_process').execFile('./a.sh', [], { env: { A: x } })", 'undecided'],
      ["exec('ls ' + x)", "require('child_process').execFile('ls', ['--', x])", 'fixed'],
      ["require('fs').readdirSync(x)", "require('child_process').execFile('ls', ['--', x])", 'undecided'],
      [
        "require('mysql').createPool().query('select ' + x)",
        "require('mysql').createPool().query('select ?', [x])",
        'fixed',
      ],
    ].map(([before, after, status = '']): [string, Files, Files, string] => {
      const tree = (code?: string): Files => ({
        ...app(`app.get('/a', (req, res) => { const x = req.query.x; ${code}; });`),
        'views/go.ejs': '<p data-go="<%= x %>">',
        'views/link.ejs': '<script>p.innerHTML = "<%= x %>";</script>',
        'views/text.ejs': '<p><%= x %></p>',
      });
      return [`${before} becomes ${after}`, tree(before), tree(after), status];
    }),
    [
      'its reply is a template whose script reads the input as a page',
      { 'a.py': `${FLASK}    return '<p>' + request.args['x']\n` },
      {
        'a.py': `import flask\n${FLASK}    return flask.render_template('a.html', x=request.args['x'])\n`,
        'templates/a.html': '<script>p.innerHTML = {{ x|tojson }};</script>',
      },
      'undecided',
    ],
    [
      'a program lists the folder, whose name is quoted for the shell',
      { 'a.php': "<?php scandir('/srv/' . $_GET['x']);" },
      { 'a.php': "<?php exec('ls ' . escapeshellarg('/srv/' . $_GET['x']));" },
      'undecided',
    ],
    [
      'a query opens the file, whose name is bound',
      { 'a.py': `${FLASK}    open('/srv/' + request.args['x'])\n` },
      {
        'a.py': `import psycopg\n${FLASK}    psycopg.connect().execute('select pg_read_file(%s)', ['/srv/' + request.args['x']])\n`,
      },
      'undecided',
    ],
    ['its sink gives way to a library', app(flawed), app(route('a', zork('req.query.x'))), 'undecided'],
    ['its sink gives way to a library with no input', app(flawed), app(route('a', zork("'.'"))), 'fixed'],
    [
      'its sink gives way to a known library',
      app(flawed),
      app("app.get('/a', (req, res) => res.json(req.query.x));"),
      'fixed',
    ],
    [
      'its sink is gone beside an old call of a library',
      app(route('a', `${zork('req.query.x')}; exec(req.query.x)`)),
      app(route('a', zork('req.query.x'))),
      'fixed',
    ],
    [
      'its sink gives way to a library in a renamed file',
      app(flawed),
      { 'b.js': expressApp(route('a', zork('req.query.x'))) },
      'undecided',
    ],
    [
      'its sink gives way to a helper that calls a library',
      app(flawed),
      {
        ...app(route('a', "require('./b').list(req.query.x)")),
        'b.js': `exports.list = function list(x) { ${zork('x')}; };`,
      },
      'undecided',
    ],
    [
      'its call of a helper gives way to a library',
      helper('req.query.x'),
      app(RUN, route('a', zork('req.query.x')), route('b', "run('du ' + req.query.x)")),
      'undecided',
    ],
    ...[
      ['a.py', `import zork\n${FLASK}    §(request.args['x'])\n`, 'os.system', 'zork.run'],
      ['a.php', "<?php §($_GET['x']);", 'system', 'zork_run'],
      ['a.rb', "require 'sinatra'\nget '/a' do\n  §(params[:x])\n  'ok'\nend\n", 'system', 'Zork.run'],
      [
        'a.go',
        'package main\nimport ("net/http"; "os"; "a.test/zork")\nfunc main() { http.HandleFunc("/a", func(w http.ResponseWriter, r *http.Request) { §(r.FormValue("x")) }) }\n',
        'os.Remove',
        'zork.Drop',
      ],
      [
        'A.java',
        'import org.springframework.web.bind.annotation.*;\n@RestController class A { org.zork.Shell shell;\n@GetMapping("/a") void a(@RequestParam String x) { §(x); } }\n',
        'Runtime.getRuntime().exec',
        'shell.go',
      ],
    ].map(([file, code, sink, library]): [string, Files, Files, string] => [
      `${sink} gives way to ${library}`,
      { [file!]: code!.replace('§', sink!) },
      { [file!]: code!.replace('§', library!) },
      'undecided',
    ]),
    ['its file no longer parses', app(flawed), app('function ( {{{ ]'), 'undecided'],
    ['its source is another', app(flawed), app(route('a', "exec('ls -l ' + req.body.x)")), 'still_reached'],
    ['its file is oversized', app(flawed), app(flawed, `x = "${'a'.repeat(5e6)}";`), 'skipped'],
    [
      'its file is moved out of sight',
      app(flawed),
      { 'b.js': 'go();', 'old/app.js': expressApp(flawed) },
      'excluded',
      { exclude: ['old/'] },
    ],
    ['its file is excluded', app(flawed), app(flawed), 'excluded', { exclude: ['app.js'] }],
  ])('%s', async (_what, before, after, status, request) => {
    const { replace, gate, store, before: first } = await project(before);
    replace(after);
    const { report } = await gate('baseline', request);
    const inConsole = compareAudits(store, first.run.id, report.run.id);
    for (const { fixed, unproven = [] } of [report.comparison!, inConsole])
      expect([...fixed.map(() => 'fixed'), ...unproven.map((old) => old.status)]).toEqual([status]);
  });

  it('is not fixed by a move to a folder that was always excluded, or by a rule that comes with the change', async () => {
    const kept = { 'old/a.js': '', 'b.js': 'go();', 'probative.yaml': 'audit:\n  exclude: [old/]\n' };
    const { replace, gate } = await project({ ...app(flawed), ...kept });
    const rules = scratchFolder({ 'rules.yaml': 'sanitizers:\n  - symbol: zork.run\n    clears: command\n' });
    const fates = async (request?: Partial<AuditRequest>) => {
      const { fixed, unproven } = (await gate('baseline', request)).report.comparison!;
      return [fixed, unproven!.map(({ status }) => status)];
    };
    replace({ ...kept, ...app(route('a', `exec('ls ' + ${zork('req.query.x')})`)) });
    expect(await fates({ rules: [join(rules, 'rules.yaml')] })).toEqual([[], ['not_sought']]);
    replace({ ...kept, 'old/app.js': expressApp(flawed) });
    expect(await fates()).toEqual([[], ['excluded']]);
  });

  it('was not sought without its scanner, or its rules', async () => {
    const at = { artifactLocation: { uri: 'app.js' }, region: { startLine: 1 } };
    const results = [{ ruleId: 'old-api', message: { text: 'Old.' }, locations: [{ physicalLocation: at }] }];
    const inputs = scratchFolder({
      'a.sarif': JSON.stringify({ version: '2.1.0', runs: [{ tool: { driver: { name: 'other' } }, results }] }),
      'rules.yaml': 'sinks:\n  - symbol: legacy-db.ask\n    category: sql\n',
    });
    const { gate } = await project(app(route('a', "require('legacy-db').ask(req.query.x)")), {
      sarif: [join(inputs, 'a.sarif')],
      rules: [join(inputs, 'rules.yaml')],
    });
    const { fixed, unproven } = (await gate('baseline')).report.comparison!;
    expect([fixed, unproven!.map(({ status }) => status)]).toEqual([[], ['not_sought', 'not_sought']]);
  });
});
