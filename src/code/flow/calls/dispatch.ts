// From a call in the code to what it calls: the project's function, a built-in operation, a library, or nothing known.

import { EXTENSIONS } from '../../contract/language.js';
import type { CallExpr, Expr } from '../../ir/ir.js';
import { lastName } from '../../ir/walk.js';
import { MAX_CALL_TARGETS } from '../../limits.js';
import { reflectedMethod } from '../builtins/reflection.js';
import { runFunction, runMethod } from '../builtins/run.js';
import { evaluate } from '../interpreter/expressions.js';
import { orNull, ownMember, prototypeOf, readIndex, readMember, usable } from '../interpreter/members.js';
import { exactAtStartUp } from '../interpreter/start-up-texts.js';
import { callInherited, callLibrary, callUnknown } from '../libraries/library.js';
import { globalValue, symbolValue } from '../resolution/names.js';
import { applyType, typeIn } from '../resolution/types.js';
import { noteCheck } from '../sinks/possible-defences.js';
import { doubtReplaced } from '../sinks/receivers.js';
import { STORES } from '../state/effects.js';
import { type HeapObject, read } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { unlessReplaced } from '../state/shared-state.js';
import { listValue } from '../values/containers.js';
import { isInput } from '../values/marks.js';
import { changingText } from '../values/shared-text.js';
import {
  addMarks,
  type Closure,
  constantValue,
  isPrimitive,
  isText,
  join,
  NOTHING,
  NULL,
  objectsOf,
  opaque,
  type ProjectClass,
  type Shape,
  shaped,
  textOf,
  unknownValue,
  type Value,
  withMarks,
} from '../values/values.js';
import { writeMember } from '../values/writes.js';
import { evaluateArguments } from './arguments.js';
import { type Call, unknownResult } from './call.js';
import { isLibraryFunction } from './callbacks.js';
import { callClosures } from './calls.js';
import {
  ancestryOf,
  CONSTRUCTOR,
  construct,
  findField,
  findMethods,
  findSignature,
  overriding,
  standInFor,
} from './classes.js';
import { mayCallMemberOf } from './dynamic.js';
import { callOfModel } from './guesses.js';
import { callHook, hasHook } from './hooks.js';

export function evaluateCall(machine: Machine, expr: CallExpr): Value {
  const { callee, at } = expr;
  const { frame } = machine;
  frame.at = at;
  const isMethod = (callee.kind === 'member' || callee.kind === 'index') && expr.mode !== 'decorate';
  const first = evaluate(machine, isMethod ? callee.object : callee);
  const key = isMethod && callee.kind === 'index' ? evaluate(machine, callee.index) : undefined;
  const { args, named, rest } = evaluateArguments(machine, expr.args);
  if (!machine.live) return NOTHING;
  frame.at = at;
  const name = textOf(key) ?? lastName(callee);
  const call: Call = {
    name,
    receiver: isMethod ? first : undefined,
    args,
    named,
    rest,
    file: frame.file.path,
    at,
    syntax: expr,
  };
  if (frame.file.sitesAt(at)) machine.recorder.visited.add(`${call.file}:${at}`);

  if (callee.kind === 'super' || (isMethod && callee.object.kind === 'super')) return callSuper(machine, callee, call);
  if (expr.mode === 'decorate') return decorate(machine, first, call);
  machine.observer.onCall(machine, call, first);
  doubtReplaced(machine, call);
  if (machine.root.advice && isMethod && STORES.test(name)) noteCheck(machine, [first], machine.root.advice);
  if (key && textOf(key) === undefined) {
    mayCallMemberOf(machine, first, key);
    const chosen = key.marks.some(isInput) ? reflectedMethod(machine, first, key) : undefined;
    return callValue(machine, join(readIndex(machine, first, key), chosen ?? NOTHING), call);
  }
  if (!isMethod && first.marks.some(isInput)) mayCallMemberOf(machine, opaque(first.marks), first);
  if (!isMethod) return callValue(machine, first, call);
  const exact = machine.wiring && exactAtStartUp(machine, first, call);
  if (exact) return exact;
  const extension = frame.file.language.semantics.extensionMethods && findExtension(machine, first, name);
  if (!extension)
    return orNull(
      machine,
      first,
      changingText(machine, callee.object, call, unlessReplaced(first, callMethod(machine, first, call))),
    );
  return callValue(machine, extension, { ...call, receiver: undefined, args: [first, ...args], syntax: undefined });
}

