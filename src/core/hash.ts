import { hash } from 'node:crypto';
import { stringifyExactJson } from './exact-json.js';
import { isObject } from './json.js';

export function sha256(content: string | Uint8Array): string {
  return hash('sha256', content, 'hex');
}

/** JSON with sorted keys, so that equal values give equal text. */
export function canonicalJson(value: unknown): string {
  const sortKeys = (_key: string, item: unknown): unknown =>
    isObject(item)
      ? Object.fromEntries(Object.entries(item).sort(([left], [right]) => compareText(left, right)))
      : item;
  return stringifyExactJson(value, sortKeys) ?? 'null';
}

/** Orders by code unit. `localeCompare` would make results depend on the machine. */
export function compareText(left: string, right: string): number {
  if (left === right) return 0;
  return left < right ? -1 : 1;
}
