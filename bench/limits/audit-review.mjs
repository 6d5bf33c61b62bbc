// The rows of parts/audit.mjs that apply to an audit with a model.
import { MAX_LINES_FOR_CREDIT, MIN_LINES_OF_A_PASS } from '../../dist/audit/limits.js';
import * as review from '../../dist/audit/model/limits.js';
import {
  answering,
  auditOf,
  characters,
  count,
  express,
  load,
  repeat,
  reviewOf,
  size,
  submit,
} from './agent-trials.mjs';
import { duration, isRefused, number, probative } from './support.mjs';

const CITED = { file: 'app.js', line: 4, quote: "app.get('/a', (req) => show(req.query.a));" };
const ROUTE = { 'app.js': express(CITED.quote) };
const claim = (fields) => ({
  title: 'Open',
  cwe: 639,
  severity: 'high',
  message: 'Open.',
  fix: 'Check.',
  evidence: [CITED],
  ...fields,
});
const apps = (length) => Object.fromEntries(Array.from({ length }, (_, at) => [`app${at}/app.js`, ROUTE['app.js']]));

/** Whether the analyst is sent back with its answer. */
async function isSentBack(scratch, findings) {
  const script = answering(({ turn }) => submit(turn === 0 ? findings : []));
  return (await reviewOf(scratch, ROUTE, script)).requests.some(({ lastText }) => /Too big/.test(lastText));
}

async function queueOf(scratch, files) {
  return (await auditOf(scratch, files, { dryRun: true })).review.items;
}

const shows = (items, file) => items.some(({ slice }) => slice.some((range) => range.file === file));

/** A route that calls `f1.js`, which calls `f2.js`, and so on. */
function callChain(length) {
  const link = (at) =>
    `const { f${at + 1} } = require('./f${at + 1}');\nfunction f${at}() {\n  f${at + 1}();\n}\nmodule.exports = { f${at} };\n`;
  const links = Array.from({ length }, (_, at) => [`f${at + 1}.js`, link(at + 1)]);
  return {
    'app.js': express("const { f1 } = require('./f1');\napp.get('/a', () => f1());"),
    ...Object.fromEntries(links),
  };
}

/** Whether the review gives up before it has tried all of its items, when `failures` of them fail. */
const givingUp = (fault) => async (failures, scratch) => {
  const script = ({ index }) => (index < failures ? { fault } : submit([]));
  const { report } = await reviewOf(scratch, apps(failures + 1), script, { concurrency: 1 });
  return report.run.stop_reason === 'model_failed';
};

