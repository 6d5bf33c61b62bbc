// One operation serves many libraries' functions, which differ in their corners. A constant result is believed only
// where they all agree. Elsewhere the result keeps its marks and its outline, and decides no branch.

import type { Operation } from '../../ir/operations.js';
import type { Call } from '../calls/call.js';
import type { Machine } from '../state/machine.js';
import { deepMarks, deepMarksOfAll, elementOf, knownItems, listValue } from '../values/containers.js';
import type { Mark } from '../values/marks.js';
import { derived, isInput, placedSomewhereIn, TRAIT } from '../values/marks.js';
import {
  addMarks,
  constantOf,
  isConstant,
  join,
  OPAQUE,
  objectsOf,
  opaque,
  possibleTexts,
  type Shape,
  SOME_CONSTANT,
  shaped,
  textOf,
  unknownMark,
  type Value,
} from '../values/values.js';
import { callWithItems } from './containers.js';

/** Printable ASCII, with no escape left in it and nothing masked: every language counts and compares it alike. */
export function isPlainText(text: string): boolean {
  return /^[\t\n\r -[\]-~]*$/.test(text) && !text.includes('[masked]');
}

function isPlain(value: Value | undefined): boolean {
  return (value?.shapes ?? []).every(
    (shape) => !isConstant(shape) || (typeof shape.value === 'string' && isPlainText(shape.value)),
  );
}

/** Each place is a bare `%s`, `%d` or `{}`, and each has a value of its kind. */
export function isPlainFormat(template: Value, values: readonly Value[]): boolean {
  const text = textOf(template) ?? '%';
  const places = text.match(text.includes('%') ? /%.?|[{}]/gs : /\{\}|[{}]/g) ?? [];
  const fits = (place: string, position: number): boolean =>
    place === '%d' ? typeof constantOf(values[position]) === 'number' : /^(%[sv]|\{\})$/.test(place);
  return places.length === values.length && places.every(fits);
}

type Check = (receiver: Value, args: Value[], call: Call) => boolean;

const takes =
  (count: number): Check =>
  (receiver, args, call) =>
    args.length === count && call.named.size === 0 && [receiver, ...args].every(isPlain);
const isList = (value: Value | undefined): boolean => objectsOf(value).some(({ form }) => form === 'list');
const isLiteralPattern = (value: Value | undefined): boolean => /^[\w,;:=/<>@#&~'"-]+$/.test(textOf(value) ?? '');

const replacing: Check = (receiver, args, call) =>
  takes(2)(receiver, args, call) && isLiteralPattern(args[0]) && !textOf(args[1])?.includes('$');

const EXACT: Partial<Record<Operation, Check>> = {
  upper: takes(0),
  lower: takes(0),
  trim: takes(0),
  length: takes(0),
  contains: takes(1),
  contained_in: takes(1),
  index_of: takes(1),
  starts_with: takes(1),
  ends_with: takes(1),
  replace: replacing,
  replace_first: replacing,
  position_of: takes(1),
  equals: (receiver, [other, ...options]) => {
    const folded = possibleTexts(other).map((text) => text.toLowerCase());
    const differsInCase = (text: string): boolean =>
      folded.includes(text.toLowerCase()) && possibleTexts(other).some((second) => second !== text);
    return options.length === 0 && !possibleTexts(receiver).some(differsInCase);
  },
  slice: (receiver) => isPlain(receiver),
  // Some drop empty pieces.
  split: (receiver, args, call) => {
    const pieces = textOf(receiver)?.split(textOf(args[0]) ?? '');
    const isSimple = isLiteralPattern(args[0]) || (textOf(args[0]) === ' ' && !/[\t\n\r]/.test(textOf(receiver) ?? ''));
    return !pieces || (takes(1)(receiver, args, call) && isSimple && !pieces.includes(''));
  },
  join: (receiver, args) => args.length > 1 || (args.length === 1 && (isList(receiver) || isList(args[0]))),
  format: (receiver, args, call) => call.named.size === 0 && isPlainFormat(receiver, args),
  // Go's conversion makes a character of a number.
  to_text: (receiver, args, call) =>
    args.length === 0 && !isList(receiver) && (call.syntax !== undefined || typeof constantOf(receiver) !== 'number'),
  // Rules give many functions this name. The lowerings mean the conversion itself.
  to_number: (receiver, _args, call) => !call.syntax && typeof constantOf(receiver) === 'number',
};

export function isExact(operation: Operation, receiver: Value, call: Call): boolean {
  return EXACT[operation]?.(receiver, call.args, call) ?? true;
}

function blurredShape(shape: Shape): Shape {
  if (!isConstant(shape)) return shape;
  return typeof shape.value === 'string' ? { kind: 'text', skeleton: shape.value } : OPAQUE;
}

/** The value without its constants, and a list without its order and length. */
export function blurred(machine: Machine, value: Value): Value {
  const plain = (given: Value): Value =>
    given.shapes.some(isConstant) ? { ...given, shapes: [...new Set(given.shapes.map(blurredShape))] } : given;
  if (!knownItems(value)) return plain(value);
  const item = plain(elementOf(machine, shaped(value.shapes[0] as Shape)));
  return listValue(machine, [], join(item, SOME_CONSTANT));
}

/** Input that gets into a text in a way that the operation's outline does not show. */
export function withHiddenInput(
  machine: Machine,
  operation: Operation,
  receiver: Value,
  call: Call,
  result: Value,
): Value {
  if (operation === 'format' && machine.frame.file.language.semantics.lenientFormats) {
    const isKept = (mark: Mark): boolean =>
      result.marks.some(({ key, traits }) => key === mark.key && !(traits & TRAIT.number));
    const printed = deepMarksOfAll(call.args).filter(
      (mark) => isInput(mark) && !(mark.traits & TRAIT.number) && !isKept(mark),
    );
    return printed.length > 0
      ? addMarks(result, [unknownMark('input that is printed as a number, and may be none', TRAIT.lost)])
      : result;
  }
  const isReplacing = operation.startsWith('replace_') || operation === 'replace';
  if (!isReplacing || !call.args[1]?.shapes.some(({ kind }) => kind === 'function')) return result;
  // What the callback makes of the match is judged with the text that it came from.
  const match = opaque(derived(deepMarks(receiver), 'match'));
  const added = deepMarks(callWithItems(machine, call, match));
  const isOfMatch = ({ key }: Mark): boolean => match.marks.some((own) => key.startsWith(own.key));
  return addMarks(
    result,
    placedSomewhereIn(
      added.filter((mark) => !isOfMatch(mark) && (isInput(mark) || match.marks.length === 0)),
      [receiver, ...call.args].flatMap(possibleTexts).join(' '),
    ),
  );
}
