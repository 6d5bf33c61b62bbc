// Kinds of false finding that mature applications drew, each beside a twin that is true.
import { expect, test } from 'vitest';
import { analyse, expectMarked } from '../../../test/support/engine.js';

const EXPRESS = `const app = require('express')(); const { exec } = require('child_process'); const crypto = require('crypto');`;

test('input that picks a record is not in the record, but a default is', () =>
  expectMarked({
    'views.py': `
from django.shortcuts import redirect
from django.urls import path
from support import visible_tickets
def merge(request):
    tickets = visible_tickets()
    redirect(tickets.get(id=request.POST['id']).url)  # undecided
    redirect(tickets.get(request.POST['title']))  # undecided
    redirect(tickets.get('home', request.POST['next']))  # flaw: open-redirect
urlpatterns = [path('merge', merge)]`,
  }));

test('a record that a finder gives is stored data', () =>
  expectMarked({
    'app.js': `${EXPRESS} const { User } = require('models');
app.get('/', async (req, res) => {
  const user = await User.findByEmail(req.query.email);
  exec(user.shell); // undecided
  res.send('<p>' + user.name); // flaw: cross-site-scripting
});`,
  }));

test('a callback that makes an error is not in the result', () =>
  expectMarked({
    'Logs.java': `
import org.springframework.web.bind.annotation.*;
import com.acme.*;
@RestController class Logs {
  private Texts texts;
  @GetMapping("/e") String first(@RequestParam String name) { return texts.first().orElseThrow(() -> new Missing(name)); }
  @GetMapping("/f") String any(@RequestParam String name) { return texts.first().orElseGet(() -> name); } // flaw: cross-site-scripting
  @GetMapping("/c") String greet(@RequestParam String name) { return texts.greeting(name); } // flaw: cross-site-scripting
  @GetMapping("/d") String missing(@RequestParam String taskId) { return texts.getMessage(taskId); } // flaw: cross-site-scripting
}`,
  }));

test("a page's own address has a fixed host, and a piece of it has none", () =>
  expectMarked({
    'page.js': `
function open(name) { location.href = document.URL + '/' + 'more'; } // cleared
function follow() { location.href = location.href.split('#')[1]; } // flaw: open-redirect
function next() { location.href = new URL(location.href).searchParams.get('next'); } // flaw: open-redirect`,
  }));

test('a rejected promise gives its error to catch, and not to then', () =>
  expectMarked({
    'app.js': `${EXPRESS}
function load() { try { return Promise.resolve(read()); } catch (error) { return Promise.reject(error); } }
app.get('/', (req, res) => load()
  .then((page) => res.json(page))
  .catch((error) => res.json(error))); // flaw: error-details-exposed`,
  }));

test('a digest of no stated purpose is reported only where input is at hand, or a caller tells', () =>
  expectMarked({
    'app.js': `${EXPRESS}
function one(text) { return crypto.createHash('md5').update(text).digest('hex'); }
function two(text) { return crypto.createHash('md5').update(text).digest('hex'); } // flaw: weak-hash
function three(text) { return crypto.createHash('md5').update(text).digest('hex'); } // flaw: weak-hash
function machine() { return one(require('os').hostname()); }
function save(user) { user.password = three(user.typed); }
app.get('/', (req) => two(req.query.a));`,
  }));

test('what a handler reads while start-up tries it does not reach other requests', async () => {
  const { flaws } = await analyse({
    'settings.py': 'class Settings:\n    folder = "/books"\nsettings = Settings()\n',
    'admin.py': `
from flask import Flask, request
from settings import settings
app = Flask(__name__)
def update():
    settings.folder = request.form['folder']
    app.add_url_rule('/books', view_func=print)`,
    'books.py': `from settings import settings\ndef read():\n    return open(settings.folder + '/a')\n`,
  });
  expect(flaws).toEqual([]);
});

test("one action's fields are not another's, since each request gets a new controller", () =>
  expectMarked({
    'config/routes.rb': `Rails.application.routes.draw do\n  post 'files', to: 'files#create'\n  get 'files', to: 'files#show'\nend`,
    'app/controllers/files_controller.rb': `
class FilesController < ApplicationController
  def create
    @name = params[:name]
    File.read(@name) # flaw: path-traversal
  end
  def show
    File.read(@name) # undecided
  end
end`,
  }));

test("a view's inherited method does not give the view's arguments", () =>
  expectMarked({
    'urls.py': `
from django.contrib.auth.views import LoginView
from django.shortcuts import redirect
from django.urls import path
class Login(LoginView):
    def get(self, *args, **kwargs):
        redirect(self.get_redirect_url())  # undecided
        redirect(self.kwargs['next'])  # flaw: open-redirect
urlpatterns = [path('login/<path:next>', Login.as_view())]`,
  }));

