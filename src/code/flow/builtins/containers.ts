// Making and reading containers.

import type { Call } from '../calls/call.js';
import { makeLazy } from '../calls/deferred.js';
import { callValue } from '../calls/dispatch.js';
import { callHook } from '../calls/hooks.js';
import { copyFields } from '../interpreter/expressions.js';
import { spread } from '../interpreter/iterables.js';
import { itemAt, readIndex, readMember, usable } from '../interpreter/members.js';
import { type HeapObject, read } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { settle } from '../state/settling.js';
import {
  addContent,
  deepMarks,
  elementOf,
  entriesOf,
  forgetOrder,
  isOrdered,
  keyOf,
  knownItems,
  listValue,
  namedKey,
  newList,
  REST,
  SHUFFLED,
  SIZE,
  SPARE,
  sizeOf,
} from '../values/containers.js';
import { copyOf, isByValue } from '../values/copies.js';
import { oneOf, stepOfMethod } from '../values/identity.js';
import { link } from '../values/links.js';
import { anyPartOf, derived, startOf, TRAIT, withTraits } from '../values/marks.js';
import {
  addMarks,
  constantOf,
  constantValue,
  isConstant,
  isNull,
  isPrimitive,
  isText,
  join,
  joinAll,
  NOTHING,
  NULL,
  objectsOf,
  opaque,
  pieceOf,
  SOME_CONSTANT,
  shaped,
  textOf,
  unknownValue,
  type Value,
} from '../values/values.js';
import { writeIndex } from '../values/writes.js';
import type { Implementation } from './run.js';

export function isContainer(value: Value): boolean {
  return value.shapes.length > 0 && value.shapes.every((shape) => shape.kind === 'object' && shape.form !== 'library');
}

export function listsOf(value: Value): HeapObject[] {
  return objectsOf(value).filter(({ form }) => form === 'list');
}

function operands(receiver: Value, call: Call): Value[] {
  return call.receiver ? [receiver, ...call.args] : [];
}

export function anyItem(machine: Machine, source: Value): Value {
  const { items, rest } = spread(machine, source);
  return joinAll([...items, rest ?? NOTHING]);
}

function copyOfList(machine: Machine, source: Value): Value {
  const { items, rest } = spread(machine, source);
  return listValue(machine, items, rest);
}

/** Adds the entries of a map, or of a list of pairs. */
export function addEntries(machine: Machine, target: HeapObject, source: Value): void {
  const pairs = listsOf(source).length > 0 && target.form !== 'list';
  if (!pairs || source.shapes.length > 1) copyFields(machine, target, source);
  if (!pairs) return;
  const add = (pair: Value): Value => {
    writeIndex(machine, shaped(target), itemAt(machine, usable(pair), 0), itemAt(machine, usable(pair), 1));
    return NOTHING;
  };
  const items = knownItems(source);
  for (const pair of items ?? []) add(pair);
  if (!items) machine.maybe(() => add(elementOf(machine, source)));
}

function newMap(machine: Machine, sources: Value[], call: Call): Value {
  const map = machine.heap.object('map');
  for (const source of sources) addEntries(machine, map, source);
  for (const [name, value] of call.named) machine.heap.set(map, name, value);
  if (call.rest) addContent(machine, map, call.rest);
  return shaped(map);
}

function isCallback({ shapes }: Value): boolean {
  return shapes.some(({ kind }) => kind === 'function' || kind === 'native');
}

/** A size, a flag or a comparison among a constructor's arguments is not content. */
function isContent(value: Value): boolean {
  if (value.marks.length > 0) return !value.marks.every(({ traits }) => traits & TRAIT.number);
  return !isCallback(value) && !value.shapes.every((shape) => isConstant(shape) && !isText(shape));
}

/** Calls each function among the arguments any number of times with items, and gives all that they return. */
export function callWithItems(machine: Machine, { args, named }: Call, item: Value): Value {
  let results = NOTHING;
  for (const callback of [...args, ...named.values()].filter(isCallback)) {
    const given = item === NOTHING ? SOME_CONSTANT : item;
    settle(machine, () => {
      results = join(results, callValue(machine, callback, machine.call('', [given, join(given, SOME_CONSTANT)])));
    });
  }
  return results;
}

