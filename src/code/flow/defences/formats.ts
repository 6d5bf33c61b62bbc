// Formats that escape the values that they are filled with. Their own text is not escaped.
import { HOLE } from '../../ir/partial-text.js';
import type { Call } from '../calls/call.js';
import { deepMarks, deepMarksOfAll, knownItems } from '../values/containers.js';
import { edited, joinMarks, type Mark, placed, TRAIT, withDefence, withTraits } from '../values/marks.js';
import { skeletonOf } from '../values/text.js';
import type { Value } from '../values/values.js';
import { asEntities, type Defence, facts, hindering, NO_DEFENCE } from './defence.js';

interface Format {
  /** Every place. One with the group `name` or `position` says which value it takes. */
  places: RegExp;
  defenceAt(place: string): Defence;
  /** For a value whose place is not known. */
  otherwise: Defence;
}

const [LITERAL, ESCAPED] = [facts('sql_literal'), asEntities('<>&"\'')];

const FORMATS = {
  braces: { places: /\{(?<name>\w+)?(?:[.[!:][^{}]*)?\}/g, defenceAt: () => ESCAPED, otherwise: ESCAPED },
  sql: {
    places: /\?\??|'?%(?:\(\w+\))?s|(?<![:\w]):(?<name>[a-zA-Z]\w*)/g,
    // Rails leaves the quotes around `%s` to the format, and a driver of Python's adds them.
    defenceAt: (place) => (place.includes('%') ? facts('sql_escaped') | hindering(['sql']) : LITERAL),
    otherwise: LITERAL,
  },
  pg_format: {
    places: /%(?:(?<position>\d+)\$)?[sIL%]/g,
    defenceAt: (place) => (place.endsWith('s') ? NO_DEFENCE : LITERAL),
    otherwise: hindering(['sql']),
  },
} satisfies Record<string, Format>;

export function filledFormat(syntax: keyof typeof FORMATS, name: string, call: Call): readonly Mark[] {
  const { places, defenceAt, otherwise }: Format = FORMATS[syntax];
  const defended = (marks: readonly Mark[], defence: Defence): readonly Mark[] =>
    withTraits(defence ? edited(marks).map((mark) => withDefence(mark, defence, name)) : marks, TRAIT.text);
  const [first, ...others] = call.args;
  // A map has no text of its own: all of it is values.
  const isMap = first === undefined || first.shapes.every((shape) => shape.kind === 'object' && shape.form === 'map');
  if (isMap) return defended(deepMarksOfAll([...call.args, ...call.named.values()]), otherwise);
  // The format may lead a list of its values, or be followed by one.
  const [format = first, ...given] = [...(knownItems(first) ?? [first]), ...others];
  const values: Value[] = (given.length === 1 && given[0] && syntax === 'sql' && knownItems(given[0])) || given;

  const text = skeletonOf(format);
  const unplaced = new Set([...values, ...call.named.values(), ...(call.rest ? [call.rest] : [])]);
  let marks = deepMarks(format);
  let [filled, end, next] = ['', 0, 0];
  for (const { 0: place, index, groups = {} } of text.matchAll(places)) {
    if (place === '%%' || text.slice(0, index).includes(HOLE)) continue;
    filled += text.slice(end, index) + (place.startsWith("'") ? "'" : '');
    end = index + place.length;
    if (groups.position) next = Number(groups.position) - 1;
    const value = groups.name ? (call.named.get(groups.name) ?? values[Number(groups.name)]) : values[next++];
    if (value) {
      unplaced.delete(value);
      marks = joinMarks(marks, placed(defended(deepMarks(value), defenceAt(place)), filled, text.slice(end)));
    }
    filled += HOLE;
  }
  return joinMarks(marks, defended(deepMarksOfAll([...unplaced]), otherwise));
}
