// Joining text. The known parts are kept, because where input lands in a text decides what it can do.
import { shortened } from '../../ir/partial-text.js';
import { MAX_SHAPES } from '../../limits.js';
import { lacks } from '../defences/defence.js';
import { fixesHost } from '../defences/url.js';
import type { HeapObject } from '../state/heap.js';
import { deepMarks } from './containers.js';
import {
  isInput,
  joinMarks,
  type Mark,
  NO_MARKS,
  perhapsDecoded,
  placed,
  placedSomewhereIn,
  startOf,
  TRAIT,
  withTraits,
} from './marks.js';
import {
  constantsOf,
  constantValue,
  HOLE,
  isNull,
  joinAll,
  possibleTexts,
  type Shape,
  textValue,
  type Value,
  withMarks,
} from './values.js';

export function concatenate(parts: readonly Value[]): Value {
  const folded = foldConstants(parts);
  if (folded) return joinAll(folded.map(constantValue));
  const texts = parts.map(skeletonOf);
  let skeleton = '';
  let marks = NO_MARKS;
  for (const [index, part] of parts.entries()) {
    const own = deepMarks(part);
    if (own.length > 0) {
      const traits = TRAIT.text | (fixesHost(skeleton) ? TRAIT.fixed_host : 0);
      marks = joinMarks(marks, placed(withTraits(own, traits), skeleton, texts[index + 1] || texts[index + 2] || ''));
    }
    skeleton = shortened(skeleton + texts[index]);
  }
  const result = textValue(skeleton, marks);
  if (parts.some(({ shapes }) => shapes.length > 1 || defaults.has(shapes[0] as Shape))) {
    const usual = parts.map(defaultText);
    if (!usual.includes(undefined)) defaults.set(result.shapes[0] as Shape, usual.join(''));
  }
  return result;
}

/** For a text made of settings, what it is with their defaults. Only a route's path is read from this. */
const defaults = new WeakMap<Shape, string>();

export function defaultText(value: Value): string | undefined {
  const texts = possibleTexts(value);
  return texts.length === 1 ? texts[0] : defaults.get(value.shapes[0] as Shape);
}

function foldConstants(parts: readonly Value[]): string[] | undefined {
  let texts = [''];
  for (const part of parts) {
    const constants = constantsOf(part);
    // Each language writes null, booleans and fractions in its own way.
    if (constants?.some((constant) => typeof constant !== 'string' && !Number.isSafeInteger(constant)))
      return undefined;
    if (!constants || texts.length * constants.length > MAX_SHAPES) return undefined;
    texts = texts.flatMap((start) => constants.map((constant) => start + String(constant ?? '')));
  }
  return texts;
}

/** The value's text as far as it is known, with a hole for the rest. */
export function skeletonOf(value: Value): string {
  const shapes = value.shapes.length > 1 ? value.shapes.filter((shape) => !isNull(shape)) : value.shapes;
  const [first = HOLE, ...others] = shapes.map(skeletonOfShape);
  if (others.length === 0) return first;
  const shortest = Math.min(first.length, ...others.map(({ length }) => length));
  let [start, end] = [0, 0];
  while (start < shortest && others.every((other) => other[start] === first[start])) start++;
  while (start + end < shortest && others.every((other) => other.at(-1 - end) === first.at(-1 - end))) end++;
  return first.slice(0, start) + HOLE + first.slice(first.length - end);
}

function skeletonOfShape(shape: Shape): string {
  if (shape.kind === 'constant') return String(shape.value ?? '');
  if (shape.kind === 'object') return skeletonOfObject(shape);
  return shape.kind === 'text' ? shape.skeleton : HOLE;
}

/** Of a path that a library joined, only a separator at its end is known. */
function skeletonOfObject({ path, symbol, made, madeBy }: HeapObject): string {
  if (path !== undefined) return symbol?.rules.passes.some(({ separator }) => separator) ? '/' : HOLE;
  const joins = madeBy?.rules.passes[0]?.joins;
  const last = joins === 'restarting' ? made?.args.at(-1) : undefined;
  return last && /^$|\/$/.test(skeletonOf(last)) ? `${HOLE}/` : HOLE;
}

export function isSeparator(value: Value): boolean {
  return value.shapes[0]?.kind === 'object' && skeletonOf(value) === '/';
}

const PLACE = /%(?:\((\w+)\)|\d+\$)?[-+# 0]*\d*(?:\.\d+)?([a-zA-Z])|(?:%(?=\{[a-z_]))?\{(\w*)(?:[.[!:,][^{}]*)?\}/g;
const NUMERIC_VERBS = 'dief';

/** Fills the `%s` or `{}` places of a format. Where the format is not known, its arguments may be anywhere. */
export function format(template: Value, args: readonly Value[], named: ReadonlyMap<string, Value>): Value {
  const everything = [...args, ...named.values()];
  if (template.shapes.length !== 1 || template.marks.length > 0) {
    // Input in the format can bring places of its own.
    const addsPlaces = (mark: Mark): boolean => isInput(mark) && !lacks(mark.defence, '%{');
    const own = template.marks.flatMap((mark) =>
      addsPlaces(mark) && mark.defence ? perhapsDecoded([mark], 'its use as a format') : mark,
    );
    return concatenate([withMarks(template, own), ...everything]);
  }
  const text = skeletonOf(template);
  const parts: Value[] = [];
  let end = 0;
  let next = 0;
  const unplaced = new Set(args);
  for (const place of text.matchAll(PLACE)) {
    const [written, percentName, verb, braceName] = place;
    const name = percentName ?? braceName ?? '';
    if (verb === 'n') continue;
    const position = /^\d+$/.test(name) ? Number(name) : Number(/^%(\d+)\$/.exec(written)?.[1] ?? 0) - 1;
    const value = position >= 0 ? args[position] : name ? named.get(name) : args[next++];
    // A place that cannot be matched to an argument must not make us lose one.
    if (!value)
      return concatenate([textValue(text.slice(0, place.index) + HOLE, NO_MARKS), ...somewhereIn(text, everything)]);
    unplaced.delete(value);
    const numeric = verb !== undefined && NUMERIC_VERBS.includes(verb) && value.marks.length > 0;
    parts.push(
      constantValue(text.slice(end, place.index)),
      numeric
        ? textValue(HOLE, withTraits(value.marks, TRAIT.number))
        : /\.\d/.test(written)
          ? withMarks(value, startOf(value.marks))
          : value,
    );
    end = place.index + written.length;
  }
  // Some formatters append what they have no place for, and some have places that are not read here.
  const others = text.includes(HOLE) || parts.length === 0 ? everything : [...unplaced].filter(holdsMarks);
  return concatenate([...parts, constantValue(text.slice(end)), ...somewhereIn(text, others)]);
}

function somewhereIn(template: string, values: readonly Value[]): Value[] {
  return values.map((value) => textValue(HOLE, placedSomewhereIn(deepMarks(value), template)));
}

function holdsMarks({ marks }: Value): boolean {
  return marks.length > 0;
}
