// A mark says that a value holds something from a source, or something that the engine cannot vouch for.

import type { FunctionIR, Position } from '../../ir/ir.js';
import { HOLE, LOST } from '../../ir/partial-text.js';
import { lineOf } from '../../ir/position.js';
import { MAX_MARKS, MAX_UNKNOWN_MARKS } from '../../limits.js';
import { EVERY_CATEGORY } from '../../rules/rule-set.js';
import type { Origin, Trait } from '../../rules/schema.js';
import {
  type Defence,
  defenceOfPart,
  facts,
  HINDERED,
  MAY_BE_NO_TEXT,
  NO_DEFENCE,
  OF_START,
  TAKEN_FOR_TEXT,
} from '../defences/defence.js';
import { ALONE, ANYWHERE, joinPlaces, type Place, placedBetween, samePlaces } from '../defences/place.js';
import type { Unjudged } from '../sinks/possible-defences.js';
import { hasSerial, mergedKey, picksPart, plainKey } from './keys.js';
import { inputsOf, type NamedInput, sameInputs, withInputsOf } from './merged-inputs.js';

/** The way that input took, newest step first. */
export interface Step {
  file: string;
  at: Position;
  note: string;
  previous: Step | undefined;
  /** Such a step is never shown. It says that the input was joined with other text, and in which function. */
  built?: { in: FunctionIR; how: Joining };
  /** Nor is this one. */
  unjudged?: Unjudged;
  /** On the first step of stored data: the words that name its model or table. */
  store?: string[];
  /** On a first step in middleware: it stands for whichever of that middleware's entry points is running. */
  isAnyEntry?: true;
}

/** The input came `first` in the text, or `inside` it, or was a later `argument` of a library's function. */
export type Joining = 'first' | 'inside' | 'argument';

export interface Mark {
  readonly origin: Origin | 'unknown';
  /** The access path from the source, such as `express.Request.query.id`. A guard vouches for a key and its children. */
  readonly key: string;
  /** Bits of `TRAIT`. */
  readonly traits: number;
  /** Bits of the categories for which it is harmless wherever it stands. */
  readonly clears: number;
  /** What is known of its characters, and where it stands in the value. A sink judges the two together. */
  readonly defence: Defence;
  readonly places: readonly Place[];
  /** Names what cleared or defended it, for people. */
  readonly clearedBy: string;
  /** Absent where the origin is unknown: only input is worth a path. */
  readonly step: Step | undefined;
  /** Names the source, for people. */
  readonly label: string;
  /** For input that has lost its key: what it stands for. No verdict depends on it. */
  readonly merged: readonly NamedInput[] | undefined;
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
  /** It is the request's own path, which starts with one slash or with two. */
  own_path: 128,
  /** Its quotes were escaped, which helps only between quotes. Only rules give it. */
  escaped: 1024,
  /** It is on a function or an object whose variable other code assigns, so what that gives is not known either. */
  replaced: 1 << 27,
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

export function newMark(origin: Mark['origin'], name: string, label: string, traits = 0, step?: Step): Mark {
  // An unknown value may be named after a library's symbol, and a guard on it must not vouch for that symbol's input.
  const key = origin === 'unknown' ? `?${name}` : name;
  return {
    origin,
    key,
    traits,
    clears: 0,
    defence: NO_DEFENCE,
    places: ALONE,
    clearedBy: '',
    step,
    label,
    merged: undefined,
  };
}

export function changeMark(mark: Mark, change: Partial<Mark>): Mark {
  return {
    origin: change.origin ?? mark.origin,
    key: change.key ?? mark.key,
    traits: change.traits ?? mark.traits,
    clears: change.clears ?? mark.clears,
    defence: change.defence ?? mark.defence,
    places: change.places ?? mark.places,
    clearedBy: change.clearedBy ?? mark.clearedBy,
    step: change.step ?? mark.step,
    label: change.label ?? mark.label,
    merged: change.merged ?? (change.key === '' && isInput(mark) ? inputsOf(mark) : mark.merged),
  };
}

export function isInput(mark: Mark): boolean {
  return mark.origin === 'request' || mark.origin === 'stored';
}

/** It is not known to be a number, or one of a fixed set. */
export function isUnrestricted({ traits, clears }: Mark): boolean {
  return !(traits & TRAIT.number) && clears !== EVERY_CATEGORY;
}

/** It keeps any sink from being cleared. */
export function isDoubt({ origin, traits, clears, defence }: Mark): boolean {
  return origin === 'unknown' && traits === 0 && clears === 0 && defence === NO_DEFENCE;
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
    return changeMark(mark, { key, traits: mark.traits | traits, defence: defenceAfter(mark.defence, name) });
  });
}

