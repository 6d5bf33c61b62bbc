// Lists of the keys that sign cookies and sessions. People choose these, so they need not look random.
import { MAX_ARGUMENT_CHARACTERS } from './limits.js';
import type { Name } from './names.js';

const SIGNING_KEYS =
  /(?:(?:session|cookie)[_-]?secrets?|(?:signing|jwt|hmac|encryption|app)[_-]?keys|^secret|secret_key_fallbacks)$/i;
const PLAIN_KEYS = /^(?:(?:session|cookie)[_-]?)?keys$|^secrets$/i;
/** Koa's `app.keys`, or the options of a session or a cookie, still open. */
const SIGNER = /\b(?:app|server|koa)\.$|(?:session|cookie)\w{0,20}["']?\s?[(:=][^{};]{0,80}\{(?:[^{}]|\{[^{}]*\})*$/i;

/** Whether the bracket after the name opens such a list. Anywhere else, `keys` lists the names of fields. */
export function listsSigningKeys(text: string, { written, start }: Name, open: number): boolean {
  if (text[open] !== '[') return false;
  if (SIGNING_KEYS.test(written)) return true;
  if (!PLAIN_KEYS.test(written)) return false;
  return (
    /^(?:session|cookie)/i.test(written) || SIGNER.test(text.slice(Math.max(0, start - MAX_ARGUMENT_CHARACTERS), start))
  );
}
