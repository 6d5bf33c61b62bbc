import type { Binding } from '../../../contract/language.js';
import type { Value } from '../../../flow/values/values.js';
import type { Parameter } from '../../../ir/ir.js';
import type { Wiring } from '../../../wiring/framework.js';
import { dotted } from '../names.js';

/** What PHP would call: a closure, `'name'`, `'Class::method'`, `[$object, 'method']` or a class with `__invoke`. */
export function callableIn(value: Value | undefined, wiring: Wiring): Value | undefined {
  if (wiring.functionOf(value)) return value;
  const text = wiring.text(value);
  const [owner, name] = wiring.items(value) ?? [value];
  const [global = '', written] = dotted(text ?? wiring.text(owner) ?? '').split(/::|@|:/);
  const target = global ? wiring.global(global) : owner;
  if (wiring.functionOf(target)) return target;
  const method = wiring.member(target, written ?? wiring.text(name)?.toLowerCase() ?? '__invoke');
  return wiring.functionOf(method) ? method : undefined;
}

/** A parameter with a class for its type is injected. Any other is filled from the request. */
export function scalarsAreInput(parameters: Parameter[]): Binding[] {
  return parameters.map(({ type }) => (type ? 'declared' : 'input'));
}
