// Reading `object.name` and `object[key]`.
import type { ClassIR, Primitive } from '../../ir/ir.js';
import { GETTER } from '../../ir/ir.js';
import type { ValueKind } from '../../rules/rule-set.js';
import { runOperation } from '../builtins/run.js';
import type { Call } from '../calls/call.js';
import { callClosures } from '../calls/calls.js';
import { ancestryOf, classMember, findField, findMethods, firstValue } from '../calls/classes.js';
import { callMethod, callValue } from '../calls/dispatch.js';
import { callHook, hasHook } from '../calls/hooks.js';
import { libraryMember, readSymbol } from '../libraries/library-symbols.js';
import { withLinkedFields } from '../libraries/linked-fields.js';
import { fileName, importValue } from '../resolution/names.js';
import { type HeapObject, read } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { readCell, unlessReassigned, unlessReplaced } from '../state/shared-state.js';
import { followed } from '../values/addresses.js';
import { deepMarks, elementOf, isContainer, NOT_TEXT, REST, sizeOf, UNFOLLOWED } from '../values/containers.js';
import { identityOf, oneOf } from '../values/identity.js';
import { derived, isInput, joinMarks, type Mark, TRAIT } from '../values/marks.js';
import {
  addMarks,
  type Closure,
  constantsOf,
  constantValue,
  isNull,
  isPrimitive,
  isText,
  join,
  joinAll,
  NOTHING,
  NULL,
  objectsOf,
  opaque,
  type ProjectClass,
  pieceOf,
  type Shape,
  SOME_CONSTANT,
  shaped,
  textOf,
  unknownMark,
  unknownValue,
  type Value,
  whereSet,
} from '../values/values.js';
import { lasts, madeToLast } from './settings.js';

/** The value with addresses followed, and without null unless it can be nothing else: using null would throw. */
export function usable(value: Value): Value {
  if (value.shapes.length === 1 && value.shapes[0]?.kind !== 'address') return value;
  const whole = followed(value);
  const shapes = whole.shapes.filter((shape) => !isNull(shape));
  return shapes.length > 0 ? { shapes, marks: whole.marks } : whole;
}

/** Using null may give null, as with `?.`, and with any index in PHP. */
export function orNull(machine: Machine, holder: Value, result: Value): Value {
  const isKept = machine.wiring || !machine.live || result.facts || !holder.shapes.some(isNull);
  return isKept || result.shapes.some(({ kind }) => kind === 'opaque') ? result : join(result, NULL);
}

/** The constants that a key may be. Null in a list's brackets is a number that was never set. */
export function keysIn(holder: Value, key: Value): Primitive[] | undefined {
  const keys = constantsOf(key);
  return keys?.includes(null) && objectsOf(holder).some(({ form }) => form === 'list') ? undefined : keys;
}

const KINDS = {
  list: ['list', 'any'],
  map: ['map', 'any'],
  text: ['text', 'any'],
  function: ['function', 'any'],
  other: ['any'],
  untyped: ['any', 'text', 'list', 'map'],
} satisfies Record<string, ValueKind[]>;

/** Which built-in methods a shape has. One of unknown type may have any. */
export function kindsOf(shape: Shape): ValueKind[] {
  if (shape.kind === 'function' || shape.kind === 'native') return KINDS.function;
  if (isText(shape)) return KINDS.text;
  if (shape.kind !== 'object') return isPrimitive(shape) ? KINDS.untyped : KINDS.other;
  if (shape.form === 'library') return KINDS.untyped;
  return shape.form === 'instance' ? KINDS.other : KINDS[shape.form];
}

export function readMember(machine: Machine, holder: Value, name: string): Value {
  const value = usable(holder);
  let result = NOTHING;
  for (const shape of value.shapes) {
    const self = value.shapes.length === 1 ? value : shaped(shape, value.marks);
    const member = ownMember(machine, shape, name, self) ?? unsetMember(machine, shape, name, self);
    result = join(result, machine.wiring ? member : withLinkedFields(shape, name, member));
  }
  return unlessReplaced(value, result);
}

function unsetMember(machine: Machine, shape: Shape, name: string, self: Value): Value {
  const hook = machine.frame.file.language.semantics.hooks?.getMissing;
  const missing = missingMember(machine, shape, name, self);
  if (!hasHook(machine, shape, hook) || machine.frame.ir.name === hook) return missing;
  const supplied = machine.maybe(() => callHook(machine, self, hook, [constantValue(name)], () => NOTHING));
  return missing === NULL && supplied !== NOTHING ? supplied : join(missing, supplied);
}

