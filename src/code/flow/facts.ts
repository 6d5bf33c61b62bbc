// What a test says of the input that it looked at. Facts travel with the test's result, so a guard also works from
// inside a helper function or through a boolean variable.
import type { Defence } from './defences/defence.js';
import { truthOf, type Value } from './values.js';

/** Input with this key, or with a key below it, is harmless for some categories or has some traits or a defence. */
export interface Assurance {
  key: string;
  clears: number;
  traits: number;
  defence: Defence;
  by: string;
  /** The tested value may have been a null that stands in the input's place, so this holds only where that null is. */
  besideNull?: boolean;
}

export type Outcomes = Pick<Facts, 'whenTrue' | 'whenFalse'>;

export interface Facts {
  whenTrue: readonly Assurance[];
  whenFalse: readonly Assurance[];
  /** The value is a position in a search, or `absent`. Taken for true or false, it says nothing: 0 is a position. */
  position?: { absent: -1 | false; found: Outcomes; atStart: Outcomes };
  /** The value is a match or nothing, and so never equals `true` or `false`. */
  isMatch?: boolean;
  /** The value is a promise of this result. A promise is true whatever it will hold. */
  promised?: Value;
}

export const NO_ASSURANCES: readonly Assurance[] = [];

export function withFacts(value: Value, whenTrue: readonly Assurance[], whenFalse: readonly Assurance[]): Value {
  const facts = whenTrue.length + whenFalse.length > 0 ? { whenTrue, whenFalse } : undefined;
  return facts || value.facts ? { shapes: value.shapes, marks: value.marks, facts } : value;
}

/** A test that was not awaited vouches for nothing, and its outcome decides no branch. */
export function promiseOf(result: Value): Value {
  const isAnswer =
    result.shapes.length > 0 && result.shapes.every((shape) => shape.kind === 'constant' && !shape.value);
  if (!result.facts && !isAnswer) return result;
  const facts = { whenTrue: NO_ASSURANCES, whenFalse: NO_ASSURANCES, promised: awaited(result) };
  return { shapes: isAnswer ? [{ kind: 'opaque' }] : result.shapes, marks: result.marks, facts };
}

export function awaited(value: Value): Value {
  const promised = value.facts?.promised;
  return promised ? { ...promised, marks: value.marks } : value;
}

export function factsWhen(value: Value, truth: boolean): readonly Assurance[] {
  return (truth ? value.facts?.whenTrue : value.facts?.whenFalse) ?? NO_ASSURANCES;
}

/** What holds when both hold. */
export function both(left: readonly Assurance[], right: readonly Assurance[]): readonly Assurance[] {
  let all = left;
  for (const added of right) {
    const known = all.findIndex(({ key }) => key === added.key);
    const old = all[known];
    if (!old) all = [...all, added];
    else if (added.clears & ~old.clears || added.traits & ~old.traits || added.defence & ~old.defence) {
      const [clears, traits, defence] = [
        old.clears | added.clears,
        old.traits | added.traits,
        old.defence | added.defence,
      ];
      all = all.with(known, { ...added, clears, traits, defence });
    }
  }
  return all;
}

/** What holds whichever of the two holds. It is `left` itself when that loses nothing. */
export function either(left: readonly Assurance[], right: readonly Assurance[]): readonly Assurance[] {
  if (left === right || left.length === 0) return left;
  const common = left.flatMap((assurance) => {
    const other = right.find(({ key }) => key === assurance.key);
    if (!other) return [];
    if (assurance.besideNull && !other.besideNull) return [other];
    // What is harmless everywhere needs no trait, so it does not take the other's traits away.
    const traitsOf = ({ clears, traits }: Assurance): number => (clears === -1 ? -1 : traits);
    const clears = assurance.clears & other.clears;
    const traits = clears === -1 ? assurance.traits : traitsOf(assurance) & traitsOf(other);
    const defenceOf = (side: Assurance): Defence => (side.clears === -1 ? -1n : side.defence);
    const defence = clears === -1 ? assurance.defence : defenceOf(assurance) & defenceOf(other);
    if (clears === assurance.clears && traits === assurance.traits && defence === assurance.defence) return [assurance];
    return [{ key: other.key, clears, traits, defence, by: other.by }];
  });
  return common.length === left.length && common.every((item, index) => item === left[index]) ? left : common;
}

/** A side that cannot be true says nothing about what holds when the union is true, and likewise for false. */
export function joinFacts(left: Value, right: Value): Facts | undefined {
  const when = (truth: boolean): readonly Assurance[] => {
    if (truthOf(left) === !truth) return factsWhen(right, truth);
    if (truthOf(right) === !truth) return factsWhen(left, truth);
    return either(factsWhen(left, truth), factsWhen(right, truth));
  };
  const [whenTrue, whenFalse] = [when(true), when(false)];
  if (whenTrue.length + whenFalse.length === 0) return undefined;
  const same = whenTrue === left.facts?.whenTrue && whenFalse === left.facts.whenFalse;
  return same ? left.facts : { whenTrue, whenFalse };
}
