import { expect, test } from 'vitest';
import { analyse } from '../../../test/support/engine.js';

test('a fix names the call of its language and library', async () => {
  const { flaws } = await analyse({
    'a.py': `import asyncpg, hashlib, random, requests
from flask import Flask, request
app = Flask(__name__)
SECRET_KEY = 'q7Lm2xV9rT4k'
@app.route('/')
async def view():
    connection = await asyncpg.connect()
    await connection.execute('select ' + request.args['a'])
    token = random.randint(0, 99999)
    requests.get('https://example.com', verify=False)
    password_hash = hashlib.md5(request.form['password'].encode()).hexdigest()`,
    'a.php': `<?php pg_query('select ' . $_GET['a']);`,
  });
  const fixes = Object.fromEntries(flaws.map(({ file, line, fix }) => [`${file}:${line}`, fix]));
  expect(fixes).toMatchObject({
    'a.py:4': expect.stringContaining('os.environ['),
    'a.py:8': expect.stringContaining('id = $1'),
    'a.py:9': expect.stringContaining('secrets.token_urlsafe('),
    'a.py:10': expect.stringContaining("verify='ca.pem'"),
    'a.py:11': expect.stringMatching(/^Hash passwords with Argon2.*PasswordHasher/),
    'a.php:1': expect.stringContaining('pg_query_params('),
  });
});

test('a file with two SQL drivers gets no example for the wrong one', async () => {
  const { flaws } = await analyse({
    'a.py': `import sqlite3, psycopg2
from flask import request
def view(): psycopg2.connect().cursor().execute('select ' + request.args['a'])`,
    'sqlite.js': `const { Pool } = require('pg'); const mssql = require('mssql');
require('express')().get('/', (req) => new Pool().query('select ' + req.query.a));`,
  });
  const fixes = Object.fromEntries(flaws.map(({ file, fix }) => [file, fix]));
  expect(fixes['a.py']).toMatch(/With sqlite3: [^`]*`[^`]*= \?.*With psycopg2: [^`]*`[^`]*= %s/);
  expect(fixes['sqlite.js']).toContain('id = $1');
});

test('where escaping is off, the fix turns it on', async () => {
  const { flaws } = await analyse({
    'a.py': `from flask import Flask, request, render_template
app = Flask(__name__)
app.jinja_env.autoescape = False
@app.route('/')
def view(): return render_template('page.html', name=request.args['name'])`,
    'templates/page.html': '<p>{{ name }}</p>',
  });
  expect(Object.fromEntries(flaws.map(({ rule, fix }) => [rule, fix]))).toEqual({
    'auto-escaping-off': expect.stringContaining('autoescape=True'),
    'cross-site-scripting': expect.stringContaining('Turn `autoescape` on'),
  });
});

test("the fix of a route's flaw names a library too", async () => {
  const { flaws } = await analyse({
    'a.js': `const bcrypt = require('bcrypt');
require('express')().post('/login', (req, res) => res.json(bcrypt.compareSync(req.body.password, hash)));`,
  });
  expect(flaws.find(({ rule }) => rule === 'login-without-rate-limit')?.fix).toContain('express-rate-limit');
});

test("a fix does not name another library's call", async () => {
  const { flaws } = await analyse({
    'a.py': `import tornado.web, jinja2
class Page(tornado.web.RequestHandler):
    def get(self):
        self.write('<b>' + self.get_argument('a'))
        jinja2.Template(self.get_argument('a'))
tornado.web.Application([('/', Page)])`,
    'a.rb': `require 'sinatra'
get '/' do
  DB.run("select #{params[:a]}")
  redirect params[:a]
end`,
    'a.js': `require('express')().get('/', (req) => { require('pug').render(req.query.a); });`,
    'a.php': `<?php (new DOMXPath($document))->query('//a[' . $_GET['a']);`,
  });
  expect(Object.fromEntries(flaws.map(({ file, line, fix }) => [`${file}:${line}`, fix]))).toMatchObject({
    'a.py:4': expect.stringContaining('xhtml_escape('),
    'a.py:5': expect.stringContaining('from_string('),
    'a.rb:3': expect.stringContaining('DB[:users]'),
    'a.rb:4': expect.stringContaining('TARGETS.fetch('),
    'a.js:1': expect.stringContaining('pug.render('),
    'a.php:1': expect.stringContaining('DOMXPath::quote('),
  });
});

