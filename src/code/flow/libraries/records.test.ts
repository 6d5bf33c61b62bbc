// What holds input beside other data. Each harmless read has a twin that must be reported.
import { expect, test } from 'vitest';
import { analyse } from '../../../../test/support/engine.js';

const FLASK = `import os, tempfile\nfrom flask import Flask, request\napp = Flask(__name__)`;
const EXPRESS = `const app = require('express')(); const fs = require('fs'); const { exec } = require('child_process');`;

async function expectReported(files: Record<string, string>, rules = /path|command/): Promise<void> {
  const marked = Object.entries(files).flatMap(([file, text]) =>
    text.split('\n').flatMap((line, index) => (line.endsWith(' reported') ? `${file}:${index + 1}` : [])),
  );
  const flaws = (await analyse(files)).flaws.filter(({ rule }) => rules.test(rule));
  expect(flaws.map(({ file, line }) => `${file}:${line}`).sort()).toEqual(marked.sort());
}

test('a field that holds input does not taint the other fields of its record', () =>
  expectReported({
    'app.py': `${FLASK}
from store import Document, load
class Tag(dict):
    def __init__(self, *arg, **kw):
        self.update({'uuid': 'a'})
        super().__init__(*arg, **kw)
class Note(dict):
    def update(self, *args, **kwargs):
        super().update(*args, **kwargs)
class Page(Document):
    def __init__(self, title):
        super().__init__(title=title)
@app.post('/a')
def a():
    tag = Tag(title=request.form['title'])
    os.system(tag['uuid'])
    os.system(tag['title'])  # reported
@app.post('/b')
def b():
    note = Note()
    note.update({'title': request.form['title']})
    os.system(note['uuid'])
    os.system(note['title'])  # reported
@app.post('/c')
def c():
    page = Page(request.form['title'])
    os.system(page.folder)
    os.system(page.title)  # reported
@app.post('/e')
def e():
    page = load()
    page.update({'title': request.form['title']})
    os.system(page['folder'])
    os.system(page['title'])  # reported
@app.post('/f')
def f():
    tag = Tag(default={'title': request.form['title']})
    os.system(tag.get('uuid'))
    os.system(tag['default']['title'])  # reported
@app.post('/g')
def g():
    tag = Tag(**request.json)
    os.system(tag['folder'])  # reported`,
    'app.js': `${EXPRESS} const { Model, load } = require('store');
class Page extends Model { constructor(title) { super({ title }); } }
app.post('/a', (req) => { const page = new Page(req.body.title);
  exec(page.folder);
  exec(page.title); // reported
});
app.post('/c', (req) => { const page = load(); page.set({ title: req.body.title });
  exec(page.folder);
  exec(page.title); // reported
});`,
  }));

test("a temporary file's name does not carry its content, but does carry a chosen part", () =>
  expectReported({
    'app.py': `${FLASK}
@app.post('/a')
def a():
    with tempfile.NamedTemporaryFile() as file:
        file.write(request.data)
        os.system('scan ' + file.name)
        os.system(file.read())  # reported
@app.post('/b')
def b():
    file = tempfile.NamedTemporaryFile(suffix=request.args['kind'])
    os.system('scan ' + file.name)  # reported
@app.post('/c')
def c():
    handle, name = tempfile.mkstemp()
    os.write(handle, request.data)
    os.system('scan ' + name)`,
    'app.js': `${EXPRESS} const tempWrite = require('temp-write'); const tempy = require('tempy');
app.post('/a', async (req) => exec('scan ' + (await tempWrite(req.body.text))));
app.post('/b', async (req) => exec('scan ' + (await tempWrite('text', req.body.name)))); // reported
app.post('/c', async (req) => exec('scan ' + (await tempy.temporaryWrite(req.body.text))));`,
    'main.go': `package main
import ("io"; "net/http"; "os"; "os/exec")
func main() {
  http.HandleFunc("/a", func(w http.ResponseWriter, r *http.Request) {
    file, _ := os.CreateTemp("", "upload")
    io.Copy(file, r.Body)
    os.Remove(file.Name())
  })
  http.HandleFunc("/b", func(w http.ResponseWriter, r *http.Request) {
    file, _ := os.CreateTemp("", r.FormValue("name"))
    exec.Command("sh", "-c", file.Name()) // reported
  })
}`,
    'app.rb': `require 'sinatra'
post '/a' do
  file = Tempfile.new('upload')
  file.write(params[:text])
  system("scan #{file.path}")
end
post '/b' do
  file = Tempfile.new(params[:name])
  system("scan #{file.path}") # reported
end`,
    'A.java': `import org.springframework.web.bind.annotation.*; import java.nio.file.*; import java.io.File;
@RestController class A {
  @PostMapping("/a") void a(String text) {
    Path file = Files.writeString(Files.createTempFile("a", "b"), text);
    Runtime.getRuntime().exec("scan " + file);
  }
  @PostMapping("/b") void b(String text) {
    File file = File.createTempFile("a", "b");
    org.apache.commons.io.FileUtils.writeStringToFile(file, text);
    Runtime.getRuntime().exec("scan " + file.getAbsolutePath());
  }
}`,
    'a.php': `<?php $name = tempnam('/tmp', 'a'); file_put_contents($name, $_POST['text']); system("scan $name");`,
  }));

test("PHP's functions can read their arguments as a list", () =>
  expectReported({
    'a.php': `<?php
function second() { return func_get_arg(1); }
function target() { return func_num_args() < 2 ? $_GET['to'] : func_get_arg(1); }
function optional($first, $second = 'b') { return func_num_args() < 2 ? $_GET['to'] : 'b'; }
function joined($first) { return implode(' ', func_get_args()); }
system(second($_GET['a'], 'b'));
system(second('a', $_GET['b'])); // reported
system(target('a', 'b'));
system(target('a')); // reported
system(optional('a')); // reported
system(joined('a', 'b', $_GET['c'])); // reported`,
  }));

test("a library's constructor keeps each field's input apart, and the whole still holds it", () =>
  expectReported({
    'app.js': `${EXPRESS} const { Model } = require('store');
app.post('/a', (req) => { const page = new Model({ title: req.body.title });
  exec(page.folder);
  exec(page.title); // reported
  exec(page.render()); // reported
  exec('echo ' + page); // reported
});
app.post('/b', (req) => exec(new Model(req.body).folder)); // reported`,
    'app.py': `${FLASK}
from store import Document
@app.post('/a')
def a():
    page = Document(title=request.form['title'])
    os.system(page.folder)
    os.system(page.title)  # reported
    os.system(f'echo {page}')  # reported`,
  }));

test('input is found where Object.assign put it', () =>
  expectReported({
    'app.js': `${EXPRESS} const { load } = require('store'); class Job { line = 'ls'; }
app.post('/a', (req) => { const job = load(); Object.assign(job, { line: req.body.line });
  exec(job.folder);
  exec(job.line); // reported
});
app.post('/b', (req) => { const job = load(); Object.assign(job, req.body);
  exec(job.line); // reported
});
app.post('/c', (req) => { const job = new Job(); Object.assign(job, req.body);
  exec(job.line); // reported
});
app.post('/d', (req) => { const job = mystery.next(); Object.assign(job, req.body);
  exec(job.line); // reported
});`,
  }));
