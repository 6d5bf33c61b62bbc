// A call that is given no part of a request is a detour: it shows types, constants and stored data. Each function on it is
// analysed on its own as well, so a detour is followed only while it is cheap.
import { MAX_STEPS_OF_DETOUR } from '../../limits.js';
import { type Mark, TRAIT } from '../values/marks.js';
import type { Closure, Value } from '../values/values.js';
import type { Machine } from './machine.js';
import { carries, carriesInput, isCallback } from './reach.js';

/** Multiples of a detour's steps: from a function on its own, and into another method of the handler's own object. */
const SHARE_ALONE = 0.4;
const SHARE_OF_CONTROLLER = 3;
/** Further steps in which a callback still reaches its caller, and other input a function that holds a sink. */
const GRACE_STEPS = 400;

const isRequest = ({ origin, traits }: Mark): boolean => origin === 'request' && !(traits & TRAIT.number);

/** The callee's `detourEnd`, or that the detour is `past` it. `operands` begin with the receiver. */
export function endOfDetour(
  { frame: { detourEnd }, root, stepsLeft, wiring }: Machine,
  { file, index }: Closure,
  operands: readonly Value[],
): number | undefined | 'past' {
  const [self, ...args] = operands;
  if (wiring || args.some((argument) => carries(argument, isRequest))) return undefined;
  // A controller holds the request in every one of its methods. Any other object was given it for a purpose.
  const isController = self !== undefined && self.shapes[0] === root.self?.shapes[0];
  if (self && !isController && carries(self, isRequest)) return undefined;
  if (detourEnd === undefined) {
    const share = root.entry ? (isController ? SHARE_OF_CONTROLLER : 1) : SHARE_ALONE;
    return stepsLeft - MAX_STEPS_OF_DETOUR * share;
  }
  if (stepsLeft > detourEnd) return detourEnd;
  const isWorthMore =
    args.some(({ shapes }) => shapes.some(isCallback)) ||
    (file.facts.functions[index]?.holdsSink && operands.some(carriesInput));
  return isWorthMore && stepsLeft > detourEnd - GRACE_STEPS ? detourEnd : 'past';
}
