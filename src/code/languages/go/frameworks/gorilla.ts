// gorilla/mux describes a route by a chain of calls in any order, so routes are added when start-up has finished.

import type { Value } from '../../../flow/values/values.js';
import type { Framework, Wiring, WiringCall } from '../../../wiring/framework.js';
import { methodsIn } from '../../../wiring/ruled-calls.js';
import { callsBehind, type Link } from '../../call-chain.js';
import { httpRoute, routerIn } from './handlers.js';

interface Pending {
  /** The call that named the handler. */
  call: WiringCall;
  handler: Value | undefined;
  chain: Link[];
}

const LINK = /^mux\.(Router|Route)\.(\w+)$/;
const pendingRoutes = new WeakMap<Wiring, Pending[]>();

export const gorilla: Framework = {
  onCall(call, wiring) {
    if (!LINK.test(call.symbol ?? '') || !call.receiver) return undefined;
    if (call.name === 'Use') {
      wiring.use(call.receiver, call.args);
      return call.result;
    }
    const chain = chainOf(call, wiring);
    const pending = pendingRoutes.get(wiring) ?? [];
    pendingRoutes.set(wiring, pending);
    if (call.name === 'Subrouter') wiring.mount(chain[0]?.receiver, call.result, pathOf(chain, wiring));
    else if (/^Handler?(Func)?$/.test(call.name)) pending.push({ call, handler: call.args.at(-1), chain });
    else if (chain.length > 1) {
      const sameCall = (link: Link, other: Link): boolean => link.file === other.file && link.at === other.at;
      const extended = pending.findLast((route) => chain.some((link) => sameCall(link, route.call)));
      if (extended) extended.chain = chain;
    }
    return call.result;
  },

  finish(wiring) {
    for (const { call, handler, chain } of pendingRoutes.get(wiring) ?? []) {
      const router = chain[0]?.receiver;
      const inner = routerIn(handler, wiring);
      // A subrouter that was made for some methods passes them on.
      const limit = [...chain, ...callsBehind(router, wiring)].find((link) => link.name === 'Methods');
      const listed = methodsIn(limit?.args ?? [], wiring);
      if (inner) wiring.mount(router, inner, '');
      for (const method of inner ? [] : listed.length > 0 ? listed : ['ANY']) {
        const route = { framework: 'gorilla/mux', method, path: pathOf(chain, wiring), router, handler };
        wiring.route(httpRoute(call, route, wiring));
      }
    }
    pendingRoutes.delete(wiring);
  },
};

/** The calls from the router up to this one. */
function chainOf(call: Link, wiring: Wiring): Link[] {
  const chain = [call, ...callsBehind(call.receiver, wiring)];
  const onRouter = chain.findIndex(({ symbol }) => LINK.exec(symbol ?? '')?.[1] !== 'Route');
  return (onRouter < 0 ? chain : chain.slice(0, onRouter + 1)).reverse();
}

function pathOf(chain: Link[], wiring: Wiring): string {
  const paths = chain.filter((link) => /^(Path|PathPrefix|Handle|HandleFunc)$/.test(link.name));
  return paths.map((link) => wiring.text(link.args[0]) ?? '').join('');
}
