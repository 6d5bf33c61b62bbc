import { SETTER } from '../../ir/ir.js';
import { callClosures } from '../calls/calls.js';
import { findField, findMethods, firstValue } from '../calls/classes.js';
import { callValue } from '../calls/dispatch.js';
import { callHook, hasHook } from '../calls/hooks.js';
import { embeddedWith, isTuple, keysIn, propertiesOf, usable } from '../interpreter/members.js';
import { assignToLibrary } from '../libraries/library.js';
import { inQuery, isIntoQuery } from '../libraries/query-parts.js';
import { applyType } from '../resolution/types.js';
import { type HeapObject, read } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { assignedOver } from './addresses.js';
import {
  addContent,
  fieldsOf,
  forgetOrder,
  holdsInput,
  isContainer,
  isOneObject,
  KEYS,
  NOT_TEXT,
  push,
  REMOVED,
  SHUFFLED,
  SIZE,
  sizeOf,
} from './containers.js';
import { isInput, TRAIT } from './marks.js';
import {
  constantValue,
  isNull,
  isPrimitive,
  join,
  NOTHING,
  NULL,
  objectsOf,
  pieceOf,
  type Shape,
  SOME_CONSTANT,
  shaped,
  unknownValue,
  type Value,
  withMarks,
} from './values.js';

export function writeMember(machine: Machine, holder: Value, name: string, value: Value): void {
  const target = usable(holder);
  if (target.shapes.length === 1 && isOneObject(target))
    writeShape(machine, target.shapes[0] as Shape, target, name, value);
  else {
    for (const shape of target.shapes)
      machine.maybe(() => {
        writeShape(machine, shape, shaped(shape, target.marks), name, value);
        return NOTHING;
      });
  }
}

function writeShape(machine: Machine, shape: Shape, self: Value, name: string, value: Value): void {
  const store = (owner: Parameters<typeof read>[0], stored = value): void =>
    machine.heap.set(owner, name, assignedOver(machine, read(owner, name), stored));
  if (shape.kind === 'class') {
    const setters = findMethods(machine, shape, `set ${name}`, self).filter(({ ir }) => ir.static);
    if (setters.length > 0) callClosures(machine, setters, machine.call(name, [value], self));
    else store(findField(machine, shape, name)?.owner.statics ?? shape.statics);
  } else if (shape.kind === 'function') store(propertiesOf(machine, shape));
  else if (shape.kind === 'module') store(shape.scope);
  else if (shape.kind !== 'object' || shape.form === 'library') {
    assignToLibrary(machine, shape.kind === 'object' ? shape : undefined, self, name, value);
    if (shape.kind === 'object') store(shape, isIntoQuery(self, name) ? withMarks(value, inQuery(value.marks)) : value);
  } else if (shape.class) {
    const embedded = embeddedWith(machine, shape, name);
    const setters = findMethods(machine, shape.class, `set ${name}`, shaped(shape));
    const found = findField(machine, shape.class, name);
    const type = found?.field.type && !value.shapes.every(isNull) ? firstType(machine, found) : undefined;
    const isStatic = found?.field.static && !found.part.file.language.semantics.runsModules;
    const hook = machine.frame.file.language.semantics.hooks?.setMissing;
    const storeField = (): Value => {
      store(isStatic ? found.owner.statics : shape, type ? applyType(machine, type, value) : value);
      return NOTHING;
    };
    if (embedded) writeMember(machine, embedded, name, value);
    else if (setters.length > 0) callClosures(machine, setters, machine.call(name, [value], self));
    else if ((found && !read(shape, REMOVED)) || !hasHook(machine, shape, hook) || machine.frame.ir.name === hook)
      storeField();
    else
      machine.branch([hook, undefined], (one) =>
        callHook(machine, self, one, [constantValue(name), value], storeField),
      );
  } else {
    const setter = read(shape, SETTER + name);
    if (setter) callValue(machine, setter, machine.call(name, [value], self));
    else if (isTuple(machine, shape, name)) addContent(machine, shape, value);
    else if (shape.form === 'list' && name === 'length' && machine.frame.file.language.semantics.prototypes)
      forgetOrder(machine, shape, NULL);
    else {
      // PHP's arrays start as lists and then take any key.
      if (shape.form === 'list' && !(Number(name) < (sizeOf(shape) ?? 0))) machine.heap.set(shape, SIZE, SOME_CONSTANT);
      if (shape.form === 'map' && isOutOfOrder(shape, name)) machine.heap.set(shape, SHUFFLED, NULL);
      // The number 1 and the text "1" share a cell, and in some maps are different keys.
      const twin = shape.form === 'map' && NOT_TEXT.test(name) ? read(shape, name) : undefined;
      store(shape, join(twin ?? NOTHING, value));
    }
  }
}

