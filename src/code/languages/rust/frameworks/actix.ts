import type { Value } from '../../../flow/values/values.js';
import type { FunctionIR } from '../../../ir/ir.js';
import { constantText, dottedName, lastName } from '../../../ir/walk.js';
import type { Framework, Route, Wiring, WiringCall } from '../../../wiring/framework.js';
import { callsBehind } from '../../call-chain.js';
import { bindExtractors } from './extractors.js';

/** The lowering calls this with each function that has a route attribute, so that it is listed even if no `service` is seen. */
export const ROUTE_ATTRIBUTE = 'actix_web.route_attribute';
const ROUTER = 'actix_web.Scope';
const VERBS = /^(get|post|put|patch|delete|head|options|trace)$/;
const COMMON = { type: 'http', framework: 'actix-web', bind: bindExtractors } satisfies Partial<Route>;
const attributeRouters = new WeakMap<Wiring, Map<FunctionIR, Value>>();
/** For what `wrap` gives: the scope inside it, which takes any further routes. */
const innerRouters = new WeakMap<object, Value>();

export const actix: Framework = {
  onCall(call, wiring) {
    const { symbol, receiver, args, name, result } = call;
    const [first, second] = args;
    if (symbol === ROUTE_ATTRIBUTE) return routerOfAttributes(wiring, first) ?? result;
    if (symbol === 'actix_web.web.scope' || symbol === 'actix_web.web.resource') {
      wiring.setPrefix(result, wiring.texts(first)[0] ?? '*');
      return result;
    }
    if (!receiver || !symbol?.startsWith(`${ROUTER}.`) || !first) return undefined;
    const router = innerRouters.get(receiver.shapes[0] as object) ?? receiver;
    if (name === 'service') {
      for (const service of wiring.items(first) ?? [first])
        wiring.mount(router, routerOfAttributes(wiring, service) ?? service, '');
    } else if (name === 'route')
      addRoute({ ...call, receiver: router }, wiring, second ? (wiring.text(first) ?? '*') : '', second ?? first);
    else if (name === 'to' || VERBS.test(name)) {
      wiring.route({
        ...COMMON,
        method: name === 'to' ? 'any' : name,
        path: '',
        router,
        handler: first,
        file: call.file,
        at: call.at,
      });
    } else if (name === 'configure') wiring.invoke(first, [router]);
    else if (name === 'wrap' || name === 'wrap_fn') {
      // Middleware covers the whole scope, whether its routes are added before or after.
      wiring.mount(result, receiver, '', [first]);
      innerRouters.set(result.shapes[0] as object, router);
      return result;
    }
    return receiver;
  },
};

function routerOfAttributes(wiring: Wiring, handler: Value | undefined): Value | undefined {
  const found = handler?.shapes[0]?.kind === 'function' ? wiring.functionOf(handler) : undefined;
  if (!found) return undefined;
  const routers = attributeRouters.get(wiring) ?? new Map<FunctionIR, Value>();
  attributeRouters.set(wiring, routers);
  if (routers.has(found.ir)) return routers.get(found.ir);
  const router = wiring.create(ROUTER);
  routers.set(found.ir, router);
  for (const { target, args, at } of found.ir.annotations ?? []) {
    if (!dottedName(target).startsWith('actix_web.')) continue;
    const texts = (option?: string): string[] =>
      args.filter(({ name }) => name === option).flatMap(({ value }) => constantText(value) ?? []);
    const middleware = texts('wrap').map(wiring.constant);
    for (const method of lastName(target) === 'route' ? texts('method') : [lastName(target)])
      wiring.route({ ...COMMON, method, path: texts()[0] ?? '*', router, handler, middleware, file: found.file, at });
  }
  return router;
}

/** Reads `web::get().to(handler).wrap(auth)` from its end. */
function addRoute({ receiver: router, file, at }: WiringCall, wiring: Wiring, path: string, route: Value): void {
  const made: Route = { ...COMMON, method: 'any', path, router, middleware: [], file, at };
  for (const link of callsBehind(route, wiring)) {
    const [first] = link.args;
    if (link.name === 'to') made.handler = first;
    else if (link.name === 'wrap' && first) made.middleware?.push(first);
    else if (link.name === 'method') made.method = /[A-Z]+$/.exec(wiring.symbolOf(first) ?? '')?.[0] ?? 'any';
    else if (VERBS.test(link.name)) made.method = link.name;
  }
  wiring.route(made);
}
