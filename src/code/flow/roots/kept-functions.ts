// A function that one request keeps, as a subscriber in a list, gets its arguments from other requests.
import type { Checkpoint, HeapObject } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { lastingValues } from '../state/root.js';
import { followed } from '../values/addresses.js';
import type { Closure, Value } from '../values/values.js';

/** Deep enough for a service of the controller, its map, the list in that, and an entry. */
const KEPT_DEPTH = 5;

/** The functions with parameters that the root has left in state which outlives it. */
export function keptFunctions({ heap, world, root }: Machine, start: Checkpoint): Closure[] {
  const written = [...heap.capture(start).values]
    .filter(([{ owner }]) => owner !== world && heap.isShared(owner))
    .map(([, value]) => value);
  const searched = new Set<HeapObject>();
  const kept = new Set<Closure>();
  let level: (Value | undefined)[] = [root.self, ...lastingValues.of(root), ...written];
  for (let depth = 0; depth <= KEPT_DEPTH; depth++) {
    const shapes = level.flatMap((value) => (value ? followed(value).shapes : []));
    level = [];
    for (const shape of shapes) {
      if (shape.kind === 'function' && shape.ir.parameters.length > 0) kept.add(shape);
      if (shape.kind !== 'object' || heap.isShared(shape) || searched.has(shape)) continue;
      searched.add(shape);
      for (const { value } of shape.cells?.values() ?? []) level.push(value);
      // The first value of a field is made when it is first read, and is kept apart from those that are assigned.
      for (const [name, first] of shape.memo ?? []) if (name.startsWith('field ')) level.push(first as Value);
    }
  }
  return [...kept];
}
