// Declared types, and the values that parameters start with when no caller supplies them.

import type { Binding, ModelBinding } from '../../contract/language.js';
import { sourceName } from '../../ir/builder.js';
import type { Expr, Parameter } from '../../ir/ir.js';
import { lastName } from '../../ir/walk.js';
import type { LibrarySymbol } from '../../rules/symbols.js';
import { ancestryOf, standInFor } from '../calls/classes.js';
import type { Machine } from '../state/machine.js';
import { deepMarks, listValue } from '../values/containers.js';
import { newMark, TRAIT, withTraits } from '../values/marks.js';
import {
  type Closure,
  isConstant,
  OPAQUE,
  opaque,
  type Shape,
  shaped,
  unknownValue,
  type Value,
  withMarks,
} from '../values/values.js';
import { evaluateIn } from './names.js';

/** Gives a type to the parts of a value that have none. */
export function applyType(machine: Machine, type: Value, value: Value): Value {
  const [declared] = type.shapes;
  const symbol = declared?.kind === 'object' ? declared.symbol : undefined;
  if (symbol?.rules.safeType) {
    // A narrow type wraps around, and a floating one divides and prints in its own way.
    const isWhole = machine.frame.file.language.semantics.wholeNumbers?.test(symbol.lastName) ?? true;
    const isKept = (shape: Shape): boolean =>
      isConstant(shape) &&
      (typeof shape.value === 'number' ? isWhole && Number.isInteger(shape.value) : typeof shape.value !== 'string');
    if (value.shapes.every(isKept)) return value;
    return { shapes: [OPAQUE], marks: withTraits(deepMarks(value), TRAIT.number), facts: value.facts };
  }
  if (declared?.kind !== 'class' && !symbol?.described) return value;

  const isUntyped = (shape: Shape): boolean =>
    shape.kind === 'opaque' || (shape.kind === 'object' && shape.form === 'library' && !shape.symbol?.described);
  if (!value.shapes.some(isUntyped)) return value;
  const untyped = value.shapes.filter(isUntyped);
  let marks = deepMarks({ shapes: untyped, marks: value.marks });
  let typed: Shape;
  if (declared?.kind === 'class') {
    typed = standInFor(machine, declared).shapes[0] as Shape;
    if (declared.parts[0]?.ir.enumeration) marks = withTraits(marks, TRAIT.number);
  } else {
    typed = machine.heap.object('library', symbol);
    typed.parent = untyped.find((shape) => shape.kind === 'object');
  }
  return { shapes: [typed, ...value.shapes.filter((shape) => !isUntyped(shape))], marks, facts: value.facts };
}

/** Evaluates a type in a function's header, where its class's nested names are in reach. */
export function typeIn(machine: Machine, closure: Closure, type: Expr): Value {
  const scope = closure.owner ? machine.heap.scope(closure.file, closure.scope, closure.owner) : closure.scope;
  return evaluateIn(machine, scope, type);
}

export function libraryObject(machine: Machine, symbol: LibrarySymbol): Value {
  const object = machine.heap.object('library', symbol);
  object.open = true;
  return shaped(object);
}

export function unknownParameters(closure: Closure, traits: number): Value[] {
  return closure.ir.parameters
    .filter(({ rest }) => rest !== 'fields')
    .map((parameter) => unknownValue(describeParameter(closure, parameter), traits));
}

function describeParameter({ ir }: Closure, parameter: Parameter): string {
  const name = sourceName(parameter.name);
  // A parameter that is taken apart, or that the lowering added, has no name in the source.
  return `${/^\S+$/.test(name) ? `the parameter ${name}` : 'a parameter'} of ${ir.name || 'an unnamed function'}`;
}

/** What a handler's parameter holds. Declared types are applied when the handler is called. */
export function boundValue(machine: Machine, closure: Closure, parameter: Parameter, binding: Binding): Value {
  if (typeof binding === 'object' && 'supplied' in binding)
    return boundValue(
      machine,
      closure,
      parameter,
      isSupplied(machine, closure, parameter, binding) ? 'declared' : 'input',
    );
  if (binding === 'unknown') return unknownValue(describeParameter(closure, parameter));
  if (binding === 'declared') {
    const fallback =
      parameter.default && !parameter.type ? evaluateIn(machine, closure.scope, parameter.default) : undefined;
    return fallback && !fallback.shapes.every(isConstant)
      ? fallback
      : unknownValue(describeParameter(closure, parameter));
  }
  const object =
    typeof binding === 'string' ? undefined : libraryObject(machine, closure.file.rules.symbols.resolve(binding.type));
  if (object && typeof binding !== 'string' && !binding.input) return object;

  machine.recorder.readsInput = true;
  const name = sourceName(parameter.name) || 'arguments';
  const note = `${name} is untrusted input`;
  const step = { file: closure.file.path, at: closure.ir.at, note, previous: machine.root.entry };
  const traits = binding === 'text' || binding === 'guessed' ? TRAIT[binding] : 0;
  const marks = [newMark('request', `parameter ${parameter.name}`, name, traits, step)];
  if (parameter.rest === 'items') return listValue(machine, [], opaque(marks));
  return object ? applyType(machine, object, withMarks(object, marks)) : opaque(marks);
}

function isSupplied(machine: Machine, closure: Closure, { type }: Parameter, binding: ModelBinding): boolean {
  const [declared] = type ? typeIn(machine, closure, type).shapes : [];
  const fits = (name: string): boolean => new RegExp(binding.supplied).test(name);
  if (declared?.kind !== 'class') return type !== undefined && fits(lastName(type));
  const { classes, library } = ancestryOf(machine, declared);
  if (declared.parts[0]?.ir.abstract || library.some((base) => fits(base.lastName))) return true;
  const isModel = classes.some(({ parts }) => parts.some(({ ir }) => ir.fields.some((field) => field.bindable)));
  return binding.services === true && !isModel;
}

/** A function with a handler's parameters is taken for one, so that a router which we do not know hides nothing. */
export function likelyTypes({ file: { rules, facts }, ir: { parameters } }: Closure): string[] | undefined {
  const fits = (pattern: string, position: number): boolean => {
    const parameter = parameters[position];
    return parameter !== undefined && rules.matches(pattern, sourceName(parameter.name));
  };
  const isImported = (pattern?: string): boolean =>
    !pattern || facts.imports.some((name) => rules.matches(pattern, name));
  return rules.likelyHandlers.find((rule) => rule.parameters.every(fits) && isImported(rule.imports))?.types;
}
