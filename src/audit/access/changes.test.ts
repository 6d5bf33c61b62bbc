import { expect, test } from 'vitest';
import { openCodebase } from '../../../test/support/engine.js';
import type { Snapshot } from '../../code/files/snapshot.js';
import { accessChanges } from './changes.js';
import { accessRows } from './rows.js';

type Files = Record<string, string>;

async function sideOf(files: Files) {
  const snapshot = {
    files: Object.keys(files).map((path) => ({ path })),
    text: (path: string) => files[path],
    lines: (path: string) => files[path]?.split('\n'),
  } as unknown as Snapshot;
  const routes = (await openCodebase(files)).access();
  return { routes, snapshot, rows: accessRows(routes, snapshot) };
}

async function verdictOn(files: Files, from: string, to: string): Promise<string> {
  const edited = Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replaceAll(from, to)]));
  expect(edited).not.toEqual(files);
  return verdictBetween(files, edited);
}

async function verdictBetween(files: Files, edited: Files): Promise<string> {
  const { weaker, doubtful } = accessChanges(await sideOf(files), await sideOf(edited));
  return weaker.length > 0 ? 'fails' : doubtful.length > 0 ? 'is doubted' : 'passes';
}

const EXPRESS = {
  'app.js': `const app = require('express')(); const { Note, Folder } = require('orm'); const vendor = require('vendor');
const signedIn = (req, res, next) => (req.user ? next() : res.sendStatus(401));
const unlessPublic = (req, res, next) => (req.user || process.env.PUBLIC ? next() : res.sendStatus(401));
app.get('/notes/:id', signedIn, async (req, res) => {
  await Folder.findOne({ id: req.query.folder, userId: req.user.id });
  const note = await Note.findById(req.params.id);
  if (note.owner !== req.user.id && !req.user.isAdmin) return res.sendStatus(403);
  if (req.user.region !== 'north') return res.sendStatus(403);
  res.json(note);
});
app.get('/feed', vendor.gate, unlessPublic, (req, res) => res.end());
app.get('/plans', signedIn, vendor.enforce, (req, res) => res.end());`,
};

test.each([
  ['if (note.owner !== req.user.id && !req.user.isAdmin) return res.sendStatus(403);', '', 'fails'],
  ['!req.user.isAdmin', '!req.user.isAdmin && !req.user.isEditor', 'fails'],
  ['vendor.gate, unlessPublic,', 'vendor.gate,', 'fails'],
  ["if (req.user.region !== 'north') return res.sendStatus(403);", '', 'is doubted'],
  ['signedIn, vendor.enforce,', 'signedIn,', 'is doubted'],
  [' && !req.user.isAdmin', '', 'passes'],
  ['isAdmin', 'isRoot', 'passes'],
  ['unlessPublic', 'door', 'passes'],
])('a route keeps its level, and "%s" becomes "%s": the change %s', async (from, to, verdict) => {
  expect(await verdictOn(EXPRESS, from, to)).toBe(verdict);
});

test("deleting a question about a record fails, though the caller's class is not known", async () => {
  const files = {
    'config/routes.rb': "Rails.application.routes.draw do\n  delete '/notes/:id' => 'notes#destroy'\nend",
    'app/controllers/notes_controller.rb': `class NotesController < ActionController::Base
  before_action :authenticate_user!
  before_action :set_note
  before_action :may_change
  def destroy
    @note.destroy
  end
  def set_note
    @note = current_user.shared_notes.find(params[:id])
  end
  def may_change
    head :forbidden unless current_user.can_change?(@note)
  end
end`,
  };
  expect(await verdictOn(files, 'before_action :may_change', '')).toBe('fails');
});

const OWNED = {
  'app.js': `const app = require('express')(); const { Note } = require('orm');
const signedIn = (req, res, next) => (req.user ? next() : res.sendStatus(401));
app.delete('/notes/:id', signedIn, async (req, res) => {
  const note = await Note.findById(req.params.id);
  if (note.userId !== req.user.id) return res.sendStatus(403);
  await note.deleteOne();
  res.end();
});`,
};

test.each([
  ['note.userId !== req.user.id && !req.query.force', 'fails'],
  ["req.body.mode !== 'all' && note.userId !== req.user.id", 'fails'],
  ["note.userId !== req.user.id && !req.headers['x-force']", 'fails'],
  ['note.userId !== req.user.id && !req.query.admin', 'fails'],
  ['note.userId !== req.user.id || !req.query.confirm', 'passes'],
  ['!req.query.confirm || note.userId !== req.user.id', 'passes'],
  ['!note || note.userId !== req.user.id', 'passes'],
])('an owner check becomes "%s": the change %s', async (to, verdict) => {
  expect(await verdictOn(OWNED, 'note.userId !== req.user.id', to)).toBe(verdict);
});

