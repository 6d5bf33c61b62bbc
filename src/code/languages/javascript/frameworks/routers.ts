// Express and the routers that took its shape: Koa's, Fastify and Hono.

import type { Binding } from '../../../contract/language.js';
import type { Value } from '../../../flow/values/values.js';
import type { CallExpr, FileIR, FunctionIR } from '../../../ir/ir.js';
import { constantText, lastName, walkStatements } from '../../../ir/walk.js';
import type { Framework, Route, Wiring, WiringCall } from '../../../wiring/framework.js';
import { autoloaded } from './loaders.js';

const METHODS = new Set(['get', 'post', 'put', 'patch', 'delete', 'del', 'head', 'options', 'all']);
const ROUTER_NAME = /(app|router?|routes|server|api|fastify|instance)$/i;
const SERVER = /^(express|koa|koa-router|@koa\/router|fastify|hono)(\/|$)/;
const REQUEST_AND_RESPONSE: Binding[] = [{ type: 'express.Request' }, { type: 'express.Response' }];
const BINDINGS: Record<string, Binding[]> = {
  express: REQUEST_AND_RESPONSE,
  fastify: REQUEST_AND_RESPONSE,
  koa: [{ type: 'koa.Context' }],
  hono: [{ type: 'hono.Context' }],
};
const OWNERS = new Map([
  ['express', 'express'],
  ['koa', 'koa'],
  ['koa.Router', 'koa'],
  ['fastify', 'fastify'],
  ['hono', 'hono'],
]);
const METHOD_NAMES = new Map([
  ['all', 'ANY'],
  ['del', 'DELETE'],
]);

export function mayRegisterRoute({ callee, args }: CallExpr, file: FileIR, holder: FunctionIR): boolean {
  if (callee.kind !== 'member' || args.length === 0) return false;
  const { object } = callee;
  const hasPath = constantText(args[0]?.value)?.[0] === '/';
  const isGiven = object.kind === 'name' && holder.parameters.some(({ name }) => name === object.name);
  const onRouter =
    ROUTER_NAME.test(lastName(object)) || (hasPath && (isGiven || file.imports.some((name) => SERVER.test(name))));
  if (['use', 'register', 'route', 'addHook', 'openapi'].includes(callee.name)) return onRouter;
  const isHandler = args.at(-1)?.value.kind === 'function';
  return METHODS.has(callee.name) && args.length > 1 && (onRouter || (isHandler && hasPath));
}

/** The plugins that `fastify-plugin` lets work on their parent's instance. */
const unscoped = new WeakSet<FunctionIR>();
/** For each application of Hono, the last path that it was given. */
const lastPaths = new WeakMap<object, string[]>();

export const routers: Framework = {
  onCall(call, wiring) {
    const framework = frameworkOf(call, wiring);
    const { receiver, name, args } = call;
    if (call.symbol === 'koa.Router') {
      wiring.setPrefix(call.result, wiring.text(wiring.member(args[0], 'prefix')) ?? '');
      return call.result;
    }
    if (call.symbol === 'fastify-plugin') {
      const plugin = wiring.functionOf(args[0]);
      if (plugin) unscoped.add(plugin.ir);
      return args[0];
    }
    if (name === 'createHandlers' && call.symbol?.startsWith('hono')) return wiring.list(args);
    if (call.symbol === 'koa-mount' && args[1]) {
      const outer = wiring.create('koa');
      wiring.mount(outer, args[1], wiring.text(args[0]) ?? '');
      return outer;
    }
    if (!framework || !receiver) return undefined;
    if (METHODS.has(name)) return addRoute(call, framework, [name], args, wiring);
    switch (name) {
      case 'on':
        return framework === 'hono'
          ? addRoute(call, framework, wiring.texts(args[0]), args.slice(1), wiring)
          : undefined;
      case 'ws':
        return addRoute(call, framework, ['get'], args, wiring, { type: 'websocket' });
      case 'use':
        return use(call, framework, receiver, wiring);
      case 'route':
      case 'basePath':
        return route(call, framework, receiver, wiring);
      case 'register':
        return framework === 'koa'
          ? addRoute(call, framework, wiring.texts(args[1]), [...args.slice(0, 1), ...args.slice(2, 3)], wiring)
          : register(call, receiver, wiring);
      case 'addHook':
        if (/^(onRequest|pre)/.test(wiring.text(args[0]) ?? '')) wiring.use(receiver, args.slice(1));
        return receiver;
      case 'prefix':
        wiring.setPrefix(receiver, wiring.text(args[0]) ?? '');
        return receiver;
      case 'routes':
      case 'middleware':
      case 'withTypeProvider':
        return receiver;
      default:
        return undefined;
    }
  },
};

