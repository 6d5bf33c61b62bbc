// What code that is not followed may do to the things that it is given. With no model, a call may change all of them.

import { MAX_CHANGED_DEPTH } from '../../limits.js';
import { argumentsOf, type Call, operandsOf } from '../calls/call.js';
import { isPlace } from '../interpreter/assignments.js';
import { assign, evaluate } from '../interpreter/expressions.js';
import { doubtGuardsInside } from '../interpreter/guards.js';
import { readMember } from '../interpreter/members.js';
import { argumentSyntax } from '../libraries/conditions.js';
import { inQuery, isIntoQuery } from '../libraries/query-parts.js';
import { fieldsGiven, fillRecord } from '../libraries/records.js';
import { pastDoubt } from '../sinks/possible-defences.js';
import {
  addContent,
  deepMarksOfAll,
  elementOf,
  fieldsOf,
  forgetOrder,
  holdsInput,
  isContainer,
  isMarked,
  KEYS,
  REST,
  SIZE,
} from '../values/containers.js';
import { derived, isInput, joinMarks, type Mark, NO_MARKS, newMark, TRAIT, withTraits } from '../values/marks.js';
import {
  addMarks,
  constantOf,
  isNull,
  isPrimitive,
  isText,
  join,
  NULL,
  OPAQUE,
  objectsOf,
  opaque,
  pieceOf,
  SOME_CONSTANT,
  shaped,
  unknownMark,
  unknownValue,
  type Value,
} from '../values/values.js';
import { type HeapObject, read } from './heap.js';
import type { Machine } from './machine.js';
import { doubtRequestConstants } from './request-state.js';

/** A library's methods that likely keep their arguments. The name makes input certain where it would be a doubt. */
export const STORES =
  /^(add|append|put|set|push|insert|write|offer|extend|update|enqueue|with|print|load|read_?(string|dict)|merge|(force)?fill$|assign_attributes)/i;

/** One call's possible writes. */
export interface Change {
  /** What it may have written. */
  doubt: Value;
  /** It was given input, so the input may be what it wrote. */
  hasInput: boolean;
  /** Which fields of the project's instances it may assign. */
  mayAssign(field: string): boolean;
  seen: Set<HeapObject>;
}

/** `what` names the callee. The key is the call's own, so that no earlier guard vouches for what it writes. */
export function changeBy(call: Call, what: string, traits = 0, mayAssign: Change['mayAssign'] = () => true): Change {
  const hasInput = holdsInput(operandsOf(call), 2) || argumentsOf(call).some(isRequest);
  const subject = what.includes(', which ') ? what : `${what}, which the engine has no model of`;
  const label = `${subject}. That call ${hasInput ? 'was given input, and ' : ''}is assumed to change it`;
  const mark = newMark('unknown', `${what} at ${call.at}`, label, traits | (hasInput ? TRAIT.lost : 0));
  return { doubt: opaque([mark]), hasInput, mayAssign, seen: new Set() };
}

function isRequest(value: Value): boolean {
  return objectsOf(value).some(({ symbol, path }) => symbol?.holdsInput && path === undefined);
}

/** The effects of a library's call. `described` says that rules know it, and so that it leaves its objects alone. */
export function changeOperands(machine: Machine, call: Call, name: string, described: boolean): void {
  const values = argumentsOf(call);
  const isStored = call.receiver !== undefined && STORES.test(call.name) && store(machine, call);
  for (const shape of values.flatMap(({ shapes }) => shapes)) {
    if (shape.kind === 'address')
      fill(machine, shaped(shape), joinMarks(deepMarksOfAll(operandsOf(call), 0), [unknownMark(name)]));
  }
  if ((described && !isOnOwnObject(call)) || machine.wiring) return;
  const change = changeBy(call, name);
  if (values.length > 0) doubtBuilders(machine, call, change);
  for (const value of values) doubtValue(machine, value, change);
  const inputs = operandsOf(call).filter(({ marks }) => marks.some(isInput));
  for (const { marks } of inputs.length > 1 ? inputs : []) doubtGuardsInside(machine, marks);
  const isGivenData = change.hasInput || isMarked(values, 2);
  for (const object of objectsOf(call.receiver)) {
    // An inherited method is shown a library's view of the project's object.
    const self = object.form === 'library' && !object.made && object.parent?.class ? object.parent : object;
    if (!isChangeable(self, call.receiver ?? NULL)) continue;
    if (
      isContainer(self) ||
      (self.form === 'library' ? isGivenData && !isStored : change.hasInput || (values.length > 0 && !self.open))
    )
      doubtObject(machine, self, change, 0);
  }
  doubtVariables(machine, call, change);
}

