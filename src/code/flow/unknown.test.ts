// Code that has no model does its worst. Each doubt stands beside a twin that is still cleared.
import { expect, test } from 'vitest';
import { analyse, expectMarked } from '../../../test/support/engine.js';

const EXPRESS = `const app = require('express')(); const { exec } = require('child_process'); const lib = require('somelib');`;
const FLASK = `import os, somelib\nfrom flask import Flask, request\napp = Flask(__name__)`;
const SPRING = `import java.util.*; import com.acme.*; import org.springframework.web.bind.annotation.*;`;

test('a call may change the objects that it is given, at any depth', () =>
  expectMarked({
    'app.js': `${EXPRESS}
app.get('/a', (req) => { const job = { line: 'ls' }; lib.bind(job, req.query); exec(job.line); }); // undecided
app.get('/b', (req) => { const job = { inner: { line: 'ls' } }; lib.prepare([job]); exec(job.inner.line); }); // undecided
app.get('/c', (req) => { const lines = ['ls']; lines.replaceWith(req.query.c); exec(lines[0]); }); // undecided
app.get('/d', (req) => { const job = { run: false }; lib.prepare(job); if (job.run) exec(req.query.c); }); // flaw: command-injection
app.get('/e', (req) => { const job = { line: 'ls' }; lib.bind({}, req.query, job.line); exec(job.line); }); // cleared
app.get('/f', (req, res) => { const job = { line: 'ls' }; res.send(JSON.stringify(job)); exec(job.line); }); // cleared`,
    'Jobs.java': `${SPRING}
@RestController class Jobs {
  static class Job { String line = "ls"; String late; }
  @PostMapping("/a") void a(@RequestBody String body) throws Exception {
    Job job = new Job(), other = new Job();
    Binder.into(job, body);
    Runtime.getRuntime().exec(job.line); // undecided
    Runtime.getRuntime().exec(job.late); // undecided
    Runtime.getRuntime().exec(other.line); // cleared
    StringBuilder text = new StringBuilder("ls ");
    Binder.copy(body, text);
    Runtime.getRuntime().exec(text.toString()); // undecided
  }
}`,
  }));

test('input that a call may have put there is the cause of the doubt', async () => {
  const { verdicts } = await analyse({
    'app.py': `${FLASK}
@app.get('/')
def index():
    one, two = {'line': 'ls'}, {'line': 'ls'}
    somelib.apply(one, request.args)
    somelib.apply(two)
    os.system(one['line'])
    os.system(two['line'])`,
  });
  expect(verdicts.map(({ cause }) => cause)).toEqual(['lost_input', 'unknown_value']);
});

test("PHP's variables and Ruby's texts may change in a call", () =>
  expectMarked({
    'a.php': `<?php
$line = 'ls'; $kept = 'ls'; $number = intval($_GET['n']);
acme_read($_GET['c'], $line); strlen($kept); acme_note($number);
system($line); // undecided
system($kept . $number); // cleared`,
    'app.rb': `require 'sinatra'
get '/' do
  line, kept = 'ls', 'ls'
  Acme.read(params[:c], line)
  system(line) # undecided
  system(kept) # cleared
end`,
  }));

test('what one request hands to a library is in doubt for every request', () =>
  expectMarked({
    'app.js': `${EXPRESS}
const settings = { line: 'ls' }, lines = ['ls'], fixed = ['ls'];
app.post('/a', (req) => { lib.apply(settings, req.body); const all = lines; all.push(lib.next()); fixed.includes(req.body.c); });
app.get('/b', () => exec(settings.line)); // undecided
app.get('/c', () => exec(lines.join(' '))); // undecided
app.get('/d', () => exec(fixed.join(' '))); // cleared`,
  }));

test('a guard on what a call was given does not vouch for what it gave', () =>
  expectMarked({
    'app.js': `${EXPRESS}
app.get('/', () => {
  const kind = lib.kind(), line = lib.lineFor(kind);
  if (kind !== 'list') return;
  exec(line); // undecided
  exec(kind); // cleared
});`,
  }));

