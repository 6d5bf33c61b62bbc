// Routers, and the full paths and middleware that mounting gives their routes.

import type { Value } from '../flow/values/values.js';
import { MAX_ROUTE_PLACES } from '../limits.js';
import { append } from '../rules/rule-set.js';
import type { Route } from './framework.js';

interface Layer {
  prefix: string;
  middleware: Value[];
  routers?: object[];
}

/** Something that start-up code added. It is `optional` if the default settings skip that code. */
interface Added {
  optional: boolean;
}

interface Mount extends Layer, Added {
  parent: object | undefined;
  used: Layer[];
}

export interface PlacedRoute {
  route: Route;
  path: string;
  middleware: Value[];
  /** Its own router, and those above that. */
  routers: object[];
  /** The route has further paths, which are not listed. */
  isCut: boolean;
}

export class RouteTree {
  private routes: ({ route: Route; router: object | undefined; used: Layer[] } & Added)[] = [];
  private readonly mounts = new Map<object, Mount[]>();
  private readonly used = new Map<object, (Layer & Added)[]>();
  private readonly surrounding = new Map<object, Value[]>();
  /** The groups whose bodies are running, innermost last. */
  private readonly open: { router: object | undefined; group: object | undefined }[] = [];
  private readonly prefixes = new Map<object, string>();
  /** Goes up with each route, mount and middleware. */
  changes = 0;

  constructor(private readonly isOptional: () => boolean) {}

  add(route: Route): void {
    this.changes++;
    const router = this.targetOf(route.router);
    this.routes.push({ route, router, used: this.usedBy(router), optional: this.isOptional() });
  }

  get count(): number {
    return this.routes.length;
  }

  all(from = 0): Route[] {
    return this.routes.slice(from).map(({ route }) => route);
  }

  /** Drops those of these routes whose calls have added others too. */
  dropRepeated(added: readonly Route[]): void {
    if (added.length === 0) return;
    const doubted = new Set(added);
    const placeOf = ({ file, at }: Route): string => `${file}:${at}`;
    const repeated = new Set(this.all().flatMap((route) => (doubted.has(route) ? [] : placeOf(route))));
    this.routes = this.routes.filter(({ route }) => !doubted.has(route) || !repeated.has(placeOf(route)));
  }

  mount(parent: Value | undefined, child: Value, prefix: string, middleware: Value[]): void {
    this.changes++;
    const above = this.targetOf(parent);
    for (const shape of child.shapes)
      append(this.mounts, shape, {
        parent: above,
        prefix,
        middleware,
        used: this.usedBy(above),
        optional: this.isOptional(),
      });
  }

  setPrefix(router: Value, prefix: string): void {
    for (const shape of router.shapes)
      if (!(this.prefixes.has(shape) && this.isOptional())) this.prefixes.set(shape, prefix);
  }

  use(router: Value, middleware: Value[], prefix: string): void {
    this.changes++;
    const identity = this.targetOf(router);
    if (identity) append(this.used, identity, { prefix, middleware, optional: this.isOptional() });
  }

  surround(router: Value, middleware: Value[]): void {
    this.changes++;
    const identity = identityOf(router);
    for (const value of middleware) if (identity && !this.isOptional()) append(this.surrounding, identity, value);
  }

  within(router: Value | undefined, group: Value, work: () => void): void {
    this.open.push({ router: identityOf(router), group: identityOf(group) });
    try {
      work();
    } finally {
      this.open.pop();
    }
  }

  private targetOf(value: Value | undefined): object | undefined {
    const identity = identityOf(value);
    return this.open.findLast(({ router }) => !identity || router === identity)?.group ?? identity;
  }

  /** Each route at each place where it is mounted. `handlerOf` tells handlers apart. */
  placed(handlerOf: (route: Route) => string): PlacedRoute[] {
    return withoutVariants(this.routes, ({ route }) => `${handlerOf(route)} ${route.path}`).flatMap(
      ({ route, router, used }) => {
        const own = { prefix: route.path, middleware: [...inFrontOf(used, route.path), ...(route.middleware ?? [])] };
        // A socket's event has a name, and no router.
        const isPath = route.type === 'http' || (route.type === 'websocket' && route.router !== undefined);
        const layers: Layer[] = isPath ? this.climb(router, own, []) : [own];
        return layers.slice(0, MAX_ROUTE_PLACES).map(({ prefix, middleware, routers = [] }) => ({
          route,
          routers,
          isCut: layers.length > MAX_ROUTE_PLACES,
          path: isPath ? joinPaths(['/', prefix]) : prefix,
          middleware,
        }));
      },
    );
  }

  private climb(router: object | undefined, inner: Layer, below: object[]): Layer[] {
    if (!router) return [{ ...inner, routers: below }];
    const path = joinPaths([this.prefixes.get(router) ?? '', inner.prefix]);
    const mounts = withoutVariants(this.mounts.get(router) ?? [], ({ prefix }) => prefix).filter(
      ({ parent }) => parent !== router && !(parent && below.includes(parent)),
    );
    const routers = [...below, router];
    const own = [...(this.surrounding.get(router) ?? []), ...inner.middleware];
    const layers: Layer[] = mounts.length === 0 ? [{ prefix: path, middleware: own, routers }] : [];
    for (const mount of mounts) {
      if (layers.length > MAX_ROUTE_PLACES) break;
      const prefix = joinPaths([mount.prefix, path]);
      const middleware = [...inFrontOf(mount.used, prefix), ...mount.middleware, ...own];
      layers.push(...this.climb(mount.parent, { prefix, middleware }, routers));
    }
    return layers;
  }

  /** Middleware that is off by default does not stand before a route that is on. */
  private usedBy(router: object | undefined): Layer[] {
    return ((router && this.used.get(router)) ?? []).filter(({ optional }) => !optional || this.isOptional());
  }
}

/** Less the optional ones that only add the same thing in another way, as the other side of `if (secure)` does. */
function withoutVariants<Item extends Added>(items: readonly Item[], keyOf: (item: Item) => string): readonly Item[] {
  const optional = items.filter((item) => item.optional);
  if (optional.length === 0) return items;
  const certain = items.filter((item) => !item.optional);
  const keys = new Set(certain.map(keyOf));
  return [...certain, ...optional.filter((item) => !keys.has(keyOf(item)))];
}

function identityOf(router: Value | undefined): object | undefined {
  return router?.shapes.find((shape) => shape.kind === 'object' || shape.kind === 'class' || shape.kind === 'module');
}

function inFrontOf(used: readonly Layer[], path: string): Value[] {
  const full = joinPaths(['/', path]);
  return used.filter(({ prefix }) => isUnder(full, prefix)).flatMap(({ middleware }) => middleware);
}

/** `/admin` covers `/admin/users` and `/Admin`, but not `/administrators`. A parameter stands for any part. */
function isUnder(path: string, prefix: string): boolean {
  const parts = path.toLowerCase().split('/').filter(Boolean);
  const covers = (part: string, index: number): boolean =>
    part.endsWith('*')
      ? (parts[index] ?? '').startsWith(part.slice(0, -1))
      : part === parts[index] || (part.startsWith(':') && index < parts.length);
  return prefix.toLowerCase().split('/').filter(Boolean).every(covers);
}

/** Joins with one slash between parts. The last part keeps its own trailing slash. */
export function joinPaths(parts: readonly string[]): string {
  return parts.reduce(
    (path, part) => (path && part ? `${path.replace(/\/+$/, '')}/${part.replace(/^\/+/, '')}` : path || part),
    '',
  );
}
