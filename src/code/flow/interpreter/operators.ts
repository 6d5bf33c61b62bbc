import type { Semantics } from '../../contract/language.js';
import type { BinaryOperator, Expr, Primitive } from '../../ir/ir.js';
import { MAX_SHAPES } from '../../limits.js';
import { blurred, isPlainFormat, isPlainText } from '../builtins/exactness.js';
import { contains } from '../builtins/predicates.js';
import type { Call } from '../calls/call.js';
import { ancestryOf } from '../calls/classes.js';
import { callValue } from '../calls/dispatch.js';
import { asText, callHook } from '../calls/hooks.js';
import { joinedAsPath } from '../defences/apply.js';
import { builtHere } from '../sinks/placement.js';
import { changeBy, doubtValue } from '../state/effects.js';
import type { Machine } from '../state/machine.js';
import { followed } from '../values/addresses.js';
import {
  deepMarksOfAll,
  elementOf,
  fieldsOf,
  isContainer,
  knownItems,
  listValue,
  SHUFFLED,
} from '../values/containers.js';
import { both, either, factsWhen, NO_ASSURANCES, withFacts } from '../values/facts.js';
import { derived, edited, isInput, joinMarks, perhapsDecoded, TRAIT, withTraits } from '../values/marks.js';
import { concatenate, format, isSeparator } from '../values/text.js';
import {
  addMarks,
  constantOf,
  constantsOf,
  constantValue,
  FALSE,
  isConstant,
  isNull,
  isText,
  join,
  joinAll,
  NOTHING,
  NULL,
  OPAQUE,
  objectsOf,
  opaque,
  SOME_CONSTANT,
  shaped,
  TRUE,
  unknownMark,
  type Value,
  withMarks,
} from '../values/values.js';
import { copyFields, evaluate } from './expressions.js';
import { assume, assuranceOfDifference, assuranceOfEquality, impliedWhen } from './guards.js';
import { prototypeOf } from './members.js';
import { dependsOnSetting } from './settings.js';
import { trySwitchedOff } from './switched-off.js';

type Binary = Extract<Expr, { kind: 'binary' }>;

export function evaluateBinary(machine: Machine, expr: Binary): Value {
  const { operator } = expr;
  const left = evaluate(machine, expr.left);
  if (operator === '&&' || operator === '||') return shortCircuit(machine, left, operator === '&&', expr.right);
  if (operator === '??') {
    const present = withMarks({ ...left, shapes: left.shapes.filter((shape) => !isNull(shape)) }, left.marks);
    if (present.shapes.length === 0) return evaluate(machine, expr.right);
    const certain = left.shapes.every(
      (shape) => !isNull(shape) && shape !== OPAQUE && !(shape.kind === 'object' && shape.symbol),
    );
    return certain
      ? left
      : join(
          present,
          machine.maybe(() => evaluate(machine, expr.right)),
        );
  }
  const right = evaluate(machine, expr.right);
  if (operator === '==' || operator === '!=')
    machine.observer.onComparison(machine, expr.left, expr.right, left, right);
  const { textIdentity, prototypes, hooks } = machine.frame.file.language.semantics;
  switch (operator) {
    case '==':
    case '!=': {
      const equal = equals(machine, left, right);
      const same =
        textIdentity && left.shapes.some(isText) && constantOf(equal) !== false && !equal.facts ? SOME_CONSTANT : equal;
      return operator === '==' ? same : negate(machine, same);
    }
    case 'in': {
      const found = contains(machine, right, left);
      // Where it asks for a property, a list's items do not count.
      return prototypes && !found.facts ? SOME_CONSTANT : found;
    }
    case 'instanceof':
      return isInstance(machine, left, right) ? TRUE : SOME_CONSTANT;
    case '<':
    case '<=':
    case '>':
    case '>=':
      return fold(machine, operator, left, right) ?? comparePosition(machine, operator, left, constantOf(right));
    default:
      return (
        fold(machine, operator, left, right) ??
        callHook(machine, left, hooks?.operators?.[operator], [right], (rest) =>
          arithmetic(machine, operator, followed(rest), followed(right)),
        )
      );
  }
}

