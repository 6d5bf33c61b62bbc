import { expect, test } from 'vitest';
import { auditProject } from '../../src/app/audit.js';
import { AuditRunner } from '../../src/app/console/audit-runner.js';
import { listAudits, viewAudit } from '../../src/app/console/audits.js';
import { compareAudits } from '../../src/app/console/comparison.js';
import { nextItem, reportReview, startReview, submitAnswer } from '../../src/app/review/review.js';
import { auditRoutes } from '../../src/server/routes/audits.js';
import { cite, flaw } from '../support/audit-model.js';
import { scratchFolder, scratchStore, writeFiles } from '../support/scratch.js';

const FILES = {
  'app.js': `const app = require('express')();
app.get('/ping', (req, res) => require('child_process').exec('ping ' + req.query.host));
app.get('/go', (req, res) => res.redirect(req.query.to));
app.get('/orders/:id', (req, res) => res.json(orders[req.params.id]));
`,
};
const MENDED = { 'app.js': FILES['app.js'].replace('req.query.to', "'/'") };
const OWNERSHIP = flaw(cite('app.js', 4, FILES));

async function started() {
  const [path, store] = [scratchFolder(FILES), scratchStore()];
  const { id } = (await startReview(store, { path })).run;
  const { item } = await nextItem(store, id);
  return {
    ...{ path, store, id },
    submit: (answer: object) => submitAnswer(store, id, item!.id, answer),
    state: () => listAudits(store).find((row) => row.id === id)?.state,
    view: () => viewAudit(store, id),
  };
}

test('a report that lacks an answer is said to be out of date, and an export has the answer', async () => {
  const { store, id, submit, state, view } = await started();
  expect(state()).toBe('review_open');
  expect(Object.values(view().reviewText.outcomes)).toEqual(['nobody has answered']);
  expect(view().reviewText.lines.at(-1)).toContain(`review next ${id}`);
  await submit({ findings: [OWNERSHIP] });
  expect(state()).toBe('outdated');

  const exported = await auditRoutes(store, new AuditRunner(store)).request(`/${id}/export?format=markdown`);
  expect(await exported.text()).toContain('Order of another user');
  expect([state(), view().afterEditsAt]).toEqual(['completed', undefined]);
  expect(view().reviewText.lines).toEqual([
    'Outside agents reviewed 1 of 1 item.',
    '1 claim: 1 kept, 0 merged, 0 rejected. 1 not verified by a separate context.',
  ]);

  const { item } = await nextItem(store, id, { verify: true, reviewer: 'second' });
  await submitAnswer(store, id, item!.id, { verdicts: [{ claim: 1, verdict: 'upheld', reason: 'No check.' }] });
  expect(state()).toBe('outdated');
  await reportReview(store, id);
  expect(view().reviewText.lines.at(-1)).toBe('1 claim: 1 kept, 0 merged, 0 rejected.');
});

test('only a review that stopped before its report awaits one', async () => {
  const { store, id } = await started();
  const runner = new AuditRunner(store);
  const stopped = store.runs.create('audit', 'Stopped', store.runs.require(id).meta);
  store.runs.finish(stopped, 'interrupted');
  expect(runner.status(stopped).awaitsReport).toBe(false);
  store.runs.append(stopped, 'ledger', store.runs.lastEvent(id, 'ledger')!.data);
  expect([stopped, id].map((run) => runner.status(run).awaitsReport)).toEqual([true, false]);
});

test('a report of edited code says so, advises a new review, and changes no comparison', async () => {
  const { path, store, id, submit, view } = await started();
  await submit({});
  await reportReview(store, id);
  writeFiles(path, MENDED);
  const later = (await auditProject(store, { path })).report.run.id;
  const difference = compareAudits(store, id, later);
  expect(difference).toMatchObject({ fixed: [{ line: 3 }], unlisted: [] });

  await reportReview(store, id);
  expect(compareAudits(store, id, later)).toEqual({ ...difference, unlisted: [difference.fixed[0]?.id] });
  expect(view().afterEditsAt).toBe(store.runs.lastEvent(id, 'report')?.at);
  expect(view().reviewText.lines.at(-1)).toContain('probative review start');
  expect(view().reviewText.lines.join()).not.toContain('review next');
});

test('a finding shows the claim that was merged into it, and the finding that it is said to repeat', async () => {
  const { store, id, submit, view } = await started();
  const [command, redirect] = view().report.findings;
  await submit({
    findings: [{ ...flaw(cite('app.js', 2, FILES)), cwe: 78, title: 'Shell', message: 'The host reaches a shell.' }],
    disputes: [{ finding_id: redirect!.id, repeats: command!.id, reason: 'One cause.' }],
  });
  await reportReview(store, id);
  expect(view().remarks).toEqual({
    [command!.id]: ['Reachable by: anyone.', expect.stringContaining('as "Shell": The host reaches a shell.')],
    [redirect!.id]: ['Reachable by: anyone.', expect.stringContaining(`as a repeat of ${command!.id}: One cause.`)],
  });
});
