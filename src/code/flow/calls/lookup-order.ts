// The order in which a class and its ancestors are asked for a method.

import type { ClassIR } from '../../ir/ir.js';
import type { ProjectClass } from '../values/values.js';

/** The base at a position of `child`, with its own order. */
export interface Parent {
  child: ClassIR;
  position: number;
  lookup: readonly ProjectClass[];
}

export function lookupOrder(made: ProjectClass, parents: readonly Parent[]): ProjectClass[] {
  const mixedIn = (isPrepended: boolean): Parent[] =>
    made.parts
      .toReversed()
      .flatMap(({ ir }) =>
        (ir.mixins ?? [])
          .filter((mixin) => mixin.isPrepended === isPrepended)
          .flatMap((mixin) => parents.filter(({ child, position }) => child === ir && position === mixin.position)),
      );
  const classesOf = (chosen: Parent[]): ProjectClass[] => chosen.flatMap(({ lookup }) => lookup);
  const [prepended, included] = [mixedIn(true), mixedIn(false)];
  const others = parents.filter((parent) => !prepended.includes(parent) && !included.includes(parent));
  // A class that two parents share comes after both.
  const inherited = classesOf([...included, ...others]).filter((each, index, all) => all.lastIndexOf(each) === index);
  return [...new Set([...classesOf(prepended), made, ...inherited])];
}
