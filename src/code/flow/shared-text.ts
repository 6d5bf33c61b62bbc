// Texts are values in the analysis, but Ruby changes them in place. A change is shown wherever the same text is held.
import { MAX_SEARCHED_OBJECTS } from '../limits.js';
import type { HeapObject, Scope } from './heap.js';
import type { Frame, Machine } from './machine.js';
import { isNull, isPrimitive, join, OPAQUE, objectsOf, type Value } from './values.js';

/** Each evaluation of a literal or a concatenation makes a shape of its own, so a shape tells one text from another. */
export function changeSharedText(machine: Machine, before: Value, after: Value): void {
  const texts = before.shapes.filter((shape) => isPrimitive(shape) && shape !== OPAQUE && !isNull(shape));
  const holds = (value: Value): boolean =>
    texts.some((text) => value.shapes.includes(text)) ||
    (before.shapes.includes(OPAQUE) && value.shapes.includes(OPAQUE) && isSameOpaque(value, before));
  const owners = new Set<Scope | HeapObject>();
  for (let frame: Frame | undefined = machine.frame; frame; frame = frame.caller)
    for (let scope: Scope | undefined = frame.scope; scope; scope = scope.parent) owners.add(scope);
  for (const owner of owners) {
    for (const cell of owner.cells?.values() ?? []) {
      const { value } = cell;
      if (!value) continue;
      if (holds(value)) machine.heap.write(cell, join(value, after));
      if (owners.size < MAX_SEARCHED_OBJECTS) for (const object of objectsOf(value)) owners.add(object);
    }
  }
}

function isSameOpaque(left: Value, right: Value): boolean {
  if (left.marks.length === 0 || right.marks.length === 0) return left.marks.length === right.marks.length;
  return left.marks.some(({ key }) => key !== '' && right.marks.some((other) => other.key === key));
}
