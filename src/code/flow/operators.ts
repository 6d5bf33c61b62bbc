import { watchComparison } from '../checks/watch/records.js';
import type { BinaryOperator, Expr, Primitive } from '../ir/ir.js';
import { MAX_SHAPES } from '../limits.js';
import { contains } from './builtins/tests.js';
import { ancestryOf } from './classes.js';
import { deepMarks, deepMarksOfAll, elementOf, fieldsOf, isContainer, knownItems, listValue } from './containers.js';
import { evaluate } from './expressions.js';
import { both, either, factsWhen, NO_ASSURANCES, withFacts } from './facts.js';
import { assume, assuranceOfEquality, impliedWhen } from './guards.js';
import type { Machine } from './machine.js';
import { derived, TRAIT, withTraits } from './marks.js';
import { prototypeOf } from './members.js';
import { dependsOnSetting } from './settings.js';
import { trySwitchedOff } from './switched-off.js';
import { concatenate, format } from './text.js';
import {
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
  OPAQUE,
  objectsOf,
  opaque,
  SOME_CONSTANT,
  TRUE,
  type Value,
  withMarks,
} from './values.js';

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
  if (operator === '==' || operator === '!=') watchComparison(machine, expr.left, expr.right, left, right);
  switch (operator) {
    case '==':
      return equals(machine, left, right);
    case '!=':
      return negate(machine, equals(machine, left, right));
    case 'in':
      return contains(machine, right, left);
    case 'instanceof':
      return isInstance(machine, left, right) ? TRUE : SOME_CONSTANT;
    case '<':
    case '<=':
    case '>':
    case '>=':
      return fold(machine, operator, left, right) ?? comparePosition(machine, operator, left, constantOf(right));
    default:
      return fold(machine, operator, left, right) ?? arithmetic(machine, operator, left, right);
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
  const value = join(goesOn ? FALSE : { shapes: stopping, marks: left.marks }, right);
  const onward = impliedWhen(left, goesOn);
  const throughRight = (outcome: boolean) => both(onward, impliedWhen(right, outcome));
  const stopped = impliedWhen(left, !goesOn);
  const canStopRight = right !== NOTHING && machine.truth(right) !== goesOn;
  const early = canStopRight ? either(stopped, throughRight(!goesOn)) : stopped;
  return goesOn ? withFacts(value, throughRight(true), early) : withFacts(value, early, throughRight(false));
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
    if (constant === 0 && value.facts.atStart) return withFacts(SOME_CONSTANT, value.facts.atStart, NO_ASSURANCES);
    const truth = Boolean(constant) && constant !== -1;
    return withFacts(SOME_CONSTANT, factsWhen(value, truth), factsWhen(value, !truth));
  }
  if (constant === null && value.shapes.every((shape) => shape.kind === 'function' || shape.kind === 'class'))
    return FALSE;
  return withFacts(SOME_CONSTANT, assuranceOfEquality(machine, value, other), NO_ASSURANCES);
}

/** `text.indexOf(x) >= 0` and its kin. */
function comparePosition(machine: Machine, operator: string, left: Value, bound: Primitive | undefined): Value {
  if (!left.facts) return SOME_CONSTANT;
  const test = `${operator}${bound}`;
  const found = withFacts(SOME_CONSTANT, left.facts.whenTrue, left.facts.whenFalse);
  if (test === '>=0' || test === '>-1' || (test === '>0' && !left.facts.atStart)) return found;
  return test === '<0' || test === '<=-1' ? negate(machine, found) : SOME_CONSTANT;
}

function fold(machine: Machine, operator: BinaryOperator, left: Value, right: Value): Value | undefined {
  const [lefts, rights] = [constantsOf(left), constantsOf(right)];
  if (!lefts || !rights || lefts.length * rights.length > MAX_SHAPES * 2) return undefined;
  if (operator === '==' && dependsOnSetting(left, right)) return undefined;
  const whole = machine.frame.file.language.semantics.integerDivision === true;
  const results = lefts.flatMap((first) => rights.map((second) => compute(operator, first, second, whole)));
  return results.every((result) => result !== undefined) ? joinAll(results.map(constantValue)) : undefined;
}

function compute(operator: BinaryOperator, left: Primitive, right: Primitive, whole: boolean): Primitive | undefined {
  // A masked constant is not the text that the program has.
  if (left === '[masked]' || right === '[masked]') return undefined;
  if (operator === '==') {
    if (typeof left === typeof right) return left === right;
    // Languages disagree on whether 1 equals "1", and on whether null equals 0.
    return Number(left) === Number(right) ? undefined : false;
  }
  if (typeof left !== 'number' || typeof right !== 'number') return undefined;
  const divides = whole && Number.isInteger(left) && Number.isInteger(right);
  const results: Partial<Record<BinaryOperator, number | boolean>> = {
    '+': left + right,
    '-': left - right,
    '*': left * right,
    '/': divides ? Math.trunc(left / right) : left / right,
    '%': left < 0 || right < 0 ? Number.NaN : left % right,
    '<': left < right,
    '<=': left <= right,
    '>': left > right,
    '>=': left >= right,
  };
  const result = results[operator];
  return typeof result === 'number' && !Number.isFinite(result) ? undefined : result;
}

function arithmetic(machine: Machine, operator: BinaryOperator, left: Value, right: Value): Value {
  const isList = (value: Value): boolean => objectsOf(value).some(({ form }) => form === 'list');
  if (operator === '+' && (isList(left) || isList(right))) {
    const [first, second] = [knownItems(left), knownItems(right)];
    if (first) return listValue(machine, [...first, ...(second ?? [])], second ? undefined : elementOf(machine, right));
    return listValue(machine, [], join(elementOf(machine, left), elementOf(machine, right)));
  }
  if (operator === '+' && !(isNumber(left) && isNumber(right))) {
    const joined = concatenate([left, right]);
    // Unless one side is text, the sum may as well be a number.
    return left.shapes.some(isText) || right.shapes.some(isText) ? joined : opaque(joined.marks);
  }
  if (operator === '%' && !isNumber(left) && (left.shapes.some(isText) || !isNumber(right))) {
    const [map] = objectsOf(right).filter(({ form }) => form === 'map');
    return format(left, knownItems(right) ?? [right], new Map(map ? fieldsOf(map) : []));
  }
  const marks = deepMarksOfAll([left, right]);
  // Path objects are joined with a slash, and text is repeated with a star.
  if (operator === '/' && !isNumber(left) && !isNumber(right)) {
    const paths = objectsOf(left).filter(({ symbol }) => symbol?.described);
    return paths.length > 0 ? { shapes: paths, marks } : opaque(marks);
  }
  if (
    operator === '*' &&
    left.shapes.some((shape) => isText(shape) || (shape.kind === 'object' && shape.form === 'list'))
  )
    return opaque(deepMarks(left));
  // Lists and maps have unions and differences.
  if ([...left.shapes, ...right.shapes].some(isContainer)) return opaque(marks);
  return opaque(withTraits(derived(marks, 'arithmetic'), TRAIT.number));
}

function isNumber(value: Value): boolean {
  if (value.marks.length > 0)
    return value.marks.every(({ traits }) => traits & TRAIT.number) && !value.shapes.some(isText);
  return (
    value.shapes.some((shape) => isConstant(shape) && typeof shape.value === 'number') && !value.shapes.some(isText)
  );
}
