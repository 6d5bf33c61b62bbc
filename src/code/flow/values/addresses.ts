// Pointers and references. An address is a cell: a variable, a field, or the items of a container under unknown keys.
import type { Expr } from '../../ir/ir.js';
import { copyFields, evaluate } from '../interpreter/expressions.js';
import { readMember, usable } from '../interpreter/members.js';
import { cellOfName, heldBy, readName, writeName } from '../resolution/names.js';
import { type Cell, type HeapObject, standsForMany } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { readCell } from '../state/shared-state.js';
import { addContent, elementOf, isContainer, isOneObject, REST } from './containers.js';
import { pointAt, stored } from './copies.js';
import {
  addMarks,
  constantOf,
  isNull,
  isPrimitive,
  join,
  joinAll,
  NOTHING,
  NULL,
  objectsOf,
  type Shape,
  shaped,
  type Value,
  whereSet,
} from './values.js';

const MAX_INDIRECTIONS = 4;

export function isAddress(shape: Shape): shape is Extract<Shape, { kind: 'address' }> {
  return shape.kind === 'address';
}

/** The value with what its addresses point at in their place. */
export function followed(value: Value, levels = MAX_INDIRECTIONS): Value {
  if (!value.shapes.some(isAddress)) return value;
  const direct = { ...value, shapes: value.shapes.filter((shape) => !isAddress(shape)) };
  const pointed = levels === 0 ? [] : value.shapes.filter(isAddress).map(({ cell }) => whereSet(cell.value ?? NULL));
  const own = direct.shapes.length + direct.marks.length > 0 ? direct : NOTHING;
  return joinAll([own, ...pointed.map((one) => followed(one, levels - 1))]);
}

export function addressOf(machine: Machine, target: Expr): Value {
  if (target.kind === 'name') return addressOfName(machine, target.name);
  if (target.kind === 'dereference') return evaluate(machine, target.value);
  if (target.kind !== 'member' && target.kind !== 'index') return evaluate(machine, target);
  const { references } = machine.frame.file.language.semantics;
  const value = evaluate(machine, target);
  // An instance is changed through its fields, so a pointer to it is the instance itself.
  const isData = (shape: Shape): boolean => isPrimitive(shape) || isContainer(shape);
  if (!references && !value.shapes.every(isData)) {
    for (const object of objectsOf(value)) pointAt(machine, object);
    if (!value.shapes.some((shape) => isData(shape) && !isNull(shape))) return value;
  }
  const holder = usable(evaluate(machine, target.object));
  const key = target.kind === 'member' ? target.name : constantOf(evaluate(machine, target.index));
  const objects = holder.shapes.flatMap((shape) =>
    shape.kind === 'class' ? [shape.statics] : objectsOf(shaped(shape)),
  );
  const addresses = objects.map((object) => addressIn(machine, object, shaped(object, holder.marks), key, value));
  return joinAll([...addresses, objects.length < holder.shapes.length ? value : NOTHING]);
}

function addressIn(machine: Machine, object: HeapObject, self: Value, key: unknown, value: Value): Value {
  if (key === undefined) {
    addContent(machine, object, join(elementOf(machine, self), value));
    return shaped({ kind: 'address', cell: machine.heap.cell(object, REST) });
  }
  const cell = machine.heap.cell(object, String(key));
  if (cell.value?.shapes.every(isAddress) && machine.frame.file.language.semantics.references) return cell.value;
  machine.heap.write(cell, join(cell.value ? readMember(machine, self, cell.name) : NOTHING, value));
  return shaped({ kind: 'address', cell });
}

function addressOfName(machine: Machine, name: string): Value {
  const value = readName(machine, name);
  if (machine.frame.file.language.semantics.references) {
    if (value.shapes.every(isAddress)) return value;
    if (!heldBy(machine, name, false)) writeName(machine, name, value, true);
  }
  const cell = cellOfName(machine, name);
  if (!cell) for (const object of objectsOf(value)) pointAt(machine, object);
  return cell ? shaped({ kind: 'address', cell }) : value;
}

export function storeThrough(machine: Machine, pointer: Value, value: Value): void {
  const shapes = pointer.shapes.filter((shape) => !isNull(shape) || machine.frame.file.language.semantics.references);
  const isSole = isOneObject({ ...pointer, shapes });
  for (const shape of shapes) {
    if (isAddress(shape)) {
      const { cell } = shape;
      machine.heap.write(cell, isSole && isOneCell(cell) ? value : join(cell.value ?? NULL, value));
    } else if (shape.kind === 'object') {
      const copy = stored(machine, usable(value));
      const replace = (): Value => {
        if (shape.form !== 'library')
          for (const cell of shape.cells?.values() ?? []) machine.heap.write(cell, undefined);
        copyFields(machine, shape, copy, true);
        return NOTHING;
      };
      if (copy.shapes.includes(shape)) continue;
      if (isSole) replace();
      else machine.maybe(replace);
    }
  }
}

function isOneCell({ owner, name }: Cell): boolean {
  return name !== REST && !(owner.kind === 'object' && standsForMany(owner));
}

/** Where a language has references, what a cell holds after `value` is assigned to it. */
export function assignedOver(machine: Machine, held: Value | undefined, value: Value): Value {
  if (!held?.shapes.some(isAddress) || value.shapes.some(isAddress)) return value;
  if (!machine.frame.file.language.semantics.references) return value;
  storeThrough(machine, { ...held, shapes: held.shapes.filter((shape) => shape.kind !== 'object') }, value);
  const addresses = { shapes: held.shapes.filter(isAddress), marks: NOTHING.marks };
  return addresses.shapes.length === held.shapes.length ? addresses : join(addresses, value);
}

/** `*pointer`. A null pointer would throw, but what a pointer points at may be null. */
export function dereferenced(machine: Machine, pointer: Value): Value {
  if (!pointer.shapes.some(isAddress)) return pointer;
  const parts = pointer.shapes.map((shape) => {
    if (isAddress(shape)) return readCell(machine, shape.cell, shape.cell.name);
    return isNull(shape) ? NOTHING : shaped(shape);
  });
  return addMarks(whereSet(joinAll(parts)), pointer.marks);
}
