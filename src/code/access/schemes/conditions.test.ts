// Guards that a condition, a setting or another controller decides.
import { expect, test } from 'vitest';
import { expectLevels } from '../../../../test/support/access.js';

/** One controller for each path, with these lines in its body. */
function railsApplication(bodies: Record<string, string>, base = ''): Record<string, string> {
  const paths = Object.keys(bodies);
  const controllers = paths.map((path, index) => [
    `app/controllers/c${index}_controller.rb`,
    `class C${index}Controller < ApplicationController\n  def show; end\n  ${bodies[path]}\nend`.replace(
      /def show; end(?=.*def show)/s,
      '',
    ),
  ]);
  return {
    'config/routes.rb': `Rails.application.routes.draw do
${paths.map((path, index) => `get '${path}', to: 'c${index}#show'`).join('\n')}
end`,
    'app/controllers/application_controller.rb': `class ApplicationController < ActionController::Base
  ${base}
  def door
    redirect_to login_path unless current_user
  end
  def greet
    @greeting = 'Hello'
  end
end`,
    ...Object.fromEntries(controllers),
  };
}

test('Rails: a filter that is declared under a condition', async () => {
  const bodies = {
    a_unknown: "before_action :door if ENV['PRIVATE']",
    b_unknown: 'unless Site.public?\n before_action :authenticate_user!\n end',
    c_unknown: "http_basic_authenticate_with name: 'a', password: ENV['KEY'] if ENV['KEY'].present?",
    d_open: "before_action :greet if ENV['POLITE']",
    e_open: "before_action :door, only: :edit if ENV['PRIVATE']",
    f_user: "before_action :door\n before_action :greet if ENV['POLITE']",
    g_unknown: 'with_options only: :show do\n before_action :door\n end',
    h_unknown: "if ENV['PRIVATE']\n    before_action :door\n    def hint; end\n  end",
  };
  await expectLevels(railsApplication(bodies), 8);
});

test('Rails: a filter that is skipped under a condition', async () => {
  const bodies = {
    a_unknown: "skip_before_action :door if ENV['PUBLIC']",
    b_unknown: 'skip_before_action :door, if: -> { Site.public? }',
    c_user: "skip_before_action :door, only: :index if ENV['PUBLIC']",
    d_user: 'skip_before_action :door if Rails.env.test?',
    e_open: 'skip_before_action :door',
    f_unknown: "if ENV['PUBLIC']\n    skip_before_action :door\n    def hint; end\n  end",
  };
  await expectLevels(railsApplication(bodies, 'before_action :door'), 6);
});

test('Rails: an action that hands on the request, behind a redirect to the first run', async () => {
  const bodies = {
    a_unknown: 'def show\n C2Controller.dispatch(:show, request, response)\n end',
    b_open: '',
    c_user: 'before_action :door',
    d_unknown: 'def show\n C2Controller.action(:show).call(request.env)\n end',
    e_user:
      'def show\n return redirect_to(new_user_session_path({ to: params[:to] }.compact)) if true_user.blank?\n Report.create\n end',
  };
  const base = `before_action :first_run, unless: :signed_in?
  def first_run
    redirect_to setup_path unless User.exists?
  end`;
  await expectLevels(railsApplication(bodies, base), 5);
});

test("CanCanCan: a macro's named resource, and a record in place of its class", async () => {
  const bodies = {
    a_user: 'load_and_authorize_resource :note',
    b_open: 'load_and_authorize_resource :post',
    c_admin: 'load_and_authorize_resource :report',
    d_admin: 'authorize_resource :report',
    e_open: 'def show\n @post = Post.find(params[:id])\n authorize! :read, @post\n end',
    f_unknown: 'def show\n authorize! :read, Finder.call(params[:id]).record\n end',
    g_admin: 'load_and_authorize_resource :report\n load_and_authorize_resource :post',
    h_admin: 'def show\n authorize! :read, Report.find(params[:id])\n end',
  };
  const models = ['Post', 'Note', 'Report'].map((name) => `class ${name} < ActiveRecord::Base\nend`);
  const ability = `class Ability
  def initialize(user)
    can :read, Post
    return unless user
    can :read, Note, user_id: user.id
    can :manage, :all if user.admin?
  end
end`;
  await expectLevels(
    { ...railsApplication(bodies), 'app/models/all.rb': models.join('\n'), 'app/models/ability.rb': ability },
    8,
  );
});

test.each([
  ["app.config['LOGIN_DISABLED'] = True", 'unknown'],
  ['app.config.update(LOGIN_DISABLED=not options.password)', 'unknown'],
  ["class Config:\n    LOGIN_DISABLED = os.getenv('OPEN', 'true') == 'true'", 'unknown'],
  ["app.config['LOGIN_DISABLED'] = os.getenv('OPEN', 'false') == 'true'", 'user'],
  ["app.config['LOGIN_DISABLED'] = False", 'user'],
  ['class TestingConfig:\n    LOGIN_DISABLED = True', 'user'],
])('Flask-Login: %s', async (setting, level) => {
  const source = `import os
from flask import Flask
from flask_login import login_required
app = Flask(__name__)
${setting}
@app.get('/a-${level}')
@login_required
def page():
    return 'page'`;
  await expectLevels({ 'app.py': source }, 1);
});

