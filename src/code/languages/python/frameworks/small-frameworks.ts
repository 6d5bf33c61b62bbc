// Sanic, Falcon and Pyramid.

import { constantOf, type Value } from '../../../flow/values/values.js';
import type { FunctionIR } from '../../../ir/ir.js';
import type { Framework, Route, Wiring, WiringCall } from '../../../wiring/framework.js';
import { joinPaths } from '../../../wiring/routes.js';
import { pathArguments } from './bindings.js';
import { argument, type Call, libraryOf, methodsOf, pathOf, placeOf, VERBS, verbsOf } from './calls.js';

function versionOf({ named }: Call): string {
  const version = constantOf(named.get('version')) ?? undefined;
  return version === undefined ? '' : `/v${String(version).replace(/^v/, '')}`;
}

export const sanic: Framework = {
  onCall(call, wiring) {
    if (libraryOf(call, wiring) !== 'sanic') return undefined;
    const { name, result, receiver } = call;
    const prefix = wiring.text(call.named.get('url_prefix'));
    if (name === 'Blueprint') {
      wiring.setPrefix(result, joinPaths([versionOf(call), prefix ?? wiring.text(call.args[1]) ?? '']));
      return result;
    }
    if (name === 'blueprint' || name === 'group') {
      for (const child of call.args.flatMap((value) => wiring.items(value) ?? [value])) {
        if (name === 'blueprint' && prefix !== undefined) wiring.setPrefix(child, '');
        wiring.mount(name === 'group' ? result : receiver, child, joinPaths([versionOf(call), prefix ?? '']));
      }
      return result;
    }
    const added = name === 'add_route';
    const target = added ? call.args[0] : call.decorated;
    if (!target || !(added || name === 'route' || name === 'websocket' || VERBS.includes(name))) return undefined;
    const path = joinPaths([versionOf(call), pathOf(argument(call, added ? 1 : 0, 'uri'), wiring)]);
    const fallback = VERBS.includes(name) ? name.toUpperCase() : name === 'websocket' ? 'ANY' : 'GET';
    const own = verbsOf(wiring.madeBy(target)?.receiver, wiring);
    const listed = methodsOf(call.named.get('methods'), fallback, wiring).map((method): [string, Value] => [
      method,
      target,
    ]);
    for (const [method, handler] of own.length > 0 ? own : listed) {
      const type = name === 'websocket' ? 'websocket' : 'http';
      const bind = pathArguments('sanic.Request');
      wiring.route({ ...placeOf(call), type, framework: 'sanic', method, path, router: receiver, handler, bind });
    }
    return target;
  },
};

export const falcon: Framework = {
  onCall(call, wiring) {
    if (call.name !== 'add_route' || (call.symbol && !call.symbol.startsWith('falcon.'))) return undefined;
    const path = pathOf(argument(call, 0, 'uri_template'), wiring);
    const suffix = wiring.text(call.named.get('suffix'));
    const served = verbsOf(argument(call, 1, 'resource'), wiring, (verb) => `on_${verb}${suffix ? `_${suffix}` : ''}`);
    for (const [method, handler] of served) {
      const bind = pathArguments('falcon.Request', 'falcon.Response');
      wiring.route({ ...placeOf(call), type: 'http', framework: 'falcon', method, path, handler, bind });
    }
    return served.length > 0 ? call.result : undefined;
  },
};

/** Pyramid names its routes in one place and attaches views to the names in another, in either order. */
const pyramidCalls = new WeakMap<Wiring, Call[]>();

/** A view takes the request, or its context and then the request. */
function takesContext({ parameters }: FunctionIR): boolean {
  return parameters.filter((parameter) => !parameter.default && !parameter.rest).length > 1;
}

/** The included function gets a configurator of its own, under the prefix. */
function include(target: Value, call: WiringCall, wiring: Wiring): Value {
  const name = wiring.text(target);
  const module = name === undefined ? target : wiring.import(name, call.file);
  const body = wiring.functionOf(module) ? module : wiring.member(module, 'includeme');
  const inner = wiring.create('pyramid.config.Configurator');
  wiring.mount(call.receiver, inner, wiring.text(argument(call, 1, 'route_prefix')) ?? '');
  if (body) wiring.invoke(body, [inner]);
  return call.result;
}

export const pyramid: Framework = {
  onCall(call, wiring) {
    const included = call.name === 'include' && libraryOf(call, wiring) === 'pyramid' ? call.args[0] : undefined;
    if (included) return include(included, call, wiring);
    if (!/^(add_route|add_view|view_config)$/.test(call.name) || libraryOf(call, wiring) !== 'pyramid')
      return undefined;
    if (call.name === 'view_config' && !call.decorated) return undefined;
    pyramidCalls.set(wiring, [...(pyramidCalls.get(wiring) ?? []), call]);
    return call.decorated ?? call.result;
  },

  finish(wiring) {
    const calls = pyramidCalls.get(wiring) ?? [];
    const routes = new Map(
      calls.filter(({ name }) => name === 'add_route').map((call) => [wiring.text(argument(call, 0, 'name')), call]),
    );
    for (const view of calls.filter(({ named }) => named.has('route_name'))) {
      const route = routes.get(wiring.text(view.named.get('route_name')));
      const path = route ? pathOf(argument(route, 1, 'pattern'), wiring) : '*';
      const fields = { request: { type: 'pyramid.request.Request' } };
      const handler = view.decorated ?? argument(view, 0, 'view');
      for (const method of methodsOf(
        view.named.get('request_method') ?? route?.named.get('request_method'),
        'ANY',
        wiring,
      )) {
        const bind: Route['bind'] = ({ ir }) =>
          ir.parameters.map((_, position) =>
            position === 0 && takesContext(ir) ? 'declared' : { type: 'pyramid.request.Request' },
          );
        wiring.route({
          ...placeOf(view),
          type: 'http',
          framework: 'pyramid',
          method,
          path,
          router: route?.receiver,
          handler,
          bind,
          fields,
        });
      }
    }
  },
};
