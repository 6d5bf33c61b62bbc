import type { Framework } from '../../../wiring/framework.js';
import { httpRoute, routerIn } from './handlers.js';

/** `[METHOD ][HOST]/[PATH]`, as `ServeMux` reads it since Go 1.22. */
function parsePattern(pattern: string): { method: string; path: string } {
  const [, method = 'ANY', path = pattern] = /^\s*(?:([A-Z]+)\s+)?[^/\s]*(\/.*)$/.exec(pattern) ?? [];
  return { method, path: path.replace(/\{\$\}$/, '') };
}

export const netHttp: Framework = {
  onCall(call, wiring) {
    const [first, second] = call.args;
    if (call.symbol === 'net/http.StripPrefix') {
      const inner = routerIn(second, wiring);
      if (inner) wiring.mount(call.result, inner, wiring.text(first) ?? '');
      return call.result;
    }
    if (!/^net\/http\.((Default)?ServeMux\.)?Handle(Func)?$/.test(call.symbol ?? '')) return undefined;
    const patterns = wiring.texts(first);
    const inner = routerIn(second, wiring);
    // A nested router sees the whole path, unless a prefix was stripped on the way.
    if (inner) wiring.mount(call.receiver, inner, '');
    else {
      for (const pattern of patterns.length > 0 ? patterns : ['*']) {
        const route = { framework: 'net/http', ...parsePattern(pattern), router: call.receiver, handler: second };
        wiring.route(httpRoute(call, route, wiring));
      }
    }
    return call.result;
  },
};
