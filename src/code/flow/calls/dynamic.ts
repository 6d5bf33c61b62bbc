// A call whose target is chosen at run time is a caller of every function that it may mean. Those are then not cleared
// by what their other callers pass.

import type { LoadedFile } from '../../index/program.js';
import type { Machine } from '../state/machine.js';
import { knownItems } from '../values/containers.js';
import { skeletonOf } from '../values/text.js';
import { HOLE, NULL, objectsOf, textOf, type Value } from '../values/values.js';
import { addUnderAnyKey } from '../values/writes.js';
import type { Call } from './call.js';
import { ancestryOf } from './classes.js';

/** Whether a function's name fits what is known of the computed one. */
export function fitting(name: Value): (candidate: string) => boolean {
  const known = skeletonOf(name).split(HOLE);
  return (candidate) => candidate.startsWith(known[0] ?? '') && candidate.endsWith(known.at(-1) ?? '');
}

function handOver({ recorder }: Machine, file: LoadedFile, indexes: Iterable<number>, name: Value): void {
  const fits = fitting(name);
  for (const index of indexes) {
    const own = file.facts.functions[index]?.name;
    if (own && fits(own)) recorder.handedOver.add(file.functionId(index));
  }
}

/** Where the holder's type is not known, the functions of this file stand for all that it may have. */
export function mayCallMemberOf(machine: Machine, holder: Value, name: Value): void {
  if (machine.wiring) return;
  const { file } = machine.frame;
  for (const shape of holder.shapes) {
    const made = shape.kind === 'class' ? shape : shape.kind === 'object' ? shape.class : undefined;
    if (made) {
      for (const part of ancestryOf(machine, made).classes.flatMap(({ parts }) => parts))
        handOver(machine, part.file, part.ir.methods, name);
    } else if (shape.kind === 'module')
      handOver(machine, shape.scope.file, shape.scope.file.facts.functions.keys(), name);
    else if (shape.kind !== 'object' || shape.form === 'library')
      handOver(machine, file, file.facts.functions.keys(), name);
  }
}

/** In PHP a text, or a pair that ends in one, names a callback. */
export function mayCallNamed({ frame, recorder }: Machine, { args }: Call): void {
  for (const argument of frame.file.language.semantics.caseInsensitive ? args : []) {
    const name = textOf(knownItems(argument)?.[1] ?? argument);
    if (name && /^[\w\\:]{1,200}$/.test(name)) recorder.unresolvedNames.add(name.replace(/.*[\\:]/, '').toLowerCase());
  }
}

/** `holder.send(name, …)`, or the look-up of a method by reflection. */
export function reflect(machine: Machine, holder: Value, name: Value, { args }: Pick<Call, 'args'>): void {
  const constant = textOf(name);
  if (constant !== undefined) machine.recorder.unresolvedNames.add(constant);
  else mayCallMemberOf(machine, holder, name);
  if (constant !== undefined || machine.wiring || !skeletonOf(name).endsWith('=')) return;
  for (const object of objectsOf(holder)) if (object.class) addUnderAnyKey(machine, object, args.at(-1) ?? NULL, name);
}
