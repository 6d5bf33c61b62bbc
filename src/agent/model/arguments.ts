import { messageOf } from '../../core/errors.js';
import { truncate } from '../../core/escape.js';
import { parseExactJson, stringifyExactJson } from '../../core/exact-json.js';
import { isObject } from '../../core/json.js';
import { counted } from '../../core/numbers.js';
import { MAX_ARGUMENT_DEPTH } from '../limits.js';

const MAX_TRIES = 100;

export type Parsed<Value> = { value: Value; error?: undefined } | { value?: undefined; error: string };

/** Reads the JSON object or array at `start`. `end` is where it closes, or the text's end. Nothing is repaired. */
export function readJson(text: string, start = 0, maxDepth = MAX_ARGUMENT_DEPTH): Parsed<unknown> & { end: number } {
  let depth = 0;
  let inString = false;
  for (let index = start; index < text.length; index++) {
    const character = text[index];
    if (inString) {
      if (character === '\\') index++;
      else if (character === '"') inString = false;
    } else if (character === '"') {
      inString = true;
    } else if (character === '{' || character === '[') {
      if (++depth > maxDepth) {
        return { error: `the JSON is nested more than ${maxDepth} deep`, end: text.length };
      }
    } else if ((character === '}' || character === ']') && --depth === 0) {
      return { ...parseOrExplain(text.slice(start, index + 1)), end: index + 1 };
    }
  }
  const open = inString ? 'inside a string' : `with ${counted(depth, 'bracket')} still open`;
  return { error: `the JSON is cut off ${open}`, end: text.length };
}

/** A call's arguments: an object, or one written as JSON text. No text at all means no arguments. */
export function parseArguments(written: unknown): Parsed<Record<string, unknown>> {
  if (isObject(written)) return { value: written };
  const text = typeof written === 'string' ? written.trim() : stringifyExactJson(written ?? {});
  if (text === '' || text === 'null') return { value: {} };
  if (!text.startsWith('{')) return { error: 'the arguments are not a JSON object' };
  const { value, error, end } = readJson(text);
  if (error !== undefined) return { error };
  if (end < text.length) return { error: `there is text after the JSON object, from character ${end}` };
  return { value: value as Record<string, unknown> };
}

/** The first JSON object in a reply, which may wrap it in prose or a code fence. */
export function findJsonObject(text: string): unknown {
  for (let start = text.indexOf('{'), tries = 0; start >= 0 && tries < MAX_TRIES; tries++) {
    const { value, end } = readJson(text, start);
    if (value !== undefined) return value;
    start = text.indexOf('{', end);
  }
  return undefined;
}

function parseOrExplain(text: string): Parsed<unknown> {
  try {
    return { value: parseExactJson(text) };
  } catch (error) {
    return { error: `the JSON is not valid: ${truncate(messageOf(error), 120)}` };
  }
}
