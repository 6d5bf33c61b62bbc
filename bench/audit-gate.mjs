// Makes two commits in a copy of each application, and gates each with `--diff HEAD^ --fail-on low`. The first only moves,
// renames and reformats code, and must pass. The second adds a flaw through a helper that was there, and must fail for it.
// Usage: node bench/audit-gate.mjs FOLDER... [--keep FOLDER]   Each folder is named as in audit-gate-changes.mjs.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { ancestorOf, nodesIn, parsedFiles, rewrite, withCopy } from './audit-copies.mjs';
import { APPLICATIONS } from './audit-gate-changes.mjs';
import { renameLocals } from './audit-invariance-locals.mjs';
import { CLI, fail, sourceFilesIn } from './audit-support.mjs';

const FUNCTIONS = /^((function|method)_(declaration|definition)|decorated_definition)$/;
const ARGUMENTS = /^(arguments|argument_list)$/;

const { values, positionals } = parseArgs({ options: { keep: { type: 'string' } }, allowPositionals: true });
if (positionals.length === 0) fail('Usage: node bench/audit-gate.mjs FOLDER... [--keep FOLDER]');

function commit(copy) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull };
  const identity = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.invalid'];
  for (const args of [['init'], ['add', '--all', '--force'], ['commit', '--message', 'Change']])
    execFileSync('git', [...identity, ...args], { cwd: copy, env, stdio: 'ignore' });
}

function gate(copy) {
  const flags = ['--diff', 'HEAD^', '--fail-on', 'low', '--format', 'json'];
  const env = { ...process.env, PROBATIVE_HOME: join(copy, '.git/probative') };
  const options = { cwd: copy, env, encoding: 'utf8', maxBuffer: 2 ** 28 };
  const run = spawnSync(process.execPath, [CLI, 'audit', '.', ...flags], options);
  if (!run.stdout) fail(`The audit of ${copy} printed no report (exit ${run.status}).\n${run.stderr}`);
  return { code: run.status, ...JSON.parse(run.stdout) };
}

/** Neighbouring functions change places, unless the second names the first, as a decorator may. */
function swapFunctions({ root }) {
  const edits = [];
  for (const parent of nodesIn(root)) {
    if (FUNCTIONS.test(parent.type) || ancestorOf(parent, FUNCTIONS)) continue;
    const members = parent.children.filter(({ type }) => !/comment/.test(type));
    for (let at = 0; at + 1 < members.length; at++) {
      const [first, second] = [members[at], members[at + 1]];
      if (!FUNCTIONS.test(first.type) || !FUNCTIONS.test(second.type)) continue;
      const name = (first.child('definition') ?? first).child('name')?.text;
      if (second.text.includes(name)) continue;
      edits.push({ start: first.start, end: first.end, text: second.text });
      edits.push({ start: second.start, end: second.end, text: first.text });
      at++;
    }
  }
  return edits;
}

/** Every argument goes on a line of its own. */
function breakArguments({ root }) {
  return [...nodesIn(root)]
    .filter((node) => ARGUMENTS.test(node.type) && !ancestorOf(node, /string|heredoc/))
    .flatMap(({ children }) => children.map(({ start }) => ({ start, text: '\n        ' })));
}

async function refactor(copy, { language, renamed, movedFile }) {
  const counts = [];
  for (const editsOf of [renameLocals, swapFunctions, breakArguments]) {
    let files = 0;
    for await (const file of parsedFiles(copy, (name) => name === language)) {
      const edits = editsOf(file);
      if (edits.length > 0) await rewrite(copy, file, edits);
      files += Number(edits.length > 0);
    }
    counts.push(files);
  }
  for (const path of sourceFilesIn(copy).map((each) => join(copy, each))) {
    const text = readFileSync(path, 'utf8');
    if (text.includes(renamed)) writeFileSync(path, text.replace(new RegExp(`\\b${renamed}\\b`, 'g'), `${renamed}2`));
  }
  if (movedFile) renameSync(join(copy, movedFile[0]), join(copy, movedFile[1]));
  return counts;
}

/** Returns the number of the line that calls the helper. */
function addFlaw(copy, { file, edits }) {
  let text = readFileSync(join(copy, file), 'utf8');
  for (const [pattern, replacement] of edits) {
    if (!pattern.test(text))
      fail(`${file} has no ${pattern}. The application has changed: update audit-gate-changes.mjs.`);
    text = text.replace(pattern, replacement);
  }
  writeFileSync(join(copy, file), text);
  return text.split('\n').findIndex((line) => line.includes('ADDED')) + 1;
}

for (const checkout of positionals) {
  const name = basename(checkout);
  const application =
    APPLICATIONS[name] ?? fail(`No change is scripted for ${name}, only for ${Object.keys(APPLICATIONS)}.`);
  await withCopy(checkout, values.keep, async (copy) => {
    commit(copy);
    const [renamed, moved, reformatted] = await refactor(copy, application);
    commit(copy);
    const harmless = gate(copy);
    const { known, fixed, unproven, unread } = harmless.comparison;
    console.log(
      `${name}: locals renamed in ${renamed} files, functions moved in ${moved}, ${reformatted} reformatted: exit ${harmless.code}, ` +
        `${harmless.findings.length} new, ${known.length} known, ${fixed.length} fixed, ${unproven.length} unproven`,
    );
    for (const { rule, file, line, paths } of harmless.findings)
      console.log(`  new: ${rule} ${file}:${line} ${JSON.stringify(paths.find((path) => path.new) ?? '')}`);
    for (const { rule, file, line, status = 'fixed' } of [...fixed, ...unproven])
      console.log(`  ${status}: ${rule} ${file}:${line}`);
    for (const { path, reason } of unread) console.log(`  not read: ${path}: ${reason}`);

    const { flaw } = application;
    const added = addFlaw(copy, flaw);
    commit(copy);
    const harmful = gate(copy);
    const shown = harmful.findings.filter(({ evidence }) =>
      evidence.slice(0, -1).some(({ file, line }) => file === flaw.file && line === added),
    );
    console.log(
      `${name}: a flaw through ${flaw.helper}: exit ${harmful.code}, ${harmful.findings.length} new, ` +
        `${shown.length} with evidence through the added line`,
    );
    if (harmless.code !== 0 || fixed.length > 0 || harmful.code !== 1 || shown.length === 0) process.exitCode = 1;
  });
}
