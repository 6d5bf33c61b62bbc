// FastAPI, Starlette and Django Ninja.
import type { Value } from '../../../flow/values.js';
import type { Parameter } from '../../../ir/ir.js';
import { lastName } from '../../../ir/walk.js';
import type { Framework, HandlerFunction, Wiring, WiringCall } from '../../../wiring/framework.js';
import type { Binding } from '../../language.js';
import { allInput, convertedInput, RETURNED_PAGE, typeOf } from './bindings.js';
import { argument, type Call, libraryOf, methodsOf, ownMethod, pathOf, placeOf, VERBS, verbsOf } from './calls.js';
import { REQUEST as DJANGO_REQUEST } from './django-views.js';

const REQUEST = 'starlette.requests.Request';
const DEPENDENCY = /^(Depends|Security)$/;
const INJECTED = /\.(Request|WebSocket|Response|BackgroundTasks|SecurityScopes|HTTPConnection)$/;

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
      middleware: [...listedDependencies(call, wiring), ...injectedDependencies(handler, wiring)],
      bind: (each) =>
        plain
          ? [{ type: REQUEST }, ...allInput(each).slice(1)]
          : each.ir.parameters.map((parameter) => bindParameter(parameter, each, library, wiring)),
      returns: wiring.symbolOf(responseClass)?.endsWith('.HTMLResponse') ? RETURNED_PAGE : undefined,
    });
  }
}

function bindParameter(parameter: Parameter, handler: HandlerFunction, library: string, wiring: Wiring): Binding {
  if (library === 'ninja' && parameter.name === 'request') return { type: DJANGO_REQUEST };
  if (INJECTED.test(typeOf(parameter, handler))) return 'declared';
  const dependency = dependencyOf(parameter, handler, wiring);
  // With no argument, `Depends()` builds the parameter's own type from the request.
  if (dependency) return wiring.madeBy(dependency)?.args.length === 0 ? 'input' : 'declared';
  const type = parameter.type && wiring.classOf(wiring.evaluate(parameter.type, handler.file));
  return type?.libraryBases.some((base) => base.startsWith('enum.'))
    ? { type: 'int', input: true }
    : convertedInput(parameter);
}

/** The `Depends(…)` of a parameter: its default, or part of an alias such as `CurrentUser = Annotated[User, Depends(f)]`. */
function dependencyOf(parameter: Parameter, handler: HandlerFunction, wiring: Wiring): Value | undefined {
  if (parameter.default && DEPENDENCY.test(lastName(parameter.default)))
    return wiring.evaluate(parameter.default, handler.file);
  const alias = parameter.type && wiring.madeBy(wiring.evaluate(parameter.type, handler.file));
  return alias?.name === 'Annotated'
    ? alias.args.find((extra) => DEPENDENCY.test(wiring.madeBy(extra)?.name ?? ''))
    : undefined;
}

/** Dependencies take their own parameters from the request, so each runs before the handler. */
function injectedDependencies(handler: Value | undefined, wiring: Wiring): Value[] {
  const found = wiring.functionOf(handler);
  return (found?.ir.parameters ?? []).flatMap(
    (parameter) => argument(wiring.madeBy(found && dependencyOf(parameter, found, wiring)), 0, 'dependency') ?? [],
  );
}

function listedDependencies(call: Call, wiring: Wiring): Value[] {
  return (wiring.items(call.named.get('dependencies')) ?? []).flatMap(
    (item) => argument(wiring.madeBy(item), 0, 'dependency') ?? [],
  );
}
