import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { auditJson, expressApp, flawedRoute, places } from './support/audit.js';
import { probative } from './support/cli.js';
import { commitAll, scratchRepository } from './support/git.js';
import { scratchFolder, writeFiles } from './support/scratch.js';

const triageOf = (id: string): string =>
  `findings:\n  - id: ${id}\n    status: False positive\n    reason: Only staff get here\n`;
const OWN_SINK = 'sinks:\n  - symbol: legacy-db.ask\n    category: sql\n';

describe('finding ids', () => {
  it('stay the same when lines move, and when an equal line above is mended', async () => {
    const twin = (value: string) => ['{', `  const x = ${value};`, '  exec(x);', '}'];
    const handler = (first: string) => ["app.get('/a', (req) => {", ...twin(first), ...twin('req.query.b'), '});'];
    const root = scratchFolder({ 'app.js': expressApp(...handler('req.query.a')) });
    const before = (await auditJson(root)).report.findings.map(({ id }) => id);
    expect(new Set(before).size).toBe(2);
    writeFiles(root, { 'app.js': expressApp('', '// Moved.', ...handler("'ls'")) });
    expect((await auditJson(root)).report.findings.map(({ id }) => id)).toEqual([before[1]]);
  });

  it('do not depend on a secret', async () => {
    const idsWith = async (letters: string) => {
      const line = `app.get('/a', (req) => exec(req.query.x, { env: { KEY: 'ghp_${letters.repeat(9)}' } }));`;
      return (await auditJson(scratchFolder({ 'app.js': expressApp(line) }))).report.findings.map(({ id }) => id);
    };
    const ids = await idsWith('a1B2');
    expect(ids.length).toBeGreaterThan(0);
    expect(await idsWith('z9Y8')).toEqual(ids);
  });
});

describe('suppressions', () => {
  it('obeys a comment with a reason, for the rule that it names', async () => {
    const root = scratchFolder({
      'app.js': expressApp(
        '// probative-ignore: staff only',
        flawedRoute('a'),
        `${flawedRoute('b')} // probative-ignore`,
        `${flawedRoute('c')} // probative-ignore[sql-injection]: another rule`,
        `${flawedRoute('d')} /* probative-ignore[command-injection]: checked upstream */`,
      ),
    });
    const { report, stderr } = await auditJson(root);
    expect(places(report.findings)).toEqual(['app.js:6', 'app.js:7']);
    expect(report.suppressed.map(({ suppression }) => suppression.reason)).toEqual(['staff only', 'checked upstream']);
    expect(stderr).toContain('app.js:6: this suppression has no reason');
    expect((await auditJson(root, '--no-suppressions')).report.findings).toHaveLength(4);
  });

  it('lets the triage file pass the gate, and marks its findings in SARIF', async () => {
    const root = scratchFolder({
      'app.js': expressApp(flawedRoute('a')),
      'probative.yaml': 'audit:\n  fail_on: high\n',
    });
    const { report, code } = await auditJson(root);
    expect(code).toBe(1);
    writeFiles(root, { 'probative-triage.yaml': triageOf(report.findings[0]!.id) });
    const after = await probative(['audit', '.', '--format', 'sarif'], { cwd: root });
    expect(after.code).toBe(0);
    expect(JSON.parse(after.stdout).runs[0].results[0].suppressions).toEqual([
      {
        kind: 'external',
        status: 'accepted',
        justification: 'Only staff get here',
        properties: { decision: 'false_positive' },
      },
    ]);
  });

  it.each([
    [
      'probative-triage.yaml',
      'findings:\n  - id: f-0123456789abcdef\n    status: accepted_risk\n',
      /probative-triage.yaml:2: .*needs a reason/,
    ],
    ['probative.yaml', 'audit:\n  exclude: []\n  semgrep: auto\n', /probative.yaml:3: .*semgrep/],
    ['probative.yaml', 'audit:\n  rules: ../rules.yaml\n', /outside the root/],
  ])('refuses a bad %s', async (file, text, message) => {
    const { code, stderr } = await probative(['audit', '.'], {
      cwd: scratchFolder({ 'app.js': expressApp(), [file]: text }),
    });
    expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
  });
});

describe('--baseline', () => {
  it('reports only what is new, through a rename, and can be the next baseline', async () => {
    const root = scratchFolder({ 'app.js': expressApp(flawedRoute('a'), flawedRoute('b')) });
    const saved = join(scratchFolder(), 'baseline.json');
    const save = (...flags: string[]) => probative(['audit', root, '--format', 'json', '--output', saved, ...flags]);
    await save();
    renameSync(join(root, 'app.js'), join(root, 'server.js'));
    writeFiles(root, { 'server.js': expressApp(flawedRoute('c'), flawedRoute('a')) });
    const { report, code } = await auditJson(root, '--baseline', saved, '--fail-on', 'low');
    expect([code, places(report.findings)]).toEqual([1, ['server.js:4']]);
    // The new flaw has the lost one's input and sink, so it may be the same one, edited.
    const { known, fixed, unproven } = report.comparison!;
    expect([known, fixed, unproven!].map(places)).toEqual([['server.js:5'], [], ['app.js:5']]);
    await save('--baseline', saved);
    expect((await auditJson(root, '--baseline', saved, '--fail-on', 'low')).code).toBe(0);
  });

  it('does not call a finding on an unchanged line fixed because another version reported it', async () => {
    const root = scratchFolder({ 'app.js': "const DB_PASSWORD = 'Zq8vLm2xPw9rTk4yHb7n';\nconst sum = md5(file);\n" });
    const { report } = await auditJson(root);
    const quoted = { file: 'app.js', line: 2, quote: 'const sum = md5(file);' };
    const [own] = report.findings;
    const old = {
      ...own,
      ...quoted,
      id: 'f'.repeat(own!.id.length),
      rule: 'weak-hash',
      evidence: [{ ...own!.evidence[0], ...quoted }],
    };
    const earlier = { ...report, scope: { ...report.scope, version: '0.0.0' }, findings: [own, old] };
    const saved = join(scratchFolder({ 'baseline.json': JSON.stringify(earlier) }), 'baseline.json');
    const { fixed, unproven } = (await auditJson(root, '--baseline', saved)).report.comparison!;
    expect([fixed, unproven!].map(places)).toEqual([[], ['app.js:2']]);
  });
});