/** The receiver's own methods win, and so do those that rules describe. */
function findExtension(machine: Machine, receiver: Value, name: string): Value | undefined {
  const extension = globalValue(machine, `${EXTENSIONS}.${name}`, machine.frame.file);
  const hasOwn = (shape: Shape): boolean => {
    if (shape.kind !== 'object') return shape.kind === 'class';
    return shape.class
      ? findSignature(machine, shape.class, name) !== undefined
      : Boolean(shape.symbol?.member(name).known);
  };
  return extension && !receiver.shapes.some(hasOwn) ? extension : undefined;
}

/** One alternative for each thing that the value may be. Text and other plain values are taken together. */
function alternativesOf(holder: Value): Value[] {
  const value = usable(holder);
  if (value.shapes.length <= 1) return [value];
  const plain = value.shapes.filter(isPrimitive);
  const others = value.shapes.filter((shape) => !isPrimitive(shape)).map((shape) => shaped(shape, value.marks));
  return plain.length > 0 ? [{ shapes: plain, marks: value.marks }, ...others] : others;
}

export function callValue(machine: Machine, callee: Value, call: Call): Value {
  return unlessReplaced(callee, callAnyOf(machine, callee, call));
}

function callAnyOf(machine: Machine, callee: Value, call: Call): Value {
  const { shapes } = callee;
  if (shapes.length > 0 && shapes.every((shape) => shape.kind === 'function'))
    return callFunctions(machine, shapes, call);
  return machine.branch(alternativesOf(callee), (target) => {
    const [shape] = target.shapes;
    switch (shape?.kind) {
      case 'function':
        return callFunctions(machine, [shape], call);
      case 'class':
        return construct(machine, shape, call);
      case 'native':
        return shape.run(call);
      case 'object':
        return callObject(machine, shape, target, call);
      default: {
        // PHP calls a function by its name in a variable.
        const name = machine.frame.file.language.semantics.caseInsensitive ? textOf(target) : undefined;
        if (name)
          return callValue(machine, symbolValue(machine, name.toLowerCase(), machine.frame.file), { ...call, name });
        return callUnknown(machine, { ...call, receiver: call.receiver ?? target });
      }
    }
  });
}

function callFunctions(machine: Machine, closures: readonly Closure[], call: Call): Value {
  const [first] = closures as [Closure];
  // A bare name in a class is a method of `this`, which a subclass may override.
  const [self] = first.self?.shapes ?? [];
  if (
    first.self &&
    self?.kind === 'object' &&
    self.open &&
    !call.receiver &&
    call.syntax?.callee.kind === 'name' &&
    first.ir.name === call.name
  ) {
    return callMethod(machine, first.self, call);
  }
  if (call.syntax?.mode !== 'new') return callClosures(machine, closures, call);
  const object = machine.heap.object('instance');
  object.prototype = prototypeOf(machine, first);
  const result = callClosures(machine, closures, { ...call, receiver: shaped(object) });
  // A constructor that returns an object gives that one instead.
  const returned = objectsOf(result);
  return join(
    { shapes: returned, marks: returned.length > 0 ? result.marks : NULL.marks },
    returned.length < result.shapes.length ? shaped(object) : NOTHING,
  );
}

function callObject(machine: Machine, object: HeapObject, callee: Value, call: Call): Value {
  if (object.symbol) {
    // What a library made of one function, such as a debounced or cached version of it, still calls that function.
    const wrapped = object.made?.args.filter((argument) => argument.shapes[0]?.kind === 'function') ?? [];
    // Given just one function itself, it is a decorator that was made with a callback.
    const decorates = call.args.length === 1 && call.args[0]?.shapes[0]?.kind === 'function' && machine.wiring;
    if (wrapped.length === 1 && !decorates && !object.symbol.described) {
      const result = callValue(machine, wrapped[0] as Value, call);
      return machine.wiring || !machine.live ? result : addMarks(result, [unknownResult(object.symbol.name, call)]);
    }
    return callLibrary(machine, object.symbol, object, {
      ...call,
      receiver: call.receiver ?? (object.path === undefined ? holderOf(object, callee) : undefined),
    });
  }
  const operators = object.class
    ? ['__call__', '__invoke', 'call'].flatMap((name) =>
        findMethods(machine, object.class as ProjectClass, name, callee),
      )
    : [];
  return operators.length > 0
    ? callClosures(machine, operators, call)
    : callUnknown(machine, { ...call, receiver: callee });
}

