// Joining text. The known parts are kept, because where input lands in a text decides what it can do.
import { MAX_SHAPES } from '../limits.js';
import { deepMarks } from './containers.js';
import { joinMarks, NO_MARKS, TRAIT, withTraits } from './marks.js';
import { constantsOf, constantValue, HOLE, isNull, joinAll, type Shape, textValue, type Value } from './values.js';

/** After `https://host/`, `/path` or `page?`, nothing that follows can name another host. */
const HOST_IS_FIXED =
  /^(?:(?:[\w\uFFFC+]+:)?\/\/[^/?#\\]+[/?#]|\/[^/\\\uFFFC]|\/\uFFFC+[/?#]|[^/:?#\\]+(?:\/[^/]|[?#])|[^/:?#\\]*[^/:?#\\\uFFFC]\/|\uFFFC\/$|[?#])/;

export function concatenate(parts: readonly Value[]): Value {
  const folded = foldConstants(parts);
  if (folded) return joinAll(folded.map(constantValue));
  let skeleton = '';
  let marks = NO_MARKS;
  for (const part of parts) {
    const own = deepMarks(part);
    if (own.length > 0) {
      marks = joinMarks(marks, withTraits(own, TRAIT.text | (HOST_IS_FIXED.test(skeleton) ? TRAIT.fixed_host : 0)));
    }
    skeleton += skeletonOf(part);
  }
  return textValue(skeleton, marks);
}

function foldConstants(parts: readonly Value[]): string[] | undefined {
  let texts = [''];
  for (const part of parts) {
    const constants = constantsOf(part);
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
  let shared = 0;
  while (shared < first.length && others.every((other) => other[shared] === first[shared])) shared++;
  return first.slice(0, shared) + HOLE;
}

function skeletonOfShape(shape: Shape): string {
  if (shape.kind === 'constant') return String(shape.value ?? '');
  return shape.kind === 'text' ? shape.skeleton : HOLE;
}

const PLACE = /%(?:\((\w+)\)|\d+\$)?[-+# 0]*\d*(?:\.\d+)?([a-zA-Z])|\{(\w*)(?:[.[!:,][^{}]*)?\}/g;
const NUMERIC_VERBS = 'dief';

/** Fills the `%s` or `{}` places of a format. Where the format is not known, its arguments may be anywhere. */
export function format(template: Value, args: readonly Value[], named: ReadonlyMap<string, Value>): Value {
  const everything = [...args, ...named.values()];
  if (template.shapes.length !== 1 || template.marks.length > 0) return concatenate([template, ...everything]);
  const text = skeletonOf(template);
  const parts: Value[] = [];
  let end = 0;
  let next = 0;
  for (const place of text.matchAll(PLACE)) {
    const [written, percentName, verb, braceName] = place;
    const name = percentName ?? braceName ?? '';
    if (verb === 'n') continue;
    const position = /^\d+$/.test(name) ? Number(name) : Number(/^%(\d+)\$/.exec(written)?.[1] ?? 0) - 1;
    const value = position >= 0 ? args[position] : name ? named.get(name) : args[next++];
    // A place that cannot be matched to an argument must not make us lose one.
    if (!value) return concatenate([textValue(text.slice(0, place.index) + HOLE, NO_MARKS), ...everything]);
    const numeric = verb !== undefined && NUMERIC_VERBS.includes(verb) && value.marks.length > 0;
    parts.push(
      constantValue(text.slice(end, place.index)),
      numeric ? textValue(HOLE, withTraits(value.marks, TRAIT.number)) : value,
    );
    end = place.index + written.length;
  }
  const unplaced = text.includes(HOLE) || text.endsWith('…') || parts.length === 0;
  return concatenate([...parts, constantValue(text.slice(end)), ...(unplaced ? everything : [])]);
}
