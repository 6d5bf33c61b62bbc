// Characters that stand in partly known text for what is not text.
import { MAX_TEXT_LENGTH } from '../limits.js';

/** Any text. It is taken to close each quote and tag that it opens. */
export const HOLE = '\uFFFC';
/** Known text was left out here, so nothing is known of the quotes and tags that are open. */
export const LOST = '\uFFFA';
/** Paths were joined here in such a way that an absolute one replaces all before it. */
export const RESTART = '\uFFF9';

/** A long text keeps its two ends. */
export function shortened(text: string): string {
  if (text.length <= MAX_TEXT_LENGTH) return text;
  return text.slice(0, MAX_TEXT_LENGTH / 4) + LOST + HOLE + text.slice(-MAX_TEXT_LENGTH / 4);
}
