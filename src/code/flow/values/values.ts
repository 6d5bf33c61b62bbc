// What the analysis knows of a value: the things that it may be, and the marks that it carries. Values never change.

import type { LoadedFile } from '../../index/program.js';
import type { ClassIR, FunctionIR, Primitive } from '../../ir/ir.js';
import { HOLE, shortened } from '../../ir/partial-text.js';
import { MAX_CHOSEN_FUNCTIONS, MAX_CONSTANT_LENGTH, MAX_SHAPES } from '../../limits.js';
import type { Call } from '../calls/call.js';
import type { Cell, HeapObject, Scope } from '../state/heap.js';
import { type Facts, joinFacts } from './facts.js';
import { derived, isInput, joinMarks, type Mark, NO_MARKS, newMark, TRAIT } from './marks.js';

export interface Value {
  readonly shapes: readonly Shape[];
  readonly marks: readonly Mark[];
  /** What its being true or false says of other values. */
  readonly facts?: Facts | undefined;
}

export type Shape =
  | Constant
  /** Text of which the parts outside each `HOLE` are known. */
  | { kind: 'text'; skeleton: string }
  /** Of no known type. The value's marks say all that may be in it: with none, it is made of constants. */
  | { kind: 'opaque' }
  | HeapObject
  | Closure
  | ProjectClass
  /** A `folder` has no code of its own: its only members are the modules inside it. With `anyChild`, one of those. */
  | { kind: 'module'; scope: Scope; specifier: string; from: LoadedFile; folder?: true; anyChild?: true }
  | { kind: 'address'; cell: Cell }
  /** A function that the engine supplies, such as a promise's `resolve`. */
  | { kind: 'native'; run(call: Call): Value };

export interface Constant {
  kind: 'constant';
  value: Primitive;
  /** It is a default, which a deployment can change. */
  setting?: true;
  symbol?: true;
}

export interface Closure {
  kind: 'function';
  file: LoadedFile;
  index: number;
  ir: FunctionIR;
  scope: Scope;
  /** For a method: its receiver, and the class that defines it. */
  self?: Value;
  owner?: ProjectClass;
  /** The function that a decorator replaced with this one. */
  wraps?: Closure;
}

export interface ProjectClass {
  kind: 'class';
  name: string;
  parts: { file: LoadedFile; index: number; ir: ClassIR; scope: Scope }[];
  statics: HeapObject;
}

export { HOLE };
export const OPAQUE: Shape = { kind: 'opaque' };

export function shaped(shape: Shape, marks: readonly Mark[] = NO_MARKS): Value {
  return { shapes: [shape], marks, facts: undefined };
}

export function constantValue(value: Primitive): Value {
  // A hole in a constant is where a secret was. Two such texts may differ, so neither decides a branch.
  if (typeof value === 'string' && (value.length > MAX_CONSTANT_LENGTH || value.includes(HOLE)))
    return textValue(value, NO_MARKS);
  return shaped({ kind: 'constant', value });
}

export function textValue(skeleton: string, marks: readonly Mark[]): Value {
  return shaped({ kind: 'text', skeleton: shortened(skeleton) }, marks);
}

export function opaque(marks: readonly Mark[]): Value {
  return shaped(OPAQUE, marks);
}

/** `what` completes "the value comes from …". */
export function unknownMark(what: string, traits = 0): Mark {
  return newMark('unknown', what, what, traits);
}

export function unknownValue(what: string, traits = 0): Value {
  return opaque([unknownMark(what, traits)]);
}

/** The value of a path that is never taken. */
export const NOTHING: Value = { shapes: [], marks: NO_MARKS, facts: undefined };
export const NULL = constantValue(null);
/** The null of a cell that some paths never set. Whoever reads it has to look further, as at a field's first value. */
export const ABSENT: Constant = { kind: 'constant', value: null };
export const TRUE = constantValue(true);
export const FALSE = constantValue(false);
/** A value made of constants, which is not known any better. */
export const SOME_CONSTANT = opaque(NO_MARKS);

