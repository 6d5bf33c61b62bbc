import { expect, test } from 'vitest';
import { expectLevels } from '../../../test/support/access.js';

const EXPRESS = `const app = require('express')(); const vendor = require('vendor'); const jwt = require('jsonwebtoken');
const done = (req, res) => res.json(vendor.list());`;

test('a refusal whose reason was not understood is unknown, unless strangers are expected there', async () => {
  await expectLevels(
    {
      'app.js': `${EXPRESS}
const door = (req, res, next) => { if (vendor.ok()) return next(); res.sendStatus(403); };
const bounce = (req, res, next) => { if (!vendor.ok()) return res.redirect('/login'); next(); };
const demoMode = (req, res, next) => { if (vendor.on()) return res.sendStatus(403); next(); };
app.get('/door-unknown', door, done);
app.get('/bounce-unknown', bounce, done);
app.get('/demo-open', demoMode, done);
app.get('/inline-unknown', (req, res) => { if (!vendor.ok()) return res.sendStatus(401); done(req, res); });
app.get('/feed-unknown', (req, res) => { if (req.query.token !== vendor.secret()) return res.sendStatus(403); done(req, res); });
app.post('/signup-open', (req, res) => { if (!vendor.ok()) return res.sendStatus(403); done(req, res); });
const getSettings = () => vendor.save({});
app.get('/cached-user', (req, res) => { getSettings(); if (!req.user) return res.sendStatus(401); done(req, res); });
app.get('/missing-open', (req, res) => { if (!vendor.ok()) return res.sendStatus(404); done(req, res); });`,
    },
    8,
  );
});

test('a call that sounds like a check, and was not followed, is a doubt', async () => {
  await expectLevels(
    {
      'app.js': `${EXPRESS}
app.get('/awaited-unknown', async (req, res) => { await res.locals.gate.can('list'); done(req, res); });
app.get('/chained-unknown', (req, res) => vendor.checkAccess('list').then(() => done(req, res)));
app.get('/shown-open', (req, res) => res.json({ mayEdit: vendor.can('edit') }));
app.get('/other-open', async (req, res) => { await vendor.checkHealth(); done(req, res); });`,
    },
    4,
  );
});

test('an object that a plain function constructs may hold the guard', async () => {
  await expectLevels(
    {
      'app.js': `${EXPRESS}
function Gate(token) {
  this.open = () => jwt.verify(token, 'k');
  return { pass: () => this.open(), skip: () => true };
}
const load = (req, res, next) => { res.locals.gate = new Gate(req.headers.authorization); next(); };
app.get('/pass-user', load, (req, res) => { res.locals.gate.pass(); done(req, res); });
app.get('/skip-open', load, (req, res) => { res.locals.gate.skip(); done(req, res); });`,
    },
    2,
  );
});

test.each([
  ['vendor.register({ before: requireLogin });', 'unknown'],
  ['', 'open'],
])('with a guard that no route was seen to have, and "%s", bare routes are %s', async (use, level) => {
  const routes = Array.from({ length: 10 }, (_, index) => `app.get('/page${index}-${level}', done);`);
  const guard = 'function requireLogin(req, res, next) { return req.user ? next() : res.sendStatus(401); }';
  await expectLevels({ 'app.js': [EXPRESS, guard, use, ...routes].join('\n') }, 10);
});

test('the decorators of a function that a Python handler calls guard it', async () => {
  await expectLevels(
    {
      'app.py': `from flask import Flask, session, jsonify
from flask_login import login_required
app = Flask(__name__)
def auth(view):
    def wrapper(*args):
        if "user" not in session:
            return jsonify(error="no"), 401
        return view(*args)
    return wrapper
@auth
def own(): return "a"
@login_required
def ruled(): return "b"
def plain(): return "c"
@app.get("/own-user")
def first(): return own()
@app.get("/ruled-user")
def second(): return ruled()
@app.get("/plain-open")
def third(): return plain()`,
    },
    3,
  );
});

const controller = (...paths: string[]): string => `import org.springframework.web.bind.annotation.*;
@RestController class Pages {
${paths.map((path, index) => `  @GetMapping("${path}") String page${index}() { return ""; }`).join('\n')}
}`;

