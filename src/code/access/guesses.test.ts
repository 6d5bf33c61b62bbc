// A route is guarded only if a stranger is stopped however each guess of the map turns out.
import { expect, test } from 'vitest';
import { expectLevels } from '../../../test/support/access.js';

const EXPRESS = `const express = require('express'); const app = express(); const jwt = require('jsonwebtoken'); const db = require('orm');
const show = (req, res) => res.json(db.all());
const member = (req, res, next) => (req.session.userId ? next() : res.sendStatus(401));`;

test('what only seems to be the caller guards nothing, and takes nothing from a guard that is shown', async () => {
  const routes = await expectLevels(
    {
      'app.js': `${EXPRESS}
const door = require('door'); const passport = require('passport');
const getCurrentUser = () => db.people.pick();
const seeming = (req, res, next) => (door.currentUser(req) ? next() : res.sendStatus(401));
app.get('/a-unknown', seeming, show);
app.get('/b-user', seeming, member, show);
const boss = (req, res, next) => (req.user.role === 'boss' ? next() : res.sendStatus(403));
app.get('/c-user', member, process.env.STRICT ? [boss] : [], show);
app.post('/x/login', member, show);
app.get('/d-open', (req, res) => (getCurrentUser(req) ? show(req, res) : res.sendStatus(401)));
app.get('/e-unknown', (req, res) => (door.currentUser(req) ? show(req, res) : res.sendStatus(401)));
app.get('/f-unknown', passport.authenticate(process.env.STRATEGY), show);
app.get('/g-unknown', (req, res) => (door.enforce(req.user, 'news', 'read') ? show(req, res) : res.sendStatus(403)));
app.get('/h-unknown', (req, res) => (req.session.orderId ? show(req, res) : res.redirect('/')));
app.get('/i-user', (req, res) => (req.session.accountId ? show(req, res) : res.redirect('/')));`,
    },
    9,
  );
  expect(routes.get('/a-unknown').evidence.map(({ note }) => note)).toContainEqual(expect.stringContaining('its name'));
  expect(routes.get('/x/login').level).toBe('unknown');
  expect(routes.get('/a-unknown').mayBeGuarded).toBe(true);
});

test('a token must be verified on every path, and must not be that of a link', async () => {
  await expectLevels(
    {
      'app.js': `${EXPRESS}
const shapes = require('shapes');
function partly(req, res, next) {
  const token = req.headers.authorization;
  if (!token) return res.sendStatus(401);
  if (token.startsWith('Bearer ')) { try { jwt.verify(token, 'k'); } catch (error) { return res.sendStatus(401); } }
  next();
}
function forgiving(req, res, next) {
  try {
    const token = req.headers.authorization.split(' ')[1];
    if (!db.tokens.get(token)) return res.sendStatus(401);
  } catch (error) { console.log(error); }
  next();
}
function strict(req, res, next) {
  try {
    const token = req.headers.authorization.split(' ')[1];
    if (!db.tokens.get(token)) return res.sendStatus(401);
  } catch (error) { return res.sendStatus(500); }
  next();
}
const check = async (req) => jwt.verify(req.headers.authorization, 'k');
const either = (req, res, next) => { check(req).then(() => next(), () => next()); };
const shaped = (req, res, next) => (shapes.isUUID(req.headers['x-api-key']) ? next() : res.sendStatus(401));
const linked = (req, res, next) => (db.links.findOne(req.params.token) ? next() : res.sendStatus(403));
const mailed = (req, res, next) => (db.links.findOne(req.query.token) ? next() : res.sendStatus(403));
const keyed = (req, res, next) => (db.keys.findOne(req.headers.authorization || req.query.token) ? next() : res.sendStatus(403));
app.get('/a-unknown', partly, show);
app.get('/b-unknown', forgiving, show);
app.get('/c-user', strict, show);
app.get('/d-open', either, show);
app.get('/e-unknown', shaped, show);
app.get('/f-unknown/:token', linked, show);
app.get('/g-unknown', mailed, show);
app.get('/h-user', keyed, show);
app.get('/i-user/:token', linked, member, show);`,
    },
    9,
  );
});

