// Methods that a language calls by itself, such as `toString` or `__getitem__`.

import { read } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { NULL, type Shape, shaped, type Value } from '../values/values.js';
import { findMethods } from './classes.js';
import { callMethod } from './dispatch.js';

export function hasHook(machine: Machine, shape: Shape, name: string | undefined): boolean {
  if (name === undefined || shape.kind !== 'object' || shape.form === 'library') return false;
  if (shape.class) return findMethods(machine, shape.class, name, NULL).length > 0;
  const isOwn = machine.frame.file.language.semantics.prototypes === true;
  return read(shape, name)?.shapes.some(({ kind }) => kind === 'native' || (isOwn && kind === 'function')) ?? false;
}

/** Calls the method on those of the project's objects that have it. `otherwise` gets the rest of the value. */
export function callHook(
  machine: Machine,
  value: Value,
  name: string | undefined,
  args: Value[],
  otherwise: (rest: Value) => Value,
): Value {
  const hooked = value.shapes.filter((shape) => hasHook(machine, shape, name));
  if (name === undefined || hooked.length === 0) return otherwise(value);
  const others = value.shapes.filter((shape) => !hooked.includes(shape));
  return machine.branch(others.length > 0 ? [...hooked, undefined] : hooked, (shape) => {
    if (!shape) return otherwise({ shapes: others, marks: value.marks });
    const self = shaped(shape, value.marks);
    return callMethod(machine, self, machine.call(name, args, self));
  });
}

/** The value as it is joined to a text. */
export function asText(machine: Machine, value: Value): Value {
  return callHook(machine, value, machine.frame.file.language.semantics.hooks?.text, [], (rest) => rest);
}
