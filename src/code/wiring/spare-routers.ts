// Two start scripts may each build the application, and only one of them be followed as far as its mounts.
import type { WiringCall } from './framework.js';
import type { PlacedRoute } from './routes.js';

/** Less the routes of a router that nothing mounts or serves, where the same code made another that is mounted. */
export function withoutSpareRouters(placed: readonly PlacedRoute[], calls: readonly WiringCall[]): PlacedRoute[] {
  const origins = new Map<object | undefined, string>();
  const used = new Set<object | undefined>();
  for (const { name, file, at, result, receiver, args } of calls) {
    const made = result?.shapes[0];
    if (made && !origins.has(made)) origins.set(made, `${file}:${at}`);
    const isServing = /listen|serve|run|start/i.test(name);
    for (const value of isServing && receiver ? [receiver, ...args] : args)
      for (const shape of value.shapes) used.add(shape);
  }
  const keyOf = ({ route, routers: [own] }: PlacedRoute): string =>
    `${origins.get(own)} ${route.file}:${route.at} ${route.method} ${route.path}`;
  const mounted = placed.filter(({ routers }) => routers.length > 1 && origins.has(routers[0]));
  for (const { routers } of mounted) for (const router of routers) used.add(router);
  const twins = new Set(mounted.map(keyOf));
  return placed.filter((each) => used.has(each.routers[0]) || !twins.has(keyOf(each)));
}
