// A mark says that a value holds something from a source, or something that the engine cannot vouch for.
import type { FunctionIR, Position } from '../ir/ir.js';
import { lineOf } from '../ir/position.js';
import { MAX_MARKS } from '../limits.js';
import type { Origin, Trait } from '../rules/schema.js';

/** The way that input took, newest step first. */
export interface Step {
  file: string;
  at: Position;
  note: string;
  previous: Step | undefined;
  /** Such a step is never shown. It says that the input was joined with other text, and in which function. */
  built?: { in: FunctionIR; how: Joining };
}

/** The input came `first` in the text, or `inside` it, or was a later `argument` of a library's function. */
export type Joining = 'first' | 'inside' | 'argument';

export interface Mark {
  readonly origin: Origin | 'unknown';
  /** The access path from the source, such as `express.Request.query.id`. A guard vouches for a key and its children. */
  readonly key: string;
  /** Bits of `TRAIT`. */
  readonly traits: number;
  /** Bits of the categories for which it was sanitised, and by what. */
  readonly clears: number;
  readonly clearedBy: string;
  /** Absent where the origin is unknown: only input is worth a path. */
  readonly step: Step | undefined;
  /** Names the source, for people. */
  readonly label: string;
}

export const TRAIT = {
  number: 1,
  text: 2,
  part: 4,
  fixed_host: 8,
  normalised: 16,
  /** It passed through a call that was resolved by name alone, or through state that another request wrote. */
  guessed: 32,
  /** It is unknown only because its function is being analysed without a caller. */
  parameter: 64,
  /** It starts with a slash, and it does not start with two. Together they make a path on this host. */
  rooted: 128,
  not_another_host: 256,
  /** It was put into a query between quotes, or where a number or a name stands. */
  quoted: 512,
  unquoted: 2048,
  /** Its quotes were escaped or banned, which helps only between quotes. */
  escaped: 1024,
  /** It is unknown because a bound was reached. */
  bounded: 1 << 28,
  /** It is unknown, and code that was given input may have put that input here. */
  lost: 1 << 29,
} as const satisfies Record<Trait, number> & Record<string, number>;

export const NO_MARKS: readonly Mark[] = [];
const MAX_KEY_LENGTH = 200;

export function traitMask(traits: readonly Trait[]): number {
  return traits.reduce((mask, trait) => mask | TRAIT[trait], 0);
}

export function newMark(origin: Mark['origin'], key: string, label: string, traits = 0, step?: Step): Mark {
  return { origin, key, traits, clears: 0, clearedBy: '', step, label };
}

export function changeMark(mark: Mark, change: Partial<Mark>): Mark {
  return {
    origin: change.origin ?? mark.origin,
    key: change.key ?? mark.key,
    traits: change.traits ?? mark.traits,
    clears: change.clears ?? mark.clears,
    clearedBy: change.clearedBy ?? mark.clearedBy,
    step: change.step ?? mark.step,
    label: change.label ?? mark.label,
  };
}

export function isInput(mark: Mark): boolean {
  return mark.origin === 'request' || mark.origin === 'stored';
}

export function withTraits(marks: readonly Mark[], traits: number): readonly Mark[] {
  if (marks.every((mark) => (mark.traits & traits) === traits)) return marks;
  return marks.map((mark) => changeMark(mark, { traits: mark.traits | traits }));
}

export function sanitised(marks: readonly Mark[], clears: number, clearedBy: string): readonly Mark[] {
  return marks.map((mark) => changeMark(mark, { clears: mark.clears | clears, clearedBy }));
}

/** The marks of something made from the value, such as one of its fields. */
export function derived(marks: readonly Mark[], name: string, traits = 0): readonly Mark[] {
  if (marks.length === 0) return marks;
  return marks.map((mark) => {
    // A key that has grown too long names nothing that a guard could vouch for.
    const key = mark.key && mark.key.length < MAX_KEY_LENGTH ? `${mark.key}.${name}` : '';
    return changeMark(mark, { key, traits: mark.traits | traits });
  });
}

/** A part of an address may be what follows its fixed host. */
export function anyPartOf(marks: readonly Mark[]): readonly Mark[] {
  const whole = TRAIT.fixed_host | TRAIT.rooted | TRAIT.not_another_host;
  if (!marks.some(({ traits }) => traits & whole)) return marks;
  return marks.map((mark) => changeMark(mark, { traits: mark.traits & ~whole }));
}

/** Adds a step to each path that is not on this line already. */
export function stepped(marks: readonly Mark[], file: string, at: Position, note: () => string): readonly Mark[] {
  const moves = ({ step }: Mark): boolean =>
    step !== undefined && (step.file !== file || lineOf(step.at) !== lineOf(at));
  if (!marks.some(moves)) return marks;
  const text = note();
  return marks.map((mark) =>
    moves(mark) ? changeMark(mark, { step: { file, at, note: text, previous: mark.step } }) : mark,
  );
}

function sameKind(left: Mark, right: Mark): boolean {
  return left.origin === right.origin && left.clears === right.clears && left.traits === right.traits;
}

/** The union. It is `left` itself when `right` adds nothing. */
export function joinMarks(left: readonly Mark[], right: readonly Mark[]): readonly Mark[] {
  if (left === right || right.length === 0) return left;
  if (left.length === 0) return right;
  let joined = left;
  for (const mark of right) {
    if (joined.some((other) => sameKind(other, mark) && (other.key === mark.key || other.key === ''))) continue;
    const twin = joined.length < MAX_MARKS ? -1 : joined.findLastIndex((other) => sameKind(other, mark));
    joined = twin < 0 ? [...joined, mark] : joined.with(twin, changeMark(joined[twin] as Mark, { key: '' }));
  }
  return joined;
}
