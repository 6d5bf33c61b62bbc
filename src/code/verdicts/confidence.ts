// How far a path is trusted. The bounds come from labelled findings on mature code, where few long paths were real.
import { type Hit, hopsOf } from '../flow/recorder.js';
import { CONFIDENCES, type Confidence } from '../results.js';

/** Lines of evidence. A longer path nearly always passes a guard, a branch or a lookup that was misread. */
const MAX_DIRECT_HOPS = 5;
const MIN_LONG_HOPS = 9;
/** Mature code commonly restricts these on the way. Long paths to a request, a query or a command are often real. */
const COMMONLY_RESTRICTED = new Set(['path', 'redirect', 'regex']);

export function confidenceOf(hit: Hit, category: string, best: Confidence): Confidence {
  const doubts = doubtsOf(hit);
  const ceiling = hit.origin ? ceilingOf(hit, category, doubts > 0) : best;
  return CONFIDENCES[Math.max(CONFIDENCES.indexOf(best) + doubts, CONFIDENCES.indexOf(ceiling))] ?? 'low';
}

/** Each doubt takes a level off. Data that nobody was seen to store input in takes two. */
function doubtsOf(hit: Hit): number {
  const { unsure = 0 } = hit;
  const stored = hit.origin === 'stored' ? (hit.written === 'surely' ? 1 : 2) : 0;
  return Math.max(Number(hit.guessed || !hit.fromEntry), unsure + Number(unsure > 0 && !hit.fromEntry)) + stored;
}

/** The most that a path of this shape has earned. */
function ceilingOf(hit: Hit, category: string, isDoubted: boolean): Confidence {
  const { length } = hopsOf(hit);
  const isFrail = isDoubted && length >= MIN_LONG_HOPS;
  if (hit.withoutMarkup) return hit.unsure || isFrail ? 'low' : 'medium';
  if (isFrail && COMMONLY_RESTRICTED.has(category)) return 'low';
  return length > MAX_DIRECT_HOPS ? 'medium' : 'high';
}