test('Sa-Token checks only the paths that it matches, and another library may never run its callback', async () => {
  await expectLevels(
    {
      'Web.java': `import cn.dev33.satoken.interceptor.SaInterceptor; import cn.dev33.satoken.filter.SaServletFilter;
import cn.dev33.satoken.router.SaRouter; import cn.dev33.satoken.stp.StpUtil; import vendor.Hook;
class Web implements WebMvcConfigurer {
  public void addInterceptors(InterceptorRegistry registry) {
    registry.addInterceptor(new SaInterceptor(handle -> {
      SaRouter.match("/free/**").stop();
      SaRouter.match("/admin/**", () -> StpUtil.checkRole("admin"));
      SaRouter.match("/me/**", "/free/**").notMatch("/me/login-open").check(r -> StpUtil.checkLogin());
    })).addPathPatterns("/**");
    registry.addInterceptor(new Hook(() -> StpUtil.checkLogin())).addPathPatterns("/hook/**");
  }
  @Bean SaServletFilter filter() {
    return new SaServletFilter().addInclude("/api/**").addExclude("/api/ping-open").setAuth(r -> StpUtil.checkLogin());
  }
}`,
      'Pages.java': controller(
        ...['/home-open', '/admin/a-admin', '/me/a-user', '/me/login-open', '/free/a-open'],
        ...['/hook/a-unknown', '/api/a-user', '/api/ping-open'],
      ),
    },
    8,
  );
});

test("Shiro's chain guards only its own application", async () => {
  const starter = (name: string): string =>
    `import org.springframework.boot.autoconfigure.SpringBootApplication; @SpringBootApplication class ${name} {}`;
  await expectLevels(
    {
      'admin/src/main/java/Admin.java': starter('Admin'),
      'admin/src/main/java/Pages.java': controller('/books-user'),
      'admin/src/main/java/Shiro.java': `class Shiro { void chain(Definition chain) { chain.addPathDefinition("/**", "authc"); } }`,
      'shop/src/main/java/Shop.java': starter('Shop'),
      'shop/src/main/java/Pages.java': controller('/books-open'),
    },
    2,
  );
});

test("Rails: Devise's constraints, and filters that ask which action runs", async () => {
  const routes = await expectLevels(
    {
      'config/routes.rb': `Rails.application.routes.draw do
  authenticate :user, ->(user) { user.admin? } do
    get '/flag-admin' => 'pages#show'
  end
  authenticated :user do
    get '/plain-user' => 'pages#show'
  end
  authenticate :user, ->(user) { Rules.allow(user, 3) } do
    get '/other-unknown' => 'pages#show'
  end
  get '/show-open' => 'pages#show'
  get '/audit-user' => 'pages#audit'
end`,
      'app/controllers/pages_controller.rb': `class PagesController < ActionController::Base
  before_action :door
  def show; end
  def audit; end
  def door
    return if user_signed_in?
    head :unauthorized if controller_name == 'pages' && params[:action] == 'audit'
  end
end`,
    },
    5,
  );
  expect(routes.needs('/flag-admin')).toEqual([['admin?']]);
});

test('a part of a harmless package is harmless', async () => {
  await expectLevels(
    {
      'app.js': `${EXPRESS}
var helmet = require('helmet');
app.use(helmet.referrerPolicy({ policy: 'same-origin' }));
app.get('/page-open', done);`,
    },
    1,
  );
});

test('a promise that is rejected refuses', async () => {
  await expectLevels(
    {
      'app.js': `${EXPRESS}
const read = (token) => new Promise((resolve, reject) => jwt.verify(token, 'k', (error, claims) => (error ? reject(error) : resolve(claims))));
const peek = (token) => new Promise((resolve) => jwt.verify(token, 'k', (error, claims) => resolve(claims)));
app.get('/read-user', async (req, res, next) => { await read(req.headers.authorization); next(); }, done);
const extract = (req, res, next) => { if (req.headers.authorization) req.token = req.headers.authorization; next(); };
app.get('/kept-user', extract, async (req, res) => { await read(req.token); done(req, res); });
app.get('/peek-open', async (req, res, next) => { await peek(req.headers.authorization); next(); }, done);
app.get('/dropped-open', (req, res, next) => { read(req.headers.authorization); next(); }, done);`,
    },
    4,
  );
});

test('a setting that switches sign-in off, or leaves it to a proxy, is off. Any other is not known', async () => {
  await expectLevels(
    {
      'app.js': `${EXPRESS} const config = require('config');
const unless = (isOn) => (req, res, next) => (isOn() || req.user ? next() : res.sendStatus(401));
app.get('/off-user', unless(() => config.get('auth.disabled')), done);
app.get('/proxy-user', unless(() => vendor.load().trustedHeaderAuth), done);
app.get('/default-user', unless(() => vendor.load().allowGuests), done);
app.get('/undeclared-unknown', unless(() => vendor.load().allowAnonymous), done);
app.get('/other-unknown', unless(() => config.get('auth.relaxed')), done);`,
      'settings.js': 'exports.schema = { allowGuests: { default: false } };',
    },
    5,
  );
});

