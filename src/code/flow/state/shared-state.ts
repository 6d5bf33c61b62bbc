// What one request reads of state that outlives it, other code may have changed.
import { ANY_OWN_FIELD, contentOf, handedOver, keptElsewhere } from '../../inventory/facts.js';
import { sourceName } from '../../ir/builder.js';
import { asSetting, readVariableOf } from '../interpreter/settings.js';
import { addContent, doubtContent, isContainer, KEYS, REST } from '../values/containers.js';
import { TRAIT } from '../values/marks.js';
import {
  addMarks,
  isPrimitive,
  isText,
  join,
  NULL,
  type Shape,
  unknownMark,
  unknownValue,
  type Value,
} from '../values/values.js';
import { type Cell, read } from './heap.js';
import type { Machine } from './machine.js';

/** A constant that start-up left in a cell holds only until some other request assigns to it. */
export function readCell(machine: Machine, cell: Cell, name: string): Value {
  const value = cell.value ?? NULL;
  const { owner } = cell;
  if (machine.wiring || !machine.heap.isShared(owner)) return value;
  if (owner.kind !== 'object') return unlessReassigned(machine, readVariableOf(machine, owner.file, value), name);
  const setsAnyField = owner.class?.parts.some(({ file }) => file.facts.mutated.includes(ANY_OWN_FIELD));
  return setsAnyField && value.shapes.every(isPrimitive)
    ? join(value, unknownValue(`${name}, which its object may assign under a computed name`))
    : unlessReassigned(machine, asSetting(value), name);
}

const isOwn = (shape: Shape): boolean =>
  shape.kind === 'function' || (shape.kind === 'object' && shape.class !== undefined);

export function unlessReassigned(machine: Machine, value: Value, name: string): Value {
  const { program, wiring, frame } = machine;
  if (wiring) return value;
  const assigned = (): string => `${sourceName(name)}, a variable or field that other code assigns`;
  if (value.shapes.every(isPrimitive)) {
    const changesInPlace = frame.file.language.semantics.changesVariables === 'texts' && value.shapes.some(isText);
    const isChanged = [name, ...(changesInPlace ? [contentOf(name), keptElsewhere(name)] : [])].some((change) =>
      program.isMutated(change),
    );
    return isChanged ? join(value, unknownValue(assigned())) : value;
  }
  for (const shape of value.shapes) {
    if (shape.kind !== 'object' || shape.form === 'library' || (!shape.cells && shape.form !== 'map')) continue;
    const isDoubted = read(shape, shape.form === 'map' ? KEYS : REST)?.marks.some(({ origin }) => origin === 'unknown');
    if (isDoubted) continue;
    const changes = isContainer(shape) ? [name, contentOf(name), handedOver(name)] : [handedOver(name)];
    if (!changes.some((change) => program.isMutated(change))) continue;
    const what = `${sourceName(name)}, which other code may change`;
    doubtContent(machine, shape, what);
    if (shape.form === 'map') addContent(machine, shape, unknownValue(what), KEYS);
  }
  const isReplaced = value.shapes.some(isOwn) && program.isMutated(name);
  return isReplaced ? addMarks(value, [unknownMark(assigned(), TRAIT.replaced)]) : value;
}

/** What was read from the holder, or what calling it gave. */
export function unlessReplaced(holder: Value, result: Value): Value {
  const mark = holder.marks.find(({ traits }) => traits & TRAIT.replaced);
  if (!mark || result.shapes.length === 0) return result;
  return result.shapes.every(isPrimitive) ? join(result, unknownValue(mark.label)) : addMarks(result, [mark]);
}