const djangoAsking = (field: string): Files => ({
  'urls.py': `from django.contrib.auth.decorators import user_passes_test
from django.http import JsonResponse
from django.urls import path
@user_passes_test(lambda u: u.${field})
def users(request):
    return JsonResponse({})
urlpatterns = [path("users", users)]`,
});

test.each([
  ['is_superuser', 'is_staff', 'fails'],
  ['is_superuser', 'is_editor', 'fails'],
  ['is_admin', 'is_staff', 'fails'],
  ['is_staff', 'is_superuser', 'passes'],
  ['is_editor', 'is_moderator', 'passes'],
])("a Django user's %s becomes %s: the change %s", async (from, to, verdict) => {
  expect(await verdictOn(djangoAsking(from), from, to)).toBe(verdict);
});

const route = (body: string): Files => ({
  'app.js': `const app = require('express')(); const { Note } = require('orm'); const flags = require('flags');
const signedIn = (req, res, next) => (req.user ? next() : res.sendStatus(401));
app.post('/notes/:id', signedIn, async (req, res) => {
  ${body}
});`,
});
const COMPARISON = 'if (note.userId !== req.user.id) return res.sendStatus(403);';
const ROLE = 'if (!req.user.isAdmin) return res.sendStatus(403);';
const QUERY = 'const note = await Note.findOne({ id: req.params.id, userId: req.user.id });';
const LISTING = 'const note = await Note.find({ userId: req.user.id });';
const GUARDED = {
  [COMPARISON]: route(`const note = await Note.findById(req.params.id);\n${COMPARISON}\nres.json(note);`),
  [ROLE]: route(`${ROLE}\nres.json(await Note.find());`),
  [QUERY]: route(`${QUERY}\nres.json(note);`),
  [LISTING]: route(`${LISTING}\nres.json(note);`),
};

test.each([
  'process.env.STRICT',
  '!process.env.SKIP_CHECKS',
  'req.query.mine',
  'req.body.options.mine',
  "flags.enabled('strict')",
])('a guard or an owner-scoped query that now depends on %s fails', async (on) => {
  const edits = [
    [COMPARISON, `if (${on}) { ${COMPARISON} }`],
    [COMPARISON, COMPARISON.replace('if (', `if (${on} && `)],
    [COMPARISON, `if (!${on}) return res.json(note);\n${COMPARISON}`],
    [ROLE, `if (${on}) { ${ROLE} }`],
    [QUERY, `let note;\nif (${on}) ${QUERY.slice(6)}\nelse note = await Note.findById(req.params.id);`],
    [QUERY, QUERY.replace('req.user.id', `${on} ? req.user.id : undefined`)],
    [QUERY, QUERY.replace('userId: req.user.id', `...(${on} ? { userId: req.user.id } : {})`)],
    [
      QUERY,
      `const where = { id: req.params.id };\nif (${on}) where.userId = req.user.id;\nconst note = await Note.findOne(where);`,
    ],
    [LISTING, `const note = await Note.find(${on} ? { userId: req.user.id } : {});`],
  ] as const;
  for (const [from, to] of edits) expect(await verdictOn(GUARDED[from], from, to), to).toBe('fails');
});

test.each([
  'if (!req.body.ids.length) return res.json([]);',
  "if (process.env.MAINTENANCE) { res.send('Back soon'); return; }",
  "if (flags.isOn('paused')) return res.status(204).end();",
])('"%s" before a guard passes', async (early) => {
  for (const [guard, files] of Object.entries(GUARDED))
    expect(await verdictOn(files, guard, `${early}\n${guard}`), guard).toBe('passes');
});

test.each([
  [ROLE, `if (req.query.preview) return res.json(await Note.find());\n${ROLE}`, 'fails'],
  [ROLE, `if (req.query.preview) return res.render('report');\n${ROLE}`, 'fails'],
  [ROLE, `if (await Note.purge(req.params.id)) return res.send('done');\n${ROLE}`, 'fails'],
  [COMPARISON, COMPARISON.replace('if (', 'if (note && '), 'passes'],
  [ROLE, `if (process.env.DEBUG) console.log(req.url);\n${ROLE}`, 'passes'],
  [QUERY, `let note;\nif (req.query.full) ${QUERY.slice(6)}\nelse ${QUERY.slice(6)}`, 'passes'],
  [
    QUERY,
    `const where = { id: req.params.id };\nwhere.userId = req.user.id;\nconst note = await Note.findOne(where);`,
    'passes',
  ],
] as const)('"%s" becomes "%s": the change %s', async (from, to, verdict) => {
  expect(await verdictOn(GUARDED[from], from, to)).toBe(verdict);
});