test('Flask: a redirect to sign in that says where to come back to', async () => {
  const source = `from flask import Flask, redirect, request, session, url_for
from store import accounts
app = Flask(__name__)
@app.get('/a-user')
def page():
    if 'user_id' not in session:
        return redirect(url_for('login', next=request.args['page']))
    return 'page'
@app.post('/b-open')
def join():
    if 'user_id' not in session:
        accounts.enrol(request.form['name'])
        return redirect(url_for('login', name=request.form['name']))
    return 'You have an account'`;
  await expectLevels({ 'app.py': source }, 2);
});

test('FastAPI: a refresh token, and a key that a query looks up', async () => {
  const source = `import jwt
from fastapi import Body, FastAPI, Header, HTTPException
from sqlmodel import select
from store import User, Visit, session, KEY
app = FastAPI()
@app.post('/a-unknown')
def refresh(refresh_token: str = Body()):
    try:
        return jwt.decode(refresh_token, KEY)['sub']
    except jwt.PyJWTError:
        raise HTTPException(status_code=401)
@app.get('/b-user')
def by_key(x_api_token: str = Header(None)):
    user = session.exec(select(User).where(User.api_token == x_api_token)).first()
    if not user:
        raise HTTPException(status_code=401)
    return user.name
@app.get('/c-open')
def counted(x_api_token: str = Header(None)):
    return session.exec(select(Visit).where(Visit.token == x_api_token)).all()`;
  await expectLevels({ 'app.py': source }, 3);
});

test('Django: middleware that exempts routes by their resolved names', async () => {
  await expectLevels(
    {
      'site/settings.py': "MIDDLEWARE = ['site.door.Door']\nROOT_URLCONF = 'site.urls'",
      'site/door.py': `from django.contrib.auth.decorators import login_required
from django.urls import resolve
class Door:
    def process_view(self, request, view_func, view_args, view_kwargs):
        if request.user.is_authenticated or resolve(request.path_info).url_name in ('about',):
            return None
        return login_required(view_func)(request, *view_args, **view_kwargs)`,
      'site/urls.py': `from django.http import HttpResponse
from django.urls import path
def page(request):
    return HttpResponse('page')
urlpatterns = [
    path('a-open', page, name='about'),
    path('b-user', page, name='home'),
]`,
    },
    2,
  );
});

test("Express: a test of the type of a token's id lets a member on", async () => {
  const source = `const app = require('express')();
const { verify } = require('jsonwebtoken');
const { User } = require('store');
const find = async (req) => {
  const claims = verify(req.cookies.token, process.env.KEY);
  if (typeof claims.userId !== 'string') return null;
  return User.findById(claims.userId);
};
const member = async (req, res, next) => {
  const user = await find(req);
  if (!user) throw new Error('no');
  req.user = user;
  next();
};
const boss = (req, res, next) => (req.user.admin ? next() : res.sendStatus(403));
app.get('/a-user', member, (req, res) => res.end());
app.get('/b-admin', member, boss, (req, res) => res.end());`;
  await expectLevels({ 'app.js': source }, 2);
});

test('Elysia: routes that are chained after a guard, or are inside one', async () => {
  const routes = await expectLevels(
    {
      'app.ts': `import { Elysia, t } from 'elysia';
new Elysia().get('/a-open', () => 'a')
  .guard({ auth: true })
  .get('/b-unknown', () => 'b')
  .onError(() => 'failed')
  .use(require('@elysiajs/cors').cors())
  .decorate('name', 'app')
  .get('/c-unknown', () => 'c');
new Elysia()
  .guard({ auth: true }, (app) => app.get('/d-unknown', () => 'd'));
new Elysia().guard({ body: t.String() }).post('/e-open', () => 'e');
new Elysia({ prefix: '/v1' }).guard({ auth: true }).get('/f-unknown', () => 'f');
new Elysia().resolve(({ cookie, status }) => cookie.id.value ? {} : status(401)).get('/g-unknown', () => 'g');
new Elysia().derive(() => ({ now: Date.now() })).get('/h-open', () => 'h');`,
    },
    8,
  );
  expect(routes.get('/v1/f-unknown')).toBeDefined();
});

test("Spring Security: roles that are an enumeration's names", async () => {
  const routes = await expectLevels(
    {
      'Role.java': 'public enum Role { ADMIN, EDITOR }',
      'Door.java': `import org.springframework.security.config.annotation.web.builders.HttpSecurity;
class Door {
  Object chain(HttpSecurity http) {
    return http.authorizeHttpRequests(all -> all.anyRequest().hasAnyRole(Role.ADMIN.name(), Role.EDITOR.name(), "GUIDE")).build();
  }
}`,
      'Pages.java': `import org.springframework.web.bind.annotation.*;
@RestController class Pages { @GetMapping("/a-admin") String page() { return "page"; } }`,
    },
    1,
  );
  expect(routes.needs('/a-admin')).toEqual([['ADMIN', 'EDITOR', 'GUIDE']]);
});
