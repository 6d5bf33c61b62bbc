import type { Operation } from '../../ir/operations.js';
import type { BuiltinRule } from '../../rules/schema.js';
import type { Call } from '../calls/call.js';
import { asText } from '../calls/hooks.js';
import { doubtGuardsOfPositions } from '../interpreter/guards.js';
import { kindsOf, usable } from '../interpreter/members.js';
import { builtHere } from '../sinks/placement.js';
import type { Machine } from '../state/machine.js';
import { oneOf } from '../values/identity.js';
import { advances } from '../values/keys.js';
import { constantsOf, isNull, join, NULL, objectsOf, type Shape, SOME_CONSTANT, type Value } from '../values/values.js';
import { CALLBACK_OPERATIONS } from './callbacks.js';
import { CHANGING_OPERATIONS } from './changes.js';
import { CONTAINER_OPERATIONS } from './containers.js';
import { blurred, isExact, withHiddenInput } from './exactness.js';
import { ITERATION_OPERATIONS } from './iteration.js';
import { TEST_OPERATIONS } from './predicates.js';
import { REPLACING_OPERATIONS } from './replacing.js';
import { TEXT_OPERATIONS } from './text.js';
import { VARIABLE_OPERATIONS } from './variables.js';

/** Gives nothing where it does not apply to the receiver. The call is then treated as any unknown one. */
export type Implementation = (machine: Machine, receiver: Value, args: Value[], call: Call) => Value | undefined;

/** These take more lists after the arguments that a rule's `order` names. */
const ITERATIONS = new Set<Operation>(['map', 'each']);
const JOINS_TEXT = new Set<Operation>(['concat', 'format', 'join']);
const MOVES_ITEMS = new Set<Operation>([
  'shift',
  'unshift',
  'insert',
  'pop',
  'take',
  'remove',
  'discard',
  'shuffle',
  'mix',
]);

/** Ruby's block changes what most methods do. These call it, or pass it on. */
const TAKES_BLOCK = new Set<Operation>(['new_list', 'mixed', 'some_items', 'element', 'shuffle', 'mix', 'invoke']);
const KEEPS_ADDRESS = new Set<Operation>([
  'identity',
  'awaited',
  'wrapped',
  'shared',
  'replaced',
  'part',
  'copy_value',
]);

let operations: Record<Operation, Implementation> | undefined;

export function runOperation(machine: Machine, operation: Operation, call: Call): Value | undefined {
  // Put together on first use, because these modules import each other.
  operations ??= {
    ...CONTAINER_OPERATIONS,
    ...CHANGING_OPERATIONS,
    ...CALLBACK_OPERATIONS,
    ...ITERATION_OPERATIONS,
    ...TEXT_OPERATIONS,
    ...REPLACING_OPERATIONS,
    ...TEST_OPERATIONS,
    ...VARIABLE_OPERATIONS,
  };
  const given = call.receiver ?? NULL;
  if (!TAKES_BLOCK.has(operation) && call.named.has('&')) return undefined;
  let receiver = KEEPS_ADDRESS.has(operation) ? given : usable(given);
  // A null among constants may stand for an empty text, as a key that Go's or PHP's map lacks gives.
  const hasLostNull = given.shapes.some(isNull) && !receiver.shapes.some(isNull);
  if (hasLostNull && !machine.wiring && constantsOf(receiver)) receiver = join(receiver, SOME_CONSTANT);
  if (operation === 'to_text') receiver = asText(machine, receiver);
  const args = operation === 'append' ? call.args.map((piece) => builtHere(machine, piece)) : call.args;
  const computed = operations[operation](machine, receiver, args, call);
  if (MOVES_ITEMS.has(operation)) doubtGuardsOfPositions(machine, receiver);
  const read = computed && advances(call.name) ? oneOf(computed) : computed;
  const made = read && withHiddenInput(machine, operation, receiver, call, read);
  const parts = operation === 'join' || args.length === 0 ? [] : [receiver, ...args];
  const result = made && JOINS_TEXT.has(operation) ? builtHere(machine, made, parts) : made;
  return result && !isExact(operation, receiver, call) && !machine.wiring ? blurred(machine, result) : result;
}

/** A built-in method, chosen by its name and by the kind of its receiver. */
export function runMethod(machine: Machine, shape: Shape, call: Call): Value | undefined {
  const rule = machine.rules.method(call.name, kindsOf(shape), false, countOf(call));
  return rule && runFunction(machine, rule, call, true);
}

/** A function's first argument becomes the receiver. */
export function runFunction(machine: Machine, rule: BuiltinRule, call: Call, hasReceiver: boolean): Value | undefined {
  const result = runInOrder(machine, rule, call, hasReceiver);
  if (!result || !rule.gives || !machine.live) return result;
  if (rule.gives === 'roughly') return machine.wiring ? result : blurred(machine, result);
  // A library's own method of this name may give its receiver, as a builder's does.
  return objectsOf(result).some((object) => object.form === 'library' && call.receiver?.shapes.includes(object))
    ? result
    : SOME_CONSTANT;
}

export function countOf({ args, named, rest }: Call): number {
  return rest ? Number.POSITIVE_INFINITY : args.length + named.size;
}

function runInOrder(machine: Machine, rule: BuiltinRule, call: Call, hasReceiver: boolean): Value | undefined {
  const { order } = rule;
  const further = order && ITERATIONS.has(rule.does) ? call.args.slice(Math.max(...order) + 1) : [];
  const args = order ? [...order.flatMap((position) => call.args[position] ?? []), ...further] : call.args;
  if (hasReceiver) return runOperation(machine, rule.does, args === call.args ? call : { ...call, args });
  return runOperation(machine, rule.does, { ...call, receiver: args[0] ?? call.rest, args: args.slice(1) });
}
