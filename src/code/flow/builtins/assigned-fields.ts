// `Object.assign` onto something that is no plain map: an instance, a library's object or a value of unknown type.

import type { Call } from '../calls/call.js';
import { isPlace } from '../interpreter/assignments.js';
import { assign, copyFields } from '../interpreter/expressions.js';
import { argumentSyntax } from '../libraries/conditions.js';
import type { Machine } from '../state/machine.js';
import { holdsInput } from '../values/containers.js';
import { join, NOTHING, OPAQUE, objectsOf, shaped, type Value } from '../values/values.js';

/** Puts the input where a later read finds it. The call is still one with no model, so nothing is cleared by this. */
export function assignInput(machine: Machine, target: Value, sources: readonly Value[], call: Call): void {
  if (machine.wiring || !holdsInput(sources)) return;
  const objects = objectsOf(target).filter(({ path }) => path === undefined);
  const place = argumentSyntax(call, 0);
  if (target.shapes.includes(OPAQUE) && place && isPlace(place)) {
    // Such a value has no cells, so a map stands beside it.
    const fields = machine.heap.object('map');
    objects.push(fields);
    assign(machine, place, join(target, shaped(fields)));
  }
  const copy = (): Value => {
    for (const object of objects) for (const source of sources) copyFields(machine, object, source);
    return NOTHING;
  };
  machine.maybe(copy);
}