/** A router whose type was lost, as in `module.exports = (app) => …` with no known caller, is known by its calls. */
function frameworkOf({ symbol, name, args, file, syntax }: WiringCall, wiring: Wiring): string | undefined {
  if (symbol) return OWNERS.get(symbol.slice(0, -name.length - 1));
  if (name === 'use' || name === 'route') {
    const mounted = args.map((value) => OWNERS.get(wiring.symbolOf(value) ?? '')).find(Boolean);
    if (mounted) return mounted;
  }
  const handler = wiring.functionOf(args.at(-1));
  if (!handler || !METHODS.has(name) || wiring.text(args[0])?.[0] !== '/') return undefined;
  const [first, second] = handler.ir.parameters.map((parameter) => parameter.name);
  if (first === 'ctx') return 'koa';
  if (first === 'c') return 'hono';
  if (second === 'reply') return 'fastify';
  if (/^_?req/.test(first ?? '') || /^res/.test(second ?? '')) return 'express';
  const isNamed =
    syntax !== undefined && 'object' in syntax.callee && /^(app|router)$/.test(lastName(syntax.callee.object));
  return frameworkByUse(handler.ir) ?? (isNamed && wiring.importsOf(file).includes('express') ? 'express' : undefined);
}

/** What a handler does with its parameters tells it from a client's callback, whatever they are called. */
function frameworkByUse({ parameters: [first, second], body }: FunctionIR): string | undefined {
  const [ofFirst, ofSecond] = [new Set<string>(), new Set<string>()];
  walkStatements(body, {
    expr(expr) {
      if (expr.kind !== 'member' || expr.object.kind !== 'name') return;
      if (expr.object.name === first?.name) ofFirst.add(expr.name);
      if (expr.object.name === second?.name) ofSecond.add(expr.name);
    },
  });
  const uses = (members: Set<string>, ...names: string[]): boolean => names.some((name) => members.has(name));
  if (uses(ofSecond, 'send', 'end', 'render', 'redirect', 'sendFile', 'sendStatus')) return 'express';
  if (uses(ofFirst, 'request')) return 'koa';
  if (uses(ofFirst, 'req')) return 'hono';
  return uses(ofFirst, 'query', 'params', 'cookies') || (ofFirst.has('body') && ofSecond.size > 0)
    ? 'express'
    : undefined;
}

function flatten(values: (Value | undefined)[], wiring: Wiring): Value[] {
  return values.flatMap((value) => (value ? (wiring.items(value) ?? [value]) : []));
}

function pathsOf(value: Value | undefined, wiring: Wiring): string[] {
  return flatten([value], wiring).flatMap((item) =>
    wiring.texts(wiring.symbolOf(item) === 'pattern' ? wiring.member(item, 'source') : item),
  );
}

