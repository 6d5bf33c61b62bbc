// Calls that give their result through an argument.
import type { CallExpr } from '../../ir/ir.js';
import { lastName } from '../../ir/walk.js';
import { heldIn, setVariable } from './expressions.js';
import type { Term } from './terms.js';
import type { Visit } from './visit.js';

/** `First(&user)` and `TryGetValue(key, out var token)` put their result into an argument. */
export function fillArguments(visit: Visit, { args, callee }: CallExpr, result: Term): void {
  const fills = result.failure || /^(?:Decode|Unmarshal|(?:Should|Must)?Bind|BodyParser|Scan)/.test(lastName(callee));
  if (
    !args.some(({ value, byReference }) => byReference || value.kind === 'address' || (value.kind === 'name' && fills))
  )
    return;
  const filled =
    result.role === 'request'
      ? { input: '' }
      : {
          ...result,
          made: undefined,
          path: undefined,
          constant: undefined,
          items: undefined,
          truth: result.role ? result.truth : undefined,
        };
  for (const { value, byReference } of args) {
    const target = value.kind === 'address' ? value.target : value;
    const holder =
      value.kind === 'address' && target.kind === 'member' && target.object.kind === 'name'
        ? target.object.name
        : undefined;
    // Once a library has filled one field of a struct, none of them is known to be zero.
    const struct = holder && heldIn(visit, holder);
    if (holder && struct && struct.entries !== undefined)
      setVariable(visit, holder, { ...struct, entries: undefined }, false);
    const held = target.kind === 'name' ? heldIn(visit, target.name) : undefined;
    const isEmpty = held?.class && held.entries?.size === 0 && !held.role;
    if (target.kind !== 'name' || !(byReference || value.kind === 'address' || isEmpty) || held?.role) continue;
    setVariable(visit, target.name, { ...filled, class: held?.class }, false);
  }
}