/** The values, and the items of those that are containers. */
export function withItems(machine: Machine, values: readonly Value[]): Value {
  const data = values.filter((value) => !isCallback(value));
  const lists = data.filter((value) => objectsOf(value).some(({ form }) => form !== 'instance'));
  return joinAll([...data, ...lists.map((value) => anyItem(machine, value))]);
}

const mixed: Implementation = (machine, receiver, args, call) => {
  const item = call.receiver ? anyItem(machine, receiver) : NOTHING;
  const inner = joinAll(listsOf(item).map((list) => elementOf(machine, shaped(list))));
  const others = withItems(machine, [...args, ...call.named.values(), ...(call.rest ? [call.rest] : [])]);
  const content = joinAll([item, inner, others]);
  const whole = receiver.shapes.some(isPrimitive) ? receiver : NOTHING;
  return listValue(machine, [], joinAll([content, whole, callWithItems(machine, call, content), NULL]));
};

export const getting: Implementation = (machine, receiver, [key, fallback], call) => {
  const stored = objectsOf(receiver).some(
    (object) => object.form === 'library' && read(object, String(constantOf(key))),
  );
  const position = constantOf(key);
  const isCharacter = textOf(receiver) !== undefined && typeof position === 'number' && position >= 0;
  if (!isContainer(receiver) && !stored && !isCharacter && call.syntax) return undefined;
  if (!key) return join(oneOf(elementOf(machine, receiver)), listsOf(receiver).length > 0 ? NOTHING : NULL);
  const found = readIndex(machine, receiver, key);
  const given = fallback ?? call.named.get('default');
  if (!given) return found;
  const shapes = found.shapes.filter((shape) => !isNull(shape));
  const certain =
    shapes.length === found.shapes.length &&
    isContainer(receiver) &&
    position !== undefined &&
    !found.shapes.some(({ kind }) => kind === 'opaque' && found.marks.some(({ origin }) => origin === 'unknown')) &&
    !objectsOf(receiver).some((object) => read(object, REST));
  if (certain) return found;
  // An entry that holds null gives null, and not the default.
  const holdsNull = objectsOf(receiver).some((object) => read(object, String(position))?.shapes.some(isNull));
  return joinAll([shapes.length > 0 ? { shapes, marks: found.marks } : NOTHING, given, holdsNull ? NULL : NOTHING]);
};

function at(position: number): Implementation {
  return (machine, receiver, args, call) => {
    if (args.length > 0 || !(isContainer(receiver) || !call.syntax)) return undefined;
    const isKnown = knownItems(receiver) || objectsOf(receiver).length === 0;
    return isKnown
      ? itemAt(machine, receiver, position)
      : join(pieceOf(anyItem(machine, receiver), String(position)), NULL);
  };
}

/** For operations that make sense on input of unknown structure too, but not on a library's own objects. */
export function onData(implementation: Implementation): Implementation {
  return (machine, receiver, args, call) =>
    isContainer(receiver) || args.length === 0 || !call.syntax
      ? implementation(machine, receiver, args, call)
      : undefined;
}

const slice: Implementation = (machine, receiver, args) => {
  const [start, end] = args.map((argument) => constantOf(argument));
  const known = args.every((argument) => typeof constantOf(argument) === 'number' || constantOf(argument) === null);
  const bounds = [(start ?? 0) as number, (end ?? undefined) as number | undefined] as const;
  const [items, text] = [knownItems(receiver), textOf(receiver)];
  if (known && items) return listValue(machine, items.slice(...bounds));
  if (known && text !== undefined) return constantValue(text.slice(...bounds));
  if (listsOf(receiver).length > 0) return listValue(machine, [], elementOf(machine, receiver));
  // Only the whole text, or all but its two ends, stands for the text in a guard.
  const marks = start === 0 || start === null ? startOf(deepMarks(receiver)) : anyPartOf(deepMarks(receiver));
  return opaque(start === 1 && end === -1 ? marks : derived(marks, stepOfMethod({ name: 'slice', args })));
};