export function withMarks(value: Value, marks: readonly Mark[]): Value {
  return marks === value.marks ? value : { shapes: value.shapes, marks, facts: value.facts };
}

/** One of the many things that the value stands for, named so that a guard on it vouches for no other. */
export function pieceOf(value: Value, name: string): Value {
  return withMarks(value, derived(value.marks, name));
}

export function addMarks(value: Value, marks: readonly Mark[]): Value {
  return withMarks(value, joinMarks(value.marks, marks));
}

/** The value's one constant, if it can be nothing else. */
export function constantOf(value: Value | undefined): Primitive | undefined {
  const shape = value?.shapes.length === 1 && value.marks.length === 0 ? value.shapes[0] : undefined;
  return shape?.kind === 'constant' ? shape.value : undefined;
}

/** Such as `id,?`: the constants among a call's arguments, which tell its result from that of another call. */
export function outlineOf(args: readonly Value[]): string {
  return args.map((argument) => constantOf(argument) ?? '?').join(',');
}

export function textOf(value: Value | undefined): string | undefined {
  const constant = constantOf(value);
  return typeof constant === 'string' ? constant : undefined;
}

/** Every constant that the value may be, if it can be nothing else. */
export function constantsOf(value: Value): Primitive[] | undefined {
  const { shapes } = value;
  if (shapes.length === 0 || value.marks.length > 0 || !shapes.every(isConstant)) return undefined;
  return shapes.map((shape) => shape.value);
}

/** The constant texts among the things that the value may be. */
export function possibleTexts(value: Value | undefined): string[] {
  return (value?.shapes ?? []).flatMap((shape) =>
    isConstant(shape) && typeof shape.value === 'string' ? [shape.value] : [],
  );
}

export function isConstant(shape: Shape): shape is Constant {
  return shape.kind === 'constant';
}

export function isNull(shape: Shape): boolean {
  return shape.kind === 'constant' && shape.value === null;
}

export function isPrimitive(shape: Shape): boolean {
  return shape.kind === 'constant' || shape.kind === 'text' || shape.kind === 'opaque';
}

export function isText(shape: Shape): boolean {
  return shape.kind === 'text' || (shape.kind === 'constant' && typeof shape.value === 'string');
}

export function objectsOf(value: Value | undefined): HeapObject[] {
  return value ? value.shapes.filter((shape) => shape.kind === 'object') : [];
}

/** True or false where that is certain. Languages disagree on empty containers and on "0", so those are uncertain. */
export function truthOf(value: Value, zeroIsTrue = false): boolean | undefined {
  let truth: boolean | undefined;
  for (const shape of value.shapes) {
    const next = truthOfShape(shape, zeroIsTrue);
    if (next === undefined || (truth !== undefined && truth !== next)) return undefined;
    truth = next;
  }
  return truth;
}

function truthOfShape(shape: Shape, zeroIsTrue: boolean): boolean | undefined {
  if (shape.kind === 'function' || shape.kind === 'class') return true;
  if (shape.kind !== 'constant' || shape.value === '0' || shape.setting) return undefined;
  return zeroIsTrue ? shape.value !== null && shape.value !== false : Boolean(shape.value);
}

function sameShape(left: Shape, right: Shape): boolean {
  if (left === right) return true;
  if (left === ABSENT || right === ABSENT) return false;
  if (left.kind === 'constant')
    return (
      right.kind === 'constant' &&
      left.value === right.value &&
      left.setting === right.setting &&
      left.symbol === right.symbol
    );
  if (left.kind === 'address') return right.kind === 'address' && left.cell === right.cell;
  if (left.kind === 'text') return right.kind === 'text' && left.skeleton === right.skeleton;
  if (left.kind !== 'function' || right.kind !== 'function') return false;
  return left.ir === right.ir && left.scope === right.scope && left.self?.shapes[0] === right.self?.shapes[0];
}

