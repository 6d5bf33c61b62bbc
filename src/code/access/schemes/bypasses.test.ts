import { expect, test } from 'vitest';
import { expectLevels } from '../../../../test/support/access.js';

test('a promise that is kept in a variable is true until it is awaited', async () => {
  const route = (check: string): string => `import { getServerSession } from 'next-auth';
const isIn = async () => Boolean(await getServerSession());
export async function POST() { ${check} return new Response('', { status: 401 }); return Response.json({}); }`;
  await expectLevels(
    {
      'app/held-open/route.ts': route('const session = getServerSession(); if (!session)'),
      'app/tested-open/route.ts': route('if (!getServerSession())'),
      'app/own-open/route.ts': route('const ok = isIn(); if (!ok)'),
      'app/awaited-user/route.ts': route('const session = await getServerSession(); if (!session)'),
      'app/later-user/route.ts': route('const soon = getServerSession(); const session = await soon; if (!session)'),
    },
    5,
  );
});

test.each([
  ["import { currentUser } from '@clerk/nextjs/server';", 'currentUser()'],
  ["import { Auth0Client } from '@auth0/nextjs-auth0/server';", 'new Auth0Client().getSession()'],
  ["import { getSession } from '@auth0/nextjs-auth0';", 'getSession()'],
  ["import { betterAuth } from 'better-auth';", 'betterAuth({}).api.getSession()'],
])('a session is a promise too: %s', async (header, call) => {
  const route = (value: string): string => `${header}
export async function POST() { if (!(${value})) return new Response('', { status: 401 }); return Response.json({}); }`;
  await expectLevels({ 'app/a-open/route.ts': route(call), 'app/b-user/route.ts': route(`await ${call}`) }, 2);
});

test('Fastify: a token that is verified without waiting stops nothing', async () => {
  await expectLevels(
    {
      'app.js': `const app = require('fastify')();
app.post('/a-open', async (request) => { request.jwtVerify(); return require('db').save(); });
app.post('/b-user', async (request) => { await request.jwtVerify(); return require('db').save(); });
app.post('/c-user', { onRequest: (request) => request.jwtVerify() }, async () => 'done');`,
    },
    3,
  );
});

test('Flask: an option lifts a guard by its position too', async () => {
  await expectLevels(
    {
      'app.py': `from flask import Flask
from flask_jwt_extended import jwt_required, verify_jwt_in_request
app = Flask(__name__)
@app.post("/first-open")
@jwt_required(True)
def first(): return "done"
@app.post("/fresh-user")
@jwt_required(False, True)
def fresh(): return "done"
@app.post("/called-open")
def called():
    verify_jwt_in_request(True)
    return "done"`,
    },
    3,
  );
});

test('FastAPI: dependencies do not reach through a mount', async () => {
  await expectLevels(
    {
      'main.py': `from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request
def user(request: Request):
    if not request.session.get("user_id"): raise HTTPException(401)
app = FastAPI(dependencies=[Depends(user)])
sub = FastAPI()
shut = FastAPI(dependencies=[Depends(user)])
inner = APIRouter()
included = APIRouter()
@sub.post("/mounted-open")
def a(): return "done"
@inner.post("/inner-open")
def b(): return "done"
@shut.post("/own-user")
def c(): return "done"
@included.post("/included-user")
def d(): return "done"
@app.route("/plain-open")
def e(request): return "done"
sub.include_router(inner)
app.include_router(included)
app.mount("/sub", sub)
app.mount("/shut", app=shut)`,
    },
    5,
  );
});

test('Django: a dispatch without super() leaves out the classes after it', async () => {
  const views = ['Own-open', 'Below-open', 'Above-user', 'Handing-user', 'Mixed-unknown', 'Child-open', 'Api-open'];
  await expectLevels(
    {
      'urls.py': `from django.contrib.auth.decorators import login_required
from django.contrib.auth.mixins import LoginRequiredMixin
from django.http import HttpResponse
from django.urls import path
from django.utils.decorators import method_decorator
from django.views import View
from rest_framework.permissions import IsAdminUser
from rest_framework.views import APIView
class Own(LoginRequiredMixin, View):
    def dispatch(self, request): return HttpResponse()
class Direct:
    def dispatch(self, request): return self.post(request)
    def post(self, request): return HttpResponse()
class Below(Direct, LoginRequiredMixin, View): pass
class Above(LoginRequiredMixin, Direct, View): pass
class Handing(LoginRequiredMixin, View):
    def dispatch(self, request): return super().dispatch(request)
    def post(self, request): return HttpResponse()
class Mixed(LoginRequiredMixin, View):
    def dispatch(self, request):
        if request.GET.get("quick"): return self.post(request)
        return super().dispatch(request)
    def post(self, request): return HttpResponse()
@method_decorator(login_required, name="dispatch")
class Parent(View): pass
class Child(Parent):
    def dispatch(self, request): return HttpResponse()
class Api(Direct, APIView):
    permission_classes = [IsAdminUser]
urlpatterns = [${views.map((view) => `path("${view}", ${view.split('-')[0]}.as_view())`).join(', ')}]`,
    },
    7,
  );
});

test('Rails: a filter that is declared again replaces the earlier one', async () => {
  const actions = ['tags#a_open', 'tags#b_user', 'pubs#c_open', 'pubs#d_user', 'pubs#e_open', 'ifs#f_open'];
  await expectLevels(
    {
      'config/routes.rb': `Rails.application.routes.draw do
${actions.map((action) => `post '${action.split('#')[1]}', to: '${action}'`).join('\n')}
end`,
      'app/controllers/application_controller.rb': `class ApplicationController < ActionController::Base
  before_action :authenticate_user!
end`,
      'app/controllers/tags_controller.rb': `class TagsController < ApplicationController
  before_action :authenticate_user!, only: :b_user
  def a_open; end
  def b_user; end
end`,
      'app/controllers/pubs_controller.rb': `class PubsController < ActionController::Base
  before_action :authenticate_user!, only: :c_open
  before_action :authenticate_user!, except: %i[c_open e_open]
  def c_open; end
  def d_user; end
  def e_open; end
end`,
      'app/controllers/ifs_controller.rb': `class IfsController < ActionController::Base
  before_action :authenticate_user!
  before_action :authenticate_user!, if: :never?
  def f_open; end
  def never? = false
end`,
    },
    6,
  );
});

test("NestJS: a guard's argument is the context, with no type and under any name", async () => {
  const routes = await expectLevels(
    {
      'app.ts': `import { Controller, Post, SetMetadata, UseGuards } from '@nestjs/common';
import { Reflector } from '@nestjs/core'; import { AuthGuard } from '@nestjs/passport';
const Roles = (...roles) => SetMetadata('roles', roles);
class ByRole {
  constructor(private reflector: Reflector) {}
  canActivate(c) {
    const roles = this.reflector.get('roles', c.getHandler());
    return !roles || roles.includes(c.switchToHttp().getRequest().user?.role);
  }
}
class Inside { canActivate(c) { return Boolean(c.switchToHttp().getRequest().session.userId); } }
class Empty {}
@Controller() class Things {
  @UseGuards(AuthGuard('jwt'), ByRole) @Roles('admin') @Post('a-admin') a() {}
  @UseGuards(Inside) @Post('b-user') b() {}
  @UseGuards(Empty) @Post('c-unknown') c() {}
}`,
    },
    3,
  );
  expect(routes.needs('/a-admin')).toEqual([['admin']]);
});
