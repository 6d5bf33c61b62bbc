import type { Context } from 'hono';
import { stringifyExactJson } from '../core/exact-json.js';

/** For a reply that holds a call's arguments, result or schema. `context.json` would write `1.10` as `1.1`. */
export function exactReply(context: Context, value: object): Response {
  return context.body(stringifyExactJson(value), 200, { 'content-type': 'application/json' });
}
