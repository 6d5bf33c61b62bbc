import type { Framework } from '../../../wiring/framework.js';
import { callableIn } from './callables.js';

const ROUTER = /^slim\.(app|routing\.routecollectorproxy|interfaces\.routecollectorproxyinterface)\.\w+$/;

export const slim: Framework = {
  onCall(call, wiring) {
    if (!ROUTER.test(call.symbol ?? '')) return undefined;
    const { name, receiver: router, file, at } = call;
    const [pattern, target] = name === 'map' ? call.args.slice(1) : call.args;
    const path = wiring.text(pattern) ?? '*';
    if (!target) return undefined;
    if (name === 'group') {
      const group = wiring.create('slim.app');
      wiring.mount(router, group, path);
      wiring.invoke(target, [group]);
      return call.result;
    }
    if (!/^(get|post|put|patch|delete|options|any|map)$/.test(name)) return undefined;
    for (const method of name === 'map' ? wiring.texts(call.args[0]) : [name]) {
      const route = { type: 'http', framework: 'slim', method: method.toUpperCase(), path, router, file, at } as const;
      const handler = callableIn(target, wiring);
      wiring.route({ ...route, handler, bind: () => [{ type: 'psr.request' }, { type: 'psr.response' }, 'input'] });
    }
    return call.result;
  },
};
