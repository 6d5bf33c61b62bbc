import { expect, it } from 'vitest';
import type { AccessReport } from '../src/audit/access/render.js';
import { auditJson } from './support/audit.js';
import { probative } from './support/cli.js';
import { scratchRepository } from './support/git.js';
import { scratchFolder, writeFiles } from './support/scratch.js';

const GUARDS = `const signedIn = (req, res, next) => (req.session.userId ? next() : res.sendStatus(401));
const only = (...roles) => (req, res, next) => (roles.includes(req.session.role) ? next() : res.sendStatus(403));`;
const ROUTES = `const app = require('express')(); const { exec } = require('child_process'); const Note = require('orm');
const done = (req, res) => res.end();
app.get('/members', signedIn, done);
app.get('/staff', signedIn, only('editor'), done);
app.get('/wider', signedIn, only('editor'), done);
app.get('/stricter', signedIn, only('editor', 'author'), done);
app.get('/notes/:id', signedIn, async (req, res) => {
  const note = await Note.findById(req.params.id);
  if (note.owner !== req.session.userId) return res.sendStatus(403);
  res.json(note);
});
app.get('/run/admin', signedIn, only('admin'), (req) => exec(req.query.a));
app.get('/run/member', signedIn, (req) => exec(req.query.b));
app.get('/run/anyone', (req) => exec(req.query.c));
app.get('/run/early', signedIn, (req, res) => {
  Note.query('select ' + req.query.d);
  if (req.session.role !== 'admin') return res.sendStatus(403);
});`;
const APP = `${GUARDS}\n${ROUTES}`;

it('a finding says who can reach it, and its rank and severity follow', async () => {
  const { report } = await auditJson(scratchFolder({ 'app.js': APP }));
  const commands = report.findings.filter(({ rule }) => rule === 'command-injection');
  expect(
    commands.map(({ severity, reachable_by: reach }) => [severity, reach?.level, ...(reach?.requires ?? [])]),
  ).toEqual([
    ['critical', 'open'],
    ['critical', 'signed_in'],
    ['high', 'restricted', 'admin'],
  ]);
  expect(report.findings.find(({ rule }) => rule === 'sql-injection')?.reachable_by?.level).toBe('unknown');
  expect(report.access).toHaveLength(report.project_map.entry_points.length);
  expect(report.access?.[1]).toMatchObject({
    method: 'GET',
    path: '/staff',
    file: 'app.js',
    line: 6,
    level: 'restricted',
    requires: ['editor'],
  });
  expect(report.access?.[1]?.evidence.map(({ quote }) => quote)).toContain(GUARDS.split('\n')[1]);
});

it('a weaker route fails the gate and quotes its guard, and moving or renaming guards does not', async () => {
  const root = scratchRepository({ 'app.js': APP });
  const weaker = APP.replace("'/members', signedIn,", "'/members',")
    .replace("'/staff', signedIn, only('editor'),", "'/staff', signedIn,")
    .replace("'/wider', signedIn, only('editor')", "'/wider', signedIn, only('editor', 'author')")
    .replace("'/stricter', signedIn, only('editor', 'author')", "'/stricter', signedIn, only('editor')")
    .replace(/ {2}if \(note.owner.*\n/, '');
  writeFiles(root, { 'app.js': `${weaker}\napp.get('/new', done);` });
  const { code, report } = await auditJson(root, '--diff', 'HEAD', '--fail-on', 'high');
  const found = report.findings.filter(({ rule, severity }) => rule === 'weaker-access' && severity === 'high');
  expect(code).toBe(1);
  expect(found.map(({ entry_points: entries }) => entries?.[0]?.path).sort()).toEqual([
    '/members',
    '/notes/:id',
    '/staff',
    '/wider',
  ]);
  expect(found.map(({ message }) => message).join()).toContain(
    'if (note.owner !== req.session.userId) return res.sendStatus(403);',
  );
  expect(report.comparison?.access?.new_open.map(({ path }) => path)).toEqual(['/new']);
  expect((await probative(['access', root, '--diff', 'HEAD'])).code).toBe(1);

  const renamed = (text: string): string => text.replaceAll('signedIn', 'a').replaceAll('only', 'b');
  writeFiles(root, {
    'lib/door.js': renamed(`${GUARDS}\nmodule.exports = { signedIn, only };`),
    'app.js': renamed(
      `const { signedIn, only } = require('./lib/door');\n${ROUTES.replace('/notes/:id', '/notes/:key').replace('params.id', 'params.key')}`,
    ),
  });
  const moved = await auditJson(root, '--diff', 'HEAD', '--fail-on', 'high');
  expect([moved.code, moved.report.comparison?.access?.weaker]).toEqual([0, []]);
});

it('the table is filtered, and is inert in a spreadsheet and a browser', async () => {
  const root = scratchFolder({ '=app.js': `${APP}\napp.get('/<script>', signedIn, only('=cmd|"x"'), done);` });
  const run = (...flags: string[]) => probative(['access', root, ...flags]);
  const { access } = JSON.parse(
    (await run('--format', 'json', '--level', 'open,signed_in', '--route', 'RUN')).stdout,
  ) as AccessReport;
  expect(access.map(({ path }) => path)).toEqual(['/run/member', '/run/anyone']);
  expect((await run('--format', 'csv', '--requires', 'cmd')).stdout.split('\n')[1]).toContain(
    `GET,/<script>,'=app.js,21,restricted,"'=cmd|""x"""`,
  );
  const page = (await run('--format', 'html')).stdout;
  expect([page.includes('<script'), page.includes(';script&')]).toEqual([false, true]);
  const bad = await run('--level', 'secret');
  expect([bad.code, bad.stderr]).toEqual([2, expect.stringContaining('open, signed_in, restricted, unknown')]);
});
