// Notices a project that turns off the escaping of the templates that its framework renders.
import type { Framework } from '../../../wiring/framework.js';
import { isFalse } from './calls.js';

const FLAG = 'templates_unescaped';
const SET_UP =
  /^(aiohttp_jinja2\.setup|starlette\.templating\.Jinja2Templates|tornado\.(web\.Application|template\.Loader))/;
/** Flask's environment and options, and the options of a Django backend. */
const SETTING =
  /^[^#\n]{0,200}(\b(jinja_env|env)\.autoescape\s*=\s*False|["']autoescape["']\]?\s*[:=]\s*(False|None)|jinja_options.{0,80}autoescape\s*=\s*False)/m;

export const escaping: Framework = {
  onCall(call, wiring) {
    if (SET_UP.test(call.symbol ?? '') && isFalse(call.named.get('autoescape'))) wiring.raise(FLAG);
    return undefined;
  },

  finish(wiring) {
    const turnsOff = (path: string): boolean => {
      const text = wiring.project.read(path) ?? '';
      return (
        text.includes('autoescape') &&
        /\b(flask|quart|TEMPLATES|tornado|Jinja2Templates)\b/.test(text) &&
        SETTING.test(text)
      );
    };
    if (wiring.project.paths.some((path) => path.endsWith('.py') && !/(^|\/)test/.test(path) && turnsOff(path)))
      wiring.raise(FLAG);
  },
};
