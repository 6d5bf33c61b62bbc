// Texts are values in the analysis, but Ruby and Rust change them in place. A change is shown wherever the same text is held.

import type { Expr } from '../../ir/ir.js';
import { MAX_SEARCHED_OBJECTS } from '../../limits.js';
import type { Call } from '../calls/call.js';
import { operandsOf } from '../calls/call.js';
import { assign, isPlace } from '../interpreter/assignments.js';
import { guardedMarks } from '../interpreter/guards.js';
import { moduleScope } from '../resolution/names.js';
import type { HeapObject, Scope } from '../state/heap.js';
import type { Frame, Machine } from '../state/machine.js';
import { followed, isAddress, storeThrough } from './addresses.js';
import { deepMarksOfAll } from './containers.js';
import { edited, joinMarks, perhapsDecoded, TRAIT } from './marks.js';
import { skeletonOf } from './text.js';
import {
  isNull,
  isPrimitive,
  isText,
  join,
  NULL,
  OPAQUE,
  objectsOf,
  opaque,
  shaped,
  unknownValue,
  type Value,
} from './values.js';

/** Each evaluation of a literal or a concatenation makes a shape of its own, so a shape tells one text from another. */
export function changeSharedText(machine: Machine, before: Value, after: Value): void {
  const texts = before.shapes.filter((shape) => isPrimitive(shape) && shape !== OPAQUE && !isNull(shape));
  const holds = (value: Value): boolean =>
    texts.some((text) => value.shapes.includes(text)) ||
    (before.shapes.includes(OPAQUE) && value.shapes.includes(OPAQUE) && isSameOpaque(value, before));
  // Where paths meet, one of two equal texts stands for both, and a loop or a library may lose track of a text.
  const isAnyText = before.shapes.includes(OPAQUE) || mayBeLibraryText(before);
  const written = new Set(texts.map((text) => skeletonOf(shaped(text))));
  const mayHold = ({ shapes, marks }: Value): boolean =>
    (shapes.includes(OPAQUE) && marks.length === 0) ||
    shapes.some((shape) => isText(shape) && (isAnyText || written.has(skeletonOf(shaped(shape)))));
  const doubt = unknownValue('a text that may be one that was changed in place', TRAIT.lost);
  const globals = machine.libraryNames.get(machine.frame.file.language)?.values() ?? [];
  const owners = new Set<Scope | HeapObject>([...globals].filter(({ cells }) => cells));
  owners.add(moduleScope(machine, machine.frame.file));
  for (let frame: Frame | undefined = machine.frame; frame; frame = frame.caller)
    for (let scope: Scope | undefined = frame.scope; scope; scope = scope.parent) owners.add(scope);
  for (const owner of owners) {
    for (const cell of owner.cells?.values() ?? []) {
      const { value } = cell;
      if (!value) continue;
      if (holds(value)) machine.heap.write(cell, join(value, after));
      else if (mayHold(value)) machine.heap.write(cell, join(value, doubt));
      if (owners.size < MAX_SEARCHED_OBJECTS) for (const object of objectsOf(value)) owners.add(object);
    }
  }
}

/** What a library gives may be a text, also one that it was given before. */
export function mayBeLibraryText({ shapes, marks }: Value): boolean {
  return marks.length > 0 && shapes.some((shape) => shape.kind === 'object' && shape.form === 'library' && !shape.path);
}

function isSameOpaque(left: Value, right: Value): boolean {
  if (left.marks.length === 0 || right.marks.length === 0) return left.marks.length === right.marks.length;
  return left.marks.some(({ key }) => key !== '' && right.marks.some((other) => other.key === key));
}

const APPENDS = /^(?:concat|push\w*|extend\w*|write\w*|(?:r?strip|chomp|(?:up|down)case|capitalize)!)$/;

/** After a method's call: if it is one that changes a text in place, the text may now hold any of its operands. */
export function changingText(machine: Machine, place: Expr, call: Call, result: Value): Value {
  const { changesText, changesVariables } = machine.frame.file.language.semantics;
  const { receiver = NULL } = call;
  if (!machine.live || !changesText?.test(`${call.name}/${call.args.length}`)) return result;
  const before = followed(receiver);
  const isAnyText = (value: Value): boolean => value.shapes.some(isPrimitive) || mayBeLibraryText(value);
  if (!isAnyText(before)) return result;
  const marks = guardedMarks(machine, joinMarks(deepMarksOfAll(operandsOf(call)), result.marks));
  const after = opaque(APPENDS.test(call.name) ? marks : perhapsDecoded(edited(marks), call.name));
  if (changesVariables === 'texts') changeSharedText(machine, before, after);
  storeThrough(machine, { ...receiver, shapes: receiver.shapes.filter(isAddress) }, join(before, after));
  if (isAnyText(receiver) && isPlace(place)) assign(machine, place, join(receiver, after));
  return result;
}