/** A member that the project's own code gave to the shape. */
export function ownMember(machine: Machine, shape: Shape, name: string, self: Value): Value | undefined {
  switch (shape.kind) {
    case 'object':
      return objectMember(machine, shape, name, self);
    case 'class': {
      const member = classMember(machine, shape, name, self);
      const getters = gettersIn(member).filter(({ ir }) => ir.static);
      return getters.length > 0 ? callClosures(machine, getters, machine.call(name, [], self)) : member;
    }
    case 'function':
      return name === 'prototype' ? prototypeOf(machine, shape) : read(propertiesOf(machine, shape), name);
    case 'module': {
      const cell = shape.scope.cells?.get(name);
      if (cell?.value) return whereSet(readCell(machine, cell, name));
      const inner = `${shape.specifier}${shape.specifier.endsWith('.') ? '' : '.'}${name}`;
      const submodule = (): Value | undefined => {
        const target = machine.program.resolveImport(inner, shape.from);
        return target && 'file' in target ? importValue(machine, inner, shape.from) : undefined;
      };
      return (shape.folder ? undefined : fileName(machine, shape.scope, name)) ?? submodule();
    }
    default:
      return undefined;
  }
}

function gettersIn(member: Value | undefined): Closure[] {
  return (member?.shapes ?? []).filter(
    (shape): shape is Closure => shape.kind === 'function' && shape.ir.role === 'getter',
  );
}

function objectMember(machine: Machine, object: HeapObject, name: string, self: Value): Value | undefined {
  const cell = object.cells?.get(name);
  if (cell?.value) {
    const unset = (): Value =>
      underlyingMember(machine, object, name, self, false) ?? unsetMember(machine, object, name, self);
    const value = whereSet(readCell(machine, cell, name), unset);
    // What a stand-in's constructor set may since have been overwritten by whoever bound the request to it.
    const bound = object.open && object.class && self.marks.some((mark) => mark.origin === 'request');
    if (bound && value.marks.every((mark) => mark.origin === 'unknown') && value.marks.length > 0)
      return addMarks(value, partOf(self, name));
    return object.form === 'instance' || object.form === 'library' ? value : join(value, underAnyKey(object, name));
  }
  return underlyingMember(machine, object, name, self, true);
}

/** A member that has no cell of its own. With `keeps`, a field's zero value gets one. */
function underlyingMember(
  machine: Machine,
  object: HeapObject,
  name: string,
  self: Value,
  keeps: boolean,
): Value | undefined {
  const getter = object.form === 'map' ? read(object, GETTER + name) : undefined;
  if (getter) return callValue(machine, getter, machine.call(name, [], self));
  const embedded = embeddedWith(machine, object, name);
  if (embedded) return readMember(machine, addMarks(embedded, self.marks), name);
  if (object.class) return instanceMember(machine, object, object.class, name, self, keeps);
  const [prototype] = object.prototype?.shapes ?? [];
  return prototype && prototype !== object ? ownMember(machine, prototype, name, self) : undefined;
}

const EMBEDS = new WeakMap<ClassIR, boolean>();

function embeds(ir: ClassIR): boolean {
  if (!EMBEDS.has(ir))
    EMBEDS.set(
      ir,
      ir.fields.some(({ embedded }) => embedded),
    );
  return EMBEDS.get(ir) === true;
}

/** The embedded object that a promoted member belongs to. One of unknown content is left to the class's ancestry. */
export function embeddedWith(machine: Machine, object: HeapObject, name: string): Value | undefined {
  const parts = object.class?.parts ?? [];
  if (!parts.some(({ ir }) => ir.record && embeds(ir))) return undefined;
  const fields = parts.flatMap(({ ir }) => (ir.record ? ir.fields : []));
  if (fields.some((field) => field.name === name)) return undefined;
  if (parts.some(({ ir, file }) => ir.methods.some((index) => file.ir.functions[index]?.name === name)))
    return undefined;
  const has = ({ class: made }: HeapObject): boolean =>
    made !== undefined &&
    made !== object.class &&
    Boolean(findField(machine, made, name) ?? findMethods(machine, made, name, NULL)[0]);
  return fields
    .filter((field) => field.embedded && (read(object, field.name) || (field.zero && !object.open)))
    .map((field) => usable(readMember(machine, shaped(object), field.name)))
    .find((value) => objectsOf(value).some(has));
}

