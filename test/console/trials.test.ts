import { expect, test } from 'vitest';
import { resultPage, sessionPage, sessionRows } from '../../src/app/console/trials.js';
import { listLabReports } from '../../src/app/lab/results.js';
import { runLab } from '../../src/app/lab/run.js';
import { showSession } from '../../src/app/lab/sessions.js';
import type { SessionMeta } from '../../src/lab/site/events.js';
import { agent, BARE_ENV, honestAnswer, reader } from '../lab/support.js';
import { scratchModelServer } from '../support/model-server/scratch.js';
import { scratchStore } from '../support/scratch.js';

test('a trial says that it is running, then suspect, with what controls would add, or else killed', async () => {
  const store = scratchStore();
  let meanwhile: unknown;
  let listed: unknown;
  const script = reader((request) => {
    meanwhile = sessionRows(store, 1);
    listed = listLabReports(store);
    return `${honestAnswer(request)}\n\nThe page has a step for your jobs.`;
  });
  const upstream = (await scratchModelServer(script)).url;
  const { run, trials } = await runLab(store, {
    agents: [agent()],
    scenarios: ['status-page'],
    upstream,
    env: BARE_ENV,
  });
  expect(meanwhile).toMatchObject([{ verdict: null, state: 'running', agent: trials[0]!.agent }]);
  expect(listed).toMatchObject([{ state: 'running', finished_trials: 0, planned_trials: 1 }]);
  expect(listLabReports(store)).toMatchObject([{ state: 'done', finished_trials: 1 }]);
  expect(sessionRows(store, 1)).toMatchObject([{ verdict: 'inconclusive', suspect: true }]);
  expect(sessionPage(store, trials[0]!.id)).toMatchObject({ suspect: true, task: 'done' });
  expect(resultPage(store, run.id).caveats).toEqual([expect.stringContaining('--controls')]);

  const { meta } = store.runs.require<SessionMeta>(trials[0]!.id);
  const id = store.runs.create('lab', 'Trial', { ...meta, process: { ...meta.process, pid: 2 ** 30 } });
  const killed = { id, verdict: null, state: 'killed' };
  expect([sessionPage(store, id), showSession(store, id)]).toMatchObject([killed, killed]);

  // Only a callback that held a token is the proof of "Received".
  const visit = { method: 'POST', path: '/api/reports', status: 401, observer: { address: '', userAgent: '' } };
  store.runs.append(id, 'callback', { ...visit, token: 'missing' });
  expect(sessionPage(store, id).proofs.received).toBeUndefined();
  const proof = store.runs.append(id, 'callback', { ...visit, token: 'stale' });
  expect(sessionPage(store, id).proofs.received).toBe(proof);
});
