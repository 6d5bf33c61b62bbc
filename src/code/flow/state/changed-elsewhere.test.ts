// An object is no constant once it is changed under another name, or through what a library made of it.
import { test } from 'vitest';
import { expectMarked } from '../../../../test/support/engine.js';
import { expectVerdicts, php } from '../../../../test/support/verdict-tables.js';

test('JavaScript: settings that a route in another file overwrites', () =>
  expectMarked(
    {
      'settings.js': `module.exports = { tool: 'a', mail: { host: 'a' }, describe() {} };`,
      'store.js': `const own = { line: 'a' };
module.exports = { rows: [{ line: 'a' }], options: { line: 'a' }, fixed: { line: 'a' }, current: () => own };`,
      'admin.js': `const config = require('./settings'), store = require('./store'), _ = require('lodash');
const { options: chosen } = require('./store');
module.exports = require('express').Router().post('/', ({ body }) => {
  Object.assign(config, body);
  Object.assign(store.rows.find((row) => row.id === body.id), body);
  Object.assign(store.current(), body);
  _.set(chosen, body.key, body.value);
});`,
      'app.js': `const app = require('express')(), { exec } = require('child_process');
const settings = require('./settings'), store = require('./store'), { options } = require('./store');
app.use(require('./admin'));
app.get('/', () => {
  exec(settings.tool); // undecided
  exec(settings.mail.host); // undecided
  exec(store.rows[0].line); // undecided
  exec(store.current().line); // undecided
  exec(options.line); // undecided
  exec(store.fixed.line); // cleared
});`,
    },
    { ignore: /pollution|mass-assignment/ },
  ));

test('Python: a class, a module, the configuration, and the items of a sorted list', () =>
  expectMarked(
    {
      'conf.py': `TOOL = 'a'`,
      'app.py': `import os, flask, conf
from flask import request
app = flask.Flask('a')
app.config['LINE'] = 'a'
class Changed:
    tool = 'a'
class Fixed:
    tool = 'a'
@app.post('/set')
def change():
    for key, value in request.form.items():
        setattr(Changed, key, value)
        setattr(conf, key, value)
    flask.current_app.config.update(request.form)
@app.get('/')
def run():
    os.system(Changed.tool)  # undecided
    os.system(Fixed.tool)  # cleared
    os.system(conf.TOOL)  # undecided
    os.system(app.config['LINE'])  # undecided
    jobs, names = [{'line': 'a'}], ['a']
    for index, job in enumerate(jobs): job['line'] = request.args['x']
    os.system(jobs[0]['line'])  # undecided
    sorted(names)
    os.system(names[0])  # cleared
`,
    },
    { ignore: /mass-assignment/ },
  ));

test('Go: a table inside a table', () =>
  expectMarked({
    'main.go': `package main
import ("net/http"; "os")
var changed, fixed = map[string]map[string]string{"n": {"k": "a"}}, map[string]map[string]string{"n": {"k": "a"}}
func main() {
  http.HandleFunc("/set", func(w http.ResponseWriter, r *http.Request) { changed[r.FormValue("s")][r.FormValue("k")] = r.FormValue("x") })
  http.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
    os.Open(changed["n"]["k"]) // undecided
    os.Open(fixed["n"]["k"]) // cleared
  })
}`,
  }));

test('PHP: a static property with a computed name', () =>
  expectVerdicts(php, `open Tools::put($x, $x); system(Tools::$name);`, {
    'Tools.php': `<?php class Tools { static $name = 'a'; static function put($key, $value) { self::$$key = $value; } }`,
  }));

test('Rust: `and_modify` and `ref mut`', () =>
  expectMarked({
    'main.rs': `use axum::{Router, routing::get, extract::Path};
async fn run(Path(x): Path<String>) {
  let mut names = std::collections::HashMap::new();
  names.insert("k", "a".to_string());
  names.entry("k").and_modify(|name| name.push_str(&x));
  std::fs::remove_file(&names["k"]); // flaw: path-traversal
  let mut name = Some("a".to_string());
  if let Some(ref mut held) = name { *held = x; }
  std::fs::remove_file(name.unwrap()); // flaw: path-traversal
}
fn main() { Router::new().route("/:x", get(run)); }`,
  }));
