// Where a piece of input stands in the text that holds it.

import { isPlainCommand } from '../../command-lines/lines.js';
import { HOLE, LOST, RESTART, shortened } from '../../ir/partial-text.js';
import { MAX_PLACES } from '../../limits.js';
import { htmlContext, openingOf } from './html-context.js';
import { isFileAddress } from './path.js';
import { quoteIn, shellContext } from './quotes.js';
import { urlPart } from './url.js';

export interface Place {
  /** The text on its left, with a hole for each part that is not known. */
  readonly before: string;
  /** The first character on its right, if there is one. */
  readonly after: string;
}

export const ALONE: readonly Place[] = [{ before: '', after: '' }];
export const ANYWHERE: readonly Place[] = [{ before: LOST, after: HOLE }];

export function placedBetween(places: readonly Place[], left: string, right: string): readonly Place[] {
  if (places === ANYWHERE || (left === '' && (right === '' || places.every(({ after }) => after)))) return places;
  return places.map(({ before, after }) => ({ before: shortened(left + before), after: after || right.charAt(0) }));
}

export function isAtStart(places: readonly Place[]): boolean {
  return places.every(({ before }) => before === '');
}

const kinds = new WeakMap<Place, string>();

/** Places of one kind are judged alike, so a value keeps one of each, and a loop that builds text settles. */
function kindOf(place: Place): string {
  let kind = kinds.get(place);
  if (kind === undefined) {
    const { before, after } = place;
    const end = (character: string): string => ('/.'.includes(character) || character === HOLE ? character : 'x');
    const { quote, command, isProgram, isRunAgain } = shellContext(before);
    kind = [
      openingOf(htmlContext(before)),
      quoteIn(before, true),
      [quote, isProgram, isRunAgain, isPlainCommand(command)],
      urlPart(before),
      [before.includes(LOST), before.includes(RESTART), /^[/\\]*$/.test(before), isFileAddress(before)],
      end(before.slice(-1)),
      end(after),
    ].join('\0');
    kinds.set(place, kind);
  }
  return kind;
}

function isAlike(left: Place, right: Place): boolean {
  return (left.before === right.before && left.after === right.after) || kindOf(left) === kindOf(right);
}

/** The union. It is `left` itself when `right` adds nothing. */
export function joinPlaces(left: readonly Place[], right: readonly Place[]): readonly Place[] {
  if (left === right || left === ANYWHERE) return left;
  if (right === ANYWHERE) return right;
  const added = right.filter((place) => !left.some((other) => isAlike(other, place)));
  if (added.length === 0) return left;
  return left.length + added.length > MAX_PLACES ? ANYWHERE : [...left, ...added];
}

export function samePlaces(left: readonly Place[], right: readonly Place[]): boolean {
  const isSame = ({ before, after }: Place, index: number): boolean =>
    before === right[index]?.before && after === right[index].after;
  return left === right || (left.length === right.length && left.every(isSame));
}
