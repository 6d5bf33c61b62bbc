// FastAPI, Starlette and Django Ninja.
import type { Value } from '../../../flow/values/values.js';
import type { Framework, Wiring, WiringCall } from '../../../wiring/framework.js';
import { allInput, RETURNED_PAGE } from './bindings.js';
import { argument, type Call, libraryOf, methodsOf, ownMethod, pathOf, placeOf, VERBS, verbsOf } from './calls.js';
import { bindPrepared, DEPENDENCY, listedDependencies, prepare } from './fastapi-dependencies.js';

const REQUEST = 'starlette.requests.Request';

export const fastapi: Framework = {
  onCall(call, wiring) {
    const library = libraryOf(call, wiring);
    if (library !== 'fastapi' && library !== 'starlette' && library !== 'ninja') return undefined;
    const { name, receiver, result, decorated } = call;
    if (/^(FastAPI|APIRouter|Starlette|Router)$/.test(name)) return makeRouter(call, wiring);
    if (/^(Route|APIRoute|WebSocketRoute|Mount)$/.test(name) || DEPENDENCY.test(name)) return result;
    if (name === 'include_router' || name === 'mount' || name === 'add_router') {
      const childFirst = name === 'include_router';
      const child = argument(call, childFirst ? 0 : 1, 'router', 'app');
      const prefix = wiring.text(argument(call, childFirst ? undefined : 0, 'prefix', 'path')) ?? '';
      if (child) wiring.mount(receiver, child, prefix, listedDependencies(call, wiring));
      return result;
    }
    if (/^add_(api_)?(websocket_)?route$/.test(name)) {
      addRoute(call, receiver, argument(call, 1, 'endpoint', 'route'), library, wiring);
      return result;
    }
    if (decorated && name === 'api_operation') {
      const named = new Map([...call.named, ['methods', argument(call, 0, 'methods') as Value]]);
      addRoute({ ...call, args: call.args.slice(1), named }, receiver, decorated, library, wiring);
      return decorated;
    }
    if (!decorated || !(VERBS.includes(name) || /^((api_|websocket_)?route|websocket)$/.test(name))) return undefined;
    addRoute(call, receiver, decorated, library, wiring);
    return decorated;
  },
};

function makeRouter(call: WiringCall, wiring: Wiring): Value {
  wiring.setPrefix(call.result, wiring.text(call.named.get('prefix')) ?? '');
  wiring.use(call.result, listedDependencies(call, wiring));
  addTable(call.result, argument(call, call.name === 'Router' ? 0 : undefined, 'routes'), wiring);
  return call.result;
}

/** Starlette's list of `Route` and `Mount` objects. */
function addTable(router: Value, routes: Value | undefined, wiring: Wiring): void {
  for (const item of wiring.items(routes) ?? []) {
    const made = wiring.madeBy(item);
    if (made?.name === 'Mount') {
      wiring.mount(router, argument(made, 1, 'app') ?? item, pathOf(argument(made, 0, 'path'), wiring));
      addTable(item, made.named.get('routes'), wiring);
    } else if (made?.name.endsWith('Route')) {
      addRoute(made, router, argument(made, 1, 'endpoint'), made.name === 'APIRoute' ? 'fastapi' : 'starlette', wiring);
    }
  }
}

function addRoute(
  call: Call,
  router: Value | undefined,
  endpoint: Value | undefined,
  library: string,
  wiring: Wiring,
): void {
  const isSocket = /websocket/i.test(call.name);
  const plain = library === 'starlette' || /^(add_)?(websocket_)?route$/.test(call.name);
  const listed = VERBS.includes(call.name)
    ? [call.name.toUpperCase()]
    : methodsOf(call.named.get('methods'), 'GET', wiring);
  const receives = isSocket ? ownMethod(endpoint, 'on_receive', wiring) : undefined;
  const served: [string, Value | undefined][] = isSocket
    ? [['ANY', receives ?? endpoint]]
    : wiring.classOf(endpoint)
      ? verbsOf(endpoint, wiring)
      : listed.map((method) => [method, endpoint]);
  const responseClass = call.named.get('response_class') ?? wiring.madeBy(router)?.named.get('default_response_class');
  for (const [method, handler] of served) {
    wiring.route({
      ...placeOf(call),
      type: isSocket ? 'websocket' : 'http',
      framework: library === 'ninja' ? 'django' : library,
      method,
      path: pathOf(argument(call, 0, 'path'), wiring),
      router,
      handler,
      middleware: [...listedDependencies(call, wiring), ...prepare(handler, wiring)],
      bind: (each) => (plain ? [{ type: REQUEST }, ...allInput(each).slice(1)] : bindPrepared(each, library)),
      returns: wiring.symbolOf(responseClass)?.endsWith('.HTMLResponse') ? RETURNED_PAGE : undefined,
    });
  }
}
