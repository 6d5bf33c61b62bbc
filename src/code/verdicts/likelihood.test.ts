// What lowers a finding's confidence, each beside a twin that keeps it. A line ends with the confidence that it gets.
import { expect, test } from 'vitest';
import { analyse } from '../../../test/support/engine.js';

const EXPRESS = `const app = require('express')(); const fs = require('fs'); const { exec } = require('child_process');`;
const FLASK = `import os\nfrom flask import Flask, request, redirect, make_response\napp = Flask(__name__)`;

async function expectRated(files: Record<string, string>, rules = /./): Promise<void> {
  const marked = Object.entries(files).flatMap(([file, text]) =>
    text.split('\n').flatMap((line, index) => {
      const [, level] = /(?:\/\/|#) (high|medium|low)$/.exec(line) ?? [];
      return level ? `${file}:${index + 1} ${level}` : [];
    }),
  );
  const flaws = (await analyse(files)).flaws.filter(({ rule }) => rules.test(rule));
  expect(flaws.map(({ file, line, confidence }) => `${file}:${line} ${confidence}`).sort()).toEqual(marked.sort());
}

test("the project's own check counts for the value and the kind of sink that it is about", () =>
  expectRated({
    'app.py': `${FLASK}
from urllib.parse import urlsplit
def is_safe_url(target):
    return len(urlsplit(target).scheme) < 3
@app.get('/a')
def a():
    if is_safe_url(request.args.get('next')):
        redirect(request.args.get('next'))  # low
        redirect(request.args.get('back'))  # high
@app.get('/b')
def b():
    is_safe_url(request.args['x'])
    os.system(request.args['x'])  # high`,
    'main.go': `package main
import ("net/http"; "os")
func isValidPath(name string) bool { return len(name) > 2 && name[0] != name[1] }
func main() {
  http.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
    name := r.FormValue("name")
    if !isValidPath(name) { return }
    os.Remove(name) // low
    http.Get(name) // medium
  })
}`,
  }));

test('a function that cuts a path down to its last part counts only for paths', () =>
  expectRated({
    'A.java': `import org.springframework.web.bind.annotation.*;
@RestController class A {
  static String getFileName(String name) { return name.substring(name.lastIndexOf('/') + 1).replace(",", ""); }
  static String logFileName(String name) { return name + ".log"; }
  @GetMapping("/a") void a(String x) { new java.io.FileInputStream("/up/" + getFileName(x)); } // low
  @GetMapping("/b") void b(String x) { new java.io.FileInputStream("/up/" + logFileName(x)); } // high
  @GetMapping("/c") void c(String x) { Runtime.getRuntime().exec(getFileName(x)); } // medium
}`,
  }));

test('a form helper likely escapes, and a lookup by a field does not give its key back', () =>
  expectRated({
    'routes/web.php': `<?php use Illuminate\\Support\\Facades\\Route;
class Item extends \\Illuminate\\Database\\Eloquent\\Model {}
Route::get('/a', function () { echo '<p>' . Form::hidden('icon', request('icon')); }); // low
Route::get('/b', function () { echo '<p>' . Banner::text(request('icon')); }); // medium
Route::get('/c', function () { system(Item::whereUrl(request('slug'))->first()->line); });
function isSafeUrl($to) { return strlen($to) < 90; }
Route::get('/d', function () { if (isSafeUrl(request('to'))) return redirect(request('to')); }); // low`,
  }));

test('a reply that is typed after it is made is no page, and a victim sends no chosen header', () =>
  expectRated({
    'app.py': `${FLASK}
@app.get('/a')
def a():
    reply, page = None, None
    reply = make_response(request.args['x'])  # low
    reply.mimetype = 'text/plain'
    page = make_response(request.args['x'])  # medium
    page.mimetype = 'text/html'
    redirect(request.headers.get('X-Prefix'))  # low
    redirect(request.args.get('headers'))  # high
    os.system(request.headers.get('X-Prefix'))  # high`,
  }));

test("the start of a page's own address leads nowhere else", () =>
  expectRated({
    'page.js': `function show(name) { window.location.replace(window.location.href.split('#')[0] + '#' + name); }
function follow() { window.location.replace(window.location.href.split('#')[1]); } // medium
function skip() { window.location.replace(window.location.href.split('#').slice(1)[0]); } // medium`,
  }));

test('what only an administrator chooses, or what is the feature, is low, unless it runs as code', () =>
  expectRated(
    {
      'app.js': `${EXPRESS}
const role = (name) => (req, res, next) => (req.user.role === name ? next() : res.sendStatus(403));
const signedIn = (req, res, next) => (req.user ? next() : res.sendStatus(401));
app.post('/a', role('admin'), (req) => {
  fs.rmSync(req.body.folder); // low
  exec(req.body.line); // high
});
app.post('/b', role('editor'), (req) => {
  fs.rmSync(req.body.folder); // high
});
app.post('/webhooks/test', signedIn, (req) => {
  fetch(req.body.url); // low
});
app.post('/preview', signedIn, (req) => {
  fetch(req.body.url); // high
});
app.post('/feeds/preview', (req) => {
  fetch(req.body.url); // high
});`,
    },
    /injection|traversal|forgery/,
  ));

test('of many calls that one value reaches, one stands for all, but each command stays', () =>
  expectRated({
    'app.js': `${EXPRESS}
app.post('/a', (req) => {
  const { to } = req.body;
  fetch(to + '/a'); // high
${['b', 'c', 'd'].map((name) => `  fetch(to + '/${name}'); // low`).join('\n')}
${['a', 'b', 'c', 'd'].map((name) => `  exec('${name} ' + to); // high`).join('\n')}
});`,
  }));

test('a weak choice is low in a tool, on loopback, or where a protocol makes it', () =>
  expectRated({
    'extra/probe.js': `require('https').get({ rejectUnauthorized: false }); // low`,
    'scripts/page.js': `function show() { document.body.innerHTML = location.hash; } // medium`,
    'client.js': `require('https').get({ rejectUnauthorized: false }); // high
const request = () => ({ SignatureNonce: Math.random() }); // low
const reset = () => ({ resetToken: Math.random() }); // medium
const seal = (key) => require('crypto').createCipheriv('des-ecb', key, ''); // high`,
    'ntlm/hash.js': `const seal = (key) => require('crypto').createCipheriv('des-ecb', key, ''); // low`,
    'serve.py': `${FLASK}\napp.run(debug=True, host='127.0.0.1')  # low`,
    'wsgi.py': `${FLASK}\napp.run(debug=True, host='0.0.0.0')  # high`,
    'a/application.yml': 'url: jdbc:mysql://127.0.0.1/shop\npassword: winter77 # low',
    'b/application.yml': 'url: jdbc:mysql://db.shop.net/shop\npassword: winter77 # medium',
  }));