test('a fix is for the library of the call, whatever its file is named', async () => {
  const { flaws } = await analyse({
    'django_like/a.py': `import tarfile, paramiko
from fastapi import FastAPI
from fastapi.responses import RedirectResponse
app = FastAPI()
app.add_middleware(CORSMiddleware, allow_origins=['*'], allow_credentials=True)
@app.get('/')
def view(name: str):
    tarfile.open('a.tar').extractall('/srv')
    paramiko.SSHClient().exec_command('ls ' + name)
    return RedirectResponse(name)`,
    'A.java': `class A { void doGet(javax.servlet.http.HttpServletRequest request) {
  request.getSession().setAttribute("user", request.getParameter("a"));
  javax.xml.stream.XMLInputFactory.newInstance().createXMLStreamReader(request.getInputStream());
  io.jsonwebtoken.Jwts.parser().parseClaimsJwt(request.getParameter("a"));
} }`,
    'a.rb': `require 'sinatra'; require 'mysql2'
get('/') { Mysql2::Client.new.query("select #{params[:a]}") }`,
  });
  expect(Object.fromEntries(flaws.map(({ file, line, fix }) => [`${file}:${line}`, fix]))).toMatchObject({
    'django_like/a.py:5': expect.stringContaining('allow_origins=['),
    'django_like/a.py:8': expect.stringContaining("filter='data'"),
    'django_like/a.py:9': expect.stringContaining('shlex.join('),
    'django_like/a.py:10': expect.stringContaining('RedirectResponse('),
    'A.java:2': expect.stringContaining('session.setAttribute('),
    'A.java:3': expect.stringContaining('SUPPORT_DTD'),
    'A.java:4': expect.stringContaining('parseSignedClaims('),
    'a.rb:2': expect.stringContaining('client.prepare('),
  });
});

test('a fix in a file of settings says what to write there', async () => {
  const { flaws } = await analyse({
    'application.properties': 'server.error.include-stacktrace=always\nspring.datasource.password=q7Lm2xV9rT4kZ\n',
    'run.sh': 'export DB_PASSWORD=q7Lm2xV9rT4kZ\n',
    '.env': 'NODE_TLS_REJECT_UNAUTHORIZED=0\nAPP_DEBUG=True\nCORS_ORIGINS=*\n',
  });
  expect(Object.fromEntries(flaws.map(({ file, line, fix }) => [`${file}:${line}`, fix]))).toEqual({
    'application.properties:1': expect.stringContaining('Set `server.error.include-stacktrace` to `never`.'),
    'application.properties:2': expect.stringContaining('{SECRET_KEY}` as the value'),
    'run.sh:1': expect.stringContaining('{SECRET_KEY:?}` as the value'),
    '.env:1': expect.stringContaining('Set `NODE_TLS_REJECT_UNAUTHORIZED` to `1`.'),
    '.env:2': expect.stringContaining('Set `APP_DEBUG` to `False`.'),
    '.env:3': expect.stringContaining('Set `CORS_ORIGINS` to your own origins'),
  });
});

test("each of TypeORM's calls gets the example that fits it", async () => {
  const { flaws } = await analyse({
    'a.js': `const { DataSource } = require('typeorm'); const source = new DataSource({});
require('express')().get('/', (req) => {
  source.query('select ' + req.query.a);
  source.getRepository('user').createQueryBuilder('user').where('id = ' + req.query.a);
  source.createQueryBuilder().orderBy(req.query.a);
});`,
  });
  expect(Object.fromEntries(flaws.map(({ line, fix }) => [line, fix]))).toEqual({
    3: expect.stringContaining('dataSource.query('),
    4: expect.stringContaining("where('user.id = :id'"),
    5: expect.stringContaining('orderBy(COLUMNS'),
  });
});

test('a defence that is switched off gets the call that turns it on', async () => {
  const { flaws } = await analyse({
    'settings.py': `MIDDLEWARE = ['django.contrib.sessions.middleware.SessionMiddleware']`,
    'a.go': `package main
func read(text string) { parser.ParseUnverified(text, claims) }`,
    'A.java': `import org.springframework.security.config.annotation.web.builders.HttpSecurity;
class A { void configure(HttpSecurity http) { http.csrf().disable(); } }`,
    'a.rb': 'class A < ApplicationController\n  skip_forgery_protection\nend',
    'A.cs': 'class A { void Configure(IApplicationBuilder app) { app.UseDeveloperExceptionPage(); } }',
  });
  expect(Object.fromEntries(flaws.map(({ file, rule, fix }) => [`${file} ${rule}`, fix]))).toEqual({
    'settings.py csrf-protection-off': expect.stringContaining('CsrfViewMiddleware'),
    'settings.py clickjacking': expect.stringContaining('XFrameOptionsMiddleware'),
    'a.go unverified-jwt': expect.stringContaining('jwt.WithValidMethods('),
    'A.java csrf-protection-off': expect.stringContaining('http.csrf(Customizer'),
    'a.rb csrf-protection-off': expect.stringContaining('protect_from_forgery'),
    'A.cs debug-mode': expect.stringContaining('IsDevelopment()'),
  });
});