test('a path that is rebuilt from its normal components cannot climb', () =>
  expectMarked({
    'src/main.rs': `
use actix_web::{get, web};
use std::path::{Component, Path, PathBuf};
#[get("/{name}")]
async fn serve(name: web::Path<String>) {
    let mut kept = PathBuf::new();
    let mut all = PathBuf::new();
    for part in Path::new(&name).components() {
        all.push(part);
        if let Component::Normal(piece) = part { kept.push(piece); }
    }
    std::fs::read(kept);
    std::fs::read(all); // flaw: path-traversal
}`,
  }));

test('routes that share a handler are each checked, with their own route as evidence', async () => {
  const { flaws } = await analyse({
    'app.js': `${EXPRESS} const { Order } = require('models');
const remove = (req, res) => Order.destroy({ where: { id: req.params.id } });
app.delete('/a/orders/:id', requireLogin, remove);
app.delete('/b/orders/:id', requireLogin, remove);
app.delete('/admin/wipe', remove);`,
  });
  expect(flaws.map(({ rule, path }) => `${rule} ${path[0]?.line}`)).toEqual([
    'missing-owner-check 3',
    'missing-authentication 3',
  ]);
});

test('an error that is sent without its trace has low confidence, and a file gets few such findings', async () => {
  const routes = ['error', 'error', 'error.message', 'error.message'].map(
    (sent, index) => `app.get('/${index}', (req, res) => load().catch((error) => res.json(${sent})));`,
  );
  const { flaws } = await analyse({ 'app.js': [EXPRESS, ...routes].join('\n') });
  expect(flaws.map(({ line, confidence }) => `${line} ${confidence}`)).toEqual(['2 low', '3 low', '4 low']);
});

test('a view that only hands its request to another is not said to lack a guard', () =>
  expectMarked({
    'urls.py': `
from django.contrib.auth.decorators import login_required
from django.urls import path
from views import Edit, Note
${['a', 'b', 'c'].map((name) => `@login_required\ndef ${name}(request): pass`).join('\n')}
def edit_users(request):
    return Edit.as_view()(request)
def drop(request): Note.objects.all().delete()
urlpatterns = [path('a', a), path('b', b), path('c', c), path('admin/edit', edit_users),
    path('drop', drop)]  # flaw: missing-authentication`,
  }));

const confidences = async (files: Record<string, string>) =>
  (await analyse(files)).flaws.map(({ line, confidence }) => `${line} ${confidence}`).sort();

test('confidence is high only where nothing on the path may be a defence', async () => {
  const files = {
    'app.js': `${EXPRESS} const lib = require('somelib');
app.get('/a', (req) => exec(req.query.x.trim()));
app.get('/b', (req) => exec(lib.convert(req.query.x)));
app.get('/c', (req) => exec(lib.sanitize(req.query.x)));
app.get('/d', (req) => { if (isAllowed(req.query.x)) exec(req.query.x); });
app.get('/e', (req) => { if (isAllowed(req.query.x)) exec(req.query.y); });
app.get('/f', (req) => exec(lib.sanitize(req.query.x) + req.query.y));
app.get('/g', (req) => exec(cleanUp(req.query.x)));
app.get('/h', async (req) => exec((await lib.User.findAll()).page(req.query.x).first().name));
app.get('/i', (req) => exec(filtered(req.query.x)));
app.get('/j', (req, res) => res.redirect(req.headers.referer));
app.get('/k', (req) => { if (lib.resolves(req.query.x)) exec(req.query.x); });
function filtered(text) { if (lib.isOn()) return text; }
function isAllowed(text) { return lib.resolves(text); }
function cleanUp(text) { return text.trim(); }`,
  };
  expect(await confidences(files)).toEqual(
    [
      '2 high',
      '3 medium',
      '4 low',
      '5 low',
      '6 high',
      '7 high',
      '8 high',
      '9 low',
      '10 low',
      '11 low',
      '12 medium',
    ].sort(),
  );
});

test('input that is stored in a field reaches the reads of that field, and of no other', async () => {
  const { flaws } = await expectMarked({
    'write.js': `${EXPRESS} const { Person, db } = require('models');
app.post('/a', (req) => Person.update({ avatar: req.body.name, age: Number(req.body.age) }, { where: { city: req.body.city } }));
app.post('/b', (req) => new (require('pg').Pool)().query('INSERT INTO jobs (owner, line) VALUES ($1, $2)', ['me', req.body.line]));
app.post('/c', (req) => { req.session.tool = req.body.tool; });`,
    'read.js': `${EXPRESS} const { Person, Job, Shop } = require('models');
app.get('/a', async (req) => {
  const person = await Person.findOne();
  exec(person.avatar); // flaw: command-injection
  exec(person.age); // undecided
  exec(person.city); // undecided
  exec((await Shop.findOne()).avatar); // undecided
  exec((await Job.findOne()).line); // flaw: command-injection
  exec((await Job.findOne()).owner); // undecided
  exec(req.session.tool); // flaw: command-injection
  exec(req.session.shell); // undecided
});`,
  });
  expect(flaws[0]).toMatchObject({
    confidence: 'medium',
    path: expect.arrayContaining([expect.objectContaining({ file: 'write.js' })]),
  });
});

