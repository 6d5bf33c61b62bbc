// In Go a whole router is a handler, and `http.ListenAndServe(address, authenticate(mux))` guards each of its routes.

import type { Scope } from '../../flow/state/heap.js';
import { fieldsOf } from '../../flow/values/containers.js';
import type { Closure, Shape, Value } from '../../flow/values/values.js';
import { type Layer, nameOf, runCode } from '../layers.js';
import { MAX_WRAPPERS } from '../limits.js';
import { NEXT, type Spot } from '../visit/terms.js';
import type { World } from '../world.js';
import { type Route, spotOfCall } from './route.js';

interface Wrapping {
  closure: Closure;
  /** What it hands the request to. */
  inner: Shape;
  spot: Spot;
}

export function wrappersOfRouters({ world, placed }: Route): Layer[] {
  if (world.home.languageName !== 'go' || !placed) return [];
  const wrappings = world.once(world, 'wrappings', () => findWrappings(world));
  return placed.routers.toReversed().flatMap((router) =>
    (wrappings.get(router) ?? []).map(({ closure, inner, spot }): Layer => {
      const term = world.termOf({ shapes: [closure], marks: [] });
      return {
        spot,
        name: nameOf(term),
        run(visit) {
          visit.standIns.set(inner, NEXT);
          runCode(visit, term, 'next');
          visit.standIns.clear();
        },
      };
    }),
  );
}

/** For each router, the project's functions around it, outermost first. */
function findWrappings(world: World): Map<object, Wrapping[]> {
  const routers = new Set(world.routes.flatMap(({ placed }) => placed?.routers ?? []));
  const found = new Map<object, Wrapping[]>();
  const descend = (shape: Shape, around: Wrapping[], spot: Spot, depth: number): void => {
    if (depth > MAX_WRAPPERS * 2) return;
    if (routers.has(shape)) {
      if (around.length > (found.get(shape)?.length ?? 0)) found.set(shape, around);
    } else if (shape.kind === 'function' && shape.ir.parameters.length === 2) {
      for (const inner of handlersIn(shape.scope))
        descend(inner, [...around, { closure: shape, inner, spot }], spot, depth + 1);
    } else if (shape.kind === 'object' && shape.form === 'library') {
      const held = [...(shape.made?.args ?? []), ...fieldsOf(shape).map(([, value]) => value)];
      for (const inner of held.flatMap(({ shapes }) => shapes)) descend(inner, around, spot, depth + 1);
    }
  };
  for (const call of world.calls.filter(({ name }) =>
    /^(?:Handle|Mount|ListenAndServe\w*|Serve\w*|Handler)$/.test(name),
  )) {
    const given: Value[] = [...(call.name.includes('Serve') && call.receiver ? [call.receiver] : []), ...call.args];
    for (const shape of given.flatMap(({ shapes }) => shapes)) descend(shape, [], spotOfCall(call), 0);
  }
  return found;
}

function handlersIn(innermost: Scope): Shape[] {
  const shapes: Shape[] = [];
  for (let scope = innermost; scope.parent; scope = scope.parent)
    for (const { value } of scope.cells?.values() ?? []) shapes.push(...(value?.shapes ?? []));
  return shapes.filter((shape) => shape.kind === 'function' || (shape.kind === 'object' && shape.form === 'library'));
}