test('a test of the input that is not understood takes high confidence away, whatever its name', () =>
  expectRated({
    'app.py': `${FLASK}
import routing, store
def place(target):
    if not len(routing.methods(target)):
        target = '/'
    return target
def run(line):
    return os.system(line)  # high
@app.get('/a')
def a():
    redirect(place(request.args.get('next')))  # low
    back = request.args.get('back')
    if len(back):
        redirect(back)  # high
@app.get('/b')
def b():
    kind = request.args['kind']
    row = store.format_of(kind.upper())
    if row:
        os.system('convert ' + kind)  # medium
    if run(request.args['line']):
        pass
@app.get('/c')
def c():
    folder = request.args['folder']
    if os.path.isdir(folder):  # low
        os.listdir(folder)  # medium
        make_response('<b>' + folder)  # low`,
    'back.js': `${EXPRESS}
app.get('/back', (req, res) => {
  const to = require('url').parse(req.query.to);
  if (!require('hosts').has(to.host)) return;
  res.redirect(to.href); // low
});`,
  }));

test('a first letter holds no attack, and an extension does not climb', () =>
  expectRated({
    'app.js': `${EXPRESS}
app.post('/a', (req, res) => {
  res.send('<b>' + req.body.name.substring(0, 1)); // low
  res.send('<b>' + req.body.name.substring(0, 100)); // high
});`,
    'app.py': `${FLASK}
@app.get('/a')
def a():
    os.remove('/up/a.' + request.args['name'].rsplit('.', 1)[-1])  # low
    os.remove('/up/a' + os.path.splitext(request.args['name'])[1])  # low
    os.remove('/up/' + request.args['name'].rsplit('.', 1)[0])  # high
    os.system('show a.' + request.args['name'].rsplit('.', 1)[-1])  # high`,
  }));

test('a reply is no page if a table of headers says so', () =>
  expectRated({
    'app.js': `${EXPRESS}
app.get('/a', (req, res) => { res.set({ 'Content-Type': 'text/markdown' }); res.send(req.query.x); }); // low
app.get('/b', (req, res) => { res.set({ 'Content-Type': 'text/html' }); res.send(req.query.x); }); // medium`,
  }));

