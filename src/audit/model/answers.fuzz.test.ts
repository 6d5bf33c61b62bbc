import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect } from 'vitest';
import { APP, cite, flaw } from '../../../test/support/audit-model.js';
import { fuzz, mutatedData, mutatedText } from '../../../test/support/fuzz.js';
import { writeFiles } from '../../../test/support/scratch.js';
import { withoutSpacing } from '../../core/quotes.js';
import { verify } from '../verification.js';
import { readAnswer } from './answers.js';
import { checkAnswer } from './checks/answer.js';
import { citationFault } from './checks/citations.js';
import { engineOf } from './engine-state.js';
import { Neighbours } from './queue/neighbours.js';
import { Source } from './queue/source.js';
import { Reading } from './reading.js';
import { teach } from './teaching.js';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'probative-fuzz-')));
afterAll(() => rmSync(root, { recursive: true }));
writeFiles(root, APP);

// The engine needs the built files.
const built = new URL('../../../dist/audit/audit.js', import.meta.url).href;
const { planAudit, runAudit } = (await import(built)) as typeof import('../audit.js');
const plan = await planAudit({ path: root, settingsFolder: root });
const { report, snapshot, codebase } = await runAudit(plan, { runId: '', log() {} });
const near = new Neighbours(new Source(snapshot), codebase.callGraph());
const read = ['app.js', 'data/orders.js', 'data/hosts.js'].map((file) => near.source.whole(file));
const grounds = {
  near,
  entries: report.project_map.entry_points,
  sinks: report.sinks,
  changed: new Set<string>(),
  read,
};

const ANSWER = {
  findings: [flaw({ ...cite('app.js', 7), note: 'the id' }, cite('data/orders.js', 3)), flaw(cite('app.js', 13))],
  disputes: [{ finding_id: report.findings[0]?.id, reason: 'The host is checked.', guard: cite('app.js', 12) }],
  safe_sinks: [{ sink_id: report.sinks[0]?.id, reason: 'It is fixed.', evidence: [cite('app.js', 13)] }],
  entry_points: [
    { ...cite('app.js', 6), type: 'http', method: 'get', path: '/orders/:id', handler: cite('app.js', 7) },
  ],
  sinks: [{ ...cite('app.js', 13), category: 'command', symbol: 'exec' }],
};

fuzz("a reviewer's answer", mutatedData([ANSWER]), async (value) => {
  const { rules: _rules, verdicts: _verdicts, ...lists } = readAnswer(value);
  const { parts } = await checkAnswer({ ...lists, verdicts: [] }, grounds, report.findings, ['app.js']);
  expect(parts).toHaveLength(Object.values(lists).flat().length);
  for (const { checked } of parts) {
    if (checked.type === 'finding') expect(verify([checked.claim], report.sinks, snapshot).rejections).toEqual([]);
    const guard = checked.type === 'dispute' && checked.dispute.guard;
    if (guard) expect(guard).toMatchObject(cite(guard.file, guard.line));
    const added = checked.type === 'sink' ? checked.sink : checked.type === 'entry_point' && checked.entry;
    if (added) expect(cite(added.file, added.line).quote).not.toMatch(/^$|^\/\//);
  }
});

const outcome = { map: report.project_map, verdicts: report.sinks, findings: [], rejections: [], changedFiles: [] };
// With a changed file, a rule is read and then refused, so that no case runs the engine.
const engine = { ...engineOf(outcome, snapshot, near.graph, 0), changed: new Set(['app.js']) };
const RULES = { sanitizers: [{ symbol: 'isKnownHost', clears: 'command', why: 'It is short.' }] };

fuzz("a reviewer's rules", mutatedData([RULES, [RULES], JSON.stringify(RULES)]), async (value) => {
  const { parts } = await teach(value, engine, [], { root, policy: plan.policy }, String);
  for (const { checked } of parts) expect(checked).toMatchObject({ kind: 'rule', type: 'refused' });
});

const { quote: LINE } = cite('app.js', 7);

fuzz("a model's citations", mutatedText([LINE, `7: ${LINE}`]), (quote) => {
  if (citationFault({ file: 'app.js', line: 7, quote }, grounds) !== undefined) return;
  expect(withoutSpacing(LINE)).toContain(withoutSpacing(quote.trim().split('\n')[0] ?? '').replace(/^7:|…$/g, ''));
});

const RESULTS = [near.source.render(read.slice(1, 2)), `app.js:7: ${LINE}\ndata/orders.js:3: return orders[id];`];

fuzz('the lines that a model was shown', mutatedText(RESULTS), (text) => {
  const reading = new Reading([]);
  for (const tool of ['read_file', 'grep']) reading.noteResult(tool, text);
  expect(reading.ranges()).toEqual([]);
  reading.noteRequest({ system: '', messages: [{ role: 'tool', callId: 'c', name: 'grep', text }] });
  for (const { file } of reading.ranges()) expect(text).toContain(file);
});
