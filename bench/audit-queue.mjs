// Measures the queue of `probative audit --model` against the source that it is cut from. It needs no model.
//
//   node bench/audit-queue.mjs APPLICATION...
import { basename } from 'node:path';
import { audit, fail } from './audit-support.mjs';

const folders = process.argv.slice(2);
if (folders.length === 0) fail('Usage: node bench/audit-queue.mjs APPLICATION...');

for (const folder of folders) {
  const { items, estimate } = audit(folder, '--dry-run').review;
  const against = (tokens) => `${tokens} (${((100 * tokens) / estimate.repository_tokens).toFixed(1)}%)`;
  const subjects = items.filter(({ stage }) => stage === 'analysis').flatMap((item) => item.subjects);
  const kinds = [...new Set(subjects.map(({ kind }) => kind))].map(
    (kind) => `${subjects.filter((subject) => subject.kind === kind).length} ${kind}`,
  );
  console.log(`${basename(folder)}: ${items.length} items for ${kinds.join(', ')}`);
  console.log(`  source tokens        ${estimate.repository_tokens}`);
  console.log(`  slices               ${against(estimate.slice_tokens)}`);
  console.log(`  with prompts, tools  ${against(estimate.low.input_tokens)}`);
  console.log(`  largest slice        ${Math.max(0, ...items.map((item) => item.slice_tokens))}`);
}
