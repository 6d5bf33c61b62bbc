// A router gets most of its guards where it is mounted, and start-up may not have seen that place.
import type { Shape } from '../../flow/values/values.js';
import type { FoundEntry } from '../../wiring/start-up.js';
import type { World } from '../world.js';

const depthOf = ({ placed }: FoundEntry): number => placed?.routers.length ?? 0;
const placeOf = ({ placed }: FoundEntry): string => `${placed?.route.file}:${placed?.route.at}`;

function endsInRouter({ placed }: FoundEntry): boolean {
  const top = placed?.routers.at(-1) as Shape | undefined;
  return top?.kind === 'object' && /^(?:API)?Router$/.test(top.made?.name ?? '');
}

/** Whether the route was not followed to an application, though others were, or a second copy of it was. */
export function isAdrift(world: World, entry: FoundEntry): boolean {
  if (!/^(?:express|fastapi)$/.test(entry.point.framework)) return false;
  const mounted = world.once(world, 'mounted', () => {
    const routes = world.routes.filter((other) => depthOf(other) > 1 && !endsInRouter(other));
    return new Set(routes.map(placeOf));
  });
  return endsInRouter(entry) ? mounted.size > 0 : depthOf(entry) === 1 && mounted.has(placeOf(entry));
}