test('Express: a guard that only some runs attach, or that the client may steer around', async () => {
  await expectLevels(
    {
      'settings.js': `module.exports = { skipAuth: process.env.SKIP || true };`,
      'app.js': `${EXPRESS}
const { expressjwt } = require('express-jwt'); const settings = require('./settings');
const [a, b, c, d] = [express.Router(), express.Router(), express.Router(), express.Router()];
if (process.env.PRIVATE) a.use(member);
a.get('/a-unknown', show);
if (process.env.EXTRAS) {
  b.use(member);
  b.get('/b-user', show);
}
function protect(router) {
  if (!process.env.PASSWORD) return;
  router.use(member);
}
protect(c);
c.get('/c-unknown', show);
function lock(router) {
  router.use(member);
}
if (process.env.PRIVATE) lock(d);
d.get('/d-unknown', show);
app.use('/a', a); app.use('/b', b); app.use('/c', c); app.use('/d', d);
const guards = process.env.PRIVATE ? [member] : [];
app.get('/e-unknown', guards, show);
const pictures = (req, res, next) => (req.path.endsWith('.png') ? next() : member(req, res, next));
app.get('/g-unknown/:name', pictures, show);
app.get('/h-user', pictures, show);
app.get('/i-unknown', (req, res, next) => (req.originalUrl.includes('/docs') ? next() : member(req, res, next)), show);
app.get('/j-unknown', expressjwt({ secret: 'k' }).unless({ path: ['/x'], custom: (req) => req.method === 'GET' }), show);
app.get('/k-unknown', (req, res, next) => (settings.skipAuth ? next() : member(req, res, next)), show);
const exempt = new Set(['/x']);
const publish = (path) => { exempt.add(path); return path; };
app.get(publish('/l-open'), (req, res, next) => (exempt.has(req.path) ? next() : member(req, res, next)), show);`,
    },
    11,
  );
});

test('a state of the account, or the type of a token, is no role', async () => {
  await expectLevels(
    {
      'app.js': `${EXPRESS}
app.use((req, res, next) => (req.user ? next() : res.sendStatus(401)));
const canExport = (user) => db.quota(user.region).left;
app.get('/a-user', (req, res) => (req.user.hasProfile ? show(req, res) : res.sendStatus(403)));
app.get('/b-user', (req, res) => (req.user.isOnboarded ? show(req, res) : res.sendStatus(403)));
app.get('/c-user', (req, res) => (jwt.verify(req.headers.authorization, 'k').type === 'access' ? show(req, res) : res.sendStatus(403)));
app.get('/d-user', (req, res) => (canExport(req.user) ? show(req, res) : res.sendStatus(403)));
app.get('/e-admin', (req, res) => (req.user.isTeacher ? show(req, res) : res.sendStatus(403)));
app.get('/f-admin', (req, res) => (req.user.type === 'teacher' ? show(req, res) : res.sendStatus(403)));`,
    },
    6,
  );
});

test("Elysia: a macro's option or a hook may be a guard", async () => {
  await expectLevels(
    {
      'app.ts': `import { Elysia, t } from 'elysia';
new Elysia().get('/a-unknown', () => 'a', { auth: true }).post('/b-open', () => 'b', { body: t.String() }).get('/c-open', () => 'c', { auth: false });
const app = new Elysia(); app.get('/d-open', () => 'd');
app.guard({ auth: true }); app.get('/e-unknown', () => 'e');
new Elysia().onBeforeHandle(({ headers, status }) => (headers.key ? undefined : status(401))).get('/f-unknown', () => 'f');`,
    },
    6,
  );
});

