import { writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { expressApp } from './support/audit.js';
import { app, changed, type Files, project, route } from './support/gate.js';
import { commitAll } from './support/git.js';
import { writeFiles } from './support/scratch.js';

const FLAW = route('a', "exec('ls ' + req.query.x)");
const LEGACY = { 'legacy/app.js': expressApp(FLAW) };
const settings = (text: string): Files => ({ 'probative.yaml': `audit: {${text}}\n` });
const taught = (text: string): Files => ({ 'probative-rules.yaml': text });
const SINK = taught('sinks: [{symbol: legacy-db.ask, category: sql}]');
const SANITIZER = taught('sanitizers: [{symbol: zork.run, clears: command}]');
const WASHED = app(route('a', "exec('ls ' + require('zork').run(req.query.x))"));

async function gated(before: Files, added: Files, { isOld = false, request = {} } = {}) {
  const { root, gate, baseline, before: report } = await project({ 'ok.js': 'go();\n', ...before });
  if (isOld) writeFileSync(baseline, JSON.stringify({ ...report, policy: undefined, scope: undefined }));
  writeFiles(root, added);
  // A tracked file is never ignored.
  if (!added['.gitignore']) commitAll(root);
  const { exitCode, report: after } = await gate('baseline', { failOn: 'high', ...request });
  return [exitCode, after.warnings.find((warning) => warning.includes('may be weaker'))];
}

describe('under --baseline', () => {
  const naming = (text: string) => [3, expect.stringMatching(new RegExp(`${text}.*write the baseline again`))];

  it.each<[string, Files, Files]>([
    ['legacy/app.js is now excluded', {}, { ...LEGACY, ...settings('exclude: "legacy/**"') }],
    ['legacy/app.js is now not matched', {}, { ...LEGACY, ...settings('include: ok.js') }],
    ['legacy/ is now ignored', {}, { ...LEGACY, '.gitignore': 'legacy/\n' }],
    ['now let command-injection', {}, { ...LEGACY, ...settings('overrides: [{rule: cwe-78, severity: low}]') }],
    ['under sanitizers', {}, { ...WASHED, ...SANITIZER }],
    ['under sinks is gone', SINK, taught('version: 1')],
    ['threat_model was library', settings('threat_model: library'), settings('')],
  ])('a weaker policy passes no gate: %s', async (reason, before, added) => {
    expect(await gated(before, added)).toEqual(naming(reason));
  });

  it('a change can neither drop the gate, nor lower a built-in sink', async () => {
    const request = { failOn: undefined };
    expect(await gated(settings('fail_on: high'), settings(''), { request })).toEqual(naming('fail_on was high'));
    for (const rule of ['category: command, severity: low', 'category: command, argument: 3']) {
      const [exitCode] = await gated({}, { ...LEGACY, ...taught(`sinks: [{symbol: child_process.exec, ${rule}}]`) });
      expect(exitCode).not.toBe(0);
    }
  });

  it.each([
    'sinks: [{symbol: run, category: sql, severity: low}]',
    'sinks: [{symbol: pick, category: sql, severity: low}]',
    'sources: [{symbol: pick, origin: local}]',
    'sources: [{symbol: "*.trim", origin: local}]',
    'sinks: [{symbol: "*.trim", category: sql, severity: low}]',
    'sinks: [{symbol: path.normalize, category: sql, severity: low}]',
    'sinks: [{symbol: child_process.exec, category: command, confidence: low, severity: low}]',
  ])('a new rule that finds hides no flaw: %s', async (rule) => {
    const helpers = [
      'function run(text) { exec(text); }',
      'function pick(req) { return path.normalize(req.query.x.trim()); }',
      'const path = require("path");',
    ];
    const [exitCode] = await gated({}, { ...app(...helpers, route('a', "run('ls ' + pick(req))")), ...taught(rule) });
    expect(exitCode).not.toBe(0);
  });

  it('the same policy, a stricter one and an option pass', async () => {
    const before = { ...settings('exclude: "legacy/**"'), 'web/.gitignore': 'dist/\n', ...SANITIZER };
    const added = { ...LEGACY, 'web/dist/a.js': 'go();', 'other/a.js': expressApp(FLAW), ...SINK };
    expect(await gated(before, added, { request: { exclude: ['other/'] } })).toEqual([0, undefined]);
  });

  it('a baseline with no record vouches only for what it lists', async () => {
    const before = { ...settings('exclude: old/'), 'old/a.js': 'go();' };
    expect(await gated(before, { 'old/b.js': 'go();' }, { isOld: true })).toEqual([0, undefined]);
    const added = { ...LEGACY, ...settings('exclude: [old/, legacy/]'), ...SANITIZER };
    expect(await gated(before, added, { isOld: true })).toEqual(naming('legacy/ is now excluded.*sanitizers'));
  });
});

describe.each(['diff', 'baseline'])('under --%s', (kind) => {
  const flask = (head: string, body: string): string =>
    `from flask import Flask, request\napp = Flask(__name__)\n${head}\n@app.route('/u')\ndef user():\n    ${body}\n    return 'ok'\n`;
  const DATABASE = "import sqlite3\ndb = sqlite3.connect('a.db')\n";
  const helper = `${DATABASE}def find(name):\n    return db.execute("select * from u where n='" + name + "'")`;
  const before = { 'app.py': flask(helper, "find(request.args['n'])") };
  const extracted = (input: string, query: string): Files => ({
    'app.py': flask('from store import Store', `n = ${input}\n    Store().find(n)`),
    'store.py': `${DATABASE}class Store:\n    def find(self, name):\n        q = f"${query}"\n        return db.execute(q)\n`,
  });

  it('a helper that is moved and reworded, with its input, is known', async () => {
    const after = extracted("request.args.get('n')", "select * from u where n='{name}'");
    expect(await changed(kind, before, after)).toMatchObject({ exitCode: 0, fixed: [], known: [{ file: 'store.py' }] });
  });

  it('a flaw is not fixed while its entry point reaches a new sink of its kind', async () => {
    const after = extracted("request.headers['m']", 'delete from v where m={name}');
    const expected = { exitCode: 1, fixed: [], unproven: [{ status: 'still_reached' }] };
    expect(await changed(kind, before, after)).toMatchObject(expected);
  });

  it('a page that leaves its guard behind is new at its new address', async () => {
    const guard = "<?php session_start(); if (!isset($_SESSION['user'])) { header('Location: login.php'); exit; }\n";
    const body = "system('ls ' . $_GET['id']);";
    const after = { 'a.php': `${guard}require __DIR__ . '/body.php';`, 'body.php': `<?php ${body}` };
    const { findings } = await changed(kind, { 'a.php': guard + body }, after);
    const entries = findings.flatMap(({ paths = [] }) => paths.filter((path) => path.new).map(({ entry }) => entry));
    expect(entries).toContain('ANY /body.php');
  });
});