function instanceMember(
  machine: Machine,
  object: HeapObject,
  made: ProjectClass,
  name: string,
  self: Value,
  keeps: boolean,
): Value | undefined {
  const found = findField(machine, made, name);
  if (found && !found.field.static) {
    const first = machine.heap.once(object, `field ${name}`, NULL, () => {
      const value = firstValue(machine, found, shaped(object), object.open);
      // What an injected service made for itself lives as long as the service.
      return object.open && found.field.value ? madeToLast(machine, value) : value;
    });
    // An empty struct or map may be filled next, and must then be found inside its owner.
    if (!object.open) {
      const initial = lasts(machine, object) ? unlessReassigned(machine, first, name) : first;
      const unset = join(initial, setUnseen(machine, object, name));
      if (keeps && found.field.zero) machine.heap.set(object, name, unset);
      return join(unset, underAnyKey(object, name));
    }
    const own = partOf(self, name);
    const value =
      own.length > 0 && !first.shapes.some((shape) => shape.kind === 'object')
        ? join(first, opaque(own))
        : addMarks(first, own);
    const isNumber = first.marks.length > 0 && first.marks.every((mark) => mark.traits & TRAIT.number);
    return unlessReassigned(machine, isNumber ? opaque(derived(value.marks, name, TRAIT.number)) : value, name);
  }
  const member = classMember(machine, made, name, self);
  const getters = gettersIn(member);
  if (getters.length > 0) return callClosures(machine, getters, machine.call(name, [], self));
  // A class attribute that a library made, such as a column of a model, is the instance's own data.
  const isColumn = member?.shapes.every((shape) => shape.kind === 'object' && shape.form === 'library');
  if (member?.shapes.every(isPrimitive)) return join(member, underAnyKey(object, name));
  return member && isColumn ? addMarks(member, partOf(self, name)) : member;
}

/** What a function that was not followed may have put into a field that has no cell. */
function setUnseen({ program }: Machine, object: HeapObject, name: string): Value {
  return read(object, UNFOLLOWED) && program.isMutated(name)
    ? unknownValue(`the field ${name}, which a function that was not followed may have set`)
    : NOTHING;
}

export function underAnyKey(object: HeapObject, name: string): Value {
  return pieceOf(read(object, REST) ?? NOTHING, name);
}

function isTextOrNumber({ origin, traits }: Mark): boolean {
  return origin !== 'request' || (traits & (TRAIT.text | TRAIT.number)) !== 0;
}

function partOf(self: Value, name: string): readonly Mark[] {
  return derived(self.marks, name, TRAIT.part);
}

function missingMember(machine: Machine, shape: Shape, name: string, self: Value): Value {
  const own = partOf(self, name);
  const isLibrary = shape.kind === 'object' && shape.symbol;
  // Input of unknown structure may have a field of any name, `size` and, at its top, `length` among them.
  const isUntyped = kindsOf(shape) === KINDS.untyped && self.marks.some(isInput);
  const isPart = self.marks.every((mark) => !isInput(mark) || mark.traits & (TRAIT.part | TRAIT.text));
  const property = machine.rules.method(name, isUntyped ? (isPart ? KINDS.text : KINDS.other) : kindsOf(shape), true);
  if (property && !(isLibrary && shape.symbol?.member(name).known)) {
    const result = runOperation(machine, property.does, machine.call(name, [], self));
    const mayBeField = isUntyped && machine.frame.file.language.semantics.prototypes && !own.every(isTextOrNumber);
    if (result)
      return mayBeField
        ? addMarks(result, [unknownMark(`${name} of input that may be an object`, TRAIT.lost)])
        : result;
  }
  if (isLibrary) {
    const content = read(shape, REST);
    const marks = content ? joinMarks(own, derived(deepMarks(content), name, TRAIT.part)) : own;
    return libraryMember(machine, shape, name, marks);
  }
  const made = shape.kind === 'object' ? shape.class : shape.kind === 'class' ? shape : undefined;
  const ancestry = made && ancestryOf(machine, made);
  const content = shape.kind === 'object' && read(shape, REST) ? underAnyKey(shape, name) : undefined;
  const base = ancestry?.library.find((symbol) => symbol.member(name).known) ?? ancestry?.library[0];
  if (base && (shape.kind === 'object' || shape.kind === 'class')) {
    const holder = shape.kind === 'class' ? shape.statics : shape;
    return addMarks(inheritedMember(machine, holder, base.member(name), name), joinMarks(own, content?.marks ?? []));
  }
  if (isPrimitive(shape)) {
    const anywhere = machine.rules.symbols.onAnyReceiver(name);
    if (anywhere.sources.length > 0)
      return addMarks(
        readSymbol(machine, machine.heap.object('library', machine.rules.symbols.resolve('…').member(name))),
        own,
      );
    if (isNull(shape) && own.length === 0) return unknownValue(`${name} of a value that was not seen set`);
    return opaque(own);
  }
  if (own.length > 0) return join(opaque(own), content ?? NOTHING);
  if (isBuiltIn(machine, shape, name)) return join(boundMethod(machine, self, name), content ?? NOTHING);
  const isMethodGroup =
    machine.frame.file.language.semantics.declaredTypes && machine.rules.method(name, kindsOf(shape));
  if (isMethodGroup && isContainer(shape))
    return joinAll([boundMethod(machine, self, name), NULL, elementOf(machine, self)]);
  // A pair or a tuple is a list, whose items have names too.
  if (isTuple(machine, shape, name)) return join(NULL, elementOf(machine, self));
  if (content) return join(NULL, content);
  const closed = shape.kind === 'object' && !shape.open && !ancestry?.unknown && !lasts(machine, shape);
  return closed
    ? join(NULL, setUnseen(machine, shape, name))
    : unknownValue(`the member ${name}, which was not seen set`);
}

