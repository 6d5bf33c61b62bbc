import type { Value } from '../../../flow/values/values.js';
import { NUMBER } from '../../../inventory/route-rules.js';
import type { Framework, Wiring, WiringCall } from '../../../wiring/framework.js';
import { allInput } from './bindings.js';
import { argument, ownMethod, pathOf, placeOf, verbsOf } from './calls.js';

export const tornado: Framework = {
  onCall(call, wiring) {
    const found = /^tornado\.(?:web|wsgi)\.(?:WSGI)?Application(\.add_handlers|\.__init__)?$/.exec(call.symbol ?? '');
    if (!found) return undefined;
    // `Application.__init__(self, handlers)` passes the instance first.
    const table = call.named.get('handlers') ?? call.args.find((value) => wiring.items(value));
    for (const rule of wiring.items(table) ?? []) {
      const made = wiring.items(rule) ? undefined : wiring.madeBy(rule);
      const [pattern, handler] = wiring.items(rule) ?? [argument(made, 0, 'pattern'), argument(made, 1, 'handler')];
      if (pattern) addHandler(call, pathOf(pattern, wiring).replace(/^\^|\$$/g, ''), handler, wiring);
    }
    return call.result;
  },
};

function addHandler(call: WiringCall, path: string, handlerClass: Value | undefined, wiring: Wiring): void {
  const common = { ...placeOf(call), framework: 'tornado', path };
  const onMessage = ownMethod(handlerClass, 'on_message', wiring);
  if (onMessage) wiring.route({ ...common, type: 'websocket', method: 'ANY', handler: onMessage, bind: allInput });
  const groups = path.match(/\([^()]*\)/g) ?? [];
  for (const [method, handler] of verbsOf(handlerClass, wiring)) {
    wiring.route({
      ...common,
      type: 'http',
      method,
      handler,
      bind: ({ ir }) =>
        ir.parameters.map((_, position) => (/[(>](\\d|\[0-9\])[+*]\)$/.test(groups[position] ?? '') ? NUMBER : 'text')),
    });
  }
}
