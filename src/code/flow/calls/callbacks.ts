// A library may call any function that it is given: never, once or many times, now or later, and may catch what it throws.

import { sourceName } from '../../ir/builder.js';
import type { FunctionIR } from '../../ir/ir.js';
import { walkStatements } from '../../ir/walk.js';
import { fulfilmentOf } from '../builtins/callbacks.js';
import { cutShort } from '../interpreter/exceptions.js';
import { settle } from '../interpreter/loops.js';
import { errorValue } from '../interpreter/statements.js';
import { libraryObject, likelyTypes } from '../resolution/types.js';
import type { HeapObject } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { deepMarks, elementOf, fieldsOf, isContainer, knownItems } from '../values/containers.js';
import { isInput, joinMarks, type Mark, NO_MARKS, TRAIT, withTraits } from '../values/marks.js';
import {
  addMarks,
  type Closure,
  constantOf,
  join,
  NOTHING,
  objectsOf,
  type Shape,
  shaped,
  unknownValue,
  type Value,
  withMarks,
} from '../values/values.js';
import { argumentsOf, type Call, NO_NAMED, operandsOf } from './call.js';
import { callClosures } from './calls.js';
import { ancestryOf, findMethods, methodClosure } from './classes.js';
import { callValue } from './dispatch.js';
import { listen } from './listeners.js';

/** A parameter of such a name likely gets an error. The name adds that, and only lowers confidence in the rest. */
const ERROR_PARAMETER = /^_?(err|error|ex|exception)$/;
/** Levels of lists and option maps that are searched for callbacks. */
const HELD_DEPTH = 2;

type Callback = Closure | Extract<Shape, { kind: 'native' }>;

/** Runs the callbacks of a call with no model, with `given` for each parameter. Returns the marks of their results. */
export function runCallbacks(machine: Machine, call: Call, given: Value, isOnce = false): readonly Mark[] {
  const isTask = call.name === 'start' || call.receiver?.shapes[0]?.kind === 'function';
  const values = isTask ? operandsOf(call) : argumentsOf(call);
  const callbacks = values.flatMap((value) => callbacksIn(machine, value, 0)).filter((found) => isRun(machine, found));
  for (const value of machine.wiring ? [] : argumentsOf(call)) runHandedSink(machine, call, value, given);
  if (callbacks.length === 0) return NO_MARKS;

  let marks = NO_MARKS;
  const run = (callback: Callback): Value => {
    const returned = callWith(machine, callback, call, given);
    marks = joinMarks(marks, deepMarks(fulfilmentOf(returned), 2));
    return returned;
  };
  if (machine.wiring || machine.root.isFar === 'test') {
    for (const callback of callbacks) machine.maybe(() => run(callback));
    return marks;
  }
  const since = machine.heap.checkpoint();
  const turn = (): void => {
    for (const callback of callbacks) machine.maybe(() => cutShort(machine, () => run(callback)));
  };
  if (isOnce && callbacks.length === 1) turn();
  else settle(machine, turn);
  for (const callback of callbacks)
    if (callback.kind === 'function')
      listen(machine, callback, () => cutShort(machine, () => callWith(machine, callback, call, given)), { since });
  return marks;
}

function isRun({ wiring, handlers }: Machine, callback: Callback): boolean {
  if (callback.kind === 'native') return !wiring;
  return !handlers.has(callback.ir) && (!wiring || callback.file.facts.functions[callback.index]?.registers === true);
}

function callWith(machine: Machine, callback: Callback, { file, at }: Call, given: Value): Value {
  if (callback.kind === 'native') return callback.run(machine.call('', [given]));
  const likely = likelyTypes(callback);
  const doubtful = withTraits(given.marks.filter(isInput), TRAIT.guessed);
  const args = callback.ir.parameters.map(({ name }, position) => {
    const type = likely?.[position];
    if (type) return withMarks(libraryObject(machine, callback.file.rules.symbols.resolve(type)), doubtful);
    if (doubtful.length > 0 && isCalledIn(callback.ir, name))
      return unknownValue(`the parameter ${sourceName(name)}, which is likely a library's function`, TRAIT.lost);
    return ERROR_PARAMETER.test(sourceName(name)) ? addMarks(errorValue(machine), doubtful) : given;
  });
  return callClosures(machine, [callback], { ...machine.call(callback.ir.name, args), file, at });
}

function isCalledIn({ body }: FunctionIR, variable: string): boolean {
  let isCalled = false;
  walkStatements(body, {
    expr(expr) {
      isCalled ||= expr.kind === 'call' && expr.callee.kind === 'name' && expr.callee.name === variable;
    },
  });
  return isCalled;
}

