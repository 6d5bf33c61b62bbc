// What a test says of the input that it looked at. Facts travel with the test's result, so a guard also works from
// inside a helper function or through a boolean variable.
import { truthOf, type Value } from './values.js';

/** Input with this key, or with a key below it, is harmless for some categories or has some traits. */
export interface Assurance {
  key: string;
  clears: number;
  traits: number;
  by: string;
}

export interface Facts {
  whenTrue: readonly Assurance[];
  whenFalse: readonly Assurance[];
  /** The value is a position in a search: "true" means found, and 0 counts as found. */
  atStart?: readonly Assurance[];
}

export const NO_ASSURANCES: readonly Assurance[] = [];

export function withFacts(value: Value, whenTrue: readonly Assurance[], whenFalse: readonly Assurance[]): Value {
  const facts = whenTrue.length + whenFalse.length > 0 ? { whenTrue, whenFalse } : undefined;
  return facts || value.facts ? { shapes: value.shapes, marks: value.marks, facts } : value;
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
    else if ((added.clears & ~old.clears) !== 0 || (added.traits & ~old.traits) !== 0) {
      all = all.with(known, { ...added, clears: old.clears | added.clears, traits: old.traits | added.traits });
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
    // What is harmless everywhere needs no trait, so it does not take the other's traits away.
    const traitsOf = ({ clears, traits }: Assurance): number => (clears === -1 ? -1 : traits);
    const clears = assurance.clears & other.clears;
    const traits = clears === -1 ? assurance.traits : traitsOf(assurance) & traitsOf(other);
    if (clears === assurance.clears && traits === assurance.traits) return [assurance];
    return [{ key: other.key, clears, traits, by: other.by }];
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
