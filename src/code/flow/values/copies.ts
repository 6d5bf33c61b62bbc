// Copies of containers, and the values that are copied whenever they are assigned: structs, and PHP's arrays.
import { MAX_COPIED_CELLS } from '../../limits.js';
import { blend, type HeapObject } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { addContent, isContainer, isSharedStore, SIZE } from './containers.js';
import { isPrimitive, objectsOf, type Shape, SOME_CONSTANT, unknownValue, type Value } from './values.js';

const POINTED = '\0pointed';

/** Copies the value's objects, and those inside them that `goesInto` picks. */
export function copyOf(machine: Machine, value: Value, goesInto: (inner: HeapObject) => boolean): Value {
  return copied(machine, value, { goesInto, made: new Map(), cellsLeft: MAX_COPIED_CELLS }, () => true);
}

interface Copying {
  goesInto(inner: HeapObject): boolean;
  made: Map<HeapObject, HeapObject>;
  cellsLeft: number;
}

function copied(machine: Machine, value: Value, copying: Copying, wanted: Copying['goesInto']): Value {
  if (!objectsOf(value).some(wanted)) return value;
  const copy = (shape: Shape): Shape =>
    shape.kind === 'object' && wanted(shape) ? copyObject(machine, shape, copying) : shape;
  return { ...value, shapes: value.shapes.map(copy) };
}

function copyObject(machine: Machine, object: HeapObject, copying: Copying): HeapObject {
  const { heap } = machine;
  const known = copying.made.get(object);
  if (known) return known;
  copying.cellsLeft -= object.cells?.size ?? 0;
  if (copying.cellsLeft < 0) {
    share(machine, object, copying.goesInto, 2);
    return object;
  }
  const copy = heap.object(object.form, object.symbol);
  const { made, madeBy, parent, open, byValue, unordered, prototype } = object;
  Object.assign(copy, { class: object.class, made, madeBy, parent, open, byValue, unordered, prototype });
  copying.made.set(object, copy);
  for (const { name, value } of object.cells?.values() ?? [])
    if (value) heap.set(copy, name, copied(machine, value, copying, copying.goesInto));
  if (!machine.wiring && isSharedStore(machine, object)) {
    addContent(machine, copy, unknownValue('a container that requests share'));
    if (copy.form === 'list') heap.set(copy, SIZE, SOME_CONSTANT);
  }
  return copy;
}

/** Lets one object stand for itself and its copies. */
function share(machine: Machine, object: HeapObject, goesInto: Copying['goesInto'], depth: number): void {
  blend(machine.heap, object);
  for (const { value } of depth > 0 ? (object.cells?.values() ?? []) : [])
    for (const inner of objectsOf(value).filter(goesInto)) share(machine, inner, goesInto, depth - 1);
}

export function shareAll(machine: Machine, value: Value): void {
  for (const object of objectsOf(value)) share(machine, object, (inner) => inner.form !== 'library', 2);
}

/** Says that pointers to the object look like the object itself. */
export function pointAt(machine: Machine, object: HeapObject): void {
  if (!object.memo?.has(POINTED)) machine.heap.remember(object, POINTED, true);
}

export function isByValue(machine: Machine, object: HeapObject): boolean {
  if (object.memo?.has(POINTED)) return false;
  if (machine.frame.file.language.semantics.valueArrays) return isContainer(object);
  return object.byValue || object.class?.parts[0]?.ir.byValue === true;
}

/** The value as an assignment, a call or a container takes it. */
export function stored(machine: Machine, value: Value): Value {
  if (value.shapes.every(isPrimitive)) return value;
  // Whether this is the struct or a pointer to it can no longer be told.
  for (const object of objectsOf(value))
    if (object.byValue && object.memo?.has(POINTED)) share(machine, object, (inner) => inner.byValue, 2);
  const byValue = (object: HeapObject): boolean => isByValue(machine, object);
  // The request's own arrays are a library's names.
  const isGlobalArray = (object: HeapObject): boolean =>
    object.path !== undefined && value.marks.length > 0 && machine.frame.file.language.semantics.valueArrays === true;
  const copying = { goesInto: byValue, made: new Map(), cellsLeft: MAX_COPIED_CELLS };
  return copied(machine, value, copying, (object) => byValue(object) || isGlobalArray(object));
}
