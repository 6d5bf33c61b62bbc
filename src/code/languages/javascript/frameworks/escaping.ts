import { constantOf } from '../../../flow/values/values.js';
import type { Framework } from '../../../wiring/framework.js';

/** Notices a template engine that is set up with escaping off, which makes every plain output a sink. */
export const escaping: Framework = {
  onCall({ symbol, args }, wiring) {
    const configures = /^(swig(-templates)?\.setDefaults|nunjucks\.(configure|Environment))$/.test(symbol ?? '');
    if (configures && args.some((options) => constantOf(wiring.member(options, 'autoescape')) === false)) {
      wiring.raise('templates_unescaped');
    }
    return undefined;
  },
};
