// A sink is one however it is called: as a value, with named arguments, or on an object of any name.
import { expect, test } from 'vitest';
import { analyse, expectMarked } from '../../../../test/support/engine.js';

const FLAW = 'flaw: command-injection';
const EXPRESS = `const app = require('express')(); const cp = require('child_process'); const lib = require('somelib');`;
const FLASK = `import asyncio, functools, os, subprocess, threading\nfrom flask import Flask, request\napp = Flask(__name__)`;

test('a sink that is passed as a value is followed', () =>
  expectMarked({
    'app.py': `${FLASK}
shell = functools.partial(subprocess.run, shell=True)  # undecided
@app.get('/')
def index():
    c = request.args['c']
    asyncio.to_thread(os.system, c)  # ${FLAW}
    asyncio.get_running_loop().run_in_executor(None, subprocess.getoutput, c)  # ${FLAW}
    threading.Thread(target=os.system, args=(c,)).start()  # ${FLAW}
    threading.Timer(5, os.system, [c]).start()  # ${FLAW}
    list(map(os.system, [c]))  # ${FLAW}
    shell('ls ' + c)  # ${FLAW}
    {'run': os.popen}['run'](c)  # ${FLAW}
    getattr(os, 'system')(c)  # ${FLAW}`,
    'app.js': `${EXPRESS}
app.get('/', async (req) => {
  const c = req.query.c;
  [c].map(cp.execSync); // ${FLAW}
  cp.exec.call(null, c); // ${FLAW}
  cp.exec.apply(null, [c]); // ${FLAW}
  Reflect.apply(cp.exec, null, [c]); // ${FLAW}
  cp.exec.bind(cp)(c); // ${FLAW}
  setTimeout(cp.exec, 5, c); // ${FLAW}
  Promise.resolve(c).then(cp.exec); // ${FLAW}
  await require('util').promisify(cp.exec)(c); // ${FLAW}
  lib.retry(cp.exec, c); // ${FLAW}
  lib.on('line', cp.exec); // undecided
});`,
    'index.php': `<?php
array_map('system', $_GET['l']); // ${FLAW}
array_map(system(...), $_GET['l']); // ${FLAW}
call_user_func('passthru', $_GET['c']); // ${FLAW}
call_user_func_array('exec', [$_GET['c']]); // ${FLAW}
array_filter($_GET['l'], 'shell_exec'); // ${FLAW}
array_walk($_GET['l'], 'system'); // ${FLAW}
register_shutdown_function('system', $_GET['c']); // ${FLAW}`,
    'app.rb': `require 'sinatra'
get '/' do
  method(:system).call(params[:c]) # ${FLAW}
  [params[:c]].each(&method(:system)) # ${FLAW}
  Kernel.method(:exec).(params[:c]) # ${FLAW}
  Kernel.send(:system, params[:c]) # ${FLAW}
  send(:system, params[:c]) # ${FLAW}
end`,
    'Jobs.java': `import java.util.*; import org.springframework.web.bind.annotation.*;
@RestController class Jobs {
  @GetMapping("/a") void a(@RequestParam String c) {
    List.of(c).stream().map(ProcessBuilder::new).count(); // ${FLAW}
    Optional.of(c).ifPresent(Runtime.getRuntime()::exec); // ${FLAW}
  }
}`,
    'main.go': `package main
import ("net/http"; "os/exec")
var command = exec.Command
func main() {
	http.HandleFunc("/a", func(w http.ResponseWriter, r *http.Request) {
		command("sh", "-c", r.FormValue("c")) // ${FLAW}
	})
}`,
    'Jobs.cs': `using System; using System.Diagnostics; using System.Linq; using Microsoft.AspNetCore.Mvc;
public class JobsController : Controller {
  [HttpGet("/a")] public void A(string c) {
    new[] { c }.Select(Process.Start).ToList(); // ${FLAW}
    Func<string, Process> start = Process.Start;
    start(c); // ${FLAW}
    start.Invoke(c); // ${FLAW}
  }
}`,
    'main.rs': `use actix_web::{get, web}; use std::process::Command;
#[get("/{c}")]
async fn run(c: web::Path<String>) -> String {
    let all: Vec<Command> = vec![c.as_str()].into_iter().map(Command::new).collect(); // ${FLAW}
    String::new()
}`,
  }));

test('a sink that is passed as a value is in the inventory, and what a call of it gave is not', async () => {
  const { sinks } = await analyse({
    'jobs.py': `import os, somelib\nfrom os import system as run\nsomelib.later(os.system)\nsomelib.later(run)\nstatus = os.system('ls')\nsomelib.show(status)`,
  });
  expect(sinks.map(({ line }) => line)).toEqual([3, 4, 5]);
});

test('an argument that is passed by name counts', () =>
  expectMarked({
    'index.php': `<?php
system(command: 'ls ' . $_GET['d']); // ${FLAW}
system(result_code: $code, command: $_GET['d']); // undecided
file_get_contents(filename: $_GET['d']); // flaw: path-traversal
system(command: 'ls'); // cleared`,
    'Jobs.cs': `using Microsoft.AspNetCore.Mvc;
public class JobsController : Controller {
  [HttpGet("/a")] public void A(string c) {
    System.IO.File.ReadAllText(path: c); // flaw: path-traversal
  }
}`,
  }));

test('what an object of unknown type is called neither hides a query nor clears a sink', () =>
  expectMarked({
    'app.py': `import somelib\nfrom flask import Flask, request\napp = Flask(__name__)
@app.get('/')
def index():
    cursor = handle = somelib.open()
    cursor.execute('select * from t where a = ' + request.args['a'])  # flaw: sql-injection
    handle.execute('select * from t where a = ' + request.args['a'])  # flaw: sql-injection
    handle.execute(request.args['a'])  # undecided
    handle.execute('select * from t where a = %s', [request.args['a']])`,
    'Files.cs': `using System.IO; using Microsoft.AspNetCore.Mvc;
public class FilesController : Controller {
  [HttpGet("/a")] public void A(string path, string which) {
    new StreamReader(path); // flaw: path-traversal
    new StreamReader(which); // undecided
  }
}`,
  }));

test('options that are not known do not make a call safe', () =>
  expectMarked({
    'app.py': `${FLASK}
import somelib, yaml
@app.get('/')
def index():
    subprocess.run(['ls', '--', request.args['c']], **somelib.options())  # undecided
    subprocess.run(['ls', '--', request.args['c']], check=True)  # cleared`,
    'app.js': `${EXPRESS}
app.get('/', (req) => cp.spawn('ls', ['--', req.query.c], lib.options())); // undecided`,
  }));
