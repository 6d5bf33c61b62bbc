// Lists, maps and fields. Each constant key has a cell of its own; what lies under unknown keys shares one.
import { MAX_LISTED_ITEMS, MAX_OBJECT_DEPTH, MAX_SEARCHED_OBJECTS } from '../../limits.js';
import { HINDERED } from '../defences/defence.js';
import { type HeapObject, read, standsForMany, UNSET } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { changeMark, derived, isInput, joinMarks, type Mark, NO_MARKS, TRAIT } from './marks.js';
import {
  ABSENT,
  constantOf,
  constantValue,
  isPrimitive,
  join,
  joinAll,
  NOTHING,
  objectsOf,
  opaque,
  type Shape,
  SOME_CONSTANT,
  shaped,
  unknownMark,
  unknownValue,
  type Value,
  whereSet,
} from './values.js';

/** Cells that no key of the analysed code can name. */
export const REST = '\0rest';
export const KEYS = '\0keys';
export const SIZE = '\0size';
/** Set on a slice whose array may have room to spare, so that appending writes where another slice can see. */
export const SPARE = '\0spare';
/** Set on an instance that has lost a declared field. */
export const REMOVED = '\0removed';
/** Set on a map whose cells may not be in the order of its entries. */
export const SHUFFLED = '\0shuffled';
/** Set in an instance that a function which was not followed may have given more fields. */
export const UNFOLLOWED = '\0unfollowed';

export function newList(machine: Machine, items: readonly Value[], rest?: Value): HeapObject {
  const list = machine.heap.object('list');
  setItems(machine, list, items, rest);
  return list;
}

export function listValue(machine: Machine, items: readonly Value[], rest?: Value): Value {
  return shaped(newList(machine, items, rest));
}

/** Replaces a list's content. With `rest`, any number of such items follow. */
export function setItems(machine: Machine, list: HeapObject, items: readonly Value[], rest?: Value): void {
  const { heap } = machine;
  if (list.unordered && items.length > 0) {
    setItems(machine, list, [], joinAll([...items, rest ?? NOTHING]));
    return;
  }
  for (const cell of list.cells?.values() ?? []) heap.write(cell, undefined);
  for (const [index, item] of items.slice(0, MAX_LISTED_ITEMS).entries()) heap.set(list, String(index), item);
  const others = items.length > MAX_LISTED_ITEMS ? join(joinAll(items.slice(MAX_LISTED_ITEMS)), rest ?? NOTHING) : rest;
  if (others) heap.set(list, REST, others);
  heap.set(list, SIZE, others || list.unordered ? SOME_CONSTANT : constantValue(items.length));
}

export function sizeOf(list: HeapObject): number | undefined {
  const size = constantOf(read(list, SIZE));
  return typeof size === 'number' ? size : undefined;
}

/** A list's items in order, if their number is known. */
export function itemsOf(list: HeapObject): Value[] | undefined {
  const size = sizeOf(list);
  if (size === undefined) return undefined;
  const rest = read(list, REST) ?? NOTHING;
  return Array.from({ length: size }, (_, index) => join(whereSet(read(list, String(index)) ?? UNSET), rest));
}

/** The items of a value that is certainly one list of known length. */
export function knownItems(value: Value | undefined): Value[] | undefined {
  const shape = value?.shapes.length === 1 && value.marks.length === 0 ? value.shapes[0] : undefined;
  return shape?.kind === 'object' && shape.form === 'list' ? itemsOf(shape) : undefined;
}

export function fieldsOf(object: Pick<HeapObject, 'cells'>): [string, Value][] {
  const fields: [string, Value][] = [];
  for (const [name, { value }] of object.cells ?? []) if (value && name[0] !== '\0') fields.push([name, value]);
  return fields;
}

/** The entries of a value that is certainly one map, all of whose keys are known. */
export function entriesOf(machine: Machine, value: Value): [string, Value][] | undefined {
  const [map] = value.shapes;
  if (map?.kind !== 'object' || map.form !== 'map' || value.shapes.length > 1 || value.marks.length > 0)
    return undefined;
  if (map.open || read(map, REST) || read(map, KEYS) || isSharedStore(machine, map)) return undefined;
  return fieldsOf(map);
}