/** What `sorted` or `zip` gives holds the items of its lists themselves, and a change through it would not be seen. */
export function doubtSharedItems(machine: Machine, call: Call, name: string): void {
  if (machine.wiring) return;
  const { valueArrays } = machine.frame.file.language.semantics;
  const items = operandsOf(call)
    .flatMap(objectsOf)
    .filter(({ form }) => form === 'list')
    .flatMap((list) => objectsOf(elementOf(machine, shaped(list))))
    .filter((item) => item.form === 'instance' || isPlainRecord(item) || (item.form !== 'library' && !valueArrays));
  if (items.length === 0) return;
  const doubt = unknownValue(`an item that may be changed through what ${name} gives`);
  const change = { ...changeBy(call, name), doubt };
  for (const item of items) doubtObject(machine, item, change, 0);
}

/** A method may give back its receiver, so what is done to its result may be done to each object before it in the chain. */
function doubtBuilders(machine: Machine, call: Call, change: Change): void {
  for (const object of objectsOf(call.receiver)) {
    for (let link = object; link.made && link.parent?.form === 'library'; link = link.parent) {
      const { parent } = link;
      const isMadeHere = !parent.open && parent.path === undefined && !machine.heap.isShared(parent);
      if (isMadeHere && link.made.receiver?.marks.length === 0) doubtObject(machine, parent, change, 0);
    }
  }
}

/** A rule for a method of any receiver says nothing of what it does to the project's own containers and objects. */
export function isOnOwnObject(call: Call): boolean {
  return argumentsOf(call).length > 0 && objectsOf(call.receiver).some(({ form, open }) => form !== 'library' && !open);
}

function store(machine: Machine, call: Call): boolean {
  const marks = deepMarksOfAll(argumentsOf(call));
  if (marks.length === 0) return false;
  const note = (): string => `put in by ${call.name}`;
  const content = machine.noted(opaque(isIntoQuery(call.receiver, call.name) ? inQuery(marks) : marks), note);
  const fields = fieldsGiven(call);
  for (const object of objectsOf(call.receiver)) {
    if (object.path !== undefined || object.symbol?.holdsInput) continue;
    const isRecord = object.class !== undefined || call.receiver?.marks.some(({ origin }) => origin === 'stored');
    // With no rule for the object, only the method's name says that it keeps the value.
    const isGuess = object.form === 'library' && !object.symbol?.described;
    if (!fields || !(isRecord || (isGuess && /^(?:update|set|merge|fill)$/i.test(call.name))))
      addContent(machine, object, isGuess ? opaque(pastDoubt(content.marks, undefined)) : content);
    else
      fillRecord(
        machine,
        object,
        fields.map(([name, value]) => [name, machine.noted(value, note)]),
        call.name,
      );
  }
  return true;
}

export function doubtValue(machine: Machine, value: Value, change: Change, depth = 0): void {
  for (const shape of value.shapes) {
    if (shape.kind === 'object' && (isChangeable(shape, value) || isPlainRecord(shape)))
      doubtObject(machine, shape, change, depth);
    if (shape.kind !== 'address' || depth > MAX_CHANGED_DEPTH) continue;
    const held = shape.cell.value ?? NULL;
    doubtValue(machine, held, change, depth + 1);
    if (isData(held)) machine.heap.write(shape.cell, join(held, change.doubt));
  }
}

/** What a library gave is a buffer or a builder where it is made of constants. With marks it is a text, or in doubt already. */
function isChangeable(object: HeapObject, { marks }: Value): boolean {
  return object.form !== 'library' || marks.every(({ traits }) => traits & TRAIT.parameter);
}

/** Only data is doubted: a table of functions or services keeps its calls. */
function isData({ shapes }: Value): boolean {
  return shapes.every((shape) => isPrimitive(shape) || isContainer(shape));
}

/** A library's object that no rule describes, such as PHP's `stdClass`, holds what the project puts in its fields. */
function isPlainRecord(object: HeapObject): boolean {
  const { form, made, symbol } = object;
  return form === 'library' && made !== undefined && !symbol?.described && fieldsOf(object).length > 0;
}