/** `left && right` goes on when `left` is true, and `left || right` when it is false. */
function shortCircuit(machine: Machine, left: Value, goesOn: boolean, rightExpr: Expr): Value {
  const truth = machine.truth(left);
  if (truth === !goesOn) {
    if (rightExpr.kind === 'call') trySwitchedOff(machine, () => evaluate(machine, rightExpr));
    return left;
  }
  let right = NOTHING;
  machine.branch(truth === undefined ? [goesOn, !goesOn] : [goesOn], (outcome) => {
    assume(machine, left, outcome);
    if (outcome === goesOn) right = evaluate(machine, rightExpr);
    if (!machine.live) right = NOTHING;
    return NOTHING;
  });
  if (truth !== undefined) return right;

  const stopping = left.shapes.filter((shape) => machine.truth({ shapes: [shape], marks: left.marks }) !== goesOn);
  // What is false holds no attack, so `a && b` drops the marks of `a`.
  const value = join(goesOn ? falseSide(machine, stopping, right) : { shapes: stopping, marks: left.marks }, right);
  const onward = impliedWhen(left, goesOn);
  const throughRight = (outcome: boolean) => both(onward, impliedWhen(right, outcome));
  const stopped = impliedWhen(left, !goesOn);
  const canStopRight = right !== NOTHING && machine.truth(right) !== goesOn;
  const early = canStopRight ? either(stopped, throughRight(!goesOn)) : stopped;
  return goesOn ? withFacts(value, throughRight(true), early) : withFacts(value, early, throughRight(false));
}

const FALSE_VALUES = joinAll([FALSE, NULL, constantValue(''), constantValue(0)]);

/** What `a && b` gives when `a` is false. */
function falseSide(machine: Machine, shapes: Value['shapes'], right: Value): Value {
  if (shapes.every(isConstant)) return { shapes, marks: NOTHING.marks };
  if (machine.frame.file.language.semantics.falsy === 'nothing else') return join(FALSE, NULL);
  return machine.truth(right) === false ? FALSE_VALUES : SOME_CONSTANT;
}

/** Only what is certain. `false` would need every parent to be known. */
function isInstance(machine: Machine, value: Value, { shapes: [type, other] }: Value): boolean {
  return (
    !other &&
    value.shapes.every((shape) => {
      if (shape.kind !== 'object') return false;
      if (type?.kind === 'function') return shape.prototype?.shapes[0] === prototypeOf(machine, type).shapes[0];
      return (
        type?.kind === 'class' && shape.class !== undefined && ancestryOf(machine, shape.class).classes.includes(type)
      );
    })
  );
}

export function negate(machine: Machine, value: Value): Value {
  const truth = machine.truth(value);
  if (truth !== undefined) return truth ? FALSE : TRUE;
  return withFacts(SOME_CONSTANT, impliedWhen(value, false), impliedWhen(value, true));
}

export function equals(machine: Machine, left: Value, right: Value): Value {
  const folded = fold(machine, '==', left, right);
  if (folded) return folded;
  const [value, other] = constantsOf(left) ? [right, left] : [left, right];
  const constant = constantOf(other);
  if (value.facts && constant !== undefined && typeof constant !== 'string') {
    const { position, isMatch } = value.facts;
    if (position && constant === 0) return { ...SOME_CONSTANT, facts: position.atStart };
    if (position && constant === position.absent) return negate(machine, { ...SOME_CONSTANT, facts: position.found });
    // A comparison that can never be true says nothing when it is false.
    if (position || constant === -1 || (isMatch && typeof constant === 'boolean')) return SOME_CONSTANT;
    const truth = machine.truth(other) === true;
    return withFacts(SOME_CONSTANT, factsWhen(value, truth), factsWhen(value, !truth));
  }
  if (constant === null && value.shapes.every((shape) => shape.kind === 'function' || shape.kind === 'class'))
    return FALSE;
  return withFacts(
    SOME_CONSTANT,
    assuranceOfEquality(machine, value, other),
    assuranceOfDifference(machine, value, other),
  );
}

/** `text.indexOf(x) >= 0` and its kin. */
function comparePosition(machine: Machine, operator: string, left: Value, bound: Primitive | undefined): Value {
  if (!left.facts) return SOME_CONSTANT;
  const test = `${operator}${bound}`;
  const { position, whenTrue, whenFalse } = left.facts;
  if (!position) return test === '>0' ? withFacts(SOME_CONSTANT, whenTrue, whenFalse) : SOME_CONSTANT;
  const found = { ...SOME_CONSTANT, facts: position.found };
  // PHP's `false` is neither below zero nor above it.
  if (test === '>-1' || (test === '>=0' && position.absent === -1)) return found;
  if (test === '>0') return withFacts(SOME_CONSTANT, position.found.whenTrue, NO_ASSURANCES);
  return test === '<=-1' || (test === '<0' && position.absent === -1) ? negate(machine, found) : SOME_CONSTANT;
}

