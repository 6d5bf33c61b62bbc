// Tries every built-in sanitiser and guard against the real library, with a fixed list of hostile strings.
// Usage: node bench/defences.mjs FOLDER [RUNNER...]. The libraries are installed in FOLDER, and kept for the next run.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { faultsOf, loadParser } from './defences/checks.mjs';
import { allClaims, RUNNERS } from './defences/claims.mjs';
import { withDatabases } from './defences/databases.mjs';
import { HOSTILE } from './defences/hostile.mjs';

const [given, ...names] = process.argv.slice(2);
if (!given || names.some((name) => !RUNNERS.some((runner) => runner.name === name))) {
  console.error(`Usage: node bench/defences.mjs FOLDER [${RUNNERS.map(({ name }) => name).join('|')}]...`);
  process.exit(2);
}
const root = resolve(given);

/** A folder with these files, in which this shell line has been run. */
function installed(name, { files = {}, install = 'true' }) {
  const folder = join(root, name);
  const [stamp, wanted] = [join(folder, 'installed'), JSON.stringify([files, install])];
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return folder;
  mkdirSync(folder, { recursive: true });
  for (const [path, text] of Object.entries(files)) writeFileSync(join(folder, path), text);
  execFileSync('sh', ['-ec', install], { cwd: folder, stdio: ['ignore', 'ignore', 'inherit'] });
  writeFileSync(stamp, wanted);
  return folder;
}

/** For each piece of code, what it gave for each string that it did not refuse. Both travel in hexadecimal. */
function resultsOf(runner, codes, env) {
  const folder = installed(runner.name, runner);
  writeFileSync(join(folder, 'inputs'), HOSTILE.map((text) => Buffer.from(text).toString('hex')).join('\n'));
  for (const [path, text] of Object.entries(runner.program(codes))) writeFileSync(join(folder, path), text);
  const options = {
    cwd: folder,
    env: { ...process.env, ...env },
    maxBuffer: 1e9,
    stdio: ['ignore', 'pipe', 'inherit'],
  };
  const results = new Map(codes.map((code) => [code, []]));
  const { status, stdout } = spawnSync('sh', ['-ec', runner.run], options);
  if (status !== 0) throw new Error(`The program in ${folder} failed.`);
  const printed = stdout.toString();
  for (const [, code, input, hex] of printed.matchAll(/^= (\d+) (\d+) (\w*)$/gm))
    results.get(codes[code]).push({ input: HOSTILE[input], output: Buffer.from(hex, 'hex').toString() });
  return results;
}

loadParser(installed('parser', { files: { 'package.json': '{}' }, install: 'npm install parse5@7' }));
const claims = allClaims();
let failures = 0;
for (const runner of RUNNERS.filter(({ name }) => names.length === 0 || names.includes(name))) {
  const own = claims.filter((claim) => claim.runner === runner);
  const run = (env) => resultsOf(runner, [...new Set(own.map(({ code }) => code))], env);
  const results = runner.usesDatabases ? await withDatabases(run) : run({});
  const faults = own.flatMap((claim) =>
    faultsOf(claim, results.get(claim.code)).map((why) => `${claim.symbol}: ${why}`),
  );
  console.log(`${runner.name}: ${own.length} claims, ${faults.length} faults`);
  for (const fault of faults) console.log(`  ${fault}`);
  failures += faults.length;
}
console.log(
  `${HOSTILE.length} strings. ${claims.filter(({ runner }) => !runner).length} claims rest on a cited source.`,
);
process.exitCode = failures > 0 ? 1 : 0;
