// What is stored of a call that has no result yet. The result may show any text to be a secret, and a kill would leave it on disk.
import { truncate } from '../core/escape.js';
import { copyJson, stringifyExactJson } from '../core/exact-json.js';
import { MASK, MIN_SECRET_LENGTH, redactValue } from '../core/redact.js';
import { namesIn } from '../core/secrets/names.js';
import type { GatewayEvents } from './events.js';
import { MAX_INLINE_LENGTH, MAX_NAME_LENGTH } from './limits.js';

const WITHHELD = '[recorded when the call ends]';
/** These say what a call acts on, which its user needs in order to check one that was cut off. */
const TARGET = /(?:^|[_-])(?:id|name|path|file|filename)$|[a-z](?:Id|ID|Name|Path|File)$/;

type Brief = Pick<GatewayEvents['dispatch'], 'arguments' | 'shortened'>;

export function inBrief(input: unknown, known: readonly string[]): Brief {
  const masked = redactValue(input, known);
  const brief = copyJson(masked, (field, item) => (typeof item === 'string' ? briefText(field, item) : item));
  const text = stringifyExactJson(brief);
  if (text.length > MAX_INLINE_LENGTH) return { arguments: truncate(text, MAX_INLINE_LENGTH), shortened: true };
  return text === stringifyExactJson(masked) ? { arguments: brief } : { arguments: brief, shortened: true };
}

function briefText(field: string, text: string): string {
  if (text === MASK || text.length < MIN_SECRET_LENGTH) return text;
  return namesTarget(field) ? truncate(text, MAX_NAME_LENGTH) : WITHHELD;
}

/** A `secret_id` or a `session_id` is a credential itself. */
function namesTarget(field: string): boolean {
  return TARGET.test(field) && namesIn(field.replace(/[_-]?id$/i, '')).length === 0;
}