function fold(machine: Machine, operator: BinaryOperator, left: Value, right: Value): Value | undefined {
  const [lefts, rights] = [constantsOf(left), constantsOf(right)];
  if (!lefts || !rights || lefts.length * rights.length > MAX_SHAPES * 2) return undefined;
  if (operator === '==' && (dependsOnSetting(left, right) || readsAlike(left, right))) return undefined;
  const { semantics } = machine.frame.file.language;
  const results = lefts.flatMap((first) => rights.map((second) => compute(operator, first, second, semantics)));
  return results.every((result) => result !== undefined) ? joinAll(results.map(constantValue)) : undefined;
}

/** A symbol and a text. Conversions between the two are not followed, so they may be equal or not. */
function readsAlike(left: Value, right: Value): boolean {
  const others = right.shapes.filter(isConstant);
  return left.shapes
    .filter(isConstant)
    .some((one) => others.some((other) => one.value === other.value && one.symbol !== other.symbol));
}

/** Only what every language agrees on. */
function areEqual(left: Primitive, right: Primitive, { twoNulls }: Semantics): boolean | undefined {
  if (left === null || right === null)
    return left === right ? (twoNulls ? undefined : true) : left || right ? false : undefined;
  if (typeof left !== typeof right) return undefined;
  if (typeof left !== 'string' || typeof right !== 'string') return left === right;
  if (!isPlainText(left) || !isPlainText(right)) return undefined;
  // PHP compares "1e1" and "10" as numbers.
  return left !== right && left.trim() && right.trim() && Number(left) === Number(right) ? undefined : left === right;
}

/** Numbers beyond this overflow in some language. */
const LARGEST_FOLDED = 2 ** 31 - 1;

function isSmall(value: Primitive | undefined): value is number {
  return typeof value === 'number' && Number.isInteger(value) && Math.abs(value) <= LARGEST_FOLDED;
}

function compute(
  operator: BinaryOperator,
  left: Primitive,
  right: Primitive,
  semantics: Semantics,
): Primitive | undefined {
  if (operator === '==') return areEqual(left, right, semantics);
  if (!isSmall(left) || !isSmall(right)) return undefined;
  // Languages round the quotient of a negative number differently.
  const divides = left >= 0 && right > 0;
  const results: Partial<Record<BinaryOperator, number | boolean>> = {
    '+': left + right,
    '-': left - right,
    '*': left * right,
    '/': divides && semantics.integerDivision ? Math.trunc(left / right) : undefined,
    '%': divides ? left % right : undefined,
    '<': left < right,
    '<=': left <= right,
    '>': left > right,
    '>=': left >= right,
  };
  const result = results[operator];
  return typeof result === 'boolean' || isSmall(result) ? result : undefined;
}

function isList(value: Value): boolean {
  return objectsOf(value).some(({ form }) => form === 'list');
}

function sum(machine: Machine, left: Value, right: Value): Value {
  const { characters, prototypes, valueArrays } = machine.frame.file.language.semantics;
  if (valueArrays && [...left.shapes, ...right.shapes].some(isContainer)) return united(machine, left, right);
  if ((isList(left) || isList(right)) && !prototypes && !characters) {
    const [first, second] = [knownItems(left), knownItems(right)];
    if (first) return listValue(machine, [...first, ...(second ?? [])], second ? undefined : elementOf(machine, right));
    return listValue(machine, [], join(elementOf(machine, left), elementOf(machine, right)));
  }
  if ([...left.shapes, ...right.shapes].some(({ kind }) => kind === 'function') && characters)
    return delegateOf(machine, join(left, right));
  const parts = [asText(machine, left), asText(machine, right)];
  const joined = builtHere(machine, concatenate(parts), parts);
  const isSurelyText = ({ shapes }: Value): boolean =>
    shapes.every((shape) => isText(shape) && !(characters && isConstant(shape) && String(shape.value).length === 1));
  if (!valueArrays && (isSurelyText(left) || isSurelyText(right))) return joined;
  // Unless one side is text, the sum may as well be a number.
  const mayBeText = [left, right].some((side) => side.shapes.some(isText) || isSeparator(side));
  return mayBeText && !constantsOf(joined) ? joined : opaque(joined.marks);
}

