// Operations on whole scopes, on functions with several results, and on arrays that are lists and maps at once.

import { callHook } from '../calls/hooks.js';
import { NO_DEFENCE } from '../defences/defence.js';
import { copyFields } from '../interpreter/expressions.js';
import { readMember, usable } from '../interpreter/members.js';
import { asSetting } from '../interpreter/settings.js';
import { type HeapObject, read, type Scope } from '../state/heap.js';
import type { Frame, Machine } from '../state/machine.js';
import { followed, isAddress, storeThrough } from '../values/addresses.js';
import {
  addContent,
  deepMarks,
  deepMarksOfAll,
  elementOf,
  fieldsOf,
  knownItems,
  listValue,
  NOT_TEXT,
  REST,
} from '../values/containers.js';
import { copyOf, isByValue, pointAt, shareAll } from '../values/copies.js';
import { factsWhen, withFacts } from '../values/facts.js';
import { asCharacters, type Mark, TRAIT } from '../values/marks.js';
import { format } from '../values/text.js';
import {
  constantOf,
  isConstant,
  isPrimitive,
  join,
  joinAll,
  NOTHING,
  NULL,
  OPAQUE,
  objectsOf,
  opaque,
  pieceOf,
  type Shape,
  shaped,
  TRUE,
  textOf,
  unknownValue,
  type Value,
  whereSet,
  withMarks,
} from '../values/values.js';
import { blurred } from './exactness.js';
import type { Implementation } from './run.js';

/** Marks the object that holds a function's results. */
const RESULTS = '\0results';

function holdsResults(shape: Shape): shape is HeapObject {
  return shape.kind === 'object' && shape.memo?.has(RESULTS) === true;
}

function asModule(scope: Scope): Value {
  scope.captured = true;
  return shaped({ kind: 'module', scope, specifier: '', from: scope.file });
}

/** A closure that assigns by name may hit a variable that it took by reference. */
function doubtCaptured({ frame, heap }: Machine): void {
  if (!frame.ir.lexicalThis || !frame.file.language.semantics.closedFunctions) return;
  for (let scope = frame.scope.parent; scope; scope = scope.parent) {
    for (const [name, value] of fieldsOf(scope))
      if (name.startsWith('$'))
        heap.set(scope, name, join(value, unknownValue(`${name}, which a closure may assign by name`)));
  }
}

/** The scope of the script that is running. A function that is analysed on its own has none, and gets an empty one. */
function scriptScope({ frame: top, heap, world }: Machine): Scope {
  let script: Scope | undefined;
  for (let frame: Frame | undefined = top; frame; frame = frame.caller) {
    if (frame.index === 0 && frame.depth > 0) script = frame.scope;
  }
  return script ?? heap.once(world, 'script scope', top.scope, () => heap.scope(top.file));
}

function isList(value: Value): boolean {
  const [only] = objectsOf(value);
  const isNumbered = only?.form === 'list' && fieldsOf(only).every(([name]) => /^\d+$/.test(name));
  return value.shapes.length === 1 && isNumbered;
}

