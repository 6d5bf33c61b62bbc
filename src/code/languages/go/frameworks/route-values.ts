// Routers that are handed a route as a value: Goji's patterns, go-restful's builders and go-zero's structs.

import { verbIn } from '../../../inventory/route-rules.js';
import type { Framework } from '../../../wiring/framework.js';
import { joinPaths } from '../../../wiring/routes.js';
import { methodsIn } from '../../../wiring/ruled-calls.js';
import { callsBehind } from '../../call-chain.js';
import { type HttpRoute, httpRoute, routerIn } from './handlers.js';

export const routeValues: Framework = {
  onCall(call, wiring) {
    const { symbol = '', receiver: router, args } = call;
    const add = (route: Omit<HttpRoute, 'router'>): void => wiring.route(httpRoute(call, { ...route, router }, wiring));
    if (/^goji\.Mux\.Handle(Func)?$/.test(symbol)) {
      const pattern = wiring.madeBy(args[0]);
      const path = wiring.text(pattern?.args[0]) ?? '*';
      const inner = routerIn(args[1], wiring);
      if (inner) wiring.mount(router, inner, path.replace(/\/\*$/, ''));
      else add({ framework: 'goji', method: verbIn(pattern?.name ?? '') ?? 'ANY', path, handler: args[1] });
    } else if (symbol === 'restful.WebService.Route') {
      const chain = callsBehind(
        args[0],
        wiring,
        (link) =>
          !/^(Path|Consumes|Produces|Route)$/.test(link.name) || link.symbol !== `restful.WebService.${link.name}`,
      );
      const start = chain.findLast(({ name }) => verbIn(name) === name);
      const handler = chain.find(({ name }) => name === 'To')?.args[0];
      const middleware = chain.flatMap((link) => (link.name === 'Filter' ? link.args : [])).reverse();
      add({
        framework: 'go-restful',
        method: start?.name ?? 'ANY',
        path: wiring.text(start?.args[0]) ?? '*',
        handler,
        middleware,
      });
    } else if (/go-zero\/rest\..*\.AddRoutes?$/.test(symbol)) {
      const options = args.slice(1).flatMap((option) => wiring.madeBy(option) ?? []);
      const prefix = wiring.text(options.find(({ name }) => name === 'WithPrefix')?.args[0]) ?? '';
      const wrapped = wiring.madeBy(args[0])?.name.startsWith('WithMiddleware')
        ? wiring.madeBy(args[0])?.args
        : undefined;
      const guards = options.flatMap(({ name }) => (name.startsWith('WithJwt') ? wiring.constant(name) : []));
      const middleware = [...guards, ...(wiring.items(wrapped?.[0]) ?? wrapped?.slice(0, 1) ?? [])];
      for (const item of (wrapped?.slice(1) ?? args.slice(0, 1)).flatMap((value) => wiring.items(value) ?? value)) {
        const [verb, path, handler] = ['Method', 'Path', 'Handler'].map((name) => wiring.member(item, name));
        const [method = 'ANY'] = methodsIn(verb ? [verb] : [], wiring);
        add({ framework: 'go-zero', method, path: joinPaths([prefix, wiring.text(path) ?? '*']), handler, middleware });
      }
    } else return undefined;
    return router;
  },
};
