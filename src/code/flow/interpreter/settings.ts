// Values that a deployment can change. The code shows only their defaults, so they prove no branch dead.

import type { LoadedFile } from '../../index/program.js';
import type { HeapObject } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { lastingValues } from '../state/root.js';
import { unlessReassigned } from '../state/shared-state.js';
import { fieldsOf } from '../values/containers.js';
import { ABSENT, type Constant, isConstant, objectsOf, shaped, type Value } from '../values/values.js';

const SETTINGS_FILE = /(?:^|[/._-])(?:conf|config\w*|settings?|options|defaults|env\w*|flags|features?)[/._-]/i;
/** Levels of objects, one inside the other, in which settings are looked for. */
const MAX_SETTINGS_DEPTH = 4;

/** The value, with each of its constants taken for a default. */
export function asSetting(value: Value, isWanted: (constant: Constant) => boolean = () => true): Value {
  const changes = (shape: Value['shapes'][number]): shape is Constant =>
    isConstant(shape) && shape !== ABSENT && !shape.setting && isWanted(shape);
  if (!value.shapes.some(changes)) return value;
  return { ...value, shapes: value.shapes.map((shape) => (changes(shape) ? { ...shape, setting: true } : shape)) };
}

/** A top-level variable is a setting if it lies in a file of settings, or is a switch that another file reads. */
export function readVariableOf(machine: Machine, home: LoadedFile, value: Value): Value {
  if (machine.wiring || !value.shapes.some(isConstant)) return value;
  if (SETTINGS_FILE.test(home.path)) return asSetting(value);
  return home === machine.frame.file ? value : asSetting(value, isSwitch);
}

function isSwitch({ value }: Constant): boolean {
  return value === null || typeof value === 'boolean';
}

/** Whether the outcome of comparing the two depends on the deployment. Two named constants compare as they are. */
export function dependsOnSetting(left: Value, right: Value): boolean {
  const isSetting = ({ shapes }: Value): boolean => shapes.some((shape) => isConstant(shape) && shape.setting);
  return isSetting(left) !== isSetting(right);
}

const LASTS = '\0lasts';

/** Whether other requests see the object, and so may have changed it. */
export function lasts({ heap }: Machine, object: HeapObject): boolean {
  return heap.isShared(object) || object.memo?.has(LASTS) === true;
}

/** For objects that outlive a request, but that the analysis makes only when they are first used. */
export function madeToLast(machine: Machine, value: Value, depth = 0, seen = new Set<HeapObject>()): Value {
  for (const object of machine.wiring || depth >= MAX_SETTINGS_DEPTH ? [] : objectsOf(value)) {
    if (object.form === 'library' || machine.heap.isShared(object) || seen.has(object)) continue;
    seen.add(object);
    if (!lasts(machine, object)) machine.heap.remember(object, LASTS, true);
    if (depth === 0) lastingValues.of(machine.root).push(shaped(object));
    for (const [name, field] of fieldsOf(object)) {
      // A list's items are no switches, but PHP keeps names in its lists too.
      if (Number.isNaN(Number(name))) machine.heap.set(object, name, unlessReassigned(machine, asSetting(field), name));
      madeToLast(machine, field, depth + 1, seen);
    }
  }
  return value;
}

/** What an included file gives, or leaves in a variable. */
export function takenFromFile(machine: Machine, file: LoadedFile, value: Value): Value {
  return readVariableOf(machine, file, SETTINGS_FILE.test(file.path) ? madeToLast(machine, value) : value);
}
