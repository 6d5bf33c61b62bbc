import { argumentsOf } from '../calls/call.js';
import { has, lacks } from '../defences/defence.js';
import { writeToPage } from '../defences/streams.js';
import { guardedMarks } from '../interpreter/guards.js';
import type { Machine } from '../state/machine.js';
import { deepMarks, elementOf, knownItems, listValue, push, setItems } from '../values/containers.js';
import {
  anyPartOf,
  asCharacters,
  derived,
  edited,
  isInput,
  joinMarks,
  type Mark,
  NO_MARKS,
  perhapsDecoded,
  placed,
  TRAIT,
  withTraits,
} from '../values/marks.js';
import { concatenate, format, skeletonOf } from '../values/text.js';
import {
  constantOf,
  constantsOf,
  constantValue,
  HOLE,
  isText,
  joinAll,
  objectsOf,
  opaque,
  possibleTexts,
  SOME_CONSTANT,
  shaped,
  textOf,
  textValue,
  type Value,
  withMarks,
} from '../values/values.js';
import type { Implementation } from './run.js';

/** The result is the same text as far as a guard is concerned, so it keeps its marks' keys. */
function reshaping(change: (text: string) => string): Implementation {
  return (_machine, receiver) => {
    const constants = constantsOf(receiver);
    if (constants) return joinAll(constants.map((constant) => constantValue(change(String(constant)))));
    return textValue(change(skeletonOf(receiver)), withTraits(deepMarks(receiver), TRAIT.text));
  };
}

function isList(value: Value | undefined): boolean {
  return objectsOf(value).some(({ form }) => form === 'list');
}

