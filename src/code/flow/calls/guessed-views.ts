// The name of a view may be computed, or lost to the analysis. Any template that reads one of the variables may be meant.

import type { LoadedFile } from '../../index/program.js';
import { HOLE } from '../../ir/partial-text.js';
import type { Machine } from '../state/machine.js';
import { deepMarks, fieldsOf, holdsInput } from '../values/containers.js';
import { isInput, TRAIT, withTraits } from '../values/marks.js';
import { skeletonOf } from '../values/text.js';
import {
  isConstant,
  isPrimitive,
  isText,
  objectsOf,
  opaque,
  shaped,
  unknownMark,
  type Value,
} from '../values/values.js';

/** The templates, and the variables that hold input, as guesses. */
interface Guess {
  files: LoadedFile[];
  context: Value[];
}

/** For a call that renders a name such as `pages/${page}`. */
export function computedViews(machine: Machine, name: Value | undefined, context: readonly Value[]): Guess | undefined {
  if (!name) return undefined;
  const isChosen = name.marks.some(isInput);
  if (!isChosen && !name.shapes.some((shape) => isPrimitive(shape) && !isConstant(shape))) return undefined;
  const { program, frame } = machine;
  const skeleton = skeletonOf(name);
  // In a template, a value of which nothing is known is most often a record that has a partial of its own.
  if (frame.file.ir.template && skeleton === HOLE && !isChosen) return undefined;
  const variables = context
    .flatMap(objectsOf)
    .flatMap(fieldsOf)
    .filter(([key, value]) => /^\w+$/.test(key) && holdsInput([value]));
  const underAnyName = context.flatMap(({ marks }) => marks.filter(isInput));
  if (variables.length + underAnyName.length === 0) return undefined;
  const read = new RegExp(underAnyName.length > 0 ? '' : `\\b(${variables.map(([key]) => key).join('|')})\\b`);
  // Input can climb out of the folder that stands before it.
  const words = skeleton.slice(isChosen ? skeleton.lastIndexOf(HOLE) + 1 : 0).match(/[a-z\d]+/gi) ?? [];
  const files = program
    .templatesFor(frame.file)
    .filter(({ path }) => words.every((word) => path.includes(word)) && read.test(program.textOf(path)))
    .filter(({ facts }) => facts.sites.length > 0);
  const others = underAnyName.length > 0 ? [opaque(withTraits(underAnyName, TRAIT.guessed))] : [];
  return { files, context: [guessedFields(machine, variables, 1), ...others] };
}

/** For a handler that returns its view's name. */
export function guessedViews(machine: Machine, name: Value | undefined): Guess | undefined {
  if (!name || name.shapes.every(isText) || !name.marks.some(({ origin }) => origin === 'unknown')) return undefined;
  const { program, root } = machine;
  const variables = root.models
    .flatMap(objectsOf)
    .flatMap(fieldsOf)
    .filter(([key, value]) => /^\w+$/.test(key) && holdsInput([value]));
  if (variables.length === 0) return undefined;
  const read = new RegExp(`[{$(]\\s*!?(${variables.map(([key]) => key).join('|')})\\b`);
  const templates = [...program.files.values()].filter(({ facts }) => facts.template && facts.sites.length > 0);
  const files = templates.filter(({ path }) => read.test(program.textOf(path)));
  return { files, context: [guessedFields(machine, variables, 1)] };
}

function guessedFields(machine: Machine, fields: [string, Value][], depth: number): Value {
  const copy = machine.heap.object('map');
  for (const [key, value] of fields) {
    const [object] = objectsOf(value);
    const isBean = depth > 0 && object?.class && value.shapes.length === 1 && value.marks.length === 0;
    const marks = withTraits(deepMarks(value), TRAIT.guessed);
    machine.heap.set(copy, key, isBean ? guessedFields(machine, fieldsOf(object), depth - 1) : opaque(marks));
  }
  return shaped(copy, [unknownMark('a view whose name is only known at run time')]);
}
