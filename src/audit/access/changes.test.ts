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
