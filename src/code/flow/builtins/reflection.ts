// Modules and functions that are chosen by a computed name, as plug-in loaders and command tables choose them.
import { posix } from 'node:path';
import { MAX_CHOSEN_FUNCTIONS } from '../../limits.js';
import type { Call } from '../calls/call.js';
import { callClosures } from '../calls/calls.js';
import { ancestryOf } from '../calls/classes.js';
import { callMethod, callValue } from '../calls/dispatch.js';
import { fitting } from '../calls/dynamic.js';
import { ownMember, readMember } from '../interpreter/members.js';
import { importValue } from '../resolution/names.js';
import type { Machine } from '../state/machine.js';
import { fieldsOf, knownItems } from '../values/containers.js';
import { isInput, TRAIT, withTraits } from '../values/marks.js';
import { skeletonOf } from '../values/text.js';
import {
  type Closure,
  HOLE,
  isNull,
  join,
  joinAll,
  objectsOf,
  type Shape,
  shaped,
  textOf,
  unknownValue,
  type Value,
  withMarks,
} from '../values/values.js';
import { writeMember } from '../values/writes.js';

/** The named module. For `plugins.` and an unknown name, any module of that package. */
export function importByName(machine: Machine, name: Value): Value | undefined {
  const { file } = machine.frame;
  const whole = textOf(name);
  if (whole !== undefined) return whole.startsWith('.') ? undefined : importValue(machine, whole, file);
  const skeleton = skeletonOf(name);
  if (skeleton.startsWith('.') && skeleton.includes('/')) return modulesFitting(machine, name);
  if (!skeleton.endsWith(`.${HOLE}`) || skeleton.indexOf(HOLE) < skeleton.length - 1) return undefined;
  const [holder] = importValue(machine, skeleton.slice(0, -2), file)?.shapes ?? [];
  return holder?.kind === 'module' ? shaped({ ...holder, folder: true, anyChild: true }) : undefined;
}

/** For `./controllers/` and an unknown name, any module of that folder. */
function modulesFitting(machine: Machine, name: Value): Value | undefined {
  const { file } = machine.frame;
  const [start = ''] = skeletonOf(name).split(HOLE);
  const folder = start.slice(0, start.lastIndexOf('/') + 1);
  const fits = fitting(name);
  const modules = machine.program
    .filesIn(posix.join(posix.dirname(file.path), folder).replace(/\/$/, ''))
    .filter((path) => path !== file.path)
    .map((path) => folder + posix.basename(path))
    .filter((specifier) => fits(specifier) || fits(specifier.replace(/\.\w+$/, '')))
    .slice(0, MAX_CHOSEN_FUNCTIONS)
    .flatMap((specifier) => importValue(machine, specifier, file) ?? []);
  return modules.length > 0 ? joinAll([...modules, unknownValue('a module chosen at run time')]) : undefined;
}

/** The methods of the project's objects that input may pick by name. */
export function reflectedMethod(machine: Machine, receiver: Value, name: Value): Value | undefined {
  return reflectedFunction(
    machine,
    { ...receiver, shapes: objectsOf(receiver).filter((object) => object.class) },
    name,
  );
}

/** Java's `Method`: calling it calls the method of that name on its first argument, or on the class if that is null. */
export function methodByName(machine: Machine, owner: Value, name: Value): Value {
  const run = ({ args: [target, ...given], ...call }: Call): Value => {
    if (!target || target.shapes.every((shape) => shape.kind === 'constant' && shape.value !== null))
      return unknownValue('a method that was found by reflection');
    const receiver = target.shapes.every(isNull) ? owner : target;
    const args = (given.length === 1 && knownItems(given[0] as Value)) || given;
    const text = textOf(name);
    const inner = { ...call, name: text ?? '', receiver, args, syntax: undefined };
    if (text !== undefined) return callMethod(machine, receiver, inner);
    return callValue(
      machine,
      reflectedFunction(machine, receiver, name) ?? unknownValue('a method chosen at run time'),
      inner,
    );
  };
  return shaped({ kind: 'native', run });
}

/** Java's `Field`: it reads the field of one argument, and writes it when given two. */
export function fieldByName(machine: Machine, name: Value): Value | undefined {
  const text = textOf(name);
  if (text === undefined) return undefined;
  const run = ({ args: [target, value] }: Call): Value => {
    if (target && value) writeMember(machine, target, text, value);
    const doubt = unknownValue('a field that was found by reflection');
    return objectsOf(target).length > 0 ? join(readMember(machine, target as Value, text), doubt) : doubt;
  };
  return shaped({ kind: 'native', run });
}

/** A function that stands for each of the receiver's functions whose name fits what is known of `name`. */
export function reflectedFunction(machine: Machine, receiver: Value, name: Value): Value | undefined {
  const known = skeletonOf(name).split(HOLE);
  const isNamed = fitting(name);
  const fits = (candidate: string): boolean => !candidate.startsWith('__') && isNamed(candidate);
  const targets = receiver.shapes
    .flatMap((shape) => holdersOf(machine, shape))
    // With nothing known of the name, an object's member is far likelier to be a field than a method.
    .filter((holder) => holder.kind === 'module' || known.join('') !== '' || name.marks.some(isInput))
    .flatMap((holder) =>
      namesOf(machine, holder)
        .filter(fits)
        .flatMap((member) => ownMember(machine, holder, member, shaped(holder))?.shapes ?? []),
    )
    .filter((shape): shape is Closure => shape.kind === 'function');
  if (targets.length > MAX_CHOSEN_FUNCTIONS)
    for (const { file, index } of targets) machine.recorder.cut.add(file.functionId(index));
  if (targets.length === 0 || targets.length > MAX_CHOSEN_FUNCTIONS) return undefined;

  const guess = (value: Value): Value => withMarks(value, withTraits(value.marks, TRAIT.guessed));
  return shaped({
    kind: 'native',
    run(call) {
      const named = new Map([...call.named].map(([key, value]) => [key, guess(value)]));
      const guessed = { ...call, receiver: undefined, args: call.args.map(guess), named };
      const results = targets.map((target) => machine.maybe(() => callClosures(machine, [target], guessed)));
      return joinAll([...results, unknownValue('a function chosen at run time')]);
    },
  });
}

function holdersOf(machine: Machine, shape: Shape): Shape[] {
  if (shape.kind !== 'module' || !shape.anyChild) return [shape];
  const target = machine.program.resolveImport(shape.specifier, shape.from);
  if (!target || !('file' in target)) return [];
  const folder = posix.dirname(target.file);
  return [...machine.program.files.keys()]
    .filter((path) => path !== target.file && posix.dirname(path) === folder)
    .slice(0, MAX_CHOSEN_FUNCTIONS)
    .flatMap((path) => importValue(machine, `${shape.specifier}.${posix.parse(path).name}`, shape.from)?.shapes ?? []);
}

function namesOf(machine: Machine, holder: Shape): string[] {
  if (holder.kind === 'module') {
    machine.program.use(holder.scope.file);
    return fieldsOf(holder.scope).map(([name]) => name);
  }
  const made = holder.kind === 'class' ? holder : holder.kind === 'object' ? holder.class : undefined;
  const parts = made ? ancestryOf(machine, made).classes.flatMap((each) => each.parts) : [];
  return [...new Set(parts.flatMap(({ ir, file }) => ir.methods.map((index) => file.ir.functions[index]?.name ?? '')))];
}