/** Whether a container's entries are all there, and come in the order of its cells. Start-up takes them as written. */
export function isOrdered(machine: Machine, value: Value): boolean {
  return objectsOf(value).every((object) => {
    if (object.form === 'list' || machine.wiring) return true;
    if (!machine.frame.file.language.semantics.orderedMaps || read(object, SHUFFLED)) return false;
    return fieldsOf(object).every(([name, field]) => !NOT_TEXT.test(name) && !field.shapes.includes(ABSENT));
  });
}

/** Cells are named by text, so such a name may have been a number or another constant. */
export const NOT_TEXT = /^(-?[\d.]+|true|false|null)$/;

export function namedKey(name: string): Value {
  return NOT_TEXT.test(name) ? join(constantValue(name), SOME_CONSTANT) : constantValue(name);
}

/** Whether a write to the value certainly goes to one object, so that it replaces what was there. */
export function isOneObject({ shapes }: Value): boolean {
  const [only] = shapes;
  return shapes.length === 1 && !(only?.kind === 'object' && standsForMany(only));
}

/** Says that the container's entries may have moved or gone, and that `added` may be among them. */
export function forgetOrder(machine: Machine, object: HeapObject, added: Value = NOTHING): void {
  const { heap } = machine;
  const content = joinAll([
    ...fieldsOf(object).map(([, field]) => whereSet(field)),
    read(object, REST) ?? NOTHING,
    added,
  ]);
  if (object.form === 'instance') {
    if (added !== NOTHING) addContent(machine, object, added);
    return;
  }
  for (const [name, field] of fieldsOf(object)) {
    // A map's entries keep their keys, unless they are numbered anew.
    const stays = object.form !== 'list' && !NOT_TEXT.test(name);
    heap.set(object, name, stays ? join(field, UNSET) : undefined);
  }
  const isNumbered = object.form === 'list' || fieldsOf(object).length === 0;
  const rest = isNumbered || machine.frame.file.language.semantics.valueArrays ? content : added;
  if (rest !== NOTHING) addContent(machine, object, rest);
  if (object.form === 'list') heap.set(object, SIZE, SOME_CONSTANT);
}

export function addContent(machine: Machine, object: HeapObject, value: Value, cell = REST): void {
  machine.heap.set(object, cell, join(read(object, cell) ?? NOTHING, value));
}

/** Unless it is `certain`, the item may have gone to another list instead. */
export function push(machine: Machine, list: HeapObject, item: Value, certain = true): void {
  const size = list.form === 'list' && certain && !standsForMany(list) ? sizeOf(list) : undefined;
  if (size !== undefined && size < MAX_LISTED_ITEMS) {
    machine.heap.set(list, String(size), item);
    machine.heap.set(list, SIZE, constantValue(size + 1));
    return;
  }
  addContent(machine, list, item);
  if (list.form === 'list') machine.heap.set(list, SIZE, SOME_CONSTANT);
}

/** Says that code which was not followed may have added to the object. */
export function openUp(machine: Machine, object: HeapObject, what: string): void {
  if (object.form === 'library') return;
  addContent(machine, object, unknownValue(what));
  if (object.form === 'list') machine.heap.set(object, SIZE, SOME_CONSTANT);
}

/**
 * Says that code which was not followed may have changed what the object holds. Only data is doubted: a table of
 * functions or services would lose its calls. Of an instance, only the fields that `mayChange`.
 */
export function doubtContent(
  machine: Machine,
  object: HeapObject,
  what: string,
  mayChange: (field: string) => boolean = () => true,
): void {
  const isData = ({ shapes }: Value): boolean => shapes.every((shape) => isPrimitive(shape) || isContainer(shape));
  const fields = fieldsOf(object);
  if (isContainer(object) && fields.every(([, field]) => isData(field))) openUp(machine, object, what);
  for (const [name, field] of object.form === 'instance' ? fields : []) {
    if (field.marks.length === 0 && field.shapes.every(isPrimitive) && mayChange(name))
      machine.heap.set(object, name, join(field, unknownValue(what)));
  }
}