/** A builder is a list of its pieces. */
function asText(machine: Machine, value: Value, separator?: Value): Value {
  const isUnlisted = separator !== undefined && !isList(value) && value.marks.length > 0 && !value.shapes.some(isText);
  const items = isList(value) ? knownItems(value) : isUnlisted ? undefined : [value];
  if (items) return concatenate(items.flatMap((item, index) => (index > 0 && separator ? [separator, item] : [item])));
  const marks = isUnlisted ? derived(deepMarks(value), '[]') : deepMarks(elementOf(machine, value));
  // An item stands first, or after another and the separator.
  const later = separator ? placed(marks, HOLE + skeletonOf(separator), '') : marks;
  const isQuoted = separator !== undefined && /^(['"]).*\1$/.test(skeletonOf(separator));
  return concatenate([
    textValue(HOLE, isQuoted ? marks : joinMarks(marks, later)),
    textValue('', separator?.marks ?? []),
  ]);
}

export const TEXT_OPERATIONS = {
  concat: (machine, receiver, _args, call) => {
    const values = [receiver, ...argumentsOf(call)];
    if (!isList(receiver)) return concatenate(values);
    const lists = values.map((value) => (isList(value) ? knownItems(value) : [value]));
    if (lists.every((items) => items !== undefined)) return listValue(machine, lists.flat());
    return listValue(machine, [], joinAll(values.map((value) => (isList(value) ? elementOf(machine, value) : value))));
  },
  append: (machine, receiver, args) => {
    if (objectsOf(receiver).length === 0) return undefined;
    const added = machine.noted(concatenate(args), () => 'appended');
    for (const builder of objectsOf(receiver)) {
      if (builder.form !== 'list' || receiver.shapes.length > 1 || machine.heap.isShared(builder))
        push(machine, builder, added);
      // It is kept as one piece, so that what is appended in a branch or a loop still has its place.
      else setItems(machine, builder, [concatenate([asText(machine, shaped(builder)), added])]);
    }
    return receiver;
  },
  join: (machine, receiver, args, call) => {
    const [first] = args;
    if (args.length > 1) return asText(machine, listValue(machine, args, call.rest), receiver);
    const separatorFirst = first && !isList(receiver) && (isList(first) || possibleTexts(receiver).length > 0);
    return separatorFirst ? asText(machine, first, receiver) : asText(machine, receiver, first ?? constantValue(','));
  },
  split: (machine, receiver, [separator]) => {
    const [text, between] = [textOf(receiver), textOf(separator)];
    if (text !== undefined && between && !/[\\[(*+]/.test(between))
      return listValue(machine, text.split(between).map(constantValue));
    return listValue(machine, [], textValue(HOLE, derived(anyPartOf(deepMarks(receiver)), 'split', TRAIT.text)));
  },
  format: (_machine, receiver, args, call) => {
    // Some formatters take a locale first.
    const [template, ...values] =
      objectsOf(receiver).length > 0 && receiver.marks.length === 0 && textOf(args[0]) ? args : [receiver, ...args];
    const [only] = values;
    const spread = values.length === 1 && only && call.name === 'format' ? knownItems(only) : undefined;
    const filled = format(template ?? receiver, spread && call.syntax?.args.length !== 1 ? spread : values, call.named);
    return call.rest ? concatenate([filled, call.rest]) : filled;
  },
  // A format's own text is copied to the result.
  to_text: (machine, receiver, args, { syntax }) => {
    if (!isList(receiver)) return concatenate([receiver, ...args.filter(({ marks }) => marks.some(isInput))]);
    const text = asText(machine, receiver);
    // A conversion or a constructor takes a list of numbers for the text's bytes.
    const isOfBytes =
      (!syntax || syntax.mode === 'new') && text.marks.some((mark) => isInput(mark) && mark.traits & TRAIT.number);
    return isOfBytes ? withMarks(text, asCharacters(text.marks)) : text;
  },
  write: (machine, receiver, args) => {
    writeToPage(machine, concatenate([receiver, ...args]), NO_MARKS);
    return SOME_CONSTANT;
  },
  to_number: (_machine, receiver, args, call) => {
    // Further arguments of a formatter are its separators.
    if (/format/i.test(call.name) && args.some(({ marks }) => marks.some(isInput))) return undefined;
    const number = Number(constantOf(receiver) ?? Number.NaN);
    return Number.isInteger(number)
      ? constantValue(number)
      : opaque(withTraits(derived(deepMarks(receiver), 'number'), TRAIT.number));
  },
  step: (_machine, receiver, [amount]) => {
    const numbers = constantsOf(receiver);
    const by = constantOf(amount);
    if (typeof by === 'number' && numbers?.every((one) => Number.isSafeInteger(one)))
      return joinAll(numbers.map((one) => constantValue((one as number) + by)));
    const marks = derived(deepMarks(receiver), 'arithmetic');
    return opaque(
      joinMarks(
        marks.filter(isInput),
        withTraits(
          marks.filter((mark) => !isInput(mark)),
          TRAIT.number,
        ),
      ),
    );
  },
  upper: reshaping((text) => text.toUpperCase()),
  lower: reshaping((text) => text.toLowerCase()),
  trim: (machine, receiver, args, call) => {
    if (args.length > 0)
      return textValue(HOLE, withTraits(anyPartOf(guardedMarks(machine, deepMarks(receiver))), TRAIT.text));
    const trimmed = reshaping((text) => text.trim())(machine, receiver, args, call) as Value;
    // A space may have hidden the slash that a guard looked for.
    const marks = guardedMarks(machine, trimmed.marks);
    const wasHidden = ({ defence }: Mark): boolean =>
      has(defence, 'not_absolute') && !lacks(defence, ' ') && !lacks(defence, '/');
    return marks.some(wasHidden) ? withMarks(trimmed, perhapsDecoded(edited(marks), call.name)) : trimmed;
  },
  pattern: (machine, receiver, [flags], call) => {
    const object = machine.heap.object('library', machine.rules.symbols.resolve('pattern'));
    machine.heap.set(object, 'source', receiver);
    machine.heap.set(object, 'flags', flags ?? call.named.get('flags'));
    return shaped(object);
  },
} satisfies Record<string, Implementation>;
