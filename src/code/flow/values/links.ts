// Containers that share their storage, such as a slice and its array, or a map and the list of its values.

import { type Cell, type HeapObject, joinStates, read } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { forgetOrder, KEYS, REST } from './containers.js';
import type { Value } from './values.js';
import { NULL, objectsOf, SOME_CONSTANT, shaped } from './values.js';
import { addUnderAnyKey } from './writes.js';

/** The links lie in an object of their own, so that they are journalled and yet are no part of the container's content. */
export const LINKS = '\0links';

/** From now on, what is written to `from` may show in `to`. */
export function link({ heap }: Machine, from: HeapObject, to: HeapObject): void {
  const holder = holderOf(from) ?? heap.remember(from, LINKS, heap.object('instance', undefined, from.birth));
  heap.set(holder, `${LINKS} ${to.id}`, shaped(to));
}

function holderOf({ memo }: HeapObject): HeapObject | undefined {
  return memo?.get(LINKS) as HeapObject | undefined;
}

export function linkedTo(object: HeapObject): HeapObject[] {
  return [...(holderOf(object)?.cells?.values() ?? [])].flatMap(({ value }) => objectsOf(value));
}

/** Told before each write. */
export function passOnWrite(machine: Machine, { owner, name }: Cell, value: Value | undefined): void {
  if (owner.kind !== 'object' || !owner.memo?.has(LINKS) || machine.isPassingOn) return;
  if (name[0] === '\0' && name !== REST) return;
  machine.isPassingOn = true;
  const reached = new Set([owner]);
  for (const object of reached) for (const other of linkedTo(object)) reached.add(other);
  reached.delete(owner);
  for (const other of reached) {
    if (other.form !== 'instance') forgetOrder(machine, other, value);
    else if (name === REST) addUnderAnyKey(machine, other, value ?? NULL, read(owner, KEYS) ?? SOME_CONSTANT);
    else machine.heap.set(other, name, joinStates(read(other, name), value));
  }
  machine.isPassingOn = false;
}
