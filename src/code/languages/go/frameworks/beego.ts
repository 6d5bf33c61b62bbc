import type { Framework } from '../../../wiring/framework.js';
import { httpRoute, VERBS } from './handlers.js';

export const beego: Framework = {
  onCall(call, wiring) {
    if (call.symbol !== `beego.${call.name}`) return undefined;
    const [pattern, target, mapping] = call.args;
    const path = wiring.text(pattern) ?? '*';
    const verbs = VERBS.split('|');
    const add = (method: string, handler: typeof target): void =>
      wiring.route(httpRoute(call, { framework: 'beego', method, path, router: undefined, handler }, wiring));
    if (verbs.includes(call.name.toUpperCase())) add(call.name.toUpperCase(), target);
    else if (call.name !== 'Router') return undefined;
    else {
      // Without a mapping such as `get,post:Save;*:Other`, a controller has a method named for each verb.
      const byVerb = verbs.map((verb) => `${verb}:${verb[0]}${verb.slice(1).toLowerCase()}`);
      for (const entry of wiring.text(mapping)?.split(';') ?? byVerb) {
        const [methods = '', name = ''] = entry.split(':');
        const handler = wiring.member(target, name.trim());
        for (const method of wiring.functionOf(handler) ? methods.split(',') : []) {
          add(method.trim().toUpperCase().replace('*', 'ANY'), handler);
        }
      }
    }
    return call.result;
  },
};
