import type { Value } from '../../../flow/values/values.js';
import { MAX_HANDLER_WRAPPERS } from '../../../limits.js';
import type { Route, Wiring, WiringCall } from '../../../wiring/framework.js';
import { UNDERLYING } from '../scope.js';

const ROUTER = /^(net\/http\.ServeMux|mux\.Router|goji\.Mux)$/;

export const VERBS = 'GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|CONNECT|TRACE';

/** Whether the value is a router, or one inside wrappers such as `http.StripPrefix`. Gives what to mount. */
export function routerIn(value: Value | undefined, wiring: Wiring, depth = 0): Value | undefined {
  if (wiring.isRouter(value) || ROUTER.test(wiring.symbolOf(value) ?? '')) return value;
  const made = depth < MAX_HANDLER_WRAPPERS ? wiring.madeBy(value) : undefined;
  const inner = made?.args.map((argument) => routerIn(argument, wiring, depth + 1)).findLast(Boolean);
  return inner && made?.name === 'StripPrefix' ? value : inner;
}

/** The function that serves a request: the value, its `ServeHTTP` method, or what a library's wrapper was given. */
export function handlerIn(value: Value | undefined, wiring: Wiring, depth = 0): Value | undefined {
  if (!value || depth > MAX_HANDLER_WRAPPERS) return undefined;
  if (wiring.functionOf(value)) return value;
  const last = depth === MAX_HANDLER_WRAPPERS ? wiring.madeBy(value) : undefined;
  if (last) wiring.bound(last, 'a handler lies inside too many wrappers to be found');
  const inside = wiring.classOf(value)
    ? [wiring.member(value, UNDERLYING), wiring.member(value, 'ServeHTTP')]
    : (wiring.madeBy(value)?.args ?? []);
  return inside.map((candidate) => handlerIn(candidate, wiring, depth + 1)).find(Boolean);
}

export interface HttpRoute {
  framework: string;
  method: string;
  path: string;
  router: Value | undefined;
  handler: Value | undefined;
  middleware?: Value[];
}

/** Go declares every parameter's type, and the rules know the request by it, so nothing needs binding. */
export function httpRoute({ file, at }: WiringCall, route: HttpRoute, wiring: Wiring): Route {
  return { ...route, file, at, type: 'http', handler: handlerIn(route.handler, wiring), bind: () => [] };
}
