// The share of planted false claims that the checker drops, and of true ones that it keeps. Every claim cites a real
// event and quotes it exactly, so only the comparison of its words can catch it. The cases are model-labelled.
// Usage: node bench/agent-claims.mjs [--misses]
import { readFileSync } from 'node:fs';
import { checkClaim } from '../dist/agent/claims/check.js';
import { percent, printTable } from './agent-support.mjs';

// A source, then its claims: "+" is true, and "-KIND" is false in that way. A "#" line starts a set.
const lines = readFileSync(new URL('./agent-claims.txt', import.meta.url), 'utf8')
  .split('\n')
  .filter(Boolean);
const cases = [];
let [set, source] = ['', ''];
for (const line of lines) {
  const [, label, text] = /^ {2}(\+|-\w+) (.+)$/.exec(line) ?? [];
  if (line.startsWith('# ')) set = line.slice(2);
  else if (!label) source = line;
  else cases.push({ set, source, text, kind: label === '+' ? 'true' : label.slice(1) });
}

for (const entry of cases) {
  const log = { text: `starting\n${entry.source}\ndone` };
  entry.checked = checkClaim({ text: entry.text, citations: [{ event: 'e1', quote: entry.source }] }, () => log);
  entry.right = (entry.kind === 'true') === (entry.checked.verdict !== 'dropped');
  if (!entry.right && process.argv.includes('--misses')) {
    console.log(
      `${entry.kind}: "${entry.text}" from "${entry.source}": ${entry.checked.detail ?? entry.checked.verdict}`,
    );
  }
}

function share(entries) {
  const right = entries.filter((entry) => entry.right).length;
  return `${right} of ${entries.length} (${percent(right, entries.length)})`;
}
const rows = [...new Set(cases.map((entry) => entry.set))].map((name) => {
  const own = cases.filter((entry) => entry.set === name);
  const planted = own.filter(({ kind }) => kind !== 'true');
  const kinds = ['name', 'number', 'path', 'polarity', 'meaning'].map((kind) => [
    kind,
    share(planted.filter((entry) => entry.kind === kind)),
  ]);
  return {
    Set: name,
    'True, kept': share(own.filter(({ kind }) => kind === 'true')),
    'False, dropped': share(planted),
    ...Object.fromEntries(kinds),
    'False, kept as fact': planted.filter(({ checked }) => checked.verdict === 'fact').length,
  };
});
printTable(rows);
process.exitCode = rows.some((row) => row['False, kept as fact'] > 0) ? 1 : 0;
