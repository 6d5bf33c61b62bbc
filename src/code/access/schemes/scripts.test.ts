import { expect, test } from 'vitest';
import { expectLevels } from '../../../../test/support/access.js';

const EXPRESS = `const express = require('express'); const jwt = require('jsonwebtoken'); const app = express();
const done = (req, res) => res.send('done');
const signedIn = (req, res, next) => (req.session.userId ? next() : res.redirect('/login'));`;

test('what a client can make up guards nothing', async () => {
  const routes = await expectLevels(
    {
      'app.js': `${EXPRESS}
const present = (req, res, next) => { if (!req.headers.authorization) return res.sendStatus(401); next(); };
const decoded = (req, res, next) => { const who = jwt.decode(req.cookies.token); if (!who) return res.sendStatus(401); next(); };
const byCookie = (req, res, next) => { if (req.cookies.role !== 'admin') return res.sendStatus(403); next(); };
const byKey = (req, res, next) => { if (req.get('x-api-key') !== process.env.KEY) return res.sendStatus(401); next(); };
const sessions = new Map();
const byTable = (req, res, next) => { const who = sessions.get(req.cookies.sid); if (!who) return next(new Error('no')); req.who = who; next(); };
app.get('/present-open', present, done);
app.get('/decoded-open', decoded, done);
app.get('/cookie-open', byCookie, done);
app.get('/cookie-user', signedIn, byCookie, done);
app.get('/key-user', byKey, done);
app.get('/table-user', byTable, done);
app.get('/parameter-open', (req, res) => { if (req.query.admin !== 'true') return res.sendStatus(403); res.send('done'); });
app.post('/choice-open', (req, res) => { if (req.body.role === 'admin') return res.sendStatus(403); res.send('done'); });`,
    },
    8,
  );
  const trusting = ['/present-open', '/decoded-open', '/cookie-open', '/cookie-user', '/parameter-open'];
  expect(
    [...trusting, '/key-user', '/table-user', '/choice-open'].filter((path) => routes.get(path).trustsClient),
  ).toEqual(trusting);
});

test('a page that only treats signed-in callers differently is open, and a doubt is unknown', async () => {
  const routes = await expectLevels(
    {
      'app.js': `${EXPRESS}
const { requireAuth, sso } = require('some-library'); const User = require('some-orm'); const flags = require('some-flags');
app.get('/login-open', (req, res) => { if (req.user) return res.redirect('/'); res.render('login'); });
app.get('/elsewhere-open', (req, res) => { if (req.user) return res.redirect('/'); res.redirect('https://example.org/authorize'); });
app.post('/login-open', async (req, res) => {
  if (req.session.userId) return res.json({ already: true });
  const user = await User.findOne({ name: req.body.name });
  if (!user) return res.status(401).send('wrong');
  req.session.userId = user.id;
  res.redirect('/home');
});
app.get('/post-open/:id', async (req, res) => { const post = await User.findById(req.params.id); if (post.hidden && !req.user) return res.sendStatus(403); res.json(post); });
app.get('/forgotten-open', async (req, res) => { const me = await User.findById(req.user.id); if (!me) return res.sendStatus(404); res.json(me); });
app.get('/switch-unknown', (req, res, next) => (flags.isOn('lockdown') ? signedIn(req, res, next) : next()), done);
app.get('/fails-open', (req, res, next) => { try { jwt.verify(req.cookies.token, 'k'); } catch (error) { console.log(error); } next(); }, done);
app.get('/named-user', requireAuth, done);
app.get('/vague-unknown', sso(), done);
app.use('/behind', express.Router().get('/guard-open', done), signedIn);`,
    },
    10,
  );
  expect(routes.get('/named-user').evidence[0]?.note).toContain('judged by its name');
});

