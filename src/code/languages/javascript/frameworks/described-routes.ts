// Routes that are described by an object: hapi's, and those of Hono's OpenAPI extension.
import type { Framework } from '../../../wiring/framework.js';
import { methodsIn } from '../../../wiring/ruled-calls.js';

export const describedRoutes: Framework = {
  onCall(call, wiring) {
    const { symbol, receiver: router, args, file, at } = call;
    if (symbol === 'hapi.Server.register') {
      for (const item of args.slice(0, 1).flatMap((value) => wiring.items(value) ?? value)) {
        const body = wiring.member(wiring.member(item, 'plugin') ?? item, 'register');
        const prefix = [item, args[1]].map((options) =>
          wiring.text(wiring.member(wiring.member(options, 'routes'), 'prefix')),
        );
        const child = wiring.create('hapi.Server');
        wiring.mount(router, child, prefix.find(Boolean) ?? '');
        if (body && wiring.functionOf(body)) wiring.invoke(body, [child]);
      }
      return call.result;
    }
    const isHapi = symbol === 'hapi.Server.route';
    if (!isHapi && symbol !== 'hono.openapi') return undefined;
    for (const given of args.slice(0, 1).flatMap((value) => wiring.items(value) ?? value)) {
      const route = wiring.madeBy(given)?.args[0] ?? given;
      const options = wiring.member(route, 'options') ?? wiring.member(route, 'config');
      const handler = isHapi ? (wiring.member(route, 'handler') ?? wiring.member(options, 'handler')) : args[1];
      const guards = [
        wiring.member(route, 'middleware'),
        wiring.member(options, 'pre'),
        wiring.member(options, 'auth'),
      ];
      const middleware = guards.flatMap(
        (value) => wiring.items(value) ?? (value && (wiring.text(value) || wiring.functionOf(value)) ? value : []),
      );
      const bindings = isHapi
        ? [{ type: 'express.Request' }, { type: 'express.Response' }]
        : [{ type: 'hono.Context' }];
      const path = wiring.text(wiring.member(route, 'path')) ?? '*';
      for (const method of methodsIn([wiring.member(route, 'method') ?? wiring.constant('*')], wiring))
        wiring.route({
          type: 'http',
          framework: isHapi ? 'hapi' : 'hono',
          method,
          path,
          router,
          handler,
          middleware,
          bind: () => bindings,
          file,
          at,
        });
    }
    return router;
  },
};