test('where escaping is not enough, the finding does not ask for escaping', async () => {
  const { flaws } = await analyse({
    'a.py': `from flask import Flask, request, render_template
app = Flask(__name__)
@app.route('/')
def view(): return render_template('page.html', a=request.args['a'])`,
    'templates/page.html': '<a href="{{ a }}">a</a>\n<p title={{ a }}>a</p>\n<script>go({{ a }})</script>',
    'a.php': `<a href="<?php echo htmlspecialchars($_GET['a']); ?>">a</a>`,
  });
  expect(Object.fromEntries(flaws.map(({ file, line, fix }) => [`${file}:${line}`, fix]))).toEqual({
    'templates/page.html:1': expect.stringContaining('`https://`'),
    'templates/page.html:2': expect.stringContaining('double quotes'),
    'templates/page.html:3': expect.stringContaining('dataset'),
    'a.php:1': expect.stringContaining('`https://`'),
  });
  expect(flaws.map(({ message }) => message).join()).not.toContain('without escaping');
});

test('the checks of logs, logins and access name a call', async () => {
  const { flaws } = await analyse({
    'a.py': `import logging
from flask import Flask, request
app = Flask(__name__)
@app.post('/login')
def login():
    logging.info('checking %s', request.form['password'])
    user = User.query.filter_by(name=request.form['name']).first()
    if not user: return 'User not found'
    if not check_password_hash(user.hash, request.form['password']): return 'Wrong password'`,
    'a.js': `const app = require('express')();
const requireLogin = (req, res, next) => (req.session.user ? next() : res.sendStatus(401));
app.get('/orders', requireLogin, async (req, res) => res.json(await Order.find({})));
app.post('/orders', requireLogin, async (req, res) => res.json(await Order.create({})));
app.put('/orders', requireLogin, async (req, res) => res.json(await Order.updateMany({})));
app.delete('/orders', async (req, res) => res.json(await Order.deleteMany({})));
app.get('/admin', requireLogin, (req, res) => {
  if (req.cookies.role !== 'admin') return res.sendStatus(403);
  res.json({});
});`,
  });
  expect(Object.fromEntries(flaws.map(({ rule, fix }) => [rule, fix]))).toMatchObject({
    'secret-in-log': expect.stringContaining('logger.info('),
    'user-enumeration': expect.stringContaining('if user is None or'),
    'missing-authentication': expect.stringContaining('requireUser, handler)'),
    'client-controlled-access': expect.stringContaining('req.session.role'),
  });
});

test("a Python server's fixes name no other framework's settings", async () => {
  const { flaws } = await analyse({
    'a.py': `from aiohttp import web
async def page(request):
    response = web.Response()
    response.headers['Access-Control-Allow-Origin'] = request.headers.get('Origin')
    response.set_cookie('session', 'a')
    return response
web.Application().router.add_get('/', page)`,
    'b.py': `from flask import Flask
from flask_cors import CORS
CORS(Flask(__name__), origins='*', supports_credentials=True)`,
    'settings.py': 'CORS_ALLOW_ALL_ORIGINS = True',
  });
  expect(Object.fromEntries(flaws.map(({ file, line, fix }) => [`${file}:${line}`, fix]))).toMatchObject({
    'a.py:4': expect.stringContaining('origin in ORIGINS'),
    'a.py:5': expect.stringMatching(/httponly=True\)`\.$/),
    'b.py:3': expect.stringContaining('CORS(app, origins='),
    'settings.py:1': expect.stringContaining('CORS_ALLOWED_ORIGINS = '),
  });
});

test('the fix for an open Flask resource guards its class', async () => {
  const resource = (name: string, guard: string): string => `class ${name}(Resource):
    ${guard}
    def delete(self, id): db.session.delete(Note.query.get(id)); db.session.commit()
api.add_resource(${name}, '/${name}/<id>')`;
  const { flaws } = await analyse({
    'a.py': `from flask import Flask
from flask_login import login_required
from flask_restful import Api, Resource
api = Api(Flask(__name__))
${['Notes', 'Tags', 'Books'].map((name) => resource(name, 'decorators = [login_required]')).join('\n')}
${resource('Users', 'pass')}`,
  });
  const fixes = flaws.filter(({ rule }) => rule === 'missing-authentication').map(({ fix }) => fix);
  expect(fixes).toEqual([expect.stringContaining('`decorators = [login_required]` in a resource')]);
});
