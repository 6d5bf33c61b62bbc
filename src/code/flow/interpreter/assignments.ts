// Assigning to a variable, a member, an item, or through a pointer.

import { sourceName } from '../../ir/builder.js';
import type { AssignExpr, Expr } from '../../ir/ir.js';
import { lastName } from '../../ir/walk.js';
import { keepLazy } from '../calls/deferred.js';
import { callHook } from '../calls/hooks.js';
import { sourceValue } from '../libraries/library-symbols.js';
import { heldBy, writeName } from '../resolution/names.js';
import type { Machine } from '../state/machine.js';
import { isLibraryState, noteSharedInput } from '../state/shared-input.js';
import { assignedOver, isAddress, storeThrough } from '../values/addresses.js';
import { deepMarksOfAll } from '../values/containers.js';
import { stored } from '../values/copies.js';
import { isDoubt, TRAIT } from '../values/marks.js';
import { changeSharedText } from '../values/shared-text.js';
import {
  isNull,
  isPrimitive,
  isText,
  join,
  NOTHING,
  NULL,
  opaque,
  unknownValue,
  type Value,
} from '../values/values.js';
import { writeIndex, writeMember } from '../values/writes.js';
import { evaluate } from './expressions.js';
import { keepingGuards } from './guards.js';

/** Nothing else holds what such an expression gives, so it needs no copy. */
export function isLiteral(expr: Expr): boolean {
  return expr.kind === 'typed' ? isLiteral(expr.value) : /^(constant|list|map|function)$/.test(expr.kind);
}

export function evaluateAssignment(machine: Machine, expr: AssignExpr): Value {
  const { frame } = machine;
  const { target } = expr;
  const early = frame.file.language.semantics.valueFirst ? undefined : partsOf(machine, target);
  let value = evaluate(machine, expr.value);
  if (!machine.live) return NOTHING;
  frame.at = expr.at;
  const source = target.kind === 'name' ? machine.rules.variableSources.get(sourceName(target.name)) : undefined;
  if (source) value = sourceValue(machine, source, lastName(target));
  value = keepingGuards(machine, value);
  const isTemporary = target.kind === 'name' && sourceName(target.name) === '';
  if (!isTemporary && !isLiteral(expr.value) && !expr.inPlace) value = stored(machine, value);
  if (!isTemporary) keepLazy(value);
  assignTo(machine, target, early ?? partsOf(machine, target), value, expr.declare === true);
  return value;
}

export function assign(machine: Machine, target: Expr, value: Value, declare = false): void {
  assignTo(machine, target, partsOf(machine, target), value, declare);
}

/** The object and the key, or the pointer. */
function partsOf(machine: Machine, target: Expr): Value[] {
  const { at } = machine.frame;
  let parts: Expr[] = [];
  if (target.kind === 'member') parts = [target.object];
  else if (target.kind === 'index') parts = [target.object, target.index];
  else if (target.kind === 'dereference') parts = [target.value];
  const values = parts.map((part) => evaluate(machine, part));
  machine.frame.at = at;
  return values;
}

function assignTo(machine: Machine, target: Expr, parts: Value[], given: Value, declare: boolean): void {
  const { frame } = machine;
  const { references, hooks } = frame.file.language.semantics;
  const [holder = NULL, key = NULL] = parts;
  const name = given.marks.length > 0 ? lastName(target) : '';
  const value = name ? machine.noted(given, () => `assigned to ${name}`) : given;
  if ((target.kind === 'member' || target.kind === 'index') && isLibraryState(machine, lastName(target.object), holder))
    noteSharedInput(machine, lastName(target), value);
  // A global that has no cell, as in Ruby.
  if (target.kind === 'symbol') noteSharedInput(machine, lastName(target), value);
  switch (target.kind) {
    case 'name': {
      const held = references && sourceName(target.name) ? heldBy(machine, target.name, declare) : undefined;
      writeName(machine, target.name, assignedOver(machine, held, value), declare);
      return;
    }
    case 'member':
      frame.at = target.at;
      machine.observer.onWrite(machine, target, holder, value);
      writeMember(machine, holder, target.name, value);
      writeIntoPlain(machine, target.object, holder, value, false);
      return;
    case 'index':
      frame.at = target.at;
      machine.observer.onWrite(machine, target, holder, value, key);
      callHook(machine, holder, target.field ? undefined : hooks?.setItem, [key, value], (rest) => {
        writeIndex(machine, rest, key, value);
        return NOTHING;
      });
      writeIntoPlain(machine, target.object, holder, value, true);
      return;
    case 'dereference':
      storeThrough(machine, holder, value);
      // Where a pointer was lowered to what it points at, its variable is that place.
      if (holder.shapes.some((shape) => isPrimitive(shape) && !isNull(shape)) && isPlace(target.value))
        assign(machine, target.value, join(holder, value));
  }
}

export function isPlace(expr: Expr): boolean {
  if (expr.kind === 'index') return isPlace(expr.object) && /^(name|constant)$/.test(expr.index.kind);
  return expr.kind === 'member' ? isPlace(expr.object) : expr.kind === 'name' && expr.name !== 'this';
}

/** A text, or a value of unknown type, has no cells. What is put into it has to become its variable's own. */
function writeIntoPlain(machine: Machine, place: Expr, holder: Value, value: Value, isItem: boolean): void {
  const isPlain = holder.shapes.some((shape) => shape.kind === 'opaque' || (isItem && isText(shape)));
  if (!isPlace(place) || holder.shapes.some(isAddress) || !(isPlain || holder.shapes.every(isNull))) return;
  const marks = deepMarksOfAll([value]);
  if (isItem && machine.frame.file.language.semantics.changesVariables === 'texts')
    changeSharedText(machine, holder, opaque(marks));
  if (isItem && (place.kind === 'name' || holder.shapes.some(isText)))
    assign(machine, place, join(holder, opaque(marks)));
  else if (marks.length > 0 && isPlain && !holder.marks.some(isDoubt))
    assign(machine, place, join(holder, unknownValue('a value whose parts were assigned', TRAIT.lost)));
}
