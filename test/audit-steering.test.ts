import { join } from 'node:path';
import { expect, it } from 'vitest';
import { renderReport } from '../src/audit/report/render.js';
import { expressApp } from './support/audit.js';
import { app, project, route } from './support/gate.js';
import { scratchFolder, writeFiles } from './support/scratch.js';

const FLAWED = route('a', "exec('ls ' + req.query.x)");
const UNSURE = route('a', "exec('ls ' + require('somelib').sanitize(req.query.x))");
const overrides = (...rows: string[]) => ({ 'probative.yaml': `audit:\n  overrides: [${rows.join(', ')}]\n` });

it('a rule is switched off or rated anew by path, and the last override wins', async () => {
  const { audit } = await project({
    ...Object.fromEntries(['a', 'old/b', 'tools/c'].map((name) => [`${name}.js`, expressApp(FLAWED)])),
    ...overrides(
      '{rule: cwe-78, paths: [old/, tools/], severity: off}',
      '{rule: command-injection, paths: tools/, severity: low}',
      '{rule: sql-injektion, severity: off}',
    ),
  });
  const { report } = await audit();
  expect(report.findings.map(({ file, severity }) => `${file} ${severity}`)).toEqual([
    'a.js critical',
    'tools/c.js low',
  ]);
  expect(report.left_out).toEqual({ switched_off: 1, below_confidence: 0 });
  expect(report.warnings).toEqual([expect.stringContaining('The nearest rule is sql-injection')]);
});

it('a change cannot switch off the rule that it breaks, nor move a flaw out of the paths where it is off', async () => {
  const off = overrides('{rule: command-injection, paths: old/, severity: off}');
  const { replace, gate } = await project({ ...off, 'old/a.js': expressApp(FLAWED) });
  replace({ ...overrides('{rule: command-injection, severity: off}'), 'a.js': expressApp(FLAWED) });
  expect((await gate('diff')).exitCode).toBe(1);
});

it.each(['diff', 'baseline'])(
  'under --%s, a finding is new once it is sure enough, and not fixed when it is not',
  async (kind) => {
    const rising = await project(app(UNSURE));
    expect((await rising.audit({ failOn: 'low', minConfidence: 'medium' })).exitCode).toBe(0);
    rising.replace(app(FLAWED));
    expect((await rising.gate(kind, { minConfidence: 'medium' })).exitCode).toBe(1);
    const falling = await project(app(FLAWED));
    falling.replace(app(UNSURE));
    expect((await falling.gate(kind, { minConfidence: 'medium' })).report.comparison!.fixed).toEqual([]);
  },
);

it('a rule of the user that matches nothing is named, with the nearest symbol', async () => {
  const rules =
    'sinks: [{symbol: "legacy-db.{run,runAl}", category: sql}]\nsanitizers: [{symbol: quoteName, clears: sql}]';
  const { audit } = await project(
    app(
      'function quoteName(name) { return name; }',
      route('a', "require('legacy-db').run(quoteName(req.query.x)); require('legacy-db').runAll('a')"),
    ),
  );
  const { report } = await audit({ rules: [join(scratchFolder({ 'rules.yaml': rules }), 'rules.yaml')] });
  expect(report.warnings).toEqual([
    expect.stringMatching(/legacy-db\.runAl, .* nearest symbol is legacy-db\.runAll\./),
  ]);
});

it('the terminal stays short, the worst come first, and the page keeps accepted risks apart', async () => {
  const many = Array.from(
    { length: 60 },
    (_, index) => `app.get('/r${index}', (req, res) => res.redirect(req.query.to));`,
  );
  const unknown = "exec(require('somelib').line());";
  const { root, audit, before } = await project({
    'a.js': expressApp(...many, unknown),
    'b.js': expressApp(UNSURE),
    'z.js': expressApp(FLAWED),
    'test/a.test.js': expressApp(unknown),
  });
  const text = await renderReport(before, 'text');
  expect(text.split('\n').length).toBeLessThan(100);
  expect(text).toMatch(/^CRITICAL {2}Command injection {2}z\.js/);
  expect(text).toContain('1 finding of low confidence: see --min-confidence low.');
  expect(text).toMatch(/without 1 in tests.*\n.*unknown_value.*\n +a\.js.*check that no user can add/);
  expect(text).not.toContain('b.js');
  expect(await renderReport(before, 'text', { failOn: 'high' })).toContain('b.js');
  expect((await renderReport(before, 'text', { full: true })).match(/^MEDIUM/gm)).toHaveLength(60);

  const [risk, mistake] = before.findings;
  const entries = `[{id: ${risk!.id}, status: accepted_risk, reason: Known}, {id: ${mistake!.id}, status: false_positive, reason: Wrong}]`;
  writeFiles(root, { 'probative-triage.yaml': `version: 1\nfindings: ${entries}` });
  const page = await renderReport((await audit()).report, 'html');
  expect(page).toMatch(/\d{4}-\d\d-\d\d · working tree of revision [0-9a-f]{12}/);
  expect(page).toMatch(/Accepted risks \(1\).*Known.*False positives \(1\).*Wrong/s);
});
