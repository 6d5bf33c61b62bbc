import { expect, test } from 'vitest';
import { MAX_LATER_RUNS } from '../../limits.js';
import { Heap } from '../state/heap.js';
import { TRUE } from '../values/values.js';
import { Listeners, runDueListeners } from './listeners.js';

test('two callbacks that are run no more do not keep each other due', () => {
  const listeners = new Listeners();
  const spent = () => ({ pending: { value: TRUE }, runs: MAX_LATER_RUNS, assigns: [], assignedLater: [] });
  const pair = [spent(), spent()];
  let times = 0;
  // Giving one up makes the other due, as a write to a slice that both share does.
  const interrupt = () => void (++times < 50 && listeners.due.add(pair[times % 2]));
  const frame = { at: 0, file: { functionId: String } };
  listeners.due.add(pair[0]);
  runDueListeners({ live: true, heap: new Heap(), frame, recorder: { interrupt } }, listeners);
  expect(times).toBe(2);
});