/** A sum of C#'s delegates calls each of them. */
function delegateOf(machine: Machine, { shapes }: Value): Value {
  const parts = shapes.filter(({ kind }) => kind === 'function' || kind === 'native');
  const once = (call: Call): Value =>
    joinAll(parts.map((part) => machine.maybe(() => callValue(machine, shaped(part), call))));
  return shaped({ kind: 'native', run: (call) => join(once({ ...call, syntax: undefined }), NULL) });
}

/** PHP's `+` keeps the entries of the left array, and adds those that it lacks. */
function united(machine: Machine, left: Value, right: Value): Value {
  const map = machine.heap.object('map');
  for (const source of [right, left]) copyFields(machine, map, source);
  machine.heap.set(map, SHUFFLED, NULL);
  return shaped(map);
}

function arithmetic(machine: Machine, operator: BinaryOperator, left: Value, right: Value): Value {
  const { repetition, looseEquality } = machine.frame.file.language.semantics;
  const marks = deepMarksOfAll([left, right]);
  const isOwn = [...objectsOf(left), ...objectsOf(right)].some((object) => object.class);
  if (operator === '+' && !(isNumber(left) && isNumber(right))) {
    const total = sum(machine, left, right);
    return isOwn && !left.shapes.some(isText) ? join(total, opaque([OVERLOADED])) : total;
  }
  if (operator === '%' && !isNumber(left) && (left.shapes.some(isText) || !isNumber(right) || repetition)) {
    const [map] = objectsOf(right).filter(({ form }) => form === 'map');
    const [values, named] = [knownItems(right) ?? [right], new Map(map ? fieldsOf(map) : [])];
    const filled = builtHere(machine, format(left, values, named), [left, right]);
    // A list may be the one value of its format, and a map may hold more than its known entries.
    if (map || isList(right)) return addMarks(blurred(machine, filled), isPlainFormat(left, values) ? [] : marks);
    return isPlainFormat(left, values) ? filled : blurred(machine, filled);
  }
  // Path objects are joined with a slash, and text is repeated with a star.
  if (operator === '/' && !isNumber(left) && !isNumber(right)) {
    const paths = objectsOf(left).filter(({ symbol }) => symbol?.described);
    const joined = deepMarksOfAll(joinedAsPath([left, right], 'restarting'));
    return builtHere(machine, paths.length > 0 ? { shapes: paths, marks: joined } : opaque(joined), [left, right]);
  }
  if (isOwn) {
    const change = changeBy(machine.call(operator, [left, right]), "an operator of one of the project's classes");
    if (operator === 'other') for (const side of [left, right]) doubtValue(machine, side, change);
    return opaque(joinMarks(marks, [OVERLOADED]));
  }
  // Lists and sets have products, unions and differences.
  if (repetition && (isList(left) || isList(right)) && !right.shapes.some(isText)) {
    const parts = [left, right].map((side) => (isNumber(side) ? NOTHING : elementOf(machine, side)));
    return listValue(machine, [], joinAll(parts));
  }
  if ([...left.shapes, ...right.shapes].some(isContainer)) return opaque(marks);
  if (operator === '*' && repetition) {
    // What a text is repeated by is a number.
    // Before a text, anything but a number may be a list to join.
    const repeated = [left, ...(isNumber(left) ? [right] : [])].find((side) => side.shapes.every(isText));
    return opaque(repeated ? repeated.marks : derived(marks, 'repeated'));
  }
  const number = opaque(withTraits(derived(marks, 'arithmetic'), TRAIT.number));
  const isOnTexts = operator === 'other' && looseEquality && !isNumber(left) && !isNumber(right);
  return isOnTexts ? addMarks(number, perhapsDecoded(edited(marks.filter(isInput)), 'an operator on texts')) : number;
}

const OVERLOADED = unknownMark("an operator of one of the project's classes");

function isNumber(value: Value): boolean {
  if (value.marks.length > 0)
    return value.marks.every(({ traits }) => traits & TRAIT.number) && !value.shapes.some(isText);
  return (
    value.shapes.some((shape) => isConstant(shape) && typeof shape.value === 'number') && !value.shapes.some(isText)
  );
}
