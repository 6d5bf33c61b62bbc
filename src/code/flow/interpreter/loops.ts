// A loop is run turn by turn while its condition is known, and then until its state stops changing.
import type { EachStatement, Expr, LoopStatement } from '../../ir/ir.js';
import { MAX_UNROLLED_TURNS } from '../../limits.js';
import type { Machine, Target } from '../state/machine.js';
import { settle } from '../state/settling.js';
import { entriesOf, isOrdered, keyOf, knownItems, listValue, namedKey } from '../values/containers.js';
import { type Assurance, either, factsWhen, NO_ASSURANCES } from '../values/facts.js';
import { oneOf } from '../values/identity.js';
import { newSerial } from '../values/keys.js';
import { constantValue, isConstant, join, NOTHING, objectsOf, TRUE, type Value } from '../values/values.js';
import { evaluate } from './expressions.js';
import { assume, believe, ofEveryItem } from './guards.js';
import { itemOf, iterable } from './iterables.js';
import { usable } from './members.js';
import { execute } from './statements.js';

export { settle };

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

export function runLoop(machine: Machine, statement: LoopStatement): void {
  const { test, body, update, bodyFirst, label, hidden } = statement;
  withJumps(machine, 'break', label, !hidden, (exit) => {
    const turn = (): void => {
      withJumps(machine, 'continue', label, !hidden, () => execute(machine, body));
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

export function runEach(machine: Machine, statement: EachStatement): void {
  const { value: valueName, key: keyName, body, label, keysOfMaps, keysOfContainers } = statement;
  const given = usable(evaluate(machine, statement.over));
  const over = valueName ? iterable(machine, given) : given;
  const objects = objectsOf(given);
  const isContainer = objects.length > 0 && objects.every(({ form, unordered }) => form !== 'library' && !unordered);
  const { mapItems, prototypes } = machine.frame.file.language.semantics;
  const takesPairs = !keyName && mapItems === 'pairs';
  const taken = (item: Value, key: Value): Value => {
    if (keysOfContainers) return isContainer ? key : join(item, key);
    if (!takesPairs || !objectsOf(over).some(({ form }) => form === 'map')) return item;
    return join(listValue(machine, [key, item]), over.shapes.length > 1 ? item : NOTHING);
  };
  withJumps(machine, 'break', label, true, () => {
    forEachEntry(machine, over, keysOfMaps === true, (item, key) => {
      const { scope } = machine.frame;
      if (valueName) machine.heap.set(scope, valueName, taken(item, key));
      if (keyName) machine.heap.set(scope, keyName, prototypes ? asName(key) : key);
      withJumps(machine, 'continue', label, true, () => execute(machine, body));
    });
  });
}

/** JavaScript gives a list's positions as texts. */
function asName(key: Value): Value {
  const shapes = key.shapes.flatMap((shape) =>
    isConstant(shape) && typeof shape.value === 'number' ? constantValue(String(shape.value)).shapes : shape,
  );
  return { ...key, shapes };
}

type Entry = [item: Value, key: Value];

/**
 * Runs a turn for each entry that is known, or for any number of entries that stand for them all. A turn may change the
 * container, and languages differ on whether the loop sees that, so it gets both the old entries and the new.
 */
export function forEachEntry(
  machine: Machine,
  over: Value,
  keysOfMaps: boolean,
  turn: (item: Value, key: Value, serial?: string) => void,
): void {
  const first = knownEntries(machine, over, keysOfMaps);
  const [firstItem, firstKey] = [itemOf(machine, over, keysOfMaps), keyOf(over)];
  const mayUnroll = unrolling(machine);
  if (first && mayUnroll(first.length - 1)) {
    if (first.length > 1 && !isOrdered(machine, over)) {
      const turnOf = ([item, key]: Entry): Value => {
        turn(item, key);
        return NOTHING;
      };
      settle(machine, () => machine.branch(first, turnOf));
      if (!machine.live || areSame(first, knownEntries(machine, over, keysOfMaps))) return;
    } else {
      for (let done = 0; mayUnroll(done - 1); done++) {
        const now = done === 0 ? first : knownEntries(machine, over, keysOfMaps);
        if (now?.length !== first.length) break;
        const [before, after] = [first[done], now[done]];
        if (!before || !after) return;
        turn(join(before[0], after[0]), join(before[1], after[1]));
      }
    }
  }
  if (firstItem === NOTHING) return;
  let proven: readonly Assurance[] | undefined;
  settle(machine, () => {
    const serial = newSerial();
    const [item, key] = [join(firstItem, itemOf(machine, over, keysOfMaps)), join(firstKey, keyOf(over))];
    turn(oneOf(item, serial), oneOf(key, serial), serial);
    if (!machine.live) return;
    const passed = ofEveryItem(factsWhen(machine.assured.value ?? TRUE, true), serial);
    proven = proven ? either(proven, passed) : passed;
  });
  if (machine.live) believe(machine, proven ?? NO_ASSURANCES);
}

function areSame(left: Entry[], right: Entry[] | undefined): boolean {
  return right?.length === left.length && left.every(([item], index) => join(item, right[index]?.[0] ?? item) === item);
}

function knownEntries(machine: Machine, over: Value, keysOfMaps: boolean): Entry[] | undefined {
  const entries = entriesOf(machine, over);
  if (entries) return entries.map(([name, item]) => [keysOfMaps ? namedKey(name) : item, namedKey(name)]);
  const items = knownItems(over);
  const isStore = items?.length === 0 && objectsOf(over).some((list) => machine.heap.isShared(list));
  return isStore ? undefined : items?.map((item, index) => [item, constantValue(index)]);
}
