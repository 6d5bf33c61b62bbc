// Changing containers. An edit is exact on one list of known length. Of any other, only the order is forgotten.

import type { Call } from '../calls/call.js';
import { callHook } from '../calls/hooks.js';
import { spread } from '../interpreter/iterables.js';
import { readIndex } from '../interpreter/members.js';
import { type HeapObject, read, UNSET } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { storeThrough } from '../values/addresses.js';
import {
  addContent,
  deepMarksOfAll,
  elementOf,
  fieldsOf,
  forgetOrder,
  isContainer as isListOrMap,
  isOneObject,
  knownItems,
  newList,
  push,
  REMOVED,
  SIZE,
  SPARE,
  setItems,
  sizeOf,
} from '../values/containers.js';
import { stored } from '../values/copies.js';
import { oneOf } from '../values/identity.js';
import { link, linkedTo } from '../values/links.js';
import { changeSharedText, mayBeLibraryText } from '../values/shared-text.js';
import { concatenate } from '../values/text.js';
import {
  constantOf,
  constantsOf,
  isNull,
  isPrimitive,
  isText,
  join,
  joinAll,
  NOTHING,
  NULL,
  objectsOf,
  opaque,
  SOME_CONSTANT,
  shaped,
  unknownValue,
  type Value,
} from '../values/values.js';
import { writeIndex, writeMember } from '../values/writes.js';
import { assignInput } from './assigned-fields.js';
import { addEntries, callWithItems, getting, isContainer, listsOf, onData, withItems } from './containers.js';
import type { Implementation } from './run.js';

/** Applies an edit to the items of a list whose length is known, and otherwise forgets their order. */
function edit(
  machine: Machine,
  receiver: Value,
  change: (items: Value[]) => Value | undefined,
  added = NOTHING,
): Value {
  const items = isOneObject(receiver) ? knownItems(receiver) : undefined;
  const [only] = listsOf(receiver);
  const result = items && only ? change(items) : undefined;
  if (result && items && only) {
    setItems(machine, only, items);
    return result;
  }
  const any = oneOf(elementOf(machine, receiver));
  for (const object of objectsOf(receiver)) forgetOrder(machine, object, added);
  return join(any, NULL);
}

/** Makes a change to each object that the receiver may be, or leaves it out where another may have had it instead. */
function onEach(machine: Machine, receiver: Value, change: (object: HeapObject) => void): void {
  for (const object of objectsOf(receiver)) {
    const run = (): Value => {
      change(object);
      return NOTHING;
    };
    if (isOneObject(receiver)) run();
    else machine.maybe(run);
  }
}

function pushAll(machine: Machine, receiver: Value, items: readonly Value[], rest: Value | undefined): void {
  const kept = (value: Value): Value => machine.noted(stored(machine, value), () => 'added to a collection');
  for (const object of objectsOf(receiver)) {
    for (const item of items) push(machine, object, kept(item), receiver.shapes.length === 1);
    if (rest) push(machine, object, kept(rest), false);
  }
}

const pushing: Implementation = (machine, receiver, args, call) => {
  if (objectsOf(receiver).length === 0) return undefined;
  const hook = call.syntax ? undefined : machine.frame.file.language.semantics.hooks?.setItem;
  callHook(machine, receiver, hook, [NULL, ...args], (rest) => {
    pushAll(machine, rest, args, call.rest);
    return NOTHING;
  });
  return receiver;
};

const setting: Implementation = (machine, receiver, [key, value]) => {
  if (!key || !value || objectsOf(receiver).length === 0) return undefined;
  writeIndex(
    machine,
    receiver,
    key,
    machine.noted(stored(machine, value), () => 'stored under a key'),
  );
  return receiver;
};

function removeKey(machine: Machine, receiver: Value, key: Value): void {
  const name = constantOf(key);
  onEach(machine, receiver, (object) => {
    if (object.class) machine.heap.set(object, REMOVED, NULL);
    // A declared field with no cell would be read as holding its first value.
    if (name !== undefined)
      machine.heap.set(object, String(name), object.class && join(NULL, unknownValue('a field that was removed')));
    else for (const [other, field] of fieldsOf(object)) machine.heap.set(object, other, join(field, UNSET));
    if (object.form === 'list') machine.heap.set(object, SIZE, SOME_CONSTANT);
  });
}

