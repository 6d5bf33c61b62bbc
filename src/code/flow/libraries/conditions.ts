// The parts of a rule that look at a call: which arguments it means, and its `when` and `unless`.

import type { Expr, Primitive } from '../../ir/ir.js';
import { lastName, walkExpr } from '../../ir/walk.js';
import type { ArgumentChoice, Condition } from '../../rules/schema.js';
import { clauseAt, clausesOf } from '../../topics/clauses.js';
import { argumentsOf, type Call } from '../calls/call.js';
import { showsVersion } from '../defences/versions.js';
import { usable } from '../interpreter/members.js';
import { read } from '../state/heap.js';
import { describe, historyOf } from '../state/history.js';
import type { Machine } from '../state/machine.js';
import { REST } from '../values/containers.js';
import { TRAIT } from '../values/marks.js';
import {
  constantsOf,
  isConstant,
  isText,
  joinAll,
  objectsOf,
  type Shape,
  shaped,
  type Value,
} from '../values/values.js';
import { declaredTypeOf } from './declared-type.js';

export function chosenArguments(call: Call, choices: ArgumentChoice): Value[] {
  const values: Value[] = [];
  for (const choice of choices) {
    if (choice === 'all') values.push(...argumentsOf(call));
    else {
      const value = chosenArgument(call, choice);
      if (value) values.push(value);
    }
  }
  return values;
}

function chosenArgument(call: Call, choice: string | number): Value | undefined {
  if (typeof choice === 'number') return call.args[choice] ?? call.rest;
  if (choice === 'receiver') return call.receiver;
  return choice === 'last' ? (call.rest ?? call.args.at(-1)) : call.named.get(choice);
}

/** The code of a chosen argument. */
export function argumentSyntax(call: Call, choice: string | number): Expr | undefined {
  const { callee, args = [] } = call.syntax ?? {};
  if (choice === 'receiver') return callee?.kind === 'member' ? callee.object : undefined;
  if (choice === 'last') return args.at(-1)?.value;
  return (
    typeof choice === 'number' ? args.filter(({ name }) => !name)[choice] : args.find(({ name }) => name === choice)
  )?.value;
}

/** How `equals` is read: of all that the value can be, of one of its constants, or also of what is not known of it. */
type Certainty = 'must' | 'may' | 'might';

/** With a `doubt`, as for a sink, an `unless` has to be certain. */
export function applies(
  machine: Machine,
  rule: { when?: Condition[]; unless?: Condition[] },
  call: Call,
  doubt?: 'may' | 'might',
): boolean {
  const isMet = (condition: Condition): boolean =>
    holds(machine, condition, call, doubt ?? 'may') || (doubt === 'might' && isUnknown(condition, call));
  if (rule.when && !rule.when.every(isMet)) return false;
  const isExcepted = (condition: Condition): boolean =>
    holds(machine, condition, call, doubt ? 'must' : 'may') &&
    (doubt !== 'might' || isProven(machine, condition, call));
  return !rule.unless?.some(isExcepted);
}

/** For a rule that clears: its conditions hold of all that the arguments can be. */
export function surelyApplies(
  machine: Machine,
  rule: { when?: Condition[]; unless?: Condition[] },
  call: Call,
): boolean {
  const isMet = (condition: Condition): boolean =>
    holds(machine, condition, call, 'must') && isProven(machine, condition, call);
  const mayBeMet = (condition: Condition): boolean =>
    holds(machine, condition, call, 'might') || isUnknown(condition, call);
  return (rule.when ?? []).every(isMet) && !rule.unless?.some(mayBeMet);
}

/** Nothing that was seen rules the condition out. A variable's name never does. */
function isUnknown({ argument, field, present, matches, below, is, named }: Condition, call: Call): boolean {
  const values = chosenArguments(call, argument);
  if (values.length === 0) return call.rest !== undefined && present !== false;
  if (named) return true;
  const hasUnknownShape = ({ shapes, marks }: Value): boolean =>
    marks.some(({ traits }) => !(traits & TRAIT.number)) &&
    shapes.some((shape) => shape.kind === 'opaque' || (shape.kind === 'object' && shape.form === 'library'));
  const mayHaveField = (value: Value): boolean => objectsOf(usable(value)).some((object) => read(object, REST));
  if (field) return present !== false && values.some((value) => hasUnknownShape(value) || mayHaveField(value));
  return (matches ?? below ?? is) !== undefined && values.some(hasUnknownShape);
}