/** The union. It is `left` itself when `right` adds nothing. */
export function join(left: Value, right: Value): Value {
  if (left === right || right === NOTHING) return left;
  if (left === NOTHING) return right;
  let shapes = left.shapes;
  let marks = joinMarks(left.marks, right.marks);
  for (const shape of right.shapes) {
    if (!shapes.some((other) => sameShape(other, shape))) shapes = [...shapes, shape];
  }
  if (shapes.length > MAX_SHAPES && shapes !== left.shapes) {
    // A table of commands has many functions, and dropping one would lose its calls.
    const functions = shapes.filter(({ kind }) => kind === 'function').slice(0, MAX_CHOSEN_FUNCTIONS);
    const others = shapes.filter((shape) => !functions.includes(shape));
    if (others.length > MAX_SHAPES || functions.length === MAX_CHOSEN_FUNCTIONS) {
      const objects = others.filter((shape) => !isPrimitive(shape) && shape.kind !== 'function');
      if (objects.length >= MAX_SHAPES || others.some(({ kind }) => kind === 'function'))
        marks = joinMarks(marks, [unknownMark('one of too many things to tell apart', TRAIT.bounded)]);
      const absent = others.filter((shape) => shape === ABSENT);
      shapes = [...functions, ...objects.slice(0, MAX_SHAPES - 1), OPAQUE, ...absent];
    }
  }
  const facts = left.facts || right.facts ? joinFacts(left, right) : undefined;
  return shapes === left.shapes && marks === left.marks && facts === left.facts ? left : { shapes, marks, facts };
}

export function joinAll(values: Iterable<Value>): Value {
  let joined = NOTHING;
  for (const value of values) joined = join(joined, value);
  return joined;
}

/** What a cell's value reads as: where the cell may be unset, `otherwise` too. */
export function whereSet(value: Value, otherwise: () => Value = () => NULL): Value {
  if (!value.shapes.includes(ABSENT)) return value;
  return join({ ...value, shapes: value.shapes.filter((shape) => shape !== ABSENT) }, otherwise());
}

/** `join` for the turns of a loop: a number or text that changed is forgotten, so that the loop settles. */
export function widen(before: Value, after: Value): Value {
  const joined = join(before, after);
  const grows = (shape: Shape): boolean =>
    shape.kind === 'text' || (shape.kind === 'constant' && shape.value !== null && typeof shape.value !== 'boolean');
  if (!joined.shapes.some((shape) => grows(shape) && !before.shapes.includes(shape))) return joined;
  const standIns = constantsBesideInput(joined);
  if (standIns.some((shape) => !before.shapes.includes(shape)))
    return {
      ...joined,
      shapes: [...joined.shapes.filter((shape) => !grows(shape) && shape !== OPAQUE), ...standIns, OPAQUE],
    };
  const isCovered = (shape: Shape): boolean =>
    isPrimitive(shape) && (shape !== ABSENT || before.shapes.includes(shape));
  if (before.shapes.includes(OPAQUE) && joined.shapes.every(isCovered) && joined.facts === before.facts)
    return withMarks(before, joined.marks);
  const shapes = [...joined.shapes.filter((shape) => !grows(shape) && shape !== OPAQUE), ...standIns, OPAQUE];
  return { shapes, marks: joined.marks, facts: joined.facts };
}

/**
 * A test of a value that may be a constant in the input's place says nothing of the input elsewhere. So one true constant
 * and one false are never forgotten.
 */
export function constantsBesideInput({ shapes, marks }: Value): Shape[] {
  if (!marks.some(isInput)) return [];
  const plain = shapes.filter(isConstant).filter(({ value }) => value !== null && typeof value !== 'boolean');
  return [true, false].flatMap((truth) => plain.find(({ value }) => Boolean(value) === truth) ?? []);
}
