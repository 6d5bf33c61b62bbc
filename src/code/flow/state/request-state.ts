// What middleware leaves on a request, a hook or a route that was not seen to run for it may replace.
import { assignedAgain } from '../../inventory/facts.js';
import { MAX_CHANGED_DEPTH } from '../../limits.js';
import { fieldsOf } from '../values/containers.js';
import { isPrimitive, join, objectsOf, unknownValue, type Value } from '../values/values.js';
import type { HeapObject } from './heap.js';
import type { Machine } from './machine.js';
import { unlessReassigned } from './shared-state.js';

/** The object and what the request alone holds in it, such as `res.locals` and `req.options`. */
function partsOf({ heap }: Machine, request: HeapObject): Set<HeapObject> {
  const parts = new Set<HeapObject>();
  const visit = (object: HeapObject, depth: number): void => {
    if (parts.has(object) || heap.isShared(object)) return;
    parts.add(object);
    if (depth >= MAX_CHANGED_DEPTH) return;
    const members = object.form === 'library' ? [...(object.memo?.values() ?? [])] : [];
    for (const member of members as (HeapObject | undefined)[]) if (member?.parent === object) visit(member, depth + 1);
    for (const held of fieldsOf(object).flatMap(([, field]) => objectsOf(field))) visit(held, depth + 1);
  };
  visit(request, 0);
  return parts;
}

const isConstant = ({ marks, shapes }: Value): boolean => marks.length === 0 && shapes.every(isPrimitive);

/** For a request that is handed to code which is not followed. */
export function doubtRequestConstants(machine: Machine, request: HeapObject, doubt: Value): void {
  for (const part of partsOf(machine, request))
    for (const [name, field] of fieldsOf(part)) if (isConstant(field)) machine.heap.set(part, name, join(field, doubt));
}

/** For when middleware passes the request on. */
export function doubtRequestState(machine: Machine): void {
  const { root, heap, program } = machine;
  for (const part of root.models.flatMap(objectsOf).flatMap((model) => [...partsOf(machine, model)])) {
    for (const [name, field] of fieldsOf(part)) {
      if (field.marks.some(({ origin }) => origin === 'unknown')) continue;
      // Input that was made safe is not in doubt for the one assignment that put it there.
      const isSetOnce = field.marks.length > 0 && !program.isMutated(assignedAgain(name));
      if (isSetOnce) continue;
      // A request's attributes are set by calls too, which no assignment shows.
      const doubted =
        part.form === 'library' && isConstant(field)
          ? join(field, unknownValue(`${name}, which another hook or route may set`))
          : unlessReassigned(machine, field, name);
      if (doubted !== field) heap.set(part, name, doubted);
    }
  }
}
