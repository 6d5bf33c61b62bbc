// Ways of attaching a guard that a framework's projects share, though the framework does not prescribe them.
import { expect, test } from 'vitest';
import { expectLevels } from '../../../../test/support/access.js';

test("Rails: a concern's filter, the macros that lift it, and `Current`", async () => {
  const controller = (name: string, body: string) => ({
    [`app/controllers/${name.toLowerCase()}_controller.rb`]: `class ${name}Controller < ApplicationController
  ${body}
  def show; end
  def edit; end
end`,
  });
  await expectLevels(
    {
      'config/routes.rb': `Rails.application.routes.draw do
  get '/a-open' => 'bare#show'
  get '/b-open' => 'some#show'
  get '/c-user' => 'some#edit'
  get '/d-admin' => 'staff#show'
end`,
      'app/models/current.rb': 'class Current < ActiveSupport::CurrentAttributes\n  attribute :user\nend',
      'app/controllers/concerns/door.rb': `module Door
  extend ActiveSupport::Concern
  included do
    before_action :knock
  end
  class_methods do
    def allow_guests(**options)
      skip_before_action :knock, **options
    end
  end
  def knock
    redirect_to '/login' unless Current.user
  end
end`,
      'app/controllers/application_controller.rb':
        'class ApplicationController < ActionController::Base\n  include Door\nend',
      ...controller('Bare', 'allow_guests'),
      ...controller('Some', 'allow_guests only: :show'),
      ...controller('Staff', 'before_action { head :forbidden unless Current.user.administrator? }'),
    },
    4,
  );
});

test("FastAPI: a class's dependencies, and those of a router in a package's own file", async () => {
  await expectLevels(
    {
      'shop/__init__.py': `from fastapi import Depends, FastAPI
from . import guards, orders, views
app = FastAPI()
app.include_router(views.router)
app.include_router(orders.router, prefix='/orders', dependencies=[Depends(guards.member)])`,
      'shop/guards.py': `from fastapi import HTTPException, Request
def member(request: Request):
    if not request.session.get('user'): raise HTTPException(401)
def staff(request: Request):
    if not request.session.get('is_admin'): raise HTTPException(403)`,
      'shop/orders.py':
        "from fastapi import APIRouter\nrouter = APIRouter()\n@router.get('/a-user')\ndef a(): return ''",
      'shop/views.py': `from fastapi import APIRouter, Depends
from fastapi_utils.cbv import cbv
from .guards import member, staff
router = APIRouter()
class Private:
    caller: str = Depends(member)
@cbv(router)
class Notes(Private):
    @router.get('/b-user')
    def b(self): return ''
@cbv(router)
class Office(Private):
    caller: str = Depends(staff)
    @router.get('/c-admin')
    def c(self): return ''
@cbv(router)
class Lobby(Private):
    caller: str = ''
    @router.get('/d-open')
    def d(self): return ''`,
    },
    4,
  );
});

test('Laravel: a gate counts for what its function does', async () => {
  await expectLevels(
    {
      'app/Providers/AuthServiceProvider.php': String.raw`<?php use Illuminate\Support\Facades\Gate;
class AuthServiceProvider { public function boot() {
  Gate::define('read', function (?User $user) { return true; });
  Gate::define('write', function (User $user) { return !config('frozen') || $user->is_admin; });
  Gate::define('purge', function (User $user) { return $user->is_admin; });
} }`,
      'routes/web.php': String.raw`<?php use Illuminate\Support\Facades\Route;
Route::get('/a-open', fn () => 'a')->middleware('can:read');
Route::get('/b-user', fn () => 'b')->middleware('can:write');
Route::get('/c-admin', fn () => 'c')->middleware('can:purge');`,
    },
    3,
  );
});

test('Echo: one middleware leaves the caller or an error, and the next tells them apart', async () => {
  await expectLevels(
    {
      'main.go': `package main
import ("net/http"; "github.com/labstack/echo/v4"; "github.com/alexedwards/scs/v2")
var sessions = scs.New()
func identify(next echo.HandlerFunc) echo.HandlerFunc {
  return func(c echo.Context) error {
    id := sessions.GetInt(c.Request().Context(), "userID")
    if id == 0 { c.Set("caller", echo.NewHTTPError(http.StatusForbidden)); return next(c) }
    c.Set("caller", id)
    return next(c)
  }
}
func refuse(next echo.HandlerFunc) echo.HandlerFunc {
  return func(c echo.Context) error {
    if err, ok := c.Get("caller").(*echo.HTTPError); ok { return err }
    return next(c)
  }
}
func done(c echo.Context) error { return c.NoContent(200) }
func main() {
  e := echo.New()
  e.GET("/a-open", done, identify)
  e.GET("/b-user", done, identify, refuse)
}`,
    },
    2,
  );
});

test('a refusal that is handed back as a function', async () => {
  await expectLevels(
    {
      'app/a-user/route.ts': `import { getServerSession } from 'next-auth';
async function parse(request) {
  let error;
  if (!(await request.json()).name) error = () => new Response('', { status: 400 });
  else if (!(await getServerSession())) error = () => new Response('', { status: 401 });
  return { error };
}
export async function POST(request) {
  const { error } = await parse(request);
  if (error) return error();
  return Response.json({});
}`,
    },
    1,
  );
});

test.each([
  ['if (!enabled) return AuthenticateResult.Success(ticket);', 'unknown'],
  ['', 'signed_in'],
])("ASP.NET: a project's own scheme that starts with `%s`", async (start, level) => {
  const routes = await expectLevels(
    {
      'Door.cs': `using Microsoft.AspNetCore.Authentication;
class Door : AuthenticationHandler<AuthenticationSchemeOptions> {
  protected override async Task<AuthenticateResult> HandleAuthenticateAsync() {
    ${start}
    return Request.Headers["Key"] == key ? AuthenticateResult.Success(ticket) : AuthenticateResult.Fail("no");
  }
}`,
      'NotesController.cs': `using Microsoft.AspNetCore.Mvc;
public class NotesController : Controller { [Authorize] [HttpGet("/notes")] public string List() => ""; }`,
    },
    0,
  );
  expect(routes.get('/notes').level).toBe(level);
});
