// A record that a library fills from a map holds each input under its own field, and not under all of them.

import type { Call } from '../calls/call.js';
import { type HeapObject, read } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { addContent, deepMarksOfAll, fieldsOf, holdsInput, KEYS, REST } from '../values/containers.js';
import { isInput, joinMarks, type Mark, TRAIT } from '../values/marks.js';
import { joinAll, NOTHING, NULL, objectsOf, unknownValue, type Value } from '../values/values.js';
import { fieldName } from './storage.js';

const FILLED = '\0filled';
const GIVES_ALL =
  /^(?:to|as|get$|read|slice|values|only|inspect|dup|clone|tap|errors|send|try)|attribute|json|dump|dict/i;

/** The fields of a call that is given one map whose keys are all known, or only keywords. */
export function fieldsGiven({ args, named, rest }: Call): [string, Value][] | undefined {
  const [only] = args;
  const [map] = objectsOf(only);
  if (rest || args.length > 1) return undefined;
  if (!only) return named.size > 0 ? [...named] : undefined;
  const isKnown =
    map?.form === 'map' && only.shapes.length === 1 && only.marks.length === 0 && !read(map, REST) && !read(map, KEYS);
  return isKnown ? [...fieldsOf(map), ...named] : undefined;
}

/** The fields that input is among, of a call such as `new Model({ title })` or Python's `Model(title=title)`. */
export function fieldsConstructed({ frame, wiring }: Machine, call: Call): [string, Value][] | undefined {
  const isClass = frame.file.language.semantics.mapItems === 'keys' && /^[A-Z][a-z]/.test(call.name);
  if (wiring || !(call.syntax?.mode === 'new' || isClass) || call.receiver?.marks.some(isInput)) return undefined;
  const fields = fieldsGiven(call);
  return fields && holdsInput(fields.map(([, value]) => value)) ? fields : undefined;
}

/** The library may make other fields of these, so those are in doubt. Its methods may give any of them. */
export function setFields(machine: Machine, record: HeapObject, fields: readonly [string, Value][], by: string): void {
  const doubt = unknownValue(`another field of a record that ${by} filled`, TRAIT.lost);
  for (const [name, value] of fields)
    machine.heap.set(record, name, joinAll([read(record, name) ?? NOTHING, value, doubt]));
  addContent(machine, record, doubt);
}

/** As `setFields`, for a model, whose methods mostly give the field that they are named for. */
export function fillRecord(machine: Machine, record: HeapObject, fields: readonly [string, Value][], by: string): void {
  setFields(machine, record, fields, by);
  machine.heap.set(record, FILLED, NULL);
}

/** The marks of what a library's method may give of a filled record. Nothing if the receiver is no such record. */
export function marksOfRecord({ name }: Call, receiver: Value): readonly Mark[] | undefined {
  const [record, other] = objectsOf(receiver);
  if (!record || other || !read(record, FILLED) || GIVES_ALL.test(name)) return undefined;
  const named = fieldsOf(record).filter(([field]) => fieldName(name).startsWith(fieldName(field)));
  return joinMarks(receiver.marks, deepMarksOfAll([read(record, REST) ?? NOTHING, ...named.map(([, value]) => value)]));
}
