// What was done to a library's object, for rules that ask whether an option was set before a sink.

import { MAX_CONSTANT_LENGTH } from '../../limits.js';
import { argumentsOf, type Call } from '../calls/call.js';
import { fieldsOf, knownItems } from '../values/containers.js';
import { isInput } from '../values/marks.js';
import {
  ABSENT,
  constantOf,
  constantValue,
  join,
  objectsOf,
  type Shape,
  textOf,
  type Value,
} from '../values/values.js';
import { type HeapObject, read, UNSET } from './heap.js';
import type { Machine } from './machine.js';

/** Where an object remembers a call. The rest of the cell's name describes the call, and its value says when. */
export const HISTORY = '\0did ';
const MAX_RELATED_OBJECTS = 8;
/** What such a call makes keeps the options that its factory had at the time. */
const MAKES_ANOTHER = /^(?:new|create|build)/i;

const SETTER = /^(?:set|(?:content_?)?type$|header$)/i;
const SETS_HEADER = /^(?:set|add|append|(?:set|add|with|insert|append)?_?headers?)$/i;
/** In the history of an object that was given a header, or some other entry, under a name that is not known. */
export const UNKNOWN_ENTRY = 'entry of unknown name';
const BEGINS_REPLY = /^WriteHeader\(/;

export function describe(shape: Shape): string {
  if (shape.kind === 'constant') return String(shape.value);
  if (shape.kind === 'text') return shape.skeleton.slice(0, MAX_CONSTANT_LENGTH);
  if (shape.kind === 'class') return shape.name;
  if (shape.kind !== 'object') return '?';
  if (shape.form === 'list')
    return `[${(knownItems({ shapes: [shape], marks: [] }) ?? []).map(describeBriefly).join(',')}]`;
  if (shape.form === 'map')
    return `{${fieldsOf(shape)
      .map(([name, value]) => `${name}=${describeBriefly(value)}`)
      .join(',')}}`;
  return shape.path ?? shape.symbol?.name ?? shape.class?.name ?? '?';
}

function describeBriefly({ shapes: [shape] }: Value): string {
  return !shape || (shape.kind === 'object' && (shape.form === 'list' || shape.form === 'map')) ? '?' : describe(shape);
}

/** Such as `setFeature(http://…,true)` or `XMLParser(resolve_entities=false)`. */
export function describeCall(call: Call): string {
  // A reply is no page only if none of the types that it may be given is one.
  const shown = /type$/i.test(call.name) || /^content-type$/i.test(textOf(call.args[0]) ?? '') ? undefined : 1;
  const text = ({ shapes }: Value): string =>
    shapes.length > 0 ? shapes.slice(0, shown).map(describe).join('|') : '?';
  const named = [...call.named].map(([name, value]) => `${name}=${text(value)}`);
  return `${call.name}(${[...call.args.map(text), ...named].join(',')})`;
}

/** A description shows one shape of each value, so it is the whole truth only where a constant has no other. */
function isDefinite({ shapes }: Value): boolean {
  return shapes.length === 1 || !shapes.some(({ kind }) => kind === 'constant');
}

/** A library's constant, such as `HttpHeaders.ETAG`, is a known name. */
function isUnknownName({ shapes, marks }: Value): boolean {
  const isComputed = (shape: Shape): boolean =>
    shape.kind === 'opaque' || (shape.kind === 'object' && shape.form === 'library' && shape.path === undefined);
  return marks.some(isInput) || shapes.some(isComputed);
}

/** `now` is the id of an object made by this call. */
export function remember({ heap }: Machine, object: HeapObject, call: Call, now: number): void {
  const name = HISTORY + describeCall(call);
  // Once a reply has begun, a header comes too late.
  if (/^Set$/.test(call.name) && historyOf(object).some((done) => BEGINS_REPLY.test(done))) return;
  if (SETS_HEADER.test(call.name) && call.args[0] && isUnknownName(call.args[0]))
    heap.set(object, HISTORY + UNKNOWN_ENTRY, constantValue(now));
  // A setter overrides an earlier one that differs in its last argument alone.
  if (SETTER.test(call.name) && call.args.at(-1)?.shapes.every(({ kind }) => kind !== 'object')) {
    const start = HISTORY + describeCall({ ...call, args: call.args.slice(0, -1) }).slice(0, -1);
    const rival = call.args.length > 1 ? `${start},` : start;
    for (const cell of object.cells?.values() ?? [])
      if (cell.name !== name && cell.name.startsWith(rival)) heap.write(cell, undefined);
  }
  if (constantOf(read(object, name)) !== undefined) return;
  heap.set(object, name, argumentsOf(call).every(isDefinite) ? constantValue(now) : join(constantValue(now), UNSET));
}

/**
 * What was done to the object, to those that it came from, and to those that it was made with. With `onEveryPath`, only
 * what was certainly done, and in time.
 */
export function historyOf(object: HeapObject, onEveryPath = false): string[] {
  const done: string[] = [];
  const related = new Map([[object, Number.POSITIVE_INFINITY]]);
  for (const [current, deadline] of related) {
    const { made, parent } = current;
    const isInTime = (shape: Shape): boolean =>
      shape !== ABSENT && (shape.kind !== 'constant' || (shape.value as number) < deadline);
    if (made && (!onEveryPath || argumentsOf(made).every(isDefinite))) done.push(describeCall(made));
    for (const [name, { value }] of current.cells ?? []) {
      if (value && name.startsWith(HISTORY)) {
        if (!onEveryPath || value.shapes.every(isInTime)) done.push(name.slice(HISTORY.length));
      } else if (value && name[0] !== '\0' && (!onEveryPath || isDefinite(value)))
        done.push(`${name}=${describeBriefly(value)}`);
    }
    const given = made ? argumentsOf(made).flatMap(objectsOf) : [];
    const until = made && MAKES_ANOTHER.test(made.name) ? Math.min(current.id, deadline) : deadline;
    for (const other of [...(parent ? [parent] : []), ...given.filter(({ symbol }) => symbol)])
      if (related.size < MAX_RELATED_OBJECTS && !related.has(other)) related.set(other, until);
  }
  return done;
}
