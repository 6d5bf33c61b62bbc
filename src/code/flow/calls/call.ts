import type { Argument, Expr, Position } from '../../ir/ir.js';
import { advances, newSerial } from '../values/keys.js';
import { type Mark, newMark } from '../values/marks.js';
import { outlineOf, type Value } from '../values/values.js';

/** A call whose arguments have been evaluated. An assignment to a library's property is shown to rules as one too. */
export interface Call {
  /** The callee's last name. */
  name: string;
  receiver: Value | undefined;
  args: Value[];
  named: ReadonlyMap<string, Value>;
  /** Any further argument, after a spread of unknown length. */
  rest: Value | undefined;
  file: string;
  at: Position;
  /** The analysis makes it, to enter a function. No code of the project does. */
  isRoot?: true;
  /** The code of the callee and the arguments, for names and for writing back. */
  syntax: { callee: Expr; args: readonly Argument[]; mode?: 'new' | 'decorate'; awaited?: true } | undefined;
}

export const NO_NAMED: ReadonlyMap<string, Value> = new Map();

/** Every argument, positional or named, without the receiver. */
export function argumentsOf(call: Call): Value[] {
  if (call.named.size === 0 && !call.rest) return call.args;
  return [...call.args, ...call.named.values(), ...(call.rest ? [call.rest] : [])];
}

export function operandsOf(call: Call): Value[] {
  return call.receiver ? [call.receiver, ...argumentsOf(call)] : argumentsOf(call);
}

/** Stands for what the call gives. A guard on it vouches for the same call again, and not for one with other arguments. */
export function unknownResult(what: string, { name, args, at }: Call): Mark {
  const outline = outlineOf(args);
  const key = `${what}(${outline.includes('?') ? at : outline})`;
  return newMark('unknown', advances(name) ? `${key}.${newSerial()}` : key, what);
}
