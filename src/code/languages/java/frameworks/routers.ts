// Routes that a chain of calls describes: Spring's functional endpoints and Vert.x. Also Javalin's `crud`.

import type { Binding } from '../../../contract/language.js';
import type { Value } from '../../../flow/values/values.js';
import type { CallExpr } from '../../../ir/ir.js';
import { constantText, lastName } from '../../../ir/walk.js';
import type { Framework, Wiring } from '../../../wiring/framework.js';
import { joinPaths } from '../../../wiring/routes.js';
import { methodsIn } from '../../../wiring/ruled-calls.js';
import { callsBehind, type Link } from '../../call-chain.js';
import { contextPathOf } from './settings.js';

const VERB = /^(get|post|put|delete|patch|head|options)$/i;
const FUNCTIONS = 'org.springframework.web.servlet.function';
const VERTX_HANDLER = /^(handler|blockingHandler|respond)$/;

export function mayRegister(call: CallExpr): boolean {
  const name = lastName(call.callee);
  // Vert.x takes the path in one call, and the handler in a later one.
  if (call.callee.kind === 'member' && (VERTX_HANDLER.test(name) || name === 'subRouter')) {
    let before = call.callee.object;
    for (; before.kind === 'call' && before.callee.kind === 'member'; before = before.callee.object)
      if (before.args.some(({ value }) => constantText(value)?.startsWith('/'))) return true;
  }
  if (/^(apiBuilder|addServlet|andRoute|ServletRegistrationBean)$/.test(name)) return true;
  if (!constantText(call.args[0]?.value)?.startsWith('/')) return false;
  // `put("/a", …)` on a map and `get("/a")` in a test are far more common than routes.
  return (
    name === 'createContext' ||
    /^(GET|POST|PUT|DELETE|PATCH)$/.test(name) ||
    ((VERB.test(name) || name === 'path' || name === 'mountSubRouter') && call.args.length > 1)
  );
}

function handlerIn(value: Value | undefined, wiring: Wiring): Value | undefined {
  return wiring.functionOf(value) ? value : wiring.classOf(value) && wiring.member(value, 'handle');
}

/** The method and the path that a request predicate such as `GET("/a").and(accept(JSON))` asks for. */
function predicateOf(links: readonly Link[], wiring: Wiring): { method?: string; path: string } {
  const all = links.flatMap((link) => (link.name === 'and' ? callsBehind(link.args[0], wiring) : link));
  const verb = all.find(({ name }) => VERB.test(name) || name === 'method');
  const naming = all.filter(({ name }) => VERB.test(name) || /^(path|route)$/.test(name));
  const written = naming.flatMap(({ name, args }) => args.slice(name === 'route' ? -1 : 0).slice(0, 1));
  const method =
    verb?.name === 'method'
      ? verb.args[0]
      : naming.find(({ name, args }) => name === 'route' && args.length > 1)?.args[0];
  return {
    method: method ? methodsIn([method], wiring)[0] : verb?.name.toUpperCase(),
    path: joinPaths(written.map((value) => wiring.text(value) ?? '*').reverse()),
  };
}

const contextual = new WeakMap<Wiring, { router: Value; file: string }[]>();