test('a worker gets what a request put on its queue', () =>
  expectMarked({
    'app.py': `import os, queue
from flask import Flask, request
app = Flask(__name__)
jobs, others = queue.Queue(), queue.Queue()
def work():
    os.system(jobs.get())  # flaw: command-injection
    os.system(others.get())  # cleared
@app.post('/a')
def add():
    jobs.put(request.form['line'])`,
  }));

test('a record holds input only in the fields that were given it', () =>
  expectMarked({
    'routes/web.php': `<?php use Illuminate\\Support\\Facades\\Route; use Illuminate\\Http\\Request;
class Tag extends \\Illuminate\\Database\\Eloquent\\Model {}
Route::post('/a', function (Request $request) {
  $tag = (new Tag())->forceFill(['text' => $request->get('text')]);
  system($tag->text); // flaw: command-injection
  system($tag->slug); // undecided
  system(Tag::visible()->where('slug', '=', $request->get('slug'))->first()->name); // undecided
});`,
  }));

test("advice and the project's decorators run around a method", () =>
  expectMarked({
    'A.java': `import org.springframework.web.bind.annotation.*; import org.aspectj.lang.*; import org.aspectj.lang.annotation.*;
@Aspect class Fixing { @Around("@annotation(Fixed)") Object fix(ProceedingJoinPoint call) { call.getArgs(); return call.proceed(new Object[] { "ls" }); } }
class Runner {
  @Fixed void fixed(String line) { Runtime.getRuntime().exec(line); }
  @Logged void logged(String line) { Runtime.getRuntime().exec(line); } // flaw: command-injection
}
@RestController class A { Runner runner; @GetMapping("/a") void a(String x) { runner.fixed(x); runner.logged(x); } }`,
    'app.py': `import os
from flask import Flask, request
app = Flask(__name__)
def as_number(method):
    return lambda self, value: method(self, int(value))
def logged(method):
    return lambda *args: method(*args)
class Runner:
    @as_number
    def count(self, value): os.system(f'seq {value}')
    @logged
    def show(self, value): os.system(f'cat {value}')  # flaw: command-injection
@app.get('/a')
def a():
    Runner().count(request.args['x'])
    Runner().show(request.args['x'])`,
    'app.ts': `${EXPRESS}
function asNumber(target, key, descriptor) { const own = descriptor.value; descriptor.value = function (value) { return own.call(this, Number(value)); }; }
function noted(target, key, descriptor) {}
class Runner {
  @asNumber count(value) { exec('seq ' + value); }
  @noted show(value) { exec('cat ' + value); } // flaw: command-injection
}
app.get('/a', (req) => { new Runner().count(req.query.x); new Runner().show(req.query.x); });`,
  }));

test("a query, a reply and the name of a kept upload are not the client's to choose", () =>
  expectMarked({
    'app.js': `${EXPRESS} const fs = require('fs');
app.post('/a', (req) => {
  fs.unlinkSync(req.file.path); // undecided
  fs.unlinkSync(req.file.originalname); // flaw: path-traversal
  const [index, other] = [new URL(process.env.INDEX), new URL(process.env.INDEX)];
  index.searchParams.set('q', req.query.q);
  fetch(index.toString()); // undecided
  other.host = req.query.q;
  fetch(other.toString()); // flaw: server-side-request-forgery
});`,
  }));

test('a writer over a stream is no path sink, and a fix names the call of its library', async () => {
  const { notSinks, flaws } = await analyse({
    'A.java': `import java.io.*; import org.springframework.web.bind.annotation.*;
@RestController class A { java.sql.Statement s; @GetMapping("/a") void a(String x) { new PrintWriter(new StringWriter()); s.executeQuery(x); } }`,
  });
  expect([notSinks.length, flaws[0]?.fix]).toEqual([1, expect.stringContaining('prepareStatement(')]);
});

test('what is declared as a stream is no path, and a text that is named like one may be', async () => {
  const { verdicts, notSinks } = await analyse({
    'A.java': `import java.io.*; class A { OutputStream kept;
void a(OutputStream stream) { new PrintWriter(stream); }
void b() { Writer target = Other.open(); new PrintWriter(target); }
void c() { this.kept = Other.open(); new PrintStream(this.kept); new FileInputStream(FileDescriptor.in); }
void d(String stream) { new PrintWriter(stream); } }`,
  });
  const listed = verdicts.filter(({ id }) => !notSinks.includes(id));
  expect(listed).toMatchObject([{ line: 5, verdict: 'undecided' }]);
});