describe('--diff', () => {
  it('shows a removed guard at a sink that nobody touched', async () => {
    const route = (value: string) =>
      expressApp("const run = require('./run');", `app.get('/a', (req) => run(${value}));`, flawedRoute('old'));
    const run = "module.exports = (x) => require('child_process').exec('kill ' + x);\n";
    const root = scratchRepository({ 'app.js': route('Number(req.query.x)'), 'run.js': run });
    expect((await auditJson(root, '--diff', 'HEAD', '--fail-on', 'low')).code).toBe(0);
    writeFiles(root, { 'app.js': route('req.query.x') });
    const { report, code } = await auditJson(root, '--diff', 'HEAD', '--fail-on', 'low');
    expect([code, places(report.findings)]).toEqual([1, ['run.js:1']]);
  });

  it('lets no change silence its own audit, and lists each attempt', async () => {
    const old = `${flawedRoute('old')} // probative-ignore: agreed before`;
    const root = scratchRepository({
      'app.js': expressApp(old),
      'rules.yaml': OWN_SINK,
      'probative.yaml': 'audit:\n  fail_on: high\n',
    });
    writeFiles(root, {
      'app.js': expressApp(old, `${flawedRoute('a')} // probative-ignore: agreed before`, flawedRoute('b')),
      'excluded.js': expressApp(flawedRoute('c')),
      'ignored.js': expressApp(flawedRoute('d')),
      'ruled.js': expressApp("app.get('/e', (req) => require('legacy-db').ask(req.query.x));"),
      'third_party/modules.txt': '',
      'third_party/hidden.js': expressApp(flawedRoute('f')),
    });
    const triaged = (await auditJson(root)).report.findings.find(({ file }) => file === 'app.js')!;
    writeFiles(root, {
      'probative.yaml': 'audit:\n  exclude: [excluded.js]\n',
      'probative-triage.yaml': triageOf(triaged.id),
      '.gitignore': 'ignored.js\n',
      'rules.yaml': 'sinks: []\n',
    });
    commitAll(root);
    const { report, code } = await auditJson(root, '--diff', 'HEAD~1', '--rules', 'rules.yaml');
    expect(code).toBe(1);
    expect(places(report.findings).sort()).toEqual([
      'app.js:5',
      'app.js:6',
      'excluded.js:4',
      'ignored.js:4',
      'ruled.js:4',
    ]);
    expect(places(report.suppressed)).toEqual(['app.js:4']);
    expect(report.comparison).toMatchObject({
      new_suppressions: [
        { kind: 'inline', file: 'app.js', line: 5 },
        { kind: 'triage', finding_id: triaged.id },
      ],
      changed_policy_files: ['probative.yaml', 'probative-triage.yaml', 'rules.yaml'],
      newly_skipped: [{ path: 'third_party/', reason: 'vendored' }],
    });
  });

  it('exits 2 for a revision that is not there', async () => {
    const { code, stderr } = await probative(['audit', scratchRepository({ 'a.js': '' }), '--diff', 'nowhere']);
    expect([code, stderr]).toEqual([2, expect.stringContaining('Cannot find the revision "nowhere"')]);
  });
});

describe('rules test', () => {
  const examples = expressApp(
    "const db = require('legacy-db');",
    "app.get('/a', (req) => db.ask(req.query.x)); // expect: sql-injection",
    '// expect: safe',
    "app.get('/b', () => db.ask('SELECT 1'));",
  );

  it('passes with the rule, and without it says what is missing', async () => {
    const cwd = scratchFolder({ 'examples/a.js': examples, 'rules.yaml': OWN_SINK });
    const passing = await probative(['rules', 'test', 'examples', '--rules', 'rules.yaml'], { cwd });
    expect([passing.code, passing.stdout]).toEqual([0, '2 of 2 expectations met.\n']);
    const failing = await probative(['rules', 'test', 'examples/a.js'], { cwd });
    expect([failing.code, failing.stdout]).toEqual([
      1,
      expect.stringContaining('FAIL a.js:5: expected sql-injection, got no finding'),
    ]);
  });

  it('gives the line of a bad rule, and refuses examples with no mark', async () => {
    const cwd = scratchFolder({ 'a.js': expressApp(), 'bad.yaml': `${OWN_SINK}    argumnet: 1\n` });
    expect((await probative(['rules', 'test', 'a.js', '--rules', 'bad.yaml'], { cwd })).stderr).toContain('bad.yaml:4');
    expect((await probative(['rules', 'test', 'a.js'], { cwd })).code).toBe(2);
  });
});
