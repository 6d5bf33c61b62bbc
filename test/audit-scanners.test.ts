import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { auditJson, expressApp, flawedRoute, places, SHOP } from './support/audit.js';
import { probative } from './support/cli.js';
import { project } from './support/gate.js';
import { scratchFolder } from './support/scratch.js';

function result(ruleId: string, uri: string, startLine: number, snippet?: string): object {
  const region = { startLine, ...(snippet && { snippet: { text: snippet } }) };
  return {
    ruleId,
    message: { text: `Saw ${snippet}` },
    locations: [{ physicalLocation: { artifactLocation: { uri }, region } }],
  };
}

function sarifFile(name: string, results: object[]): string {
  const rules = [
    { id: 'shell', properties: { tags: ['CWE-77: Command injection'] } },
    { id: 'slow', defaultConfiguration: { level: 'note' }, properties: { tags: ['external/cwe/cwe-0407'] } },
  ];
  const log = { version: '2.1.0', runs: [{ tool: { driver: { name, rules } }, results }] };
  return join(scratchFolder({ 'in.sarif': `\uFEFF${JSON.stringify(log)}` }), 'in.sarif');
}

describe("other scanners' results", () => {
  it('merge with ours, keep their origin, and are rejected where their evidence fails', async () => {
    const root = scratchFolder({ 'my app.js': expressApp(flawedRoute('a'), 'sortSlowly();') });
    const file = sarifFile('Other Scanner', [
      result('shell', 'my%20app.js', 4, 'req.query.x'),
      result('slow', pathToFileURL(join(root, 'my app.js')).href, 5),
      result('slow', 'invented.js', 1),
      result('slow', 'my%20app.js', 99),
      result('slow', 'my%20app.js', 1, 'never written'),
      result('slow', '../outside.js', 1),
    ]);
    const { report } = await auditJson(root, '--import-sarif', file);
    expect(report.findings).toMatchObject([
      { line: 4, origin: 'engine', also_reported_by: ['other'] },
      { line: 5, origin: 'other', cwe: 407, severity: 'low', evidence: [{ quote: 'sortSlowly();' }] },
    ]);
    expect(places(report.rejected)).toEqual(['invented.js:1', 'my app.js:99', 'my app.js:1', '../outside.js:1']);
    expect(report.rejected[2]?.message).toBe('Saw never written');
  });

  it('never show a secret that only the other scanner knows, and still verify', async () => {
    const secret = 'zq81 blue 7731 horse';
    const root = scratchFolder({ 'app.js': expressApp(`const door = '${secret}';`) });
    const { stdout, report } = await auditJson(
      root,
      '--import-sarif',
      sarifFile('gitleaks', [result('door-code', 'app.js', 4, secret)]),
    );
    expect(report.findings).toMatchObject([
      { origin: 'gitleaks', cwe: 798, evidence: [{ quote: 'const door = [masked]' }] },
    ]);
    expect(stdout).not.toContain('zq81');
    expect((await probative(['verify', report.run.id, '--root', root])).code).toBe(0);
  });

  it('are reported under --no-suppressions although their scanner suppressed them', async () => {
    const root = scratchFolder({ 'a.js': 'f();' });
    const file = sarifFile('Other', [{ ...result('slow', 'a.js', 1), suppressions: [{ kind: 'inSource' }] }]);
    expect((await auditJson(root, '--import-sarif', file)).report.findings).toEqual([]);
    expect((await auditJson(root, '--import-sarif', file, '--no-suppressions')).report.findings).toHaveLength(1);
  });

  it.skipIf(process.platform === 'win32')('are sought with the ignore files and rules of the base', async () => {
    // Reports each script that has the rules' word and that no ignore file beside it names.
    const scanner = `#!${process.execPath}
      const fs = require('fs');
      const option = (name) => process.argv.find((word) => word.startsWith(name)).slice(name.length);
      const [root, word] = [process.argv.at(-1), fs.readFileSync(option('--config='), 'utf8')];
      const read = (path) => (fs.existsSync(path) ? fs.readFileSync(path, 'utf8') : '');
      const results = fs.readdirSync(root, { recursive: true }).map((name) => root + '/' + name)
        .filter((path) => path.endsWith('.js') && read(path).includes(word))
        .filter((path) => !read(path.replace(/[^/]+$/, '.semgrepignore')).includes(path.split('/').at(-1)))
        .map((uri) => ({ ruleId: 'slow', message: { text: 'Slow' }, locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine: 1 } } }] }));
      fs.writeFileSync(option('--output='), JSON.stringify({ version: '2.1.0', runs: [{ tool: { driver: { name: 'Semgrep' } }, results }] }));`;
    const programs = scratchFolder({ semgrep: scanner });
    chmodSync(join(programs, 'semgrep'), 0o755);
    vi.stubEnv('PATH', `${programs}${delimiter}${process.env.PATH}`);
    onTestFinished(() => void vi.unstubAllEnvs());

    const { root, replace, gate } = await project({ '.semgrepignore': 'old.js', 'rules.yml': 'sortSlowly' });
    const added = Object.fromEntries(['old.js', 'new.js', 'lib/deep.js'].map((path) => [path, 'sortSlowly();']));
    replace({ ...added, '.semgrepignore': 'new.js', 'lib/.semgrepignore': 'deep.js', 'rules.yml': 'nothing' });
    const { report } = await gate('diff', { semgrep: join(root, 'rules.yml') });
    expect(places(report.findings).sort()).toEqual(['lib/deep.js:1', 'new.js:1']);
  });

  it('cannot pass for our own', async () => {
    const { report } = await auditJson(
      scratchFolder({ 'a.js': 'f();' }),
      '--import-sarif',
      sarifFile('Engine', [result('slow', 'a.js', 1)]),
    );
    expect(report.findings[0]?.origin).toBe('imported-engine');
  });

  it('are refused when the file is not SARIF', async () => {
    const { code, stderr } = await probative(['audit', SHOP, '--import-sarif', join(SHOP, 'package.json')]);
    expect([code, stderr]).toEqual([2, expect.stringContaining('SARIF 2.1.0')]);
  });

  it('leave our report whole, with exit code 3, when the scanner is not installed', async () => {
    const { code, stdout } = await probative(['audit', SHOP, '--gitleaks', '--format', 'json'], {
      env: { PATH: scratchFolder() },
    });
    const { findings, warnings, run } = JSON.parse(stdout);
    expect([code, run.stop_reason, findings.length]).toEqual([3, 'scanner_failed', 4]);
    expect(warnings[0]).toContain('Cannot start gitleaks');
  });
});
