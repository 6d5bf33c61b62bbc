import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type AuditRequest, auditProject } from '../../src/app/audit.js';
import { exportTriage, reopenFinding, triageFinding } from '../../src/app/console/audits.js';
import { compareAudits, earlierAudits } from '../../src/app/console/comparison.js';
import { triagedReport } from '../../src/app/console/triaged-report.js';
import { renderTriage, TRIAGE_FILE } from '../../src/audit/policy/triage.js';
import { scratchFolder, scratchStore, writeFiles } from '../support/scratch.js';

const APP = `const app = require('express')();
app.get('/ping', (req, res) => require('child_process').exec('ping ' + req.query.host));
app.get('/go', (req, res) => res.redirect(req.query.to));
`;

async function audited() {
  const [home, path] = [scratchFolder(), scratchFolder()];
  const store = scratchStore();
  writeFiles(path, { 't.js': APP });
  const audit = async (more: Partial<AuditRequest> = {}) => (await auditProject(store, { path, ...more })).report;
  const first = await audit();
  expect(first.findings).toHaveLength(2);
  const { id } = first.findings[0]!;
  const triage = (run: string, reason: string) => triageFinding(store, run, id, { status: 'accepted_risk', reason });
  return { store, home, path, audit, first: first.run.id, id, triage };
}

test('a set-aside finding that a rename opens again is new, as on the command line', async () => {
  const { store, home, path, audit, first, triage } = await audited();
  const [untriaged, baseline] = [join(home, 'untriaged.json'), join(home, 'triaged.json')];
  writeFileSync(untriaged, JSON.stringify(triagedReport(store, first)));
  triage(first, 'Staff only.');
  writeFileSync(baseline, JSON.stringify(triagedReport(store, first)));
  expect(compareAudits(store, first, (await audit({ baseline })).run.id).added).toEqual([]);

  renameSync(join(path, 't.js'), join(path, 'u.js'));
  const gated = await audit({ baseline });
  expect(gated.findings).toHaveLength(1);
  expect(gated.warnings.join()).toContain('u.js:2 is open again: the baseline set it aside at t.js:2');
  for (const { run } of [gated, await audit()]) {
    expect(compareAudits(store, first, run.id)).toMatchObject({
      added: [{ id: gated.findings[0]?.id, wasSetAside: 't.js:2: Staff only.' }],
      kept: [{ line: 3 }],
      fixed: [],
    });
  }
  const quiet = await audit({ baseline: untriaged });
  expect([quiet.findings, compareAudits(store, first, quiet.run.id).added]).toEqual([[], []]);
});

test('an audit of one file is by default the earlier one only for that file', async () => {
  const { store, path, audit, first } = await audited();
  const previous = async (more = {}) => earlierAudits(store, (await audit(more)).run.id).previous;
  const file = { path: join(path, 't.js') };
  const single = (await audit(file)).run.id;
  expect([await previous(file), await previous()]).toEqual([single, first]);
});

test.each([TRIAGE_FILE, 'other.yaml'])('Reopen overrules %s, until that gives a new reason', async (name) => {
  const { store, path, audit, id, triage } = await audited();
  const options = name === TRIAGE_FILE ? {} : { triage: join(path, name) };
  const write = (reason: string) =>
    writeFiles(path, { [name]: renderTriage([{ id, status: 'false_positive', reason }]) });
  write('From the file.');
  const { run, suppressed } = await audit(options);
  expect(suppressed).toHaveLength(1);
  triage(run.id, 'From the console.');
  reopenFinding(store, run.id, id);
  expect(triagedReport(store, run.id).suppressed).toEqual([]);
  expect(exportTriage(store, run.id)).not.toContain(id);
  const later = await audit(options);
  expect(later.suppressed).toEqual([]);
  expect(later.warnings.join()).toContain(`${id} was reopened in the console`);
  expect(compareAudits(store, run.id, later.run.id).added).toMatchObject([{ id }]);
  write('Looked at again.');
  expect((await audit(options)).suppressed).toMatchObject([{ id }]);
});