/** A builder's method that was passed as a value still adds to its builder. */
function holderOf(method: HeapObject, callee: Value): Value {
  const adds = method.symbol?.rules.passes.some(({ into }) => into) && isLibraryFunction(method);
  return adds && method.parent ? shaped(method.parent, callee.marks) : callee;
}

export function callMethod(machine: Machine, holder: Value, given: Call): Value {
  return machine.branch(alternativesOf(holder), (receiver) => {
    const call = receiver === given.receiver ? given : { ...given, receiver };
    const [shape] = receiver.shapes;
    if (!shape) return NOTHING;
    if (isPrimitive(shape)) return callPlain(machine, receiver, call);
    if (shape.kind === 'object' && machine.frame.file.language.semantics.uniformAccess) {
      if (shape.form === 'map') return callMissing(machine, shape, receiver, undefined, call);
      if (call.args.length + call.named.size === 0 && read(shape, call.name))
        return readMember(machine, receiver, call.name);
    }
    if (shape.kind === 'object' && shape.class && shape.open && !read(shape, call.name)) {
      const result = callOnAnySubclass(machine, shape.class, receiver, call);
      if (result) return result;
    }
    const member = ownMember(machine, shape, call.name, receiver);
    if (member?.shapes.some((found) => !isPrimitive(found))) {
      const methods = methodsBesideField(machine, shape, member, receiver, call.name);
      return methods ? callClosures(machine, methods, call) : callValue(machine, member, call);
    }
    const methods = member && methodsBesideField(machine, shape, member, receiver, call.name);
    return methods ? callClosures(machine, methods, call) : callMissing(machine, shape, receiver, member, call);
  });
}

/** In Java and PHP, a field and a method may share a name. */
function methodsBesideField(
  machine: Machine,
  shape: Shape,
  member: Value,
  self: Value,
  name: string,
): Closure[] | undefined {
  const made = shape.kind === 'object' ? shape.class : shape.kind === 'class' ? shape : undefined;
  if (!made || member.shapes.some((found) => found.kind === 'function')) return undefined;
  const methods = findMethods(machine, made, name, self).filter(({ ir }) => ir.role !== 'getter');
  return methods.length > 0 ? methods : undefined;
}

function callMissing(machine: Machine, shape: Shape, receiver: Value, member: Value | undefined, call: Call): Value {
  if (shape.kind === 'object' && shape.symbol) {
    const indirect = callThroughMethod(machine, shape, call);
    if (indirect) return indirect;
    const named =
      shape.path === undefined || machine.frame.file.language.semantics.runsModules
        ? undefined
        : readMember(machine, receiver, call.name);
    if (named && !named.shapes.some((found) => found.kind === 'object' && found.symbol))
      return callValue(machine, named, call);
    const method = shape.symbol.member(call.name);
    return (method.known ? undefined : callOfModel(machine, call)) ?? callLibrary(machine, method, shape, call);
  }
  const made = shape.kind === 'object' ? shape.class : shape.kind === 'class' ? shape : undefined;
  if (!made)
    return (
      runMethod(machine, shape, call) ??
      callUnknown(machine, call, !member && shape.kind === 'object' && shape.form === 'list')
    );
  const accessed = shape.kind === 'object' ? accessField(machine, made, receiver, call) : undefined;
  if (accessed) return accessed;
  let supplied = NOTHING;
  const hook = machine.frame.file.language.semantics.hooks?.callMissing;
  if (hasHook(machine, shape, hook) && machine.frame.ir.name !== hook && call.syntax) {
    const given = machine.frame.file.language.semantics.uniformAccess
      ? call.args
      : [listValue(machine, call.args, call.rest)];
    const run = (): Value => callHook(machine, receiver, hook, [constantValue(call.name), ...given], () => NOTHING);
    supplied = machine.maybe(run);
  }
  const { library } = ancestryOf(machine, made);
  const isStaticOfLibrary = shape.kind === 'class' && library.some((base) => base.member(call.name).known);
  const result = join(
    (isStaticOfLibrary ? undefined : runMethod(machine, shape, call)) ??
      (library.length > 0 ? callInherited(machine, receiver, library, call.name, call) : callUnknown(machine, call)),
    supplied,
  );
  const signature = findSignature(machine, made, call.name);
  return signature?.ir.returnType
    ? applyType(machine, typeIn(machine, signature, signature.ir.returnType), result)
    : result;
}

