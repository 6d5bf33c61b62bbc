// Times a cold audit against a bare parse and Semgrep, and a second audit after one file changes, all in one run.
// Usage: node bench/audit-speed.mjs FOLDER [--semgrep RULES]... [--rounds N]
import { spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { CLI, fail, sourceFilesIn } from './audit-support.mjs';

const options = { semgrep: { type: 'string', multiple: true }, rounds: { type: 'string', default: '3' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
if (positionals.length !== 1) fail('Usage: node bench/audit-speed.mjs FOLDER [--semgrep RULES]... [--rounds N]');

const scratch = mkdtempSync(join(tmpdir(), 'probative-bench-'));
const [tree, report] = [join(scratch, 'tree'), join(scratch, 'report.json')];
cpSync(positionals[0], tree, { recursive: true });
// The audit does not trust the timestamps of files that were written a moment ago.
await sleep(3000);

function seconds(command, args, env = {}) {
  const start = performance.now();
  const run = spawnSync(command, args, { env: { ...process.env, ...env }, stdio: ['ignore', 'ignore', 'pipe'] });
  if (run.status !== 0) fail(`${command} failed: ${run.error ?? run.stderr}`);
  return (performance.now() - start) / 1000;
}
const audit = (home, ...more) =>
  seconds(process.execPath, [CLI, 'audit', tree, '--format', 'json', '--output', report, ...more], {
    PROBATIVE_HOME: home,
  });
const result = () => JSON.stringify({ ...JSON.parse(readFileSync(report, 'utf8')), run: undefined });
const median = (numbers) => numbers.toSorted((left, right) => left - right)[numbers.length >> 1];

const files = sourceFilesIn(tree);
const times = { bare: [], cold: [], again: [] };
for (let round = 0; round < Number(values.rounds); round++) {
  const home = join(scratch, `home-${round}`);
  times.bare.push(seconds(process.execPath, [fileURLToPath(new URL('audit-bare-parse.mjs', import.meta.url)), tree]));
  times.cold.push(audit(home));
  appendFileSync(join(tree, files[(files.length >> 1) + round]), '\n\n');
  times.again.push(audit(home));
}
const cached = result();
audit(join(scratch, 'home-last'), '--no-cache');
const same = cached === result();

const [bare, cold, again] = [times.bare, times.cold, times.again].map(median);
console.log(`${files.length} source files; medians of ${values.rounds} rounds`);
console.log(`bare parse and walk   ${bare.toFixed(2)} s`);
console.log(
  `cold audit            ${cold.toFixed(2)} s, ${(cold / bare).toFixed(2)} times the bare parse (target: 3 or less)`,
);
console.log(
  `after one change      ${again.toFixed(2)} s, ${(again / cold).toFixed(2)} of the cold time (target: 0.25 or less)`,
);
console.log(`same as --no-cache    ${same}`);
if (values.semgrep) {
  const flags = [
    'scan',
    '--metrics',
    'off',
    '--disable-version-check',
    '--no-git-ignore',
    '--quiet',
    '--json',
    '--output',
    report,
  ];
  const peer = seconds('semgrep', [...flags, ...values.semgrep.flatMap((rules) => ['--config', rules]), tree]);
  console.log(
    `Semgrep               ${peer.toFixed(2)} s, ${(peer / cold).toFixed(2)} times the cold audit (target: 5 or more)`,
  );
}
rmSync(scratch, { recursive: true, force: true });
process.exitCode = same ? 0 : 1;