export const reviewLimits = [
  {
    name: 'Code in one item',
    value: `${number(review.MAX_SLICE_TOKENS)} tokens`,
    edge: review.MAX_SLICE_TOKENS,
    past: `A subject's own code is cut into parts of ${number(review.MAX_PART_TOKENS)}, which are all queued. The model reads the rest with tools`,
    usual: 2000,
    async isLimited(tokens, scratch) {
      const items = await queueOf(scratch, {
        'routes.js': express(`app.get('/a', () => {\n${'  show(a, b, c);\n'.repeat(tokens / 11)}});`),
      });
      if (items.some((item) => item.slice_tokens > this.edge)) throw new Error('An item is too large.');
      return items.some(({ subjects }) => subjects.some(({ label }) => label.includes('(part 2')));
    },
  },
  {
    name: 'Subjects with code of their own in one item',
    ...count(review.MAX_UNITS_PER_ITEM),
    past: 'They start another item',
    usual: 150,
    async isLimited(routes, scratch) {
      const items = await queueOf(scratch, {
        'routes.js': express(repeat(routes, (at) => `app.get('/a${at}', () => show());`)),
      });
      return items.length >= Math.ceil(routes / this.edge) && items.length > 1;
    },
  },
  {
    name: 'Calls followed from a handler into its item',
    value: `${review.MAX_CALLEE_DEPTH} deep`,
    edge: review.MAX_CALLEE_DEPTH,
    past: 'The model reads the rest with tools',
    usual: review.MAX_CALLEE_DEPTH,
    isLimited: async (depth, scratch) => !shows(await queueOf(scratch, callChain(depth)), `f${depth}.js`),
  },
  {
    name: "Callers of a sink's function in its item",
    ...count(review.MAX_CALLERS_SLICED),
    past: 'The same',
    async isLimited(callers, scratch) {
      const names = Array.from({ length: callers }, (_, at) => `caller${at}.js`);
      const files = Object.fromEntries(
        names.map((name) => [name, "const { run } = require('./run');\nfunction go(x) {\n  run(x);\n}\n"]),
      );
      const items = await queueOf(scratch, {
        ...files,
        'run.js': 'function run(x) {\n  eval(x);\n}\nmodule.exports = { run };\n',
      });
      return names.filter((name) => shows(items, name)).length === this.edge;
    },
  },
  {
    name: 'Source in a repository whose items hold indirect callees',
    value: `${number(review.LARGE_REPOSITORY_LINES)} lines`,
    edge: review.LARGE_REPOSITORY_LINES,
    past: `An item adds only middleware, class heads, and direct callers and callees, of at most ${review.MAX_REPEATED_TOKENS} tokens each`,
    usual: 4000,
    isLimited: async (lines, scratch) =>
      !shows(await queueOf(scratch, { ...callChain(2), 'notes.js': '// a note\n'.repeat(lines) }), 'f2.js'),
  },
  {
    name: 'Rows of a list that the model is shown, such as callers',
    ...count(review.MAX_LISTED),
    past: 'The rest are counted',
    async isLimited(callers, scratch) {
      const files = {
        'app.js': express(
          `${CITED.quote}\nfunction run() {}\n${repeat(callers, (at) => `function go${at}() { run(); }`)}`,
        ),
      };
      const script = ({ turn }) =>
        turn > 0 ? submit([]) : { toolCalls: [{ name: 'callers', arguments: { path: 'app.js', line: 5 } }] };
      return (await reviewOf(scratch, files, script)).requests[1].lastText.includes('and 1 more');
    },
  },
  {
    name: 'Steps in one conversation',
    ...count(review.MAX_AGENT_STEPS),
    past: 'The item fails',
    async isLimited(steps, scratch) {
      const search = (turn) => ({ toolCalls: [{ name: 'grep', arguments: { pattern: `word${turn}` } }] });
      const { report } = await reviewOf(scratch, ROUTE, ({ turn }) => (turn < steps - 1 ? search(turn) : submit([])));
      return /^budget_steps/.test(report.review.items[0].reason);
    },
  },
  {
    name: 'Time for one conversation',
    value: duration(review.MAX_AGENT_SECONDS * 1000),
    edge: review.MAX_AGENT_SECONDS,
    past: 'The item fails',
    async isLimited(seconds, scratch) {
      const now = performance.now.bind(performance);
      let ahead = 0;
      performance.now = () => now() + ahead;
      const { report } = await reviewOf(scratch, ROUTE, ({ turn }) => {
        ahead += seconds * 1000;
        return turn > 0 ? submit([]) : { toolCalls: [{ name: 'list_files', arguments: {} }] };
      });
      ahead = 0;
      return /^budget_time/.test(report.review.items[0].reason);
    },
  },
  {
    name: 'Findings, or disputes, in one answer',
    ...count(review.MAX_CLAIMS_PER_ITEM),
    past: 'The model is sent back',
    usual: 3,
    isLimited: (findings, scratch) =>
      isSentBack(
        scratch,
        Array.from({ length: findings }, (_, at) => claim({ cwe: 2000 + at })),
      ),
  },
  {
    name: "Steps in a model's path",
    ...count(review.MAX_HOPS),
    past: 'The model is sent back',
    isLimited: (steps, scratch) => isSentBack(scratch, [claim({ evidence: Array(steps).fill(CITED) })]),
  },
  {
    name: 'Entry points, sinks, or safe sinks in one answer',
    ...count(review.MAX_ADDITIONS_PER_ITEM),
    past: 'The model is sent back',
    usual: 20,
    async isLimited(sinks) {
      const { readAnswer } = await load('audit/model/answers');
      return isRefused(/Too big/, async () => readAnswer({ sinks: Array(sinks).fill(CITED) }));
    },
  },
  {
    name: 'Rules in one answer',
    ...count(review.MAX_RULES_PER_ANSWER),
    past: 'The model is sent back',
    async isLimited(length, scratch) {
      const rules = { sanitizers: Array(length).fill({ symbol: 'show', clears: 'sql' }) };
      const script = ({ turn }) =>
        turn > 0 ? submit([]) : { toolCalls: [{ name: 'submit_review', arguments: { rules } }] };
      return (await reviewOf(scratch, ROUTE, script)).requests.some(({ lastText }) => /the limit is/.test(lastText));
    },
  },
  {
    name: `Uncommitted taught rules times lines of source (${number(MIN_LINES_OF_A_PASS)} at least)`,
    ...count(MAX_LINES_FOR_CREDIT),
    past: 'A finding is said to rest on the rules that its lines name, with no run to confirm it',
    async isLimited(product, scratch) {
      const code = "const acme = require('acme');\nacme.open(1);\n";
      const check = (equals) => ({ symbol: 'acme.open', category: 'tls_off', when: { equals } });
      const { findings } = await auditOf(scratch, {
        'app.js': code + '\n'.repeat(Math.ceil(product / 2) - 2),
        'probative-rules.yaml': JSON.stringify({ checks: [check(1), check(2)] }),
      });
      return findings[0].rests_on.length > 1;
    },
  },
  {
    name: 'An answer on the standard input of `review submit`',
    ...size(review.MAX_ANSWER_BYTES),
    past: 'Refused. An item may be answered several times',
    isLimited: async (bytes) =>
      /more than/.test((await probative(['review', 'submit', 'run', 'item'], { input: '{}'.padEnd(bytes) })).stderr),
  },
  {
    name: '`review next --lease`',
    ...count(review.MAX_LEASE_SECONDS),
    past: 'Refused',
    isLimited: async (seconds) =>
      /whole number from/.test((await probative(['review', 'next', 'run', '--lease', String(seconds)])).stderr),
  },
  {
    name: 'Claims that one verifier is given',
    ...count(review.MAX_CLAIMS_PER_BATCH),
    past: 'The rest go to another',
    async isLimited(length, scratch) {
      const findings = Array.from({ length }, (_, at) => claim({ cwe: 2000 + at }));
      return (
        (
          await reviewOf(
            scratch,
            ROUTE,
            answering(() => submit(findings)),
          )
        ).requests.length > 2
      );
    },
  },
  {
    name: "The title of a model's finding",
    ...characters(review.MAX_TITLE_CHARACTERS),
    past: 'Cut',
    async isLimited(length, scratch) {
      const { report } = await reviewOf(
        scratch,
        ROUTE,
        answering(() => submit([claim({ title: 't'.repeat(length) })])),
      );
      return report.findings[0].title.endsWith('…');
    },
  },
  {
    name: '`--concurrency`',
    ...count(review.MAX_CONCURRENCY),
    past: 'Refused',
    usual: review.DEFAULT_CONCURRENCY,
    isLimited: (concurrency, scratch) =>
      isRefused(/out of range/, () => reviewOf(scratch, apps(concurrency), () => submit([]), { concurrency })),
  },
  {
    name: 'Tries of one item',
    ...count(review.MAX_TRIES_PER_ITEM),
    past: 'It stays failed, and the audit exits 3. `--resume` tries again',
    async isLimited(tries, scratch) {
      const { report } = await reviewOf(scratch, ROUTE, ({ index }) =>
        index < tries - 1 ? { fault: 'refusal' } : submit([]),
      );
      return report.review.items[0].status === 'failed';
    },
  },
  {
    name: "Items in a row that fail on the provider's errors",
    ...count(review.MAX_ERRORS_IN_A_ROW - 1),
    past: 'The review stops with `model_failed`',
    isLimited: givingUp('auth'),
  },
  {
    name: 'Items in a row that fail in any way',
    ...count(review.MAX_FAILURES_IN_A_ROW - 1),
    past: 'The same',
    isLimited: givingUp('refusal'),
  },
];
