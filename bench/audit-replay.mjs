// Replays the findings of finished reviews through `probative audit --model`, on the scripted model server, and counts
// what is sent. It reads the runs from the store in PROBATIVE_HOME, and their folders must be as they were.
//
//   node bench/audit-replay.mjs RUN...
//
// Each finding that passed code's checks is given to the first item that shows one of its lines. The analyst first reads
// the cited lines that its slice lacks. The verifier reads nothing more, and upholds all. Tokens are o200k_base, over the
// whole body of each request.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { auditWithModel, previewReview } from '../dist/app/audit-model.js';
import { Ledger } from '../dist/audit/model/ledger.js';
import { maskSource } from '../dist/code/secrets/mask.js';
import { sumOf } from '../dist/core/lists.js';
import { countTokens } from '../dist/core/tokens.js';
import { withStore } from '../dist/store/store.js';
import { callTool, startModelServer } from '../test/support/model-server/index.mjs';
import { fail } from './audit-support.mjs';

const runs = process.argv.slice(2);
if (runs.length === 0) fail('Usage: node bench/audit-replay.mjs RUN...');

const shownLine = (root, { file, line }) =>
  maskSource(file, readFileSync(join(root, file), 'utf8')).split('\n')[line - 1];

function shows(text, { file, line }) {
  const headings = text.matchAll(/^(.+), lines (\d+)-(\d+) of \d+$/gm);
  return [...headings].some(([, name, first, last]) => name === file && Number(first) <= line && line <= Number(last));
}

/** `isQueued` says whether any item shows a line of the finding. The others go to the first item that asks. */
function replaying(findings, isQueued) {
  const left = new Set(findings);
  const given = new Map();
  return ({ text, tools, turn, messages, lastText }) => {
    const offers = (tool) => tools.some(({ name }) => name === tool);
    if (offers('submit_map')) return callTool('submit_map');
    if (offers('submit_verdict')) {
      const claims = text.match(/^\d+\. Flaw/gm) ?? [];
      const verdicts = claims.map((_, at) => ({ claim: at + 1, verdict: 'upheld', reason: 'It stands.' }));
      return callTool('submit_verdict', { verdicts });
    }
    if (lastText.includes('failed a check')) return callTool('submit_review');
    const key = messages[0].text;
    if (turn === 0) {
      const own = [...left].filter(
        (finding) => !isQueued(finding) || finding.evidence.some((step) => shows(text, step)),
      );
      for (const finding of own) left.delete(finding);
      given.set(key, own);
      const unseen = own.flatMap(({ evidence }) => evidence).filter((step) => !shows(text, step));
      const toolCalls = unseen.map(({ file, line }) => ({
        name: 'read_file',
        arguments: { path: file, start_line: Math.max(1, line - 10), end_line: line + 10 },
      }));
      if (toolCalls.length > 0) return { toolCalls };
    }
    return callTool('submit_review', { findings: given.get(key) });
  };
}

async function replay(runId) {
  const { root, claims } = await withStore((store) => ({
    root: store.runs.require(runId, 'audit').meta.root,
    claims: new Ledger(store, runId).ofType('finding').map(({ claim }) => claim),
  }));
  const findings = claims.map(({ cwe, severity, title, message, fix, evidence, file, line }) => ({
    ...{ cwe, severity, title, message, fix, at: { file, line } },
    // The report may quote less of a line than the model is shown.
    evidence: evidence.map((step) => ({ ...step, quote: shownLine(root, step) })),
  }));
  return withStore(
    async (store) => {
      const { items, estimate } = (await previewReview(store, { path: root })).report.review;
      const ranges = items.filter(({ stage }) => stage === 'analysis').flatMap(({ slice }) => slice);
      const isIn = ({ file, line }) => ranges.some((it) => it.file === file && it.line <= line && line <= it.end_line);
      const server = await startModelServer(replaying(findings, ({ evidence }) => evidence.some(isIn)));
      const model = { model: 'openai-compatible/replay', baseUrl: server.baseUrl, env: {} };
      const { report } = await auditWithModel(store, { path: root, ...model }).finally(server.close);
      const tokensOf = (requests) => sumOf(requests, ({ raw }) => countTokens(raw));
      const fates = ['kept', 'merged', 'rejected'].map(
        (fate) => report.review.claims.filter(({ status }) => status === fate).length,
      );
      const verifying = server.requests.filter(({ tools }) => tools.some(({ name }) => name === 'submit_verdict'));
      const sent = [server.requests.length, tokensOf(server.requests), tokensOf(verifying)];
      return { name: basename(root), cells: [findings.length, ...fates, estimate.repository_tokens, ...sent] };
    },
    { inMemory: true },
  );
}

const line = (name, cells) => console.log(name.padEnd(38) + cells.map((cell) => String(cell).padStart(10)).join(''));
const row = (name, cells) => line(name, [...cells, (cells[6] / cells[4]).toFixed(2)]);

line('Application', ['Claims', 'Kept', 'Merged', 'Rejected', 'Source', 'Requests', 'Sent', 'To verify', 'Times']);
const rows = [];
for (const runId of runs) {
  const { name, cells } = await replay(runId);
  row(name, cells);
  rows.push(cells);
}
row(
  'Pooled',
  rows[0].map((_, at) => sumOf(rows, (cells) => cells[at])),
);