test('a guard that comes too late, is not awaited or is not called stops nobody', async () => {
  await expectLevels(
    {
      'app.js': `${EXPRESS} const passport = require('passport');
const isIn = async (req) => Boolean(req.session.userId);
const insist = async (req) => { if (!req.session.userId) throw new Error('no'); };
app.get('/late-open', done, signedIn);
app.get('/promise-open', async (req, res) => { if (!isIn(req)) return res.sendStatus(401); res.send('done'); });
app.get('/awaited-user', async (req, res) => { if (!(await isIn(req))) return res.sendStatus(401); res.send('done'); });
app.get('/dropped-open', async (req, res) => { insist(req); res.send('done'); });
app.get('/insisted-user', async (req, res) => { await insist(req); res.send('done'); });
app.get('/uncalled-open', (req, res, next) => (req.isAuthenticated ? next() : res.sendStatus(401)), done);
app.get('/called-user', (req, res, next) => (req.isAuthenticated() ? next() : res.sendStatus(401)), done);
app.get('/provider-open', passport.authenticate('google'), done);
const load = (req, res, next) => { req.user = passport.table.get(req.cookies.sid); next(); };
app.get('/beside-open', load, (req, res, next) => (req.headers['x-role'] === 'admin' ? next() : res.sendStatus(403)), done);
app.get('/present-open', load, (req, res, next) => (req.headers.authorization ? next() : res.sendStatus(401)), done);`,
    },
    10,
  );
});

test('an owner check is followed through a service and a repository', async () => {
  const routes = await expectLevels(
    {
      'app.js': `${EXPRESS} const notes = require('./notes');
app.get('/compared-user/:id', signedIn, async (req, res) => res.json(await notes.compared(req.params.id, req.session.userId)));
app.get('/scoped-user/:id', signedIn, async (req, res) => res.json(await notes.scoped(req.params.id, req.session.userId)));
app.get('/loose-user/:id', signedIn, async (req, res) => res.json(await notes.loose(req.params.id, req.session.userId)));
app.get('/or-boss-user/:id', signedIn, async (req, res) => { const note = await notes.loose(req.params.id); if (note.owner !== req.user.id && !req.user.isAdmin) return res.sendStatus(403); res.json(note); });`,
      'notes.js': `const Note = require('some-orm'); const repository = { one: (where) => Note.findOne(where) };
exports.compared = async (id, me) => { const note = await repository.one({ id }); if (note.owner !== me) throw new Error('not yours'); return note; };
exports.scoped = (id, me) => repository.one({ id, owner: me });
exports.loose = (id, me) => repository.one({ id });`,
    },
    4,
  );
  expect(
    ['compared', 'scoped', 'loose', 'or-boss'].map((name) => routes.get(`/${name}-user/:id`).ownerCheck?.line),
  ).toEqual([2, 1, undefined, 7]);
  expect(routes.get('/loose-user/:id').looseRecord?.at(-1)).toMatchObject({ file: 'notes.js', line: 1 });
});

test("a user's rules name guards, public routes and identities", async () => {
  const rules = `access:
  - { symbol: door.shut, is: signed_in }
  - { symbol: door.only, is: restricted }
  - { symbol: door.visitor, is: identity }
  - { symbol: anyone, is: public }`;
  const files = {
    'app.js': `${EXPRESS} const door = require('door'); function anyone(req, res, next) { next(); }
app.get('/a-user', door.shut, done);
app.get('/b-admin', door.only('chef'), done);
app.get('/c-user', (req, res) => { if (!door.visitor(req)) return res.sendStatus(401); res.send('done'); });
app.get('/d-open', anyone, done);`,
  };
  const routes = await expectLevels(files, 4, rules);
  expect(routes.needs('/b-admin')).toEqual([['chef']]);
  expect(routes.get('/d-open').declaredPublic).toBe(true);
});

test('Koa, Fastify and Hono', async () => {
  await expectLevels(
    {
      'koa.js': `const Router = require('@koa/router'); const router = new Router();
const guard = async (ctx, next) => { if (!ctx.state.user) ctx.throw(401); await next(); };
router.get('/koa-user', guard, (ctx) => { ctx.body = 'done'; });
router.get('/koa-open', (ctx) => { ctx.body = 'done'; });`,
      'fastify.js': `const app = require('fastify')();
async function guard(request, reply) { try { await request.jwtVerify(); } catch (error) { reply.send(error); } }
app.get('/fastify-user', { onRequest: [guard] }, async () => 'done');
app.get('/fastify-open', { onRequest: async (request) => { request.log.info(request.user); } }, async () => 'done');`,
      'hono.js': `import { Hono } from 'hono'; import { jwt } from 'hono/jwt'; const app = new Hono();
app.use('/in/*', jwt({ secret: process.env.KEY }));
app.get('/in/hono-user', (c) => c.text('done'));
app.get('/in/hono-admin', (c) => (c.get('jwtPayload').role === 'admin' ? c.text('done') : c.text('no', 403)));
app.get('/hono-open', (c) => c.text('done'));`,
    },
    7,
  );
});