export const functionalRoutes: Framework = {
  onCall(call, wiring) {
    const { symbol = '', name, args, file, at } = call;
    if (!symbol.startsWith(`${FUNCTIONS}.RouterFunctions.`)) return undefined;
    const isBuilt = call.receiver?.shapes.some((shape) => shape.kind === 'object' && shape.path === undefined);
    const router = isBuilt ? (call.receiver as Value) : wiring.create(`${FUNCTIONS}.RouterFunctions`);
    const outermost = contextual.get(wiring) ?? [];
    contextual.set(wiring, isBuilt ? outermost : [...outermost, { router, file }]);
    const [first, last] = [args[0], args.at(-1)];
    const asked = args.length > 1 ? predicateOf(callsBehind(first, wiring), wiring) : { path: '' };
    const path = wiring.text(first) ?? asked.path;
    const nest = (inner: Value): void => {
      wiring.mount(router, inner, path);
      contextual.set(
        wiring,
        (contextual.get(wiring) ?? []).filter((each) => each.router.shapes[0] !== inner.shapes[0]),
      );
    };
    if (last && /^(path|nest|andNest|and|andOther|add)$/.test(name)) {
      const builder = wiring.create(`${FUNCTIONS}.RouterFunctions`);
      const isBody = wiring.functionOf(last)?.ir.parameters.length === 1;
      if (isBody) wiring.invoke(last, [builder]);
      nest(isBody ? builder : wiring.functionOf(last) ? wiring.invoke(last, []) : last);
    } else if (last && /^(filter|before)$/.test(name)) wiring.surround(router, [last]);
    else if (last && (VERB.test(name) || /^(route|andRoute)$/.test(name))) {
      const method = VERB.test(name) ? name : (asked.method ?? 'ANY');
      const bind = () => [{ type: `${FUNCTIONS}.ServerRequest` }];
      wiring.route({
        type: 'http',
        framework: 'spring',
        method,
        path,
        router,
        handler: handlerIn(last, wiring),
        bind,
        file,
        at,
      });
    }
    return router;
  },

  finish(wiring) {
    for (const { router, file } of contextual.get(wiring) ?? [])
      wiring.setPrefix(router, joinPaths(contextPathOf('spring', file, wiring)));
  },
};

export const vertx: Framework = {
  onCall(call, wiring) {
    const { name, args, file, at } = call;
    const isMount = /^(s|mountS)ubRouter$/.test(name);
    if (!isMount && !VERTX_HANDLER.test(name)) return undefined;
    const chain = [call, ...callsBehind(call.receiver, wiring)];
    const start = chain.findIndex(({ symbol }) => /^io\.vertx\.(\w+\.)?ext\.web\.Router\.\w+$/.test(symbol ?? ''));
    const [router, last] = [chain[start]?.receiver, args.at(-1)];
    if (!router || !last) return undefined;
    const { method = 'ANY', path } = predicateOf(chain.slice(0, start + 1), wiring);
    const handler = handlerIn(last, wiring);
    if (isMount) wiring.mount(router, last, (wiring.text(args[0]) ?? path).replace(/\/?\*$/, ''));
    else if (!handler || (!path && method === 'ANY')) {
      if (method === 'ANY') wiring.use(router, [last], path);
    } else {
      const middleware = chain
        .slice(1, start)
        .flatMap((link) => (VERTX_HANDLER.test(link.name) ? link.args.slice(0, 1) : []));
      const bind = () => [{ type: 'io.vertx.ext.web.RoutingContext' }];
      wiring.route({
        type: 'http',
        framework: 'vertx',
        method,
        path,
        router,
        handler,
        middleware: middleware.reverse(),
        bind,
        file,
        at,
      });
    }
    return call.result;
  },
};

const CRUD = [
  ['GET', 'getAll'],
  ['POST', 'create'],
  ['GET', 'getOne', 'one'],
  ['PATCH', 'update', 'one'],
  ['DELETE', 'delete', 'one'],
] as const;

export const javalinCrud: Framework = {
  onCall({ symbol, args, file, at, result }, wiring) {
    if (symbol !== 'io.javalin.apibuilder.ApiBuilder.crud') return undefined;
    const [written = '*', target] = [wiring.text(args[0]), args.find((value) => wiring.classOf(value))];
    const bind = (): Binding[] => [{ type: 'io.javalin.http.Context' }, 'text'];
    for (const [method, name, one] of CRUD) {
      const path = one ? written : written.replace(/\/?[^/]*$/, '');
      wiring.route({
        type: 'http',
        framework: 'javalin',
        method,
        path,
        handler: wiring.member(target, name),
        bind,
        file,
        at,
      });
    }
    return result;
  },
};