function defenceAfter(defence: Defence, step: string): Defence {
  if (defence === NO_DEFENCE || !(defence & TAKEN_FOR_TEXT) || plainKey(step) === '') return defence;
  return picksPart(`.${step}`) ? HINDERED : defence & ~MAY_BE_NO_TEXT;
}

/** The mark with another defence. The names of the last two things that defended it are kept. */
export function withDefence(mark: Mark, defence: Defence, by: string): Mark {
  const earlier = mark.defence === NO_DEFENCE ? '' : (mark.clearedBy.split(' and then ').at(-1) as string);
  return changeMark(mark, { defence, clearedBy: earlier && earlier !== by ? `${earlier} and then ${by}` : by });
}

/** The marks of a text that now has `left` before it and `right` after it. */
export function placed(marks: readonly Mark[], left: string, right: string): readonly Mark[] {
  if (left === '' && right === '') return marks;
  return marks.map((mark) => {
    const places = !isUnrestricted(mark)
      ? mark.places
      : isBare(mark)
        ? ANYWHERE
        : placedBetween(mark.places, left, right);
    return places === mark.places ? mark : changeMark(mark, { places });
  });
}

/** The marks of values that a template takes in, where it is not known at which of its places. */
export function placedSomewhereIn(marks: readonly Mark[], template: string): readonly Mark[] {
  return /['"]|<[^>]*(?:$|[\uFFFC{$%])|<script/i.test(template) ? placed(marks, LOST, HOLE) : marks;
}

/** The marks of a text whose characters have these numbers for codes. */
export function asCharacters(marks: readonly Mark[]): readonly Mark[] {
  return derived(marks, 'character').map((mark) =>
    mark.traits & TRAIT.number
      ? changeMark(mark, { key: '', traits: TRAIT.text, clears: 0, defence: NO_DEFENCE })
      : mark,
  );
}

/** The marks of what a call gives that may or may not undo escaping. */
export function perhapsDecoded(marks: readonly Mark[], by: string): readonly Mark[] {
  return marks.map((mark) => {
    if (isInput(mark) && mark.traits & TRAIT.number) return withDefence(asCharacters([mark])[0] as Mark, HINDERED, by);
    return mark.defence ? withDefence(mark, mark.defence | facts('perhaps_undone'), by) : mark;
  });
}

/** Steps of a key, past which a guard on the earlier text says less: of a part of it, or of an edited copy. */
export const [CUT, EDIT] = ['~', '!'];

/** A part of a text has its characters, but not its structure: it may be what follows the fixed host. */
export function anyPartOf(marks: readonly Mark[]): readonly Mark[] {
  return derived(marks, CUT).map((mark) =>
    changeMark(mark, { traits: mark.traits & ~TRAIT.fixed_host, defence: defenceOfPart(mark.defence), places: ALONE }),
  );
}

/** A text whose end was cut off starts as it did, and may end in half an escape. */
export function startOf(marks: readonly Mark[]): readonly Mark[] {
  return marks.map((mark) =>
    mark.defence ? changeMark(mark, { defence: defenceOfPart(mark.defence) | (mark.defence & OF_START) }) : mark,
  );
}

/** The marks of a text whose characters were changed. Apply the guards that hold before you call this. */
export function edited(marks: readonly Mark[]): readonly Mark[] {
  return derived(marks, EDIT);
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

/** Whether a sink would judge the two alike. Their paths may differ. */
export function sameMark(left: Mark, right: Mark): boolean {
  return (
    left.key === right.key &&
    sameKind(left, right) &&
    left.defence === right.defence &&
    samePlaces(left.places, right.places) &&
    sameInputs(left.merged, right.merged)
  );
}

/** An unknown value that nothing has defended. It leaves a sink undecided wherever it stands, so less is kept of it. */
function isBare({ origin, clears, defence, traits }: Mark): boolean {
  return origin === 'unknown' && clears === 0 && defence === NO_DEFENCE && !(traits & TRAIT.number);
}

/** The traits that say why a value is unknown. All others say that it is less harmful. */
const WHY_UNKNOWN = TRAIT.parameter | TRAIT.replaced | TRAIT.bounded | TRAIT.lost;

/** Whether whatever gets past `stronger` gets past `weaker` too. */
function covers(weaker: Mark, stronger: Mark): boolean {
  if (weaker.origin !== stronger.origin) return false;
  if (weaker.key === '' && weaker.places === ANYWHERE && isBare(weaker))
    return !(weaker.traits & ~stronger.traits) && !((weaker.traits ^ stronger.traits) & WHY_UNKNOWN);
  return (
    sameKind(weaker, stronger) &&
    (weaker.key === stronger.key || weaker.key === '') &&
    (weaker.defence === stronger.defence || (weaker.defence & ~stronger.defence) === NO_DEFENCE) &&
    joinPlaces(weaker.places, stronger.places) === weaker.places
  );
}

/** The union. It is `left` itself when `right` adds nothing. */
export function joinMarks(left: readonly Mark[], right: readonly Mark[]): readonly Mark[] {
  if (left === right || right.length === 0) return left;
  if (left.length === 0) return right;
  let joined = left;
  for (const mark of right) {
    const cover = coverOf(joined, mark);
    if (!cover) joined = withMark(joined, mark);
    else if (cover.key === '' && cover !== mark) joined = remembering(joined, cover, mark);
  }
  return joined;
}

function coverOf(marks: readonly Mark[], mark: Mark): Mark | undefined {
  for (const other of marks) if (other === mark || covers(other, mark)) return other;
  return undefined;
}

/** `heir` is among the marks, and now stands for `lost` too. */
function remembering(marks: readonly Mark[], heir: Mark, lost: Mark): readonly Mark[] {
  const merged = heir.key === '' && isInput(heir) ? withInputsOf(heir, lost, marks) : undefined;
  return merged ? marks.with(marks.indexOf(heir), changeMark(heir, { merged })) : marks;
}

function withMark(marks: readonly Mark[], mark: Mark): readonly Mark[] {
  if (marks.length >= MAX_UNKNOWN_MARKS && isBare(mark)) {
    const alike = marks.filter((other) => isBare(other) && !((other.traits ^ mark.traits) & WHY_UNKNOWN));
    if (alike.length >= MAX_UNKNOWN_MARKS) {
      const traits = alike.reduce((common, other) => common & other.traits, mark.traits);
      const all = changeMark(alike[0] as Mark, { key: '', traits, places: ANYWHERE });
      return [...marks.filter((other) => !alike.includes(other)), all];
    }
  }
  if (!marks.some((other) => sameKind(other, mark))) return [...marks, mark];
  const isAlike = (other: Mark): boolean => sameKind(other, mark) && other.defence === mark.defence;
  let index = marks.findIndex((other) => (other.key === mark.key || other.key === '') && isAlike(other));
  const weaker = index < 0 ? marks.findIndex((other) => other.key === mark.key && covers(mark, other)) : -1;
  if (weaker >= 0) return remembering(marks.with(weaker, mark), mark, marks[weaker] as Mark);
  if (index < 0 && hasSerial(mark.key))
    index = marks.findIndex((other) => isAlike(other) && mergedKey(other.key, mark.key));
  if (index < 0 && marks.length >= MAX_MARKS) index = marks.findLastIndex(isAlike);
  if (index < 0 && marks.length >= MAX_MARKS * 3) index = marks.findLastIndex((other) => sameKind(other, mark));
  const twin = marks[index];
  if (!twin) return [...marks, mark];
  // Each of two defences may have suited its own place, so a gap in what they share proves nothing.
  const defence = twin.defence === mark.defence ? twin.defence : (twin.defence & mark.defence) | HINDERED;
  const key = twin.key === mark.key ? twin.key : (mergedKey(twin.key, mark.key) ?? '');
  const places = joinPlaces(twin.places, mark.places);
  if (key === twin.key && places === twin.places && defence === twin.defence) return remembering(marks, twin, mark);
  const heir = changeMark(twin, { key, places, defence });
  return remembering(marks.with(index, heir), heir, mark);
}
