// Middleware from a library that has no rule may stop anyone, unless the library is known not to.
import { expect, test } from 'vitest';
import { expectLevels } from '../../../../test/support/access.js';

const EXPRESS = `const porter = require('porter');
const { body } = require('express-validator');
const app = require('express')();
const done = (req, res) => res.end();
app.use(require('helmet')(), require('cors')(), require('express').json());
app.get('/a-open', body('name').trim().isEmail(), done);
app.get('/b-unknown', porter(), done);
app.get('/c-unknown', porter.around(done));
app.get('/d-user', porter(), (req, res) => (req.user ? res.end() : res.sendStatus(401)));`;

test('Express', async () => {
  await expectLevels({ 'app.js': EXPRESS }, 4);
});

test("a user's rule calls a whole package harmless", async () => {
  const rules = 'version: 1\naccess:\n  - { symbol: "porter.*", is: harmless }';
  await expectLevels({ 'app.js': EXPRESS.replaceAll('-unknown', '-open') }, 4, rules);
});

test('Next.js', async () => {
  await expectLevels(
    {
      'middleware.ts':
        "import porter from 'porter';\nexport default porter();\nexport const config = { matcher: '/b-unknown' };",
      'app/a-open/route.ts': 'export const GET = () => Response.json({});',
      'app/b-unknown/route.ts': 'export const GET = () => Response.json({});',
    },
    2,
  );
});

test('Gin', async () => {
  await expectLevels(
    {
      'main.go': `package main
import ("github.com/gin-gonic/gin"; "github.com/gin-contrib/secure"; "example.com/porter")
func done(c *gin.Context) { c.JSON(200, nil) }
func asks(c *gin.Context) {
  if err := porter.VerifyRequest(c.Request); err != nil { c.JSON(401, nil); return }
  c.JSON(200, nil)
}
func main() {
  r := gin.New()
  r.Use(gin.Recovery(), secure.New(secure.Config{}))
  r.GET("/a-open", done)
  r.GET("/b-unknown", porter.New(), done)
  r.GET("/c-unknown", asks)
}`,
    },
    3,
  );
});

test('Flask and FastAPI', async () => {
  await expectLevels(
    {
      'shop.py': `import porter
from flask import Flask
from flask_caching import Cache
app = Flask(__name__)
cache = Cache(app)
@app.route('/a-open')
@cache.cached()
def a(): return ''
@app.route('/b-unknown')
@porter.watch
def b(): return ''`,
      'api.py': `import porter
from fastapi import Depends, FastAPI
from starlette.middleware.trustedhost import TrustedHostMiddleware
first = FastAPI()
first.add_middleware(TrustedHostMiddleware)
second = FastAPI()
second.add_middleware(porter.Porter)
@first.get('/c-open')
def c(): return ''
@first.get('/d-unknown')
def d(visitor = Depends(porter.visitor)): return ''
@second.get('/e-unknown')
def e(): return ''`,
    },
    5,
  );
});

test.each([
  ['whitenoise.middleware.WhiteNoiseMiddleware', 'open'],
  ['porter.middleware.Porter', 'unknown'],
])('Django with %s', async (middleware, level) => {
  await expectLevels(
    {
      'shop/settings.py': `MIDDLEWARE = ['django.contrib.auth.middleware.AuthenticationMiddleware', '${middleware}']`,
      'shop/urls.py': `from django.urls import path\ndef a(request): return ''\nurlpatterns = [path('a-${level}', a)]`,
    },
    1,
  );
});

test('Laravel', async () => {
  await expectLevels(
    {
      'routes/web.php': `<?php use Illuminate\\Support\\Facades\\Route;
Route::get('/a-open', fn () => 'a')->middleware('throttle:6,1');
Route::get('/b-unknown', fn () => 'b')->middleware('porter');`,
    },
    2,
  );
});

test("Rails, and Devise's own routes", async () => {
  const routes = await expectLevels(
    {
      'config/routes.rb': `Rails.application.routes.draw do
  get '/a-open' => 'pages#a'
  get '/b-unknown' => 'pages#b'
  devise_for :users
end`,
      'app/controllers/application_controller.rb':
        'class ApplicationController < ActionController::Base\n  before_action :authenticate_user!\nend',
      'app/controllers/pages_controller.rb': `class PagesController < ApplicationController
  skip_before_action :authenticate_user!
  before_action :set_paper_trail_whodunnit
  before_action :ask_porter, only: :b
  def a; end
  def b; end
end`,
    },
    2,
  );
  expect(routes.get('/users/sign_up').level).toBe('open');
  expect(routes.get('/users/edit').level).toBe('signed_in');
});