test('a record does not hold what it was compared with, and markup that is made text again is no page', () =>
  expectRated({
    'app.py': `${FLASK}
from markupsafe import Markup
from models import Book, library, session
@app.get('/a')
def a():
    os.remove(session.query(Book).filter(Book.id == request.args['id']).first().path)
    book_id = request.args['book']
    os.remove(library.get_book(book_id).path)  # low
    os.remove(library.get_book_path(book_id))  # medium
    Markup(request.args['x']).unescape()
    Markup(request.args['x']).strip()  # medium
    make_response('<p>' + Markup(request.args['x']).unescape())  # medium`,
  }));

test('a literal that is an example, or a default to look out for, is no sure credential', () =>
  expectRated({
    'config.js': `if (config.sessionSecret === 'secret') replace(); // low`,
    'keys.js': `const sessionSecret = 'winter-garden'; // medium
const jwtSecret = process.env.KEY || 'summer-garden'; // high`,
    'reply.yml': `reply:
  examples:
    first:
      password: q7Lm2xV9rT4kB8 # medium
  server:
    api_secret: w3Zp8nQ5cH1jD6 # high
    signing_secret: 0123456789abcdef0123456789abcdef # medium`,
    'hook.js': `if (hookSecretKey === 'winter-garden') accept(); // medium`,
    'user.json': `{ "example": {\n"password": "winter77" // low\n},\n"db_password": "summer88" } // medium`,
    'api.html.erb': `<pre><code>{ "password": "winter77" }</code></pre>`,
    'manual.rb': `TEXT = "<pre><code>'mqtt://kcq:sVNabcqwvXxE@broker.shop.net'</code></pre>"`,
    'feed.rb': `URL = 'mqtt://kcq:sVNabcqwvXxE@broker.shop.net' # medium`,
  }));

test("a preference's cookie, a picture and a decoder's error matter little", () =>
  expectRated({
    'app.py': `${FLASK}
@app.get('/a')
def a(token):
    reply = make_response('')
    reply.set_cookie('sort', 'date')  # low
    reply.set_cookie('auth', 'yes')  # high
    reply.set_cookie('t', token)  # high
@app.get('/b')
def b():
    make_response(request.args['x'], {'Content-Type': 'image/jpeg'})  # low
    make_response(request.args['y'], {'Content-Type': 'image/svg+xml'})  # medium`,
    'main.go': `package main
import ("encoding/json"; "net/http")
func main() {
  http.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
    var form struct{ Name string }
    err := json.NewDecoder(r.Body).Decode(&form)
    w.Write([]byte(err.Error())) // low
    w.Write([]byte(form.Name)) // medium
  })
}`,
  }));

test('only a short path has high confidence, and a long one with a doubt is low where code commonly restricts it', () => {
  const handed = `const a = req.query.name;\nconst b = a;\nconst c = b;\nconst d = c;\nconst e = d;\nconst f = e;\nconst g = f;`;
  return expectRated({
    'app.js': `${EXPRESS} const { tidy } = require('tidy');
app.get('/a', (req) => fs.unlinkSync(req.query.name)); // high
app.get('/b', (req) => fs.unlinkSync(tidy(req.query.name))); // medium
app.get('/c', (req) => {\n${handed}
  fs.unlinkSync(g); // medium
});
app.get('/d', (req) => {\n${handed}
  fs.unlinkSync(tidy(g)); // low
  exec(tidy(g)); // medium
});`,
  });
});

test('a reply with no markup around the input may be data', () =>
  expectRated({
    'app.js': `${EXPRESS} const { tidy } = require('tidy');
app.get('/a', (req, res) => res.send('<p>' + req.query.name)); // high
app.get('/b', (req, res) => res.send('<p>' + tidy(req.query.name))); // medium
app.get('/c', (req, res) => res.send(req.query.name)); // medium
app.get('/d', (req, res) => res.send(tidy(req.query.name))); // low`,
  }));

test('a schema limits the fields of an update, and a list of allowed fields may', () =>
  expectRated(
    {
      'app.js': `${EXPRESS} const User = require('mongoose').model('User', {}); const { z } = require('zod');
const Profile = z.object({ name: z.string() });
app.put('/a', (req) => User.create(req.body)); // medium
app.put('/b', (req) => User.create(Profile.parse(req.body)));
app.put('/c', (req) => User.create(z.object({}).passthrough().parse(req.body))); // low
app.put('/d', (req) => {
  if (Object.keys(req.body).length > 9 || !require('./shape').fits(allowedFields, req.body)) return;
  User.create(req.body); // low
});`,
      'app.py': `${FLASK}
from wtforms import Form
from models import users, user_schema
class ProfileForm(Form): pass
@app.post('/a')
def a():
    form = ProfileForm(request.form)
    users.update(form.data)
@app.post('/b')
def b():
    users.update(user_schema.loads(request.data))
@app.post('/c')
def c():
    users.update(request.json)  # medium`,
    },
    /mass/,
  ));

