// What another request, or a call by a computed name, can change is not a constant.
import { test } from 'vitest';
import { expectMarked } from '../../../../test/support/engine.js';
import { expectVerdicts, go, java, php, ruby } from '../../../../test/support/verdict-tables.js';

test('PHP: a default for a parameter leaves the parameter, and keys are not values', () =>
  expectVerdicts(
    php,
    `
    reached   if (!isset($_GET['o'])) $_GET['o'] = 'id'; system('ls ' . $_GET['o']);
    reached   foreach (array_map('intval', $x) as $id => $count) system("ls $id");
    cleared   foreach (array_map('intval', $x) as $id => $count) system("ls $count");
    reached   foreach (array_filter($x, 'is_numeric') as $id => $count) system("ls $id");
    open      foreach (filter_var($x, FILTER_VALIDATE_INT, FILTER_REQUIRE_ARRAY) as $id => $count) system("ls $id");
    undecided if (in_array($x, ['a' => true])) system("ls $x");
    cleared   if (array_key_exists($x, ['a' => true])) system("ls $x");`,
  ));

test('bytes that were numbers are a text again', async () => {
  await expectVerdicts(
    go,
    `
    reached   n, _ := strconv.ParseUint(x, 16, 8); os.Open(string([]byte{byte(n), byte(n)}))
    cleared   n, _ := strconv.Atoi(x); os.Open(fmt.Sprint(n))`,
  );
  await expectVerdicts(
    java,
    'reached byte[] b = new byte[9]; for (int i = 0; on; i++) b[i] = (byte) Integer.parseInt(x, 16); new FileInputStream(new String(b));',
  );
  await expectVerdicts(ruby, `open system("ls #{'a b'.parameterize(separator: x)}")`);
});

test('Go: a flag, a table and a function that another file assigns', () =>
  expectMarked({
    'main.go': `package main
import ("net/http"; "os")
type State struct{ raw, never bool }
var state State
var hosts, fixed = map[string]bool{"a": true}, map[string]bool{"a": true}
var name, same = func(string) string { return "a" }, func(string) string { return "a" }
func main() {
  http.HandleFunc("/set", set)
  http.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
    x := r.FormValue("x")
    if state.raw { os.Open(x) } // flaw: path-traversal
    if state.never { os.Open(x) } // cleared
    if hosts[x] { os.Open(x) } // undecided
    if fixed[x] { os.Open(x) } // cleared
    os.Open(name(x)) // undecided
    os.Open(same(x)) // cleared
  })
}`,
    'set.go': `package main
import "net/http"
func set(w http.ResponseWriter, r *http.Request) {
  state.raw = true; hosts[r.FormValue("h")] = true; name = func(s string) string { return s }
}`,
  }));

test('Python: a cached object, keywords, a decorator and a computed name', () =>
  expectMarked({
    'app.py': `import os, functools, dataclasses, flask
from flask import request
app = flask.Flask('a')
@dataclasses.dataclass
class Job:
    line: str = 'ls'
class Options:
    def __init__(self): self.tool = 'ls'
@functools.lru_cache
def options(): return Options()
def from_request(method): return lambda self, name: method(self, request.args['name'])
class Api:
    @from_request
    def wrapped(self, name): os.system(name)  # undecided
class Commands:
    def chosen(self, name): os.system(name)  # flaw: command-injection
class Private:
    def fixed(self, name): os.system(name)  # cleared
@app.post('/set')
def change(): options().tool = request.args['tool']
@app.post('/')
def run():
    os.system(options().tool)  # undecided
    os.system(Job(**request.json).line)  # flaw: command-injection
    os.system(Job().line)  # cleared
    Api().wrapped('a'); Commands().chosen('a'); Private().fixed('a')
    getattr(Commands(), request.args['m'])(request.args['a'])  # flaw: code-injection
`,
  }));

test('Ruby: a text that grows, and `send`', () =>
  expectMarked(
    {
      'app.rb': `require 'sinatra'
LINE = +'ls'
FIXED = 'ls'
class Job; attr_accessor :line; def initialize; @line = 'ls'; end; end
post('/add') { LINE << params[:x]; '' }
get '/' do
  system(LINE) # undecided
  system(FIXED) # cleared
  job = Job.new
  params.each { |name, value| job.send("#{name}=", value) }
  system(job.line) # flaw: command-injection
  ''
end`,
    },
    { ignore: /code-injection/ },
  ));

test('C#: a variable that is passed by reference, and reflection', () =>
  expectMarked({
    'C.cs': `using System.IO; using System.Threading; using Microsoft.AspNetCore.Mvc;
public class CController : Controller {
  static string Changed = "a", Fixed = "a";
  [HttpPost("w")] public void W(string k) { Interlocked.Exchange(ref Changed, k); typeof(Tools).GetMethod(k).Invoke(null, new object[] { k }); }
  [HttpGet("r")] public void R() {
    System.IO.File.Delete(Changed); // undecided
    System.IO.File.Delete(Fixed); // cleared
    Tools.Remove("a");
  }
}
class Tools { public static void Remove(string name) { System.IO.File.Delete(name); } } // undecided`,
  }));

test('Rust: a static that can be changed', () =>
  expectMarked({
    'main.rs': `use std::sync::Mutex;
static NAME: Mutex<String> = Mutex::new(String::new());
static FIXED: &str = "a";
fn main() {
  std::fs::remove_file(&*NAME.lock().unwrap()); // undecided
  std::fs::remove_file(FIXED); // cleared
}`,
  }));