test('NestJS and Next.js: exceptions that were not read', async () => {
  await expectLevels(
    {
      'app.ts': `import { Controller, Get, Module, UseGuards } from '@nestjs/common'; import { AuthGuard } from '@nestjs/passport'; import { paths } from 'elsewhere';
const member = (req, res, next) => (req.session.userId ? next() : res.sendStatus(401));
@Controller('x') class First { @Get('a-unknown') a() { return 1; } }
@Controller('y') class Second {
  @UseGuards(AuthGuard(['jwt', 'anonymous'])) @Get('b-open') b() { return 1; }
  @UseGuards(AuthGuard('jwt')) @Get('c-user') c() { return 1; }
}
@Module({ controllers: [First, Second] }) class App { configure(consumer) { consumer.apply(member).exclude(...paths).forRoutes(First); } }`,
    },
    3,
  );
  await expectLevels(
    {
      'package.json': '{"dependencies":{"next":"15"}}',
      'middleware.ts': `export { default } from 'next-auth/middleware';
export const config = { matcher: [{ source: '/a-unknown', has: [{ type: 'header', key: 'x' }] }, '/b-user'] };`,
      'app/a-unknown/route.ts': 'export function GET() { return Response.json(1); }',
      'app/b-user/route.ts': 'export function GET() { return Response.json(1); }',
    },
    2,
  );
});

test("Go: a library's guard with a function that skips it, and a guard in a branch", async () => {
  await expectLevels(
    {
      'main.go': `package main
import ("os"; "github.com/labstack/echo/v4"; echojwt "github.com/labstack/echo-jwt/v4")
func show(c echo.Context) error { return c.String(200, "") }
func main() {
  e := echo.New()
  a := e.Group("/a", echojwt.WithConfig(echojwt.Config{SigningKey: "k", Skipper: func(c echo.Context) bool { return c.Request().Method == "GET" }}))
  a.GET("/a-unknown", show)
  b := e.Group("/b", echojwt.WithConfig(echojwt.Config{SigningKey: "k"}))
  b.GET("/b-user", show)
  c := e.Group("/c")
  if os.Getenv("KEY") != "" {
    c.Use(echojwt.JWT("k"))
  }
  c.GET("/c-unknown", show)
}`,
    },
    3,
  );
});

test('FastAPI: a signed link, and dependencies that a setting chooses', async () => {
  await expectLevels(
    {
      'main.py': `import os, jwt
from fastapi import APIRouter, Depends, FastAPI, Header, HTTPException
app = FastAPI()
def linked(token: str):
    return jwt.decode(token, 'k')
def member(authorization: str = Header()):
    return jwt.decode(authorization, 'k')
@app.get('/a-unknown/{token}')
def a(link=Depends(linked)): return 1
@app.get('/b-user')
def b(user=Depends(member)): return 1
@app.get('/c-unknown', dependencies=[Depends(member)] if os.getenv('PRIVATE') else [])
def c(): return 1
guards = []
if os.getenv('PRIVATE'):
    guards.append(Depends(member))
@app.get('/d-unknown', dependencies=guards)
def d(): return 1`,
    },
    4,
  );
});

test('Django: other ways to lift a default', async () => {
  await expectLevels(
    {
      'site/settings.py': `MIDDLEWARE = ['django.contrib.auth.middleware.LoginRequiredMiddleware']
REST_FRAMEWORK = {'DEFAULT_PERMISSION_CLASSES': ['rest_framework.permissions.IsAuthenticated']}`,
      'site/urls.py': `import os
from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.urls import path
from rest_framework.permissions import AllowAny, IsAuthenticated
from rest_framework.views import APIView
from rest_framework.viewsets import ViewSet
from dj_rest_auth.views import PasswordResetView
def public(view):
    return login_not_required(view)
@public
def a(request): return HttpResponse('')
def b(request): return HttpResponse('')
class C(APIView):
    permission_classes = [IsAuthenticated] if os.getenv('PRIVATE') else [AllowAny]
    def get(self, request): return 1
class D(APIView):
    @property
    def permission_classes(self): return []
    def get(self, request): return 1
class E(APIView):
    def check_permissions(self, request): pass
    def get(self, request): return 1
class F(ViewSet):
    def get_permissions(self): return [] if self.action == 'join' else [IsAuthenticated()]
    def join(self, request): return 1
class H(APIView):
    def get(self, request): return 1
urlpatterns = [path('a-unknown', a), path('b-user', b), path('c-unknown', C.as_view()), path('d-unknown', D.as_view()),
    path('e-unknown', E.as_view()), path('f-open', F.as_view({'post': 'join'})), path('g-unknown', PasswordResetView.as_view()), path('h-user', H.as_view())]`,
    },
    9,
  );
});

