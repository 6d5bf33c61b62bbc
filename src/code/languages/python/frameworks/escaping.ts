// Notices a project that turns off the escaping of the templates that its framework renders.
import type { Expr, Position } from '../../../ir/ir.js';
import * as make from '../../../ir/make.js';
import type { Framework } from '../../../wiring/framework.js';
import { isFalse } from './calls.js';

const SET_ESCAPING = 'set_autoescape';
const SET_UP =
  /^(aiohttp_jinja2\.setup|starlette\.templating\.Jinja2Templates|tornado\.(web\.Application|template\.Loader))/;

/**
 * Frameworks see only calls, but Flask and Django take this option as an attribute or a key. So the lowering passes a
 * literal that is stored under the name `autoescape` through a call.
 */
export function showEscapingOption(name: string | undefined, value: Expr, at: Position): Expr {
  if (name !== 'autoescape' || value.kind !== 'constant') return value;
  return {
    kind: 'block',
    body: [{ kind: 'evaluate', value: make.call(make.symbol(SET_ESCAPING), [value], at), at }],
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
    if (isFalse(option) && !/(^|\/)(tests?\/|test_)/.test(call.file)) wiring.raise('templates_unescaped');
    return undefined;
  },
};
