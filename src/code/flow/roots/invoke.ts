import type { Binding } from '../../contract/language.js';
import type { LoadedFile } from '../../index/program.js';
import type { Call } from '../calls/call.js';
import { callClosures } from '../calls/calls.js';
import { callMethod } from '../calls/dispatch.js';
import { runBody } from '../interpreter/statements.js';
import { boundValue } from '../resolution/types.js';
import type { Machine } from '../state/machine.js';
import { deepMarks } from '../values/containers.js';
import { type Closure, opaque, type Value } from '../values/values.js';

export function invoke(
  machine: Machine,
  closure: Closure,
  bindings: readonly Binding[],
  shared: Map<string, Value>,
): Value {
  const written = closure.wraps ?? closure;
  if (written.index === 0) return runScript(machine, written.file);
  const args: Value[] = [];
  const named = new Map<string, Value>();
  let rest: Value | undefined;
  for (const [position, parameter] of written.ir.parameters.entries()) {
    const binding = bindings[position] ?? 'declared';
    const type = typeof binding === 'object' && 'type' in binding && !binding.input ? binding.type : undefined;
    const value = shared.get(type ?? '') ?? boundValue(machine, written, parameter, binding);
    if (type) {
      shared.set(type, value);
      machine.root.models.push(value);
    }
    // A wrapper may add arguments in front, so it passes the handler's own on by name, as a framework would.
    const byName = written !== closure && !type && closure.ir.parameters.some((own) => own.rest === 'fields');
    if (parameter.rest) rest = binding === 'declared' ? rest : opaque(deepMarks(value));
    else if (byName || named.size > 0 || written.ir.parameters.slice(0, position).some((earlier) => earlier.rest))
      named.set(parameter.name, value);
    else args.push(value);
  }
  const call: Call = { ...machine.call(written.ir.name, args), named, rest, isRoot: true };
  // An interface may declare the route that its implementation serves.
  if (closure.ir.abstract && closure.self) return callMethod(machine, closure.self, call);
  return callClosures(machine, [closure], call, true);
}

export function runScript(machine: Machine, file: LoadedFile): Value {
  machine.recorder.ran.add(file.functionId(0));
  return machine.inFrame(file, 0, machine.heap.scope(file), 0, () => runBody(machine));
}