export function isContainer(shape: Shape): boolean {
  return shape.kind === 'object' && (shape.form === 'list' || shape.form === 'map');
}

/** A container from before this request that start-up left empty is there to be filled by others. */
export function isSharedStore(machine: Machine, object: HeapObject): boolean {
  return machine.heap.isShared(object) && isContainer(object) && fieldsOf(object).length === 0;
}

/** Any one item of a list, value of a map, or piece of anything else. */
export function elementOf(machine: Machine, value: Value): Value {
  const own = derived(value.marks, '[]', TRAIT.part);
  let element = own.length > 0 ? opaque(own) : NOTHING;
  for (const shape of value.shapes) {
    if (shape.kind === 'address') element = join(element, elementOf(machine, shape.cell.value ?? NOTHING));
    if (shape.kind !== 'object') {
      if (isPrimitive(shape)) element = join(element, SOME_CONSTANT);
      continue;
    }
    for (const [, field] of fieldsOf(shape))
      element = join(
        element,
        whereSet(field, () => NOTHING),
      );
    element = join(element, read(shape, REST) ?? NOTHING);
    // In a table of routes, a library's own list, such as a router's `urls`, stands for its items.
    if (machine.wiring && shape.form === 'library' && !shape.made) element = join(element, shaped(shape));
    if (shape.open) element = join(element, opaque(marksOfOpen(shape)));
    else if (shape.form === 'library') element = join(element, SOME_CONSTANT);
    else if (isSharedStore(machine, shape)) element = join(element, unknownValue('a container that requests share'));
  }
  return element;
}

/** Any one key or index. */
export function keyOf(value: Value): Value {
  // What was done to the values of an array was not done to its keys.
  const ofKey = (mark: Mark): Mark =>
    isInput(mark) && (mark.clears || mark.defence) ? changeMark(mark, { clears: 0, defence: HINDERED }) : mark;
  const own = derived(value.marks, 'keys', TRAIT.part).map(ofKey);
  let key = own.length > 0 ? opaque(own) : NOTHING;
  for (const shape of value.shapes) {
    if (shape.kind !== 'object') key = join(key, SOME_CONSTANT);
    else if (shape.form === 'list') key = joinAll([key, SOME_CONSTANT, read(shape, KEYS) ?? NOTHING]);
    else if (shape.form === 'library' && !shape.open)
      key = join(key, opaque(derived(deepMarks(shaped(shape)), 'keys')));
    else if (shape.open) key = join(key, opaque(marksOfOpen(shape)));
    else {
      const names = fieldsOf(shape).map(([name]) => namedKey(name));
      key = joinAll([
        key,
        ...names,
        read(shape, KEYS) ?? NOTHING,
        read(shape, REST) || names.length === 0 ? SOME_CONSTANT : NOTHING,
      ]);
    }
  }
  return key;
}

let tooLarge: readonly Mark[] | undefined;
const openMarks = new WeakMap<object, readonly Mark[]>();

function marksOfOpen(object: HeapObject): readonly Mark[] {
  const type = object.symbol ?? object.class ?? object;
  let marks = openMarks.get(type);
  if (!marks) {
    marks = [unknownMark(object.symbol?.name ?? `an instance of ${object.class?.name ?? 'a class'}`)];
    openMarks.set(type, marks);
  }
  return marks;
}

const NO_MEMBERS: readonly HeapObject[] = [];

/** The members of an object that a library made that were given more than constants, such as a URL's `searchParams`. */
export function changedMembersOf(object: HeapObject): readonly HeapObject[] {
  if (!object.memo || !object.made || object.symbol?.holdsInput) return NO_MEMBERS;
  const members = [...object.memo.values()] as (HeapObject | undefined)[];
  return members.filter((member): member is HeapObject => member?.parent === object && holdsData(member));
}

