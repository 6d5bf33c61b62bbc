// What a loop, a spread or a destructuring takes from a value.

import { callValue } from '../calls/dispatch.js';
import { callHook } from '../calls/hooks.js';
import type { Machine } from '../state/machine.js';
import {
  addContent,
  deepMarks,
  elementOf,
  isContainer,
  keyOf,
  knownItems,
  listValue,
  newList,
} from '../values/containers.js';
import { joinMarks } from '../values/marks.js';
import {
  join,
  joinAll,
  NOTHING,
  NULL,
  objectsOf,
  opaque,
  type Shape,
  SOME_CONSTANT,
  shaped,
  unknownMark,
  type Value,
} from '../values/values.js';
import { usable } from './members.js';

const isOwnIterator = (shape: Shape): boolean =>
  shape.kind === 'function' || (shape.kind === 'object' && shape.form === 'instance');

/** The value, with lists in place of the project's own iterables. */
export function iterable(machine: Machine, value: Value): Value {
  const { hooks } = machine.frame.file.language.semantics;
  const iterator = callHook(machine, value, hooks?.iterate, [], (rest) => rest);
  if (!iterator.shapes.some(isOwnIterator)) return iterator;
  return joinAll(
    iterator.shapes.map((shape) => {
      const one = shaped(shape, iterator.marks);
      if (shape.kind === 'function') return yieldedBy(machine, one);
      if (!isOwnIterator(shape)) return one;
      // Its methods are not followed, and may give anything that it holds.
      const held = joinAll(
        objectsOf(elementOf(machine, one))
          .filter(isContainer)
          .map((inner) => shaped(inner)),
      );
      const any = opaque(joinMarks(deepMarks(one, 2), [unknownMark('an iterator of the project')]));
      return listValue(machine, [], joinAll([elementOf(machine, one), elementOf(machine, held), any]));
    }),
  );
}

/** Go's iterators call a function for each item. */
function yieldedBy(machine: Machine, iterator: Value): Value {
  const items = newList(machine, [], NOTHING);
  items.unordered = true;
  const take = shaped({
    kind: 'native',
    run({ args }) {
      addContent(machine, items, joinAll([NULL, ...args]));
      return SOME_CONSTANT;
    },
  });
  machine.maybe(() => callValue(machine, iterator, machine.call('', [take])));
  return shaped(items, deepMarks(elementOf(machine, shaped(items))));
}

/** Any one item. With `keysOfMaps`, a map gives its keys. */
export function itemOf(machine: Machine, over: Value, keysOfMaps: boolean): Value {
  const isMap = (shape: Shape): boolean => shape.kind === 'object' && shape.form === 'map';
  if (!over.shapes.some(isMap)) return elementOf(machine, over);
  const [maps, others] = [over.shapes.filter(isMap), over.shapes.filter((shape) => !isMap(shape))];
  const fromMaps = (keysOfMaps ? keyOf : (value: Value) => elementOf(machine, value))({ ...over, shapes: maps });
  return join(fromMaps, others.length > 0 ? elementOf(machine, { ...over, shapes: others }) : NOTHING);
}

/** The items that spreading the value gives: in order if they are known, and otherwise any one of them. */
export function spread(machine: Machine, given: Value): { items: Value[]; rest?: Value } {
  const value = iterable(machine, usable(given));
  const items = knownItems(value);
  const isStore = items?.length === 0 && objectsOf(value).some((list) => machine.heap.isShared(list));
  if (items && !(isStore && !machine.wiring)) return { items };
  const { mapItems } = machine.frame.file.language.semantics;
  const item = itemOf(machine, value, mapItems === 'keys');
  if (mapItems !== 'pairs' || !objectsOf(value).some(({ form }) => form === 'map')) return { items: [], rest: item };
  return { items: [], rest: join(listValue(machine, [keyOf(value), item]), value.shapes.length > 1 ? item : NOTHING) };
}