export function isTuple(machine: Machine, shape: Shape, name: string): boolean {
  const { declaredTypes } = machine.frame.file.language.semantics;
  return declaredTypes === true && shape.kind === 'object' && shape.form === 'list' && !NOT_TEXT.test(name);
}

/** A method that every list, or every object, has. */
function isBuiltIn(machine: Machine, shape: Shape, name: string): boolean {
  const { prototypes, mapItems } = machine.frame.file.language.semantics;
  if (shape.kind !== 'object') return false;
  if (prototypes) return name in (shape.form === 'list' ? Array.prototype : Object.prototype);
  return mapItems === 'keys' && shape.form === 'list' && !NOT_TEXT.test(name);
}

function boundMethod(machine: Machine, self: Value, name: string): Value {
  const run = (call: Call): Value => callMethod(machine, self, { ...call, name, receiver: self, syntax: undefined });
  return machine.frame.file.language.semantics.prototypes
    ? unknownValue(`the built-in member ${name}`)
    : shaped({ kind: 'native', run });
}

function inheritedMember(
  machine: Machine,
  holder: HeapObject,
  symbol: NonNullable<HeapObject['symbol']>,
  name: string,
): Value {
  let object = holder.memo?.get(`inherited ${name}`) as HeapObject | undefined;
  if (!object) {
    object = machine.heap.remember(holder, `inherited ${name}`, machine.heap.object('library', symbol, holder.birth));
    object.open = true;
    object.parent = holder;
  }
  return readSymbol(machine, object);
}

/** A function's own properties, such as those of `module.exports = main; main.helper = …`. */
export function propertiesOf(machine: Machine, { scope, index }: Closure): HeapObject {
  const key = `properties ${index}`;
  const known = scope.memo?.get(key) as HeapObject | undefined;
  return known ?? machine.heap.remember(scope, key, machine.heap.object('instance', undefined, scope.birth));
}

export function prototypeOf(machine: Machine, closure: Closure): Value {
  const properties = propertiesOf(machine, closure);
  const made = (): Value => shaped(machine.heap.object('instance', undefined, properties.birth));
  return read(properties, 'prototype') ?? machine.heap.once(properties, 'prototype', NULL, made);
}

export function readIndex(machine: Machine, holder: Value, key: Value): Value {
  const value = usable(holder);
  const keys = keysIn(value, key);
  if (!keys) return oneOf(anyMember(machine, value), identityOf(key));
  const { negativeIndexes, symbols } = machine.frame.file.language.semantics;
  const item = joinAll(
    keys.map((name) => {
      if (typeof name !== 'number') return readMember(machine, value, String(name));
      if (name >= 0 || negativeIndexes) return itemAt(machine, value, name);
      return join(itemAt(machine, value, name), readMember(machine, value, String(name)));
    }),
  );
  // A symbol does not find what lies under a text that reads the same.
  const mayMiss = symbols && !machine.wiring && objectsOf(value).some(({ form }) => form === 'map');
  return mayMiss ? join(item, NULL) : item;
}

/** A negative position counts from the end. */
export function itemAt(machine: Machine, value: Value, position: number): Value {
  const text = textOf(value);
  if (text !== undefined) {
    const isPlain = /^[ -[\]-~]*$/.test(text);
    return (isPlain && text.at(position) && constantValue(text.at(position) as string)) || SOME_CONSTANT;
  }
  if (position >= 0) return readMember(machine, value, String(position));
  const [list] = value.shapes;
  const size = value.shapes.length === 1 && list?.kind === 'object' ? sizeOf(list) : undefined;
  if (size !== undefined) return size + position < 0 ? NULL : readMember(machine, value, String(size + position));
  return join(pieceOf(elementOf(machine, value), String(position)), NULL);
}

/** `table[key]` is one of the table's own values whatever the key is, which is what makes it an allow-list. */
function anyMember(machine: Machine, value: Value): Value {
  let result = elementOf(machine, value);
  for (const shape of value.shapes) {
    if (shape.kind === 'module' || shape.kind === 'class' || shape.kind === 'function') {
      result = join(result, unknownValue('a member chosen at run time'));
    } else if (shape.kind === 'object') {
      result = join(result, NULL);
      // Accessors, methods and fields that still hold their first values have no cells.
      const hasMore = shape.class ?? [...(shape.cells?.keys() ?? [])].some((name) => name.startsWith(GETTER));
      if (hasMore) result = join(result, unknownValue('a member chosen at run time'));
    }
  }
  return result === NOTHING ? NULL : result;
}