test('Rails: filters with conditions and lists that were not read', async () => {
  const controller = (name: string, macros: string, parent = 'ApplicationController'): Record<string, string> => ({
    [`app/controllers/${name.toLowerCase()}_controller.rb`]: `class ${name}Controller < ${parent}\n  ${macros}\n  def show\n    render json: 1\n  end\nend`,
  });
  const levels = { a: 'open', b: 'unknown', c: 'unknown', e: 'unknown', f: 'user', g: 'unknown' };
  const routes = Object.entries(levels).map(([name, level]) => `  get '/${name}-${level}', to: '${name}#show'`);
  const bare = 'ActionController::Base';
  await expectLevels(
    {
      'config/routes.rb': `Rails.application.routes.draw do\n${routes.join('\n')}\nend`,
      ...controller('Application', 'before_action :authenticate_user!', bare),
      ...controller('A', 'skip_before_action :authenticate_user!'),
      ...controller('B', 'before_action :authenticate_user!, except: Pages.public_ones', bare),
      ...controller('C', 'before_action :authenticate_user!, only: Pages.private_ones', bare),
      ...controller('E', "before_action :authenticate_user!, if: -> { true }, unless: -> { ENV['PUBLIC'] }", bare),
      ...controller('F', 'before_action :authenticate_user!, except: [:index]', bare),
      ...controller('G', 'skip_before_action(*Pages.filters)'),
    },
    6,
  );
});

test('Laravel: middleware that is lifted by a group, by its class or by a list that was not read', async () => {
  await expectLevels(
    {
      'routes/web.php': `<?php
use Illuminate\\Support\\Facades\\Route; use Illuminate\\Auth\\Middleware\\Authenticate; use App\\Http\\Controllers\\Pages;
Route::middleware('auth')->group(function () {
    Route::withoutMiddleware('auth')->group(function () {
        Route::get('/a-unknown', fn () => 1);
    });
    Route::get('/b-unknown', fn () => 1)->withoutMiddleware([Authenticate::class]);
    Route::get('/c-user', fn () => 1);
    Route::get('/d-user', fn () => 1)->withoutMiddleware('throttle');
});
Route::get('/e-unknown', [Pages::class, 'show']);`,
      'app/Http/Controllers/Pages.php': `<?php
namespace App\\Http\\Controllers;
class Pages extends Controller {
    public function __construct() { $this->middleware('auth')->except(config('pages.public')); }
    public function show() { return 1; }
}`,
    },
    5,
  );
});

const SPRING_ROUTES = `import org.springframework.web.bind.annotation.*;
@RestController class Routes { @GetMapping("/a-unknown") String a() { return ""; } }`;
const chain = (
  calls: string,
): string => `import org.springframework.security.config.annotation.web.builders.HttpSecurity;
class Security { SecurityFilterChain chain(HttpSecurity http) { return http${calls}.build(); } }`;
const interceptor = (body: string): string => `import org.springframework.web.servlet.*;
class Door implements HandlerInterceptor { public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
  return request.getSession().getAttribute("user") != null; } }
class Setup { void addInterceptors(InterceptorRegistry registry) {
${body}
} }`;

test.each([
  chain('.securityMatcher(Paths.guarded()).authorizeHttpRequests(it -> it.anyRequest().authenticated())'),
  chain('.authorizeHttpRequests(it -> it.requestMatchers(Paths.open()).permitAll().anyRequest().authenticated())'),
  interceptor('registry.addInterceptor(new Door()).excludePathPatterns(Paths.open());'),
  interceptor('if (System.getenv("PRIVATE") != null) registry.addInterceptor(new Door());'),
])('Spring: a configuration that was not read in full (%#)', async (configuration) => {
  await expectLevels({ 'Routes.java': SPRING_ROUTES, 'Setup.java': configuration }, 1);
});

