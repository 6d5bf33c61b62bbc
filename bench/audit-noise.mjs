// Draws findings above low confidence at random from the audits of mature applications, to be read and labelled.
// With --labels, it says instead what became of findings that were labelled before.
// Usage: node bench/audit-noise.mjs FOLDER_OR_REPORT... [--count 60] [--seed TEXT] [--labels FILE.tsv]
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { sha256 } from '../dist/core/hash.js';
import { audit, fail } from './audit-support.mjs';

const options = {
  count: { type: 'string', default: '60' },
  seed: { type: 'string', default: '1' },
  labels: { type: 'string' },
};
const { values, positionals } = parseArgs({ options, allowPositionals: true });
if (positionals.length === 0) fail('Name the checkouts to audit, or their JSON reports.');

const findings = positionals.flatMap((path) => {
  const report = path.endsWith('.json') ? JSON.parse(readFileSync(path, 'utf8')) : audit(path);
  const application = basename(path, '.json');
  const shown = report.findings.filter(({ confidence }) => confidence !== 'low');
  console.log(`${application}: ${report.findings.length} findings, ${shown.length} above low confidence`);
  return shown.map((finding) => ({ ...finding, application, draw: sha256(values.seed + finding.id) }));
});
if (values.labels) compare(values.labels);
else draw();

function draw() {
  const drawn = findings.sort((left, right) => (left.draw < right.draw ? -1 : 1)).slice(0, Number(values.count));
  for (const [index, { application, rule, confidence, message, evidence }] of drawn.entries()) {
    console.log(`\n${index + 1}. ${application}: ${rule}, ${confidence} confidence. ${message}`);
    for (const { file, line, quote } of evidence) console.log(`   ${file}:${line}  ${quote.trim().slice(0, 140)}`);
  }
}

/** The columns are repository, commit, rule, file, line and label. A finding may lie at a caller of its labelled line. */
function compare(path) {
  const [, ...rows] = readFileSync(path, 'utf8').trim().split('\n');
  const tally = new Map();
  for (const [, , rule, file, line, label] of rows.map((row) => row.split('\t'))) {
    const isThere = (step) => step.file === file && step.line === Number(line);
    const remains = findings.some((finding) => finding.rule === rule && isThere(finding.evidence.at(-1)));
    const [kept, all] = tally.get(label) ?? [0, 0];
    tally.set(label, [kept + Number(remains), all + 1]);
  }
  for (const [label, [kept, all]] of tally) console.log(`${label}: ${kept} of ${all} remain above low confidence`);
}
