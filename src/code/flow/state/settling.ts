// Code that may run any number of times is run until a turn teaches nothing new.
import { MAX_SETTLING_TURNS } from '../../limits.js';
import { holdsInput } from '../values/containers.js';
import { forgetIdentity } from '../values/identity.js';
import { plainKey } from '../values/keys.js';
import { LINKS } from '../values/links.js';
import { type Mark, TRAIT } from '../values/marks.js';
import {
  ABSENT,
  constantsBesideInput,
  isPrimitive,
  join,
  joinAll,
  NOTHING,
  OPAQUE,
  objectsOf,
  type Shape,
  unknownValue,
  type Value,
  widen,
} from '../values/values.js';
import { blend, type Cell, type HeapObject, joinStates, read } from './heap.js';
import { HISTORY } from './history.js';
import { BoundReached, type Machine } from './machine.js';

/** Levels of an object made by a turn that are compared with those that earlier turns made. */
const COMPARED_DEPTH = 3;

/** A lowering sets each of its temporaries before it reads it, so no turn sees that of the one before. */
const TEMPORARY = /^#\d+$/;

/** Repeats a turn until it adds nothing. The state is then that after any number of turns, none included. */
export function settle(machine: Machine, turn: () => void): void {
  const { heap } = machine;
  const since = heap.checkpoint().time;
  const outer = heap.firstTurn;
  for (let count = 1; machine.live; count++) {
    const first = count === 1 && !machine.wiring ? (outer ?? { since, isPartial: false }) : undefined;
    const { learnt, written } = heap.during(first, () => addTurn(machine, turn, since));
    if (first && !outer && first.isPartial) continue;
    // Start-up tries a function only for its routes. What it leaves behind is doubted where it is read.
    if (learnt.length === 0 || machine.tries || decidesNothing(machine, learnt)) return;
    // A loop around this one will have to turn again anyway. Leaving the rest to that keeps nested loops from multiplying.
    if (outer && learnt.some(({ owner }) => owner.birth < outer.since)) {
      outer.isPartial = true;
      return;
    }
    if (count < MAX_SETTLING_TURNS) continue;
    if (count > MAX_SETTLING_TURNS * 2) throw new BoundReached('a loop that does not settle');
    // More turns could take it to any variable that the loop writes.
    const doubt = unknownValue('a loop that did not settle', TRAIT.bounded);
    const plain = written.filter((cell) => cell !== machine.assured && cell.value?.shapes.every(isPrimitive));
    for (const cell of [...learnt, ...plain]) heap.write(cell, join(cell.value ?? NOTHING, doubt));
  }
}

/** Far from any sink, only input is worth another turn. */
function decidesNothing({ root, frame, wiring }: Machine, learnt: readonly Cell[]): boolean {
  if (!root.isFar || wiring || frame.file.functionId(frame.index) !== root.functionId) return false;
  return !learnt.some(({ value }) => value && holdsInput([value], 2));
}

/** Joins the state after one more turn to the present one. `learnt` are the cells that another turn has to see. */
function addTurn(machine: Machine, turn: () => void, since: number): { learnt: Cell[]; written: Cell[] } {
  const { heap } = machine;
  const start = heap.checkpoint();
  turn();
  const values = machine.live ? heap.capture(start).values : new Map<Cell, undefined>();
  heap.undo(start);
  machine.live = true;
  const older: [Cell, Value | undefined][] = [];
  for (const [cell, value] of values) {
    if (cell.owner.birth >= start.time) heap.write(cell, value);
    else if (cell !== machine.assured && value !== cell.value) older.push([cell, value]);
  }
  const learnt: Cell[] = [];
  for (const [cell, value] of older) {
    const before = cell.value;
    if (!before && cell.owner.kind === 'scope') {
      // A variable of the loop's own is set before it is read, and reading any other unset one gives an unknown.
      heap.write(cell, cell.name.includes('#') ? value : joinStates(before, value));
      continue;
    }
    const isSummary = cell.name[0] === '\0';
    const after = before && value ? widen(before, value) : isSummary ? (before ?? value) : joinStates(before, value);
    const isNote = cell.name.startsWith(HISTORY) || cell.name.startsWith(LINKS) || TEMPORARY.test(cell.name);
    const isNews = after && !isNote && teaches(machine, before ?? NOTHING, after, since, 0);
    if (isNews) learnt.push(cell);
    if (after) forgetIdentity(after);
    heap.write(cell, after);
  }
  return { learnt, written: older.map(([cell]) => cell) };
}

function teaches(machine: Machine, before: Value, after: Value, since: number, depth: number): boolean {
  // Nothing can be cleared through a cell that is in doubt already.
  if (before.shapes.includes(OPAQUE) && before.marks.some(({ traits, clears }) => traits === TRAIT.bounded && !clears))
    return false;
  let isNews = !after.marks.every((mark) => before.marks.some((known) => covers(known, mark)));
  for (const shape of after.shapes) {
    if (before.shapes.includes(shape)) continue;
    if (isPrimitive(shape))
      isNews ||=
        shape === ABSENT ||
        !before.shapes.includes(OPAQUE) ||
        (depth === 0 && constantsBesideInput(after).includes(shape));
    else if (shape.kind === 'object' && shape.birth >= since) {
      // It stands for those that further turns would make.
      blend(machine.heap, shape);
      isNews =
        differs(
          machine,
          objectsOf(before).filter((other) => isAlike(other, shape)),
          shape,
          since,
          depth,
        ) || isNews;
    } else isNews ||= !before.shapes.some((other) => isAlike(other, shape) && !isOlder(shape, since));
  }
  return isNews;
}

/** Whether a new object holds what none of the earlier ones does. A constant that changed is forgotten. */
function differs(machine: Machine, earlier: HeapObject[], made: HeapObject, since: number, depth: number): boolean {
  let isNews = earlier.length === 0;
  for (const cell of depth < COMPARED_DEPTH ? (made.cells?.values() ?? []) : []) {
    if (!cell.value || cell.name.startsWith(HISTORY)) continue;
    const known = joinAll(earlier.map((object) => read(object, cell.name) ?? NOTHING));
    const both = known === NOTHING ? cell.value : widen(known, cell.value);
    if (!teaches(machine, known, both, since, depth + 1)) continue;
    isNews = true;
    if (both.shapes.includes(OPAQUE) && !cell.value.shapes.includes(OPAQUE))
      machine.heap.write(cell, { ...cell.value, shapes: [...cell.value.shapes, OPAQUE] });
  }
  return isNews;
}

function isAlike(left: Shape, right: Shape): boolean {
  if (left.kind === 'object' && right.kind === 'object')
    return left.form === right.form && left.class?.name === right.class?.name && left.symbol === right.symbol;
  if (left.kind === 'function' && right.kind === 'function') return left.ir === right.ir;
  return left.kind === right.kind;
}

function isOlder(shape: Shape, since: number): boolean {
  if (shape.kind === 'address') return shape.cell.owner.birth < since;
  return shape.kind === 'object' && shape.birth < since;
}

/** A piece of known input is no news. */
function covers(known: Mark, mark: Mark): boolean {
  if (known.origin !== mark.origin || known.clears & ~mark.clears) return false;
  if (mark.origin === 'unknown') return !(known.traits & ~mark.traits);
  return !(known.traits & ~mark.traits) && plainKey(mark.key).startsWith(plainKey(known.key));
}