function holdsData({ cells }: HeapObject): boolean {
  return [...(cells?.values() ?? [])].some(
    ({ value }) => value && (value.marks.length > 0 || !value.shapes.every(isPrimitive)),
  );
}

let changedMember: readonly Mark[] | undefined;

/** A doubt and not the input itself, since the library may encode what its member holds. */
function marksOfChangedMember(): readonly Mark[] {
  changedMember ??= [unknownMark("a library's object, one of whose members was changed")];
  return changedMember;
}

function hasContent(shape: Shape): boolean {
  if (shape.kind !== 'object') return shape.kind === 'address';
  return shape.cells !== undefined || changedMembersOf(shape).length > 0;
}

function mayHoldMarks(shape: Shape): boolean {
  return hasContent(shape) || (shape.kind === 'object' && shape.open);
}

/** The marks of a value and of everything inside it. */
export function deepMarks(value: Value, maxDepth = MAX_OBJECT_DEPTH): readonly Mark[] {
  if (isShallow(value)) return value.marks;
  let marks = NO_MARKS;
  searchMarks(value, maxDepth, (found) => {
    marks = joinMarks(marks, found);
    return false;
  });
  return marks;
}

/** Whether any of the values' `deepMarks` counts. It costs less than their union. */
export function holdsMark(
  values: readonly Value[],
  counts: (mark: Mark) => boolean,
  maxDepth = MAX_OBJECT_DEPTH,
): boolean {
  return values.some((value) =>
    isShallow(value) ? value.marks.some(counts) : searchMarks(value, maxDepth, (found) => found.some(counts)),
  );
}

export function holdsInput(values: readonly Value[], maxDepth?: number): boolean {
  return holdsMark(values, isInput, maxDepth);
}

export function isMarked(values: readonly Value[], maxDepth?: number): boolean {
  return holdsMark(values, () => true, maxDepth);
}

function isShallow({ shapes, marks }: Value): boolean {
  return !shapes.some(mayHoldMarks) || (marks.length > 0 && !shapes.some(hasContent));
}

/** Shows `ends` the marks of each part, nearest first, until it returns true. Returns whether it did. */
function searchMarks(value: Value, maxDepth: number, ends: (marks: readonly Mark[]) => boolean): boolean {
  const seen = new Set<object>();
  tooLarge ??= [unknownMark('an object too large to search', TRAIT.bounded)];
  let level = [value];
  for (let depth = 0; level.length > 0; depth++) {
    const next: Value[] = [];
    for (const { shapes, marks } of level) {
      if (marks.length > 0 && ends(marks)) return true;
      for (const shape of shapes) {
        if (shape.kind === 'address' && shape.cell.value && depth < maxDepth) next.push(shape.cell.value);
        if (shape.kind !== 'object' || seen.has(shape)) continue;
        seen.add(shape);
        if (shape.open && marks.length === 0 && !isFixed(shape) && ends(marksOfOpen(shape))) return true;
        if (changedMembersOf(shape).length > 0 && ends(marksOfChangedMember())) return true;
        if (!shape.cells) continue;
        if (depth >= maxDepth || seen.size > MAX_SEARCHED_OBJECTS) {
          if (ends(tooLarge)) return true;
        } else {
          for (const { value: held } of shape.cells.values())
            if (held && (held.marks.length > 0 || !held.shapes.every(isPrimitive))) next.push(held);
        }
      }
    }
    level = next;
  }
  return false;
}

/** A library's own constants, such as `ResultSet.CONCUR_READ_ONLY`, are fixed too. */
function isFixed({ path, symbol }: HeapObject): boolean {
  return path !== undefined && (Boolean(symbol?.rules.passes.length) || /\.[A-Z][A-Z\d_]+$/.test(path));
}

export function deepMarksOfAll(values: readonly Value[], maxDepth?: number): readonly Mark[] {
  let marks = NO_MARKS;
  for (const value of values) marks = joinMarks(marks, deepMarks(value, maxDepth));
  return marks;
}