function removing(machine: Machine, receiver: Value, args: Value[], call: Call, byIndex: boolean): Value | undefined {
  const [key] = args;
  if (!isContainer(receiver)) return call.syntax ? undefined : opaque(deepMarksOfAll([receiver]));
  if (!key) return edit(machine, receiver, () => undefined);
  if (listsOf(receiver).length === 0) {
    const removed = getting(machine, receiver, args, call);
    removeKey(machine, receiver, key);
    return removed;
  }
  const name = constantOf(key);
  if (byIndex && typeof name === 'number')
    return edit(machine, receiver, (items) => (items.at(name) ? items.splice(name, 1)[0] : undefined));
  // Languages differ on whether the first equal item goes, or all of them.
  const removed = edit(machine, receiver, (items) => {
    const isCertain = name !== undefined && items.every((item) => typeof constantOf(item) === typeof name);
    const [index, other] = items.flatMap((item, position) => (constantOf(item) === name ? [position] : []));
    return isCertain && index !== undefined && other === undefined ? items.splice(index, 1)[0] : undefined;
  });
  return join(removed, SOME_CONSTANT);
}

function mix(machine: Machine, receiver: Value, call: Call, added: Value[]): Value {
  const results = callWithItems(machine, call, elementOf(machine, receiver));
  edit(machine, receiver, () => undefined, joinAll([withItems(machine, added), added.length > 0 ? results : NOTHING]));
  return receiver;
}

/** Set on a slice that a longer one was made from, and that starts where that one does. */
const GROWN = '\0grown';

