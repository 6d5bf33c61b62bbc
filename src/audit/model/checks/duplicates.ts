// Whether two claims are one flaw. In doubt they stay apart: a repeat costs a reader a minute, and a wrong merge hides a flaw.
import { languageOfPath } from '../../../code/names/file-kinds.js';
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
  /** A flaw of one line, such as a setting or a template's output, to which every path is the same. */
  isOneLine: boolean;
  /** The index of the last step before its own line that reads stored data, or -1. */
  readAt: number;
}

export function courseOf(claim: Claim, near: Neighbours, registered: ReadonlyMap<string, EntryPoint>): Course {
  const homeOf = (place: Place): string => {
    const entry = registered.get(placeOf(place));
    const node = (entry && near.handlerOf(entry)) ?? functionOf(near, place);
    return node && !near.isTopLevel(node) ? node.id : place.file;
  };
  const family = familyOf(claim.cwe);
  const steps = claim.evidence.map(placeOf);
  const own = steps.lastIndexOf(placeOf(claim));
  const isOutput = family === sinkFamilies().get('html') && languageOfPath(claim.file) === 'template';
  return {
    family,
    place: placeOf(claim),
    steps,
    homes: claim.evidence.map(homeOf),
    handlers: (claim.entry_points ?? []).map(homeOf),
    isOneLine: isOutput || (own === 0 && ![...sinkFamilies().values()].includes(family)),
    readAt: claim.evidence.slice(0, own + 1).findLastIndex(({ stored }) => stored),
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
  const isOnOther = (home = ''): boolean => [...other.homes, ...other.handlers].includes(home);
  if (!isSamePlace || one.readAt < 0) return isOnOther(one.homes[0]) && !partAtCall(one, other);
  const read = fromRead(one);
  const leading = read.homes.filter((home) => home !== read.homes.at(-1));
  return (leading.length === 0 || leading.some(isOnOther)) && !partAtCall(read, fromRead(other));
}

/** Who wrote the data makes no difference to the place to mend, and the engine often shows no write. */
function fromRead(course: Course): Course {
  const start = Math.max(0, course.readAt);
  return { ...course, steps: course.steps.slice(start), homes: course.homes.slice(start), readAt: 0 };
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

/** The step at which a path enters its last function. To come back from a callee is not to enter. */
function entryOf(homes: readonly string[]): number {
  const open: { home: string; at: number }[] = [];
  for (const [at, home] of homes.entries()) {
    const depth = open.findIndex((frame) => frame.home === home);
    if (depth < 0) open.push({ home, at });
    else open.length = depth + 1;
  }
  return open.at(-1)?.at ?? 0;
}

/** Two calls of one helper are two flaws, even in one function. */
function partAtCall(one: Course, other: Course): boolean {
  const callOf = ({ steps, homes }: Course): { step?: string; home?: string } => {
    const at = entryOf(homes) - 1;
    return { step: steps[at], home: homes[at] };
  };
  const [left, right] = [callOf(one), callOf(other)];
  if (!left.step || !right.step || one.homes.at(-1) !== other.homes.at(-1)) return false;
  if (other.steps.includes(left.step) || one.steps.includes(right.step)) return false;
  // The engine shows one path of many, so a call from another of its entry points may be one of the others.
  return left.home === right.home || one.homes[0] === other.homes[0];
}
