// Whether two claims are one flaw. In doubt they stay apart: a repeat costs a reader a minute, and a wrong merge hides a flaw.
import type { EntryPoint } from '../../../code/project-map.js';
import type { Claim } from '../../finding.js';
import { placeOf } from '../../report/wording.js';
import { familyOf } from '../../scanners/merge.js';
import type { Neighbours } from '../queue/neighbours.js';
import { functionOf } from './links.js';
import { sinkFamilies } from './sink-families.js';

type Place = { file: string; line: number };

/** A claim's path, in the terms in which paths are compared. */
export interface Course {
  family: number;
  place: string;
  steps: string[];
  /** The function that holds its place. */
  home: string;
  /** The function of each step. A line that registers a route counts as its handler's. */
  homes: string[];
  /** The handlers of its entry points. */
  handlers: string[];
  /** A flaw of one line, such as a setting, to which every path is the same. */
  isOneLine: boolean;
}

export function courseOf(claim: Claim, near: Neighbours, registered: ReadonlyMap<string, EntryPoint>): Course {
  const homeOf = (place: Place): string => {
    const entry = registered.get(placeOf(place));
    const node = (entry && near.handlerOf(entry)) ?? functionOf(near, place);
    return node && !near.isTopLevel(node) ? node.id : place.file;
  };
  const family = familyOf(claim.cwe);
  return {
    family,
    place: placeOf(claim),
    home: homeOf(claim),
    steps: claim.evidence.map(placeOf),
    homes: claim.evidence.map(homeOf),
    handlers: (claim.entry_points ?? []).map(homeOf),
    isOneLine: claim.evidence.length === 1 && ![...sinkFamilies().values()].includes(family),
  };
}

/** Within one answer, the reviewer has told its claims apart, so only a path that lies on the other is a repeat. */
export function repeats(later: Course, earlier: Course, isOneAnswer: boolean): boolean {
  if (later.family !== earlier.family) return false;
  const isSamePlace = later.place === earlier.place;
  if (isOneAnswer)
    return isSamePlace && (liesOn(later, earlier) || liesOn(earlier, later)) && !partAtCall(later, earlier);
  if (isSamePlace && (earlier.isOneLine || later.isOneLine)) return true;
  // A place in a function that the other path never enters is another place to mend, although both end in one helper.
  const sharesEnd =
    later.steps.at(-1) === earlier.steps.at(-1) && [...earlier.homes, ...earlier.handlers].includes(later.home);
  const meets = isSamePlace || earlier.steps.indexOf(later.place, 1) > 0 || sharesEnd;
  const start = later.homes[0] ?? '';
  return meets && [...earlier.homes, ...earlier.handlers].includes(start) && !partAtCall(later, earlier);
}

export function liesOn(one: Course, other: Course): boolean {
  return one.steps.every((step) => other.steps.includes(step));
}

/** Two calls of one helper are two flaws, even in one function. */
function partAtCall(one: Course, other: Course): boolean {
  const callOf = ({ steps, homes }: Course): { step?: string; home?: string } => {
    const at = homes.findLastIndex((home) => home !== homes.at(-1));
    return { step: steps[at], home: homes[at] };
  };
  const [left, right] = [callOf(one), callOf(other)];
  if (!left.step || !right.step || one.homes.at(-1) !== other.homes.at(-1)) return false;
  if (other.steps.includes(left.step) || one.steps.includes(right.step)) return false;
  // The engine shows one path of many, so a call from another of its entry points may be one of the others.
  return left.home === right.home || one.homes[0] === other.homes[0];
}
