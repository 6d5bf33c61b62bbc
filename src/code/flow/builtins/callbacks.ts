// Operations that call functions: promises, tasks, and calls made through another value.
import type { Call } from '../calls/call.js';
import { catching, isLibraryFunction } from '../calls/callbacks.js';
import { callMethod, callValue } from '../calls/dispatch.js';
import { mayCallMemberOf, reflect } from '../calls/dynamic.js';
import { listen } from '../calls/listeners.js';
import { includeFile, includeUnknown } from '../calls/templates.js';
import { readIndex, readMember } from '../interpreter/members.js';
import { errorValue } from '../interpreter/statements.js';
import type { Machine } from '../state/machine.js';
import { addContent, elementOf, holdsInput, knownItems, newList, REST } from '../values/containers.js';
import { awaited } from '../values/facts.js';
import {
  type Closure,
  constantValue,
  isNull,
  join,
  joinAll,
  NOTHING,
  NULL,
  objectsOf,
  possibleTexts,
  type Shape,
  shaped,
  textOf,
  unknownValue,
  type Value,
} from '../values/values.js';
import { fieldByName, importByName, methodByName, reflectedFunction } from './reflection.js';
import type { Implementation } from './run.js';

export function isCallable(value: Value | undefined): value is Value {
  const isSink = (shape: Shape): boolean => isLibraryFunction(shape) && shape.symbol?.isCalledSink === true;
  return value?.shapes.some((shape) => shape.kind === 'function' || shape.kind === 'native' || isSink(shape)) ?? false;
}

export function invoke(machine: Machine, callee: Value, args: Value[], receiver?: Value, rest?: Value): Value {
  return callValue(machine, callee, { ...machine.call('', args, receiver), rest });
}

/** Runs a callback that runs once, but at any time from now, and whose throwing does not stop its caller. */
function invokeLater(machine: Machine, callback: Value, run: () => Value, operands: Value[] = []): Value {
  if (machine.wiring) return invokeAtOnce(machine, run);
  const since = machine.heap.checkpoint();
  const result = machine.maybe(() => catching(machine, run));
  for (const shape of callback.shapes) if (shape.kind === 'function') listen(machine, shape, run, { operands, since });
  return result;
}

function invokeAtOnce(machine: Machine, run: () => Value): Value {
  const start = machine.heap.checkpoint();
  const result = catching(machine, run);
  if (!machine.live) machine.heap.undo(start);
  machine.live = true;
  return result;
}

function withFirstArguments(machine: Machine, callee: Value, first: Value[], { named }: Call): Value {
  const run = (call: Call): Value =>
    callValue(machine, callee, {
      ...call,
      args: [...first, ...call.args],
      named: new Map([...named, ...call.named]),
      syntax: undefined,
    });
  return shaped({ kind: 'native', run });
}

/** Where a promise keeps what it was rejected with. A promise that is not rejected is just its value. */
const REJECTED = '\0rejected';

function rejectionOf(promise: Value): Value {
  return joinAll(objectsOf(promise).map((object) => object.cells?.get(REJECTED)?.value ?? NOTHING));
}

export function fulfilmentOf(promise: Value): Value {
  const shapes = promise.shapes.filter((shape) => shape.kind !== 'object' || !shape.cells?.has(REJECTED));
  return promise.facts?.promised ?? (shapes.length > 0 ? { shapes, marks: promise.marks } : NOTHING);
}

function rejectedWith(machine: Machine, reason: Value): Value {
  if (reason === NOTHING) return NOTHING;
  const object = machine.heap.object('instance');
  machine.heap.set(object, REJECTED, reason);
  return shaped(object);
}

function recover(machine: Machine, promise: Value, handler: Value): Value {
  const reason = rejectionOf(promise);
  return machine.maybe(() =>
    invoke(machine, handler, [reason === NOTHING ? errorValue(machine) : join(reason, unknownValue('a caught error'))]),
  );
}

