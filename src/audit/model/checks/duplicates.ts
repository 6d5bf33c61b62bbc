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
  const steps = claim.evidence.map(placeOf);
  return {
    family,
    place: placeOf(claim),
    steps,
    homes: claim.evidence.map(homeOf),
    handlers: (claim.entry_points ?? []).map(homeOf),
    isOneLine: steps.lastIndexOf(placeOf(claim)) === 0 && ![...sinkFamilies().values()].includes(family),
  };
}

/**
 * A claim repeats a finding of its weakness whose path gets to the claim's line by the same call. Steps beyond that line
 * never count. Within one answer, the reviewer has told its claims apart, so only a path that lies on the other is a repeat.
 */
export function repeats(later: Course, earlier: Course, isOneAnswer: boolean): boolean {
  const isSamePlace = later.place === earlier.place;
  if (later.family !== earlier.family || !(isSamePlace || passes(earlier, later.place))) return false;
  const [one, other] = [upTo(later, later.place), upTo(earlier, later.place)];
  if (isOneAnswer) return isSamePlace && (liesOn(one, other) || liesOn(other, one)) && !partAtCall(one, other);
  if (isSamePlace && (earlier.isOneLine || later.isOneLine)) return true;
  return [...other.homes, ...other.handlers].includes(one.homes[0] ?? '') && !partAtCall(one, other);
}

/** Many flaws may start on one line, so the first step counts only if it is the call that leads on. */
function passes({ steps, homes }: Course, place: string): boolean {
  return steps.includes(place, 1) || (steps[0] === place && homes[0] !== homes[1]);
}

export function upTo(course: Course, place: string): Course {
  const end = course.steps.lastIndexOf(place) + 1;
  return { ...course, steps: course.steps.slice(0, end), homes: course.homes.slice(0, end) };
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
