// Routes that are registered by calls: Spring's functional endpoints, Javalin, Spark, Vert.x and the JDK's server.
import type { CallExpr } from '../../../ir/ir.js';
import { constantText, lastName } from '../../../ir/walk.js';
import type { Framework } from '../../../wiring/framework.js';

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

export function mayRegister(call: CallExpr): boolean {
  if (!constantText(call.args[0]?.value)?.startsWith('/')) return false;
  const name = lastName(call.callee);
  // `put("/a", …)` on a map and `get("/a")` in a test are far more common than routes.
  return (
    name === 'createContext' || /^(GET|POST|PUT|DELETE|PATCH)$/.test(name) || (VERB.test(name) && call.args.length > 1)
  );
}

export const routers: Framework = {
  onCall(call, wiring) {
    const [, framework, request] = ROUTERS.find(([symbol]) => symbol.test(call.symbol ?? '')) ?? [];
    if (!framework || !request) return undefined;
    // The verb and path come from this call, or from its predicate, or from the call before `handler`.
    const chained = call.name === 'handler' || call.name === 'blockingHandler' ? call.receiver : undefined;
    const naming = /^(route|andRoute)$/.test(call.name) || chained ? wiring.madeBy(chained ?? call.args[0]) : call;
    const path = wiring.text(naming?.args[0]);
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
      handler,
      bind: () => [{ type: request }, { type: 'spark.Response' }],
      returns: framework === 'spark' ? 'javax.servlet.body' : undefined,
      file: call.file,
      at: call.at,
    });
    return call.result;
  },
};
