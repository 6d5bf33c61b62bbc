// The smallest programs on which a run once disagreed with the engine. In each, input reaches the sink. The last list of
// each language holds near twins, in which it does not.
import { expect, test } from 'vitest';
import { analyse } from '../../../test/support/engine.js';

interface Cases {
  path: string;
  /** Puts one handler around each case. `x` is input, and `SINK(` starts a command. */
  file(handlers: string): string;
  handler(code: string, number: number): string;
  sink: string;
  reached: string[];
  harmless: string[];
}

const LANGUAGES: Record<string, Cases> = {
  JavaScript: {
    path: 'app.js',
    file: (all) =>
      `const app = require('express')(), util = require('util'); const { exec } = require('child_process');\n${all}`,
    handler: (code, n) => `app.get('/${n}', async (req) => { const x = req.query.x; ${code} });`,
    sink: 'exec(',
    reached: [
      `let s = ''; for (const k in ['a']) s = k + 1; if ('a' + s === 'a01') SINK(x);`,
      `const l = ['a']; l.fill(x); SINK(l[0]);`,
      `const l = ['a']; l.splice(0, 0, x); SINK(l[0]);`,
      `SINK('a'.replace(/a/, () => x));`,
      `SINK(new Proxy({ k: 'a' }, { get: () => x }).k);`,
      `const o = { a: 'a', set k(v) { this.a = v; } }; o.k = x; SINK(o.a);`,
      `const l = ['a', 'b']; let i = 0; l[i++] += x; SINK(l[0]);`,
      `let s = 'a'; const it = (function* () { yield s; })(); s = x; SINK([...it][0]);`,
      `let s = 'a'; const p = (async () => { await 0; s = x; })(); s = 'b'; await p; SINK(s);`,
      `SINK(await util.promisify((v, done) => done(null, v))(x));`,
      `const o = x.length > 9 ? { k: 'a' } : null; SINK(o?.k ?? x);`,
      `const v = x.length > 9 ? null : x; if (!v) SINK(x);`,
      `if ([].push('a') === 1) SINK(x);`,
      `const l = []; for (const c of x) l[0] = c.normalize(); Array.prototype.push.call(l, 'a'); if (l.length === 2) SINK(x);`,
    ],
    harmless: [
      `const a = { k: 'a' }, b = structuredClone({ a }); b.a.k = x; SINK(a.k);`,
      `let s = x; const f = async () => { s = 'a'; }; await f(); SINK(s);`,
      `SINK('a'.replace(/a/, () => 'b'));`,
      `const v = x.length > 9 ? null : x; if (v && v !== 'a') return; SINK(v);`,
    ],
  },
  Python: {
    path: 'app.py',
    file: (all) =>
      `import os, contextlib, operator\nfrom flask import Flask, request\napp = Flask(__name__)\nclass Job:\n def __init__(self): self.a = 'a'\n def __setitem__(self, k, v): pass\n${all}`,
    handler: (code, n) => `@app.get('/${n}')\ndef p${n}():\n x = request.args['x']\n ${code}`,
    sink: 'os.system(',
    reached: [
      `s = 'a'; t = map(lambda v: s, x.splitlines()); s = x; SINK(next(t))`,
      `o = Job(); o.__dict__.update(a=x); SINK(o.a)`,
      `a = ['a']; b = a; c = [x]; a += c; SINK(b[1])`,
      `a = ['a']; a[:1] = [x]; SINK(a[0])`,
      `s = x\n for c in x: s = 'a'\n if s == 'a': SINK(x)`,
      `s = x\n for c in x:\n  if s == 'a': SINK(x)\n  s = 'a'`,
      `s = x\n for c in x: s = ''\n if not s: SINK(x)`,
      `f = lambda **o: o.get('k'); a = {'k': 'a'}; b = {'k': 'b'}\n if f(**(a | b)) == 'b': SINK(x)`,
      `f = lambda k: k; SINK(f(**({'k': x} if len(x) > 1 else {'k': 'a'})))`,
      `f = lambda k: k; SINK(f(**({'k': 'a'} if len(x) > 1 else {'k': x})))`,
      `f = lambda k=x: k; SINK(f(**({'k': 'a'} if len(x) > 1 else {})))`,
      `f = lambda k=x: k; m = {}\n if len(x) > 1: m['k'] = 'a'\n SINK(f(**m))`,
      `s = 'a'; g = (s for _ in [1]); s = x; SINK(next(g))`,
      `m = {'k': 'a'}; v = m.values(); m['k'] = x; SINK(list(v)[0])`,
      `SINK(sum([[x]], [])[0])`,
      `a = ['a']; operator.setitem(a, 0, x); SINK(a[0])`,
      `m = {'k': 'a'}; m.__setitem__('k', 'b')\n if m['k'] == 'b': SINK(x)`,
      `s = x\n with contextlib.suppress(KeyError): s = {}['k']\n SINK(s)`,
      `s = x; f = lambda v=s: v; s = 'a'; SINK(f())`,
    ],
    harmless: [`a = ['a']; b = a + [x]; SINK(a[0])`, `SINK(str(sum(len(c) for c in x)))`],
  },
  PHP: {
    path: 'app.php',
    file: (all) => `<?php
class Job implements ArrayAccess { public $a = 'a'; function offsetGet($k) { return 'k'; } function offsetSet($k, $v) { $this->a = $v; } }\n${all}`,
    handler: (code, n) => `function p${n}() { $x = $_GET['x']; ${code} }`,
    sink: 'system(',
    reached: [
      `SINK(str_ireplace('K', $x, 'k'));`,
      `$s = 'k'; $s .= ($s .= 'v'); if ($s === 'kvkv') SINK($x);`,
      `$s = 'k'; $f = function () use (&$s, $x) { $s = $x; return ''; }; SINK($s . $f());`,
      `$o = new Job(); $f = function () use ($o, $x) { $o->a = $x; return ''; }; $o->a .= $f(); SINK($o->a);`,
      `$i = 1; if ($i + $i++ === 3) SINK($x);`,
      `if (count(explode(',', 'k,v,k', 2)) === 2) SINK($x);`,
      `$m = ['k' => 'v']; if (trim($m[$x]) === '') SINK($x);`,
      `$o = new Job(); register_shutdown_function(function () use ($o) { SINK($o->a); }); $o->a = $x;`,
      `$o = new Job(); $g = (function () use ($o) { $o->a = 'g'; yield 1; })(); ${"$o->a = 'a'; $o->a = 'b'; ".repeat(6)} $g->current(); if ($o->a === 'g') SINK($x);`,
      `$l = ['a', $x]; $f = function (&$a, $b) { $a = $b; }; $f($l[0], array_shift($l)); SINK($l[0]);`,
      `$s = 'a'; $f = function () use ($x, &$s) { extract(['s' => $x]); }; $f(); SINK($s);`,
      `$s = $x; $f = function () use ($s) { return $s; }; $s = 'a'; SINK($f());`,
      `$l = ['a']; foreach ($l as &$v) $v = $x; SINK($l[0]);`,
      `$a = $b = 'a'; if (rand()) $r = &$a; else $r = &$b; $r = $x; SINK($a);`,
      `$s = $x; extract(['s' => 'a'], EXTR_SKIP); SINK($s);`,
      `$l = ['a']; (function () use (&$l, $x) { $r = &$l; $r[0] = $x; })(); SINK($l[0]);`,
      `SINK(array_slice(['a', $x], 1)[0]);`,
      `$s = $x; if (rand()) goto end; $s = 'a'; end: SINK($s);`,
      `$o = new Job(); $o[] = $x; SINK($o->a);`,
      `$o = new Job(); $o->a = $x; $k = 'a'; SINK($o->$k);`,
      `$l = [$x]; (function ($copy) { $copy[0] = 'a'; })($l); SINK($l[0]);`,
    ],
    harmless: [
      `$s = 'a'; $f = fn() => $s; $s = $x; SINK($f());`,
      `$l = ['a']; $copy = $l; $copy[0] = $x; SINK($l[0]);`,
    ],
  },
  Ruby: {
    path: 'app.rb',
    file: (all) =>
      `require 'sinatra'\n$listed = +''; $kept = +''\nclass Job; attr_accessor :a; def initialize; @a = 'a'; end; end\ndef first(l); l.each { |v| return v }; 'a'; end\n${all}`,
    handler: (code, n) => `get('/${n}') { x = params[:x]; ${code}; 'done' }`,
    sink: 'system(',
    reached: [
      `s = 'a'; f = Fiber.new { s = 'b'; Fiber.yield; s = 'a' }; s = 'a'; f.resume; SINK(x) if s == 'b'`,
      `a = 'a'; b = 'a'; c = 'a'; x.each_char { x.each_line { c = b; b = a; a = x }; break }; SINK(c)`,
      `a = 'a'; x.each_char { b = 'a'; c = 'a'; x.each_line { c = b; b = a; a = x }; SINK(c); a = 'a' }`,
      `$g = +'a'; s = $g; s.prepend(x); SINK($g)`,
      `l = ['k']; l << $listed; l.each { |v| v << '9' }; SINK(x) if $listed == '99'`,
      `m = { k: $kept }; m[:k] << '9'; SINK(x) if $kept == '99'`,
      `SINK([x, 'a'].first(2) * '-')`,
      `s = 'k'; t = Hash.new { |h, k| h[k] = [] }; t['k'] << s; t['k'][0].sub!('k', 'b'); SINK(x) if s == 'b'`,
      `s = 'k'; t = Hash.new { |h, k| h[k] = [] }; t['k'] << s; t['k'][0] << x; SINK(s)`,
      `a = 'k,v'; b = 'k'; c = '9'; n = 0; begin; b = a; a = c; raise 'k' if (n += 1) < 2; rescue; retry if n < 2; end; c << x; SINK(b)`,
      `l = ['a', x] & [x, 'a']; SINK(l[1])`,
      `l = [x]; l.dup[0] = 'a'; SINK(l[0])`,
      `s = 'a'; t = s; t << x; SINK(s)`,
      `l = ['a']; l[0].concat(x); SINK(l[0])`,
      `SINK(first([x]))`,
      `s = 'a'; [x, 'b'].each { |v| s = v; break }; SINK(s)`,
      `SINK([x, x] * '-')`,
      `m = {}; m.default = x; SINK(m['k'])`,
      `$line = x; SINK($line)`,
      `o = Job.new; o.instance_eval { @a = x }; SINK(o.a)`,
      `s = 'a'; (s = x; Integer(x); s = 'b') rescue nil; SINK(s)`,
    ],
    harmless: [`l = ['a']; l.dup[0] = x; SINK(l[0])`, `s = 'a'; s << 'b'; SINK(s)`],
  },
  Go: {
    path: 'main.go',
    file: (all) =>
      `package main\nimport ("fmt"; "net/http"; "os/exec"; "slices"; "strings")\ntype Job struct { a string }\ntype Two struct { a, b string }\nfunc (t *Two) swap() { t.a, t.b = t.b, t.a }\nfunc late(v string) (s string) { defer func() { s = v }(); return "a" }\n${all}`,
    handler: (code, n) => `func p${n}(w http.ResponseWriter, r *http.Request) { x := r.FormValue("x"); ${code} }`,
    sink: 'exec.Command("sh", "-c", ',
    reached: [
      `a := Job{x}; b := a; b.a = "a"; SINK(a.a)`,
      `m := map[string]string{"k": "v"}; if strings.ToUpper(m[x]) == "" { SINK(x) }`,
      `t := Two{"a", x}; p := &t; func() { defer p.swap(); p.a = "a" }(); SINK(t.a)`,
      `t := Two{"a", "b"}; p := &t; f := p.swap; t = Two{"a", x}; f(); SINK(t.a)`,
      `a := &Job{"a"}; b := a; b.a = x; SINK(a.a)`,
      `l := []string{"a", "b"}; t := l[1:]; t[0] = x; SINK(l[1])`,
      `l := make([]string, 0, 4); t := append(l, "a"); _ = append(l, x); SINK(t[0])`,
      `l := []string{"a"}; copy(l, []string{x}); SINK(l[0])`,
      `SINK(late(x))`,
      `l := []string{"a", x}; slices.Delete(l, 0, 1); SINK(l[0])`,
      `s := "a"; t := &s; u := &t; **u = x; SINK(s)`,
      `SINK(slices.Collect(func(give func(string) bool) { give(x) })[0])`,
      `SINK(fmt.Sprintf("%d", x))`,
      `s, t, n := "a", "a", 0\nagain:\nt, s = s, x\nif n++; n < 2 { goto again }\nSINK(t)`,
    ],
    harmless: [`a := Job{"a"}; b := a; b.a = x; SINK(a.a)`, `SINK(fmt.Sprintf("%d", len(x)))`],
  },
  Java: {
    path: 'Main.java',
    file: (all) => `import java.util.*; import org.springframework.web.bind.annotation.*;
class Job implements AutoCloseable { String a = "a", b; int n; public void close() { a = b; } }\n@RestController class Main {\n${all}\n}`,
    handler: (code, n) => `@GetMapping("/${n}") void p${n}(@RequestParam String x) throws Exception { ${code} }`,
    sink: 'Runtime.getRuntime().exec(',
    reached: [
      `Deque<String> q = new ArrayDeque<>(List.of("a")); q.push(x); SINK(q.peekFirst());`,
      `var m = new HashMap<String, String>(); m.put("k", x); SINK(m.put("k", "a"));`,
      `var m = new HashMap<>(Map.of("k", "a")); for (var e : m.entrySet()) e.setValue(x); SINK(m.get("k"));`,
      `String[] a = {"a"}; a[new Job().n] = x; SINK(a[0]);`,
      `SINK(Objects.toString(null, x));`,
      `if ((byte) 255 == -1) SINK(x);`,
      `Job j = new Job(); try (j) { j.b = x; } SINK(j.a);`,
    ],
    harmless: [`var l = new ArrayList<String>(); l.add(x); l.add("a"); l.remove(0); SINK(l.get(0));`],
  },
  'C#': {
    path: 'Main.cs',
    file: (all) =>
      `using System.Diagnostics; using Microsoft.AspNetCore.Mvc;\nstruct Job { public string a; }\n[ApiController] public class MainController : ControllerBase {\n${all}\n}`,
    handler: (code, n) => `[HttpGet("/${n}")] public void P${n}(string x) { ${code} }`,
    sink: 'Process.Start(',
    reached: [
      `SINK("\\x6b".Replace("k", x));`,
      `var m = new Dictionary<string, string> { ["k"] = x }; SINK(m.GetValueOrDefault("\\x6b", "a"));`,
      `var m = new Dictionary<string, string> { ["k"] = "a" }; m["\\u006b"] = x; SINK(m["k"]);`,
      `int i = 2; var l = new List<string> { "1", "2" }; int.TryParse(l[--i], out var n); if (i == 1) SINK(x);`,
      `var m = new Dictionary<string, string> { ["k"] = Request.Query["x"] }; if (!m.TryAdd("k", "")) SINK(Request.Query["x"]);`,
      `var a = new Job { a = x }; var b = a; b.a = "a"; SINK(a.a);`,
      `SINK(("a", x).Item2);`,
      `var s = "a"; var l = new List<string> { "a", "b" }.GetRange(1, 1).Select(v => s); s = x; SINK(l.First());`,
      `SINK($"{{{x}}}");`,
      `var b = new System.Text.StringBuilder("a"); b.Replace("a", x); SINK(b.ToString());`,
      `string[] a = { "a" }; var l = new System.Collections.Generic.List<string> { x }; l.CopyTo(0, a, 0, 1); SINK(a[0]);`,
      `string[] a = { "a", x }; SINK(((List<string>) [.. a, "b"])[1]);`,
      `var s = "a"; var q = new[] { "b" }.Select(v => s); s = x; SINK(q.First());`,
      `switch (x) { case var t when x.Length > 2: SINK(t); break; }`,
      `string s = null; SINK(s?.Trim() ?? x);`,
      `SINK(string.Concat(new[] { x }));`,
      `var s = "a"; switch (1) { case 1: s = x; goto case 2; case 2: SINK(s); break; }`,
    ],
    harmless: [`var a = new Job { a = "a" }; var b = a; b.a = x; SINK(a.a);`],
  },
  Rust: {
    path: 'src/main.rs',
    file: (all) => `use axum::{extract::Path, routing::get, Router}; use std::process::Command;\n${all}`,
    handler: (code, n) =>
      `async fn p${n}(Path(x): Path<String>) { ${code} }\nfn r${n}() { Router::new().route("/${n}/{x}", get(p${n})); }`,
    sink: 'Command::new(',
    reached: [
      `let a = vec![x]; let mut b = a.clone(); b[0] = String::new(); SINK(&a[0]);`,
      `let mut s = String::new(); s.insert_str(0, &x); SINK(s);`,
      `SINK(loop { break (x); });`,
      `let mut s = x.clone(); for _ in x.chars() { s = String::from("a"); } if s == "a" { SINK(x); }`,
      `let mut l = vec![String::from("a"), String::from_utf8(x.clone().into_bytes()).unwrap()]; for v in l.iter_mut() { *v = x.clone(); } SINK(&l[0]);`,
      `let l = vec![HashMap::<u8, u8>::new()]; if l.len() == 1 { SINK(x); }`,
      `let l = vec![|a, b| a + b]; if l.len() == 1 { SINK(x); }`,
      `SINK(loop { break (x).trim().to_string(); });`,
      `SINK(loop { break &x; });`,
      `let p = Box::new(x); SINK('a: loop { loop { break 'a *p; } });`,
      `let t = loop { break ("a", x); }; SINK(t.1);`,
      `let l = loop { break [x]; }; SINK(&l[0]);`,
      `if (loop { break -1; }) == -1 { SINK(x); }`,
      `if (loop { break (String::from("v")); }) == "v" { SINK(x); }`,
      `let mut l = vec![String::new()]; for v in l.iter_mut() { *v = x.clone(); } SINK(&l[0]);`,
      `let a = Rc::new(RefCell::new(String::new())); let b = a.clone(); *b.borrow_mut() = x; SINK(a.borrow().clone());`,
      `let f = || x.clone(); let x = String::new(); SINK(f());`,
      `let mut s = String::from("a"); vec![std::mem::take(&mut s)]; if s == "" { SINK(x); }`,
    ],
    harmless: [`let mut s = x; s = String::from("a"); s.push_str("b"); SINK(s);`],
  },
};

test.each(Object.entries(LANGUAGES))('only what is proved is cleared in %s', async (_name, cases) => {
  const all = [...cases.reached, ...cases.harmless];
  const text = cases.file(all.map((code, number) => cases.handler(code, number)).join('\n'));
  const lines = text.split('\n').flatMap((line, index) => (line.includes('SINK(') ? [index + 1] : []));
  const { verdicts } = await analyse({ [cases.path]: text.replaceAll('SINK(', cases.sink) });
  const sinks = lines.map((line) => verdicts.find((one) => one.line === line && one.category === 'command'));
  expect(all.filter((_, number) => !sinks[number])).toEqual([]);
  expect(all.filter((_, number) => sinks[number]?.verdict === 'cleared')).toEqual(cases.harmless);
});
