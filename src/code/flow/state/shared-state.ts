// What one request reads of state that outlives it, other code may have changed.
import type { LoadedFile } from '../../index/program.js';
import {
  ANY_OWN_FIELD,
  anyMemberOf,
  calledOn,
  contentOf,
  handedOver,
  itemsOf,
  keptElsewhere,
  setterOf,
} from '../../inventory/facts.js';
import { importedAs, resultOf } from '../../inventory/holders.js';
import { ANY_STATIC_FIELD } from '../../inventory/reflected-writes.js';
import { sourceName } from '../../ir/builder.js';
import { asSetting, readVariableOf } from '../interpreter/settings.js';
import { followed } from '../values/addresses.js';
import { addContent, doubtContent, fieldsOf, isContainer, KEYS, REST } from '../values/containers.js';
import { TRAIT } from '../values/marks.js';
import {
  addMarks,
  isPrimitive,
  isText,
  join,
  NULL,
  objectsOf,
  type ProjectClass,
  type Shape,
  unknownMark,
  unknownValue,
  type Value,
} from '../values/values.js';
import { type Cell, type HeapObject, read } from './heap.js';
import type { Machine } from './machine.js';

/** A constant that start-up left in a cell holds only until some other request assigns to it. */
export function readCell(machine: Machine, cell: Cell, name: string): Value {
  const value = cell.value ?? NULL;
  const { owner } = cell;
  if (machine.wiring || !machine.heap.isShared(owner)) return value;
  if (owner.kind !== 'object') {
    const own = unlessReassigned(machine, readVariableOf(machine, owner.file, value), name);
    return unlessChangedAtHome(machine, own, owner.file, name);
  }
  const setsAnyField =
    owner.form === 'library'
      ? [contentOf, calledOn].some((change) => machine.program.isMutated(change(owner.symbol?.lastName ?? '')))
      : owner.class?.parts.some(({ file }) => file.facts.mutated.includes(ANY_OWN_FIELD));
  return setsAnyField && value.shapes.every(isPrimitive)
    ? join(value, unknownValue(`${name}, which its object may assign under a computed name`))
    : unlessReassigned(machine, asSetting(value), name);
}

const hasMethods = (object: HeapObject): boolean =>
  object.class !== undefined ||
  (object.form === 'map' && fieldsOf(object).some(([, { shapes }]) => shapes.some(({ kind }) => kind === 'function')));

const isOwn = (shape: Shape): boolean => shape.kind === 'function' || (shape.kind === 'object' && hasMethods(shape));

const hasMembers = (shape: Shape): boolean =>
  shape.kind === 'module' || (shape.kind === 'object' && shape.form === 'instance');

/** A class's own field, which `setattr(Settings, name, value)` assigns without naming it. */
export function unlessSetByName({ program, wiring }: Machine, made: ProjectClass, name: string, value: Value): Value {
  if (wiring || !value.shapes.every(isPrimitive)) return value;
  const isSet = made.parts.some(({ ir, file }) => {
    const { caseInsensitive, runsModules } = file.language.semantics;
    const isWritable = ir.fields.some((field) => field.name === name && !field.final);
    return (
      program.isMutated(anyMemberOf(ir.name)) ||
      (caseInsensitive && program.isMutated(anyMemberOf(ir.name.toLowerCase()))) ||
      (isWritable && (caseInsensitive || !runsModules) && program.isMutated(ANY_STATIC_FIELD))
    );
  });
  return isSet ? join(value, unknownValue(`a field of ${made.name}, which is assigned under a computed name`)) : value;
}

export function unlessReassigned(machine: Machine, value: Value, name: string): Value {
  const { program, wiring, frame } = machine;
  if (wiring) return value;
  const assigned = (): string => `${sourceName(name)}, a name that other code may assign`;
  if (value.shapes.every(isPrimitive)) {
    const changesInPlace = frame.file.language.semantics.changesVariables === 'texts' && value.shapes.some(isText);
    const isChanged = [name, setterOf(name), ...(changesInPlace ? [contentOf(name), keptElsewhere(name)] : [])].some(
      (change) => program.isMutated(change),
    );
    return isChanged ? join(value, unknownValue(assigned())) : value;
  }
  const held = unlessChangedInside(machine, value, name);
  const isReplaced = value.shapes.some(isOwn) && (program.isMutated(name) || program.isMutated(setterOf(name)));
  return isReplaced ? addMarks(held, [unknownMark(assigned(), TRAIT.replaced)]) : held;
}

/** Two files may import one object under two names. */
export function unlessChangedAtHome(machine: Machine, value: Value, file: LoadedFile, name: string): Value {
  const original = importedAs(file.ir, name);
  return original ? unlessChangedInside(machine, value, original) : value;
}

/** Doubts what an object or a module holds, if other code changes something of this name. */
function unlessChangedInside(machine: Machine, value: Value, name: string): Value {
  const { program, wiring } = machine;
  if (wiring) return value;
  const what = `${sourceName(name)}, which other code may change`;
  for (const shape of value.shapes) {
    if (shape.kind !== 'object' || shape.form === 'library' || (!shape.cells && shape.form !== 'map')) continue;
    const isDoubted = read(shape, shape.form === 'map' ? KEYS : REST)?.marks.some(({ origin }) => origin === 'unknown');
    if (isContainer(shape) && program.isMutated(itemsOf(name))) doubtItems(machine, shape, what);
    if (isDoubted) continue;
    const isOverwritten = program.isMutated(handedOver(name)) || program.isMutated(anyMemberOf(name));
    if (
      !isOverwritten &&
      !(isContainer(shape) && [name, setterOf(name), contentOf(name)].some((change) => program.isMutated(change)))
    )
      continue;
    doubtContent(machine, shape, what);
    if (isOverwritten) doubtFields(machine, shape, what);
    if (shape.form === 'map') addContent(machine, shape, unknownValue(what), KEYS);
  }
  const isSetByName =
    (value.shapes.some(hasMembers) && program.isMutated(anyMemberOf(name))) ||
    (value.shapes.some(({ kind }) => kind === 'function') && program.isMutated(anyMemberOf(resultOf(name))));
  return isSetByName ? addMarks(value, [unknownMark(what, TRAIT.replaced)]) : value;
}

/** The constants beside a table's functions, and those of the objects in it. */
function doubtFields(machine: Machine, object: HeapObject, what: string): void {
  for (const [name, field] of fieldsOf(object))
    if (field.marks.length === 0 && field.shapes.every(isPrimitive))
      machine.heap.set(object, name, join(field, unknownValue(what)));
  if (isContainer(object)) doubtItems(machine, object, what);
}

function doubtItems(machine: Machine, container: HeapObject, what: string): void {
  for (const [, field] of fieldsOf(container))
    for (const item of objectsOf(followed(field)))
      if (!read(item, REST)?.marks.length) doubtContent(machine, item, what);
}

/** What was read from the holder, or what calling it gave. */
export function unlessReplaced(holder: Value, result: Value): Value {
  const mark = holder.marks.find(({ traits }) => traits & TRAIT.replaced);
  if (!mark || result.shapes.length === 0) return result;
  return result.shapes.every(isPrimitive) ? join(result, unknownValue(mark.label)) : addMarks(result, [mark]);
}
