// The MCP SDK reads and writes JSON itself, which rounds numbers, moves keys such as "2" and drops `__proto__`.
// So it only ever handles sealed values, in which these are disguised:
//   the wire -> readMessage -> the SDK -> unseal -> our code -> seal -> the SDK -> unsealJson -> the wire
import { ExactNumber, parseExactJson, seal, sealKeys } from '../core/exact-json.js';
import type { Fields } from '../core/json.js';

/** All that is under one of these belongs to a tool or a user, whatever its fields are called. */
const PAYLOADS = new Set(
  'arguments structuredContent inputSchema outputSchema requestedSchema input data _meta metadata'.split(' '),
);
/** Outside a payload the SDK checks the types of these, so it must see a number as one: Python writes a priority as 1.0. */
const TYPED = new Set(
  `code progress total priority size ttl ttlMs temperature maxTokens costPriority speedPriority intelligencePriority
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
    for (const [key, item] of Object.entries(holder)) {
      if (item instanceof ExactNumber) {
        const isTyped = TYPED.has(key) || (IDENTIFIERS.has(key) && Number.isSafeInteger(item.valueOf()));
        holder[key] = isTyped && !inPayload ? item.valueOf() : seal(item);
      } else if (typeof item === 'object' && item !== null) {
        const isAnswer = key === 'content' && 'action' in holder;
        const isPayload = inPayload || isAnswer || PAYLOADS.has(key);
        // The protocol's own maps pair questions with answers, so their keys must stay comparable.
        if (isPayload || Object.hasOwn(item, '__proto__')) holder[key] = sealKeys(item);
        holders.push([holder[key] as Fields, isPayload]);
      }
    }
  }
  return root.message;
}

/** The same as text, for a transport that parses for itself. What cannot be read or written is left for it to refuse. */
export function sealMessage(text: string): string {
  try {
    return JSON.stringify(readMessage(text));
  } catch {
    return text;
  }
}
