// Scores `probative audit` on the OWASP Benchmark for Java (OWASP-Benchmark/BenchmarkJava), against its answer key.
//
//   node bench/audit-owasp.mjs CHECKOUT [--verbose]
//
// A case is flagged when a finding lies in its file and has its CWE. The score is the mean, over categories, of the
// true-positive rate minus the false-positive rate. The checkout is read, never run.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { audit, fail } from './audit-support.mjs';

function readCases(checkout) {
  const key = existsSync(checkout) && readdirSync(checkout).find((name) => /^expectedresults.*\.csv$/.test(name));
  if (!key) fail(`${checkout} has no expectedresults CSV file. The argument must be a checkout of the benchmark.`);
  return readFileSync(join(checkout, key), 'utf8')
    .split(/\r?\n/)
    .filter((row) => row && !row.startsWith('#'))
    .map((row) => row.split(','))
    .map(([name, category, real, cwe]) => ({ name, category, real: real === 'true', cwe: Number(cwe) }));
}

function line(name, cells) {
  return name.padEnd(14) + cells.map((cell) => String(cell).padStart(8)).join('');
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { verbose: { type: 'boolean' } } });
const [checkout] = positionals;
if (!checkout) fail('Usage: node bench/audit-owasp.mjs CHECKOUT [--verbose]');

const cases = readCases(checkout);
const { findings } = audit(join(checkout, 'src/main'));
const reported = new Set(findings.map(({ file, cwe }) => `${basename(file, '.java')} ${cwe}`));
const isFlagged = ({ name, cwe }) => reported.has(`${name} ${cwe}`);

if (values.verbose) {
  for (const each of cases.filter((each) => isFlagged(each) !== each.real)) {
    console.log(`${each.real ? 'missed' : 'false '}  ${each.category} ${each.name}`);
  }
}
console.log(line('Category', ['TP', 'FN', 'FP', 'TN', 'TPR', 'FPR', 'Score']));
const scores = [...new Set(cases.map(({ category }) => category))].sort().map((name) => {
  const count = (real, flagged) =>
    cases.filter((each) => each.category === name && each.real === real && isFlagged(each) === flagged).length;
  const [found, missed, wrong, quiet] = [
    count(true, true),
    count(true, false),
    count(false, true),
    count(false, false),
  ];
  const rates = [(100 * found) / (found + missed), (100 * wrong) / (wrong + quiet)];
  const score = rates[0] - rates[1];
  console.log(line(name, [found, missed, wrong, quiet, ...[...rates, score].map((rate) => rate.toFixed(1))]));
  return score;
});
const mean = scores.reduce((sum, score) => sum + score, 0) / scores.length;
console.log(line('Mean', ['', '', '', '', '', '', mean.toFixed(1)]));
