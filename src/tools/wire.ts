// The MCP SDK reads and writes JSON itself, which rounds numbers, and its schemas drop a key named `__proto__`.
// So it only ever handles sealed values, in which both are disguised as strings:
//   the wire -> readMessage -> the SDK -> unseal -> our code -> seal -> the SDK -> unsealJson -> the wire
import { randomBytes } from 'node:crypto';
import { ExactNumber, markNumbers, parseExactJson, reviveNumbers, unmarkNumbersInJson } from '../core/exact-json.js';
import { type Fields, isObject } from '../core/json.js';

const PROTO = '__proto__';
const SEALED_PROTO = `key-${randomBytes(12).toString('hex')}`;

/** All that is under one of these belongs to a tool or a user, whatever its fields are called. */
const PAYLOADS = new Set('arguments structuredContent inputSchema outputSchema input data _meta metadata'.split(' '));
/** Outside a payload the SDK checks the types of these, so it must see a number as one: Python writes a priority as 1.0. */
const TYPED = new Set(
  `code progress total priority size ttl ttlMs temperature maxTokens costPriority speedPriority intelligencePriority
  minimum maximum default minLength maxLength minItems maxItems
  method name description type text uri message cursor nextCursor`.split(/\s+/),
);
/** These may be strings too, so one that no number can hold stays sealed and is given back as it came. */
const IDENTIFIERS = new Set(['id', 'requestId', 'progressToken']);

/** Parses a JSON-RPC message, or a batch of them, for the SDK. */
export function readMessage(text: string): unknown {
  const root = { message: parseExactJson(text) };
  const holders: [Fields, inPayload: boolean][] = [[root, false]];
  for (let next = holders.pop(); next; next = holders.pop()) {
    const [holder, inPayload] = next;
    renameKey(holder, PROTO, SEALED_PROTO);
    for (const [key, item] of Object.entries(holder)) {
      if (item instanceof ExactNumber) {
        const isTyped = TYPED.has(key) || (IDENTIFIERS.has(key) && Number.isSafeInteger(item.valueOf()));
        holder[key] = isTyped && !inPayload ? item.valueOf() : markNumbers(item);
      } else if (typeof item === 'object' && item !== null) {
        const isAnswer = key === 'content' && 'action' in holder;
        holders.push([item as Fields, inPayload || isAnswer || PAYLOADS.has(key)]);
      }
    }
  }
  return root.message;
}

/** The same as text, for a transport that parses for itself. What cannot be read or written is left for it to refuse. */
export function sealJson(text: string): string {
  try {
    return JSON.stringify(readMessage(text));
  } catch {
    return text;
  }
}

export function unsealJson(text: string): string {
  return unmarkNumbersInJson(text).replaceAll(SEALED_PROTO, PROTO);
}

/** Parts with nothing to seal are shared, not copied. The value's depth must have been checked. */
export function seal<Value>(value: Value): Value {
  if (value instanceof ExactNumber) return markNumbers(value);
  if (!isObject(value) && !Array.isArray(value)) return value;
  const entries = Object.entries(value);
  const items = entries.map(([, item]) => seal(item));
  if (entries.every(([key, item], index) => key !== PROTO && Object.is(item, items[index]))) return value;
  if (Array.isArray(value)) return items as Value;
  return Object.fromEntries(entries.map(([key], index) => [key === PROTO ? SEALED_PROTO : key, items[index]])) as Value;
}

/** Changes `value` in place, and without recursion. */
export function unseal<Value>(value: Value): Value {
  const holders: unknown[] = [value];
  while (holders.length > 0) {
    const holder = holders.pop();
    if (!isObject(holder) && !Array.isArray(holder)) continue;
    renameKey(holder as Fields, SEALED_PROTO, PROTO);
    for (const item of Object.values(holder)) if (typeof item === 'object') holders.push(item);
  }
  return reviveNumbers(value);
}

/** Keeps the order of the keys. */
function renameKey(holder: Fields, from: string, to: string): void {
  if (!Object.hasOwn(holder, from)) return;
  for (const [key, value] of Object.entries(holder)) {
    delete holder[key];
    const field = { value, enumerable: true, writable: true, configurable: true };
    Object.defineProperty(holder, key === from ? to : key, field);
  }
}
