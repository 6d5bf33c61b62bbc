// The MCP SDK reads and writes JSON itself, which rounds numbers, moves keys such as "2" and drops `__proto__`.
// So it only ever handles sealed values, in which these are disguised:
//   the wire -> readMessage -> the SDK -> unsealResult -> our code -> seal -> the SDK -> unsealMessage -> the wire
import { randomBytes } from 'node:crypto';
import { ExactNumber, parseExactJson, seal, sealKeys, unseal, unsealJson } from '../core/exact-json.js';
import { type Fields, fieldsOf, isObject } from '../core/json.js';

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

const NONCE = randomBytes(12).toString('hex');
/** A number that the SDK must see as one is followed by its spelling, under this prefix and the same key. */
const SPELLING = `spelling-${NONCE}:`;
const SPELLED = new RegExp(String.raw`"(\w+)":[-+.\de]+,"${SPELLING}\1":`, 'g');
const LONE_SPELLING = new RegExp(String.raw`,"${SPELLING}\w+":[-+.\deE]+`, 'g');
/** The SDK rebuilds a tool's content from the fields that it knows. So a block travels in the `_meta` of an empty one. */
const BLOCK = `block-${NONCE}`;
const BLOCK_END = `end-${NONCE}`;
const [BEFORE_BLOCK = '', AFTER_BLOCK = ''] = JSON.stringify(wrapBlock(null)).split('null');

/** Parses a JSON-RPC message, or a batch of them, for the SDK. */
export function readMessage(text: string): unknown {
  const root = { message: parseExactJson(text) };
  for (const message of [root.message].flat()) {
    // An answer to a request for sampling has content too, and a role.
    if (isObject(message) && isObject(message.result) && !('role' in message.result)) wrapContent(message.result);
  }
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
        if (!isPayload) holder[key] = withSpellings(holder[key] as Fields);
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

/** Hides the blocks of a tool's result from the SDK, in place. One that we could not read is left for it to refuse. */
export function wrapContent<Result extends Fields>(result: Result): Result {
  if (!Array.isArray(result.content)) return result;
  const isReadable = ({ type, text }: Fields): boolean =>
    typeof type === 'string' && (type !== 'text' || typeof text === 'string');
  const content = result.content.map((block) => (isReadable(fieldsOf(block)) ? wrapBlock(block) : block));
  return Object.assign(result, { content });
}

/** What the SDK read, as it was written. Changes `value` in place, so use only what is returned. */
export function unsealResult<Value>(value: Value): Value {
  const root = { value: unseal(value) };
  const holders: Fields[] = [root];
  for (let holder = holders.pop(); holder; holder = holders.pop()) {
    for (const [key, item] of Object.entries(holder)) {
      if (key.startsWith(SPELLING)) {
        holder[key.slice(SPELLING.length)] = item;
        delete holder[key];
      } else if (typeof item === 'object' && item !== null) {
        const block = fieldsOf((item as Fields)._meta)[BLOCK];
        if (block) holder[key] = block;
        else holders.push(item as Fields);
      }
    }
  }
  return root.value;
}

/** What the SDK wrote, with every disguise taken off. */
export function unsealMessage(sealed: string): string {
  const text = unsealJson(sealed).replaceAll(BEFORE_BLOCK, '').replaceAll(AFTER_BLOCK, '');
  return text.includes(SPELLING) ? text.replace(SPELLED, '"$1":').replace(LONE_SPELLING, '') : text;
}

function wrapBlock(block: unknown): Fields {
  return { type: 'text', text: '', _meta: { [BLOCK]: block, [BLOCK_END]: 0 } };
}

function withSpellings(holder: Fields): Fields {
  // A message's own id and a result's time to live belong to one hop.
  const needsOne = ([key, item]: [string, unknown]): boolean =>
    item instanceof ExactNumber &&
    (key === 'id' ? !('jsonrpc' in holder) && Number.isSafeInteger(item.valueOf()) : TYPED.has(key) && key !== 'ttlMs');
  if (Array.isArray(holder) || !Object.entries(holder).some(needsOne)) return holder;
  return Object.fromEntries(
    Object.entries(sealKeys(holder)).flatMap((entry) =>
      needsOne(entry) ? [entry, [SPELLING + entry[0], entry[1]]] : [entry],
    ),
  );
}