export const CONTAINER_OPERATIONS = {
  new_list: (machine, receiver, args, call) => {
    if (args.length + call.named.size > 0 || call.rest) return mixed(machine, receiver, args, call);
    if (call.receiver && (isContent(receiver) || isCallback(receiver))) return copyOfList(machine, receiver);
    // A number is a capacity where types are declared, and otherwise a length.
    const isEmpty = !call.receiver || machine.frame.file.language.semantics.declaredTypes;
    return listValue(machine, [], isEmpty ? undefined : SOME_CONSTANT);
  },
  new_set: (machine, receiver, _args, call) => {
    const sources = operands(receiver, call).filter(isContent);
    const [only] = sources;
    // Start-up reads the methods and the roles of routes from sets as they are written.
    if (machine.wiring && only && knownItems(only)?.length) return copyOfList(machine, only);
    const items = joinAll([...sources.map((source) => anyItem(machine, source)), call.rest ?? NOTHING]);
    const set = newList(machine, [], items === NOTHING ? undefined : items);
    set.unordered = true;
    machine.heap.set(set, SIZE, SOME_CONSTANT);
    return shaped(set);
  },
  new_map: (machine, receiver, _args, call) => newMap(machine, operands(receiver, call).filter(isContent), call),
  // One list alone may be the item, or be the arguments, as where Java takes any number of them.
  list_of: (machine, receiver, args, call) => {
    if (args.length > 0 || listsOf(receiver).length === 0 || call.rest) {
      const isSpread = call.receiver === call.rest;
      return listValue(machine, isSpread ? [] : operands(receiver, call), call.rest);
    }
    if (machine.wiring) return copyOfList(machine, receiver);
    return join(receiver, listValue(machine, [receiver]));
  },
  map_of: (machine, receiver, _args, call) => {
    const map = newMap(machine, [], call);
    const values = operands(receiver, call);
    for (let index = 0; index + 1 < values.length; index += 2)
      writeIndex(machine, map, values[index] as Value, values[index + 1] as Value);
    return map;
  },
  mixed,
  some_items: (machine, receiver, _args, call) => {
    const item = anyItem(machine, receiver);
    callWithItems(machine, call, item);
    return makeLazy(machine, listValue(machine, [], item), receiver, () => anyItem(machine, receiver));
  },
  rearranged: (machine, receiver, args, call) => {
    if (listsOf(receiver).length === 0) return copyOf(machine, receiver, () => false);
    return machine.wiring ? receiver : mixed(machine, receiver, args, call);
  },
  to_map: (machine, receiver, _args, call) =>
    listsOf(receiver).length > 0 ? newMap(machine, [receiver], call) : receiver,
  to_list: (machine, receiver) =>
    receiver.shapes.some(isText) || receiver.shapes.some(isConstant)
      ? listValue(machine, [], join(receiver, elementOf(machine, receiver)))
      : receiver,
  fields: (machine, receiver) => {
    const instances = objectsOf(receiver).filter(({ form }) => form === 'instance');
    if (instances.length === 0) return receiver;
    const map = machine.heap.object('map');
    copyFields(machine, map, receiver);
    machine.heap.set(map, SHUFFLED, NULL);
    for (const instance of instances) {
      link(machine, map, instance);
      link(machine, instance, map);
    }
    return shaped(map);
  },
  items: (machine, receiver, _args, call) =>
    objectsOf(receiver).some(({ form }) => form === 'map' || form === 'instance')
      ? copyOfList(machine, receiver)
      : (call.receiver ?? receiver),
  copy: (machine, receiver, [into]) => {
    for (const list of listsOf(into ?? NULL)) forgetOrder(machine, list, elementOf(machine, receiver));
    return copyOf(machine, receiver, (inner) => isByValue(machine, inner));
  },
  deep_copy: (machine, receiver) => copyOf(machine, receiver, ({ form }) => form !== 'library'),
  view: (machine, receiver, args, call) => {
    const part = slice(machine, receiver, args, call);
    const [view] = machine.wiring || !part ? [] : listsOf(part);
    if (!view) return part;
    // A slice may reach past the end of the one that it is taken from.
    const end = constantOf(args[1]);
    if (typeof end === 'number' && end > (knownItems(receiver)?.length ?? 0))
      forgetOrder(machine, view, unknownValue("a slice's spare room"));
    machine.heap.set(view, SPARE, NULL);
    for (const list of listsOf(receiver)) {
      link(machine, view, list);
      link(machine, list, view);
    }
    return receiver.marks.length > 0 ? addMarks(part ?? NULL, receiver.marks) : part;
  },

  get: getting,
  pick: (machine, receiver, args, { named, rest }) => {
    const names = [...args.map(textOf), ...named.keys()];
    if (rest || names.length === 0 || !names.every((name) => name !== undefined)) return undefined;
    const map = machine.heap.object('map');
    for (const name of names) machine.heap.set(map, name, readMember(machine, receiver, name));
    return shaped(map);
  },
  element: (machine, receiver, args, call) => {
    const isMethod = call.syntax?.callee.kind === 'member' && objectsOf(call.receiver).some(({ symbol }) => symbol);
    if (isMethod && args.length > 0) return undefined;
    const element = oneOf(anyItem(machine, receiver));
    callWithItems(machine, call, element);
    // There may be none, which gives null or a default.
    return joinAll([element, ...[...args, ...call.named.values()].filter((value) => !isCallback(value)), NULL]);
  },
  first: at(0),
  last: at(-1),
  slice: (machine, receiver, args, call) =>
    callHook(
      machine,
      receiver,
      machine.frame.file.language.semantics.hooks?.getItem,
      [SOME_CONSTANT],
      (rest) => slice(machine, rest, args, call) ?? NOTHING,
    ),
  keys: onData((machine, receiver) => viewOfEntries(machine, receiver, (key) => key)),
  values: onData((machine, receiver) => viewOfEntries(machine, receiver, (_key, value) => value)),
  entries: onData((machine, receiver) =>
    viewOfEntries(machine, receiver, (key, value) => listValue(machine, [key, value])),
  ),
  length: (machine, receiver) => {
    const [list] = listsOf(receiver);
    const isOwn = list && receiver.shapes.length === 1 && !machine.heap.isShared(list);
    const size = textOf(receiver)?.length ?? (isOwn ? sizeOf(list) : undefined);
    if (size !== undefined) return constantValue(size);
    const doubts = receiver.marks.filter(({ origin }) => origin === 'unknown');
    return opaque(withTraits(derived(doubts, 'length'), TRAIT.number));
  },
} satisfies Record<string, Implementation>;

