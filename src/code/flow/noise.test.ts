// Kinds of false finding that mature applications drew, each beside a twin that is true.
import { expect, test } from 'vitest';
import { analyse, expectMarked } from '../../../test/support/engine.js';

const EXPRESS = `const app = require('express')(); const { exec } = require('child_process'); const crypto = require('crypto');`;

test('input that picks a record is not in the record, but a default is', () =>
  expectMarked({
    'views.py': `
from django.shortcuts import redirect
from django.urls import path
from support import visible_tickets
def merge(request):
    tickets = visible_tickets()
    redirect(tickets.get(id=request.POST['id']).url)  # undecided
    redirect(tickets.get(request.POST['title']))  # undecided
    redirect(tickets.get('home', request.POST['next']))  # flaw: open-redirect
urlpatterns = [path('merge', merge)]`,
  }));

test('a record that a finder gives is stored data', () =>
  expectMarked({
    'app.js': `${EXPRESS} const { User } = require('models');
app.get('/', async (req, res) => {
  const user = await User.findByEmail(req.query.email);
  exec(user.shell); // undecided
  res.send('<p>' + user.name); // flaw: cross-site-scripting
});`,
  }));

test('a callback that makes an error is not in the result', () =>
  expectMarked({
    'Logs.java': `
import org.springframework.web.bind.annotation.*;
import com.acme.*;
@RestController class Logs {
  private Texts texts;
  @GetMapping("/e") String first(@RequestParam String name) { return texts.first().orElseThrow(() -> new Missing(name)); }
  @GetMapping("/f") String any(@RequestParam String name) { return texts.first().orElseGet(() -> name); } // flaw: cross-site-scripting
  @GetMapping("/c") String greet(@RequestParam String name) { return texts.greeting(name); } // flaw: cross-site-scripting
  @GetMapping("/d") String missing(@RequestParam String taskId) { return texts.getMessage(taskId); } // flaw: cross-site-scripting
}`,
  }));

test("a page's own address has a fixed host, and a piece of it has none", () =>
  expectMarked({
    'page.js': `
function open(name) { location.href = document.URL + '/' + 'more'; } // cleared
function follow() { location.href = location.href.split('#')[1]; } // flaw: open-redirect
function next() { location.href = new URL(location.href).searchParams.get('next'); } // flaw: open-redirect`,
  }));

test('a rejected promise gives its error to catch, and not to then', () =>
  expectMarked({
    'app.js': `${EXPRESS}
function load() { try { return Promise.resolve(read()); } catch (error) { return Promise.reject(error); } }
app.get('/', (req, res) => load()
  .then((page) => res.json(page))
  .catch((error) => res.json(error))); // flaw: error-details-exposed`,
  }));

test('a digest of no stated purpose is reported only where input is at hand, or a caller tells', () =>
  expectMarked({
    'app.js': `${EXPRESS}
function one(text) { return crypto.createHash('md5').update(text).digest('hex'); }
function two(text) { return crypto.createHash('md5').update(text).digest('hex'); } // flaw: weak-hash
function three(text) { return crypto.createHash('md5').update(text).digest('hex'); } // flaw: weak-hash
function machine() { return one(require('os').hostname()); }
function save(user) { user.password = three(user.typed); }
app.get('/', (req) => two(req.query.a));`,
  }));

test('what a handler reads while start-up tries it does not reach other requests', async () => {
  const { flaws } = await analyse({
    'settings.py': 'class Settings:\n    folder = "/books"\nsettings = Settings()\n',
    'admin.py': `
from flask import Flask, request
from settings import settings
app = Flask(__name__)
def update():
    settings.folder = request.form['folder']
    app.add_url_rule('/books', view_func=print)`,
    'books.py': `from settings import settings\ndef read():\n    return open(settings.folder + '/a')\n`,
  });
  expect(flaws).toEqual([]);
});

test("one action's fields are not another's, since each request gets a new controller", () =>
  expectMarked({
    'config/routes.rb': `Rails.application.routes.draw do\n  post 'files', to: 'files#create'\n  get 'files', to: 'files#show'\nend`,
    'app/controllers/files_controller.rb': `
class FilesController < ApplicationController
  def create
    @name = params[:name]
    File.read(@name) # flaw: path-traversal
  end
  def show
    File.read(@name) # undecided
  end
end`,
  }));

test("a view's inherited method does not give the view's arguments", () =>
  expectMarked({
    'urls.py': `
from django.contrib.auth.views import LoginView
from django.shortcuts import redirect
from django.urls import path
class Login(LoginView):
    def get(self, *args, **kwargs):
        redirect(self.get_redirect_url())  # undecided
        redirect(self.kwargs['next'])  # flaw: open-redirect
urlpatterns = [path('login/<path:next>', Login.as_view())]`,
  }));

test('a path that is rebuilt from its normal components cannot climb', () =>
  expectMarked({
    'src/main.rs': `
use actix_web::{get, web};
use std::path::{Component, Path, PathBuf};
#[get("/{name}")]
async fn serve(name: web::Path<String>) {
    let mut kept = PathBuf::new();
    let mut all = PathBuf::new();
    for part in Path::new(&name).components() {
        all.push(part);
        if let Component::Normal(piece) = part { kept.push(piece); }
    }
    std::fs::read(kept);
    std::fs::read(all); // flaw: path-traversal
}`,
  }));

test('routes that share a handler are each checked, with their own route as evidence', async () => {
  const { flaws } = await analyse({
    'app.js': `${EXPRESS} const { Order } = require('models');
const remove = (req, res) => Order.destroy({ where: { id: req.params.id } });
app.delete('/a/orders/:id', requireLogin, remove);
app.delete('/b/orders/:id', requireLogin, remove);
app.delete('/admin/wipe', remove);`,
  });
  expect(flaws.map(({ rule, path }) => `${rule} ${path[0]?.line}`)).toEqual([
    'missing-owner-check 3',
    'missing-authentication 3',
  ]);
});

test('error objects sent as JSON are one doubtful finding in a file, and their texts are each one', async () => {
  const routes = ['error', 'error', 'error.message', 'error.message'].map(
    (sent, index) => `app.get('/${index}', (req, res) => load().catch((error) => res.json(${sent})));`,
  );
  const { flaws } = await analyse({ 'app.js': [EXPRESS, ...routes].join('\n') });
  expect(flaws.map(({ line, confidence }) => `${line} ${confidence}`)).toEqual(['2 low', '4 medium', '5 medium']);
});

test('a view that only hands its request to another is not said to lack a guard', () =>
  expectMarked({
    'urls.py': `
from django.contrib.auth.decorators import login_required
from django.urls import path
from views import Edit, Note
${['a', 'b', 'c'].map((name) => `@login_required\ndef ${name}(request): pass`).join('\n')}
def edit_users(request):
    return Edit.as_view()(request)
def drop(request): Note.objects.all().delete()
urlpatterns = [path('a', a), path('b', b), path('c', c), path('admin/edit', edit_users),
    path('drop', drop)]  # flaw: missing-authentication`,
  }));
