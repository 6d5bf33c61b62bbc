// Gin, Echo, Chi, Fiber and httprouter: routers with a method for each verb, and groups under a prefix.
import type { Value } from '../../../flow/values.js';
import type { Framework, Wiring, WiringCall } from '../../../wiring/framework.js';
import { httpRoute, methodsIn, routerIn, VERBS } from './handlers.js';
import { parsePattern } from './net-http.js';

const ROUTER_METHOD = /^(gin(?=\.RouterGroup)|echo(?=\.Echo|\.Group)|(?:chi|fiber|httprouter)(?=\.Router))\.\w+\.\w+$/;
const VERB = new RegExp(`^(${VERBS})$`, 'i');

export const routers: Framework = {
  onCall(call, wiring) {
    const framework = ROUTER_METHOD.exec(call.symbol ?? '')?.[1];
    const router = call.receiver;
    if (!framework || !router) return undefined;
    return addRoutes(framework, router, call, wiring) ?? arrange(framework, router, call, wiring);
  },
};

function addRoutes(framework: string, router: Value, call: WiringCall, wiring: Wiring): Value | undefined {
  const { name, args } = call;
  const anyMethod = /^(Any|All)$/.test(name) || (framework === 'chi' && /^Handle(Func)?$/.test(name));
  const methodFirst = !anyMethod && /^(Handle|Handler|HandlerFunc|Match|Add|Method|MethodFunc)$/.test(name);
  if (!anyMethod && !methodFirst && !VERB.test(name)) return undefined;

  const [pattern, ...chain] = methodFirst ? args.slice(1) : args;
  const functions = chain.flatMap((value) => wiring.items(value) ?? [value]);
  // Echo takes its middleware after the handler; the others take it before.
  const handler = framework === 'echo' ? functions.shift() : functions.pop();
  const inner = routerIn(handler, wiring);
  if (inner) wiring.mount(router, inner, '', functions);
  const known = wiring.texts(pattern);
  for (const written of inner ? [] : known.length === 0 && handler ? ['*'] : known) {
    const parsed = anyMethod && written.includes(' ') ? parsePattern(written) : { method: 'ANY', path: written };
    const methods = methodFirst ? methodsIn([args[0]], wiring) : [anyMethod ? parsed.method : name.toUpperCase()];
    for (const method of methods) {
      const route = { framework, method, path: parsed.path, router, handler, middleware: functions };
      wiring.route(httpRoute(call, route, wiring));
    }
  }
  return router;
}

function arrange(framework: string, router: Value, call: WiringCall, wiring: Wiring): Value | undefined {
  const prefix = wiring.text(call.args[0]);
  const rest = call.args.slice(prefix === undefined ? 0 : 1).flatMap((value) => wiring.items(value) ?? [value]);
  switch (call.name) {
    case 'Use':
    case 'Pre':
    case 'Mount': {
      const mounted = rest.flatMap((value) => routerIn(value, wiring) ?? []);
      for (const child of mounted) wiring.mount(router, child, prefix ?? '');
      if (mounted.length > 0) return router;
      if (call.name !== 'Mount') wiring.use(router, rest, prefix);
      else if (prefix !== undefined) {
        wiring.route(httpRoute(call, { framework, method: 'ANY', path: prefix, router, handler: rest[0] }, wiring));
      }
      return router;
    }
    case 'NoRoute':
    case 'NotFound': {
      const route = {
        framework,
        method: 'ANY',
        path: '*',
        router,
        handler: rest.at(-1),
        middleware: rest.slice(0, -1),
      };
      wiring.route(httpRoute(call, route, wiring));
      return router;
    }
    case 'Group':
    case 'With':
    case 'Route': {
      const takesBody = call.name === 'Route' || (call.name === 'Group' && framework === 'chi');
      const group = wiring.create(GROUP_TYPES[framework] ?? `${framework}.Router`);
      wiring.mount(router, group, prefix ?? '', takesBody ? [] : rest);
      const body = takesBody ? rest.find((value) => wiring.functionOf(value)) : undefined;
      if (body) wiring.invoke(body, [group]);
      return group;
    }
    default:
      return undefined;
  }
}

const GROUP_TYPES: Record<string, string> = { gin: 'gin.RouterGroup', echo: 'echo.Group' };
