// Joining text. The known parts are kept, because where input lands in a text decides what it can do.
import { MAX_CONSTANT_LENGTH, MAX_SHAPES } from '../limits.js';
import { deepMarks } from './containers.js';
import { changeMark, joinMarks, type Mark, NO_MARKS, TRAIT, withTraits } from './marks.js';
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
      const traits = TRAIT.text | (HOST_IS_FIXED.test(skeleton) ? TRAIT.fixed_host : 0);
      marks = joinMarks(marks, placedInQuery(withTraits(own, traits), skeleton));
    }
    skeleton = shortened(skeleton + skeletonOf(part));
  }
  return textValue(skeleton, marks);
}

/** Keeps the start, which fixes a host, and the end with whether a quote is open, which place what comes next. */
function shortened(skeleton: string): string {
  if (skeleton.length <= MAX_CONSTANT_LENGTH * 3) return skeleton;
  const dropped = skeleton.slice(MAX_CONSTANT_LENGTH, -MAX_CONSTANT_LENGTH);
  const gap = opensQuote(dropped) ? `${HOLE}'` : HOLE;
  return skeleton.slice(0, MAX_CONSTANT_LENGTH) + gap + skeleton.slice(-MAX_CONSTANT_LENGTH);
}

function opensQuote(text: string): boolean {
  return (text.match(/['"]/g)?.length ?? 0) % 2 === 1;
}

const QUERY = /\b(?:select|update|delete|where|and|order by|limit)\s/i;
const BEFORE_OPERAND = /(?:[=<>]|\b(?:in\s*\(|limit|offset|by|from))$/i;

/** The first place that input is given decides: once it is between quotes, those go wherever it goes. */
function placedInQuery(marks: readonly Mark[], before: string): readonly Mark[] {
  const isLoose = ({ traits, step }: Mark): boolean =>
    step !== undefined && !(traits & (TRAIT.quoted | TRAIT.unquoted));
  if (before === '' || !marks.some(isLoose)) return marks;
  const isOperand = (): boolean => BEFORE_OPERAND.test(before.trimEnd().slice(-20)) && QUERY.test(before);
  const place = opensQuote(before) ? TRAIT.quoted : isOperand() ? TRAIT.unquoted : 0;
  return place
    ? marks.map((mark) => (isLoose(mark) ? changeMark(mark, { traits: mark.traits | place }) : mark))
    : marks;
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
  const unplaced = new Set(args);
  for (const place of text.matchAll(PLACE)) {
    const [written, percentName, verb, braceName] = place;
    const name = percentName ?? braceName ?? '';
    if (verb === 'n') continue;
    const position = /^\d+$/.test(name) ? Number(name) : Number(/^%(\d+)\$/.exec(written)?.[1] ?? 0) - 1;
    const value = position >= 0 ? args[position] : name ? named.get(name) : args[next++];
    // A place that cannot be matched to an argument must not make us lose one.
    if (!value) return concatenate([textValue(text.slice(0, place.index) + HOLE, NO_MARKS), ...everything]);
    unplaced.delete(value);
    const numeric = verb !== undefined && NUMERIC_VERBS.includes(verb) && value.marks.length > 0;
    parts.push(
      constantValue(text.slice(end, place.index)),
      numeric ? textValue(HOLE, withTraits(value.marks, TRAIT.number)) : value,
    );
    end = place.index + written.length;
  }
  // Some formatters append what they have no place for, and some have places that are not read here.
  const others = text.includes(HOLE) || parts.length === 0 ? everything : [...unplaced].filter(holdsMarks);
  return concatenate([...parts, constantValue(text.slice(end)), ...others]);
}

function holdsMarks({ marks }: Value): boolean {
  return marks.length > 0;
}