/** A condition that holds does so for all that the value can be, and not by a name. */
function isProven(machine: Machine, { argument, field, matches, is, named, history }: Condition, call: Call): boolean {
  if (named) return false;
  const shapes = fieldIn(chosenArguments(call, argument), field).flatMap((value) => usable(value).shapes);
  return shapes.every(
    (shape) =>
      (!matches || machine.rules.matches(matches, describe(shape))) &&
      (!is || is === 'constant' || isKind(shaped(shape), is)) &&
      (!history ||
        (shape.kind === 'object' && historyOf(shape, true).some((done) => machine.rules.matches(history, done)))),
  );
}

function fieldIn(holders: Value[], field: string | undefined): Value[] {
  let values = holders;
  for (const name of field?.split('.') ?? [])
    values = values.flatMap((value) => objectsOf(usable(value)).flatMap((object) => read(object, name) ?? []));
  return values;
}

function isAmong({ shapes, marks }: Value, wanted: readonly Primitive[], certainty: Certainty): boolean {
  const isWanted = (shape: Shape): boolean => isConstant(shape) && wanted.includes(shape.value);
  if (certainty === 'must') return marks.length === 0 && shapes.every(isWanted);
  return shapes.some(isWanted) || (certainty === 'might' && !shapes.every(isConstant));
}

function holds(machine: Machine, condition: Condition, call: Call, certainty: Certainty): boolean {
  const { field, present, equals, matches, below, is, history, named, declared } = condition;
  const { rules } = machine;
  if (condition.older)
    return !showsVersion(machine.program, machine.frame.file, condition.older.package, condition.older.than);
  if (condition.followed_by) return rules.matches(condition.followed_by, methodAfter(machine, call));
  if (declared)
    return condition.argument.some((choice) => {
      const syntax = argumentSyntax(call, choice);
      const type = syntax && declaredTypeOf(machine.frame, syntax);
      return type !== undefined && rules.matches(declared, lastName(type));
    });
  const values = fieldIn(chosenArguments(call, condition.argument), field);
  if (present !== undefined && present !== values.length > 0) return false;
  if (values.length === 0) return present === false;
  const whole = joinAll(values);
  const { shapes } = whole;
  const constants = shapes.filter(isConstant).map(({ value }) => value);
  if (equals && !isAmong(whole, equals, certainty)) return false;
  if (below !== undefined && !constants.some((constant) => typeof constant === 'number' && constant < below))
    return false;
  if (matches && !shapes.some((shape) => rules.matches(matches, describe(shape)))) return false;
  if (is && !values.some((value) => isKind(value, is))) return false;
  if (
    history &&
    !values
      .flatMap((value) => objectsOf(usable(value)))
      .flatMap((object) => historyOf(object))
      .some((done) => rules.matches(history, done))
  )
    return false;
  if (!named) return true;
  const choices = condition.argument.flatMap((choice) =>
    choice === 'all' ? [...call.args.keys(), ...call.named.keys()] : [choice],
  );
  return choices.some((choice) => {
    const syntax = argumentSyntax(call, choice);
    return syntax !== undefined && rules.matches(named, lastName(syntax));
  });
}

function methodAfter({ frame }: Machine, { at, syntax }: Call): string {
  const clause = clauseAt(clausesOf(frame.ir), at);
  let method = '';
  if (clause)
    walkExpr(clause.value, {
      expr(expr) {
        if (expr.kind === 'member' && expr.object === syntax) method = expr.name;
      },
    });
  return method;
}

function isKind(value: Value, kind: NonNullable<Condition['is']>): boolean {
  if (kind === 'constant') return constantsOf(value) !== undefined;
  if (kind === 'text') return value.shapes.some(isText);
  return value.shapes.some((shape) => (shape.kind === 'object' ? shape.form === kind : shape.kind === kind));
}
