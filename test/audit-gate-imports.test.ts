// What comes into a comparison from outside: other scanners' results, and reports that an earlier version wrote.
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { auditJson, expressApp, flawedRoute } from './support/audit.js';
import { probative } from './support/cli.js';
import { scratchRepository } from './support/git.js';
import { scratchFolder, writeFiles } from './support/scratch.js';

async function gateWith(uri: string, region: object | undefined, before: string, after: string) {
  const locations = [{ physicalLocation: { artifactLocation: { uri }, region } }];
  const results = [{ ruleId: 'T-1', level: 'error', message: { text: 'Unsafe.' }, locations }];
  const log = JSON.stringify({ version: '2.1.0', runs: [{ tool: { driver: { name: 'other' } }, results }] });
  const root = scratchRepository({ 'a.js': 'go();\n', [uri]: before });
  writeFiles(root, { [uri]: after });
  const sarif = join(scratchFolder({ 'other.sarif': log }), 'other.sarif');
  return (await auditJson(root, '--import-sarif', sarif, '--diff', 'HEAD', '--fail-on', 'high')).code;
}

it.each(['requirements.txt', 'yarn.lock'])('a result for the whole of %s is new if that changed', async (file) => {
  expect(await gateWith(file, undefined, 'six==1\nflask==2\n', 'six==1\nflask==0.5\n')).toBe(1);
  expect(await gateWith(file, undefined, 'six==1\nflask==0.5\n', 'six==1\nflask==0.5\n')).toBe(0);
});

it('a result on a copy of an old line is new', async () => {
  const step = '- run: echo $TITLE\n';
  expect(await gateWith('ci.yml', { startLine: 2 }, step, step + step)).toBe(1);
  expect(await gateWith('ci.yml', { startLine: 2 }, step, `- run: ls\n${step}`)).toBe(0);
});

it('a secret with another value under its old name is new under --diff', async () => {
  const source = (letters: string, lead = '') => ({ 'a.js': `${lead}const token = 'ghp_${letters.repeat(9)}';\n` });
  const root = scratchRepository(source('a1B2'));
  const gate = () => auditJson(root, '--diff', 'HEAD', '--fail-on', 'low');
  writeFiles(root, source('a1B2', '\n  '));
  expect((await gate()).code).toBe(0);
  writeFiles(root, source('z9Y8'));
  const { code, report } = await gate();
  expect([code, report.comparison!.fixed]).toEqual([1, []]);
});

it('what an earlier report left unmasked is not repeated', async () => {
  const evidence = [{ file: 'app.js', line: 4, quote: "exec('mysql -pHunter2024x ' + req.query.x)" }];
  const findings = [{ id: 'f-0123456789abcdef', rule: 'command-injection', file: 'app.js', line: 4, evidence }];
  const old = join(scratchFolder({ 'old.json': JSON.stringify({ schema_version: 1, findings }) }), 'old.json');
  const cwd = scratchFolder({ 'app.js': expressApp(flawedRoute('a')) });
  for (const command of [
    ['audit', '.', '--baseline', old],
    ['verify', old],
  ]) {
    const { stdout } = await probative([...command, '--format', 'json'], { cwd });
    expect(stdout).toContain('mysql -p[masked]');
    expect(stdout).not.toContain('Hunter2024x');
  }
});