function addRoute(
  call: WiringCall,
  framework: string,
  methods: string[],
  args: Value[],
  wiring: Wiring,
  overrides: Partial<Route> = {},
): Value | undefined {
  // Koa's router takes a route's name before its path.
  const start = framework === 'koa' && wiring.text(args[1]) !== undefined ? 1 : 0;
  const paths = pathsOf(args[start], wiring);
  // `router.route('/a').get(handler)` has its path already.
  const chained =
    (paths.length === 0 && wiring.functionOf(flatten([args[0]], wiring).at(-1)) !== undefined) ||
    (paths.length === 0 &&
      wiring.symbolOf(args[0]) !== undefined &&
      !wiring.symbolOf(args[0])?.startsWith('process.env'));
  const given = flatten(args.slice(chained ? 0 : start + 1), wiring);
  if (given.length === 0) return undefined;
  const [owner] = call.receiver?.shapes ?? [];
  // In `route('/a').all(guard).get(show)`, what takes `next` guards the others.
  if (chained && call.name === 'all' && call.receiver && wiring.functionOf(given.at(-1))?.ir.parameters.length === 3) {
    wiring.use(call.receiver, given);
    return call.receiver;
  }
  if (framework === 'hono' && owner) {
    if (chained) paths.push(...(lastPaths.get(owner) ?? []));
    lastPaths.set(owner, paths);
  }
  const options = framework === 'fastify' && !wiring.functionOf(given[0]) ? given.shift() : undefined;
  const handler = given.pop() ?? wiring.member(options, 'handler');
  const hooks = flatten(
    ['onRequest', 'preValidation', 'preHandler'].map((hook) => wiring.member(options, hook)),
    wiring,
  );
  const bindings =
    overrides.type === 'websocket' ? (['declared', ...REQUEST_AND_RESPONSE] as Binding[]) : (BINDINGS[framework] ?? []);
  for (const path of paths.length > 0 ? paths : [chained ? '' : '*']) {
    for (const written of methods) {
      const method = METHOD_NAMES.get(written.toLowerCase()) ?? written;
      const { file, at, receiver: router } = call;
      wiring.route({
        type: 'http',
        framework,
        method,
        path,
        file,
        at,
        router,
        handler,
        middleware: [...hooks, ...given],
        bind: () => bindings,
        ...overrides,
      });
    }
  }
  return call.receiver;
}

function use(call: WiringCall, framework: string, router: Value, wiring: Wiring): Value {
  const paths = pathsOf(call.args[0], wiring);
  const given = flatten(call.args.slice(paths.length > 0 ? 1 : 0), wiring);
  const isRouter = (value: Value): boolean =>
    OWNERS.has(wiring.symbolOf(value) ?? '') || (wiring.symbolOf(value) === undefined && !wiring.functionOf(value));
  const middleware = given.filter((value) => !isRouter(value));
  const children = given.filter(isRouter);
  // A function that takes no `next` answers every request under its path.
  const parameters = wiring.functionOf(given.at(-1))?.ir.parameters;
  const answers = parameters?.length === BINDINGS[framework]?.length && !parameters?.some(({ rest }) => rest);
  if (answers)
    return addRoute(call, framework, ['all'], call.args, wiring, paths.length > 0 ? {} : { path: '*' }) ?? router;
  for (const prefix of paths.length > 0 ? paths : ['']) {
    // Middleware stands before the routers that follow it in this call, and before whatever is added under its path later.
    for (const child of children)
      wiring.mount(
        router,
        child,
        prefix,
        middleware.filter((value) => given.indexOf(value) < given.indexOf(child)),
      );
    wiring.use(
      router,
      middleware.filter((value) => wiring.functionOf(value)?.ir.parameters.length !== 4),
      prefix,
    );
  }
  return router;
}

function route(call: WiringCall, framework: string, router: Value, wiring: Wiring): Value | undefined {
  const [first, second] = call.args;
  if (framework === 'fastify') {
    const url = wiring.member(first, 'url') ?? wiring.member(first, 'path');
    return (
      url && first && addRoute(call, framework, wiring.texts(wiring.member(first, 'method')), [url, first], wiring)
    );
  }
  const child = second ?? wiring.create(framework);
  for (const prefix of pathsOf(first, wiring)) wiring.mount(router, child, prefix);
  return second ? router : child;
}

/** A Fastify plugin gets an instance of its own, under the prefix in its options. */
function register({ args: [given, options], file }: WiringCall, router: Value, wiring: Wiring): Value {
  const plugins = /fastify.autoload/.test(wiring.symbolOf(given) ?? '')
    ? autoloaded(options, file, wiring)
    : [{ plugin: given, prefix: wiring.text(wiring.member(options, 'prefix')) ?? '' }];
  for (const { plugin, prefix } of plugins) {
    const body = wiring.member(plugin, 'default') ?? plugin;
    if (!body || !wiring.functionOf(body)) continue;
    const child = unscoped.has(wiring.functionOf(body)?.ir as FunctionIR) ? router : wiring.create('fastify');
    if (child !== router) wiring.mount(router, child, prefix);
    wiring.invoke(body, [child, options ?? wiring.constant('')]);
  }
  return router;
}
