import { truncate } from '../core/escape.js';
import { stringifyExactJson } from '../core/exact-json.js';
import { isObject } from '../core/json.js';
import type { JsonSchema } from '../core/tool.js';

const MAX_DEPTH = 3;
const MAX_CHOICES = 12;
const MAX_NOTE_LENGTH = 80;
const MAX_SIGNATURE_LENGTH = 900;

/** The start of a description, on one line, ending at a sentence where one ends in time. */
export function summaryOf(description: string, length: number): string {
  const line = description
    .slice(0, 4 * length)
    .replace(/\s+/g, ' ')
    .trim();
  if (line.length <= length) return line;
  const sentences = /^.*(?:[.!?](?= )|[。！？])/.exec(line.slice(0, length))?.[0] ?? '';
  return sentences.length > length / 4 ? sentences : truncate(line, length);
}

/** A schema as a TypeScript-like type, such as `{path: string, depth?: integer = 1}`, in a fraction of its tokens. */
export function signatureOf(schema: JsonSchema): string {
  let signature = '';
  for (const [depth, notes] of [
    [MAX_DEPTH, true],
    [MAX_DEPTH, false],
    [1, false],
  ] as const) {
    signature = typeOf(schema, { root: schema, notes, steps: 500 }, depth);
    if (signature.length <= MAX_SIGNATURE_LENGTH) break;
  }
  return signature === 'object' ? '{}' : truncate(signature, MAX_SIGNATURE_LENGTH);
}

/** The type that one part of `root` asks for, in short. */
export function shortTypeOf(schema: unknown, root: JsonSchema): string {
  return truncate(typeOf(schema, { root, notes: false, steps: 100 }, 1), 200);
}

interface Walk {
  root: JsonSchema;
  notes: boolean;
  /** References can loop or fan out, so the walk counts its steps. */
  steps: number;
}

function typeOf(schema: unknown, walk: Walk, depth: number): string {
  if (!isObject(schema)) return 'any';
  if (walk.steps-- <= 0) return '…';
  if (typeof schema.$ref === 'string') return typeOf(follow(schema.$ref, walk.root), walk, depth);
  if ('const' in schema) return stringifyExactJson(schema.const);
  if (Array.isArray(schema.enum)) {
    const choices = schema.enum.slice(0, MAX_CHOICES).map((choice) => stringifyExactJson(choice));
    return choices.join('|') + (schema.enum.length > MAX_CHOICES ? '|…' : '');
  }
  if (isObject(schema.properties) && depth > 0) return objectType(schema, schema.properties, walk, depth);
  const parts = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  if (Array.isArray(parts)) {
    return [...new Set(parts.map((part) => typeOf(part, walk, depth)))].join(parts === schema.allOf ? '&' : '|');
  }
  if (schema.type === 'array') {
    const item = typeOf(schema.items, walk, depth);
    return item.includes('|') && !item.startsWith('{') ? `(${item})[]` : `${item}[]`;
  }
  return [schema.type ?? 'any']
    .flat()
    .filter((type) => typeof type === 'string')
    .join('|');
}

function objectType(schema: JsonSchema, properties: JsonSchema, walk: Walk, depth: number): string {
  const required = new Set(Array.isArray(schema.required) ? schema.required : []);
  // Required parameters come first, so that a signature which is cut short still has them.
  const names = Object.keys(properties).sort((left, right) => Number(required.has(right)) - Number(required.has(left)));
  const members = names.map((name) => {
    const property = properties[name];
    const { default: usual, description } = isObject(property) ? property : ({} as JsonSchema);
    const fallback = usual === undefined || usual === null ? '' : ` = ${truncate(stringifyExactJson(usual), 30)}`;
    const note =
      walk.notes && typeof description === 'string' ? ` /* ${summaryOf(description, MAX_NOTE_LENGTH)} */` : '';
    return `${name}${required.has(name) ? '' : '?'}: ${typeOf(property, walk, depth - 1)}${fallback}${note}`;
  });
  return `{${members.join(', ')}}`;
}

function follow(reference: string, root: JsonSchema): unknown {
  if (!reference.startsWith('#')) return undefined;
  const steps = reference.split('/').slice(1);
  return steps.reduce<unknown>((place, step) => (isObject(place) ? place[step] : undefined), root);
}
