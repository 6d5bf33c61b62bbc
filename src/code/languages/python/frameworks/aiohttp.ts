import type { Value } from '../../../flow/values/values.js';
import type { Framework, Wiring } from '../../../wiring/framework.js';
import { pathArguments } from './bindings.js';
import { argument, type Call, libraryOf, methodsOf, pathOf, placeOf, VERBS, verbsOf } from './calls.js';

const REQUEST = 'aiohttp.web.Request';
const ROUTE_NAMES = [...VERBS, 'route', 'view'];

export const aiohttp: Framework = {
  onCall(call, wiring) {
    if (libraryOf(call, wiring) !== 'aiohttp' || call.symbol?.includes('ClientSession')) return undefined;
    const { name, result, decorated } = call;
    // `app.router` and `app` hold the same routes.
    const router = call.symbol?.includes('.router.') ? wiring.holderOf(call.receiver) : call.receiver;
    if (name === 'add_routes' || name === 'add_subapp') {
      const child = call.args.at(-1);
      const prefix = name === 'add_subapp' ? pathOf(call.args[0], wiring) : '';
      if (child) wiring.mount(router, child, prefix);
      for (const item of wiring.items(child) ?? []) addRoute(wiring.madeBy(item), router, wiring);
      return result;
    }
    if (!ROUTE_NAMES.includes(name.replace(/^add_/, ''))) return undefined;
    if (decorated || name.startsWith('add_')) addRoute(call, router, wiring);
    else if (!call.symbol?.match(/^aiohttp\.web\.\w+$/)) return undefined;
    return decorated ?? result;
  },
};

function addRoute(call: Call | undefined, router: Value | undefined, wiring: Wiring): void {
  const kind = call?.name.replace(/^add_/, '') ?? '';
  if (!call || !ROUTE_NAMES.includes(kind)) return;
  const resource = wiring.madeBy(call.receiver);
  const onResource = resource?.name === 'add_resource';
  const pathAt = kind === 'route' ? 1 : 0;
  const path = pathOf(onResource ? resource.args[0] : argument(call, pathAt, 'path'), wiring);
  const target = call.decorated ?? argument(call, onResource ? 1 : pathAt + 1, 'handler');
  const methods = kind === 'route' ? methodsOf(argument(call, 0, 'method'), 'ANY', wiring) : [kind.toUpperCase()];
  const isView = kind === 'view' || wiring.classOf(target) !== undefined;
  const served = isView
    ? verbsOf(target, wiring)
    : methods.map((method): [string, Value | undefined] => [method, target]);
  for (const [method, handler] of served) {
    wiring.route({
      ...placeOf(call),
      type: 'http',
      framework: 'aiohttp',
      method,
      path,
      router,
      handler,
      bind: pathArguments(REQUEST),
      fields: isView ? { request: { type: REQUEST } } : undefined,
    });
  }
}