/** A cell keeps its place when its entry is removed, but an entry that comes back goes to the end. */
function isOutOfOrder({ cells }: HeapObject, name: string): boolean {
  const cell = cells?.get(name);
  if (!cells || !cell || cell.value) return false;
  const all = [...cells.values()];
  return all.slice(all.indexOf(cell)).some((later) => later.value && later.name[0] !== '\0');
}

/** Writes under a key that is not known. Only a key that input picks makes a finding of each field of an instance. */
export function addUnderAnyKey(machine: Machine, object: HeapObject, value: Value, key: Value): void {
  if (object.form === 'map' && key.marks.some(isInput)) addContent(machine, object, key, KEYS);
  addContent(machine, object, value);
  if (object.form === 'list') machine.heap.set(object, SIZE, SOME_CONSTANT);
  if (isContainer(object) || machine.wiring) return;
  const isPicked = key.marks.some(isInput) && object.form === 'instance';
  const traits = holdsInput([value], 2) ? TRAIT.lost : 0;
  const added = isPicked ? value : unknownValue('a field that is written under a computed name', traits);
  for (const [name, field] of fieldsOf(object))
    if (field.shapes.every((shape) => isPrimitive(shape) || isContainer(shape)))
      machine.heap.set(object, name, join(field, pieceOf(added, name)));
}

function firstType(machine: Machine, found: NonNullable<ReturnType<typeof findField>>): Value | undefined {
  const { field, owner, part } = found;
  const type = field.type;
  return (
    type &&
    machine.heap.once(owner.statics, `type ${field.name}`, NULL, () =>
      firstValue(machine, { field: { ...field, value: type, type: undefined }, owner, part }, NULL, false),
    )
  );
}

export function writeIndex(machine: Machine, holder: Value, key: Value, value: Value): void {
  const target = usable(holder);
  const keys = keysIn(target, key);
  const [only] = keys?.length === 1 ? keys : [];
  const { negativeIndexes, valueArrays } = machine.frame.file.language.semantics;
  const [list] = objectsOf(target);
  const size = list?.form === 'list' && isOneObject(target) ? sizeOf(list) : undefined;
  if (typeof only === 'number' && only < 0 && negativeIndexes && size !== undefined && size + only >= 0)
    writeMember(machine, target, String(size + only), value);
  else if (only !== undefined && !(typeof only === 'number' && only < 0)) {
    if (list && size === only) push(machine, list, value);
    else writeMember(machine, target, String(only), value);
  } else if (keys?.every((name) => typeof name === 'string')) {
    machine.branch(keys, (name) => {
      writeMember(machine, target, String(name), value);
      return NOTHING;
    });
  } else {
    for (const { scope } of target.shapes.filter((shape) => shape.kind === 'module'))
      for (const [name, held] of fieldsOf(scope))
        if (held.shapes.every(isPrimitive) && !name.startsWith('#')) machine.heap.set(scope, name, join(held, value));
    for (const object of objectsOf(target)) {
      addUnderAnyKey(machine, object, value, key);
      if (object.form !== 'list' || valueArrays) addContent(machine, object, key, KEYS);
    }
  }
}
