import { chmodSync, truncateSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import * as audit from '../../../dist/audit/limits.js';
import { MAX_OPEN_ROWS } from '../../../dist/core/html.js';
import { auditOf, characters, count, express, importing, load, repeat, size } from '../agent-trials.mjs';
import { reviewLimits } from '../audit-review.mjs';
import { duration, isRefused, probative, writeFiles } from '../support.mjs';

export const title = 'Audit and reports';
export const order = 3;

export const notes = `
The limits from "Code in one item" on apply only to a [review](review.md) or an [audit with a model](audit-model.md). The two limits of time are
tried at their true values on a clock that runs fast.`;

const FLAW = "app.get('/a', (req) => exec(req.query.x));";
const ID = 'f-0123456789abcdef';
const step = (line, file = 'a.js') => ({ file, line, quote: `run(${line});` });
const savedFinding = (line, file) => ({
  id: `f-${line}`,
  rule: 'r',
  ...step(line, file),
  evidence: [step(line, file)],
});

/** Writes a real file of about `length` bytes. One that is too large only has to be that large. */
function sized(scratch, length, edge, contentOf) {
  const path = join(writeFiles(scratch, { input: length > edge ? '' : contentOf() }), 'input');
  if (length > edge) truncateSync(path, length);
  return path;
}

/** Whether an audit's list of `rows` undecided sinks is cut short in this format. */
const listing = (format, mark) => async (rows, scratch) => {
  const functions = repeat(rows, (at) => `function f${at}(x) { exec(x); }`);
  const report = await auditOf(scratch, { 'app.js': express(functions) });
  return mark.test(await (await load('audit/report/render')).renderReport(report, format));
};

export const limits = [
  {
    name: 'A saved report, for `verify` or `--baseline`',
    ...size(audit.MAX_REPORT_BYTES),
    past: 'Refused',
    usual: 1_000_000,
    async isLimited(length, scratch) {
      const findings = () => Array.from({ length: length / 140 }, (_, at) => savedFinding(at + 1));
      const path = sized(scratch, length, this.edge, () => {
        // Every quote has moved, which is the most work.
        writeFiles(scratch, { 'a.js': `\n${repeat(findings().length, (at) => step(at + 1).quote)}` });
        return JSON.stringify({ schema_version: 1, findings: findings() });
      });
      const { code, stderr } = await probative(['verify', path, '--root', scratch]);
      if (code !== 1 && !/the limit is/.test(stderr)) throw new Error(stderr);
      return code === 2;
    },
  },
  {
    name: 'A path in a saved report',
    ...characters(audit.MAX_PATH_CHARACTERS),
    past: 'Refused. In a SARIF file it is cut, and its result is rejected',
    usual: 100,
    async isLimited(length, scratch) {
      const findings = [savedFinding(1, 'a/'.repeat(length).slice(0, length))];
      writeFiles(scratch, { 'report.json': JSON.stringify({ schema_version: 1, findings }) });
      const { readSavedReport } = await load('audit/report/saved');
      return isRefused(/file: Too big/, () => readSavedReport(join(scratch, 'report.json')));
    },
  },
  {
    name: 'A SARIF file',
    ...size(audit.MAX_REPORT_BYTES),
    past: 'Refused',
    usual: 500_000,
    isLimited(length, scratch) {
      const results = length > this.edge ? 0 : Math.floor(length / 170);
      const path = sized(scratch, length, this.edge, () =>
        importing.logOf(Array.from({ length: results }, (_, at) => importing.resultAt(at + 1))),
      );
      return isRefused(/the limit is/, async () => {
        const { findings } = await auditOf(scratch, { 'a.txt': 'run(x);\n'.repeat(results) }, { sarif: [path] });
        if (findings.length !== results) throw new Error(`${findings.length} of ${results} results were taken.`);
      });
    },
  },
  {
    name: 'Results in a SARIF log that the audit writes',
    ...count(audit.MAX_SARIF_RESULTS),
    past: 'Suppressed ones are left out first, then the least severe. A notification says how many',
    async isLimited(results, scratch) {
      const report = await auditOf(scratch, { 'app.js': express(FLAW) });
      const findings = Array.from({ length: results }, (_, at) => ({ ...report.findings[0], id: `f-${at}` }));
      const { toSarif } = await load('audit/report/sarif');
      return toSarif({ ...report, findings }).runs[0].results.length < results;
    },
  },
  {
    name: "Steps of another scanner's flow",
    ...count(audit.MAX_IMPORTED_HOPS),
    past: 'The last ones are kept',
    async isLimited(steps, scratch) {
      const locations = Array(steps).fill({ location: importing.resultAt(1).locations[0] });
      const { evidence } = await importing.findingOf(scratch, { codeFlows: [{ threadFlows: [{ locations }] }] });
      return evidence.length - 1 < steps;
    },
  },
  {
    name: "Another scanner's rule name, title or note on a step",
    ...characters(audit.MAX_NAME_CHARACTERS),
    past: 'Cut',
    isLimited: async (length, scratch) =>
      (await importing.findingOf(scratch, { ruleId: 'r'.repeat(length) })).rule.endsWith('…'),
  },
  {
    name: 'The message or fix of a scanner or a model',
    ...characters(audit.MAX_MESSAGE_CHARACTERS),
    past: 'Cut',
    isLimited: async (length, scratch) =>
      (await importing.findingOf(scratch, { message: { text: 'm'.repeat(length) } })).message.endsWith('…'),
  },
  {
    name: 'One run of Semgrep or Gitleaks',
    value: duration(audit.SCANNER_TIMEOUT_MS),
    edge: audit.SCANNER_TIMEOUT_MS,
    past: 'It is ended, and the audit exits 3 with its own results',
    beyond: audit.SCANNER_TIMEOUT_MS * 5,
    async isLimited(milliseconds, scratch) {
      const speed = 5000;
      writeFiles(scratch, { 'bin/gitleaks': `#!/bin/sh\nexec sleep ${milliseconds / speed / 1000}\n` });
      chmodSync(join(scratch, 'bin/gitleaks'), 0o755);
      process.env.PATH = join(scratch, 'bin') + delimiter + process.env.PATH;
      const wait = setTimeout;
      globalThis.setTimeout = (work, delay, ...rest) =>
        wait(work, delay === this.edge ? delay / speed : delay, ...rest);
      const { run, warnings, findings } = await auditOf(scratch, { 'app.js': express(FLAW) }, { gitleaks: true });
      return run.stop_reason === 'scanner_failed' && /stopped after/.test(warnings[0]) && findings.length === 1;
    },
  },
  {
    name: 'The triage file',
    ...size(audit.MAX_TRIAGE_BYTES),
    past: 'Refused',
    usual: 30_000,
    async isLimited(length, scratch) {
      const entry = `  - id: ${ID}\n    status: accepted_risk\n    reason: Only the operator gets here\n`;
      const triage = sized(scratch, length, this.edge, () => `findings:\n${entry.repeat(length / entry.length)}`);
      const { loadPolicy } = await load('audit/policy/policy');
      return isRefused(/the limit is/, () => loadPolicy({ triage, settingsFolder: scratch }, scratch));
    },
  },
  {
    name: 'A reason',
    ...characters(audit.MAX_REASON_CHARACTERS),
    past: "Refused in the triage file. A comment's or a model's is cut",
    usual: 50,
    async isLimited(length) {
      const { parseTriage } = await load('audit/policy/triage');
      const findings = [{ id: ID, status: 'accepted_risk', reason: 'r'.repeat(length) }];
      return isRefused(/has more than/, () => parseTriage(JSON.stringify({ findings }), 'triage.yaml'));
    },
  },
  {
    name: 'A line with a suppression or an `expect:` mark',
    ...characters(audit.MAX_COMMENT_LINE_CHARACTERS),
    past: 'The comment is not read. Put it on the line above',
    usual: 200,
    async isLimited(length) {
      const { markedComments } = await load('audit/policy/comments');
      return markedComments(Array(1000).fill('x # mark: why'.padStart(length, '#')), /mark:/).length === 0;
    },
  },
  {
    name: 'A quote',
    ...characters(audit.MAX_QUOTE_CHARACTERS),
    past: 'Cut, so `verify` sees no change beyond it',
    async isLimited(length, scratch) {
      const { findings } = await auditOf(scratch, { 'app.js': express(`${FLAW} //`.padEnd(length, '-')) });
      return findings[0].evidence.at(-1).quote.length < length;
    },
  },
  {
    name: 'Vendored files that are added because one imports the next',
    value: `${audit.MAX_RETRY_ROUNDS} deep`,
    edge: audit.MAX_RETRY_ROUNDS,
    past: 'The next is a blind spot',
    usual: 1,
    async isLimited(depth, scratch) {
      const codeOf = (at) => (at < depth ? `require('./f${at + 1}');` : 'eval(process.argv[2]);');
      const chain = Array.from({ length: depth }, (_, at) => [`vendor/f${at + 1}.js`, codeOf(at + 1)]);
      const { sinks } = await auditOf(scratch, {
        'app.js': "require('./vendor/f1');",
        'vendor/modules.txt': '',
        ...Object.fromEntries(chain),
      });
      return sinks.length === 0;
    },
  },
  {
    name: 'Rows of a list in a text report, findings aside',
    ...count(audit.MAX_ROWS_SHOWN),
    past: 'The rest are counted. JSON and HTML hold all',
    isLimited: listing('text', /and 1 more/),
  },
  {
    name: 'The same in Markdown',
    ...count(audit.MAX_MARKDOWN_ROWS),
    past: 'The same',
    isLimited: listing('markdown', /and 1 more/),
  },
  {
    name: 'Rows of a table in an HTML report',
    ...count(MAX_OPEN_ROWS),
    past: 'It starts folded',
    isLimited: listing('html', /<details >/),
  },
  ...reviewLimits,
];