/** Runs `work` for a caller that may pass on what it throws, or swallow it. */
export function catching(machine: Machine, work: () => Value): Value {
  const caught = machine.target();
  machine.frame.nesting++;
  machine.catchers.push(caught);
  const result = work();
  machine.catchers.pop();
  machine.frame.nesting--;
  const finished = machine.live;
  machine.land(caught);
  const outer = machine.catchers.at(-1);
  if (outer && caught.deltas.length > 0) machine.fork(outer, caught.value);
  return finished ? result : NOTHING;
}

function callbacksIn(machine: Machine, value: Value, depth: number): Callback[] {
  return value.shapes.flatMap((shape): Callback[] => {
    if (shape.kind === 'native') return [shape];
    // A table of the project's top-level functions is more often data than a set of callbacks. Each is analysed alone.
    if (shape.kind === 'function' && depth > 0 && !shape.scope.parent && !shape.self) return escaped(machine, [shape]);
    if (shape.kind === 'function') return [shape];
    if (shape.kind !== 'object' || machine.heap.isShared(shape)) return [];
    if (shape.form === 'library') return methodOfBuilder(machine, shape);
    if (shape.class) return methodsCalledBack(machine, shape);
    // Options such as `{ success(data) {…} }` hold callbacks too.
    const held = isContainer(shape) && depth < HELD_DEPTH ? fieldsOf(shape) : [];
    return held.flatMap(([, field]) => callbacksIn(machine, field, depth + 1));
  });
}

/** In `items.forEach(text::append)`, the callback is a library's method that adds to its own object. */
function methodOfBuilder(machine: Machine, method: HeapObject): Callback[] {
  const { parent, symbol } = method;
  if (!parent || !symbol?.rules.passes.some(({ into }) => into) || !isLibraryFunction(method)) return [];
  const run = (call: Call): Value => callValue(machine, shaped(method), call);
  return [{ kind: 'native', run }];
}

/** A task or a listener is a callback in the shape of an object. */
function methodsCalledBack(machine: Machine, object: HeapObject): Closure[] {
  const made = object.class;
  if (!made || object.open) return [];
  const self = shaped(object);
  const own = made.parts.flatMap((part) =>
    part.ir.methods.map((index) => methodClosure(part, index, made, self)).filter(({ ir }) => !ir.role && !ir.abstract),
  );
  if (made.parts.some(({ scope }) => scope.parent)) return own;
  const tasks = ['run', 'call'].flatMap((name) => findMethods(machine, made, name, self));
  if (ancestryOf(machine, made).library.length > 0) escaped(machine, own);
  return tasks.filter(({ ir }) => ir.parameters.length === 0);
}

/** These functions have a caller that is not seen. */
function escaped({ recorder, wiring }: Machine, closures: readonly Closure[]): [] {
  for (const { file, index } of wiring ? [] : closures) recorder.handedOver.add(file.functionId(index));
  return [];
}

/** A library's function itself, such as `os.system` or `cursor.execute`, and not what a call of it gave. */
export function isLibraryFunction(shape: Shape): shape is HeapObject {
  if (shape.kind !== 'object' || !shape.symbol || shape.made) return false;
  return shape.path !== undefined || shape.parent?.memo?.get(shape.symbol.lastName) === shape;
}

/**
 * A sink that is handed over as a value gets the arguments that follow it, as with `submit(os.system, line)`, or those
 * under `args`. With neither, it gets whatever the library has.
 */
function runHandedSink(machine: Machine, call: Call, value: Value, given: Value): void {
  const sinks = value.shapes.filter(isLibraryFunction).filter(({ symbol }) => symbol?.isCalledSink);
  if (sinks.length === 0) return;
  const position = call.args.indexOf(value);
  const following = position < 0 ? [] : call.args.slice(position + 1);
  // A delay or a priority often stands between the function and its arguments.
  const first = following.findIndex((argument) => typeof constantOf(argument) !== 'number');
  const packed = call.named.get('args');
  const listed = packed ? (knownItems(packed) ?? [elementOf(machine, packed)]) : following.slice(first);
  const options = objectsOf(call.named.get('kwargs')).flatMap(fieldsOf);
  const named = new Map(
    [...call.named, ...options].filter(([name, given]) => !/^(kw)?args$/.test(name) && given !== value),
  );
  const unknown = unknownValue(`${call.name}, which calls it`);
  const args = (packed || first >= 0) && listed.length > 0 ? listed : [given];
  machine.maybe(() =>
    callValue(
      machine,
      { shapes: sinks, marks: NO_MARKS },
      {
        ...machine.call(
          sinks[0]?.symbol?.lastName ?? '',
          args.map((argument, index) =>
            index === 0 && argument.marks.length === 0 ? join(argument, unknown) : argument,
          ),
        ),
        named: named.size > 0 ? named : NO_NAMED,
        rest: call.rest,
      },
    ),
  );
}
