// Routes that are registered by calls: Spring's functional endpoints and Vert.x.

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
  [/^io\.vertx\.ext\.web\.Router\./, 'vertx', 'io.vertx.ext.web.RoutingContext'],
];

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
    if (!naming || path === undefined || !(VERB.test(naming.name) || naming.name === 'route')) return undefined;
    const last = call.args.findLast((value) => wiring.functionOf(value) || wiring.classOf(value));
    const handler = wiring.functionOf(last) ? last : wiring.member(last, 'handle');
    if (!handler) return undefined;
    wiring.route({
      type: 'http',
      framework,
      method: VERB.test(naming.name) ? naming.name.toUpperCase() : 'ANY',
      path,
      router: framework === 'vertx' ? naming.receiver : undefined,
      handler,
      bind: () => [{ type: request }],
      file: call.file,
      at: call.at,
    });
    return call.result;
  },
};

/** Whether the call puts routes under a prefix: a sub-router of Vert.x. */
function addGroup(call: WiringCall, framework: string, wiring: Wiring): boolean {
  const inner = call.args.at(-1);
  if (inner && framework === 'vertx' && /^(s|mountS)ubRouter$/.test(call.name)) {
    const naming = call.name === 'subRouter' ? wiring.madeBy(call.receiver) : call;
    wiring.mount(naming?.receiver, inner, wiring.text(naming?.args[0])?.replace(/\/?\*$/, '') ?? '');
    return true;
  }
  return false;
}