test('NestJS: global guards, and the marks that they read', async () => {
  const routes = await expectLevels(
    {
      'app.ts': `import { APP_GUARD, Reflector } from '@nestjs/core'; import { AuthGuard } from '@nestjs/passport';
import { Controller, Get, Module, SetMetadata, UseGuards, applyDecorators } from '@nestjs/common';
const Anyone = () => SetMetadata('anyone', true);
const Roles = (...roles: string[]) => SetMetadata('roles', roles);
class Token extends AuthGuard('jwt') {
  constructor(private reflector: Reflector) { super(); }
  canActivate(context: ExecutionContext) {
    if (this.reflector.getAllAndOverride('anyone', [context.getHandler(), context.getClass()])) return true;
    return super.canActivate(context);
  }
}
class ByRole {
  constructor(private reflector: Reflector) {}
  canActivate(context: ExecutionContext) {
    const roles = this.reflector.get('roles', context.getHandler());
    if (!roles) return true;
    const { user } = context.switchToHttp().getRequest();
    return roles.some((role) => user.roles?.includes(role));
  }
}
class AdminGuard { canActivate() { return true; } }
const Boss = () => applyDecorators(Roles('boss'), UseGuards(ByRole));
@Controller() class Things {
  @Get('a-user') a() {}
  @Anyone() @Get('b-open') b() {}
  @UseGuards(ByRole) @Roles('editor', 'admin') @Get('c-admin') c() {}
  @Roles('admin') @Get('unread-user') d() {}
  @Boss() @Get('e-admin') e() {}
  @Anyone() @UseGuards(AdminGuard) @Get('f-open') f() {}
}
@Module({ providers: [{ provide: APP_GUARD, useClass: Token }] }) class App {}`,
    },
    6,
  );
  expect(routes.needs('/c-admin')).toEqual([['editor', 'admin']]);
  expect(routes.get('/b-open').declaredPublic).toBe(true);
});

test('Next.js: middleware guards what its matcher names', async () => {
  const route = 'export async function GET() { return Response.json({}); }';
  await expectLevels(
    {
      'middleware.ts': `import { NextResponse } from 'next/server'; import { getToken } from 'next-auth/jwt';
export async function middleware(request) {
  const token = await getToken({ req: request });
  if (!token) return NextResponse.redirect(new URL('/login', request.url));
  if (request.nextUrl.pathname.startsWith('/in/boss') && token.role !== 'admin') return new NextResponse(null, { status: 403 });
  return NextResponse.next();
}
export const config = { matcher: ['/in/:path*'] };`,
      'app/in/a-user/route.ts': route,
      'app/in/boss-admin/route.ts': route,
      'app/out-open/route.ts': route,
      'app/own-user/route.ts': `import { getServerSession } from 'next-auth';
export async function GET() { const session = await getServerSession(); if (!session?.user) return Response.json({}, { status: 401 }); return Response.json({}); }`,
    },
    4,
  );
});

test('Flask: hooks, and decorators below the route', async () => {
  await expectLevels(
    {
      'app.py': `from functools import wraps
from flask import Flask, Blueprint, abort, g, redirect, request, session
from flask_login import login_required, current_user
from flask_jwt_extended import jwt_required
app = Flask(__name__)
inside = Blueprint("inside", __name__)
def role(name):
    def decorate(view):
        @wraps(view)
        @login_required
        def inner(*args, **kwargs):
            if current_user.role != name:
                abort(403)
            return view(*args, **kwargs)
        return inner
    return decorate
@app.route("/a-user")
@login_required
def a(): return "done"
@login_required
@app.route("/above-open")
def above(): return "done"
@app.route("/b-admin")
@role("admin")
def b(): return "done"
@app.route("/optional-open")
@jwt_required(optional=True)
def optional(): return "done"
@app.route("/session-user")
def by_session():
    if "user_id" not in session:
        return redirect("/login")
    return "done"
@app.route("/unreturned-open")
def unreturned():
    if "user_id" not in session:
        redirect("/login")
    return "done"
@inside.route("/early-user")
def early(): return "done"
@inside.route("/exempt-open")
def exempt(): return "done"
@inside.before_request
def gate():
    if request.endpoint != "inside.exempt" and not current_user.is_authenticated:
        return "", 401
app.register_blueprint(inside)`,
    },
    8,
  );
});

