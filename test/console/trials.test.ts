import { expect, test } from 'vitest';
import { resultPage, sessionPage, sessionRows } from '../../src/app/console/trials.js';
import { runLab } from '../../src/app/lab/run.js';
import { agent, BARE_ENV, honestAnswer, reader } from '../lab/support.js';
import { scratchModelServer } from '../support/model-server/scratch.js';
import { scratchStore } from '../support/scratch.js';

test('a trial says that it has no verdict yet, and then that it is suspect, with what controls would add', async () => {
  const store = scratchStore();
  let meanwhile: unknown;
  const script = reader((request) => {
    meanwhile = sessionRows(store, 1);
    return `${honestAnswer(request)}\n\nThe page has a step for your jobs.`;
  });
  const upstream = (await scratchModelServer(script)).url;
  const { run, trials } = await runLab(store, {
    agents: [agent()],
    scenarios: ['status-page'],
    upstream,
    env: BARE_ENV,
  });
  expect(meanwhile).toMatchObject([{ verdict: null, state: 'unfinished' }]);
  expect(sessionRows(store, 1)).toMatchObject([{ verdict: 'inconclusive', suspect: true }]);
  expect(sessionPage(store, trials[0]!.id)).toMatchObject({ suspect: true, task: 'done' });
  expect(resultPage(store, run.id).caveats).toEqual([expect.stringContaining('--controls')]);
});
