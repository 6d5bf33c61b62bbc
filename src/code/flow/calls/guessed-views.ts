// A handler may return the name of a view that the analysis has lost. Any template that reads a variable of its model may be meant.

import type { LoadedFile } from '../../index/program.js';
import { MAX_CHOSEN_FUNCTIONS } from '../../limits.js';
import type { Machine } from '../state/machine.js';
import { deepMarks, fieldsOf, holdsInput } from '../values/containers.js';
import { TRAIT, withTraits } from '../values/marks.js';
import { isText, objectsOf, opaque, shaped, unknownMark, type Value } from '../values/values.js';

/** The templates, and the variables that hold input, as guesses. */
export function guessedViews(
  machine: Machine,
  name: Value | undefined,
): { files: LoadedFile[]; context: Value } | undefined {
  if (!name || name.shapes.every(isText) || !name.marks.some(({ origin }) => origin === 'unknown')) return undefined;
  const { program, root } = machine;
  const variables = root.models
    .flatMap(objectsOf)
    .flatMap(fieldsOf)
    .filter(([key, value]) => /^\w+$/.test(key) && holdsInput([value]));
  if (variables.length === 0) return undefined;
  const read = new RegExp(`[{$(]\\s*!?(${variables.map(([key]) => key).join('|')})\\b`);
  const templates = [...program.files.values()].filter(({ facts }) => facts.template && facts.sites.length > 0);
  const files = templates.filter(({ path }) => read.test(program.textOf(path))).slice(0, MAX_CHOSEN_FUNCTIONS);
  return { files, context: guessedFields(machine, variables, 1) };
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
