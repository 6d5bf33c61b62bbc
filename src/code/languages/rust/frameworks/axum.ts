import type { Value } from '../../../flow/values/values.js';
import type { Framework, Wiring, WiringCall } from '../../../wiring/framework.js';
import { callsBehind } from '../../call-chain.js';
import { bindExtractors } from './extractors.js';

const VERBS = /^(get|post|put|patch|delete|head|options|trace|any)$/;

export const axum: Framework = {
  onCall(call, wiring) {
    const { receiver, args, name, result } = call;
    if (!receiver || !call.symbol?.startsWith('axum.Router.') || name === 'new' || name === 'default') return undefined;
    const [first, second] = args;
    if (name === 'route') addRoutes(call, wiring, wiring.text(first) ?? '*', second);
    else if (name === 'nest' && second) wiring.mount(receiver, second, wiring.text(first) ?? '*');
    else if (name === 'fallback' && wiring.functionOf(first)) {
      const { file, at } = call;
      const route = { type: 'http', framework: 'axum', method: 'any', path: '*', router: receiver, file, at } as const;
      wiring.route({ ...route, handler: first, bind: bindExtractors });
    } else if (name === 'merge' && first) wiring.mount(receiver, first, '');
    else if ((name === 'layer' || name === 'route_layer') && first) {
      // A layer wraps only the routes that are there already, so later ones go on a new router around them.
      wiring.mount(result, receiver, '', [first]);
      return result;
    }
    return receiver;
  },
};

/** Reads `get(list).post(create).layer(auth)` from its end, since each layer wraps what stands before it. */
function addRoutes(
  { receiver: router, file, at }: WiringCall,
  wiring: Wiring,
  written: string,
  methods: Value | undefined,
): void {
  const middleware: Value[] = [];
  for (const link of callsBehind(methods, wiring)) {
    const handler = link.args.at(-1);
    if (link.name.endsWith('layer') && handler) middleware.unshift(handler);
    if (!VERBS.test(link.name) && link.name !== 'on') continue;
    const isSocket = wiring
      .functionOf(handler)
      ?.ir.parameters.some(({ annotations }) =>
        annotations?.some(({ target }) => target.kind === 'symbol' && target.name === 'WebSocketUpgrade'),
      );
    const method =
      link.name === 'on'
        ? (/MethodFilter\.([A-Z]+)$/.exec(wiring.symbolOf(link.args[0]) ?? '')?.[1] ?? 'any')
        : link.name;
    // A nested router's `/` is served at the prefix itself.
    const path = written === '/' ? '' : written;
    wiring.route({
      type: isSocket ? 'websocket' : 'http',
      framework: 'axum',
      method,
      path,
      router,
      handler,
      middleware: [...middleware],
      bind: bindExtractors,
      file,
      at,
    });
  }
}