test.each(['FallbackPolicy', 'DefaultPolicy'])('ASP.NET: a %s that may ask for no user', async (policy) => {
  await expectLevels(
    {
      'Program.cs': `using Microsoft.AspNetCore.Builder;
var builder = WebApplication.CreateBuilder(args);
builder.Services.AddAuthorization(options => { options.${policy} = new AuthorizationPolicyBuilder().RequireAssertion(_ => true).Build(); });
var app = builder.Build();
app.MapGet("/a-unknown", () => 1)${policy === 'DefaultPolicy' ? '.RequireAuthorization()' : ''};`,
    },
    1,
  );
});

test('Flask: the hook of one of two applications, where a blueprint was not seen to be registered', async () => {
  await expectLevels(
    {
      'app.py': `from flask import Blueprint, Flask, abort, session
inner = Flask('inner')
outer = Flask('outer')
pages = Blueprint('pages', 'pages')
@inner.before_request
def door():
    if not session.get('user_id'): abort(401)
@inner.route('/a-user')
def a(): return 'a'
@pages.route('/b-unknown')
def b(): return 'b'`,
    },
    2,
  );
});

test("Spring: a stranger's principal is not null", async () => {
  await expectLevels(
    {
      'Routes.java': `import org.springframework.web.bind.annotation.*; import org.springframework.security.core.context.SecurityContextHolder;
@RestController class Routes { @GetMapping("/a-unknown") String a() {
  if (SecurityContextHolder.getContext().getAuthentication().getPrincipal() == null) throw new AccessDeniedException("");
  return ""; } }`,
    },
    1,
  );
});

test('Django: a view under two prefixes is judged for each, if its code reads the path', async () => {
  const { get } = await expectLevels(
    {
      'shop/urls.py': `from django.http import HttpResponse
from django.urls import include, path
def show(request):
    if request.path.startswith('/inner/') and not request.user.is_authenticated: return HttpResponse(status=401)
    return HttpResponse('')
def edit(request):
    if not request.user.is_authenticated: return HttpResponse(status=401)
    return HttpResponse('')
pages = [path('show', show), path('edit-user', edit)]
urlpatterns = [path('inner/', include(pages)), path('outer/', include(pages))]`,
    },
    2,
  );
  expect([get('/inner/show').level, get('/outer/show').level]).toEqual(['signed_in', 'open']);
});

test("Rails: options that are written inside the project's own macro", async () => {
  const macros = {
    'a-open': 'guard_edits',
    'b-open': 'guard_most',
    'c-user': 'guard_shows',
    'd-unknown': 'guard_at_times',
    'e-unknown': 'guard_shows\n  allow_guests :show',
    'f-unknown': 'guard_if_private',
  };
  const routes = Object.keys(macros).map((path) => `  get '/${path}', to: '${path[0]}#show'`);
  const controllers = Object.entries(macros).map(([[name = ''], macro]) => [
    `app/controllers/${name}_controller.rb`,
    `class ${name.toUpperCase()}Controller < ApplicationController\n  ${macro}\n  def show\n    render json: 1\n  end\nend`,
  ]);
  await expectLevels(
    {
      'config/routes.rb': `Rails.application.routes.draw do\n${routes.join('\n')}\nend`,
      'app/controllers/application_controller.rb': `class ApplicationController < ActionController::Base
  def self.guard_edits; before_action :authenticate_user!, only: [:edit]; end
  def self.guard_most; before_action :authenticate_user!, except: :show; end
  def self.guard_shows; before_action :authenticate_user!, only: %i[show edit]; end
  def self.guard_at_times; before_action :authenticate_user!, if: :private?; end
  def self.guard_if_private; before_action :authenticate_user! if ENV['PRIVATE']; end
  def self.allow_guests(*actions); skip_before_action :authenticate_user!, only: actions; end
end`,
      ...Object.fromEntries(controllers),
    },
    6,
  );
});
