// Flask and Quart, with Flask-RESTful, Flask-RESTX and flask-smorest.
import type { Value } from '../../../flow/values/values.js';
import type { Framework, Wiring, WiringCall } from '../../../wiring/framework.js';
import { pathArguments, RETURNED_PAGE } from './bindings.js';
import { argument, injectedName, libraryOf, methodsOf, ownMethod, pathOf, placeOf, VERBS, verbsOf } from './calls.js';

export const flask: Framework = {
  onCall(call, wiring) {
    const library = libraryOf(call, wiring);
    if (library === 'flask_restful' || library === 'flask_smorest') return onResourceCall(call, wiring);
    if (library !== 'flask') return undefined;
    const { name, receiver, decorated } = call;

    if (name === 'Blueprint') {
      wiring.setPrefix(call.result, wiring.text(call.named.get('url_prefix')) ?? '');
      return call.result;
    }
    if (name === 'register_blueprint') return registerBlueprint(call, wiring);
    if (name === 'add_resource') return onResourceCall(call, wiring);
    if (name === 'add_url_rule') {
      addView(call, argument(call, 2, 'view_func'), undefined, wiring);
      return call.result;
    }
    if (!decorated) return undefined;
    if (name === 'route' || name === 'websocket' || VERBS.includes(name)) {
      addView(withInjectedRouter(call, wiring), decorated, name === 'route' ? undefined : name.toUpperCase(), wiring);
      return decorated;
    }
    if (receiver && /^before_(app_)?request$/.test(name)) {
      wiring.use(receiver, [decorated]);
      return decorated;
    }
    return undefined;
  },

  finish(wiring) {
    for (const { file, name, router } of injected.get(wiring) ?? [])
      wiring.mount(wiring.member(wiring.module(file), name), router, '');
  },
};

/** Stand-ins for the blueprints that a loader gives to a module before it runs it. */
const injected = new WeakMap<Wiring, { file: string; name: string; router: Value }[]>();

function withInjectedRouter(call: WiringCall, wiring: Wiring): WiringCall {
  const name = injectedName(call, wiring);
  if (name === undefined) return call;
  const routers = injected.get(wiring) ?? [];
  injected.set(wiring, routers);
  const router = wiring.create('flask.Blueprint');
  routers.push({ file: call.file, name, router });
  return { ...call, receiver: router };
}

function registerBlueprint(call: WiringCall, wiring: Wiring): Value {
  const blueprint = argument(call, 0, 'blueprint', 'blp');
  const prefixes = wiring.texts(call.named.get('url_prefix'));
  if (!blueprint) return call.result;
  // A prefix given here replaces the blueprint's own.
  if (prefixes.length > 0) wiring.setPrefix(blueprint, '');
  for (const prefix of prefixes.length > 0 ? prefixes : ['']) wiring.mount(call.receiver, blueprint, prefix);
  return call.result;
}

function addView(call: WiringCall, view: Value | undefined, verb: string | undefined, wiring: Wiring): void {
  const path = pathOf(argument(call, 0, 'rule'), wiring);
  const made = wiring.madeBy(view);
  const viewClass = made?.name === 'as_view' ? made.receiver : wiring.classOf(view)?.value;
  const listed = argument(call, undefined, 'methods') ?? (viewClass && wiring.member(viewClass, 'methods'));
  const methods = verb ? [verb] : methodsOf(listed, 'GET', wiring);
  const own = verbsOf(viewClass, wiring).filter(
    ([method]) => wiring.texts(listed).length === 0 || methods.includes(method),
  );
  const handler = viewClass ? ownMethod(viewClass, 'dispatch_request', wiring) : view;
  const served = own.length > 0 ? own : methods.map((method): [string, Value | undefined] => [method, handler]);
  const isSocket = verb === 'WEBSOCKET';
  for (const [method, each] of served) {
    wiring.route({
      ...placeOf(call),
      type: isSocket ? 'websocket' : 'http',
      framework: wiring.importsOf(call.file).includes('quart') ? 'quart' : 'flask',
      method: isSocket ? 'ANY' : method,
      path,
      router: call.receiver,
      handler: each,
      middleware: decoratorsOf(viewClass, wiring),
      bind: pathArguments(),
      returns: RETURNED_PAGE,
    });
  }
}

/** Only named: they wrap the view, and do not take its arguments. */
function decoratorsOf(viewClass: Value | undefined, wiring: Wiring): Value[] {
  return ['decorators', 'method_decorators']
    .flatMap((field) => wiring.items(wiring.member(viewClass, field)) ?? [])
    .map((decorator) => {
      const name = wiring.functionOf(decorator)?.ir.name;
      return name ? wiring.constant(name) : decorator;
    });
}

function onResourceCall(call: WiringCall, wiring: Wiring): Value | undefined {
  const { receiver, result, decorated } = call;
  const [first] = call.args;
  switch (call.name) {
    case 'Api':
      wiring.setPrefix(result, wiring.text(call.named.get('prefix')) ?? '');
      wiring.mount(argument(call, 0, 'app'), result, '');
      return result;
    case 'init_app':
      if (receiver) wiring.mount(first, receiver, '');
      return result;
    case 'Namespace':
    case 'namespace': {
      const path = wiring.text(call.named.get('path')) ?? `/${wiring.text(argument(call, 0, 'name')) ?? ''}`;
      wiring.setPrefix(result, path.replace(/\/$/, ''));
      if (call.name === 'namespace') wiring.mount(receiver, result, '');
      return result;
    }
    case 'add_namespace': {
      const path = wiring.text(argument(call, 1, 'path'));
      if (first && path !== undefined) wiring.setPrefix(first, path);
      if (first) wiring.mount(receiver, first, '');
      return result;
    }
    case 'register_blueprint':
      return registerBlueprint(call, wiring);
    case 'add_resource':
      addResource(call, first, call.args.slice(1), wiring);
      return result;
    case 'route':
    case 'resource':
      if (decorated) addResource(call, decorated, call.args, wiring);
      return decorated;
    default:
      return undefined;
  }
}

function addResource(call: WiringCall, resource: Value | undefined, urls: Value[], wiring: Wiring): void {
  const listed = wiring.texts(call.named.get('methods')).map((method) => method.toUpperCase());
  for (const path of urls.map((url) => pathOf(url, wiring))) {
    for (const [method, handler] of verbsOf(resource, wiring)) {
      if (listed.length > 0 && !listed.includes(method)) continue;
      const middleware = decoratorsOf(resource, wiring);
      const route = { method, path, router: call.receiver, handler, middleware, bind: pathArguments() };
      wiring.route({ ...placeOf(call), type: 'http', framework: 'flask', ...route });
    }
  }
}
