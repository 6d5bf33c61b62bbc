// Scores `probative audit` on eight applications of RealVuln (kolega-ai/Real-Vuln-Benchmark), against its labels.
//
//   node bench/audit-realvuln.mjs CHECKOUT APPLICATIONS [--verbose] [--only NAME]... [--model PROVIDER/NAME]
//
// With --model, --base-url and the --max-* limits go to each application's audit.
// With --reports FOLDER, it also scores FOLDER/NAME.json, as `probative review report` wrote it.
// APPLICATIONS holds one folder for each application, at the commit that its labels name. They are read, never run.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { audit, fail } from './audit-support.mjs';

const APPLICATIONS = [
  'damn-vulnerable-graphql-application',
  'dvblab',
  'dvpwa',
  'lets-be-bad-guys',
  'pythonssti',
  'vampi',
  'vulnerable-flask-app',
  'vulnpy',
];
const MODEL_FLAGS = ['model', 'base-url', 'tool-protocol', 'concurrency', 'max-steps', 'max-tokens', 'max-cost'];
const LINE_TOLERANCE = 10;
/** The weaknesses that a sink of each category stands for. It ties a label to the sinks in its lines. */
const WEAKNESSES = {
  command: [77, 78],
  code: [94, 95],
  sql: [89],
  nosql: [943],
  ldap: [90],
  xpath: [643],
  path: [22],
  request: [918],
  redirect: [601],
  html: [79],
  template: [1336],
  deserialize: [502],
  xml: [611],
  regex: [1333],
};

function readLabels(checkout, name) {
  const path = join(checkout, 'ground-truth', `realvuln-${name}`, 'ground-truth.json');
  if (!existsSync(path)) fail(`${path} is missing. The first argument must be a checkout of the benchmark.`);
  return JSON.parse(readFileSync(path, 'utf8'))
    .findings.filter((label) => label.is_vulnerable)
    .map((label) => ({
      kind: label.vulnerability_class,
      file: label.file,
      start: label.location?.start_line ?? 1,
      end: label.location?.end_line ?? label.location?.start_line ?? Number.POSITIVE_INFINITY,
      weaknesses: label.acceptable_cwes.map((cwe) => Number(cwe.replace('CWE-', ''))),
    }));
}

/** As the benchmark's scorer does: each finding takes the first free label that it fits, and any other is false. */
function match(findings, labels) {
  const missed = new Set(labels);
  const wrong = findings.filter(({ file, line, cwe }) => {
    const near = (label) => line >= label.start - LINE_TOLERANCE && line <= label.end + LINE_TOLERANCE;
    return !missed.delete(
      [...missed].find((label) => label.file === file && label.weaknesses.includes(cwe) && near(label)),
    );
  });
  return { right: labels.length - missed.size, wrong, missed: [...missed] };
}

/** The worst verdict among the sinks of the label's kind in its own lines. Nothing where the inventory has none. */
function verdictOf(label, sinks) {
  const own = sinks.filter(
    ({ file, line, category }) =>
      file === label.file &&
      line >= label.start &&
      line <= label.end &&
      WEAKNESSES[category]?.some((cwe) => label.weaknesses.includes(cwe)),
  );
  return ['reached', 'undecided', 'cleared']
    .map((verdict) => own.find((sink) => sink.verdict === verdict))
    .find(Boolean);
}

function row(name, scores) {
  const sum = (count) => scores.reduce((total, score) => total + count(score), 0);
  const [right, wrong, missed] = [sum((s) => s.right), sum((s) => s.wrong.length), sum((s) => s.missed.length)];
  const precision = right / (right + wrong) || 0;
  const recall = right / (right + missed) || 0;
  const f3 = (1000 * precision * recall) / (9 * precision + recall) || 0;
  const cells = [right, wrong, missed, precision.toFixed(2), recall.toFixed(2), f3.toFixed(1)];
  return line(name, cells);
}

function line(name, cells) {
  return name.padEnd(38) + cells.map((cell) => String(cell).padStart(10)).join('');
}

/** Whether one item's slice holds every line of the label. */
function isQueued(label, { items }) {
  const holds = ({ file, line, end_line: end }) => file === label.file && line <= label.start && label.end <= end;
  return items.some(({ stage, slice }) => stage === 'analysis' && slice.some(holds));
}

function queueRow(name, scores) {
  const sum = (count) => scores.reduce((total, score) => total + count(score), 0);
  const share = (part, whole) => (whole > 0 ? `${((100 * part) / whole).toFixed(1)}%` : '-');
  const missed = sum((s) => s.missed.length);
  const queued = sum((s) => s.missed.filter((label) => isQueued(label, s.review)).length);
  const [sliced, source] = ['slice_tokens', 'repository_tokens'].map((key) => sum((s) => s.review.estimate[key]));
  const largest = Math.max(0, ...scores.flatMap((s) => s.review.items.map((item) => item.slice_tokens)));
  return line(name, [missed, queued, share(queued, missed), largest, sliced, source, share(sliced, source)]);
}