test('REST framework: permissions that are joined with & and |', async () => {
  await expectLevels(
    {
      'urls.py': `from django.urls import path
from rest_framework import generics
from rest_framework.permissions import AllowAny, IsAdminUser
class Both(generics.ListAPIView):
    permission_classes = [AllowAny & IsAdminUser]
class Either(generics.ListAPIView):
    permission_classes = [AllowAny | IsAdminUser]
urlpatterns = [path("both-admin", Both.as_view()), path("either-open", Either.as_view())]`,
    },
    2,
  );
});

test('Rails: filters, their skips and conditions, Pundit and CanCanCan', async () => {
  const routes = await expectLevels(
    {
      'config/routes.rb': `Rails.application.routes.draw do
${['a_user', 'b_open', 'c_admin', 'd_open', 'e_open', 'f_admin', 'g_user', 'h_admin', 'i_open'].map((name) => `get '${name}', to: 'posts#${name}'`).join('\n')}
end`,
      'app/controllers/application_controller.rb': `class ApplicationController < ActionController::Base
  before_action :door
  def me
    @me ||= User.find_by(id: session[:user_id])
  end
  def door
    redirect_to login_path unless me
  end
end`,
      'app/controllers/posts_controller.rb': `class PostsController < ApplicationController
  skip_before_action :door, only: %i[b_open d_open e_open g_user i_open]
  before_action :boss, only: :c_admin
  before_action :require_login, only: :d_open
  before_action :authenticate_user!, only: :g_user
  def a_user; end
  def b_open; end
  def c_admin; end
  def d_open; end
  def e_open
    authorize Post
  end
  def f_admin
    authorize Post
  end
  def g_user; end
  def h_admin
    authorize! :destroy, Post
  end
  def i_open
    authorize! :read, Post
  end
  private
  def boss
    head :forbidden unless me.admin?
  end
  def require_login
    flash[:notice] = 'Please sign in' unless me
  end
end`,
      'app/policies/post_policy.rb': `class PostPolicy
  attr_reader :user
  def initialize(user, record)
    @user = user
  end
  def e_open? = true
  def f_admin? = user.admin?
end`,
      'app/models/ability.rb': `class Ability
  def initialize(user)
    can :read, Post
    can :manage, :all if user&.admin?
  end
end`,
    },
    9,
  );
  expect(routes.needs('/c_admin')).toEqual([['admin?']]);
});

test('Laravel, WordPress and plain PHP', async () => {
  const routes = await expectLevels(
    {
      'routes/web.php': `<?php use Illuminate\\Support\\Facades\\Route; use App\\Things;
Route::get('/a-open', [Things::class, 'a']);
Route::middleware('auth')->group(function () {
  Route::get('/b-user', [Things::class, 'a']);
  Route::get('/c-admin', [Things::class, 'a'])->middleware('rank:boss');
  Route::get('/d-admin', [Things::class, 'a'])->middleware('can:refund');
  Route::get('/e-open', [Things::class, 'a'])->withoutMiddleware('auth');
  Route::get('/f-admin', [Things::class, 'f']);
});
Route::get('/g-user', [Things::class, 'g']);`,
      'app/Http/Kernel.php': `<?php class Kernel { protected $routeMiddleware = ['rank' => \\App\\Rank::class]; }`,
      'app/Rank.php': `<?php namespace App; class Rank { function handle($request, $next, $rank) { if ($request->user()->role !== $rank) abort(403); return $next($request); } }`,
      'app/Things.php': `<?php namespace App; class Things extends \\Illuminate\\Routing\\Controller {
  function __construct() { $this->middleware('auth')->only('g'); }
  function a() { return 'done'; } function g() { return 'done'; }
  function f() { $this->authorize('export'); return 'done'; } }`,
      'plugin.php': `<?php function done() { echo 'done'; }
function boss() { if (!current_user_can('manage_options')) wp_die('no'); echo 'done'; }
add_action('wp_ajax_h_user', 'done'); add_action('wp_ajax_nopriv_i_open', 'done'); add_action('wp_ajax_j_admin', 'boss');
register_rest_route('x', '/k-admin', ['callback' => 'done', 'permission_callback' => function () { return current_user_can('edit_posts'); }]);`,
      'door.php': `<?php if (!isset($_SESSION['user'])) { header('Location: login.php'); exit; }`,
      'l-user.php': `<?php require_once __DIR__ . '/door.php'; echo $_GET['a'];`,
      'no-exit-open.php': `<?php if (empty($_SESSION['user'])) { header('Location: login.php'); } echo $_GET['a'];`,
    },
    13,
  );
  expect(routes.needs('/c-admin')).toEqual([['boss']]);
});