/** In several languages the list shows later changes to its map, and in Java the map can be changed through it. */
function viewOfEntries(machine: Machine, receiver: Value, make: (key: Value, value: Value) => Value): Value {
  const { lazyIterations, declaredTypes } = machine.frame.file.language.semantics;
  const view = listOfEntries(machine, receiver, make);
  if (!lazyIterations) return view;
  for (const map of declaredTypes ? objectsOf(receiver).filter(({ form }) => form === 'map') : []) {
    const pairs = listsOf(elementOf(machine, view)).filter(
      (pair) => !listsOf(elementOf(machine, receiver)).includes(pair),
    );
    for (const list of [...listsOf(view), ...pairs]) link(machine, list, map);
  }
  return makeLazy(machine, view, receiver, () => elementOf(machine, listOfEntries(machine, receiver, make)));
}

function listOfEntries(machine: Machine, receiver: Value, make: (key: Value, value: Value) => Value): Value {
  const { prototypes } = machine.frame.file.language.semantics;
  // JavaScript gives a list's keys as texts from some functions, and as numbers from others.
  const indexed = knownItems(receiver)?.map((item, index) =>
    make(prototypes ? SOME_CONSTANT : constantValue(index), item),
  );
  const made = indexed ?? entriesOf(machine, receiver)?.map(([name, value]) => make(namedKey(name), value));
  if (made?.length)
    return isOrdered(machine, receiver) ? listValue(machine, made) : listValue(machine, [], joinAll(made));
  const element = elementOf(machine, receiver);
  const isSet = listsOf(receiver).some(({ unordered }) => unordered);
  return listValue(machine, [], make(join(keyOf(receiver), isSet ? element : NOTHING), element));
}
