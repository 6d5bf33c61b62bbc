// Notices a project that changes the escaping of the templates that its framework renders.
import type { Expr, Position } from '../../../ir/ir.js';
import * as make from '../../../ir/make.js';
import type { Framework } from '../../../wiring/framework.js';
import { isFalse } from './calls.js';

const SET_ESCAPING = 'set_autoescape';
const SET_UP =
  /^(aiohttp_jinja2\.setup|starlette\.templating\.Jinja2Templates|tornado\.(web\.Application|template\.Loader))/;

/**
 * Frameworks see only calls, but Flask and Django take this option as an attribute or a key. So the lowering shows a
 * call what is stored under the name `autoescape`: the literal, or nothing if it is computed.
 */
export function showEscapingOption(name: string | undefined, value: Expr, at: Position): Expr {
  if (name !== 'autoescape') return value;
  const shown = value.kind === 'constant' ? [value] : [];
  return {
    kind: 'block',
    body: [{ kind: 'evaluate', value: make.call(make.symbol(SET_ESCAPING), shown, at), at }],
    value,
  };
}

export const escaping: Framework = {
  onCall(call, wiring) {
    const option =
      call.symbol === SET_ESCAPING
        ? call.args[0]
        : SET_UP.test(call.symbol ?? '')
          ? call.named.get('autoescape')
          : undefined;
    if (/(^|\/)(tests?\/|test_)/.test(call.file)) return undefined;
    if (isFalse(option)) wiring.raise('templates_unescaped');
    else if (call.symbol === SET_ESCAPING) wiring.raise(option ? 'escaping_on' : 'escaping_computed');
    return undefined;
  },
};