test("a request that is handed to an object of unknown class goes to the project's only method of that name", async () => {
  await expectLevels(
    {
      'app.js': `${EXPRESS}
class Notes { listNotes(req, res) { if (!req.user) return res.sendStatus(401); done(req, res); } }
app.get('/notes-user', (req, res) => req.services.notes.listNotes(req, res));`,
    },
    1,
  );
});

test('Go: a refusal stands though the wrapper goes on after the handler, and an error may be raised elsewhere', async () => {
  await expectLevels(
    {
      'main.go': `package main
import ("net/http"; "os"; "github.com/golang-jwt/jwt"; "github.com/sirupsen/logrus"; "vendor/stats"; "errors"; "net")
func counted(h http.HandlerFunc) http.HandlerFunc {
  return func(w http.ResponseWriter, r *http.Request) { h(w, r); stats.Count() }
}
func must(err error) { if err != nil { panic(err) } }
func first(w http.ResponseWriter, r *http.Request) { _, err := os.Open("a"); must(err); w.Write(nil) }
func raised(w http.ResponseWriter, r *http.Request) { _, err := jwt.Parse(r.Header.Get("Authorization"), nil); must(err); w.Write(nil) }
func page(w http.ResponseWriter, r *http.Request) {
  if _, err := jwt.Parse(r.Header.Get("Authorization"), nil); err != nil { w.WriteHeader(401); return }
  w.Write(nil)
}
func logged(w http.ResponseWriter, r *http.Request) {
  if _, err := jwt.Parse(r.Header.Get("Authorization"), nil); err != nil { logrus.WithError(err).Error("no token") }
}
func session(r *http.Request) error {
  if _, err := jwt.Parse(r.Header.Get("Authorization"), nil); err != nil { return errors.New("no") }
  return nil
}
func sorted(w http.ResponseWriter, r *http.Request) {
  if err := session(r); err != nil {
    if _, ok := err.(*net.OpError); !ok { panic(err) }
  }
  w.Write(nil)
}
func main() {
  http.HandleFunc("/logged-open", logged)
  http.HandleFunc("/sorted-user", sorted)
  http.HandleFunc("/first-open", first)
  http.HandleFunc("/raised-user", raised)
  http.HandleFunc("/wrapped-user", counted(page))
}`,
    },
    5,
  );
});

test('a guard that start-up made, and the guard of a socket, cast no doubt on other routes', async () => {
  const routes = Array.from({ length: 10 }, (_, index) => `app.get('/page${index}-open', done);`);
  const guards = `function requireLogin() { return (req, res, next) => (req.user ? next() : res.sendStatus(401)); }
app.get('/mine-user', requireLogin(), done);
io.use(vendor.authorize());
passport.use(vendor.authStrategy);`;
  await expectLevels({ 'app.js': [EXPRESS, guards, ...routes].join('\n') }, 11);
});

test('an error for a caller who may be missing is a doubt, and "no login" is a refusal', async () => {
  await expectLevels(
    {
      'app.js': `${EXPRESS}
const perhaps = (req) => (vendor.ok() ? req.user : vendor.other());
app.get('/perhaps-unknown', (req, res) => { if (!perhaps(req)) return res.sendStatus(400); done(req, res); });
app.get('/coded-user', (req, res) => { if (!req.user) return res.json({ code: 'NO_LOGIN' }); done(req, res); });`,
    },
    2,
  );
});

test("Java: a library's function reads the cookie, and an enumeration's member names the refusal", async () => {
  await expectLevels(
    {
      'Status.java': 'enum Status { NO_LOGIN, FINE }',
      'Pages.java': `import org.springframework.web.bind.annotation.*; import vendor.Cookies; import vendor.Result; import vendor.Jwts;
@RestController class Pages {
  Object user(HttpServletRequest request) {
    String token = Cookies.getCookie(request, "token");
    if (token == null) return null;
    return Jwts.parser().parseClaimsJws(token);
  }
  @GetMapping("/refused-user") Object refused(HttpServletRequest request) {
    if (user(request) == null) return Result.create(Status.NO_LOGIN);
    return Result.ok();
  }
  @GetMapping("/greeted-open") Object greeted(HttpServletRequest request) {
    if (user(request) == null) return Result.create(Status.FINE);
    return Result.ok();
  }
}`,
    },
    2,
  );
});
