// Code that does not run where it is called: generators, coroutines and lazy iterations. It is run at once, as far as
// any point, and again whenever something that it can see has changed.

import type { Machine } from '../state/machine.js';
import { addContent, elementOf, forgetOrder } from '../values/containers.js';
import type { Closure, Value } from '../values/values.js';
import { NOTHING, objectsOf, unknownValue } from '../values/values.js';
import { catching } from './callbacks.js';
import { listen } from './listeners.js';

const LAZY = '\0lazy';

/** Runs `work`, and continues from every state that the older cells had on the way, the first included. */
export function inAnyPart(machine: Machine, work: () => Value): Value {
  const { heap } = machine;
  const start = heap.checkpoint();
  let result = NOTHING;
  const anyState = heap.watch(start, () => {
    result = catching(machine, work);
  });
  for (const cell of anyState.values.keys()) if (cell.owner.birth >= start.time) anyState.values.set(cell, cell.value);
  heap.undo(start);
  heap.merge([anyState]);
  machine.live = true;
  return result;
}

/** A call of a generator, or of a coroutine that is not awaited. `run` gives what the generator yields, as a list. */
export function callDeferred(machine: Machine, closure: Closure, operands: Value[], run: () => Value): Value {
  const since = machine.heap.checkpoint();
  const first = inAnyPart(machine, run);
  const [yields] = closure.ir.generator ? objectsOf(first) : [];
  const again = (): Value => {
    const next = inAnyPart(machine, run);
    if (yields) addContent(machine, yields, elementOf(machine, next));
    return next;
  };
  listen(machine, closure, again, { operands, since, fills: yields });
  return first === NOTHING ? unknownValue('a task that failed') : first;
}

/**
 * Says that the list is worked out from `source` only when it is read. That matters only once it is kept in a variable:
 * then `refresh` gives its items again whenever the source, or what the callback sees, has changed.
 */
export function makeLazy(machine: Machine, list: Value, source: Value, refresh: () => Value, callback?: Value): Value {
  const [object] = machine.wiring ? [] : objectsOf(list);
  if (object?.form !== 'list' || source.shapes.includes(object)) return list;
  const start = (): void => {
    keepLazy(source);
    const closure = callback?.shapes.find((shape) => shape.kind === 'function');
    const run = (): Value => {
      forgetOrder(machine, object, refresh());
      return NOTHING;
    };
    listen(machine, closure, run, { operands: [source], fills: object });
  };
  machine.heap.remember(object, LAZY, start);
  return list;
}

export function keepLazy(value: Value): void {
  for (const shape of value.shapes) {
    const start = shape.kind === 'object' ? (shape.memo?.get(LAZY) as (() => void) | undefined) : undefined;
    if (start && shape.kind === 'object' && shape.memo?.delete(LAZY)) start();
  }
}