test('a callback may run many times, and what it throws may be swallowed', () =>
  expectMarked({
    'app.js': `${EXPRESS}
app.post('/a', (req) => {
  let isHeader = true;
  lib.eachRow(req.body.text, (row) => { if (isHeader) { isHeader = false; return; } exec(row); }); // flaw: command-injection
});
app.post('/b', (req) => {
  let line = 'ls';
  lib.attempt(() => { line = req.body.line; throw new Error('stop'); });
  exec(line); // flaw: command-injection
});
app.post('/c', (req) => { let line = 'ls'; lib.each(req.body, () => { exec(line); line = 'pwd'; }); }); // cleared`,
    'Rows.java': `${SPRING}
@RestController class Rows {
  @PostMapping("/a") void a(@RequestBody String body) throws Exception {
    String[] line = { "ls" };
    Parser.parse(body, new Listener() { public void onRow(String row) { line[0] = row; } });
    Runtime.getRuntime().exec(line[0]); // flaw: command-injection
  }
}`,
  }));

test('a callback may run later, on the paths that handed it over', () =>
  expectMarked({
    'app.js': `${EXPRESS}
app.post('/a', (req) => {
  let line = 'ls';
  lib.on('go', () => exec(line)); // flaw: command-injection
  line = req.body.line; lib.emit('go'); line = 'ls';
});
app.post('/b', (req) => {
  const job = { line: 'ls' };
  lib.ready().then(() => exec(job.line)); // flaw: command-injection
  job.line = req.body.line;
});
app.post('/c', (req) => {
  let line = req.body.line;
  lib.ready().then(() => { line = 'ls'; });
  exec(line); // flaw: command-injection
});
app.post('/d', (req) => {
  let line = 'ls';
  if (req.body.later) lib.on('go', () => exec(line)); // cleared
  else line = req.body.line;
});
app.post('/e', (req) => {
  const line = req.body.line;
  if (!['ls', 'pwd'].includes(line)) return;
  lib.on('go', () => exec(line)); // cleared
});`,
  }));

test('a function that a library holds has callers that are not seen', () =>
  expectMarked({
    'app.js': `${EXPRESS}
function assigned(line) { exec(line); } // undecided
function listed(line) { exec(line); } // undecided
function own(line) { exec(line); } // cleared
app.get('/', () => { assigned('ls'); listed('ls'); own('ls'); lib.socket().onmessage = assigned; lib.use({ steps: [listed] }); });`,
  }));

test('a search of a list is true or false, and vouches for what it tested', () =>
  expectMarked({
    'app.js': `${EXPRESS}
const NAMES = ['a', 'b'];
app.get('/a', (req) => { if (!req.user.roles.some((role) => role === 'ops')) return; exec(req.query.c); }); // flaw: command-injection
app.get('/b', (req) => { if (NAMES.every((name) => req.query[name])) exec(req.query.c); }); // flaw: command-injection
app.get('/c', (req) => { if (NAMES.findIndex((name) => name === req.query.u) < 0) exec(req.query.u); }); // flaw: command-injection
app.get('/d', (req) => { if (NAMES.some((name) => name === req.query.u)) exec('id ' + req.query.u); }); // cleared
app.get('/e', (req) => { if (lib.names().every(() => req.query.u === 'a')) exec(req.query.u); }); // flaw: command-injection
app.get('/f', (req) => exec([1].flatMap(() => ['ls', req.query.c])[1])); // flaw: command-injection`,
    'app.py': `${FLASK}
@app.get('/')
def index():
    list(map(lambda first, second: os.system(second), ['a'], [request.args['c']]))  # flaw: command-injection`,
    'app.rb': `require 'sinatra'
get '/' do
  pairs = [[params[:c], 'x']]
  pairs.each { |line, name| system(line) } # flaw: command-injection
end`,
  }));