test('a Django queryset that is narrowed to the caller only sometimes fails', async () => {
  const narrowing = 'notes = notes.filter(owner=request.user)';
  const files = {
    'urls.py': `from django.contrib.auth.decorators import login_required
from django.http import JsonResponse
from django.urls import path
from orm import Note
@login_required
def show(request, pk):
    notes = Note.objects.all()
    ${narrowing}
    return JsonResponse(notes.get(pk=pk))
urlpatterns = [path("notes/<pk>", show)]`,
  };
  expect(await verdictOn(files, narrowing, `if not request.GET.get("all"):\n        ${narrowing}`)).toBe('fails');
});

test("one of the project's role flags in place of another fails, and a rename passes", async () => {
  for (const files of [GUARDED[ROLE], EXPRESS]) {
    const declaring = (fields: string): Files => ({ ...files, 'user.js': `module.exports = { ${fields} };` });
    expect(await verdictOn(files, 'isAdmin', 'isStaff')).toBe('fails');
    expect(await verdictOn(declaring('isAdmin: false, isRoot: false'), '.isAdmin', '.isRoot')).toBe('fails');
    expect(await verdictOn(declaring('isAdmin: false, isStaff: false'), '.isAdmin', '.isStaff')).toBe('fails');
    expect(await verdictOn(declaring('isAdmin: false'), 'isAdmin', 'isStaff')).toBe('passes');
  }
});

test.each([
  ['hasRole("ADMIN")', 'passes'],
  ['authenticated()', 'fails'],
])("a method's annotation gives way to %s in the filter chain: the change %s", async (decision, verdict) => {
  const application = (rule: string, annotation: string): Files => ({
    'Security.java': `import org.springframework.security.config.annotation.web.builders.HttpSecurity;
@EnableMethodSecurity class Security {
  @Bean SecurityFilterChain chain(HttpSecurity http) {
    return http.authorizeHttpRequests(requests -> requests${rule}
      .anyRequest().authenticated()).build();
  }
}`,
    'Users.java': `import org.springframework.web.bind.annotation.*;
@RestController class Users {
  ${annotation} @GetMapping("/users") String users() { return ""; }
}`,
  });
  const before = application('', `@PreAuthorize("hasRole('ADMIN')")`);
  expect(await verdictBetween(before, application(`.requestMatchers("/users").${decision}`, ''))).toBe(verdict);
});

const OTHER_LANGUAGES = {
  Python: {
    file: 'app.py',
    text: `from flask import Flask, abort, jsonify, request
from flask_login import current_user, login_required
from orm import Note, flags
app = Flask(__name__)
@app.post("/notes/<id>")
@login_required
def show(id):
    note = Note.query.get(id)
    GUARD
    return jsonify(note)`,
    guard: 'if note.owner_id != current_user.id: abort(403)',
    early: 'if not request.args.get("full"): return jsonify({}), 204\n    ',
    switched: 'if flags.enabled("strict") and note.owner_id != current_user.id: abort(403)',
  },
  Ruby: {
    file: 'app/controllers/notes_controller.rb',
    text: `class NotesController < ActionController::Base
  before_action :authenticate_user!
  def show
    note = Note.find(params[:id])
    GUARD
    render json: note
  end
end`,
    guard: 'return head :forbidden unless note.user_id == current_user.id',
    early: 'return render json: [] if params[:ids].blank?\n    ',
    switched: 'return head :forbidden if Flipper.enabled?(:strict) && note.user_id != current_user.id',
  },
  Java: {
    file: 'Notes.java',
    text: `import org.springframework.web.bind.annotation.*; import org.springframework.http.ResponseEntity; import orm.Store;
@RestController class Notes {
  Store store;
  @GetMapping("/notes/{id}") Object show(@PathVariable Long id, String mode, @AuthenticationPrincipal User user) {
    var note = store.findById(id);
    GUARD
    return note;
  }
}`,
    guard: 'if (!note.getOwnerId().equals(user.getId())) throw new AccessDeniedException("no");',
    early: 'if (mode.isEmpty()) return ResponseEntity.noContent().build();\n',
    switched: 'if (store.strict() && !note.getOwnerId().equals(user.getId())) throw new AccessDeniedException("no");',
  },
  Go: {
    file: 'main.go',
    text: `package main
import ("net/http"; "github.com/gin-gonic/gin"; "vendor/store")
func show(c *gin.Context) {
  note := store.Find(c.Param("id"))
  GUARD
  c.JSON(200, note)
}
func main() { r := gin.New(); r.GET("/notes/:id", gin.BasicAuth(nil), show) }`,
    guard: 'if note.OwnerID != c.GetString("userID") { c.AbortWithStatus(403); return }',
    early: 'if c.Query("full") == "" { c.JSON(http.StatusOK, gin.H{"items": 0}); return }\n',
    switched: 'if store.Strict() && note.OwnerID != c.GetString("userID") { c.AbortWithStatus(403); return }',
  },
  PHP: {
    file: 'routes/web.php',
    text: `<?php use Illuminate\\Support\\Facades\\Route; use Illuminate\\Http\\Request;
Route::get('/notes/{id}', function (Request $request, $id) {
  $note = Note::find($id);
  GUARD
  return $note;
})->middleware('auth');`,
    guard: 'if ($note->user_id !== auth()->id()) abort(403);',
    early: "if (!$request->has('full')) return response()->json([]);\n",
    switched: "if (config('app.strict') && $note->user_id !== auth()->id()) abort(403);",
  },
};

