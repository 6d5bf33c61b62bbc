// What a test says of the input that it looked at. Facts travel with the test's result, so a guard also works from
// inside a helper function or through a boolean variable.
import type { Defence } from '../defences/defence.js';
import { truthOf, type Value } from './values.js';

/** Input with this key, or with a key below it, is harmless for some categories or has some traits or a defence. */
export interface Assurance {
  key: string;
  clears: number;
  traits: number;
  defence: Defence;
  by: string;
  /** The tested value may have been a constant that stands in the input's place, so this holds only where such a one is. */
  beside?: 'false' | 'true';
  /** The test took the value for a text, so it says nothing of its fields or items. */
  ofText?: boolean;
  /** The tested value was made of these inputs, one a line, and may have been any one. This holds only where all are. */
  among?: string;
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

function holdsAlike(left: Assurance, right: Assurance): boolean {
  return left.among === right.among && left.ofText === right.ofText && left.beside === right.beside;
}

/** What holds when both hold. */
export function both(left: readonly Assurance[], right: readonly Assurance[]): readonly Assurance[] {
  let all = left;
  for (const added of right) {
    const known = all.findIndex((other) => other.key === added.key && holdsAlike(other, added));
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

/** What two assurances of one key have in common. It is `left` itself when that loses nothing. */
function shared(left: Assurance, right: Assurance): Assurance[] {
  if (left.beside && !right.beside) return [right];
  if (left.among && right.among && left.among !== right.among) return [];
  // What is harmless everywhere needs no trait, so it does not take the other's traits away.
  const traitsOf = ({ clears, traits }: Assurance): number => (clears === -1 ? -1 : traits);
  const defenceOf = (side: Assurance): Defence => (side.clears === -1 ? -1n : side.defence);
  const clears = left.clears & right.clears;
  const traits = clears === -1 ? left.traits : traitsOf(left) & traitsOf(right);
  const defence = clears === -1 ? left.defence : defenceOf(left) & defenceOf(right);
  const [among, ofText] = [left.among ?? right.among, left.ofText ?? right.ofText];
  const common = {
    key: left.key,
    clears,
    traits,
    defence,
    by: right.by,
    among,
    ofText,
    beside: left.beside ?? right.beside,
  };
  const isSame = clears === left.clears && traits === left.traits && defence === left.defence;
  return [isSame && holdsAlike(common, left) ? left : common];
}

/** What holds whichever of the two holds. It is `left` itself when that loses nothing. */
export function either(left: readonly Assurance[], right: readonly Assurance[]): readonly Assurance[] {
  if (left === right || left.length === 0) return left;
  const common = left.flatMap((assurance) => {
    if (right.includes(assurance)) return [assurance];
    const others = right.filter(({ key }) => key === assurance.key);
    const alike = others.find((other) => holdsAlike(other, assurance));
    return (alike ? [alike] : others).flatMap((other) => shared(assurance, other));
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
