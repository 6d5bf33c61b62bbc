// Where a guard may or may not apply, the route is neither open nor guarded.
import { test } from 'vitest';
import { expectLevels } from '../../../../test/support/access.js';

test('Express: a guard that a setting chooses, and a router that is mounted out of sight', async () => {
  await expectLevels(
    {
      'app.js': `const express = require('express');
const app = express();
const done = (req, res) => res.end();
const strict = (req, res, next) => (req.user ? next() : res.sendStatus(401));
const other = (req, res, next) => (req.session.userId ? next() : res.sendStatus(401));
const lax = (req, res, next) => next();
const mounted = express.Router();
mounted.get('/a-open', done);
mounted.get('/b-unknown', process.env.PRIVATE ? strict : lax, done);
mounted.get('/c-user', process.env.SESSIONS ? strict : other, done);
app.use(mounted);
const adrift = express.Router();
adrift.get('/d-unknown', done);
adrift.get('/e-user', strict, done);`,
    },
    5,
  );
});

test('Flask: a caller behind a proxy, and a test of the caller that is not followed', async () => {
  await expectLevels(
    {
      'app.py': `from flask import Flask, abort
from werkzeug.local import LocalProxy
import registry
app = Flask(__name__)
current_user = LocalProxy(lambda: registry.top())
@app.route('/a-user')
def a():
    if not current_user.is_authenticated: abort(401)
    return ''
@app.route('/b-unknown')
def b():
    if not registry.top().is_admin: abort(403)
    return ''
@app.route('/c-open')
def c():
    if registry.top().is_full: abort(409)
    return ''`,
    },
    3,
  );
});

test('Django: a function that hands the request to a view', async () => {
  await expectLevels(
    {
      'shop/urls.py': `from django.contrib.auth.mixins import LoginRequiredMixin
from django.urls import path
from django.views import View
class Notes(LoginRequiredMixin, View):
    def get(self, request): return ''
def notes(request): return Notes.as_view()(request)
urlpatterns = [path('a-unknown', notes), path('b-user', Notes.as_view())]`,
    },
    2,
  );
});

test('Laravel: a callback that may never run is no proof', async () => {
  await expectLevels(
    {
      'routes/web.php': String.raw`<?php use Illuminate\Support\Facades\Route;
Route::get('/a-unknown', function () {
  optional(Mark::first(), function () { abort_unless(auth()->check(), 401); });
  return 'a';
});`,
    },
    1,
  );
});
