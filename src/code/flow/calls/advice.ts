// Code that runs around a method because of an annotation on it: an aspect's advice, or a decorator of the project's.

import { ADVICE } from '../../contract/language.js';
import type { Annotation } from '../../ir/ir.js';
import { lastName } from '../../ir/walk.js';
import { readMember } from '../interpreter/members.js';
import { evaluateIn } from '../resolution/names.js';
import { closureAt } from '../roots/alone.js';
import type { Machine } from '../state/machine.js';
import { carriesInput } from '../state/reach.js';
import { elementOf, knownItems, listValue } from '../values/containers.js';
import {
  type Closure,
  constantValue,
  join,
  NOTHING,
  NULL,
  objectsOf,
  shaped,
  unknownValue,
  type Value,
} from '../values/values.js';
import { argumentsOf, type Call } from './call.js';
import { callClosures } from './calls.js';
import { callValue } from './dispatch.js';

type Proceed = (call: Call) => Value;

/** Runs the method inside whatever its annotations put around it. Only input makes that worth the steps. */
export function callAdvised(machine: Machine, closure: Closure, call: Call, run: Proceed): Value {
  const { owner, ir, file } = closure;
  if (!owner || !ir.annotations || ir.role || machine.wiring || !argumentsOf(call).some(carriesInput)) return run(call);
  const wrappers = file.language.semantics.runsModules
    ? decoratorsOf(machine, closure)
    : adviceOf(machine, closure, call);
  if (wrappers.length === 0) return run(call);
  let hasRun = false;
  const innermost: Proceed = (inner) => {
    hasRun = true;
    return run({ ...inner, file: call.file, at: call.at });
  };
  const wrapped = wrappers.reduceRight<Proceed>(
    (proceed, wrapper): Proceed =>
      (outer) =>
        wrapper(outer, proceed),
    innermost,
  );
  // The wrapper may call the method in a way that was not followed.
  return machine.branch([true, false], (isFirst) => {
    if (isFirst) return wrapped(call);
    machine.live = !hasRun;
    return hasRun ? NOTHING : run(call);
  });
}

type Wrapper = (call: Call, proceed: Proceed) => Value;

const native = (run: Proceed): Value => shaped({ kind: 'native', run });

function adviceOf(machine: Machine, closure: Closure, call: Call): Wrapper[] {
  const { frame, program } = machine;
  // A proxy sees only calls from outside, on an object that its container made.
  const isInside = frame.depth > 0 && frame.file === closure.file && frame.ir.owner === closure.ir.owner;
  if (isInside || !objectsOf(closure.self ?? call.receiver).some(({ open }) => open)) return [];
  return (closure.ir.annotations ?? []).flatMap(({ target }) => {
    const name = `${ADVICE}.${lastName(target)}`;
    return program.filesDefining(name, closure.file).flatMap((file) => {
      program.use(file);
      // Advice that never asks for the arguments cannot change them.
      if (!file.facts.functions.some(({ callees }) => callees?.includes('getArgs'))) return [];
      return file.definitionsOf(name).flatMap(({ value }) => {
        const advice = value.kind === 'constant' ? closureAt(machine, file, Number(value.value)) : undefined;
        return advice ? [(given: Call, proceed: Proceed) => runAdvice(machine, advice, given, proceed)] : [];
      });
    });
  });
}

function runAdvice(machine: Machine, advice: Closure, call: Call, proceed: Proceed): Value {
  const { heap, root } = machine;
  const outer = root.advice;
  const joinPoint = heap.object('instance');
  joinPoint.open = true;
  heap.set(
    joinPoint,
    'getArgs',
    native(() => listValue(machine, call.args)),
  );
  const resume = ({ args: [given] }: Call): Value => {
    root.advice = outer;
    const args = given
      ? (knownItems(given) ?? call.args.map((own) => join(own, elementOf(machine, given))))
      : call.args;
    return proceed({ ...call, args });
  };
  heap.set(joinPoint, 'proceed', native(resume));
  const args = advice.ir.parameters.map(({ type, name }) =>
    type && lastName(type).endsWith('JoinPoint') ? shaped(joinPoint) : unknownValue(name),
  );
  root.advice = root.lastAdvice = advice.ir;
  const result = callClosures(machine, [advice], machine.call(advice.ir.name, args), true);
  root.advice = outer;
  const isAround = advice.ir.annotations?.some(({ target }) => lastName(target) === 'Around');
  return isAround || !machine.live ? result : proceed(call);
}

function decoratorsOf(machine: Machine, closure: Closure): Wrapper[] {
  return (closure.ir.annotations ?? []).flatMap((annotation): Wrapper[] => {
    const target = evaluateIn(machine, closure.scope, annotation.target);
    const isOwn = target.shapes.length === 1 && target.shapes[0]?.kind === 'function';
    return isOwn ? [(call, proceed) => runDecorator(machine, closure, target, annotation, call, proceed)] : [];
  });
}

function runDecorator(
  machine: Machine,
  closure: Closure,
  target: Value,
  { args }: Annotation,
  call: Call,
  proceed: Proceed,
): Value {
  const self = closure.self ?? call.receiver ?? NULL;
  const apply = (callee: Value, given: Value[]): Value => {
    const closures = callee.shapes.filter((shape) => shape.kind === 'function');
    return closures.length > 0 ? callClosures(machine, closures, machine.call('', given), true) : NOTHING;
  };
  const [written] = target.shapes as [Closure];
  const isFactory = args.length > 0 || written.ir.parameters.every((parameter) => parameter.default);
  const options = args.map(({ value }) => evaluateIn(machine, closure.scope, value));
  const decorator = isFactory ? apply(target, options) : target;
  if (!machine.live) return NOTHING;
  if (!closure.file.language.semantics.prototypes) {
    const own = closure.ir.explicitThis && !closure.ir.static ? [self] : [];
    const wrapper = apply(decorator, [
      native((inner) => proceed({ ...inner, receiver: self, args: inner.args.slice(own.length) })),
    ]);
    return machine.live
      ? callValue(machine, wrapper, { ...call, receiver: undefined, args: [...own, ...call.args] })
      : NOTHING;
  }
  const descriptor = machine.heap.object('map');
  machine.heap.set(
    descriptor,
    'value',
    native((inner) => proceed({ ...inner, receiver: self })),
  );
  const returned = apply(decorator, [unknownValue('a prototype'), constantValue(closure.ir.name), shaped(descriptor)]);
  const holder = objectsOf(returned).length > 0 ? returned : shaped(descriptor);
  return machine.live ? callValue(machine, readMember(machine, holder, 'value'), { ...call, receiver: self }) : NOTHING;
}
