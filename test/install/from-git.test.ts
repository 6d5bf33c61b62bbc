// Runs the shell steps of the GitHub Actions example, which installs from a git URL.
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { commitAll, gitIn } from '../support/git.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { INSTALL_TIMEOUT_MS, ROOT, run, USER_ENV } from './support.js';

const { steps } = parse(readFileSync(join(ROOT, 'examples/github-actions.yml'), 'utf8')).jobs.audit;

function startRepository(folder: string): void {
  gitIn(folder, 'init', '--quiet');
  commitAll(folder);
}

/** A repository of the files as they are now, committed or not. */
function repositoryOfProbative(): string {
  const folder = scratchFolder();
  const paths = ['src', 'web', 'scripts', 'docs', 'package.json', 'package-lock.json', 'tsconfig.json', '.gitignore'];
  for (const path of paths) cpSync(join(ROOT, path), join(folder, path), { recursive: true });
  startRepository(folder);
  return pathToFileURL(folder).href;
}

test('the workflow installs from git, writes SARIF, and fails only on a new finding', {
  timeout: INSTALL_TIMEOUT_MS,
}, async () => {
  const [checkout, temporary, prefix] = [scratchFolder(), scratchFolder(), scratchFolder()];
  cpSync(join(ROOT, 'examples/shop'), checkout, { recursive: true });
  startRepository(checkout);
  const flaw = (name: string) => `require('express')().get('/${name}', (req, res) => res.json(eval(req.query.terms)));`;
  /** As GitHub checks a pull request out: merged into a base that has gained a flaw since the branch began. */
  const merge = (name: string, files: Record<string, string>) => {
    gitIn(checkout, 'checkout', '--quiet', '-b', name);
    writeFiles(checkout, files);
    commitAll(checkout);
    gitIn(checkout, 'checkout', '--quiet', '-');
    writeFiles(checkout, { [`before-${name}.js`]: `${flaw(`before-${name}`)}\n` });
    commitAll(checkout);
    gitIn(checkout, 'merge', '--quiet', '--no-ff', '--no-edit', name);
  };
  // A pull request from a fork has no variables and no secrets.
  const context: Record<string, string> = { 'runner.temp': temporary };
  const expand = (text: string) => text.replace(/\$\{\{ (\S+) \}\}/g, (_whole, name) => context[name] ?? '');
  const runner = {
    PROBATIVE_GIT_URL: repositoryOfProbative(),
    RUNNER_TEMP: temporary,
    npm_config_prefix: prefix,
    PATH: join(prefix, 'bin') + delimiter + USER_ENV.PATH,
  };
  const step = (name: string) => {
    const {
      run: script,
      env = {},
      'working-directory': cwd = checkout,
    } = steps.find((each: any) => each.name === name);
    return run('bash', ['-e', '-c', script], {
      cwd: expand(cwd),
      env: { ...runner, ...JSON.parse(expand(JSON.stringify(env))) },
    });
  };

  const installed = await step('Install Probative');
  expect(installed.code, installed.stderr).toBe(0);
  expect(existsSync(join(prefix, 'lib/node_modules/probative/dist/web/index.html'))).toBe(true);

  writeFiles(checkout, { 'agreed.js': `${flaw('agreed')} // probative-ignore: staff only\n` });
  commitAll(checkout);
  expect((await step('Audit')).code).toBe(0);
  const upload = steps.find(({ uses }: any) => uses?.includes('upload-sarif')).with.sarif_file;
  expect(JSON.parse(readFileSync(expand(upload), 'utf8')).runs[0].results).toHaveLength(4);
  merge('harmless', { 'notes.md': 'Notes.\n' });
  expect((await step('Fail on new findings')).code).toBe(0);

  merge('harmful', { 'sum.js': `${flaw('sum')}\n` });
  const gate = await step('Fail on new findings');
  expect([gate.code, gate.stdout]).toEqual([1, expect.stringContaining('sum.js:1')]);
});