function doubtObject(machine: Machine, object: HeapObject, change: Change, depth: number): void {
  const { heap } = machine;
  // What other requests see is doubted where it is read: see `unlessReassigned`.
  if (change.seen.has(object) || (heap.isShared(object) && !change.hasInput)) return;
  change.seen.add(object);
  if (object.form === 'library') {
    if (isRequest(shaped(object))) doubtRequestConstants(machine, object, change.doubt);
    const isPlain = object.path === undefined && !object.symbol?.holdsInput;
    if (isPlain && (change.hasInput || !object.open)) addContent(machine, object, change.doubt);
    for (const [name, field] of isPlainRecord(object) ? fieldsOf(object) : [])
      if (field.marks.length === 0 && field.shapes.every(isPrimitive))
        heap.set(object, name, join(field, pieceOf(change.doubt, name)));
    return;
  }
  if (object.class?.parts[0]?.ir.enumeration) return;
  const fields = object.open && change.hasInput ? withInitialFields(machine, object) : fieldsOf(object);
  for (const [name, field] of fields) {
    const isOwned = objectsOf(field).every((held) => !held.open && !heap.isShared(held));
    if (depth < MAX_CHANGED_DEPTH && isOwned) doubtValue(machine, field, change, depth + 1);
    if (object.form === 'instance' && field.shapes.every(isPrimitive) && change.mayAssign(name))
      heap.set(object, name, join(field, pieceOf(change.doubt, name)));
  }
  // A filtered list holds its items in no known place.
  const unplaced = objectsOf(read(object, REST)).filter((held) => !held.open && !heap.isShared(held));
  for (const held of depth < MAX_CHANGED_DEPTH ? unplaced : [])
    if (held.form !== 'library') doubtObject(machine, held, change, depth + 1);
  const holdsData = ([, { shapes, marks }]: [string, Value]): boolean =>
    marks.some(isInput) || shapes.some((shape) => isContainer(shape) || (isPrimitive(shape) && !isNull(shape)));
  const isTable = fields.length > 0 && !fields.some((field) => isData(field[1]) || holdsData(field));
  if (isTable || (object.form === 'instance' && (object.open || (fields.length > 0 && !change.hasInput)))) return;
  addContent(machine, object, change.doubt);
  if (object.form === 'list') heap.set(object, SIZE, SOME_CONSTANT);
  if (object.form === 'map') addContent(machine, object, change.doubt, KEYS);
}

/** An object that we did not see made has no cells for the fields that still hold their first values. */
function withInitialFields(machine: Machine, object: HeapObject): [string, Value][] {
  const declared = (object.class?.parts ?? []).flatMap(({ ir }) => ir.fields);
  const initial = declared.filter((field) => !field.static && field.value?.kind === 'constant');
  return [
    ...new Map([
      ...initial.map(({ name }): [string, Value] => [name, readMember(machine, shaped(object), name)]),
      ...fieldsOf(object),
    ]),
  ];
}

/**
 * Values with no cells change in their variables: any argument in PHP, which may be taken by reference, Ruby's texts,
 * and anywhere a value of unknown type that is made of constants.
 */
function doubtVariables(machine: Machine, call: Call, change: Change): void {
  const { changesVariables } = machine.frame.file.language.semantics;
  const mayChange = (value: Value, isReceiver: boolean): boolean => {
    const isFixed = value.marks.length === 0;
    if (value.shapes.includes(OPAQUE) && isFixed) return change.hasInput;
    if (!changesVariables || !value.shapes.every(isPrimitive)) return false;
    const othersHaveInput = operandsOf(call).some((other) => other !== value && other.marks.some(isInput));
    if (changesVariables === 'arguments') return !isReceiver && (isFixed || othersHaveInput);
    if (!value.shapes.some(isText)) return false;
    return othersHaveInput || (isFixed && !isReceiver) || (isReceiver && call.name.endsWith('!'));
  };
  for (const { value, byReference } of call.syntax?.args ?? []) {
    const held = byReference && isPlace(value) ? evaluate(machine, value) : undefined;
    if (held?.marks.length === 0) assign(machine, value, join(held, change.doubt));
  }
  const operands: [string | number, Value | undefined][] = [['receiver', call.receiver], ...call.args.entries()];
  for (const [choice, value] of operands) {
    const syntax = argumentSyntax(call, choice);
    if (value && syntax?.kind === 'name' && syntax.name !== 'this' && mayChange(value, choice === 'receiver'))
      assign(machine, syntax, value.shapes.every(isNull) ? change.doubt : join(value, change.doubt));
  }
}

export function filled(value: Value, marks: readonly Mark[]): Value {
  return value.shapes.every(isPrimitive) ? opaque(joinMarks(value.marks, marks)) : addMarks(value, marks);
}

/** Puts something with these marks into an object, or where an address points. */
export function fill(machine: Machine, target: Value, marks: readonly Mark[]): void {
  for (const shape of target.shapes) {
    if (shape.kind === 'address') {
      const held = shape.cell.value ?? NULL;
      fill(machine, { shapes: objectsOf(held), marks: NO_MARKS }, marks);
      // Only typed languages have addresses, so a variable that holds a number can only be given another.
      const isNumber = typeof constantOf(held) === 'number' || typeof constantOf(held) === 'boolean';
      machine.heap.write(shape.cell, filled(held, isNumber ? withTraits(marks, TRAIT.number) : marks));
    } else if (shape.kind === 'object' && shape.form === 'instance') {
      // Its declared fields keep their types, and are read as parts of the input.
      shape.open = true;
      shape.memo?.clear();
      for (const [name, field] of fieldsOf(shape))
        machine.heap.set(shape, name, filled(field, derived(marks, name, TRAIT.part)));
      addContent(machine, shape, opaque(marks));
    } else if (shape.kind === 'object') {
      addContent(machine, shape, opaque(marks));
      if (shape.form === 'list') forgetOrder(machine, shape);
    }
  }
}