export const VARIABLE_OPERATIONS = {
  results: (machine, first, others, call) => {
    const { heap, frame } = machine;
    // One object serves every return of a call, so that their values merge place by place.
    let holder = frame.scope.memo?.get(RESULTS) as HeapObject | undefined;
    if (!holder) {
      holder = heap.remember(frame.scope, RESULTS, heap.object('instance', undefined, frame.scope.birth));
      holder.memo = new Map([[RESULTS, true]]);
    }
    for (const [position, value] of [call.receiver ?? first, ...others].entries()) {
      heap.set(
        holder,
        String(position),
        machine.noted(value, () => `returned by ${frame.ir.name || 'a function'}`),
      );
    }
    return shaped(holder);
  },
  result: (_machine, receiver, [position, isStatus, isLast], call) => {
    const whole = call.receiver ?? receiver;
    const own = joinAll(
      whole.shapes.filter(holdsResults).map((holder) => read(holder, String(constantOf(position))) ?? NOTHING),
    );
    const shapes = whole.shapes.filter((shape) => !holdsResults(shape));
    if (shapes.length === 0) return own === NOTHING ? unknownValue('a result that was not seen returned') : own;
    if (!constantOf(isStatus)) {
      // The error of a parser quotes the text that it refused, so what is true of the parsed value is not true of it.
      const mayQuote = constantOf(isLast) && deepMarks(whole).some(isVouchedFor);
      return joinAll([own, { ...whole, shapes }, mayQuote ? unknownValue('a result that may be an error') : NOTHING]);
    }
    // A pattern's error does not say whether it matched.
    const test = whole.facts?.isMatch === undefined ? whole : NULL;
    return join(own, withFacts(unknownValue('the status of a call'), factsWhen(test, false), factsWhen(test, true)));
  },
  failure: (_machine, receiver, args, call) => withMarks(TRUE, deepMarksOfAll([format(receiver, args, call.named)])),

  locals: (machine) => {
    doubtCaptured(machine);
    return asModule(machine.frame.scope);
  },
  globals: (machine) => asModule(scriptScope(machine)),
  extract: (machine, source, options) => {
    doubtCaptured(machine);
    const { scope } = machine.frame;
    const isCertain = options.length === 0 && source.shapes.length === 1;
    for (const [name, value] of objectsOf(source).flatMap(fieldsOf)) {
      const old = (): Value => read(scope, `$${name}`) ?? NULL;
      machine.heap.set(scope, `$${name}`, isCertain ? whereSet(value, old) : join(old(), value));
    }
    // Under keys that are not known, it may overwrite any variable, and supplies those that are not set.
    const isUnlisted =
      source.marks.length > 0 ||
      source.shapes.some(
        (shape) =>
          shape.kind === 'opaque' || (shape.kind === 'object' && (shape.form === 'library' || read(shape, REST))),
      );
    if (!isUnlisted) return TRUE;
    const others = joinAll([
      opaque(deepMarks(source, 0)),
      ...objectsOf(source).map((object) => read(object, REST) ?? NOTHING),
    ]);
    machine.heap.set(scope, REST, join(read(scope, REST) ?? NOTHING, others));
    const keepsOld = objectsOf(options[0]).some(({ path }) => path === 'EXTR_SKIP');
    for (const [name, value] of keepsOld ? [] : fieldsOf(scope)) {
      const isData =
        name.startsWith('$') &&
        !value.shapes.some((shape) => shape.kind === 'object' && shape.form !== 'list' && shape.form !== 'map');
      if (isData) machine.heap.set(scope, name, join(value, pieceOf(others, name.slice(1))));
    }
    return TRUE;
  },
  combine: (machine, first, others, call) => {
    const sources = [first, ...others.map(usable)];
    if (call.rest || sources.every(({ shapes }) => shapes.every(isPrimitive))) {
      return opaque(deepMarksOfAll([...sources, call.rest ?? NOTHING]));
    }
    const lists = sources.map((source) => (isList(source) ? knownItems(source) : undefined));
    if (lists.every((items) => items !== undefined)) return listValue(machine, lists.flat());
    const items = joinAll(sources.filter(isList).map((source) => elementOf(machine, source)));
    if (sources.every(isList)) return listValue(machine, [], items);
    const map = machine.heap.object('map');
    if (items !== NOTHING) machine.heap.set(map, REST, items);
    for (const source of sources.filter((one) => !isList(one))) {
      // Entries under numbers are numbered anew, and replace nothing.
      for (const [name, item] of objectsOf(source).flatMap(fieldsOf))
        if (NOT_TEXT.test(name)) addContent(machine, map, item);
      copyFields(machine, map, source);
    }
    return shaped(map);
  },

  copy_value: (machine, receiver) => {
    const structs = objectsOf(receiver).filter((object) => object.byValue || object.class);
    if (structs.length === 0) return receiver;
    const others = receiver.shapes.filter((shape) => !structs.some((struct) => struct === shape));
    const copy = copyOf(machine, { ...receiver, shapes: structs }, (inner) => isByValue(machine, inner));
    for (const object of objectsOf(copy)) if (!structs.includes(object)) object.byValue = true;
    return { ...receiver, shapes: [...copy.shapes, ...others] };
  },
  pointer_to: (machine, receiver) => {
    for (const object of objectsOf(receiver)) pointAt(machine, object);
    return receiver;
  },
  as_default: (_machine, receiver) => asSetting(receiver),
  shared: (machine, receiver) => {
    const held = followed(receiver);
    if (!machine.wiring) shareAll(machine, held);
    return join(receiver, held);
  },
  replaced: (machine, receiver, [value = NULL]) => {
    const addresses = { shapes: receiver.shapes.filter(isAddress), marks: NOTHING.marks };
    if (addresses.shapes.length === receiver.shapes.length) storeThrough(machine, addresses, value);
    else storeThrough(machine, addresses, join(followed(addresses), value));
    return addresses.shapes.length === receiver.shapes.length ? receiver : join(value, addresses);
  },
  part: (machine, receiver, [key]) => {
    const name = textOf(key) ?? '';
    const value = readMember(machine, receiver, name);
    if (!receiver.shapes.some(isAddress) || !value.shapes.every(isPrimitive)) return value;
    const cells = objectsOf(usable(receiver)).flatMap((object) =>
      read(object, name) ? machine.heap.cell(object, name) : [],
    );
    return cells.length > 0 ? joinAll(cells.map((cell) => shaped({ kind: 'address', cell }))) : value;
  },
  wrapped: (_machine, { shapes, marks }) => {
    const isFalse = (shape: Shape): boolean => isConstant(shape) && shape.value === false;
    return {
      shapes: shapes.some(isFalse)
        ? [...shapes.filter((shape) => !isFalse(shape) && shape !== OPAQUE), OPAQUE]
        : shapes,
      marks,
    };
  },
  roughly: (machine, receiver, _args, call) =>
    machine.wiring ? receiver : blurred(machine, call.receiver ?? receiver),
  call_own: (machine, receiver, [name, ...args], call) =>
    callHook(machine, call.receiver ?? receiver, textOf(name), args, (rest) => rest),
  from_code: (_machine, receiver, args, call) => {
    return opaque(asCharacters(deepMarksOfAll([receiver, ...args, call.rest ?? NOTHING])));
  },
} satisfies Record<string, Implementation>;

function isVouchedFor({ traits, clears, defence }: Mark): boolean {
  return (traits & TRAIT.number) !== 0 || clears !== 0 || defence !== NO_DEFENCE;
}
