// Time and peak memory of a cold audit of a large tree, against one of every tenth folder of it.
// Usage: node bench/audit-scale.mjs FOLDER
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { CLI, fail, sourceFilesIn } from './audit-support.mjs';

const [folder] = process.argv.slice(2);
if (!folder) fail('Usage: node bench/audit-scale.mjs FOLDER');
const scratch = mkdtempSync(join(tmpdir(), 'probative-bench-'));
const PRINT_PEAK = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';

const linesOf = new Map(
  sourceFilesIn(folder).map((path) => [path, readFileSync(join(folder, path), 'latin1').split('\n').length]),
);
const sum = (paths) => paths.reduce((total, path) => total + linesOf.get(path), 0);

/** Whole folders, so that calls still find their targets, spread over the tree until they hold a tenth of its lines. */
function tenth() {
  const chosen = [];
  let [seen, taken, current, taking] = [0, 0, '', false];
  for (const [path, lines] of linesOf) {
    if (dirname(path) !== current) [current, taking] = [dirname(path), taken <= seen / 10];
    seen += lines;
    if (!taking) continue;
    chosen.push(path);
    taken += lines;
  }
  return chosen;
}

function measure(name, tree, lines) {
  const report = join(scratch, `${name}.json`);
  const args = ['--import', PRINT_PEAK, CLI, 'audit', tree, '--format', 'json', '--output', report];
  const start = performance.now();
  const run = spawnSync(process.execPath, args, {
    env: { ...process.env, PROBATIVE_HOME: join(scratch, name) },
    encoding: 'utf8',
  });
  const seconds = (performance.now() - start) / 1000;
  if (run.status !== 0) fail(`The audit failed: ${run.stderr}`);
  const megabytes = Math.max(...run.stdout.trim().split('\n').map(Number)) / 1024;
  const { sinks } = JSON.parse(readFileSync(report, 'utf8'));
  console.log(
    `${name.padEnd(6)} ${lines} lines, ${sinks.length} sinks: ${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB at the peak`,
  );
  return seconds;
}

const part = tenth();
for (const path of part) cpSync(join(folder, path), join(scratch, 'tree', path));
const small = measure('tenth', join(scratch, 'tree'), sum(part));
const whole = measure('whole', folder, sum([...linesOf.keys()]));
console.log(`The whole took ${(whole / small).toFixed(1)} times as long (target: 12 or less, in under 1,500 MB)`);
rmSync(scratch, { recursive: true, force: true });