test("the names of a project's variables change no verdict", async () => {
  const routes = [
    'const gitClient = lib.git(); exec(gitClient.remoteFor(req.query.c));',
    'const git = lib.git(); exec(git.remoteFor(req.query.c));',
    'const taskId = req.query.c; exec(lib.git().getRemote(taskId));',
    'lib.go(req.query.c, (ex) => exec(ex));',
    'lib.go(req.query.c, (request, response) => exec(request));',
  ].map((body, index) => `app.get('/${index}', (req) => { ${body} });`);
  const { flaws } = await analyse({ 'app.js': [EXPRESS, ...routes].join('\n') });
  expect(flaws.map(({ line }) => line)).toEqual([2, 3, 4, 5, 6]);
});

test('what is done to the result of a builder, or by its method as a callback, is done to the builder', () =>
  expectMarked({
    'A.cs': `using System.Text; using System.Collections.Generic; using Microsoft.AspNetCore.Mvc; using System.Data.SqlClient;
public class AController : Controller {
[HttpGet("/a")] public void A(string x) { var b = new StringBuilder(); b.Append("a='").Append(x); new SqlCommand(b.ToString()); } // flaw: sql-injection
[HttpGet("/b")] public void B(string x) { var b = new StringBuilder(); b.Append("a").Append("b"); new SqlCommand(b.ToString()); } // cleared
[HttpGet("/c")] public void C(string x) { var l = new List<string>(); System.Array.ForEach(x.Split(','), l.Add); new SqlCommand(l[0]); } // flaw: sql-injection
}`,
    'B.java': `${SPRING} @RestController class B { java.sql.Statement s;
@GetMapping("/b") void b(String x) { StringBuilder b = new StringBuilder(); List.of(x).forEach(b::append); s.executeQuery("a" + b); } // flaw: sql-injection
}`,
  }));

test('a check whose exception a context manager may swallow vouches for nothing', () =>
  expectMarked({
    'app.py': `${FLASK}
def check(text):
    if not text.isalnum():
        raise ValueError()
@app.get('/a')
def a():
    with somelib.quietly():
        check(request.args['x'])
    os.system('ls ' + request.args['x'])  # undecided
    check(request.args['y'])
    os.system('ls ' + request.args['y'])  # cleared`,
  }));

test("Go: a parser's error quotes its input, even where nothing tests it", () =>
  expectMarked({
    'main.go': `package main
import ("fmt"; "net/http"; "os"; "strconv"; "time"; "github.com/spf13/cast")
func number(text string) (int, error) { return strconv.Atoi(text) }
func main() {
  http.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
    x := r.FormValue("x")
    count, first := strconv.Atoi(x)
    os.Open(fmt.Sprint(count)) // cleared
    os.Open(fmt.Sprint(first)) // undecided
    _, second := number(x)
    os.Open(fmt.Sprint(second)) // undecided
    _, third := cast.ToIntE(x)
    os.Open(fmt.Sprint(third)) // undecided
    _, fourth := time.Parse("2006", x)
    fmt.Fprintf(w, "<p>%v</p>", fourth) // undecided
  })
}`,
  }));

test("Java: any constant of an enumeration may override the enumeration's method", () =>
  expectMarked({
    'C.java': `${SPRING}
@RestController class C {
  enum Open { ONE { String name(String x) { return x; } }, TWO; String name(String x) { return "a"; } }
  enum Shut { ONE { String name(String x) { return "b"; } }, TWO; String name(String x) { return "a"; } }
  @GetMapping("/") void get(@RequestParam Open open, @RequestParam Shut shut, @RequestParam String x) throws Exception {
    new java.io.FileInputStream(open.name(x)); // flaw: path-traversal
    new java.io.FileInputStream(shut.name(x)); // cleared
  }
}`,
  }));
