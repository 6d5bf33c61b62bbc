// Renames an application's local variables, adds a file of each language that it does not use, and audits it before and
// after. No verdict and no entry point may change.
// Usage: node bench/audit-invariance.mjs FOLDER... [--only renaming|padding] [--keep FOLDER]
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { fileKindOf } from '../dist/code/names/file-kinds.js';
import { parsedFiles, rewrite, withCopy } from './audit-copies.mjs';
import { renameLocals } from './audit-invariance-locals.mjs';
import { audit, fail, sourceFilesIn } from './audit-support.mjs';

const USAGE = 'Usage: node bench/audit-invariance.mjs FOLDER... [--only renaming|padding] [--keep FOLDER]';
/** One sorts before the application's files, and one after. */
const PADDING_FOLDERS = ['0-padding', 'zz-padding'];
const SHARED_NAMES = 400;

/** Each assigns to fields, and calls methods, that have the application's own names. */
const PADDING = {
  'pad.js': (names) => `exports.pad = (a, b) => {\n${names.map((n) => `a.${n} = b; b.${n}(a);\n`).join('')}};\n`,
  'pad.py': (names) => `def pad(a, b):\n${names.map((n) => `    a.${n} = b; b.${n}(a)\n`).join('')}`,
  'Pad.java': (names) =>
    `class Pad { void pad(A a, B b) {\n${names.map((n) => `a.${n} = b; b.${n}(a);\n`).join('')}} }\n`,
  'Pad.cs': (names) => `class Pad { void Go(A a, B b) {\n${names.map((n) => `a.${n} = b; b.${n}(a);\n`).join('')}} }\n`,
  'pad.go': (names) => `package pad\nfunc pad(a A, b B) {\n${names.map((n) => `a.${n} = b; b.${n}(a)\n`).join('')}}\n`,
  'pad.php': (names) =>
    `<?php function pad($a, $b) {\n${names.map((n) => `$a->${n} = $b; $b->${n}($a);\n`).join('')}}\n`,
  'pad.rb': (names) => `def pad(a, b)\n${names.map((n) => `a.${n} = b; b.${n}(a)\n`).join('')}end\n`,
  'pad.rs': (names) => `fn pad(a: A, b: B) {\n${names.map((n) => `a.${n} = b; b.${n}(a);\n`).join('')}}\n`,
};

const options = { only: { type: 'string' }, keep: { type: 'string' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
if (positionals.length === 0 || !/^(renaming|padding|)$/.test(values.only ?? '')) fail(USAGE);

/** Returns how many locals were renamed, and the application's commonest names of two words or more. */
async function rename(copy) {
  const counts = new Map();
  let renamed = 0;
  for await (const file of parsedFiles(copy)) {
    for (const [name] of file.root.source.matchAll(/\b[A-Za-z][a-z]+(?:[A-Z_][a-z]+)+\b/g))
      counts.set(name, (counts.get(name) ?? 0) + 1);
    const edits = values.only === 'padding' ? [] : renameLocals(file);
    if (edits.length > 0) await rewrite(copy, file, edits);
    renamed += new Set(edits.map(({ text }) => text)).size;
  }
  const names = [...counts].sort((left, right) => right[1] - left[1]).map(([name]) => name);
  return { renamed, names: ['pad', ...names.slice(0, SHARED_NAMES)] };
}

function pad(copy, names) {
  const used = new Set(sourceFilesIn(copy).map((path) => fileKindOf(path).language));
  const files = Object.entries(PADDING).filter(([name]) => !used.has(fileKindOf(name).language));
  for (const folder of PADDING_FOLDERS) {
    mkdirSync(join(copy, folder), { recursive: true });
    for (const [name, write] of files) writeFileSync(join(copy, folder, name), write(names));
  }
  return files.length;
}

/** What must not change. Columns move, so the sinks of one line are taken together. */
function outcomesOf(report) {
  const outcomes = new Map();
  const add = (key, outcome, reason) => {
    if (PADDING_FOLDERS.some((folder) => key.includes(`${folder}/`))) return;
    outcomes.set(key, [...(outcomes.get(key) ?? []), { outcome, reason }]);
  };
  for (const { file, line, category, verdict, reason } of report.sinks)
    add(`sink ${file}:${line} ${category}`, verdict, reason);
  for (const { file, line, type, method, path, handler } of report.project_map.entry_points)
    add(
      `entry point ${file}:${line} ${type} ${method} ${path}`,
      handler ? `${handler.file}:${handler.line}` : 'listed',
    );
  return outcomes;
}

function changesBetween(before, after) {
  const brief = (found) =>
    found
      ?.map(({ outcome }) => outcome)
      .sort()
      .join() ?? 'absent';
  const full = (found) => `${brief(found)}${found?.[0].reason ? ` (${found[0].reason})` : ''}`;
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((key) => brief(before.get(key)) !== brief(after.get(key)))
    .map((key) => `${key}: ${full(before.get(key))}, then ${full(after.get(key))}`);
}

for (const checkout of positionals) {
  await withCopy(checkout, values.keep, async (copy) => {
    const original = audit(copy);
    const { renamed, names } = await rename(copy);
    const languages = values.only === 'renaming' ? 0 : pad(copy, names);
    const changes = changesBetween(outcomesOf(original), outcomesOf(audit(copy)));
    const changed = (kind) => changes.filter((change) => change.startsWith(kind)).length;
    console.log(
      `${basename(checkout)}: ${renamed} locals renamed, ${languages} languages added; ` +
        `${changed('sink')} of ${original.sinks.length} verdicts and ` +
        `${changed('entry')} of ${original.project_map.entry_points.length} entry points changed`,
    );
    for (const change of changes) console.log(`  ${change}`);
    if (changes.length > 0) process.exitCode = 1;
  });
}
