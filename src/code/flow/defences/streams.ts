// Text that is written piece by piece, to a reply or a builder. What came earlier places what comes later.
import type { PassRule } from '../../rules/schema.js';
import type { Call } from '../calls/call.js';
import { usable } from '../interpreter/members.js';
import { chosenArguments } from '../libraries/conditions.js';
import { read } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { deepMarks, knownItems } from '../values/containers.js';
import { joinMarks, type Mark, NO_MARKS, placed } from '../values/marks.js';
import { concatenate, format, skeletonOf } from '../values/text.js';
import { constantValue, NOTHING, objectsOf, possibleTexts, textValue, type Value } from '../values/values.js';
import { htmlContext, openingOf } from './html-context.js';

const WRITTEN = '\0written';

/** The one text that a call such as `print(a, b)` or `printf(format, a)` writes. */
export function writtenText(call: Call, values: readonly Value[]): Value {
  const [first = NOTHING, ...others] = values;
  if (others.length === 0) {
    const pieces = knownItems(first) ?? [];
    return pieces.length > 1 ? concatenate(pieces) : first;
  }
  return /f$|format$/i.test(call.name) ? format(first, others, call.named) : concatenate(values);
}

/** Places the marks after what this function has written to the page so far, and adds the text to that. */
export function writeToPage(machine: Machine, text: Value, marks: readonly Mark[]): readonly Mark[] {
  const { scope } = machine.frame;
  const known = read(scope, WRITTEN);
  const openings = known ? possibleTexts(known) : [];
  const [opening = ''] = openings;
  const next = openingOf(htmlContext(opening + skeletonOf(text)));
  if (next !== opening || openings.length > 1) machine.heap.set(scope, WRITTEN, constantValue(next));
  if (openings.length === 0) return marks;
  return openings.reduce((all, before) => joinMarks(all, placed(marks, before, '')), NO_MARKS);
}

/** The marks that a call adds to a library's builder of text, placed after what the builder holds. */
export function appended(
  machine: Machine,
  call: Call,
  { from, into = [] }: PassRule,
  marks: readonly Mark[],
): readonly Mark[] {
  const [builder] = chosenArguments(call, into).flatMap((value) => objectsOf(usable(value)));
  const values = from ? chosenArguments(call, from) : call.args;
  if (!builder || values.length === 0) return marks;
  const text = writtenText(call, values);
  const start = read(builder, WRITTEN) ?? builder.made?.args[0];
  const before = start ? skeletonOf(start) : '';
  machine.heap.set(builder, WRITTEN, textValue(before + skeletonOf(text), NO_MARKS));
  return placed(deepMarks(text), before, '');
}
