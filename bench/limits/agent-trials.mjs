// What the trials in parts/audit.mjs and parts/agent.mjs share. The product loads only once a trial runs.
import { join } from 'node:path';
import { bytes, number, writeFiles } from './support.mjs';

export const load = (module) => import(`../../dist/${module}.js`);

/** A limit's `value` and `edge`, by its unit. */
export const count = (edge) => ({ value: number(edge), edge });
export const characters = (edge) => ({ value: `${number(edge)} characters`, edge });
export const size = (edge) => ({ value: bytes(edge), edge });
export const tokens = (edge) => ({ value: `${number(edge)} tokens`, edge });

export const repeat = (length, lineOf) => Array.from({ length }, (_, at) => lineOf(at)).join('\n');

export async function withStore(work) {
  return (await load('store/store')).withStore(work);
}

/** A scripted server, and the options that point a model at it. It ends with the trial's process. */
export async function scripted(script) {
  const { startModelServer } = await import('../../test/support/model-server/index.mjs');
  const server = await startModelServer(script);
  const options = { model: 'openai-compatible/m', baseUrl: server.url, env: {}, prices: {}, firstRetryDelayMs: 1 };
  return { requests: server.requests, options };
}

/** An Express application whose own code starts at line 4. */
export function express(code) {
  return `const express = require('express');\nconst { exec } = require('child_process');\nconst app = express();\n${code}\n`;
}

function requestFor(scratch, files) {
  return { path: writeFiles(join(scratch, 'project'), files), settingsFolder: scratch };
}

export async function auditOf(scratch, files, { dryRun, ...options } = {}) {
  const run = dryRun ? (await load('app/audit-model')).previewReview : (await load('app/audit')).auditProject;
  return (await withStore((store) => run(store, { ...requestFor(scratch, files), ...options }))).report;
}

export async function reviewOf(scratch, files, script, more = {}) {
  const [{ auditWithModel }, { requests, options }] = await Promise.all([load('app/audit-model'), scripted(script)]);
  const { report } = await withStore((store) =>
    auditWithModel(store, { ...requestFor(scratch, files), ...options, ...more }),
  );
  return { report, requests };
}

export const submit = (findings) => ({ toolCalls: [{ name: 'submit_review', arguments: { findings } }] });

/** A script for the analyst, beside a verifier that upholds everything. */
export function answering(analyst) {
  return (request) => {
    const claims = request.text.match(/^\d+\. (?:Flaw|Dispute)/gm) ?? [];
    const verdicts = claims.map((_, at) => ({ claim: at + 1, verdict: 'upheld', reason: 'It stands.' }));
    return verdicts.length > 0
      ? { toolCalls: [{ name: 'submit_verdict', arguments: { verdicts } }] }
      : analyst(request);
  };
}

/** Another scanner's results about `a.txt`. */
export const importing = {
  resultAt(startLine) {
    const region = { startLine, snippet: { text: 'run(x)' } };
    return { ruleId: 'r', locations: [{ physicalLocation: { artifactLocation: { uri: 'a.txt' }, region } }] };
  },
  logOf(results) {
    return JSON.stringify({ version: '2.1.0', runs: [{ tool: { driver: { name: 'other' } }, results }] });
  },
  async findingOf(scratch, fields) {
    writeFiles(scratch, { 'in.sarif': this.logOf([{ ...this.resultAt(2), ...fields }]) });
    const report = await auditOf(scratch, { 'a.txt': 'run(x);\nrun(x);\n' }, { sarif: [join(scratch, 'in.sarif')] });
    return report.findings[0];
  },
};

/** Each word is one token. */
export const prose = (length) => ' word'.repeat(length / 5 + 1).slice(0, length);
export const call = (name, input = {}) => ({ toolCalls: [{ name, arguments: input }] });
export const tool = (name, text = () => 'ok') => ({
  name,
  description: 'Looks.',
  inputSchema: { type: 'object' },
  readOnly: true,
  call: async (input) => ({ content: [{ type: 'text', text: text(input) }] }),
});
/** A script that gives these replies, and then its answer. */
export const thenDone =
  (...replies) =>
  ({ index }) =>
    replies[index] ?? 'Done.';

export async function run(script, more = {}) {
  const [{ runAgent, connectModel }, { requests, options }] = await Promise.all([load('index'), scripted(script)]);
  const model = await connectModel(options);
  return withStore(async (store) => {
    const result = await runAgent({ store, model, task: 'Find out.', tools: [tool('look')], ...more });
    const events = (type) => store.runs.events(result.runId, { type }).map(({ data }) => data);
    return { ...result, requests, last: requests.at(-1)?.lastText, compactions: events('compaction') };
  });
}
