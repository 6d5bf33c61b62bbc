// Whether a backtracking matcher can take exponential time on a pattern. It can when some loop of the pattern's automaton
// has two ways round on the same text. The pattern is only read, never run.

import { remembering } from '../names/words.js';
import { MAX_PATTERN_STEPS } from './limits.js';
import { type Automaton, automatonOf } from './pattern-automaton.js';

/**
 * `latent` is a loop with nothing after it that could fail, so the matcher has as yet no reason to go back into it.
 * A pattern that is `too_large` was not judged.
 */
export type Backtracking = 'exponential' | 'latent' | 'too_large' | undefined;

export const backtrackingOf = remembering((pattern): Backtracking => {
  const automaton = /\)[+*{]/.test(pattern) ? automatonOf(pattern) : undefined;
  if (!automaton || automaton === 'too_large') return automaton;
  const budget = { steps: MAX_PATTERN_STEPS };
  const ambiguous = [...automaton.sets.keys()].filter((position) => hasTwoWaysRound(automaton, position, budget));
  if (ambiguous.some((position) => !automaton.accepting.has(position))) return 'exponential';
  if (budget.steps < 0) return 'too_large';
  const isWholePattern = ambiguous.length > 0 && ambiguous.length === automaton.sets.length;
  return isWholePattern ? 'latent' : undefined;
});

/** Walks two matchers in step from the position, until both are back at it after having parted. */
function hasTwoWaysRound({ sets, follow }: Automaton, start: number, budget: { steps: number }): boolean {
  const seen = new Set<number>();
  const pending: [number, number, boolean][] = [[start, start, false]];
  for (const [left, right, parted] of pending) {
    for (const [leftEdge, nextLeft] of (follow[left] ?? []).entries()) {
      for (const [rightEdge, nextRight] of (follow[right] ?? []).entries()) {
        if (--budget.steps < 0) return false;
        if (((sets[nextLeft] ?? 0n) & (sets[nextRight] ?? 0n)) === 0n) continue;
        const apart = parted || leftEdge !== rightEdge;
        if (apart && nextLeft === start && nextRight === start) return true;
        const key = (nextLeft * sets.length + nextRight) * 2 + Number(apart);
        if (seen.has(key)) continue;
        seen.add(key);
        pending.push([nextLeft, nextRight, apart]);
      }
    }
  }
  return false;
}