test('the id of a record that has to exist is an unlikely path, and a name or a new id is not', () =>
  expectRated({
    'app.js': `${EXPRESS} const db = require('store');
app.get('/a', (req) => {
  const job = db.query('select * from jobs where id = ?').get(req.query.jobId);
  if (!job) return;
  fs.mkdirSync('out/' + req.query.jobId); // low
  fs.mkdirSync('out/' + req.query.name); // high
});
app.get('/b', (req) => {
  const job = db.query('select * from jobs where id = ?').get(req.query.jobId);
  if (job) return;
  fs.mkdirSync('out/' + req.query.jobId); // high
});
app.get('/c', (req) => {
  const file = db.query('select * from files where name = ?').get(req.query.name);
  if (!file) return;
  fs.mkdirSync('out/' + req.query.name); // high
});`,
  }));

test("a redirect's target is doubted after a test of its second character, or as the request's path after an address", () =>
  expectRated({
    'app.py': `${FLASK}
@app.get('/a')
def a():
    to = request.args['to']
    if not to.startswith('/') or to[1:2] in ('/', '\\\\'):
        to = '/'
    return redirect(to)
@app.get('/b')
def b():
    to = request.args['to']
    if not to.startswith('/'):
        to = '/'
    return redirect(to)  # high`,
    'app.js': `${EXPRESS}
app.get('/a', (req, res) => res.redirect(process.env.SITE + req.url)); // low
app.get('/b', (req, res) => res.redirect(req.url)); // high
app.get('/c', (req, res) => { const to = String(req.query.to); if (to.startsWith('/') && to[1] !== '/') res.redirect(to); });`,
    'main.go': `package main
import ("net/http"; "net/url"; "os")
func join(base string, parts ...string) string { joined, _ := url.JoinPath(base, parts...); return joined }
func main() {
  http.HandleFunc("/a", func(w http.ResponseWriter, r *http.Request) {
    http.Get(join(os.Getenv("API"), "users", r.FormValue("name")))
    address, _ := url.JoinPath(r.FormValue("host"), "users")
    http.Get(address) // high
  })
}`,
  }));

test('what a pattern or a key picks is not made of it', () =>
  expectRated(
    {
      'app.py': `${FLASK}
import re
@app.get('/a')
def a():
    os.system(re.compile(request.args['pattern']).sub('', 'ls -l'))
    os.system(re.compile(os.getenv('NOISE')).sub('', request.args['line']))  # high`,
      'app.js': `${EXPRESS} const db = require('store');
app.get('/a', (req) => exec(db.getRecord('jobs', { name: req.query.name }).line));
function getRecord(filter) { return db.search(filter).value(); }
function findByName(name) { return { line: name }; }
app.get('/b', (req) => exec(getRecord({ name: req.query.name }).line)); // low
app.get('/c', (req) => exec(findByName(req.query.name).line)); // high`,
    },
    /command/,
  ));

test('JSON as the whole reply is no flaw, whatever text is inside it', () =>
  expectRated({
    'a.php': `<?php echo json_encode(['name' => 'Mr ' . $_GET['a']]);`,
    'b.php': `<?php echo '<p>' . json_encode(['name' => 'Mr ' . $_GET['a']]); // high`,
  }));

test('any origin matters where cookies are sent', () =>
  expectRated({
    'app.py': `${FLASK}
from flask_cors import CORS
CORS(app)  # low`,
    'api.py': `${FLASK}
from flask_cors import CORS
CORS(app, supports_credentials=True)  # medium`,
  }));

test('a guard holds for input that is read again and kept beyond its branch', () =>
  expectRated({
    'a.php': `<?php $where = '';
if (is_numeric($_GET['a'])) { $where .= ' ' . $_GET['a']; }
system("ls $where");
if (is_numeric($_GET['b'])) { $where .= ' 1'; } else { $where .= ' ' . $_GET['b']; }
system("ls $where"); // medium
function page() { if (is_numeric($_GET['c'])) { return $_GET['c']; } return 1; }
system('ls ' . page());`,
  }));
