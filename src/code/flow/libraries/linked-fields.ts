// A library's object may work out one field from the others, as a URL does its `href` from its `host` and `searchParams`.

import { type HeapObject, read } from '../state/heap.js';
import { changedMembersOf, fieldsOf, holdsInput, isMarked } from '../values/containers.js';
import { derived, TRAIT } from '../values/marks.js';
import { addMarks, type Shape, shaped, unknownMark, type Value } from '../values/values.js';

/** What these make gives back whatever was put in a field. */
const PLAIN_OBJECT =
  /^(?:stdClass|Object|SimpleNamespace|Namespace|OpenStruct|ExpandoObject|(?:Raw)?ConfigParser|Properties)$/i;

/** The value of the field `name`, in doubt if anything but constants was put into another field. */
export function withLinkedFields(holder: Shape, name: string, value: Value): Value {
  if (holder.kind !== 'object' || holder.form !== 'library' || !holder.made || holder.symbol?.holdsInput) return value;
  if (read(holder, name) && PLAIN_OBJECT.test(holder.made.name)) return value;
  const others = otherFields(holder, name);
  if (!isMarked(others, 2)) return value;
  const what = `the field ${name}, which may follow from another that was changed`;
  const doubt = unknownMark(what, holdsInput(others, 2) ? TRAIT.lost : 0);
  return addMarks(value, derived([doubt], name));
}

function otherFields(holder: HeapObject, name: string): Value[] {
  const assigned = fieldsOf(holder).filter(([field]) => field !== name);
  const changed = changedMembersOf(holder).filter((member) => member !== holder.memo?.get(name));
  return [...assigned.map(([, held]) => held), ...changed.map((member) => shaped(member))];
}