export const CHANGING_OPERATIONS = {
  push: pushing,
  unshift: (machine, receiver, args, call) => {
    if (objectsOf(receiver).length === 0) return undefined;
    const change = (items: Value[]): Value | undefined => (call.rest || !items.unshift(...args) ? undefined : NULL);
    edit(machine, receiver, change, joinAll([...args, call.rest ?? NOTHING]));
    return receiver;
  },
  insert: (machine, receiver, args, call) => {
    const [position, value, ...more] = args;
    if (!value || listsOf(receiver).length === 0)
      return isContainer(receiver) || !value ? pushing(machine, receiver, args, call) : undefined;
    const index = constantOf(position);
    const change = (items: Value[]): Value | undefined => {
      if (typeof index !== 'number' || index < 0 || index > items.length || call.rest) return undefined;
      const isBuilder = call.name === 'insert' && machine.frame.file.language.semantics.textIdentity;
      if (isBuilder && index > 0) return undefined;
      items.splice(index, 0, value, ...more);
      // Of Java's containers only a builder of text has `insert`, and that is kept as one piece.
      if (isBuilder) items.splice(0, items.length, concatenate(items));
      return NULL;
    };
    edit(machine, receiver, change, joinAll([value, ...more, call.rest ?? NOTHING]));
    return receiver;
  },
  pop: onData((machine, receiver, args, call) =>
    args.length > 0
      ? removing(machine, receiver, args, call, true)
      : edit(machine, receiver, (items) => items.pop() ?? NULL),
  ),
  shift: onData((machine, receiver) => edit(machine, receiver, (items) => items.shift() ?? NULL)),
  take: onData((machine, receiver) => edit(machine, receiver, () => undefined)),
  set: setting,
  exchange: (machine, receiver, args, call) => {
    const before = args[0] && isContainer(receiver) ? readIndex(machine, receiver, args[0]) : receiver;
    return setting(machine, receiver, args, call) && before;
  },
  set_default: (machine, receiver, [key, value = NULL], call) => {
    if (!key || !isContainer(receiver)) return undefined;
    const before = readIndex(machine, receiver, key);
    if (!before.shapes.some((shape) => isNull(shape) || shape.kind === 'opaque')) return before;
    const present = { ...before, shapes: before.shapes.filter((shape) => !isNull(shape)) };
    const after = present.shapes.length > 0 ? join(present, value) : value;
    setting(machine, receiver, [key, constantOf(key) === undefined ? value : after], call);
    return after;
  },
  remove: (machine, receiver, args, call) => removing(machine, receiver, args, call, true),
  discard: (machine, receiver, args, call) => removing(machine, receiver, args, call, false),
  unset: (machine, receiver, [key]) => {
    if (key) removeKey(machine, receiver, key);
    return SOME_CONSTANT;
  },
  clear: (machine, receiver) => {
    if (!objectsOf(receiver).some(({ form }) => form !== 'instance')) return undefined;
    onEach(machine, receiver, (object) => {
      if (object.form === 'list') setItems(machine, object, []);
      else for (const cell of object.cells?.values() ?? []) machine.heap.write(cell, undefined);
    });
    return receiver;
  },
  merge: (machine, receiver, args, call) => {
    const isOpen = !isContainer(receiver);
    if (isOpen && machine.frame.file.language.semantics.prototypes) assignInput(machine, receiver, args, call);
    if (isOpen && (call.syntax || objectsOf(receiver).length === 0))
      return call.syntax ? undefined : opaque(deepMarksOfAll([receiver, ...args]));
    const sources = [...args, ...(call.rest ? [join(call.rest, NULL)] : [])];
    for (const object of objectsOf(receiver)) {
      const one = isOneObject(receiver) ? shaped(object) : join(shaped(object), NULL);
      if (object.form !== 'list' || machine.frame.file.language.semantics.prototypes) continue;
      for (const { items, rest } of sources.map((source) => spread(machine, source)))
        pushAll(machine, one, items, rest);
    }
    onEach(machine, receiver, (object) => {
      if (object.form === 'list' && !machine.frame.file.language.semantics.prototypes) return;
      for (const source of sources) addEntries(machine, object, source);
      for (const [name, value] of call.named) writeMember(machine, shaped(object), name, value);
      if (call.rest && call.syntax?.args.some((argument) => argument.spread === 'fields'))
        addContent(machine, object, call.rest);
    });
    return receiver;
  },
  shuffle: (machine, receiver, args, call) => {
    if (objectsOf(receiver).length === 0 || (!isContainer(receiver) && args.length > 0))
      return args.length > 0 ? undefined : receiver;
    return mix(machine, receiver, call, args.slice(2));
  },
  mix: (machine, receiver, args, call) =>
    isContainer(receiver) || !call.syntax ? mix(machine, receiver, call, [...args, call.rest ?? NULL]) : undefined,
  appended: (machine, receiver, [added = NULL]) => {
    const { items, rest } = spread(machine, added);
    const own = receiver.shapes.every(isNull) ? [] : knownItems(receiver);
    const content = joinAll([...items, rest ?? NOTHING]);
    // A list whose order is lost already can stand for the longer one too, which lets a loop settle.
    const vague = own ? [] : listsOf(receiver).filter((list) => !machine.heap.isShared(list) && read(list, SPARE));
    if (vague.length > 0 && !machine.wiring) {
      const all = join(elementOf(machine, receiver), content);
      for (const list of vague) forgetOrder(machine, list, all);
      return { shapes: vague, marks: receiver.marks };
    }
    const roomy = machine.wiring ? [] : listsOf(receiver).filter((list) => read(list, SPARE));
    // Other slices of the same array may hold the places that this one grows into.
    for (const other of roomy.flatMap(linkedTo)) {
      const isShorter = (sizeOf(other) ?? Number.POSITIVE_INFINITY) < (own?.length ?? 0) && read(other, GROWN);
      if (!isShorter) forgetOrder(machine, other, content);
    }
    const list = own
      ? newList(machine, [...own, ...items], rest)
      : newList(machine, [], join(elementOf(machine, receiver), content));
    machine.heap.set(list, SPARE, NULL);
    for (const old of roomy) {
      machine.heap.set(old, GROWN, NULL);
      link(machine, old, list);
      link(machine, list, old);
    }
    return shaped(list);
  },
  in_place: (machine, receiver, [computed = NULL]) => {
    const containers = { ...receiver, shapes: receiver.shapes.filter(isListOrMap) };
    if (containers.shapes.length === 0) return computed;
    if (computed.shapes.every(isListOrMap) && isOneObject(receiver)) storeThrough(machine, receiver, computed);
    else for (const object of objectsOf(containers)) forgetOrder(machine, object, elementOf(machine, computed));
    return containers.shapes.length < receiver.shapes.length ? join(containers, computed) : receiver;
  },
  grow: (machine, receiver, args) => {
    const result = callHook(machine, receiver, '<<', args.slice(0, 1), (rest) => {
      const [objects, texts] = [objectsOf(rest), rest.shapes.filter(isPrimitive)];
      pushAll(machine, rest, args, undefined);
      if (texts.length === 0 && mayBeLibraryText(rest)) changeSharedText(machine, rest, concatenate(args));
      if (texts.length === 0) return rest;
      const joined = concatenate([{ shapes: texts, marks: rest.marks }, ...args]);
      // A number is shifted, and a number that is added to a text is a character's code.
      const isExact = texts.every(isText) && args.every(({ shapes }) => shapes.every(isText));
      const grown = isExact || !constantsOf(joined) ? joined : SOME_CONSTANT;
      changeSharedText(machine, rest, grown);
      return joinAll([grown, ...objects.map((object) => shaped(object, rest.marks))]);
    });
    return objectsOf(receiver).some((object) => object.class) ? join(receiver, result) : result;
  },
} satisfies Record<string, Implementation>;
