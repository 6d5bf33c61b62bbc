// Which value an index or an argument is, as far as a key needs it: `items[i]` is the same item while `i` is the same.
import type { Call } from '../calls/call.js';
import { advances, newSerial } from './keys.js';
import { derived, TRAIT } from './marks.js';
import { constantOf, SOME_CONSTANT, type Value, withMarks } from './values.js';

const serials = new WeakMap<object, string>();

export function identityOf(value: Value): string {
  if (value === SOME_CONSTANT) return newSerial();
  const [shape] = value.shapes;
  const isName = shape?.kind === 'object' && shape.path !== undefined && value.shapes.length === 1;
  const thing = isName ? shape : value;
  const serial = serials.get(thing) ?? newSerial();
  serials.set(thing, serial);
  return serial;
}

/** The variable that held it was assigned, although to a value that the analysis cannot tell from it. */
export function forgetIdentity(value: Value): void {
  serials.delete(value);
}

/** One of the many things that the value stands for. A guard on it vouches for no other. */
export function oneOf(value: Value, serial = newSerial()): Value {
  if (value === SOME_CONSTANT) return { ...value };
  return withMarks(value, derived(value.marks, serial));
}

/** The step that a call adds to its receiver's key, such as `get(id)`. */
export function stepOfMethod({ name, args }: Pick<Call, 'name' | 'args'>, fullName = name): string {
  const outline = args.map((argument) => constantOf(argument) ?? `?${identityOf(argument)}`).join(',');
  return advances(name) ? `${fullName}(${outline}).${newSerial()}` : `${fullName}(${outline})`;
}

/** The same for an argument's key. `@` is the argument itself, which its own key names. */
export function stepOfFunction({ name, args }: Call): string {
  const isNamedByKey = ({ marks }: Value): boolean =>
    marks.some(({ step, traits }) => step && !(traits & TRAIT.number));
  const parts = args.map(
    (argument) => constantOf(argument) ?? (isNamedByKey(argument) ? '@' : `?${identityOf(argument)}`),
  );
  return advances(name) ? `${name}(${parts}).${newSerial()}` : `${name}(${parts})`;
}
