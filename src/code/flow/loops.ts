// A loop is run turn by turn while its condition is known, and then until its state stops changing.
import type { EachStatement, Expr, LoopStatement } from '../ir/ir.js';
import { MAX_SETTLING_TURNS, MAX_UNROLLED_TURNS } from '../limits.js';
import { HISTORY } from './conditions.js';
import { elementOf, fieldsOf, isSharedStore, KEYS, keyOf, knownItems, REST } from './containers.js';
import { evaluate } from './expressions.js';
import { assume } from './guards.js';
import { type Cell, read } from './heap.js';
import type { Machine, Target } from './machine.js';
import { isInput, TRAIT } from './marks.js';
import { usable } from './members.js';
import { execute } from './statements.js';
import { constantValue, isPrimitive, join, NOTHING, objectsOf, unknownValue, type Value, widen } from './values.js';

/** Steps after which a loop is no longer run turn by turn, so that nested loops do not multiply. */
const MAX_UNROLLED_STEPS = 1500;
/** Start-up code registers routes in loops, and each turn matters. */
const START_UP_FACTOR = 40;

export function withJumps(
  machine: Machine,
  kind: 'break' | 'continue',
  label: string | undefined,
  bare: boolean,
  run: (target: Target) => void,
): void {
  const { frame } = machine;
  const target = machine.target();
  frame.nesting++;
  frame.jumps.push({ kind, label, bare, target });
  run(target);
  frame.jumps.pop();
  frame.nesting--;
  machine.land(target);
}

function unrolling(machine: Machine): (turn: number) => boolean {
  const factor = machine.wiring ? START_UP_FACTOR : 1;
  const floor = machine.stepsLeft - MAX_UNROLLED_STEPS * factor;
  return (turn) => machine.live && turn < MAX_UNROLLED_TURNS * factor && machine.stepsLeft > floor;
}

export function runLoop(machine: Machine, { test, body, update, bodyFirst, label }: LoopStatement): void {
  withJumps(machine, 'break', label, true, (exit) => {
    const turn = (): void => {
      withJumps(machine, 'continue', label, true, () => execute(machine, body));
      execute(machine, update);
    };
    if (bodyFirst) turn();
    const mayUnroll = unrolling(machine);
    for (let count = 0; test.kind !== 'constant' && mayUnroll(count); count++) {
      const before = machine.heap.checkpoint();
      const truth = machine.truth(evaluate(machine, test));
      if (truth === false) return;
      if (truth === undefined) {
        machine.heap.undo(before);
        break;
      }
      turn();
    }
    settle(machine, () => {
      leaveUnless(machine, test, exit);
      turn();
    });
    // Constants that were still changing when the turns ran out must not keep the path in the loop for ever.
    if (test.kind === 'constant' && test.value) machine.live = false;
  });
}

function leaveUnless(machine: Machine, test: Expr, exit: Target): void {
  const value = evaluate(machine, test);
  const truth = machine.truth(value);
  if (truth !== true) machine.fork(exit);
  if (truth === false) machine.live = false;
  else assume(machine, value, true);
}

/** Repeats a turn until it adds nothing. The state is then that after any number of turns, none included. */
export function settle(machine: Machine, turn: () => void): void {
  for (let count = 1; machine.live; count++) {
    const { changed, spreading, written } = addTurn(machine, turn, count === 1);
    if (!changed) return;
    if (count < MAX_SETTLING_TURNS) continue;
    if (!spreading) return;
    // More turns could take it to any variable that the loop writes.
    const doubt = unknownValue('a loop that did not settle', TRAIT.bounded);
    for (const cell of written)
      if (cell.value?.shapes.every(isPrimitive)) machine.heap.write(cell, join(cell.value, doubt));
    addTurn(machine, turn, false);
    return;
  }
}

/** Joins the state after one more turn to the present one. `spreading` says that a constant has ceased to be one. */
function addTurn(machine: Machine, turn: () => void, isFirst: boolean) {
  const { heap } = machine;
  const start = heap.checkpoint();
  turn();
  const values = machine.live ? heap.capture(start).values : new Map<Cell, undefined>();
  heap.undo(start);
  machine.live = true;
  let [changed, spreading] = [false, false];
  for (const [cell, value] of values) {
    const before = cell.value;
    if (!value) continue;
    const isNew = !before || cell.owner.birth >= start.time;
    const after = isNew ? value : widen(before, value);
    changed ||= !isNew && after !== before && matters(cell, before, after, isFirst);
    spreading ||= !isNew && before.marks.length === 0 && after.marks.length > 0;
    heap.write(cell, after);
  }
  return { changed, spreading, written: values.keys() };
}

/** Each turn makes new objects and fills containers. That is no reason for another, unless input went in. */
function matters({ name }: Cell, before: Value, after: Value, isFirstTurn: boolean): boolean {
  if (name === REST || name === KEYS || name.startsWith(HISTORY))
    return after.marks.some((mark) => isInput(mark) && !before.marks.includes(mark));
  const addsPrimitive = after.shapes.some((shape) => isPrimitive(shape) && !before.shapes.includes(shape));
  return after.marks !== before.marks || addsPrimitive || (isFirstTurn && before.shapes.every(isPrimitive));
}

export function runEach(machine: Machine, statement: EachStatement): void {
  const { value: valueName, key: keyName, body, label } = statement;
  const over = usable(evaluate(machine, statement.over));
  withJumps(machine, 'break', label, true, () => {
    forEachEntry(machine, over, statement.keysOfMaps === true, (item, key) => {
      const { scope } = machine.frame;
      if (valueName) machine.heap.set(scope, valueName, item);
      if (keyName) machine.heap.set(scope, keyName, key);
      withJumps(machine, 'continue', label, true, () => execute(machine, body));
    });
  });
}

/** Runs a turn for each entry that is known, or for any number of entries that stand for them all. */
export function forEachEntry(
  machine: Machine,
  over: Value,
  keysOfMaps: boolean,
  turn: (item: Value, key: Value) => void,
): void {
  const entries = knownEntries(machine, over, keysOfMaps);
  const mayUnroll = unrolling(machine);
  let done = 0;
  for (const [item, key] of entries && mayUnroll(entries.length - 1) ? entries : []) {
    if (!mayUnroll(done)) break;
    turn(item, key);
    done++;
  }
  if (done === entries?.length) return;
  const key = keyOf(over);
  const isMap = objectsOf(over).some(({ form }) => form === 'map');
  const onlyMaps = over.shapes.every((shape) => shape.kind === 'object' && shape.form === 'map');
  const item = keysOfMaps && onlyMaps ? key : join(elementOf(machine, over), keysOfMaps && isMap ? key : NOTHING);
  if (item !== NOTHING || isMap) settle(machine, () => turn(item, key));
}

function knownEntries(machine: Machine, over: Value, keysOfMaps: boolean): [Value, Value][] | undefined {
  const [object] = objectsOf(over);
  if (!object || over.shapes.length > 1 || over.marks.length > 0 || isSharedStore(machine, object)) return undefined;
  if (object.form === 'list') return knownItems(over)?.map((item, index) => [item, constantValue(index)]);
  if (object.form !== 'map' || read(object, REST) || read(object, KEYS)) return undefined;
  return fieldsOf(object).map(([name, item]) => [keysOfMaps ? constantValue(name) : item, constantValue(name)]);
}
