// Routes that are registered by calls: Spring's functional endpoints, Javalin, Spark, Vert.x and the JDK's server.

import type { Value } from '../../../flow/values.js';
import type { CallExpr } from '../../../ir/ir.js';
import { constantText, lastName } from '../../../ir/walk.js';
import type { Framework, Wiring, WiringCall } from '../../../wiring/framework.js';
import { callsBehind } from '../../call-chain.js';

const VERB = /^(get|post|put|delete|patch|head|options)$/i;

const ROUTERS: [symbol: RegExp, framework: string, request: string][] = [
  [
    /^org\.springframework\.web\..*\.RouterFunctions\./,
    'spring',
    'org.springframework.web.servlet.function.ServerRequest',
  ],
  [/^io\.javalin\./, 'javalin', 'io.javalin.http.Context'],
  [/^spark\.(Spark|Service)\./, 'spark', 'spark.Request'],
  [/^io\.vertx\.ext\.web\.Router\./, 'vertx', 'io.vertx.ext.web.RoutingContext'],
  [/^com\.sun\.net\.httpserver\.HttpServer\./, 'httpserver', 'com.sun.net.httpserver.HttpExchange'],
];

/** The groups of Spark whose bodies are running, innermost last. */
const openGroups = new WeakMap<Wiring, Value[]>();

export function mayRegister(call: CallExpr): boolean {
  // Vert.x takes the path in one call, and the handler in the next.
  const before =
    call.callee.kind === 'member' &&
    /^(handler|blockingHandler|subRouter)$/.test(call.callee.name) &&
    call.callee.object;
  if (before && before.kind === 'call') return constantText(before.args[0]?.value)?.startsWith('/') === true;
  if (!constantText(call.args[0]?.value)?.startsWith('/')) return false;
  const name = lastName(call.callee);
  // `put("/a", …)` on a map and `get("/a")` in a test are far more common than routes.
  return (
    name === 'createContext' ||
    /^(GET|POST|PUT|DELETE|PATCH)$/.test(name) ||
    ((VERB.test(name) || name === 'path' || name === 'mountSubRouter') && call.args.length > 1)
  );
}

export const routers: Framework = {
  onCall(call, wiring) {
    const [, framework, request] = ROUTERS.find(([symbol]) => symbol.test(call.symbol ?? '')) ?? [];
    if (!framework || !request) return undefined;
    if (addGroup(call, framework, wiring)) return call.result;
    // The verb and path come from this call, or from its predicate, or from the call before `handler`.
    const chained = call.name === 'handler' || call.name === 'blockingHandler' ? call.receiver : undefined;
    const naming = chained
      ? callsBehind(chained, wiring).find(({ name }) => VERB.test(name) || name === 'route')
      : /^(route|andRoute)$/.test(call.name)
        ? wiring.madeBy(call.args[0])
        : call;
    const isComputed = naming !== undefined && naming.args.length > (naming === call ? 1 : 0);
    const path = wiring.text(naming?.args[0]) ?? (isComputed ? '*' : undefined);
    if (!naming || path === undefined || !(VERB.test(naming.name) || /^(createContext|route)$/.test(naming.name)))
      return undefined;
    const last = call.args.findLast((value) => wiring.functionOf(value) || wiring.classOf(value));
    const handler = wiring.functionOf(last) ? last : wiring.member(last, 'handle');
    if (!handler) return undefined;
    wiring.route({
      type: 'http',
      framework,
      method: VERB.test(naming.name) ? naming.name.toUpperCase() : 'ANY',
      path,
      router: framework === 'vertx' ? naming.receiver : openGroups.get(wiring)?.at(-1),
      handler,
      bind: () => [{ type: request }, { type: 'spark.Response' }],
      returns: framework === 'spark' ? 'javax.servlet.body' : undefined,
      file: call.file,
      at: call.at,
    });
    return call.result;
  },
};

/** Whether the call puts routes under a prefix: Spark's `path`, or a sub-router of Vert.x. */
function addGroup(call: WiringCall, framework: string, wiring: Wiring): boolean {
  const inner = call.args.at(-1);
  if (inner && framework === 'vertx' && /^(s|mountS)ubRouter$/.test(call.name)) {
    const naming = call.name === 'subRouter' ? wiring.madeBy(call.receiver) : call;
    wiring.mount(naming?.receiver, inner, wiring.text(naming?.args[0])?.replace(/\/?\*$/, '') ?? '');
    return true;
  }
  if (!inner || framework !== 'spark' || call.name !== 'path') return false;
  const outer = openGroups.get(wiring) ?? [];
  wiring.mount(outer.at(-1), call.result, wiring.text(call.args[0]) ?? '');
  openGroups.set(wiring, [...outer, call.result]);
  try {
    wiring.invoke(inner, []);
  } finally {
    openGroups.set(wiring, outer);
  }
  return true;
}