/** `exec.call(null, line)` calls `exec`. */
function callThroughMethod(machine: Machine, callee: HeapObject, call: Call): Value | undefined {
  if (!callee.symbol?.isCalledSink || !isLibraryFunction(callee) || callee.symbol.member(call.name).known)
    return undefined;
  const rule = machine.rules.method(call.name, ['function', 'any']);
  const isCall = rule?.method?.includes(call.name) && ['call', 'apply', 'bind', 'invoke'].includes(rule.does);
  return rule && isCall ? runFunction(machine, rule, call, true) : undefined;
}

/** Accessors that a code generator or a record supplies: `getName()`, `setName(x)` and `name()`. */
function accessField(machine: Machine, made: ProjectClass, receiver: Value, call: Call): Value | undefined {
  const [, verb = '', rest = call.name] = /^(get|is|set)([A-Z].*)/.exec(call.name) ?? [];
  const name = verb ? rest.charAt(0).toLowerCase() + rest.slice(1) : rest;
  if (!findField(machine, made, name) || findSignature(machine, made, call.name)) return undefined;
  if (call.args.length === 0) return readMember(machine, receiver, name);
  writeMember(machine, receiver, name, call.args[0] as Value);
  return receiver;
}

/** An object that we did not see made may be of any class below its declared one. */
function callOnAnySubclass(machine: Machine, made: ProjectClass, receiver: Value, call: Call): Value | undefined {
  const subclasses = overriding(machine, made, call.name);
  if (subclasses === 'too many') return callUnknown(machine, call, true);
  if (subclasses.length === 0) return undefined;
  const own = findMethods(machine, made, call.name, receiver);
  if (subclasses.length + own.length > MAX_CALL_TARGETS) return callUnknown(machine, call, true);
  const others = subclasses.flatMap((subclass) =>
    findMethods(machine, subclass, call.name, withMarks(standInFor(machine, subclass), receiver.marks)),
  );
  return own.length + others.length > 0 ? callClosures(machine, [...own, ...others], call) : undefined;
}

/** A method of text, or of a value whose type is not known. */
function callPlain(machine: Machine, receiver: Value, call: Call): Value {
  if (!receiver.shapes.every(isText)) return callUnknown(machine, call);
  return runMethod(machine, receiver.shapes[0] as Shape, call) ?? callUnknown(machine, call, true);
}

export function superOf(machine: Machine): { self: Value; owner: ProjectClass | undefined } {
  for (let scope = machine.frame.scope; scope.parent; scope = scope.parent) {
    if (scope.owner) return { self: read(scope, 'this') ?? shaped(scope.owner), owner: scope.owner };
  }
  return { self: unknownValue('the parent class'), owner: undefined };
}

function callSuper(machine: Machine, callee: Expr, call: Call): Value {
  const { self, owner } = superOf(machine);
  if (!owner) return callUnknown(machine, call);
  const [object] = objectsOf(self);
  const actual = object?.class && ancestryOf(machine, object.class).classes.includes(owner) ? object.class : owner;
  const name = callee.kind === 'super' ? undefined : call.name;
  const methods = findMethods(machine, actual, name ?? CONSTRUCTOR, self, owner);
  if (methods.length > 0) return callClosures(machine, methods, call);
  return callInherited(machine, self, ancestryOf(machine, actual).library, name, { ...call, receiver: self });
}

function decorate(machine: Machine, decorator: Value, call: Call): Value {
  const target = call.args[0] ?? NULL;
  const [shape] = decorator.shapes;
  if (shape?.kind === 'object' && shape.symbol) {
    const holder = shape.parent && shaped(shape.parent);
    // A decorator of an object, such as `@bot.command`, hands the function to that object to call.
    const [handed] = shape.parent && shape.parent.path === undefined ? target.shapes : [];
    if (handed?.kind === 'function') machine.recorder.cut.add(handed.file.functionId(handed.index));
    machine.wiring?.(
      shape.made ? shape.madeBy : shape.symbol,
      shape.made ?? { ...call, name: shape.symbol.lastName, receiver: holder, args: [] },
      target,
    );
    return target;
  }
  if (!shape || isPrimitive(shape)) {
    machine.wiring?.(undefined, { ...call, args: [] }, target);
    return target;
  }
  const [original] = target.shapes;
  const result = callValue(machine, decorator, call);
  const shapes = result.shapes.flatMap((made): Shape[] => {
    if (made.kind === 'class' || made === original) return [made];
    if (made.kind !== 'function') return [];
    return [
      original?.kind === 'function' && made.ir !== original.ir ? { ...made, wraps: original.wraps ?? original } : made,
    ];
  });
  return shapes.length > 0 ? { shapes, marks: result.marks } : target;
}
