// The map says no more than the code shows: of roles, of owner checks, and of open routes.
import { expect, test } from 'vitest';
import { expectLevels } from '../../../test/support/access.js';
import { analyse } from '../../../test/support/engine.js';

test("a role in one team, or a score, is not the caller's own role", async () => {
  const routes = await expectLevels(
    {
      'app.js': `const app = require('express')(); const { Seat } = require('orm');
app.use((req, res, next) => (req.user ? next() : res.sendStatus(401)));
const canOpen = (page, user) => !page.locked || user.region === page.region;
const canPost = (user) => user.karma >= 5;
app.get('/a-user/:id', async (req, res) => {
  const seat = await Seat.findOne({ team: req.params.id, user: req.user.id });
  if (seat.role !== 'lead') return res.sendStatus(403);
  res.end();
});
app.get('/d-user/:id', async (req, res) => (canOpen(await Seat.findById(req.params.id), req.user) ? res.end() : res.sendStatus(403)));
app.get('/b-admin', (req, res) => (req.user.role === 'lead' ? res.end() : res.sendStatus(403)));
app.get('/c-user', (req, res) => (canPost(req.user) ? res.end() : res.sendStatus(403)));`,
    },
    4,
  );
  expect(routes.get('/a-user/:id').requirements).toMatchObject([{ anyOf: ['lead'], sometimes: true }]);
});

test('Go: a struct that a decoder has filled is not empty', async () => {
  await expectLevels(
    {
      'main.go': `package main
import ("encoding/json"; "net/http")
type edit struct { All bool }
func save(w http.ResponseWriter, r *http.Request) {
  user := r.Context().Value("user")
  if user == nil { http.Error(w, "", 401); return }
  wanted := &edit{}
  json.NewDecoder(r.Body).Decode(wanted)
  if !wanted.All && !user.IsAdmin { http.Error(w, "", 403); return }
}
func main() { http.HandleFunc("/a-user", save) }`,
    },
    1,
  );
});

test('Flask: a caller that a decorator hands on, and an owner check that a setting switches', async () => {
  const routes = await expectLevels(
    {
      'app.py': `import os
from flask import Flask, abort, session
from orm import Note, User
app = Flask(__name__)
lax = int(os.getenv('LAX', 1))
def member(view):
    def wrapper(*args, **kwargs):
        if not session.get('user_id'): abort(401)
        return view(User.query.get(session['user_id']), *args, **kwargs)
    return wrapper
@app.route('/a-user/<id>')
@member
def a(current_user, id):
    note = Note.query.get(id)
    if note.author_id != current_user.id: abort(403)
    return note
@app.route('/b-user/<id>')
@member
def b(current_user, id):
    if lax: return Note.query.get(id)
    return Note.query.filter_by(id=id, author=current_user).first()`,
    },
    2,
  );
  expect(routes.get('/a-user/<id>').ownerCheck?.line).toBe(15);
  expect(routes.get('/a-user/<id>').looseRecord).toBeUndefined();
  expect(routes.get('/b-user/<id>').ownerCheck).toBeUndefined();
});

test('a layer that looks like a guard, and ends requests for a reason that was not seen, is a doubt', async () => {
  await expectLevels(
    {
      'app.js': `const app = require('express')(); const vendor = require('vendor');
const done = (req, res) => res.end();
const door = (req, res, next) => (vendor.knows() ? next() : res.sendStatus(401));
const authMiddleware = (req, res, next) => (vendor.knows() ? next() : res.render('welcome'));
const busy = (req, res, next) => (vendor.hasRoom() ? next() : res.sendStatus(503));
const requireAuth = (req, res, next) => next();
app.get('/a-unknown', door, done);
app.get('/b-unknown', authMiddleware, done);
app.get('/c-open', busy, done);
app.get('/d-open', requireAuth, done);`,
    },
    4,
  );
});

test.each([
  ['server.use(requireLogin);', 'unknown'],
  ['// server.use(requireLogin);', 'open'],
  ['server.use(compress);', 'open'],
])('beside %s on a server that was not found, a route is %s', async (line, level) => {
  await expectLevels(
    {
      'app.js': `require('express')().get('/a-${level}', (req, res) => res.end());`,
      'plugin.js': `exports.install = (server, { requireLogin, compress }) => {\n${line}\n};`,
    },
    1,
  );
});

test('a test that one route reached too deep to follow still guards the next', async () => {
  const chain = [1, 2, 3, 4].map((level) => `def step${level}(): return step${level + 1}()`).join('\n');
  await expectLevels(
    {
      'app.py': `from flask import Flask, abort, session
app = Flask(__name__)
def visitor(): return session.get('user_id')
def has_access(): return visitor()
def step5(): return has_access()
${chain}
@app.route('/a-open')
def a(): return step1()
@app.route('/b-user')
def b():
    if not has_access(): abort(403)
    return ''`,
    },
    2,
  );
});

test('a router that is built twice and mounted once has its routes once', async () => {
  const { routes } = await analyse({
    'app.js': `const express = require('express');
function build() { const api = express(); api.get('/notes', (req, res) => res.end()); return api; }
const spare = build();
const app = express();
app.use('/v1', build());
function health() { const api = express(); api.get('/health', (req, res) => res.end()); return api; }
app.use('/v1', health());
health().listen(81);`,
  });
  expect(routes).toEqual(['GET /health', 'GET /v1/health', 'GET /v1/notes']);
});

test('a Rails path that ends in the name of a secret keeps its handler', async () => {
  const { entryPoints } = await analyse({
    'config/routes.rb': `Rails.application.routes.draw do\n  post "/a/:secret" => "web#handle_request"\nend`,
    'app/controllers/web_controller.rb':
      'class WebController < ActionController::Base\n  def handle_request\n  end\nend',
  });
  expect(entryPoints.map(({ handler }) => handler?.name)).toEqual(['handle_request']);
});

test('annotations that run nothing are no middleware', async () => {
  const { entryPoints } = await analyse({
    'Notes.java': `import org.springframework.web.bind.annotation.*;
@RestController class Notes { @SuppressWarnings("all") @Audited @GetMapping("/a") String a() { return ""; } }`,
  });
  expect(entryPoints.map(({ middleware }) => middleware)).toEqual([[expect.stringMatching(/Audited$/)]]);
});

test('middleware that only looks the caller up, and returns, guards nothing', async () => {
  await expectLevels(
    {
      'go.mod': 'module example.org/app',
      'main.go': `package main
import ("github.com/golang-jwt/jwt/v5"; "gopkg.in/macaron.v1")
func caller(ctx *macaron.Context) *jwt.Token {
  token, err := jwt.Parse(ctx.Req.Header.Get("Authorization"), nil)
  if err != nil { return nil }
  return token
}
func lookUp(ctx *macaron.Context) { ctx.Data["User"] = caller(ctx) }
func door(ctx *macaron.Context) { if caller(ctx) == nil { ctx.Error(401) } }
func main() {
  m := macaron.New()
  m.Use(lookUp)
  m.Get("/a-open", func(ctx *macaron.Context) { ctx.PlainText(200, nil) })
  m.Get("/b-user", door, func(ctx *macaron.Context) { ctx.PlainText(200, nil) })
  m.Run()
}`,
    },
    2,
  );
});
