// A view's own `dispatch`, which may never hand the request to the classes after it.
import type { Closure, ProjectClass } from '../../flow/values/values.js';
import { lastPart } from '../visit/terms.js';
import type { World } from '../world.js';
import { callsIn } from './call-chains.js';

/** A class of the project, or the last name of a library's. */
type Base = ProjectClass | string;

export interface Bypass {
  /** The classes whose `dispatch` it leaves out. */
  skipped: Base[];
  /** It calls `super()` too, so some requests do reach them. */
  isPartial: boolean;
  /** It calls REST framework's checks itself. */
  checksPermissions: boolean;
}

export function bypassOf(world: World, made: ProjectClass): Bypass | undefined {
  return world.once(made, 'bypass ', () => {
    const order = orderOf(world, made);
    for (const [index, base] of order.entries()) {
      const dispatch = typeof base === 'string' ? undefined : world.methods(base, 'dispatch')[0];
      if (!dispatch || dispatch.owner !== base) continue;
      const names = callsIn(dispatch).map(({ name }) => name);
      const isPartial = names.includes('dispatch');
      const checksPermissions = names.includes('initial') || names.includes('check_permissions');
      if (!isPartial || callsHandler(dispatch))
        return { skipped: order.slice(index + 1), isPartial, checksPermissions };
    }
    return undefined;
  });
}

function callsHandler(dispatch: Closure): boolean {
  return callsIn(dispatch).some(
    ({ name, callee }) =>
      /^(?:get|post|put|patch|delete)$/.test(name) &&
      callee.kind === 'member' &&
      callee.object.kind === 'name' &&
      /^(?:self|this)$/.test(callee.object.name),
  );
}

/** Python's order of methods: from left to right, and a class that two parents share comes after both. */
function orderOf(world: World, made: ProjectClass, below: readonly ProjectClass[] = []): Base[] {
  if (below.includes(made)) return [];
  return world.once(made, 'order ', () => {
    const parents = made.parts.flatMap(({ file, ir, scope }) =>
      ir.bases.flatMap((base): Base[] => {
        const { shape, path } = world.resolve({ file, scope, owner: undefined }, base);
        return shape?.kind === 'class' ? orderOf(world, shape, [...below, made]) : [lastPart(path)];
      }),
    );
    return [made, ...parents.filter((base, index) => parents.lastIndexOf(base) === index)];
  });
}