function printWithModel(scores, flags) {
  const runs = scores.map(({ name, labels }) => {
    const { findings, run } = audit(join(folder, name), ...flags);
    return { name, run, ...match(findings, labels) };
  });
  const spent = (some) => {
    const sum = (key) => some.reduce((total, { run }) => total + run.usage[key], 0);
    return line('', ['model_calls', 'input_tokens', 'output_tokens'].map(sum)).slice(38);
  };
  const headings = ['Right', 'False', 'Missed', 'Precision', 'Recall', 'F3', 'Requests', 'In', 'Out'];
  console.log(`\n${line(`Engine and ${values.model}`, headings)}`);
  for (const run of runs) console.log(`${row(run.name, [run])}${spent([run])}  ${run.run.stop_reason}`);
  console.log(row('Pooled', runs) + spent(runs));
  console.log(row('Pooled, engine alone', scores) + spent([]));
}

function printDetails({ name, missed, wrong, verdicts, review }) {
  console.log(`\n${name}`);
  for (const label of missed) {
    const sink = verdicts.get(label);
    const note = sink ? ` [${sink.verdict}: ${sink.reason}]` : '';
    console.log(
      `  missed  ${label.file}:${label.start}-${label.end} ${label.kind} (CWE ${label.weaknesses})${note}${isQueued(label, review) ? '' : ' [not queued]'}`,
    );
  }
  for (const { file, line, rule, cwe, confidence } of wrong) {
    console.log(`  false   ${file}:${line} ${rule} (CWE ${cwe}, ${confidence} confidence)`);
  }
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    verbose: { type: 'boolean' },
    reports: { type: 'string' },
    only: { type: 'string', multiple: true },
    ...Object.fromEntries(MODEL_FLAGS.map((flag) => [flag, { type: 'string' }])),
  },
});
const [checkout, folder] = positionals;
if (!folder)
  fail(
    'Usage: node bench/audit-realvuln.mjs CHECKOUT APPLICATIONS [--verbose] [--only NAME]... [--model PROVIDER/NAME]',
  );
const stranger = values.only?.find((name) => !APPLICATIONS.includes(name));
if (stranger) fail(`"${stranger}" is not one of: ${APPLICATIONS.join(', ')}.`);

const scores = (values.only ?? APPLICATIONS).map((name) => {
  const labels = readLabels(checkout, name);
  const { findings, sinks, review } = audit(join(folder, name), '--dry-run');
  return {
    name,
    labels,
    review,
    ...match(findings, labels),
    verdicts: new Map(labels.map((label) => [label, verdictOf(label, sinks)])),
  };
});

if (values.verbose) scores.forEach(printDetails);
console.log(`\n${line('Application', ['Right', 'False', 'Missed', 'Precision', 'Recall', 'F3'])}`);
for (const score of scores) console.log(row(score.name, [score]));
console.log(row('Pooled', scores));

const labelled = scores.flatMap((score) => [...score.verdicts.values()]);
const withSink = labelled.filter(Boolean);
console.log(
  `\n${withSink.length} of ${labelled.length} labelled flaws have a sink of their kind in their lines. Of those:`,
);
for (const verdict of ['cleared', 'undecided', 'reached']) {
  const count = withSink.filter((sink) => sink.verdict === verdict).length;
  console.log(
    `  ${verdict.padEnd(10)}${String(count).padStart(4)}  ${((100 * count) / withSink.length || 0).toFixed(1)}%`,
  );
}

console.log(`\n${line("The model's queue", ['Missed', 'In slice', 'Share', 'Largest', 'Tokens', 'Source', 'Share'])}`);
for (const score of scores) console.log(queueRow(score.name, [score]));
console.log(queueRow('Pooled', scores));

if (values.reports) {
  const reviewed = scores.map(({ name, labels }) => {
    const { findings, run } = JSON.parse(readFileSync(join(values.reports, `${name}.json`), 'utf8'));
    return { name, run, ...match(findings, labels) };
  });
  console.log(`\n${line('Engine and reviewer', ['Right', 'False', 'Missed', 'Precision', 'Recall', 'F3'])}`);
  for (const score of reviewed) console.log(`${row(score.name, [score])}  ${score.run.stop_reason}`);
  console.log(row('Pooled', reviewed));
}

if (values.model)
  printWithModel(
    scores,
    MODEL_FLAGS.flatMap((flag) => (values[flag] ? [`--${flag}`, values[flag]] : [])),
  );