export const CALLBACK_OPERATIONS = {
  identity: (_machine, receiver) => receiver,
  awaited: (_machine, receiver) => awaited(receiver),
  invoke: (machine, receiver, _args, call) =>
    isCallable(receiver) || call.syntax?.callee.kind !== 'member'
      ? callValue(machine, receiver, { ...call, receiver: undefined, syntax: undefined })
      : undefined,
  invoke_later: (machine, receiver, _args, call) => {
    if (!isCallable(receiver)) return undefined;
    const run = (): Value => callValue(machine, receiver, { ...call, receiver: undefined, syntax: undefined });
    const result = invokeLater(machine, receiver, run, call.args);
    return result === NOTHING ? NULL : result;
  },
  partial: (machine, receiver, first, call) =>
    // Start-up has to see the function itself, which may be a handler.
    isCallable(receiver) && !(machine.wiring && receiver.shapes[0]?.kind === 'function')
      ? withFirstArguments(machine, receiver, first, call)
      : undefined,
  unknown: () => undefined,
  reflect: (machine, receiver, args, call) => {
    const holder = call.named.get('on');
    if (holder) reflect(machine, holder, receiver, { args });
    else if (args[0]) reflect(machine, receiver, args[0], { args: [] });
    return undefined;
  },
  method_named: (machine, receiver, [name]) => {
    if (name) reflect(machine, receiver, name, { args: [] });
    return name && methodByName(machine, receiver, name);
  },
  field_named: (machine, _receiver, [name]) => name && fieldByName(machine, name),
  // A library's function stays what it is, for the rules that name it.
  promisified: (machine, receiver) => {
    if (machine.wiring || !receiver.shapes.some(({ kind }) => kind === 'function')) return receiver;
    const run = (call: Call): Value => {
      const outcome = newList(machine, []);
      const take = ({ args: [, value = NULL] }: Call): Value => {
        addContent(machine, outcome, value);
        return NULL;
      };
      invoke(machine, receiver, [...call.args, shaped({ kind: 'native', run: take })], undefined, call.rest);
      return join(elementOf(machine, shaped(outcome)), unknownValue('a promise that is settled elsewhere'));
    };
    return shaped({ kind: 'native', run });
  },
  call: (machine, receiver, [self, ...args], call) =>
    isCallable(receiver) ? invoke(machine, rebound(receiver, self), args, self, call.rest) : undefined,
  apply: (machine, receiver, [self, list]) => {
    if (!isCallable(receiver)) return undefined;
    const items = list ? knownItems(list) : [];
    return invoke(
      machine,
      rebound(receiver, self),
      items ?? [],
      self,
      items || !list ? undefined : elementOf(machine, list),
    );
  },
  bind: (machine, receiver, [self, ...first], call) => {
    // A library's own `bind`, of a form or a statement, takes data.
    const takesData = first.length > 0 || (self !== undefined && holdsInput([self], 0));
    if (!isCallable(receiver)) return takesData ? undefined : receiver;
    const bound = rebound(receiver, self);
    return first.length === 0 ? bound : withFirstArguments(machine, bound, first, call);
  },
  get_member: (machine, receiver, [name, fallback]) => {
    const text = textOf(name);
    if (!name) return undefined;
    if (text === undefined) {
      if (objectsOf(receiver).some((object) => object.class)) mayCallMemberOf(machine, receiver, name);
      const member = reflectedFunction(machine, receiver, name) ?? readIndex(machine, receiver, name);
      return join(member, unknownValue('a member chosen at run time'));
    }
    const member = readMember(machine, receiver, text);
    if (member.shapes.every(isNull) && !fallback) {
      return shaped({
        kind: 'native',
        run: (call) => callMethod(machine, receiver, { ...call, name: text, receiver }),
      });
    }
    return fallback && member.shapes.some((shape) => isNull(shape) || shape.kind === 'opaque')
      ? join(member, fallback)
      : member;
  },
  promise: (machine, executor) => {
    if (!isCallable(executor)) return undefined;
    const outcomes = [newList(machine, []), newList(machine, [])];
    const settle = outcomes.map((outcome) =>
      shaped({
        kind: 'native',
        run(call) {
          addContent(machine, outcome, call.args[0] ?? NULL);
          return NULL;
        },
      }),
    );
    invokeAtOnce(machine, () => invoke(machine, executor, settle));
    const [fulfilled = NOTHING, rejected = NOTHING] = outcomes.map(
      (outcome) => outcome.cells?.get(REST)?.value ?? NOTHING,
    );
    const settled = join(fulfilled, rejectedWith(machine, rejected));
    return settled === NOTHING ? unknownValue('a promise that is settled elsewhere') : settled;
  },
  reject: (machine, reason) => rejectedWith(machine, reason),
  // biome-ignore lint/suspicious/noThenProperty: this table is never awaited
  then: (machine, promise, [callback, handler]) => {
    if (!callback || callback.shapes.every((shape) => shape.kind === 'constant')) return promise;
    const value = fulfilmentOf(promise);
    const onward =
      value === NOTHING ? NOTHING : invokeLater(machine, callback, () => invoke(machine, callback, [value]));
    const result = join(
      onward,
      isCallable(handler) ? recover(machine, promise, handler) : rejectedWith(machine, rejectionOf(promise)),
    );
    return result === NOTHING ? NULL : result;
  },
  catch: (machine, promise, [handler]) =>
    isCallable(handler) ? joinAll([fulfilmentOf(promise), recover(machine, promise, handler), NULL]) : promise,
  exit: (machine) => {
    machine.live = false;
    return NOTHING;
  },
  import: importByName,
  include: (machine, name, [ending]) =>
    includeFile(machine, name) ?? (ending && includeFile(machine, ending)) ?? includeUnknown(machine),
  setting: (machine, receiver, args) => {
    const [key, fallback] = possibleTexts(receiver).length > 0 ? [receiver, ...args] : args;
    const values = possibleTexts(key).flatMap((name) => machine.program.setting(name));
    if (values.length > 0) return joinAll([...values.map(constantValue), unknownValue('a setting')]);
    return fallback && join(fallback, unknownValue('a setting'));
  },
} satisfies Record<string, Implementation>;

function rebound(callee: Value, self: Value | undefined): Value {
  if (!self || self.shapes.every(isNull)) return callee;
  return {
    shapes: callee.shapes.map((shape) => (shape.kind === 'function' ? ({ ...shape, self } satisfies Closure) : shape)),
    marks: callee.marks,
  };
}
