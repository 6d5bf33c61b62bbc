// tRPC: a procedure is a chain of calls that ends in its resolver, and has the keys of the routers above it for a name.

import type { Binding } from '../../../contract/language.js';
import type { Value } from '../../../flow/values/values.js';
import type { Framework, Wiring, WiringCall } from '../../../wiring/framework.js';
import { MAX_ROUTE_CHAIN } from '../../limits.js';

interface Procedure {
  call: WiringCall;
  middleware: Value[];
}

interface State {
  /** By the object that each call gave. */
  builders: Map<unknown, Value[]>;
  procedures: Map<unknown, Procedure>;
  routers: Map<unknown, Value[]>;
}

const OPTIONS: Binding[] = [{ type: 'trpc.Options' }];
const states = new WeakMap<Wiring, State>();

export const trpc: Framework = {
  onCall(call, wiring) {
    const { symbol = '', name, args, result } = call;
    if (!symbol.startsWith('trpc.')) return undefined;
    const state: State = states.get(wiring) ?? { builders: new Map(), procedures: new Map(), routers: new Map() };
    states.set(wiring, state);
    const middleware = state.builders.get(call.receiver?.shapes[0]) ?? [];
    if (name === 'router' || name === 'mergeRouters') state.routers.set(result.shapes[0], args);
    else if (/^(query|mutation|subscription)$/.test(name)) state.procedures.set(result.shapes[0], { call, middleware });
    else state.builders.set(result.shapes[0], name === 'use' ? [...middleware, ...args] : middleware);
    return result;
  },

  finish(wiring) {
    const state = states.get(wiring);
    if (!state) return;
    const inner = new Set<unknown>();
    const walk = (value: Value, keys: string[], found: (procedure: Procedure, keys: string[]) => void): void => {
      const [shape] = value.shapes;
      const procedure = state.procedures.get(shape);
      inner.add(shape);
      if (procedure) found(procedure, keys);
      else if (keys.length < MAX_ROUTE_CHAIN) {
        for (const part of state.routers.get(shape) ?? []) walk(part, keys, found);
        for (const [key, held] of wiring.entries(value)) walk(held, [...keys, key], found);
      }
    };
    const add = ({ call: { name, file, at, args }, middleware }: Procedure, keys: string[]): void => {
      const route = { type: 'rpc', framework: 'trpc', method: name, path: keys.join('.'), file, at } as const;
      wiring.route({ ...route, handler: args[0], middleware, bind: () => OPTIONS });
    };
    // A router is made after those that it holds, so the outermost come first.
    for (const [shape, parts] of [...state.routers].reverse())
      if (!inner.has(shape)) for (const part of parts) walk(part, [], add);
    for (const [shape, procedure] of state.procedures) if (!inner.has(shape)) add(procedure, ['*']);
  },
};