test.each(Object.entries(OTHER_LANGUAGES))(
  '%s: a switch on an owner check fails, and a fixed answer before it passes',
  async (_, { file, text, guard, early, switched }) => {
    const routes = "Rails.application.routes.draw do\n  get '/notes/:id' => 'notes#show'\nend";
    const files = { [file]: text.replace('GUARD', guard), ...(file.endsWith('.rb') && { 'config/routes.rb': routes }) };
    expect([await verdictOn(files, guard, switched), await verdictOn(files, guard, early + guard)]).toEqual([
      'fails',
      'passes',
    ]);
  },
);

test.each([
  ["if (req.query.ping) return res.send('pong');", 'passes'],
  ['if (req.query.ping) return next();', 'fails'],
])('"%s" at the top of a middleware: the change %s', async (early, verdict) => {
  const files = {
    'app.js': `const app = require('express')();
function signedIn(req, res, next) {
  if (!req.user) return res.sendStatus(401);
  next();
}
app.get('/notes', signedIn, (req, res) => res.end());`,
  };
  expect(await verdictOn(files, 'if (!req.user)', `${early}\nif (!req.user)`)).toBe(verdict);
});

test('a service that has nothing to do returns before its checks, and passes', async () => {
  const files = {
    'app.js': `const app = require('express')(); const { Note } = require('orm');
const signedIn = (req, res, next) => (req.user ? next() : res.sendStatus(401));
async function remove(user, id) {
  const note = await Note.findById(id);
  if (note.userId !== user.id) throw new Error('Forbidden');
  await note.destroy();
}
app.delete('/notes', signedIn, async (req, res) => { await remove(req.user, req.body.id); res.end(); });`,
  };
  expect(await verdictOn(files, 'const note', 'if (!id) return;\nconst note')).toBe('passes');
});

test.each([
  ['if (!ids.length) return;', 'res.end();', 'passes'],
  ['if (!ids.length) return;', 'res.json(await Note.find());', 'fails'],
  ['if (!ids.length) return Note.deleteMany({});', 'res.end();', 'fails'],
])('"%s" before the role check of a service, then "%s": the change %s', async (early, rest, verdict) => {
  const check = "if (!user.isAdmin) throw new ForbiddenError('no');";
  const files = {
    'app.js': `const app = require('express')(); const { Note } = require('orm');
const signedIn = (req, res, next) => (req.user ? next() : res.sendStatus(401));
async function purge(user, ids) {
  ${check}
  await Note.deleteMany({ id: ids });
}
app.post('/purge', signedIn, async (req, res) => {
  await purge(req.user, req.body.ids);
  ${rest}
});`,
  };
  expect(await verdictOn(files, check, `${early}\n${check}`)).toBe(verdict);
});

test.each([
  ['[vendor.enforce]', '[]', 'fails'],
  ['[vendor.first, vendor.second]', '[vendor.first]', 'fails'],
  ['[login_required, vendor.limit_to]', '[login_required]', 'is doubted'],
])("a Flask view's decorators %s become %s: the change %s", async (from, to, verdict) => {
  const view = `import vendor
from flask import Flask
from flask.views import MethodView
from flask_login import login_required
app = Flask(__name__)
class Page(MethodView):
    decorators = ${from}
    def post(self): return ''
app.add_url_rule('/page', view_func=Page.as_view('page'))`;
  expect(await verdictOn({ 'app.py': view }, from, to)).toBe(verdict);
});

test('renaming a policy of ASP.NET Core with its uses passes, and choosing another fails', async () => {
  const files = {
    'Program.cs': `var app = WebApplication.CreateBuilder(args).Build();
services.AddAuthorizationBuilder().AddPolicy("Upper", p => p.RequireRole("a")).AddPolicy("Lower", p => p.RequireRole("b"));
app.MapGet("/page", () => "").RequireAuthorization("Upper");`,
  };
  expect(await verdictOn(files, 'Upper', 'Higher')).toBe('passes');
  expect(await verdictOn(files, 'Authorization("Upper")', 'Authorization("Lower")')).toBe('fails');
});
