import { MAX_CYCLE_STEPS } from '../limits.js';
import type { Problem } from './events.js';
import type { State } from './state.js';

/** Looks at what the latest steps asked for and whether they learnt anything, not at whether they succeeded. */
export function findLoop(trail: State['trail']): Problem | undefined {
  const learntNothing = (steps: number): boolean => trail.slice(-steps).every(({ isNew }) => !isNew);
  if (repeats(trail, 1, 3) && learntNothing(2)) {
    return { kind: 'repeat', detail: 'The last three steps made the same calls, and the last two gave nothing new.' };
  }
  for (let period = 2; period <= MAX_CYCLE_STEPS; period++) {
    // A timestamp makes every result new, so a third round counts whatever it returned. Polling one call is no cycle.
    const isCycle = (repeats(trail, period, 2) && learntNothing(period)) || repeats(trail, period, 3);
    if (isCycle && !repeats(trail, 1, 2 * period)) {
      return { kind: 'cycle', detail: `The same ${period} steps have been going round in a cycle.` };
    }
  }
  return undefined;
}

function repeats(trail: State['trail'], period: number, rounds: number): boolean {
  const recent = trail.slice(-period * rounds);
  return (
    recent.length === period * rounds &&
    recent.every(({ signature }, at) => signature === recent[at % period]?.signature)
  );
}
