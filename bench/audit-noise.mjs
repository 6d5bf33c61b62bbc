// Draws findings at random from the audits of mature applications, to be read and labelled.
// Usage: node bench/audit-noise.mjs FOLDER... [--count N] [--seed TEXT]
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { sha256 } from '../dist/core/hash.js';
import { audit, fail } from './audit-support.mjs';

const options = { count: { type: 'string', default: '30' }, seed: { type: 'string', default: '1' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
if (positionals.length === 0) fail('Usage: node bench/audit-noise.mjs FOLDER... [--count N] [--seed TEXT]');

const findings = positionals.flatMap((folder) => {
  const found = audit(folder).findings;
  console.log(`${basename(folder)}: ${found.length} findings`);
  return found.map((finding) => ({
    ...finding,
    application: basename(folder),
    draw: sha256(values.seed + finding.id),
  }));
});
const drawn = findings.sort((left, right) => (left.draw < right.draw ? -1 : 1)).slice(0, Number(values.count));
for (const [index, { application, rule, confidence, message, evidence }] of drawn.entries()) {
  console.log(`\n${index + 1}. ${application}: ${rule}, ${confidence} confidence. ${message}`);
  for (const { file, line, quote } of evidence) console.log(`   ${file}:${line}  ${quote.trim().slice(0, 140)}`);
}
