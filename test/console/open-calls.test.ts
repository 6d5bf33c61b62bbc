import { expect, test } from 'vitest';
import { OpenCalls } from '../../src/app/console/open-calls.js';
import { gatewayCalls } from '../../src/app/gateway-runs.js';
import { Journal } from '../../src/gateway/journal.js';
import { scratchStore } from '../support/scratch.js';

const CALL = { session: 1, tool: 'files__write', domain: 'files' };
const END = { ...CALL, route: 'direct', outcome: 'ok', durationMs: 0 } as const;

function recording() {
  const store = scratchStore();
  const meta = { format: 1, config: '', profile: 'search', pid: process.pid } as const;
  const journal = new Journal(store, meta, () => [], expect.unreachable);
  return { store, journal, id: journal.runId, calls: new OpenCalls(store) };
}

test.each([0, 1])(
  'of two calls that began together, the one that is left open is not number %i, which ended',
  (ended) => {
    const { journal, id, calls } = recording();
    const inputs = [{ path: 'a' }, { path: 'b' }];
    for (const input of inputs) journal.recordDispatch(CALL, input);
    journal.recordCall({ ...END, outcome: 'unavailable', arguments: { path: 'never sent' } });
    journal.recordCall({ ...END, arguments: inputs[ended] });
    expect(calls.of(id)).toMatchObject([{ data: { arguments: inputs[1 - ended] } }]);
  },
);

test('a running call hides what a later call shows to be a secret', () => {
  const { journal, id, calls } = recording();
  journal.recordDispatch(CALL, { name: 'horse-battery-7731' });
  expect(JSON.stringify(calls.of(id))).toContain('horse');
  journal.recordDispatch(CALL, { password: 'horse-battery-7731' });
  expect(JSON.stringify(calls.of(id))).not.toContain('horse');
});

test('a result of an earlier version finds its call', () => {
  const { store, id, calls } = recording();
  const dispatch = store.runs.append(id, 'dispatch', CALL);
  store.runs.append(id, 'call', END);
  expect([calls.of(id), calls.paired(id, gatewayCalls(store, id))]).toMatchObject([[], [{ data: { dispatch } }]]);
});
