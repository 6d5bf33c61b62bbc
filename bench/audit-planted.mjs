// Plants a request-to-shell line at the start and at the end of each handler, in a copy of each application, and audits it.
// Handlers are found by their syntax, not by the engine, so a route that the engine misses still counts.
// Usage: node bench/audit-planted.mjs FOLDER... [--keep FOLDER]
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { nodesIn, parsedFiles, rewrite, withCopy } from './audit-copies.mjs';
import { HANDLERS } from './audit-planted-handlers.mjs';
import { audit, fail } from './audit-support.mjs';

const TARGET = 0.95;
const LEAVES = /^(return|throw|raise)(_statement|_expression)?$/;

const { values, positionals } = parseArgs({ options: { keep: { type: 'string' } }, allowPositionals: true });
if (positionals.length === 0) fail('Usage: node bench/audit-planted.mjs FOLDER... [--keep FOLDER]');

function editsFor(node, handler, language, source) {
  const statements = handler.statements.filter(({ type }) => !/^(rescue|else|ensure|heredoc_body)$/.test(type));
  const [first, last] = [statements[0], statements.at(-1)];
  const indent = source.slice(source.lastIndexOf('\n', first.start) + 1, first.start);
  // Python has no other way to put a line before a statement that shares the line of its `def`.
  if (language === 'python' && indent.trim()) return [];
  const newline = `\n${indent.trim() ? '' : indent}`;
  const before = ({ start }, name) => ({ start, text: `${newline}${handler.line(name)}${newline}` });
  const staysInside = ![...nodesIn(last)].some(({ type }) => LEAVES.test(type)) && !HANDLERS[language].endsWithValue;
  const end = staysInside
    ? { start: last.end, text: `${newline}${handler.line('plantedLast')}${newline}` }
    : before(last, 'plantedLast');
  return [...(handler.edits?.(node) ?? []), before(first, 'plantedFirst'), end];
}

/** Returns the planted lines, as `{ file, line }`. */
async function plant(copy) {
  const planted = [];
  for await (const file of parsedFiles(copy, (language, text) => HANDLERS[language].sign.test(text))) {
    const { find, prepare } = HANDLERS[file.language];
    const edits = [...nodesIn(file.root)].flatMap((node) => {
      const handler = find(node, file);
      return handler?.statements?.length ? editsFor(node, handler, file.language, file.root.source) : [];
    });
    if (edits.length === 0) continue;
    const text = await rewrite(copy, file, [...(prepare?.(file.root) ?? []), ...edits]);
    for (const [index, line] of text.split('\n').entries())
      if (/planted(First|Last)/.test(line) && line.includes('PLANTED'))
        planted.push({ file: file.path, line: index + 1 });
  }
  return planted;
}

function outcomeOf(place, report) {
  const isHere = ({ file, line }) => file === place.file && line === place.line;
  const finding = report.findings.find((each) => each.cwe === 78 && isHere(each));
  if (finding) return { outcome: 'found', routed: finding.evidence[0]?.note?.includes('entry point') };
  const sinks = report.sinks.filter((sink) => sink.category === 'command' && isHere(sink));
  const sink = sinks.find(({ verdict }) => verdict !== 'cleared') ?? sinks[0];
  return { outcome: sink?.verdict ?? 'unlisted', reason: sink?.reason ?? '' };
}

function summarise(name, results) {
  const count = (wanted) => results.filter(({ outcome }) => outcome === wanted).length;
  const routed = results.filter((result) => result.routed).length;
  const share = count('found') / results.length;
  console.log(
    `${name}: ${results.length} planted, ${count('found')} found (${(share * 100).toFixed(1)}%), ` +
      `${routed} of them from an entry point, ${count('cleared')} cleared`,
  );
  return share >= TARGET && count('cleared') === 0;
}

const all = [];
for (const checkout of positionals) {
  const results = await withCopy(checkout, values.keep, async (copy) => {
    const planted = await plant(copy);
    if (planted.length === 0) fail(`No handler was recognised in ${checkout}.`);
    const report = audit(copy);
    return planted.map((place) => ({ ...place, ...outcomeOf(place, report) }));
  });
  summarise(basename(checkout), results);
  for (const { file, line, outcome, reason, routed } of results) {
    if (outcome !== 'found') console.log(`  ${file}:${line} ${outcome}: ${reason}`);
    else if (!routed) console.log(`  ${file}:${line} found, but from no entry point`);
  }
  all.push(...results);
}
process.exitCode = summarise('all', all) ? 0 : 1;
